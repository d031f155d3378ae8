// Decides which cases share a Go file, and attributes each abnormal termination to a case by
// bisection and reruns. It starts no process.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "execution.hpp"

namespace growcheck {

/// The cases of one file.
struct Batch {
  std::size_t begin = 0;
  std::size_t count = 0;
  OutputMode mode = OutputMode::buffered;

  friend bool operator==(const Batch&, const Batch&) = default;
};

/// The state that a runner accumulates about the implementation. It persists across schedulers.
struct RunHistory {
  static constexpr std::size_t initial_batch_size = 100;

  std::size_t batch_size = initial_batch_size;
  std::size_t max_batch_size = 500;
  /// Whether a file failed although no single case did, so it may have been too large.
  bool grows_slowly = false;
  bool has_timed_out = false;  ///< Whether a timeout was reported. Later timeouts may be shorter.
  /// The number of consecutive compile-only runs that failed in the same way as the original run.
  int rejection_count = 0;
  std::vector<programs::AbnormalTermination> abnormal_terminations = {};
  /// Maps a case count to the size in bytes of the largest file that compiled.
  std::map<std::size_t, std::size_t> compiled_sizes = {};
  /// The smallest file that failed to compile only because of its size.
  std::optional<programs::AbnormalTermination> size_limit = {};
};

class BatchScheduler {
 public:
  struct Options {
    /// Only a batch that takes less than this increases the batch size.
    Process::Clock::duration max_time_for_growth{};
    /// Whether the cases may exhaust time or memory, so such a result is not confirmed by a rerun.
    bool expects_exhaustion = false;
  };

  /// Schedules `case_count` cases. `history` must outlive this.
  BatchScheduler(std::size_t case_count, RunHistory& history, Options options)
      : case_count_(case_count), history_(history), options_(options) {}

  /// Returns the next batch, followed by those that come after it if every batch succeeds, up to
  /// `max_count` in all. The plan is empty once every case has a result, or a case has a fatal
  /// result.
  std::vector<Batch> plan_batches(std::size_t max_count) const;

  /// Records `result` for the first batch of the plan.
  void record_result(ExecutionResult result);

  /// Ends the run with a `cancelled` result. The `partial_results` of the next batch precede it.
  void cancel_run(std::vector<programs::ProgramResult> partial_results);

  /// Returns whether the next batch only confirms a timeout that has been seen twice.
  bool is_confirming_timeout() const;

  std::vector<programs::ProgramResult> take_results() { return std::move(results_); }

 private:
  enum class State {
    batching,  ///< The next file has `batch_size` cases.
    /// The process exited before the start frame, so the same file runs in compile-only mode.
    checking_compilation,
    isolating,  ///< The next case runs alone.
    finished,
  };

  /// An abnormal termination that a case before `end` may yet explain.
  struct Incident {
    programs::AbnormalTermination report;
    std::size_t end = 0;
    bool is_rejection = false;  ///< Whether the file failed to compile.
    /// Whether to report a file size limit if no case reproduces the termination.
    bool is_size_limit = false;
  };

  Batch get_next_batch() const;
  std::size_t get_grown_size(std::size_t size) const;

  void record_transport_error(const Batch& batch, std::size_t finished_count);
  void record_termination(const Batch& batch, ExecutionResult result, bool is_rejection);
  void record_isolated_termination(const Batch& batch, ExecutionResult result, bool is_rejection);
  void finish_run(programs::ProgramResult fatal_result);
  void report_incidents(std::size_t end);

  std::size_t case_count_;
  RunHistory& history_;
  Options options_;
  State state_ = State::batching;
  std::vector<programs::ProgramResult> results_;
  std::vector<Incident> incidents_;
  /// The case that a diagnostic refers to. The next batch ends before this case, which then runs
  /// alone.
  std::optional<std::size_t> suspected_case_;
  Batch unstarted_batch_;             ///< The batch that the state `checking_compilation` reruns.
  ExecutionResult unstarted_result_;  ///< The original result of `unstarted_batch_`.

  /// The attempts to run the next case.
  struct Attempts {
    int count = 0;
    bool was_damaged = false;  ///< Whether the last attempt had a transport error.
    std::optional<programs::ProgramResult> fatal_result = {};  ///< The last fatal result.
    int repeat_count = 0;  ///< The number of consecutive attempts with that result.
  } attempts_;
};

}  // namespace growcheck
