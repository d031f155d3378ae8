// Properties of appending one element to a full slice, before rounding.
#include "catalogue.hpp"

namespace growcheck {

std::vector<Property> make_one_element_properties() {
  const auto is_monotonic =
      provable([](const auto& go, auto cap) { return go.grow(cap) <= go.grow(cap + 1); });
  return {
      Property{
          .name = "monotonic",
          .claim = "While 2*cap fits an int, a larger full slice never grows to a smaller capacity",
          .domain = capacities_below_the_wrap,
          .holds = is_monotonic,
          .refuted_on = before(go1(18)),
          .about = Branch::doubling | Branch::loop,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "smooth",
          .claim = "While 2*cap fits an int, a slice that is 1 larger grows to 1 or 2 more",
          .domain = capacities_below_the_wrap,
          .holds = provable([](const auto& go, auto cap) {
            const auto increase = go.grow(cap + 1) - go.grow(cap);
            return increase >= 1 && increase <= 2;
          }),
          .refuted_on = before(go1(18)),
          .about = Branch::doubling | Branch::loop,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "monotonic-to-limit",
          .claim = "A larger full slice never grows to a smaller capacity, however large it is",
          .domain = all_capacities,
          .holds = is_monotonic,
          .refuted_on = everywhere(),
          .scope = Scope::any_rule,
      },
      Property{
          .name = "falls-only-at-edges",
          .claim = "A larger slice gets less only at the threshold, or where 2*cap overflows",
          .domain = all_capacities,
          .holds = provable([](const auto& go, auto cap) {
            return go.grow(cap) <= go.grow(cap + 1) || cap + 1 == go.rules().threshold ||
                   cap + 1 == go.rules().get_doubling_overflow_cap();
          }),
          .about = Branch::doubling | Branch::loop | Branch::big_jump,
      },
      Property{
          .name = "factor-bounds",
          .claim =
              "While 2*cap fits an int, a full slice grows by a factor of 1.25 to 2, rounded down",
          .domain =
              [](const Rules& rules) {
                return Variables{{Role::cap, 1, rules.get_doubling_overflow_cap() - 1}};
              },
          .holds = provable([](const auto& go, auto cap) {
            const auto grown = go.grow(cap);
            return 5 * cap / 4 <= grown && grown <= 2 * cap;
          }),
          .about = Branch::doubling | Branch::loop,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "factor-tends-to-1.25",
          .claim = "From the threshold until 2*cap overflows, a full slice grows to 1.25*cap, plus "
                   "up to 192",
          .domain =
              [](const Rules& rules) {
                return Variables{
                    {Role::cap, rules.threshold, rules.get_doubling_overflow_cap() - 1}};
              },
          .holds = provable([](const auto& go, auto cap) {
            const auto excess_in_quarters = 4 * go.grow(cap) - 5 * cap;
            return -4 < excess_in_quarters && excess_in_quarters <= 4 * 192;
          }),
          .about = Branch::loop,
      },
  };
}

}  // namespace growcheck
