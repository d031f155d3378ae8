// Runs Go test cases on a command such as `go run`.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "batch_scheduler.hpp"

namespace growcheck {

struct GoRunnerOptions {
  /// The number of concurrent processes. The files and the results do not depend on it.
  std::size_t job_count = 1;
  /// After this time, a run returns its results so far, followed by a `cancelled` result.
  std::optional<Process::Clock::time_point> deadline = {};
  /// Whether a signal acts like the deadline. Otherwise a run throws Interrupted. Either way the
  /// signal is raised again when the runner is destroyed, so print the report before that.
  bool cancels_on_signal = false;
};

class GoProcessRunner final : public programs::GoRunner {
 public:
  /// The file's path replaces `{}` in `command`, or else is its last argument. `timeout` is the
  /// longest wait for output. Throws InfrastructureError unless `command` can run a program that
  /// only prints.
  GoProcessRunner(std::vector<std::string> command, std::chrono::milliseconds timeout,
                  const GoRunnerOptions& options = {});

  /// Uses the processes and the clock of `host` instead of a command.
  GoProcessRunner(std::unique_ptr<ProcessHost> host, std::chrono::milliseconds timeout,
                  const GoRunnerOptions& options = {});

  /// Returns the results of all `cases`, or of those up to the first fatal result.
  std::vector<programs::ProgramResult> run(std::span<const programs::GoTestCase> cases) override;
  programs::ProgramResult run_alone(const std::string& source) override;
  programs::RunnerDiagnostics get_diagnostics() const override;

  /// Like `run`, but with a memory limit and a short timeout, for `cases` that may exhaust either.
  std::vector<programs::ProgramResult> run_with_limits(std::span<const programs::GoTestCase> cases);

  /// Like `run_alone`, but with a memory limit and a short timeout.
  programs::ProgramResult run_alone_with_limits(const std::string& source);

  /// Returns the smallest file that was rejected for its size, if there was one.
  const std::optional<programs::AbnormalTermination>& get_size_limit() const {
    return history_.size_limit;
  }

  /// Returns the width of the implementation's int: 32 or 64.
  int get_word_bits() const { return word_bits_; }

 private:
  using FileEmitter = std::function<GoFile(const Batch&)>;

  void probe_implementation();
  std::vector<programs::ProgramResult> run_batches(std::size_t case_count,
                                                   const FileEmitter& emit_file, bool has_limits);
  Execution::Timeouts get_timeouts(bool is_short) const;
  bool is_past_deadline() const;

  std::unique_ptr<ProcessHost> host_;
  Process::Clock::duration timeout_;
  GoRunnerOptions options_;
  bool reads_standard_error_ = true;
  int word_bits_ = 0;
  Process::Clock::duration max_frame_interval_{};
  bool is_interrupted_ = false;
  RunHistory history_;
};

}  // namespace growcheck
