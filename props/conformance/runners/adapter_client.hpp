// Runs an adapter: a command that implements the capacity line protocol.
#pragma once

#include "../capacity/implementation.hpp"
#include "adapter_process.hpp"

namespace growcheck {

/// Returns the memory limit of an adapter that is tested on arrays up to `max_bytes`: the larger of
/// 1 GiB and four such arrays, or no limit if `max_bytes` is empty.
std::optional<std::uint64_t> get_adapter_memory_limit(std::optional<std::uint64_t> max_bytes);

class AdapterClient final : public Implementation {
 public:
  /// `timeout` applies to each response and to the exit. `memory_limit` is in bytes, for the whole
  /// process tree. The first request starts `command`.
  AdapterClient(std::vector<std::string> command, std::chrono::milliseconds timeout,
                std::optional<std::uint64_t> memory_limit = probe_memory_limit)
      : adapter_(std::move(command), memory_limit,
                 "\nIf the command runs Go programs, and is not an adapter, pass --programs."),
        timeout_(timeout) {}

  std::vector<ActualResult> run_cases(std::span<const Question> inputs) override;
  std::vector<ActualResult> run_cases_with_short_timeout(std::span<const Question> inputs) override;
  void finish() override;

  /// Returns the command, quoted for a POSIX shell.
  std::string format_shell_command() const { return adapter_.format_shell_command(); }

 private:
  using Duration = Process::Clock::duration;

  Process::Event exchange_lines(std::span<const Question> inputs,
                                std::vector<ActualResult>& results, Duration timeout);
  void diagnose_timeout(std::size_t pending_count);
  std::optional<Question> find_crashing_input(Process::Event failure,
                                              std::span<const Question> inputs);
  std::string format_timeout() const;
  std::string format_termination();

  AdapterProcess adapter_;
  std::chrono::milliseconds timeout_;
  Process::Clock::time_point start_time_;
  Duration startup_duration_{};  ///< The time until the first response of the first process.
  std::uint64_t response_count_ = 0;
};

}  // namespace growcheck
