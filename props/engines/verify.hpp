// Runs the engines on properties, and reports the verdicts.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../property/rule.hpp"
#include "../symbolic/explore.hpp"

namespace growcheck {

struct Cell;
struct Property;

/// `not_applicable` replaces `holds` in a cell whose target is outside `Property::applies_to`.
enum class Verdict { holds, refuted, inconclusive, not_applicable };
enum class Evidence { sampled, exhaustive, proved };

std::string_view get_name(Verdict verdict);
std::string_view get_name(Evidence evidence);

inline constexpr int min_cases = 100;          ///< A pass on fewer cases is inconclusive.
inline constexpr int max_cases = 100'000'000;  ///< RapidCheck needs ten times this to fit an int.

struct Settings {
  std::uint64_t seed = 1;
  int cases = 10'000;
  bool exhaustive = false;
  bool prove = false;
  unsigned threads = 0;  ///< 0 selects one thread for each core.
  unsigned solver_resource_limit = SolverLimits().resource_limit;
  /// Called during enumeration with the fraction done, from one thread at a time.
  std::function<void(std::string_view what, double done)> progress = {};
  /// The CPU time for one proof, summed over its threads. A timeout is inconclusive.
  std::chrono::milliseconds timeout = std::chrono::minutes(5);
  /// Called with the cells of each finished row, which is one property on one architecture, and
  /// with the numbers of finished rows and of all rows. Called from one thread at a time.
  std::function<void(const std::vector<Cell>& row, std::size_t finished, std::size_t total)>
      on_row_finished = {};
};

/// Returns the default settings, overridden by GROWCHECK_SEED (a number, or `random`),
/// GROWCHECK_CASES and GROWCHECK_TIMEOUT (seconds). Throws std::invalid_argument for an invalid
/// value.
Settings read_settings_from_environment();

struct Counterexample {
  std::vector<std::pair<std::string_view, std::uint64_t>> inputs;
  /// The results of the predicate's calls, such as `1023 -> 2046, 1024 -> 1280`.
  std::string call_results;

  friend bool operator==(const Counterexample&, const Counterexample&) = default;
};

std::string to_string(const Counterexample& counterexample);

struct Finding {
  Verdict verdict = Verdict::inconclusive;
  Evidence evidence = Evidence::sampled;
  std::uint64_t cases = 0;  ///< The number of cases, or of paths for a proof.
  std::optional<Counterexample> counterexample = {};
  std::string note = {};  ///< The reason for an inconclusive verdict, or the coverage.
};

/// Samples `property` on `rule`, runs the other engines that `settings` enables, and returns the
/// verdict. Throws std::invalid_argument for an invalid domain or case count.
Finding verify(const Property& property, const Rule& rule, const Settings& settings = {});

/// One cell of the table of verdicts.
struct Cell {
  const Property* property = nullptr;
  Target target;
  Finding finding = {};
  std::optional<Verdict> expected = {};  ///< Set for a release only.
  std::string rule = {};                 ///< The name of a rule that is not a release.
  bool is_worse = false;                 ///< Refuted here, but holds on the base release.
  bool is_better = false;                ///< Holds here, but is refuted on the base release.

  bool is_as_expected() const {
    return finding.verdict != Verdict::inconclusive && !is_worse &&
           finding.verdict == expected.value_or(finding.verdict);
  }
};

/// Returns whether a run succeeded: every one of `cells` is as expected.
bool are_all_as_expected(const std::vector<Cell>& cells);

/// Returns the verdict that the fields of `property` declare for `target`.
Verdict get_expected_verdict(const Property& property, Target target);

/// Returns a cell for each of `properties` on each of `targets`. Releases that a property cannot
/// distinguish share one run.
std::vector<Cell> verify(const std::vector<const Property*>& properties,
                         const std::vector<Target>& targets, const Settings& settings = {});

/// Formats `cells` as one table for each architecture, with claims and counterexamples.
std::string format_tables(const std::vector<Cell>& cells);

/// Returns the command or call that reruns a cell.
using ReplayFormatter = std::function<std::string(const Cell&)>;

/// Formats the tables, a legend, and a report on each unexpected verdict. The default `replay`
/// prints a C++ call with `settings`.
std::string to_table(const std::vector<Cell>& cells, const Settings& settings = {},
                     const ReplayFormatter& replay = {});

/// Like `to_table`, but the tables have only the main claims, the unexpected verdicts, and the rows
/// in which a rule differs from its base release. The other rows are counted.
std::string format_summary(const std::vector<Cell>& cells, const Settings& settings = {},
                           const ReplayFormatter& replay = {});

/// Formats the verdicts of one property on one architecture as a single line.
std::string format_row(const std::vector<Cell>& row);

/// Formats the claim, verdict, counterexample and note of `cell`.
std::string format_cell_report(const Cell& cell);

}  // namespace growcheck
