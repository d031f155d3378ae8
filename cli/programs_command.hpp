// The options and the output of `check --programs`, `check --operations` and `identify --programs`.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "cli/implementation_options.hpp"
#include "cli/target_options.hpp"
#include "props/conformance/capacity/identify.hpp"

namespace growcheck::cli {

/// The options of `check` that control a fuzzing campaign.
struct CampaignFlags {
  std::chrono::milliseconds time_limit{};  ///< Zero if --time-limit is not given.
  std::optional<std::size_t> job_count;
  std::optional<std::string> output_directory;

  void declare_options(Options& options);

  /// Creates `output_directory` if it is given. Throws std::system_error.
  void create_output_directory() const;

  /// Throws std::invalid_argument if --jobs or --time-limit does not apply to `subject`.
  void validate_options(const ImplementationOptions& subject) const;
};

struct ProgramsRequest {
  const ImplementationOptions& subject;
  const TargetOptions& targets;
  const CampaignFlags& flags;
  std::optional<Level> level;
  std::optional<std::string> save_path;
};

/// Runs `check --programs` or `--operations`, prints the report and returns the exit status. After
/// SIGINT or SIGTERM it prints a partial report, and then raises the signal again.
ExitStatus run_campaign_check(const ProgramsRequest& request);

/// Runs `identify --programs`. If the two forms of the call differ, sets `form_difference`.
Identity identify_programs(const ImplementationOptions& subject);

}  // namespace growcheck::cli
