// The boundary values of a rule. The generators sample them, and the conformance check enumerates
// them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <growcheck/model/rules.hpp>

namespace growcheck {

/// The sizes in bytes at which the behaviour of a rule changes.
struct Boundaries {
  using Value = std::uint64_t;  ///< Arithmetic on a boundary may wrap.

  explicit Boundaries(const Rules& rules)
      : size_classes(rules.size_classes->get_sizes()),
        header{static_cast<Value>(rules.get_max_headerless_bytes()),
               largest_size_class - malloc_header_size, largest_size_class},
        limits{rules.limit,
               rules.limit - page_size,
               rules.get_max_uint(),
               rules.get_max_uint() - (page_size - 1),
               static_cast<Value>(rules.get_max_int()),
               static_cast<Value>(rules.get_max_int()) - (page_size - 1)},
        bias(static_cast<Value>(rules.bias)) {}

  /// The upper bounds of the buckets in Go's two size class lookup tables: 8 bytes wide up to 1024,
  /// and 128 bytes wide above.
  static constexpr auto lookup_buckets = [] {
    std::array<Value, 1024 / 8 + (largest_size_class - 1024) / 128> ends{};
    Value bytes = 0;
    for (Value& end : ends) end = bytes += bytes < 1024 ? 8 : 128;
    return ends;
  }();

  /// Returns a capacity that one iteration of the growth loop takes to between `count - 4` and
  /// `count`.
  Value invert_loop_step(Value count) const { return (count - bias / 4) / 5 * 4; }

  std::span<const int> size_classes;
  std::array<Value, 3> header;  ///< The malloc header's range, and the largest size class.
  /// The maximum array size, uintptr and int, and each of them minus a page.
  std::array<Value, 6> limits;
  Value bias;
};

}  // namespace growcheck
