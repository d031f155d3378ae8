// Checks each result against every level and builds the report, in bounded memory.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <tuple>

#include "check.hpp"
#include "criteria.hpp"
#include "diagnosis.hpp"

namespace growcheck {

struct Mismatches {
  std::uint64_t count = 0;
  FailureExtent extent;
  std::optional<Mismatch> smallest;

  /// Adds the failing `input`, which has the reference result `gc`, to `extent`.
  void extend_extent(const Question& input, const Growth& gc, Kinds kinds);

  /// Replaces `smallest` if `row` is smaller, and only then calls `format_expected`.
  void update_smallest(const TestVector& row, const Growth& gc, const auto& format_expected) {
    // Zero-size elements rank last, since they are a special case in gc.
    const Question& input = row.question;
    const Rank rank(input.size == 0, std::max(get_array_bytes(input, gc), gc.block.bytes),
                    input.size, input.pointers, input.cap, input.add, input.len);
    if (smallest && !(rank < rank_)) return;
    rank_ = rank;
    smallest = {row.target, input, format_expected(), row.actual, row.line};
  }

 private:
  using Rank =
      std::tuple<bool, std::uint64_t, std::int64_t, bool, std::int64_t, std::int64_t, std::int64_t>;
  Rank rank_;
};

/// Sets the verdict and the counterexample of `report`. A mismatch takes precedence over
/// insufficient coverage.
void set_verdict(Report& report, const Mismatches& mismatches);

/// The capacities of a nil []int64 that grows by one element at a time, assembled from results.
class CapacitySequence {
 public:
  void record_result(const Question& input, const ActualResult& result);
  std::vector<std::int64_t> get_capacities() const;

  /// Returns the input that grows a slice of the last known capacity plus `offset`, or std::nullopt
  /// if the sequence is complete.
  std::optional<Question> get_next_input(std::int64_t offset) const;

 private:
  static constexpr std::int64_t max_capacity = 100'000;
  static Question make_input(std::int64_t cap) { return {8, false, cap, cap, 1}; }

  std::map<std::int64_t, std::int64_t> next_capacity_;
  std::int64_t last_capacity_ = 0;
};

class ResultChecker {
 public:
  ResultChecker(Level level, Kinds excluded, const VectorMetadata& origin)
      : level_(level), excluded_(excluded), origin_(origin) {
    set_optional_above(origin.optional_above_bytes);
  }

  /// See CoverageCounter::set_optional_above.
  void set_optional_above(std::optional<std::uint64_t> bytes) {
    coverage_.set_optional_above(bytes);
  }

  /// Declares that the inputs come from a plan, whose exclusions removed `excluded_count` cases.
  /// Unlike a file, a plan always has to reach the minimum coverage.
  void set_generated(std::uint64_t excluded_count) {
    is_generated_ = true;
    report_.excluded_count = excluded_count;
  }

  /// Checks and counts `row`.
  void record_result(const TestVector& row);

  /// Checks the shrink candidate `row` without counting it.
  void record_uncounted_result(const TestVector& row);

  /// Returns the mismatches at the requested level.
  const Mismatches& get_mismatches() const { return get_mismatches_at(level_); }
  const CapacitySequence& get_capacity_sequence() const { return sequence_; }
  Coverage get_coverage() const { return coverage_.get_coverage(); }

  /// Returns the report on the results so far.
  Report build_report();

 private:
  const Mismatches& get_mismatches_at(Level level) const;
  void check_result(const TestVector& row, const Growth& gc, std::optional<Kinds> counted_as);
  void check_min_coverage();
  void set_highest_levels();

  Level level_;
  Kinds excluded_;
  VectorMetadata origin_;
  bool is_generated_ = false;
  bool has_successful_growth_ = false;
  Report report_;
  Target target_;
  Rules rules_;
  CoverageCounter coverage_;
  SmallStepDetector small_steps_;
  CapacitySequence sequence_;
  std::array<Mismatches, criteria.size()> mismatches_;
  std::optional<Diagnosis> diagnosis_;  ///< Set only while all results are for one target.
};

}  // namespace growcheck
