// Properties of repeated appends to an empty slice. The intermediate capacities are constants, so a
// proof has one path for each reallocation.
#include "catalogue.hpp"

namespace growcheck {
namespace {

/// Returns whether every prefix of `count` single appends copies fewer than 5 elements per append.
/// `grow` returns the next capacity or a panic.
template <class N>
bool is_copy_count_linear(const N& count, const auto& grow) {
  N copied = 0;
  for (N cap = 0; cap < count;) {
    const BasicAnswer<N> next = grow(cap);
    if (next.outcome == Outcome::panic) return true;
    copied += cap;
    if (next.cap <= cap || copied >= 5 * (cap + 1)) return false;
    cap = next.cap;
  }
  return true;
}

}  // namespace

std::vector<Property> make_sequence_properties() {
  const Predicate before_rounding = provable([]<class N>(const auto& go, N count) {
    return is_copy_count_linear(count,
                                [&](const N& cap) { return BasicAnswer<N>{.cap = go.grow(cap)}; });
  });
  const Domain any_count = [](const Rules& rules) {
    return Variables{{Role::count, 1, rules.get_max_int()}};
  };
  return {
      Property{
          .name = "copies-linear",
          .claim = "Before rounding, n single appends copy under 5n elements, while 2n fits an int",
          .domain =
              [](const Rules& rules) {
                return Variables{{Role::count, 1, rules.get_doubling_overflow_cap()}};
              },
          .holds = before_rounding,
          .about = Branch::doubling | Branch::loop,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "copies-linear-to-limit",
          .claim = "Before rounding, n single appends copy under 5n elements, for every n",
          .domain = any_count,
          .holds = before_rounding,
          .refuted_on = everywhere(),
          .scope = Scope::any_rule,
      },
      Property{
          .name = "byte-copies-linear",
          .claim = "n single appends to a []byte copy under 5n bytes, for every n",
          .domain = any_count,
          .holds = provable([](const auto& go, auto count) {
            return is_copy_count_linear(count, [&](const auto& cap) {
              return go.append({.size = 1, .len = cap, .cap = cap, .add = 1});
            });
          }),
          .refuted_on = on_word(32),
          .about = Rounding::size_class | Rounding::page,
          .scope = Scope::any_rule,
      },
      // This property is an induction step. If each capacity is at least 1.1 times the previous
      // one, the capacities below n sum to less than 11n, as a geometric series.
      Property{
          .name = "copies-linear-any-size",
          .claim = "After rounding, any size grows 10% or panics, so n appends copy under 11n, "
                   "while 2n fits an int",
          .domain =
              [](const Rules& rules) {
                return Variables{{Role::size, 1, get_max_element_size(rules)},
                                 {Role::pointers, 0, 1},
                                 {Role::cap, 0, rules.get_doubling_overflow_cap() - 1}};
              },
          .holds = provable([](const auto& go, Inputs auto in) {
            in.len = in.cap;
            in.add = 1;
            const auto next = go.append(in);
            return next.outcome == Outcome::panic ||
                   (next.cap > in.cap && 10 * next.cap >= 11 * in.cap);
          }),
          .where_defined = true,
          .about = Branch::doubling | Branch::loop | Rounding::size_class | Rounding::page,
          .scope = Scope::any_rule,
      },
  };
}

}  // namespace growcheck
