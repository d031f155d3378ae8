// Counts the test cases that were run and skipped, and validates the pattern of skips.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "test_cases.hpp"

namespace growcheck {

struct SkipCount {
  std::uint64_t total = 0;
  std::uint64_t skipped = 0;

  void count_case(bool is_skipped) {
    ++total;
    skipped += is_skipped ? 1 : 0;
  }
  std::uint64_t get_result_count() const { return total - skipped; }
  bool are_all_skipped() const { return total > 0 && skipped == total; }
};

/// `all` means that length overflow and the size limit were both tested, and that no overflow input
/// of a supported element type was skipped.
enum class OverflowCoverage { none, part, all };

struct CoverageBounds {
  std::uint64_t bytes = 0;  ///< The largest array size below which no input was skipped for size.
  std::uint64_t element_types = 0;
  bool length_overflow = false;  ///< Some input whose length overflows has a result.
  OverflowCoverage overflow = OverflowCoverage::none;
};

struct Coverage {
  SkipCount all;
  KindMap<SkipCount> by_kind;
  CoverageBounds bounds;
  std::optional<std::string> problem;  ///< Why these results are insufficient for a pass.
  Kinds skipped_kinds;                 ///< Excluding these kinds would remove `problem`.
  /// Kinds without a result, because the implementation skips all of their element types.
  Kinds unsupported_kinds = {};
  /// The element types of nonzero size that have a growth result, if there are at most eight.
  std::vector<Element> few_element_types = {};
  std::uint64_t growth_count = 0;  ///< Results of inputs on which gc allocates a new array.
  bool has_size_skips = false;     ///< Some array of a supported element type has no result.
};

class CoverageCounter {
 public:
  /// Makes overflow inputs and arrays above `max_bytes` optional from now on: skipping all of them
  /// reduces the coverage, but is no error.
  void set_optional_above(std::optional<std::uint64_t> max_bytes) { optional_above_ = max_bytes; }

  /// Counts `input`, on which the reference result is `gc`.
  void count_input(const Rules& rules, const Question& input, const Growth& gc, bool skipped);
  Coverage get_coverage() const;

 private:
  /// The element size, the pointer flag, and whether the new elements fit the old capacity.
  /// Compiled code handles appends that fit, so an adapter that calls only the runtime may have to
  /// skip them.
  using TypeKey = std::tuple<std::int64_t, bool, bool>;

  struct TypeKeyHash {
    std::size_t operator()(const TypeKey& key) const noexcept {
      const auto& [size, pointers, fits] = key;
      return 4 * static_cast<std::size_t>(size) + (pointers ? 2U : 0U) + (fits ? 1U : 0U);
    }
  };

  struct ResultSummary {
    Question largest_input;
    std::uint64_t max_bytes = 0;
    Question max_fields;              ///< The maximum of each of len, cap and add.
    bool reaches_max_length = false;  ///< Some new length is the maximum int.

    void add_result(const Question& input, std::uint64_t bytes);
  };

  struct SkipSummary {
    Question smallest_input;
    std::uint64_t min_bytes = ~std::uint64_t{0};
    bool is_smallest_required = false;
    Kinds kinds;
    bool has_length_overflow = false;
    bool has_small_slice_overflow = false;  ///< A length overflow with a capacity of 0 or 1.

    /// Records a skipped `input` that does not overflow, if it is the smallest so far.
    void update_smallest(const Question& input, std::uint64_t bytes, bool is_required);

    /// Returns whether `smallest_input` is required and was skipped, although `results` includes a
    /// much larger input of the same element type.
    bool is_selective(const ResultSummary& results) const;
  };

  void check_skipped_kinds(Coverage& coverage) const;
  void check_skipped_sizes(Coverage& coverage) const;

  std::optional<std::uint64_t> optional_above_;
  Coverage counts_;
  KindMap<SkipCount> required_by_kind_;
  SkipCount required_length_overflows_;
  bool has_size_limit_result_ = false;
  std::unordered_map<TypeKey, ResultSummary, TypeKeyHash> results_;
  std::map<TypeKey, SkipSummary> skips_;
};

/// Formats `bytes` with a binary unit, rounded down: `64 MiB`.
std::string format_bytes(std::uint64_t bytes);

}  // namespace growcheck
