// Properties of a complete append, for every element size.
#include "catalogue.hpp"

namespace growcheck {
namespace {

bool is_panic(const auto& result) { return result.outcome == Outcome::panic; }

/// Returns the array's element count. Go converts it to an int, which may wrap to a negative
/// capacity.
auto get_element_count(const auto& go, const auto& result) {
  return result.cap < 0 ? result.cap + go.max_int() + go.max_int() + 2 : result.cap;
}

/// Returns whether the formula's result overflows an int, or its byte size a uintptr.
bool has_overflow(const auto& go, Inputs auto in) {
  in.needed = in.len + in.add;
  if (in.size == 0 || in.needed <= in.cap || in.needed > go.max_int()) return false;
  // If doubling the capacity overflows, Go uses the new length.
  const auto new_cap = 2 * in.cap > go.max_int() ? in.needed : go.compute_exact_formula(in);
  return new_cap > go.max_int() || new_cap * in.size - go.max_int() - 1 > go.max_int();
}

}  // namespace

std::vector<Property> make_append_properties() {
  const BranchSet growing =
      Branch::big_jump | Branch::doubling | Branch::loop | Rounding::size_class | Rounding::page;
  const BranchSet every_branch =
      growing | Branch::fits | Branch::length_overflows | Branch::zero_size;
  // On mips the allocation limit is just below 2^31 bytes.
  const Targets allows_2_gib = on(Arch::x86) || on(Arch::arm);
  return {
      Property{
          .name = "matches-oracle",
          .claim = "Every append gives what the oracle, a second statement in big integers, gives",
          .domain = all_appends,
          .holds = provable([](const auto& go, Inputs auto in) {
            return go.try_append(in) == go.oracle().try_append(in);
          }),
          .about = every_branch | Rounding::product_overflows,
      },
      Property{
          .name = "cap-covers-len",
          .claim = "An append panics or gives a capacity of at least the new length",
          .domain = all_appends,
          .holds = provable([](const auto& go, Inputs auto in) {
            const auto result = go.append(in);
            return is_panic(result) || result.cap >= in.len + in.add;
          }),
          .where_defined = true,
          .refuted_on = allows_2_gib,
          .about = every_branch,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "cap-covers-len-below-2gib",
          .claim =
              "The capacity is below the new length only if 2^31 one-byte elements wrap an int",
          .domain = all_appends,
          .holds = provable([](const auto& go, Inputs auto in) {
            const auto result = go.append(in);
            return is_panic(result) || result.cap >= in.len + in.add ||
                   (in.size == 1 && go.max_int() == INT32_MAX && result.cap == INT32_MIN);
          }),
          .where_defined = true,
          .about = every_branch,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "bytes-within-limit",
          .claim = "The elements of a new array never take more bytes than the allocator's limit",
          .domain = all_appends,
          .holds = provable([](const auto& go, Inputs auto in) {
            return given(in.len + in.add > in.cap,
                         get_element_count(go, go.append(in)) * in.size <= go.limit());
          }),
          .where_defined = true,
          .about = growing,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "too-large-panics",
          .claim = "Appending more bytes than the allocator's limit to an empty slice panics",
          .domain =
              [](const Rules& rules) {
                return Variables{{Role::size, 1, get_max_element_size(rules)},
                                 {Role::add, 1, rules.get_max_int()}};
              },
          .holds = provable([](const auto& go, Inputs auto in) {
            return given(in.add * in.size > go.limit(),
                         is_panic(go.append({.size = in.size, .len = 0, .cap = 0, .add = in.add})));
          }),
          .refuted_on = unguarded_releases(),
          .about = Rounding::product_overflows,
          .scope = Scope::any_rule,
      },
      Property{
          .name = "undefined-on-overflow",
          .claim =
              "An append is undefined just where go1.8 or go1.9 overflows its capacity or bytes",
          .domain = all_appends,
          .holds = provable([](const auto& go, Inputs auto in) {
            const bool undefined = go.try_append(in).outcome == Outcome::undefined;
            return undefined == (!go.has_overflow_checks() && has_overflow(go, in));
          }),
          .about = every_branch | Rounding::product_overflows,
      },
      Property{
          .name = "panics-only-if-too-large",
          .claim = "An append panics only if the new length, or its bytes, are out of range",
          .domain = all_appends,
          .holds = provable([](const auto& go, Inputs auto in) {
            const auto needed = in.len + in.add;
            return given(needed <= go.max_int() && needed * in.size <= go.limit(),
                         !is_panic(go.append(in)));
          }),
          .where_defined = true,
          // On 386 and arm, the sizes on which go1.10 panics are undefined in go1.8.
          .refuted_on = since(go1(10)) || on_word(64) || on(Arch::mips) || on(Arch::mipsle),
      },
      Property{
          .name = "monotonic-after-rounding",
          .claim =
              "While 2*cap fits an int, a larger full slice never ends with a smaller capacity",
          .domain =
              [](const Rules& rules) {
                return Variables{{Role::size, 0, get_max_element_size(rules)},
                                 {Role::pointers, 0, 1},
                                 {Role::cap, 0, rules.get_doubling_overflow_cap() - 2}};
              },
          .holds = provable([](const auto& go, Inputs auto in) {
            in.len = in.cap;
            in.add = 1;
            const auto smaller = go.append(in);
            in.len = ++in.cap;
            const auto larger = go.append(in);
            return is_panic(larger) || (!is_panic(smaller) && smaller.cap <= larger.cap);
          }),
          .where_defined = true,
          .refuted_on = before(go1(18)),
          .about = Branch::doubling | Branch::loop | Rounding::size_class | Rounding::page,
          .scope = Scope::any_rule,
      },
  };
}

}  // namespace growcheck
