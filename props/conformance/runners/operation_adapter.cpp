#include "operation_adapter.hpp"

#include "../../util/text.hpp"

namespace growcheck {

/// Sends `requests`, and appends the lines that arrive to `responses`. Returns false if the process
/// terminates or times out before the last response.
bool OperationAdapter::exchange_lines(std::span<const operations::Operation> requests,
                                      std::vector<std::string>& responses) {
  bool is_starting = !adapter_.is_running();
  // The first timeout already prevents a pass, and its reduction causes many more, so later
  // timeouts are shorter.
  const auto get_timeout = [&] {
    constexpr std::chrono::milliseconds short_timeout(500);
    return has_timed_out_ && !is_starting ? std::min(timeout_, short_timeout) : timeout_;
  };
  const auto add_response = [&](std::string_view line) {
    line = line.substr(0, line.find_last_not_of(' ') + 1);
    if (const auto expected = find_syntax_error(requests.front(), line))
      adapter_.throw_invalid_response(line, quote_operation(requests.front()), *expected);
    responses.emplace_back(line);
    requests = requests.subspan(1);
    is_starting = false;
  };
  return adapter_.exchange_lines(format_operations(requests), requests.size(), get_timeout,
                                 add_response) == Process::Event::output;
}

programs::ProgramResult OperationAdapter::run(std::span<const operations::Operation> requests) {
  programs::ProgramResult result;
  if (exchange_lines(requests, result.lines)) return result;
  ProcessTermination termination = adapter_.get_process().get_termination();
  const bool is_timeout = termination.kind == ProcessTermination::Kind::timeout;
  if (!adapter_.has_responded()) {
    adapter_.throw_protocol_error(
        str_cat("the adapter ", to_string(termination), " before its first response",
                is_timeout ? ": it must flush before it waits for input" : ""));
  }
  has_timed_out_ |= is_timeout;
  const std::string description =
      str_cat("the adapter ", to_string(termination), " at or after ",
              quote_operation(requests[result.lines.size()]), ", and not on a rerun");

  // A crash loses buffered responses, so rerun from the last `reset`, one request at a time.
  adapter_.kill_process();
  while (requests[result.lines.size()].opcode != operations::Opcode::reset) result.lines.pop_back();
  while (exchange_lines(requests.subspan(result.lines.size(), 1), result.lines)) {
    if (result.lines.size() < requests.size()) continue;
    diagnostics_.abnormal_terminations.push_back(
        {.termination = termination, .description = description});
    return result;
  }
  termination = adapter_.get_process().get_termination();
  result.termination = termination.kind == ProcessTermination::Kind::timeout
                           ? programs::Termination::timeout
                           : programs::Termination::crashed;
  const std::string cause = adapter_.get_process().get_log().find_cause();
  result.cause = str_cat("the adapter ", to_string(termination), cause.empty() ? "" : ": ", cause);
  adapter_.kill_process();
  return result;
}

void OperationAdapter::finish() {
  if (!adapter_.is_running()) return;
  if (const auto error = adapter_.wait_for_exit(timeout_)) {
    diagnostics_.abnormal_terminations.push_back(
        {.termination = adapter_.get_process().get_termination(), .description = *error});
  }
  adapter_.kill_process();
}

}  // namespace growcheck
