// `check --programs`: a fuzzing campaign, followed by the capacities of both forms of the call.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "campaign_check.hpp"
#include "capacity_forms.hpp"

namespace growcheck {

struct ProgramsOptions {
  Target target = {};
  /// Whether the user named the architecture. If not, a 32-bit implementation is compared with 386.
  bool has_fixed_arch = false;
  /// If empty, results must equal those of `baseline`, or meet `exact` if there is no baseline.
  std::optional<Level> level = {};
  Plan plan = {};
  programs::CampaignOptions campaign = {};
  /// If set, supplies the target, the seed and the exclusions, and also the program count unless
  /// `campaign` has a deadline.
  std::optional<Baseline> baseline = {};
};

struct ProgramsReport {
  Target target;
  std::optional<Level> level = {};
  CampaignReport campaign = {};
  /// Also holds a wrong capacity that a generated program printed.
  CapacityFormsReport capacities = {};
  Level printed_capacity_level = Level::exact;
  std::optional<programs::AbnormalTermination> file_size_limit = {};
};

/// Applies the settings of `options.baseline`, and returns the failures that it accepts. If
/// `options.level` is set, the result is empty.
std::vector<programs::Failure> apply_baseline(ProgramsOptions& options);

/// Starts the implementation. May throw InfrastructureError and Interrupted.
using GoCommandFactory = std::function<std::unique_ptr<GoProcessRunner>()>;

/// Checks the implementation that `start_go` returns. An infrastructure error or a signal yields a
/// partial report. Throws std::invalid_argument if the baseline needs arrays above the size limit.
ProgramsReport check_programs(const GoCommandFactory& start_go, ProgramsOptions options);

/// Returns a baseline that accepts every failure in `report`, or nullopt for an incomplete check.
std::optional<Baseline> make_baseline(const ProgramsReport& report);

/// Returns the counts, failures, problems and JSON fields of `report`.
CheckReport make_check_report(const ProgramsReport& report);

/// Formats `report` as text. A failure whose program is among `printed_programs` is only named.
std::string format_programs_report(const ProgramsReport& report,
                                   const std::set<std::string>& printed_programs = {});

}  // namespace growcheck
