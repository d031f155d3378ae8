// The capacity check: compares an implementation's results with those of gc.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../verdict.hpp"
#include "coverage.hpp"
#include "implementation.hpp"

namespace growcheck {

/// The values rank the levels by strictness: a level implies every level with a lower value.
enum class Level { spec = 1, amortized = 2, formula = 3, exact = 4 };
/// The names of the levels, from the least strict to the strictest.
inline constexpr NameTable<Level, 4> level_names{{{Level::spec, "spec"},
                                                  {Level::amortized, "amortized"},
                                                  {Level::formula, "formula"},
                                                  {Level::exact, "exact"}}};
inline std::string_view get_level_name(Level level) { return get_name(level_names, level); }

struct Mismatch {
  Target target;
  Question question;
  std::string expected;  ///< A protocol response, or a bound such as `at least 5`.
  ActualResult actual;
  std::uint64_t line = 0;  ///< The line number in the vector file, or 0 without a file.
};

/// The kinds, element sizes and array sizes of the failing test cases.
struct FailureExtent {
  KindMap<std::uint64_t> by_kind = {};
  std::set<std::int64_t> element_sizes = {};  ///< Limited to the smallest 4,000.
  /// The smallest array size, excluding overflow inputs.
  std::uint64_t min_bytes = ~std::uint64_t{0};
  std::uint64_t max_bytes = 0;
};

struct Report {
  Conformance verdict = Conformance::broken;
  std::set<Target> targets = {};
  std::optional<Level> level = {};  ///< Empty if the results are compared with a baseline.
  /// The highest level that no result fails and whose required test cases all have a result.
  std::optional<Level> highest_level_met = {};
  std::optional<Level> highest_level_agreed = {};  ///< The highest level that no result fails.
  std::string level_explanation = {};              ///< Why the next level is not met.
  std::optional<Plan> plan = {};                   ///< Empty if the inputs come from a file.
  Coverage coverage = {};
  CaseCounts counts = {};
  Kinds excluded = {};
  std::uint64_t excluded_count = 0;  ///< The test cases that `excluded` removes.
  /// The panics and crashes that count as out of memory.
  std::vector<std::string> probe_failures = {};
  std::uint64_t mismatches = 0;
  FailureExtent extent = {};
  std::uint64_t illegal_in_gc = 0;    ///< Results of inputs on which gc violates the specification.
  std::uint64_t undefined_in_gc = 0;  ///< Rows of a file that were discarded as undefined.
  std::optional<Mismatch> counterexample = {};
  std::optional<std::string> diagnosis = {};
  /// The known capacities of a nil []int64 that grows by one element at a time.
  std::vector<std::int64_t> capacities = {};
  /// Whether the implementation terminated on an overflow input or on an array above `max_bytes`.
  bool aborted_in_probe = false;
  /// Why the verdict is `broken`, or why a failing run is incomplete.
  std::optional<std::string> problem = {};
};

using ResultObserver = std::function<void(const TestVector&)>;

/// Runs the test cases of `plan` on `implementation`, compares the results with `target` at
/// `level`, and shrinks a failure. Calls `on_result` with each counted result. Throws
/// std::invalid_argument if `plan` has no test case.
Report check(Target target, Implementation& implementation, const Plan& plan = {},
             Level level = Level::exact, const ResultObserver& on_result = {});

/// Runs the test cases of `plan` on `function`, which `Callable` must accept.
template <std::invocable<const Question&> F>
Report check(Target target, F function, const Plan& plan = {}, Level level = Level::exact) {
  Callable<F> implementation(std::move(function));
  return check(target, implementation, plan, level);
}

/// Checks the recorded results in `file` at `level`, except those of the `excluded` kinds.
Report check(TestVectorSource& file, Level level = Level::exact, Kinds excluded = {});

/// Runs the inputs of `baseline` on `implementation`, except those of the `excluded` kinds. A
/// result fails if it differs from the recorded one, or misses `level` if that is given.
Report check_against(TestVectorSource& baseline, Implementation& implementation,
                     std::optional<Level> level = {}, Kinds excluded = {});

/// The parts of a formatted report that depend on the caller.
struct ReportOptions {
  std::string pass_note = {};                     ///< The second line of a passing report.
  std::vector<std::string> replay_commands = {};  ///< Commands that reproduce the counterexample.
  bool is_command_line = false;  ///< The caller sets options by flags, not with a Plan.
};

/// Formats `report` as text.
std::string to_string(const Report& report, const ReportOptions& options = {});

/// Formats the counterexample of `report`. Returns an empty string if there is none.
std::string format_counterexample(const Report& report, const ReportOptions& options = {});

}  // namespace growcheck
