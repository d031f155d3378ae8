#include "batch_scheduler.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace growcheck {
namespace {

using programs::Termination;
using TerminationKind = ProcessTermination::Kind;

constexpr int max_attempt_count = 8;

Termination get_fatal_termination(const ProcessTermination& termination) {
  if (termination.kind == TerminationKind::timeout) return Termination::timeout;
  return termination.kind == TerminationKind::memory_limit ? Termination::memory_limit
                                                           : Termination::crashed;
}

programs::AbnormalTermination describe_termination(const Batch& batch,
                                                   const ExecutionResult& result) {
  const std::size_t finished_count = result.output.finished_cases.size();
  const bool is_complete = finished_count >= batch.count;
  const std::string file =
      batch.count == 1 ? "a file of one program" : str_cat("a file of ", batch.count, " programs");
  const std::string progress = is_complete ? "after the complete output of "
                               : result.output.has_started
                                   ? str_cat("after ", finished_count, " results of ")
                                   : "before any output of ";
  return {result.termination, batch.count, batch.count > 1 && !is_complete,
          str_cat("it ", to_string(result.termination), ' ', progress, file,
                  result.diagnostic.empty() ? "" : ": ", result.diagnostic)};
}

}  // namespace

Batch BatchScheduler::get_next_batch() const {
  if (state_ == State::checking_compilation)
    return {unstarted_batch_.begin, unstarted_batch_.count, OutputMode::compile_only};
  const std::size_t end = suspected_case_ && *suspected_case_ >= results_.size()
                              ? std::max(*suspected_case_, results_.size() + 1)
                              : case_count_;
  const std::size_t count =
      state_ == State::isolating ? 1 : std::min(history_.batch_size, end - results_.size());
  // Fewer frames are less likely to be damaged.
  const bool is_buffered = count > 1 || attempts_.was_damaged;
  return {results_.size(), count, is_buffered ? OutputMode::buffered : OutputMode::unbuffered};
}

std::size_t BatchScheduler::get_grown_size(std::size_t size) const {
  return std::min(history_.grows_slowly ? size + size / 8 + 1 : 3 * size, history_.max_batch_size);
}

std::vector<Batch> BatchScheduler::plan_batches(std::size_t max_count) const {
  if (state_ == State::finished || results_.size() == case_count_) return {};
  std::vector<Batch> plan{get_next_batch()};
  if (state_ != State::batching || !incidents_.empty()) return plan;
  while (plan.size() < max_count) {
    const std::size_t begin = plan.back().begin + plan.back().count;
    if (begin == case_count_) break;
    const std::size_t count = std::min(get_grown_size(plan.back().count), case_count_ - begin);
    plan.push_back({begin, count, count > 1 ? OutputMode::buffered : OutputMode::unbuffered});
  }
  return plan;
}

bool BatchScheduler::is_confirming_timeout() const {
  return attempts_.fatal_result && attempts_.fatal_result->termination == Termination::timeout &&
         incidents_.size() > 1;
}

void BatchScheduler::record_result(ExecutionResult result) {
  const Batch batch = get_next_batch();
  if (std::exchange(state_, State::batching) == State::checking_compilation) {
    // If the file compiles, the earlier run crashed nondeterministically or lost its buffered
    // output in a crash.
    const bool is_rejection = !result.output.has_started && !result.output.is_damaged &&
                              result.termination == unstarted_result_.termination;
    // A random crash must not be mistaken for a file size limit, so require `min_rejection_count`
    // consecutive rejections.
    constexpr int min_rejection_count = 6;
    history_.rejection_count = is_rejection ? history_.rejection_count + 1 : 0;
    if (is_rejection && history_.rejection_count < min_rejection_count) {
      state_ = State::checking_compilation;
      return;
    }
    return record_termination(unstarted_batch_, unstarted_result_, is_rejection);
  }

  ParsedOutput& output = result.output;
  const std::size_t finished_count = std::min(output.finished_cases.size(), batch.count);
  std::move(output.finished_cases.begin(),
            output.finished_cases.begin() + static_cast<std::ptrdiff_t>(finished_count),
            std::back_inserter(results_));
  if (finished_count > 0) {
    attempts_ = {};
    std::size_t& compiled_size = history_.compiled_sizes[batch.count];
    compiled_size = std::max(compiled_size, result.source_size);
  }

  if (finished_count == batch.count) {
    if (!result.termination.is_success()) {
      history_.abnormal_terminations.push_back(describe_termination(batch, result));
      history_.has_timed_out |= result.termination.kind == TerminationKind::timeout;
    }
    if (batch.count == history_.batch_size && incidents_.empty() &&
        result.elapsed_time < options_.max_time_for_growth)
      history_.batch_size = get_grown_size(batch.count);
    return report_incidents(results_.size());
  }
  report_incidents(results_.size());
  // A shell pipeline can hide the exit status, so a diagnostic in place of the next frame also
  // indicates a crash.
  const bool ends_with_message =
      !output.is_damaged && !output.ends_with_fragment && !output.log.find_cause().empty();
  if (result.termination.is_success() && !ends_with_message)
    return record_transport_error(batch, finished_count);
  const bool may_be_rejection =
      !output.has_started && !output.is_damaged && result.termination.kind == TerminationKind::exit;
  // While a confirmed rejection is bisected, a part that fails in the same way needs no second run.
  const bool repeats_rejection = may_be_rejection && batch.count > 1 && !incidents_.empty() &&
                                 incidents_.back().is_rejection && !result.diagnostic.empty() &&
                                 result.termination == unstarted_result_.termination &&
                                 result.diagnostic == unstarted_result_.diagnostic;
  if (may_be_rejection && !repeats_rejection) {
    state_ = State::checking_compilation;
    unstarted_batch_ = batch;
    unstarted_result_ = std::move(result);
    return;
  }
  record_termination(batch, std::move(result), repeats_rejection);
}

void BatchScheduler::record_transport_error(const Batch& batch, std::size_t finished_count) {
  // The cases after a damaged frame are compiled again, so reduce the batch size.
  if (batch.count > 1) history_.batch_size = std::max(batch.count / 2, finished_count);
  attempts_.was_damaged = true;
  if (finished_count == 0 && ++attempts_.count >= max_attempt_count) {
    finish_run({{},
                Termination::transport_error,
                str_cat("its output was truncated or damaged in ", attempts_.count, " attempts")});
  }
}

void BatchScheduler::record_termination(const Batch& batch, ExecutionResult result,
                                        bool is_rejection) {
  // A size limit may apply to any metric, so rule it out only if a file with twice the cases and
  // bytes has compiled.
  const bool has_compiled_larger = std::any_of(
      history_.compiled_sizes.lower_bound(2 * batch.count), history_.compiled_sizes.end(),
      [&](const auto& entry) { return entry.second >= 2 * result.source_size; });
  // Status 1 with a message is a compiler's error. A Go panic has status 2.
  const bool is_size_limit = is_rejection && !has_compiled_larger && batch.count > 1 &&
                             !result.diagnostic.empty() &&
                             result.termination == ProcessTermination{TerminationKind::exit, 1};
  const bool is_first_incident = incidents_.empty();
  incidents_.push_back({describe_termination(batch, result), batch.begin + batch.count,
                        is_rejection, is_size_limit});
  if (batch.count == 1) return record_isolated_termination(batch, std::move(result), is_rejection);

  // Isolating the wrong case costs two runs, so use `suspected_case` only for the first incident,
  // and bisect afterwards.
  if (!result.output.has_started && result.suspected_case && is_first_incident) {
    suspected_case_ = batch.begin + *result.suspected_case;
    return;
  }
  // Output may be lost in a buffer, so the first case without a result is only a candidate. If it
  // passes alone, the smaller batches bisect the rest.
  if (result.output.has_started) state_ = State::isolating;
  attempts_.was_damaged = false;
  if (result.output.has_started && is_first_incident) return;
  const std::size_t divisor = result.termination.kind == TerminationKind::timeout ? 4 : 2;
  history_.batch_size = std::max<std::size_t>(batch.count / divisor, 1);
}

void BatchScheduler::record_isolated_termination(const Batch& batch, ExecutionResult result,
                                                 bool is_rejection) {
  const bool has_message = !result.diagnostic.empty();
  const std::string status = "it " + to_string(result.termination);
  if (is_rejection)
    return finish_run({{}, Termination::compile_error, has_message ? result.diagnostic : status});

  state_ = State::isolating;
  attempts_.was_damaged = false;
  programs::ProgramResult fatal_result{std::move(result.output.unfinished_lines),
                                       get_fatal_termination(result.termination)};
  if (fatal_result.termination != Termination::timeout)
    fatal_result.cause = has_message ? result.diagnostic : status;
  if (!result.output.is_damaged && batch.mode == OutputMode::unbuffered) {
    // An infinite loop that prints is stopped at an arbitrary line.
    constexpr std::size_t max_compared_lines = 10'000;
    const auto get_position = [&](const programs::ProgramResult& output) {
      return std::pair(output.termination, std::min(output.lines.size(), max_compared_lines));
    };
    const bool repeats = attempts_.fatal_result &&
                         get_position(*attempts_.fatal_result) == get_position(fatal_result);
    attempts_.repeat_count = repeats ? attempts_.repeat_count + 1 : 1;
    attempts_.fatal_result = fatal_result;
    // Require more repetitions for a crash before the first frame, or after an earlier abnormal
    // termination, because random crashes are then more likely to coincide.
    const bool is_crash = fatal_result.termination == Termination::crashed;
    const int required_count = options_.expects_exhaustion && !is_crash
                                   ? 1
                                   : 2 + (is_crash && !result.output.has_started ? 1 : 0) +
                                         (history_.abnormal_terminations.empty() ? 0 : 2);
    if (attempts_.repeat_count >= required_count) return finish_run(std::move(fatal_result));
  }
  if (++attempts_.count >= max_attempt_count)
    finish_run({{}, Termination::unexplained_crash, incidents_.back().report.description});
}

void BatchScheduler::cancel_run(std::vector<programs::ProgramResult> partial_results) {
  // The exit status is unknown, so at least the last case of the batch counts as cancelled.
  partial_results.resize(std::min(partial_results.size(), get_next_batch().count - 1));
  std::ranges::move(partial_results, std::back_inserter(results_));
  if (state_ == State::checking_compilation)
    incidents_.push_back({describe_termination(unstarted_batch_, unstarted_result_)});
  finish_run({{}, Termination::cancelled, "the run was cancelled"});
}

void BatchScheduler::finish_run(programs::ProgramResult fatal_result) {
  // A compile error explains the rejected files only. A crash or timeout explains the others.
  const bool is_compile_error = fatal_result.termination == Termination::compile_error;
  if (is_compile_error || !fatal_result.is_not_run()) {
    std::erase_if(incidents_, [&](const Incident& incident) {
      return incident.is_rejection == is_compile_error;
    });
    history_.batch_size = std::min(std::max(history_.batch_size, RunHistory::initial_batch_size),
                                   history_.max_batch_size);
  }
  history_.has_timed_out |=
      fatal_result.termination == Termination::timeout && !options_.expects_exhaustion;
  results_.push_back(std::move(fatal_result));
  report_incidents(case_count_);
  state_ = State::finished;
}

/// Reports each incident whose cases all precede `end`, because none of its cases reproduced it.
void BatchScheduler::report_incidents(std::size_t end) {
  constexpr std::size_t min_size_limit = 10;
  const auto is_due = [&](const Incident& incident) { return incident.end <= end; };
  for (const Incident& incident : incidents_) {
    if (!is_due(incident)) continue;
    if (!incident.is_size_limit) {
      history_.abnormal_terminations.push_back(incident.report);
    } else if (!history_.size_limit ||
               incident.report.program_count < history_.size_limit->program_count) {
      history_.size_limit = incident.report;
    }
    const bool is_timeout = incident.report.termination.kind == TerminationKind::timeout;
    history_.has_timed_out |= is_timeout;
    const std::size_t count = incident.report.program_count;
    if (count == 1) continue;
    history_.grows_slowly = true;
    if (is_timeout || incident.is_rejection) {
      const std::size_t limit = std::max(is_timeout ? count / 2 : count * 3 / 4, min_size_limit);
      history_.max_batch_size = std::min(history_.max_batch_size, limit);
    }
    history_.batch_size = std::min({history_.batch_size, count / 2, history_.max_batch_size});
  }
  std::erase_if(incidents_, is_due);
}

}  // namespace growcheck
