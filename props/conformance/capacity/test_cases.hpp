// The test cases of a capacity check: their kinds, their order and their generation.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <growcheck/model.hpp>

#include "../../util/name_table.hpp"

namespace growcheck {

/// A test case can have several kinds: a branch of the formula, a rounding mode, and pointers.
enum class Kind { fits, big_jump, doubling, loop, size_class, page, pointers, zero_size, overflow };

inline constexpr NameTable<Kind, 9> kind_names{{{Kind::fits, "fits"},
                                                {Kind::big_jump, "big-jump"},
                                                {Kind::doubling, "doubling"},
                                                {Kind::loop, "loop"},
                                                {Kind::size_class, "size-class"},
                                                {Kind::page, "page"},
                                                {Kind::pointers, "pointers"},
                                                {Kind::zero_size, "zero-size"},
                                                {Kind::overflow, "overflow"}}};

/// One `T` for each Kind.
template <class T>
struct KindMap {
  std::array<T, kind_names.size()> values = {};

  T& operator[](Kind kind) { return values[static_cast<std::size_t>(kind)]; }
  const T& operator[](Kind kind) const { return values[static_cast<std::size_t>(kind)]; }
};

using Kinds = std::bitset<kind_names.size()>;

/// Returns the set that contains only `kind`.
constexpr Kinds only(Kind kind) { return 1U << static_cast<unsigned>(kind); }
constexpr bool has_kind(const Kinds& kinds, Kind kind) {
  return kinds[static_cast<std::size_t>(kind)];
}
std::vector<std::string> get_kind_names(Kinds kinds);

/// Returns the kinds of `input`, on which gc's result is `growth`.
Kinds classify_input(const Rules& rules, const Question& input, const Growth& growth);

/// Returns whether `excluded` removes `input`. `zero-size` and `pointers` remove every input with
/// such elements, whatever its `kinds`.
bool is_excluded(Kinds excluded, const Question& input, Kinds kinds);

/// Returns the size of the largest array of `input`. An element counts as at least one byte.
std::uint64_t get_array_bytes(const Question& input, const Growth& growth);

/// Every implementation must handle arrays up to this size without running out of memory.
inline constexpr std::uint64_t max_probe_bytes = std::uint64_t{64} << 20U;

/// Selects the test cases of a check.
struct Plan {
  /// The maximum array size, where an element counts as at least one byte. Empty for no limit.
  std::optional<std::uint64_t> max_bytes = {};
  bool overflow = false;  ///< Includes the inputs on which gc panics before it allocates.
  Kinds excluded = {};
  std::uint64_t seed = 1;
  std::uint64_t cases = 10'000;  ///< The number of random cases after the boundary cases.
  /// Selects fewer boundary cases, on 25 element types, and less shrinking, for a slow
  /// implementation.
  bool brief = false;
  /// Also runs the LargeInputProbe on the inputs above `max_bytes`.
  bool probes_large_inputs = false;
  /// The maximum number of distinct element sizes in the random cases.
  std::optional<std::size_t> max_element_sizes = {};

  /// Returns whether the plan includes `input`. An invalid or undefined input is never included.
  bool allows(const Rules& rules, const Question& input) const;

  /// Returns a copy without `max_bytes` and with at most 100,000 cases, to bound memory use.
  Plan remove_size_limit() const;
};

using Visitor = std::function<void(const Question&)>;

/// Orders inputs by array size, then by each field.
struct SmallestFirst {
  bool operator()(const Question& a, const Question& b) const;
};
inline constexpr SmallestFirst is_smaller;
/// Returns `inputs` sorted by `is_smaller`, without duplicates.
std::vector<Question> sort_and_deduplicate(std::vector<Question> inputs);

/// Calls `visit` with each boundary case that `plan` allows, unordered and with duplicates.
void for_each_boundary(const Rules& rules, const Plan& plan, const Visitor& visit);
/// Returns the boundary cases, sorted. Throws std::invalid_argument if there is none.
std::vector<Question> generate_boundary_cases(const Rules& rules, const Plan& plan);

/// Returns a few inputs at each power of two from `plan.max_bytes` to `max_probe_bytes`, sorted.
std::vector<Question> generate_large_cases(const Rules& rules, const Plan& plan);

/// Returns whether a brief plan includes the element type of `input`.
bool is_brief_element(const Rules& rules, const Question& input);

/// Calls `visit` with the boundary cases and then the random cases of `plan`. Deterministic.
void for_each_test_case(const Rules& rules, const Plan& plan, const Visitor& visit);

/// Returns the test cases of `plan` that satisfy `predicate`, sorted.
std::vector<Question> filter_test_cases(const Rules& rules, const Plan& plan,
                                        const std::function<bool(const Question&)>& predicate);

/// Returns the shrink candidates of `input` that `plan` allows.
std::vector<Question> generate_shrink_candidates(const Rules& rules, const Plan& plan,
                                                 const Question& input);

}  // namespace growcheck
