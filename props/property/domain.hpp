// The input domain of a property, as data that every engine can read.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include <growcheck/model/question.hpp>
#include <growcheck/model/rules.hpp>

namespace growcheck {

/// The meaning of a variable. It selects the boundary values that the generator targets, and
/// constrains the variable by earlier ones: `needed > cap`, `len <= cap`, and `pointers` is 0
/// unless `size` is a positive multiple of the word size.
enum class Role { size, pointers, cap, needed, len, add, bytes, count };

/// Returns the name of `role` in counterexamples.
std::string_view get_name(Role role);

struct Variable {
  Role role;
  std::uint64_t min;
  std::uint64_t max;
  std::optional<std::uint64_t> max_distance_from_cap =
      {};  ///< Bounds `cap - len` or `needed - cap`.

  Variable(Role variable_role, std::integral auto min_value, std::integral auto max_value)
      : role(variable_role),
        min(static_cast<std::uint64_t>(min_value)),
        max(static_cast<std::uint64_t>(max_value)) {
    if (std::cmp_less(min_value, 0) || std::cmp_less(max_value, 0)) {
      throw std::invalid_argument("a variable of a domain cannot be negative");
    }
  }

  friend bool operator==(const Variable&, const Variable&) = default;
};

using Variables = std::vector<Variable>;
using Domain = std::function<Variables(const Rules&)>;

inline constexpr std::size_t max_variables = 6;

/// One value for each variable, in the domain's order. Points compare lexicographically.
template <class Number>
using Values = std::array<Number, max_variables>;
using Point = Values<std::uint64_t>;

template <class Number>
struct Range {
  Number low;
  Number high;
};

/// A domain instantiated for one target.
struct Space {
  Variables variables;
  int word_bits = 64;

  /// Throws std::invalid_argument if there are no variables, too many, or two with one role.
  Space(const Domain& domain, const Rules& rules);

  /// Returns the value of the variable with `role` among the first `count`, or null.
  template <class Number>
  const Number* find_value(Role role, const Values<Number>& values, std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) {
      if (variables[i].role == role) return &values[i];
    }
    return nullptr;
  }

  /// Returns the range of variable `index`, given the earlier `values`. In an empty range, `low`
  /// exceeds `high`.
  template <class Number>
  Range<Number> get_range(std::size_t index, const Values<Number>& values) const {
    const Variable& v = variables[index];
    Range<Number> r{v.min, v.max};
    const Number* cap = find_value(Role::cap, values, index);
    const Number* size = find_value(Role::size, values, index);
    if (v.role == Role::needed && cap != nullptr) {
      if (*cap + 1 > r.low) r.low = *cap + 1;
      if (v.max_distance_from_cap && *cap + *v.max_distance_from_cap < r.high)
        r.high = *cap + *v.max_distance_from_cap;
    } else if (v.role == Role::len && cap != nullptr) {
      if (*cap < r.high) r.high = *cap;
      if (v.max_distance_from_cap && *cap > r.low + *v.max_distance_from_cap)
        r.low = *cap - *v.max_distance_from_cap;
    } else if (v.role == Role::pointers && size != nullptr) {
      if (find_validation_error<Number>(*size, true, 0U, 0U, 0U, word_bits)) r.high = 0U;
    }
    return r;
  }

  bool has_role(Role role) const { return find_value(role, Point{}, variables.size()) != nullptr; }
  bool contains(const Point& point) const;
};

/// Returns the domain (cap), such that `2 * (cap + 1)` fits an int.
Variables capacities_below_the_wrap(const Rules& rules);
/// Returns the domain (cap), such that both `cap` and `cap + 1` can grow.
Variables all_capacities(const Rules& rules);
/// Returns the domain (cap, needed), for a full slice.
Variables full_slices(const Rules& rules);
/// Returns the domain (cap, needed, len): all inputs of the formula.
Variables formula_inputs(const Rules& rules);
/// Returns the domain (pointers, bytes): all requests to the allocator.
Variables byte_counts(const Rules& rules);
/// Returns the domain (size, pointers, cap, len, add): all valid appends.
Variables all_appends(const Rules& rules);

/// Returns the largest element size that a `Question` can have under `rules`.
std::int64_t get_max_element_size(const Rules& rules);

}  // namespace growcheck
