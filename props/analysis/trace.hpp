// The reallocations of a slice under repeated appends, and their costs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "../property/rule.hpp"
#include "go_type.hpp"

namespace growcheck {

/// A slice that starts empty and gets `add` elements in each append.
struct AppendPattern {
  Element element;
  std::optional<std::int64_t> initial_cap = {};  ///< The capacity passed to `make`; none for nil.
  std::int64_t add = 1;
  Escape escape = Escape::heap;

  /// Returns the smallest multiple of `add` that is at least `length`.
  std::int64_t round_up_length(std::int64_t length) const {
    return length + (add - length % add) % add;
  }
};

struct Reallocation {
  std::int64_t len = 0;  ///< The length after the append.
  std::int64_t old_cap = 0;
  std::int64_t cap = 0;
  std::int64_t bytes_copied = 0;
  std::int64_t bytes_unused = 0;

  double get_factor() const { return static_cast<double>(cap) / static_cast<double>(old_cap); }
  friend bool operator==(const Reallocation&, const Reallocation&) = default;
};

struct Trace {
  std::vector<Reallocation> reallocations = {};
  std::int64_t len = 0;  ///< The final length.
  std::int64_t cap = 0;
  std::int64_t bytes_copied = 0;
  std::int64_t bytes_unused = 0;
  std::optional<std::string> stop_reason = {};  ///< Set if the requested length was not reached.

  friend bool operator==(const Trace&, const Trace&) = default;
};

/// Returns the reallocations under `rule` until the slice has `length` elements. Throws
/// std::invalid_argument if `pattern` is invalid for the target.
Trace compute_trace(const Rule& rule, const AppendPattern& pattern, std::int64_t length);

/// The costs of a rule over a range of lengths, which are weighted on a logarithmic scale. Unlike
/// the totals of a trace, they do not depend on the final length's distance from a reallocation.
struct Costs {
  std::int64_t min_length = 0;
  std::int64_t max_length = 0;
  double mean_unused = 0;  ///< The mean of `(cap - len) / cap`.
  double max_unused = 0;
  double copies_per_element = 0;  ///< The mean ratio of the elements copied so far to the length.
  double max_copies_per_element = 0;

  friend bool operator==(const Costs&, const Costs&) = default;
};

/// Returns the costs of `pattern` under `rule` for the lengths from 1,000 to 10,000,000, or
/// std::nullopt if the element size is 0 or the slice stops growing earlier.
std::optional<Costs> compute_costs(const Rule& rule, const AppendPattern& pattern);

/// Returns the costs for the lengths from 1 to 10, from 10 to 100, and so on up to 10^9. It omits
/// the ranges that the slice cannot cover, and all of them if the element size is 0.
std::vector<Costs> compute_costs_by_magnitude(const Rule& rule, const AppendPattern& pattern);

/// Returns the smallest c such that, before rounding, n single appends of `size` bytes copy under
/// c*n elements while 2n fits an int. Returns std::nullopt if the formula fails or needs over
/// 10,000 reallocations.
std::optional<std::int64_t> compute_copy_constant(const Rule& rule, std::uint64_t size);

}  // namespace growcheck
