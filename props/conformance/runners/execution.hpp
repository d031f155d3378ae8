// The state machine of one process that runs one Go file, with its timeouts.
#pragma once

#include <memory>
#include <string>

#include "framing.hpp"
#include "process_host.hpp"

namespace growcheck {

struct ExecutionResult {
  ParsedOutput output = {};
  ProcessTermination termination = {};
  std::string diagnostic = {};  ///< The output line that best explains a failure.
  /// The index of the case that `diagnostic` refers to. It affects only the order of the search for
  /// the failing case.
  std::optional<std::size_t> suspected_case = {};
  std::size_t source_size = 0;  ///< The size of the Go file in bytes.
  Process::Clock::duration elapsed_time{};
  Process::Clock::duration
      max_frame_interval{};  ///< The longest time between two consecutive frames.
};

class Execution {
 public:
  struct Timeouts {
    Process::Clock::duration start;  ///< The timeout for the first frame, including compilation.
    /// The timeout for each later frame, and for the exit after the last frame.
    Process::Clock::duration frame;
  };

  /// Starts `file` on `host`, which must outlive this object. Throws InfrastructureError if the
  /// process cannot be started.
  Execution(ProcessHost& host, GoFile file, const GoProcessOptions& options, Timeouts timeouts);

  /// Reads output for at most `max_wait`, and enforces the timeouts. Throws Interrupted.
  void poll_process(Process::Clock::duration max_wait);

  bool has_terminated() const { return state_ == State::terminated; }

  /// Returns the result by move. A process that is still running is killed and reported as a
  /// timeout.
  ExecutionResult take_result();

 private:
  enum class State { starting, running, terminated };

  void finish_execution(ProcessTermination termination);

  ProcessHost& host_;
  GoFile file_;
  Timeouts timeouts_;
  std::unique_ptr<GoProcess> process_;
  Process::Clock::time_point start_time_;
  Process::Clock::time_point last_frame_time_;
  State state_ = State::starting;
  FrameParser parser_;
  ExecutionResult result_;
};

}  // namespace growcheck
