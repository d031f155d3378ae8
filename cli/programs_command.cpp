#include "cli/programs_command.hpp"

#include <sys/stat.h>

#include <iostream>
#include <thread>

#include "cli/progress_line.hpp"
#include "props/conformance/checks/operations_check.hpp"
#include "props/conformance/checks/programs_identify.hpp"
#include "props/conformance/formats/vector_file_writer.hpp"
#include "props/conformance/runners/operation_adapter.hpp"

namespace growcheck::cli {
namespace {

using programs::CampaignProgress;

constexpr std::uint64_t min_program_count = 300;

/// Returns whether standard output and standard error are the same terminal, pipe or file.
bool are_output_streams_merged() {
  struct stat output {};
  struct stat error {};
  return ::fstat(STDOUT_FILENO, &output) == 0 && ::fstat(STDERR_FILENO, &error) == 0 &&
         output.st_dev == error.st_dev && output.st_ino == error.st_ino;
}

/// Prints the progress and each failure to standard error. Failures are withheld unless the run is
/// long, because the final report also prints them.
class CampaignLog {
 public:
  explicit CampaignLog(bool is_long_run) : is_long_run_(is_long_run) {}

  void show_progress(const CampaignProgress& progress) {
    is_long_run_ |= line_.show_or_log(
        str_cat(progress.phase == CampaignProgress::Phase::running ? "running" : "reducing", ": ",
                progress.program_count, " programs finished, ", progress.failure_count,
                progress.failure_count == 1 ? " failure" : " failures"));
    flush_failures();
  }

  void show_failure(const programs::Failure& failure) {
    unprinted_failures_.push_back(make_check_failure(failure));
    flush_failures();
  }

  void clear_line() const { line_.clear_line(); }

  /// Returns the reproducers printed so far, or none unless stderr and stdout are the same file.
  std::set<std::string> get_printed_programs() const {
    return are_output_streams_merged() ? printed_programs_ : std::set<std::string>();
  }

 private:
  void flush_failures() {
    if (!is_long_run_ || unprinted_failures_.empty()) return;
    line_.clear_line();
    for (const CheckFailure& failure : std::exchange(unprinted_failures_, {})) {
      std::cerr << format_failure(failure) << '\n';
      printed_programs_.insert(failure.program);
    }
  }

  ProgressLine line_;
  bool is_long_run_;
  std::vector<CheckFailure> unprinted_failures_;
  std::set<std::string> printed_programs_;
};

ProgramsOptions make_programs_options(const ProgramsRequest& request) {
  const ImplementationOptions& subject = request.subject;
  ProgramsOptions options{.has_fixed_arch = request.targets.get_overrides().arch.has_value(),
                          .level = request.level,
                          .plan = subject.plan};
  programs::CampaignOptions& campaign = options.campaign;
  campaign.seed = subject.plan.seed;
  campaign.policy.excluded = subject.excluded_features;
  campaign.repeats_until_stable = request.save_path.has_value();
  if (request.flags.time_limit.count() > 0) {
    campaign.deadline = std::chrono::steady_clock::now() + request.flags.time_limit;
    campaign.program_count = UINT64_MAX;
  }
  if (subject.cases_given)
    campaign.program_count = std::max(*subject.cases_given, min_program_count);
  if (!subject.against) {
    options.target = request.targets.get_single_target();
    return options;
  }
  read_vector_file(*subject.against, request.targets.get_overrides(),
                   [&](VectorReader& file) { options.baseline = read_baseline(file); });
  const CampaignBaseline saved =
      options.baseline.value_or(Baseline()).campaign.value_or(CampaignBaseline());
  if (request.level && (!saved.failures.empty() || !saved.known_kinds.empty())) {
    std::cerr << "note: with --level, the known failures fail again; omit it to accept them\n";
  } else if (!request.level && !saved.untested.empty()) {
    std::cerr << "note: this baseline is from version 0.2.0, so its kinds and all newer features "
                 "are excluded; run --save again to test more\n";
  }
  return options;
}

void save_baseline(const std::optional<Baseline>& baseline, VectorFileWriter& file,
                   const std::string& path) {
  if (!baseline) {
    std::cerr << "note: the check is incomplete, so no baseline is saved\n";
    return;
  }
  for (const TestVector& row : baseline->spread_rows) file.add(row);
  file.commit({}, format_baseline_remarks(*baseline));
  std::cerr << "note: the baseline is saved in " << path << '\n';
}

}  // namespace

void CampaignFlags::declare_options(Options& options) {
  constexpr std::size_t max_job_count = 256;
  options.add_duration("--time-limit", time_limit,
                       "With --programs or --operations: generate programs for this long");
  options.add_integer<std::size_t>("--jobs", job_count,
                                   "With --programs: the number of concurrent processes (default "
                                   "1, or one for each core with --time-limit)",
                                   1, max_job_count);
  options.add_string("--output-directory", "DIR", output_directory,
                     "Write each reproducer and its expected output there");
}

void CampaignFlags::create_output_directory() const {
  if (std::error_code error;
      output_directory && !std::filesystem::create_directories(*output_directory, error) && error)
    throw std::system_error(error,
                            "cannot create --output-directory " + quote_excerpt(*output_directory));
}

void CampaignFlags::validate_options(const ImplementationOptions& subject) const {
  if (!subject.programs && job_count) throw std::invalid_argument("--jobs requires --programs");
  if (!subject.has_campaign() && time_limit.count() > 0)
    throw std::invalid_argument("--time-limit requires --programs or --operations");
}

ExitStatus run_campaign_check(const ProgramsRequest& request) {
  const SignalGuard signal_guard;
  const ImplementationOptions& subject = request.subject;
  const CampaignFlags& flags = request.flags;
  ProgramsOptions options = make_programs_options(request);
  // An unwritable destination is reported before the run.
  std::optional<VectorFileWriter> baseline_file;
  if (request.save_path) baseline_file.emplace(*request.save_path);

  CampaignLog log(flags.time_limit.count() > 0 ||
                  options.campaign.program_count > programs::CampaignOptions().program_count);
  options.campaign.on_progress = [&](const CampaignProgress& progress) {
    log.show_progress(progress);
  };
  const auto write_results = [&](const auto& report, const std::string& text,
                                 std::string_view extension) {
    log.clear_line();
    const CheckReport check = make_check_report(report);
    if (baseline_file && request.save_path)
      save_baseline(make_baseline(report), *baseline_file, *request.save_path);
    if (flags.output_directory)
      write_reproducers(*flags.output_directory, check.failures, extension);
    const ExitStatus status = print_report(check, text, subject.json);
    std::cout.flush();
    return status;
  };
  if (subject.operations) {
    OperationAdapter adapter(subject.command, subject.timeout);
    const OperationsReport report = check_operations(adapter, std::move(options));
    return write_results(report, format_operations_report(report), ".txt");
  }

  options.campaign.on_failure = [&](const programs::Failure& failure) {
    log.show_failure(failure);
  };
  const ProgramsReport report = check_programs(
      [&] {
        return std::make_unique<GoProcessRunner>(
            subject.command, subject.timeout,
            GoRunnerOptions{
                .job_count = flags.job_count.value_or(
                    flags.time_limit.count() > 0 ? std::thread::hardware_concurrency() : 1)});
      },
      std::move(options));
  if (subject.against && make_check_report(report).get_verdict() == Conformance::conforms)
    subject.require_overflow_results(report.capacities.shown.coverage);
  return write_results(report, format_programs_report(report, log.get_printed_programs()), ".go");
}

Identity identify_programs(const ImplementationOptions& subject) try {
  constexpr std::uint64_t default_case_count = 500;
  GoProcessRunner go(subject.command, subject.timeout);
  return identify_programs(go, subject.plan, subject.cases_given.value_or(default_case_count));
} catch (const InfrastructureError& error) {
  return {.problem = error.what()};
}

}  // namespace growcheck::cli
