// Checks the capacities of both forms of the append call by running Go programs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "../formats/baseline.hpp"
#include "../runners/go_runner.hpp"
#include "check_report.hpp"

namespace growcheck {

struct CapacityFormsOptions {
  Target target;
  Plan plan;
  std::uint64_t random_case_count = 0;
  std::optional<Level> level;  ///< May be empty only with a `baseline`.
  FeatureSet excluded;
  /// If set, its inputs are rerun, and a changed result fails.
  const Baseline* baseline = nullptr;
  bool is_saved = false;  ///< The results are for a baseline, so they must be complete.
};

struct CapacityFormsReport {
  /// The report of the first form that fails, or else of the first form that ran. Its levels
  /// apply to both forms.
  Report shown = {};
  bool has_run = false;    ///< False if both forms are excluded.
  CaseCounts counts = {};  ///< The sum for both forms.
  /// A phrase that names the form of `shown`, and says whether the two forms agree.
  std::string forms = {};
  std::size_t known_failure_count = 0;  ///< The baseline's failing inputs that still fail.
  std::size_t fixed_failure_count = 0;  ///< The baseline's failing inputs that now pass.
  std::vector<CheckFailure> failures = {};
  std::vector<std::string> problems = {};
  Baseline results = {};  ///< The capacities to save. Complete if there are no `problems`.
};

/// Runs the forms that `options` does not exclude on `go`. May throw InfrastructureError and
/// Interrupted.
CapacityFormsReport check_capacity_forms(GoProcessRunner& go, const CapacityFormsOptions& options);

}  // namespace growcheck
