// The three engines that search for a counterexample: sampler, enumerator and prover.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "../property/property.hpp"
#include "verify.hpp"

namespace growcheck {

enum class EngineStatus {
  finished,    ///< The engine tried all its inputs, or found a failure.
  incomplete,  ///< The engine hit a limit. A stronger engine can still decide the property.
  fatal,       ///< The verdict is inconclusive even if another engine covers every input.
};

struct EngineResult {
  Evidence evidence = Evidence::sampled;
  std::uint64_t cases = 0;
  std::uint64_t paths = 0;  ///< The number of paths that a proof explored.
  BranchSet reached = {};
  AccessedParameters accessed = {};
  std::optional<Point> failure = {};
  EngineStatus status = EngineStatus::finished;
  std::string message = {};                ///< The reason for a status other than `finished`.
  std::optional<std::string> region = {};  ///< The enumerated part of the domain, if not all.

  void set_status(EngineStatus new_status, std::string reason) {
    status = new_status;
    message = std::move(reason);
  }
  bool is_finished() const { return status == EngineStatus::finished; }
  std::uint64_t get_case_count() const { return evidence == Evidence::proved ? paths : cases; }
};

/// Tests `property` on `settings.cases` random inputs, and shrinks the first failure.
EngineResult run_sampler(const Property& property, const Rule& rule, const Settings& settings);

/// Tests every input of the domain or, if that is too large, of a dense region.
EngineResult run_enumerator(const Property& property, const Rule& rule, const Settings& settings);

/// Tests every small capacity, and the capacities around each breakpoint of the formula. This
/// covers the boundaries of a modified `rule`, which the generators do not know.
EngineResult enumerate_capacities(const Property& property, const Rule& rule,
                                  const Settings& settings);

/// Explores every path symbolically. With `known_failure`, only inputs up to that one are
/// searched, and the solver has to find its own counterexample among them.
EngineResult run_prover(const Property& property, const Rule& rule, const Settings& settings,
                        const std::optional<Point>& known_failure = {});

/// Verifies one row, and returns its cells for `Settings::on_row_finished`.
using Task = std::function<std::vector<Cell>(std::size_t index, const Settings& settings)>;

/// Runs `task` for each index below `task_count`. The tasks run sequentially if one of `properties`
/// is not provable (it may not be thread-safe), or with `settings.exhaustive` (enumeration already
/// uses every core).
void run_tasks_in_parallel(std::size_t task_count, const std::vector<const Property*>& properties,
                           const Settings& settings, const Task& task);

/// Combines `results`, ordered from the weakest engine to the strongest, into one verdict.
Finding reconcile_results(const Property& property, const Rule& rule,
                          const std::vector<EngineResult>& results);

}  // namespace growcheck
