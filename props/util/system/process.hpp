// A child process that is written to and read from without blocking past a deadline.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "process_log.hpp"
#include "termination.hpp"

namespace growcheck {

inline constexpr std::uint64_t probe_memory_limit = std::uint64_t{1} << 30U;

struct LaunchOptions {
  /// Standard error is read as output, and standard output as the log.
  bool reads_standard_error = false;
  std::map<std::string, std::string> environment = {};  ///< Added to the inherited environment.
  /// The limit in bytes on the resident memory of the process tree. It also disables core files.
  /// RLIMIT_AS would not work, because Go and ASan reserve far more address space than they use.
  std::optional<std::uint64_t> memory_limit = {};
};

/// A child process. The destructor kills the child and all its descendants, also when a signal ends
/// this program.
class Process {
 public:
  using Clock = std::chrono::steady_clock;
  enum class Event { output, terminated, timeout };

  /// Starts `command` without a shell. Throws std::runtime_error if it cannot be started.
  explicit Process(const std::vector<std::string>& command, const LaunchOptions& launch = {});
  ~Process();

  /// Queues `bytes` for the child's standard input. `wait_for_event` writes them.
  void queue_input(std::string_view bytes);
  bool has_unsent_input() const;
  /// Closes the input once the queue has been written.
  void close_input();

  /// Blocks until output, termination or `deadline`. After `Event::output`, `get_output` has the
  /// new bytes. Throws Interrupted after a signal.
  Event wait_for_event(Clock::time_point deadline);
  /// Runs one step of `wait_for_event`, blocking for at most `max_wait`. `Event::timeout` means no
  /// event yet.
  Event poll_event(Clock::duration max_wait);
  std::string_view get_output() const;

  /// Closes the input, and collects the output until termination or `timeout`.
  std::string read_all_output(Clock::duration timeout);

  /// Returns the child's termination after `Event::terminated`, and `Kind::timeout` before that.
  ProcessTermination get_termination() const;

  /// Returns the child's standard error, or its standard output with `reads_standard_error`.
  const ProcessLog& get_log() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace growcheck
