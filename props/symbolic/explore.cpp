// Paths are explored in rounds of work units. A solver's results depend on its earlier queries, so
// the partition is the same for any number of threads.
#include "explore.hpp"

#include <array>

#include "../util/parallel.hpp"
#include "solver.hpp"

namespace growcheck {
namespace {

constexpr int max_paths_per_unit = 150;
constexpr std::size_t max_work_units = 1000;

void merge_result(Exploration& total, const Exploration& partial) {
  total.is_approximate |= partial.is_approximate;
  total.path_count += partial.path_count;
  total.witnesses.insert(total.witnesses.end(), partial.witnesses.begin(), partial.witnesses.end());
  if (total.completion == Completion::complete)
    total.mark_incomplete(partial.completion, partial.incomplete_reason);
  if (partial.failure && (!total.failure || *partial.failure < *total.failure)) {
    total.failure = partial.failure;
    total.exception = partial.exception;
  }
}

/// Splits `pending` into two work units, round-robin, because the paths that branch off early lead
/// to the most work.
void partition_paths(const std::vector<Decisions>& pending, std::vector<WorkUnit>& units) {
  std::array<WorkUnit, 2> halves;
  for (std::size_t i = 0; i < pending.size(); ++i) halves.at(i % 2).pending.push_back(pending[i]);
  for (WorkUnit& half : halves) {
    if (!half.pending.empty()) units.push_back(std::move(half));
  }
}

/// Returns whether `exploration` approximated a path, and cannot prove the claim.
bool needs_exact_rerun(const Exploration& exploration) {
  return exploration.is_approximate && !exploration.is_proved();
}

Exploration explore_rounds(std::size_t input_count, const SymbolicCode& code,
                           const SolverLimits& limits, CpuBudget& budget) {
  Exploration total;
  std::vector<WorkUnit> round{{.pending = {Decisions()}}};
  for (std::size_t unit_count = 1; !round.empty() && !total.exception && !needs_exact_rerun(total);
       unit_count += round.size()) {
    if (unit_count > max_work_units) {
      total.mark_incomplete(Completion::resource_limit, "there are too many paths");
      break;
    }
    run_in_parallel(round.size(), limits.threads, [&](std::size_t i) {
      round[i].upper_bound = total.failure ? total.failure : limits.upper_bound;
      round[i].may_approximate = limits.may_approximate;
      explore_work_unit(round[i], max_paths_per_unit, input_count, code, limits.resource_limit,
                        budget);
    });
    std::vector<WorkUnit> next;
    for (const WorkUnit& unit : round) {
      merge_result(total, unit.result);
      partition_paths(unit.pending, next);
    }
    round = std::move(next);
  }
  return total;
}

}  // namespace

Exploration explore_paths(std::size_t input_count, const SymbolicCode& code,
                          const SolverLimits& limits) {
  CpuBudget budget(limits.timeout);
  Exploration exploration = explore_rounds(input_count, code, limits, budget);
  if (!needs_exact_rerun(exploration)) return exploration;
  SolverLimits exact_limits = limits;
  exact_limits.may_approximate = false;
  return explore_rounds(input_count, code, exact_limits, budget);
}

}  // namespace growcheck
