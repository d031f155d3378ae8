#include "adapter_process.hpp"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/replace.hpp>

#include "../capacity/implementation.hpp"

namespace growcheck {

Process& AdapterProcess::get_process() try {
  if (process_) return *process_;
  lines_ = {};
  return process_.emplace(command_, LaunchOptions{.memory_limit = memory_limit_});
} catch (const std::runtime_error& error) {
  throw InfrastructureError(str_cat("the adapter did not start: ", error.what()));
}

Process::Event AdapterProcess::exchange_lines(
    std::string_view requests, std::size_t count, const std::function<Duration()>& get_timeout,
    const std::function<void(std::string_view)>& on_response) {
  Process& process = get_process();
  process.queue_input(requests);
  for (auto deadline = Process::Clock::now() + get_timeout(); count > 0;) {
    if (Process::Clock::now() >= deadline) return Process::Event::timeout;
    if (const auto event = process.wait_for_event(deadline); event != Process::Event::output)
      return event;
    lines_.append_bytes(process.get_output());
    const std::size_t previous_count = count;
    while (const auto line = lines_.read_line()) {
      if (line->size() > LineSplitter::max_line_length)
        throw_protocol_error("the adapter wrote a line longer than 1 MiB");
      if (count == 0) throw_extra_line(*line);
      on_response(*line);
      has_responded_ = true;
      --count;
    }
    if (count < previous_count) deadline = Process::Clock::now() + get_timeout();
  }
  if (process.has_unsent_input())
    throw_protocol_error("the adapter wrote too many lines: more than the requests that it read");
  return Process::Event::output;
}

std::optional<std::string> AdapterProcess::wait_for_exit(Duration timeout) {
  Process& process = get_process();
  process.close_input();
  const auto deadline = Process::Clock::now() + timeout;
  while (get_partial_line().empty() && process.wait_for_event(deadline) == Process::Event::output) {
    lines_.append_bytes(process.get_output());
    if (const auto line = lines_.read_line()) throw_extra_line(*line);
  }
  if (!get_partial_line().empty()) throw_extra_line(get_partial_line());
  if (process.get_termination().is_success()) return std::nullopt;
  return str_cat("the adapter responded to every request, and then ",
                 to_string(process.get_termination()),
                 "; it must exit with status 0 at the end of its input");
}

std::string AdapterProcess::format_log() const {
  const std::string log = process_ ? process_->get_log().get_excerpt() : "";
  return str_cat(log.empty() ? "" : "\nFrom its standard error:\n", log,
                 has_responded_ ? "" : hint_);
}

std::string AdapterProcess::format_shell_command() const {
  const auto is_shell_safe = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+./:,@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  std::vector<std::string> arguments;
  arguments.reserve(command_.size());
  for (const std::string& argument : command_) {
    const bool needs_quotes = argument.empty() || !std::ranges::all_of(argument, is_shell_safe);
    arguments.push_back(needs_quotes ? '\'' + boost::replace_all_copy(argument, "'", "'\\''") + '\''
                                     : argument);
  }
  return join(arguments, " ");
}

void AdapterProcess::throw_protocol_error(const std::string& message) {
  const std::string log = format_log();
  kill_process();
  throw InfrastructureError(message + log);
}

void AdapterProcess::throw_invalid_response(std::string_view response, std::string_view request,
                                            std::string_view expected) {
  throw_protocol_error(str_cat("invalid adapter response ", quote_excerpt(response), " to ",
                               request, ": expected ", expected,
                               ", `panic` or `skip`; logs belong on standard error"));
}

void AdapterProcess::throw_extra_line(std::string_view line) {
  throw_protocol_error(str_cat("the adapter wrote too many lines: ", quote_excerpt(line),
                               " responds to no request"));
}

}  // namespace growcheck
