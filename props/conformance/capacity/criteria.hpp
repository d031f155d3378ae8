// The results and the coverage that each level requires.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "check.hpp"

namespace growcheck {

/// The criteria of the levels. Level `formula` is met if all results meet `unrounded_formula`, or
/// if all meet `rounded_formula`.
enum class Criterion { spec, amortized, unrounded_formula, rounded_formula, exact };
inline constexpr std::array criteria{Criterion::spec, Criterion::amortized,
                                     Criterion::unrounded_formula, Criterion::rounded_formula,
                                     Criterion::exact};

/// Returns the level that `criterion` belongs to.
constexpr Level get_level(Criterion criterion) {
  if (criterion == Criterion::spec) return Level::spec;
  if (criterion == Criterion::amortized) return Level::amortized;
  return criterion == Criterion::exact ? Level::exact : Level::formula;
}

/// The set of results that pass.
struct AcceptedResults {
  bool panic = false;
  std::int64_t low = 0;  ///< The range of capacities is empty if `low > high`.
  std::int64_t high = -1;
  /// The reference result, which always passes. It is unrounded under `unrounded_formula`.
  Answer gc = {};

  bool includes(const ActualResult& actual) const;
  /// Returns `48`, `panic`, or the bound that `actual` violates, such as `at least 5`.
  std::string format_expected(const ActualResult& actual) const;
};

/// Returns the results of `input` that meet `criterion`; `gc` must be defined. On a single result,
/// `amortized` is the same as `spec`.
AcceptedResults get_accepted_results(Criterion criterion, const Rules& rules, const Question& input,
                                     const Growth& gc);

/// Returns whether `gc` has a capacity below the length.
inline bool violates_spec(const Growth& gc) { return gc.cap < 0; }

/// Returns whether the result in `row` is negative or undefined, and matches some release of gc.
bool is_known_gc_bug(const TestVector& row);

/// Detects linear growth, which violates level `amortized`. A step is small if it grows the
/// capacity by less than 5%. An isolated small step, such as 1023 to 1024, is allowed. Two small
/// steps whose new capacities are within 5% of each other indicate linear growth.
class SmallStepDetector {
 public:
  /// Returns `cap` plus 5%.
  static std::int64_t get_min_geometric_capacity(std::int64_t cap) { return cap + cap / 20; }

  /// Records `row`, and returns whether it is a small step within 5% of an earlier small step.
  bool detect_linear_growth(const Rules& rules, const TestVector& row);

 private:
  /// The element size, pointers and new capacity of each small step.
  std::set<std::tuple<std::int64_t, bool, std::int64_t>> small_steps_;
};

/// Returns a description of the first requirement of `level` that `coverage` lacks, if any.
std::optional<std::string> find_coverage_gap(Level level, const Coverage& coverage,
                                             const VectorMetadata& origin);

}  // namespace growcheck
