// `check --operations`: a fuzzing campaign on a slice library.
#pragma once

#include "../operations/reproducer.hpp"
#include "programs_check.hpp"

namespace growcheck {

struct OperationsReport {
  Target target;
  std::optional<Level> level = {};
  CampaignReport campaign = {};  ///< Its reproducers are lists of operations.
  std::vector<operations::OperationFailure> failures = {};
  std::vector<std::string> skipped = {};
  std::vector<std::string> problems = {};  ///< Excludes the problems in `campaign`.
  std::uint64_t operation_count = 0;
  Level capacity_level = Level::exact;  ///< The highest level that all capacities meet.
  /// The observed capacities of each form. An input with conflicting results maps to `skip`.
  ResultsByInput spread_results = {};
  ResultsByInput listed_results = {};
};

/// Checks `backend`. An infrastructure error or a signal yields a partial report. Throws
/// std::invalid_argument if the baseline has a reproducer that is not a list of operations.
OperationsReport check_operations(operations::Backend& backend, ProgramsOptions options);

/// Returns a baseline that accepts every failure in `report`, or nullopt for an incomplete check.
std::optional<Baseline> make_baseline(const OperationsReport& report);

/// Returns the counts, failures, problems and JSON fields of `report`.
CheckReport make_check_report(const OperationsReport& report);

/// Formats `report` as text.
std::string format_operations_report(const OperationsReport& report);

}  // namespace growcheck
