// Properties of the growth formula, before rounding. `needed` is the new length.
#include "catalogue.hpp"

namespace growcheck {
namespace {

/// Returns a positive value if the formula grows `in.cap` by more than the largest factor that its
/// loop can reach.
auto get_excess_over_bulk_bound(const auto& go, const Inputs auto& in) {
  const auto new_cap = go.formula(in);
  return go.rules().bias == 0 ? 256 * new_cap - 625 * in.cap : 257 * new_cap - 833 * in.cap;
}

/// Returns the inputs below the threshold. If the threshold applies to `len`, `cap` ranges up to
/// `largest_cap`.
Variables make_domain_below_threshold(const Rules& rules, std::int64_t largest_cap) {
  return {{Role::cap, 0,
           rules.threshold_operand == ThresholdOperand::cap ? rules.threshold - 1 : largest_cap},
          {Role::needed, 0, rules.get_max_int()},
          {Role::len, 0, rules.threshold - 1}};
}

}  // namespace

std::vector<Property> make_formula_properties() {
  const Predicate doubles_capacity = provable([](const auto& go, Inputs auto in) {
    return given(in.needed <= 2 * in.cap, go.formula(in) == 2 * in.cap);
  });
  return {
      Property{
          .name = "covers-needed",
          .claim = "The formula's new capacity is at least the length that is needed",
          .domain = formula_inputs,
          .holds =
              provable([](const auto& go, Inputs auto in) { return go.formula(in) >= in.needed; }),
          .where_defined = true,
          .about = Branch::big_jump | Branch::doubling | Branch::loop,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "formula-matches-oracle",
          .claim = "The formula gives what the big-integer oracle gives, in as many steps",
          .domain = formula_inputs,
          .holds = provable([](const auto& go, Inputs auto in) {
            const auto rule = go.try_formula(in);
            const auto oracle = go.oracle().try_formula(in);
            return rule.branch == Branch::replaced ? rule.want == oracle.want : rule == oracle;
          }),
          .about = Branch::big_jump | Branch::doubling | Branch::loop,
      },
      Property{
          .name = "small-doubles",
          .claim = "Below the threshold, the capacity doubles if that is enough and fits an int",
          .domain =
              [](const Rules& rules) {
                return make_domain_below_threshold(rules, rules.get_doubling_overflow_cap() - 1);
              },
          .holds = doubles_capacity,
          .about = Branch::doubling,
      },
      Property{
          .name = "small-doubles-to-limit",
          .claim =
              "Below the threshold, the capacity doubles if that is enough, however large it is",
          .domain =
              [](const Rules& rules) {
                return make_domain_below_threshold(rules, rules.get_max_int() - 1);
              },
          .holds = doubles_capacity,
          .refuted_on = before(go1(16)),
          .about = Branch::doubling,
      },
      Property{
          .name = "big-jump-exact",
          .claim = "If doubling is not enough, the formula gives just the length that is needed",
          .domain = formula_inputs,
          .holds = provable([](const auto& go, Inputs auto in) {
            return given(in.needed > 2 * in.cap, go.formula(in) == in.needed);
          }),
          .about = Branch::big_jump,
      },
      Property{
          .name = "monotonic-in-cap",
          .claim = "For the same needed length, a larger slice never gets a smaller capacity",
          .domain = full_slices,
          .holds = provable([](const auto& go, Inputs auto in) {
            return given(in.cap + 1 < in.needed,
                         go.formula(in) <= go.formula({.cap = in.cap + 1, .needed = in.needed}));
          }),
          .where_defined = true,
          .refuted_on = everywhere(),
          .scope = Scope::any_rule,
      },
      Property{
          .name = "monotonic-in-needed",
          .claim = "Appending more to the same slice never gives a smaller capacity",
          .domain = full_slices,
          .holds = provable([](const auto& go, Inputs auto in) {
            return given(in.needed < go.max_int(),
                         go.formula(in) <= go.formula({.cap = in.cap, .needed = in.needed + 1}));
          }),
          .where_defined = true,
          .refuted_on = everywhere(),
          .scope = Scope::any_rule,
      },
      Property{
          .name = "factor-at-most-two",
          .claim = "If doubling is enough, the capacity at most doubles",
          .domain = formula_inputs,
          .holds = provable([](const auto& go, Inputs auto in) {
            return given(in.needed <= 2 * in.cap, go.formula(in) <= 2 * in.cap);
          }),
          .where_defined = true,
          .refuted_on = everywhere(),
          .scope = Scope::any_rule,
      },
      Property{
          .name = "bulk-factor-bound",
          .claim = "If doubling is enough, the factor is at most 625/256, or 833/257 from go1.18",
          .domain = formula_inputs,
          .holds = provable([](const auto& go, Inputs auto in) {
            return given(in.needed <= 2 * in.cap, get_excess_over_bulk_bound(go, in) <= 0);
          }),
          .where_defined = true,
          .about = Branch::loop,
      },
      Property{
          .name = "bulk-bound-has-slack",
          .claim = "The factor never quite reaches 625/256, or 833/257 from go1.18",
          .domain = full_slices,
          .holds = provable([](const auto& go, Inputs auto in) {
            return given(in.needed <= 2 * in.cap, get_excess_over_bulk_bound(go, in) < 0);
          }),
          .where_defined = true,
          .refuted_on = everywhere(),
      },
      Property{
          .name = "below-twice-needed",
          .claim = "The formula gives less than twice the length that is needed",
          .domain = formula_inputs,
          .holds = provable(
              [](const auto& go, Inputs auto in) { return go.formula(in) < 2 * in.needed; }),
          .where_defined = true,
          .about = Branch::big_jump | Branch::doubling | Branch::loop,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "loop-bounded",
          .claim = "The formula's loop ends, in at most 4 steps",
          .domain = formula_inputs,
          .holds =
              provable([](const auto& go, Inputs auto in) { return go.count_loop_steps(in) <= 4; }),
          .where_defined = true,
          .about = Branch::loop,
      },
      Property{
          .name = "overflow-falls-back",
          .claim = "If the new capacity would overflow an int, Go takes the length that is needed",
          .domain = formula_inputs,
          .holds = provable([](const auto& go, Inputs auto in) {
            return go.compute_exact_formula(in) <= go.max_int() || go.formula(in) == in.needed;
          }),
          .refuted_on = unguarded_releases(),
          .about = Branch::big_jump | Branch::fallback,
      },
      Property{
          .name = "len-independent",
          .claim = "For the same capacity and new length, the old length does not matter",
          .domain = formula_inputs,
          .holds = provable([](const auto& go, Inputs auto in) {
            return go.formula(in) == go.formula({.cap = in.cap, .needed = in.needed});
          }),
          .where_defined = true,
          .refuted_on = before(go1(16)),
          .about = Branch::doubling | Branch::loop,
          .scope = Scope::any_rule,
      },
  };
}

}  // namespace growcheck
