// The process of an adapter: a command that writes one response line for each request line.
#pragma once

#include <functional>

#include "../../util/system/line_splitter.hpp"
#include "../../util/system/process.hpp"

namespace growcheck {

/// A protocol error kills the process, and throws InfrastructureError with its standard error.
class AdapterProcess {
 public:
  using Duration = Process::Clock::duration;

  /// `memory_limit` is in bytes. `hint` is added to errors until the first valid response.
  AdapterProcess(std::vector<std::string> command, std::optional<std::uint64_t> memory_limit,
                 std::string hint = {})
      : command_(std::move(command)), memory_limit_(memory_limit), hint_(std::move(hint)) {}

  /// Starts the process unless it is running. Throws InfrastructureError if that fails.
  Process& get_process();
  void kill_process() { process_.reset(); }
  bool is_running() const { return process_.has_value(); }

  /// Sends `requests`, and calls `on_response` with each of the next `count` lines. Returns
  /// `Event::output` after the last line, or else the event that ended the wait. `get_timeout`
  /// returns the maximum wait for the next line.
  Process::Event exchange_lines(std::string_view requests, std::size_t count,
                                const std::function<Duration()>& get_timeout,
                                const std::function<void(std::string_view)>& on_response);

  /// Closes the input, and waits up to `timeout` for the exit. Further output is a protocol error.
  /// Returns a description of the termination unless it is an exit with status 0.
  std::optional<std::string> wait_for_exit(Duration timeout);

  bool has_responded() const { return has_responded_; }
  std::string_view get_partial_line() const { return lines_.get_partial_line(); }
  /// Returns an excerpt of standard error and the hint, as a suffix for an error message.
  std::string format_log() const;
  /// Returns the command, quoted for a POSIX shell.
  std::string format_shell_command() const;

  [[noreturn]] void throw_protocol_error(const std::string& message);
  /// Throws the protocol error for a `response` to `request` that is not of the `expected` form.
  [[noreturn]] void throw_invalid_response(std::string_view response, std::string_view request,
                                           std::string_view expected);

 private:
  [[noreturn]] void throw_extra_line(std::string_view line);

  std::vector<std::string> command_;
  std::optional<std::uint64_t> memory_limit_;
  std::string hint_;
  std::optional<Process> process_;
  LineSplitter lines_;
  bool has_responded_ = false;
};

}  // namespace growcheck
