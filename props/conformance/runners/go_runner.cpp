#include "go_runner.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include "../../util/system/signal_guard.hpp"
#include "../capacity/implementation.hpp"

namespace growcheck {
namespace {

using namespace std::chrono_literals;

/// Exercises the print functions, and then prints whether an int has more than 32 bits.
constexpr std::string_view probe_source = R"(func probe() {
	printField(-1234)
	printInt(2147483647)
	printBool(false)
	n := 1
	for i := 0; i < 31; i++ {
		n += n
	}
	printBool(n > 0)
})";

/// Returns the width of an int from the `result` of the probe. Throws InfrastructureError if the
/// probe's output is invalid.
int parse_word_bits(const programs::ProgramResult& result) {
  const std::string lines = join(result.lines, ",");
  if (lines == "-1234 2147483647,false,true") return 64;
  if (lines == "-1234 2147483647,false,false") return 32;
  throw InfrastructureError("the start-up probe printed " + quote_excerpt(lines) +
                            ": expected -1234 2147483647, false and a bool");
}

struct Job {
  Batch batch;
  Execution execution;
};

/// Polls all `jobs` once. Only `next`, whose result is needed first, blocks.
void poll_jobs(std::list<Job>& jobs, Job& next) {
  next.execution.poll_process(jobs.size() == 1 ? 50ms : 2ms);
  for (Job& job : jobs) {
    if (&job != &next) job.execution.poll_process(0ms);
  }
}

auto create_batch_emitter(std::span<const programs::GoTestCase> cases) {
  return [cases](const Batch& batch) {
    return emit_batch_file(cases.subspan(batch.begin, batch.count), batch.mode);
  };
}

auto create_standalone_emitter(std::string_view source) {
  return [source](const Batch& batch) { return GoFile{emit_standalone_file(source, batch.mode)}; };
}

}  // namespace

GoProcessRunner::GoProcessRunner(std::vector<std::string> command,
                                 std::chrono::milliseconds timeout, const GoRunnerOptions& options)
    : GoProcessRunner(create_command_host(std::move(command)), timeout, options) {}

GoProcessRunner::GoProcessRunner(std::unique_ptr<ProcessHost> host,
                                 std::chrono::milliseconds timeout, const GoRunnerOptions& options)
    : host_(std::move(host)), timeout_(timeout), options_(options) {
  options_.job_count = std::max<std::size_t>(options_.job_count, 1);
  probe_implementation();
}

/// Finds the stream that println writes to. Only that stream is parsed, so a log on the other
/// stream cannot damage a frame.
void GoProcessRunner::probe_implementation() {
  constexpr int max_probe_count = 8;
  const programs::GoTestCase probe{.declarations = std::string(probe_source),
                                   .entry_function = "probe"};
  const GoFile file = emit_batch_file({&probe, 1}, OutputMode::buffered);
  std::string cause;
  bool is_stream_known = false;
  for (int attempt = 0; attempt < max_probe_count; ++attempt) {
    Execution execution(*host_, file, {reads_standard_error_}, get_timeouts(false));
    while (!execution.has_terminated()) execution.poll_process(50ms);
    const ExecutionResult result = execution.take_result();
    max_frame_interval_ = std::max(max_frame_interval_, result.max_frame_interval);
    is_stream_known |= result.output.has_started || result.output.is_damaged;
    const ProcessTermination& termination = result.termination;
    const std::string description = str_cat(
        "it ", to_string(termination), result.diagnostic.empty() ? "" : ": ", result.diagnostic);
    if (!termination.is_success() &&
        (is_stream_known || termination.kind != ProcessTermination::Kind::output_closed)) {
      history_.abnormal_terminations.push_back(
          {termination, 1, false, "in the start-up probe " + description});
      history_.has_timed_out |= termination.kind == ProcessTermination::Kind::timeout;
    }
    if (!result.output.finished_cases.empty()) {
      // Large files amortise a slow start, as of a compiler. An interpreter starts at once, and may
      // take quadratic time in the size of a file.
      constexpr std::size_t large_batch_size = 3000;
      if (result.elapsed_time > 60ms) history_.max_batch_size = large_batch_size;
      word_bits_ = parse_word_bits(result.output.finished_cases.front());
      return;
    }
    if (attempt == 0 || termination.kind != ProcessTermination::Kind::output_closed)
      cause = description;
    if (termination.kind == ProcessTermination::Kind::timeout) {
      cause = "it hangs (--timeout)";
      break;
    }
    if (!is_stream_known) reads_standard_error_ = !reads_standard_error_;
  }
  throw InfrastructureError("it cannot run a Go program that only prints with println: " + cause);
}

Execution::Timeouts GoProcessRunner::get_timeouts(bool is_short) const {
  const auto short_timeout =
      std::max<Process::Clock::duration>({timeout_ / 10, 3 * max_frame_interval_, 1s});
  return {timeout_, is_short ? std::min(timeout_, short_timeout) : timeout_};
}

bool GoProcessRunner::is_past_deadline() const {
  return is_interrupted_ || (options_.deadline && host_->get_time() >= *options_.deadline);
}

// The batches after the first are speculative: their results are recorded in order, and they are
// killed if the plan changes. So the scheduler sees the same sequence for every `job_count`.
std::vector<programs::ProgramResult> GoProcessRunner::run_batches(std::size_t case_count,
                                                                  const FileEmitter& emit_file,
                                                                  bool has_limits) {
  BatchScheduler scheduler(case_count, history_, {timeout_ / 8, has_limits});
  std::list<Job> jobs;
  for (;;) {
    const std::vector<Batch> plan = scheduler.plan_batches(has_limits ? 1 : options_.job_count);
    if (plan.empty()) return scheduler.take_results();
    if (is_past_deadline()) {
      scheduler.cancel_run({});
      continue;
    }
    jobs.remove_if([&](const Job& job) { return std::ranges::count(plan, job.batch) == 0; });
    const Execution::Timeouts timeouts =
        get_timeouts(has_limits || history_.has_timed_out || scheduler.is_confirming_timeout());
    for (const Batch& batch : plan) {
      if (std::ranges::count(jobs, batch, &Job::batch) > 0) continue;
      jobs.push_back(
          {batch, {*host_, emit_file(batch), {reads_standard_error_, has_limits}, timeouts}});
    }

    const auto next = std::ranges::find(jobs, plan.front(), &Job::batch);
    try {
      while (!next->execution.has_terminated() && !is_past_deadline()) poll_jobs(jobs, *next);
    } catch (const Interrupted&) {
      if (!options_.cancels_on_signal) throw;
      is_interrupted_ = true;
    }
    if (!next->execution.has_terminated()) {
      scheduler.cancel_run(next->execution.take_result().output.finished_cases);
      continue;
    }
    ExecutionResult result = next->execution.take_result();
    jobs.erase(next);
    max_frame_interval_ = std::max(max_frame_interval_, result.max_frame_interval);
    scheduler.record_result(std::move(result));
  }
}

std::vector<programs::ProgramResult> GoProcessRunner::run(
    std::span<const programs::GoTestCase> cases) {
  return run_batches(cases.size(), create_batch_emitter(cases), false);
}

std::vector<programs::ProgramResult> GoProcessRunner::run_with_limits(
    std::span<const programs::GoTestCase> cases) {
  return run_batches(cases.size(), create_batch_emitter(cases), true);
}

programs::ProgramResult GoProcessRunner::run_alone(const std::string& source) {
  // The known timeout of a stored reproducer must not shorten the timeout of other programs.
  const bool had_timed_out = history_.has_timed_out;
  programs::ProgramResult result = run_batches(1, create_standalone_emitter(source), false).front();
  if (result.termination == programs::Termination::timeout) history_.has_timed_out = had_timed_out;
  return result;
}

programs::ProgramResult GoProcessRunner::run_alone_with_limits(const std::string& source) {
  return run_batches(1, create_standalone_emitter(source), true).front();
}

programs::RunnerDiagnostics GoProcessRunner::get_diagnostics() const {
  return {history_.abnormal_terminations};
}

}  // namespace growcheck
