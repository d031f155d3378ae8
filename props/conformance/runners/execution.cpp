#include "execution.hpp"

#include <algorithm>

namespace growcheck {

Execution::Execution(ProcessHost& host, GoFile file, const GoProcessOptions& options,
                     Timeouts timeouts)
    : host_(host),
      file_(std::move(file)),
      timeouts_(timeouts),
      process_(host.start_process(file_.source, options)),
      start_time_(host.get_time()),
      last_frame_time_(start_time_) {}

void Execution::poll_process(Process::Clock::duration max_wait) {
  // A program that prints more than `max_value_count` values is treated as an infinite loop.
  constexpr std::size_t max_value_count = 400'000;
  if (state_ == State::terminated) return;
  const std::string_view bytes = process_->read_output(max_wait);
  const Process::Clock::time_point now = host_.get_time();
  if (parser_.parse_bytes(bytes)) {
    if (state_ == State::running)
      result_.max_frame_interval = std::max(result_.max_frame_interval, now - last_frame_time_);
    last_frame_time_ = now;
    state_ = State::running;
  }
  const auto timeout = state_ == State::starting ? timeouts_.start : timeouts_.frame;
  if (const auto termination = process_->get_termination()) {
    finish_execution(*termination);
  } else if (now - last_frame_time_ > timeout || parser_.get_unfinished_size() > max_value_count) {
    finish_execution({ProcessTermination::Kind::timeout});
  }
}

ExecutionResult Execution::take_result() {
  if (state_ != State::terminated) finish_execution({ProcessTermination::Kind::timeout});
  return std::move(result_);
}

void Execution::finish_execution(ProcessTermination termination) {
  result_.output = parser_.finish_parsing();
  result_.termination = termination;
  result_.diagnostic = process_->find_diagnostic(result_.output.log);
  result_.suspected_case = file_.find_case(result_.diagnostic);
  result_.source_size = file_.source.size();
  result_.elapsed_time = host_.get_time() - start_time_;
  process_.reset();
  state_ = State::terminated;
}

}  // namespace growcheck
