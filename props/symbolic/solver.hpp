// The interface between the exploration and the solver back end.
#pragma once

#include <utility>
#include <vector>

#include "cpu_budget.hpp"
#include "explore.hpp"

namespace growcheck {

/// The index of a forking comparison among the operations of its path, and its outcome.
using Decision = std::pair<std::size_t, bool>;
/// A path prefix.
using Decisions = std::vector<Decision>;

struct WorkUnit {
  std::vector<Decisions> pending;                      ///< The prefixes of the unexplored paths.
  std::optional<Exploration::Input> upper_bound = {};  ///< Exclusive.
  bool may_approximate = false;
  Exploration result = {};
};

/// Explores up to `max_paths` paths of `code` in a new solver, depth-first from the last prefix in
/// `unit.pending`. `resource_limit` applies to each query. If `budget` runs out, it drops the
/// remaining paths and reports a timeout.
void explore_work_unit(WorkUnit& unit, int max_paths, std::size_t input_count,
                       const SymbolicCode& code, unsigned resource_limit, CpuBudget& budget);

}  // namespace growcheck
