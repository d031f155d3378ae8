// The processes and the clock that the Go runner uses. Tests replace them with a simulation.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../../util/system/process.hpp"

namespace growcheck {

/// One run of the implementation on one Go file. The destructor kills the process.
class GoProcess {
 public:
  virtual ~GoProcess() = default;

  /// Waits at most `max_wait`, and returns the new output, which is valid until the next call.
  /// Throws Interrupted after a signal.
  virtual std::string_view read_output(Process::Clock::duration max_wait) = 0;

  /// Returns nullopt until the process has terminated and its output has been read.
  virtual std::optional<ProcessTermination> get_termination() const = 0;

  /// Returns the line that best explains a failure, from `output_log` and the other stream.
  virtual std::string find_diagnostic(const ProcessLog& output_log) const = 0;
};

struct GoProcessOptions {
  /// Whether frames are read from standard error instead of standard output.
  bool reads_standard_error = true;
  bool has_memory_limit = false;
};

class ProcessHost {
 public:
  virtual ~ProcessHost() = default;

  /// Starts the implementation on the Go file `source`. Throws InfrastructureError if the process
  /// cannot be started.
  virtual std::unique_ptr<GoProcess> start_process(const std::string& source,
                                                   const GoProcessOptions& options) = 0;

  virtual Process::Clock::time_point get_time() const = 0;
};

/// Returns a host that runs `command`. The file's path replaces `{}`, or is the last argument.
std::unique_ptr<ProcessHost> create_command_host(std::vector<std::string> command);

}  // namespace growcheck
