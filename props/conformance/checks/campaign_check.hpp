// Runs a fuzzing campaign against a baseline, and holds the verdict policy for its result.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "../programs/fuzz_campaign.hpp"
#include "check_report.hpp"

namespace growcheck {

struct CampaignReport {
  programs::CampaignResult result = {};
  std::uint64_t seed = 1;
  FeatureSet excluded = {};
  FeatureSet unsupported = {};   ///< The language features that the implementation lacks.
  FeatureSet inapplicable = {};  ///< The features that are newer than the release.
  /// The fraction of the programs that `excluded` and `known_failures` remove or alter.
  double restricted_fraction = 0;
  std::vector<programs::Failure> known_failures = {};  ///< Baseline failures that still fail.
  std::vector<programs::Failure> fixed_failures = {};  ///< Baseline failures that now pass.
  programs::RunnerDiagnostics diagnostics = {};
  std::vector<std::string> errors = {};  ///< Infrastructure errors, or an interrupt.
  /// Known failures that became fatal, and features that are no longer supported.
  std::vector<std::string> regressions = {};
  bool is_interrupted = false;

  /// Calls `step` unless a signal has arrived, and records InfrastructureError or Interrupted if
  /// `step` throws it.
  void run_guarded(const std::function<void()>& step);
};

/// Runs the stored source of a reproducer.
using SourceRunner = std::function<programs::ProgramResult(const std::string& source)>;

/// Reruns each of `baseline_failures` with `run_source`, then runs a campaign that avoids those
/// that still fail. An infrastructure error or a signal yields a partial report.
CampaignReport run_campaign(programs::Runner& runner, programs::CampaignOptions options,
                            std::span<const programs::Failure> baseline_failures = {},
                            const SourceRunner& run_source = {});

/// Returns the counts, the failures, and the problems that prevent a pass.
CheckReport make_check_report(const CampaignReport& report);

/// Returns `failure` as an entry of a CheckReport.
CheckFailure make_check_failure(const programs::Failure& failure);

/// Returns the lines with the counts, the covered features, the exclusions and the fixed failures.
std::string format_campaign_summary(const CampaignReport& report);

/// Returns the kind of `failure`, its reproducer, and its expected and actual output.
std::string format_failure(const CheckFailure& failure);

/// Returns features whose exclusion prevents all of `failures`.
FeatureSet get_suggested_exclusions(std::span<const programs::Failure> failures);

/// Writes each of `failures` to `output_directory` as `KIND-N` with `extension`, and its expected
/// output as `KIND-N.expected`. Throws std::runtime_error if a file cannot be written.
void write_reproducers(const std::filesystem::path& output_directory,
                       std::span<const CheckFailure> failures, std::string_view extension);

}  // namespace growcheck
