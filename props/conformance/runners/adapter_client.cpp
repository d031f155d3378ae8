#include "adapter_client.hpp"

#include <algorithm>

#include "../../util/text.hpp"
#include "../formats/protocol.hpp"

namespace growcheck {
namespace {

using namespace std::chrono_literals;

std::string quote_request(const Question& input) { return '`' + to_string(input) + '`'; }

AbnormalTermination::Cause get_termination_cause(Process::Event event, const Process& process) {
  using Cause = AbnormalTermination::Cause;
  if (event == Process::Event::timeout) return Cause::other;
  const ProcessTermination termination = process.get_termination();
  if (termination.kind == ProcessTermination::Kind::memory_limit) return Cause::memory_limit;
  return termination.is_success() ? Cause::early_exit : Cause::crash;
}

}  // namespace

std::optional<std::uint64_t> get_adapter_memory_limit(std::optional<std::uint64_t> max_bytes) {
  if (!max_bytes) return std::nullopt;
  return std::max(probe_memory_limit, 4 * std::min(*max_bytes, std::uint64_t{1} << 60U));
}

/// Sends `inputs` and appends the responses to `results`. Returns `Event::output` once all have
/// arrived, or else the event that ended the wait.
Process::Event AdapterClient::exchange_lines(std::span<const Question> inputs,
                                             std::vector<ActualResult>& results, Duration timeout) {
  std::string requests;
  for (const Question& input : inputs) requests.append(to_string(input)) += '\n';
  if (!adapter_.is_running()) start_time_ = Process::Clock::now();
  return adapter_.exchange_lines(
      requests, inputs.size(), [&] { return timeout; },
      [&](std::string_view line) {
        auto result = parse_response(line);
        if (!result)
          adapter_.throw_invalid_response(line, quote_request(inputs[results.size()]),
                                          "an integer");
        results.push_back(std::move(*result));
        if (startup_duration_ == 0s) startup_duration_ = Process::Clock::now() - start_time_;
      });
}

std::vector<ActualResult> AdapterClient::run_cases(std::span<const Question> inputs) {
  std::vector<ActualResult> results;
  results.reserve(inputs.size());
  const Process::Event event = exchange_lines(inputs, results, timeout_);
  response_count_ += results.size();
  if (event == Process::Event::output) return results;

  const auto pending = inputs.subspan(results.size());
  const bool timed_out = event == Process::Event::timeout;
  if (timed_out) diagnose_timeout(pending.size());
  const auto cause = get_termination_cause(event, adapter_.get_process());
  std::string message =
      str_cat("the adapter ", timed_out ? "hangs: " + format_timeout() : format_termination(),
              " after ", response_count_, " responses; the first request without one is ",
              quote_request(pending.front()));
  const std::string log = adapter_.format_log();
  if (const auto input = find_crashing_input(event, pending); input && *input != pending.front())
    message += "; on a rerun with one request at a time, it stops at " + quote_request(*input);
  adapter_.kill_process();
  throw AbnormalTermination(message + log, cause);
}

std::vector<ActualResult> AdapterClient::run_cases_with_short_timeout(
    std::span<const Question> inputs) {
  Duration timeout = std::min<std::chrono::milliseconds>(timeout_, 3s);
  if (!adapter_.is_running()) timeout += 2 * startup_duration_;
  std::vector<ActualResult> results;
  const Process::Event event = exchange_lines(inputs, results, timeout);
  if (event == Process::Event::output) return results;
  const std::string message =
      str_cat("the adapter ", format_termination(), " on ", quote_request(inputs[results.size()]));
  const auto cause = get_termination_cause(event, adapter_.get_process());
  adapter_.kill_process();
  throw AbnormalTermination(message, cause);
}

/// Closes the adapter's input, and throws a protocol error if the adapter then writes output or
/// exits, which rules out a hang.
void AdapterClient::diagnose_timeout(std::size_t pending_count) {
  if (!adapter_.get_partial_line().empty() && response_count_ == 0) {
    adapter_.throw_protocol_error(str_cat(format_timeout(), ": the adapter wrote ",
                                          quote_excerpt(adapter_.get_partial_line()),
                                          " without a newline"));
  }
  adapter_.get_process().close_input();
  const Process::Event event = adapter_.get_process().wait_for_event(
      Process::Clock::now() + std::min<std::chrono::milliseconds>(timeout_, 2s));
  if (event == Process::Event::output) {
    adapter_.throw_protocol_error(
        str_cat("the adapter does not flush: ", format_timeout(),
                ", and it wrote more once its input was closed. Flush before waiting "
                "for input or, if the adapter is only slow, raise --timeout"));
  }
  if (event == Process::Event::terminated) {
    adapter_.throw_protocol_error(str_cat("the adapter wrote too few lines: ", response_count_,
                                          " responses to ", response_count_ + pending_count,
                                          " requests, and then ", format_timeout()));
  }
}

/// Reruns `inputs` one at a time, and returns the input on which `failure` recurs. That need not be
/// the first input, because a crash loses buffered responses.
std::optional<Question> AdapterClient::find_crashing_input(Process::Event failure,
                                                           std::span<const Question> inputs) {
  if (inputs.size() == 1) return std::nullopt;
  const auto deadline = Process::Clock::now() + timeout_;
  const auto timeout =
      std::min<Duration>(timeout_, 2 * (Process::Clock::now() - start_time_) + 500ms);
  try {
    adapter_.kill_process();
    for (std::size_t i = 0; i < inputs.size() && Process::Clock::now() < deadline; ++i) {
      std::vector<ActualResult> results;
      const Process::Event event = exchange_lines(inputs.subspan(i, 1), results, timeout);
      if (event == failure) return inputs[i];
      if (event != Process::Event::output) break;
    }
  } catch (const InfrastructureError&) {
    return std::nullopt;  // A protocol error is a different failure from the one being isolated.
  }
  return std::nullopt;
}

void AdapterClient::finish() {
  if (!adapter_.is_running()) return;
  const std::optional<std::string> error = adapter_.wait_for_exit(timeout_);
  const std::string log = adapter_.format_log();
  adapter_.kill_process();
  if (error) throw AbnormalTermination(*error + log, AbnormalTermination::Cause::other);
}

std::string AdapterClient::format_timeout() const {
  return str_cat("no response within ", std::chrono::duration<double>(timeout_).count(),
                 " s (--timeout)");
}

std::string AdapterClient::format_termination() {
  const ProcessTermination termination = adapter_.get_process().get_termination();
  return str_cat(termination.is_success() ? "stopped early: it " : "", to_string(termination));
}

}  // namespace growcheck
