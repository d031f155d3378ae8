#include "check.hpp"

#include <deque>

#include "batch_queue.hpp"
#include "large_input_probe.hpp"
#include "result_checker.hpp"

namespace growcheck {
namespace {

/// Marks `report` as incomplete because of `error`. The recorded failures are kept only if
/// `are_results_valid`: after a protocol error, a result may belong to another input.
Report abort_report(Report report, const InfrastructureError& error, bool are_results_valid,
                    std::uint64_t pending_count) {
  if (!are_results_valid) {
    report.counts.not_run =
        std::exchange(report.counts.passed, 0) + std::exchange(report.counts.failed, 0);
  }
  report.counts.not_run += pending_count;
  report.problem = error.what();
  report.highest_level_met.reset();
  report.coverage.skipped_kinds.reset();
  if (are_results_valid && report.counterexample) return report;
  return {.targets = report.targets,
          .level = report.level,
          .plan = report.plan,
          .coverage = {report.coverage.all, report.coverage.by_kind, {}, {}, {}},
          .counts = report.counts,
          .excluded = report.excluded,
          .excluded_count = report.excluded_count,
          .problem = report.problem};
}

bool is_termination(const InfrastructureError& error) {
  return dynamic_cast<const AbnormalTermination*>(&error) != nullptr;
}

/// Returns the number of boundary cases that `plan.excluded` removes. Random cases are redrawn.
std::uint64_t count_excluded_cases(const Rules& rules, Plan plan) {
  const Kinds excluded = std::exchange(plan.excluded, {});
  if (excluded.none()) return 0;
  plan.overflow |= plan.probes_large_inputs;
  return static_cast<std::uint64_t>(
      std::ranges::count_if(generate_boundary_cases(rules, plan), [&](const Question& input) {
        return is_excluded(excluded, input, classify_input(rules, input, append(rules, input)));
      }));
}

/// One run of a plan on an implementation.
class PlanRun {
 public:
  PlanRun(Target target, Implementation& implementation, const Plan& plan, Level level,
          const ResultObserver& on_result)
      : target_(target),
        rules_(rules_of(target)),
        implementation_(implementation),
        plan_(plan),
        on_result_(on_result),
        checker_(level, plan.excluded, {.is_complete_plan = true}),
        queue_(implementation, std::bind_front(&PlanRun::record_result, this)),
        probe_(implementation, std::bind_front(&PlanRun::record_result, this)) {}

  Report run() {
    bool has_confirmed_failure = false;
    try {
      for_each_test_case(rules_, plan_, [&](const Question& input) { queue_.push_input(input); });
      queue_.flush_batch();
      check_recovery_from_panics();
      shrink_counterexample(plan_);
      implementation_.finish();
      has_confirmed_failure = checker_.get_mismatches().smallest.has_value();
      if (plan_.probes_large_inputs && plan_.max_bytes) probe_large_inputs(has_confirmed_failure);
    } catch (const InfrastructureError& error) {
      const bool is_crash_confirmed = is_termination(error) && confirm_probe_crash();
      const std::size_t probe_count = probe_.get_pending_inputs().size();
      Report report =
          abort_report(build_report(), error, has_confirmed_failure || is_termination(error),
                       queue_.get_pending_inputs().size() + (is_crash_confirmed ? 0 : probe_count));
      report.aborted_in_probe = probe_count > 0 && is_termination(error);
      if (is_crash_confirmed) report.diagnosis.reset();
      return report;
    }
    return build_report();
  }

 private:
  void record_result(const Question& input, ActualResult result) {
    constexpr std::size_t max_panic_inputs = 64;
    const TestVector row{target_, input, std::move(result)};
    const Outcome outcome = row.actual.answer.outcome;
    if (outcome == Outcome::panic && panic_inputs_.size() < max_panic_inputs)
      panic_inputs_.push_back(input);
    if (!control_case_ && outcome == Outcome::capacity && input.size > 0 &&
        input.add > input.cap - input.len) {
      control_case_ = row;
    }
    if (on_result_) on_result_(row);
    checker_.record_result(row);
  }

  /// Reruns the probe input on which the implementation terminated, if it needs at most 64 MiB. The
  /// new process first runs the control case. If it crashes again, records a failure and returns
  /// true.
  bool confirm_probe_crash() {
    const std::vector<Question>& inputs = probe_.get_pending_inputs();
    const Plan allocatable{.max_bytes = max_probe_bytes};
    if (!control_case_ || inputs.size() != 1 || !allocatable.allows(rules_, inputs[0]))
      return false;
    bool has_started = false;
    try {
      implementation_.run_cases({&control_case_->question, 1});
      has_started = true;
      implementation_.run_cases(inputs);
    } catch (const InfrastructureError& error) {
      const auto* termination = dynamic_cast<const AbnormalTermination*>(&error);
      if (!has_started || termination == nullptr ||
          termination->cause != AbnormalTermination::Cause::crash)
        return false;
      checker_.record_result({target_, inputs[0], {{Outcome::undefined}, "crash"}});
      return true;
    }
    return false;
  }

  /// Repeats an ordinary test case after each input that panicked, to detect corrupted state. The
  /// repeated result is counted only if it differs from the first.
  void check_recovery_from_panics() {
    if (!control_case_) return;
    const TestVector control = *control_case_;
    BatchQueue queue(implementation_, [&](const Question& input, ActualResult result) {
      if (input == control.question && result != control.actual)
        record_result(input, std::move(result));
    });
    for (const Question& input : panic_inputs_) {
      queue.push_input(input);
      queue.push_input(control.question);
    }
    queue.flush_batch();
    panic_inputs_.clear();
  }

  /// Runs the shrink candidates that `plan` allows, and extends the sequence of capacities. These
  /// results are not counted.
  void shrink_counterexample(const Plan& plan) {
    // A brief plan has few iterations, so it requests the next capacities speculatively.
    const int max_iterations = plan.brief ? 3 : 100;
    const std::int64_t lookahead = plan.brief ? 520 : 1;
    BatchQueue queue(implementation_, [&](const Question& input, ActualResult result) {
      checker_.record_uncounted_result({target_, input, std::move(result)});
    });
    std::optional<Question> previous;
    for (int i = 0; i < max_iterations && checker_.get_mismatches().smallest; ++i) {
      std::vector<Question> inputs;
      const Question smallest = checker_.get_mismatches().smallest->question;
      if (std::exchange(previous, smallest) != smallest && plan.allows(rules_, smallest))
        inputs = generate_shrink_candidates(rules_, plan, smallest);
      for (std::int64_t offset = 0; offset < lookahead; ++offset) {
        const auto next = checker_.get_capacity_sequence().get_next_input(offset);
        if (next && plan.allows(rules_, *next)) inputs.push_back(*next);
      }
      if (inputs.empty()) return;
      for (const Question& input : inputs) queue.push_input(input);
      queue.flush_batch();
    }
  }

  void probe_large_inputs(bool has_shrunk_counterexample) {
    checker_.set_optional_above(plan_.max_bytes);
    CandidateRules candidates({rules_});
    probe_.run_all(candidates, plan_, checker_.get_coverage().few_element_types);
    check_recovery_from_panics();
    if (probe_.is_calculator() && !has_shrunk_counterexample)
      shrink_counterexample(plan_.remove_size_limit());
    implementation_.finish();
  }

  Report build_report() {
    checker_.set_generated(count_excluded_cases(rules_, plan_));
    Report report = checker_.build_report();
    report.targets = {target_};
    report.plan = plan_;
    report.probe_failures = probe_.get_probe_failures();
    return report;
  }

  Target target_;
  Rules rules_;
  Implementation& implementation_;
  const Plan& plan_;
  const ResultObserver& on_result_;
  ResultChecker checker_;
  BatchQueue queue_;
  LargeInputProbe probe_;
  std::vector<Question> panic_inputs_;
  /// The first reallocating case whose result is a capacity.
  std::optional<TestVector> control_case_;
};

/// One run of a baseline's inputs on an implementation.
class BaselineRun {
 public:
  BaselineRun(TestVectorSource& baseline, Implementation& implementation,
              std::optional<Level> level, Kinds excluded)
      : baseline_(baseline),
        implementation_(implementation),
        level_(level),
        excluded_(excluded),
        checker_(level.value_or(Level::spec), excluded, baseline.get_metadata()),
        queue_(implementation, std::bind_front(&BaselineRun::compare_result, this)),
        probe_(implementation, std::bind_front(&BaselineRun::compare_result, this)) {}

  Report run() {
    try {
      while (const TestVector* row = baseline_.read_next()) run_row(*row);
      queue_.flush_batch();
      implementation_.finish();
    } catch (const InfrastructureError& error) {
      return abort_report(build_report(), error, is_termination(error), pending_rows_.size());
    }
    return build_report();
  }

 private:
  void run_row(const TestVector& row) {
    const Rules rules = rules_of(row.target);
    const Question& input = row.question;
    if (is_excluded(excluded_, input, classify_input(rules, input, append(rules, input)))) {
      ++counts_.discarded;
      return checker_.record_result(row);
    }
    pending_rows_.push_back(row);
    if (!row.actual.is_skipped() || !is_unallocatable(rules, input))
      return queue_.push_input(input);
    queue_.flush_batch();
    probe_.run_unallocatable(input);
  }

  void compare_result(const Question& input, ActualResult result) {
    TestVector row = std::move(pending_rows_.front());
    pending_rows_.pop_front();
    const ActualResult recorded = std::exchange(row.actual, std::move(result));
    if (recorded == row.actual) {
      ++(recorded.is_skipped() ? counts_.discarded : counts_.passed);
    } else {
      const Rules rules = rules_of(row.target);
      const Growth gc = append(rules, input);
      counts_.failed = ++changes_.count;
      changes_.extend_extent(input, gc, classify_input(rules, input, gc));
      changes_.update_smallest(row, gc, [&] { return to_string(recorded); });
    }
    checker_.record_result(row);
  }

  Report build_report() {
    Report report = checker_.build_report();
    if (!level_ || changes_.smallest) {
      report = {.targets = report.targets,
                .coverage = report.coverage,
                .counts = counts_,
                .excluded = excluded_,
                .excluded_count = report.excluded_count};
      set_verdict(report, changes_);
    }
    report.probe_failures = probe_.get_probe_failures();
    return report;
  }

  TestVectorSource& baseline_;
  Implementation& implementation_;
  std::optional<Level> level_;
  Kinds excluded_;
  ResultChecker checker_;
  BatchQueue queue_;
  LargeInputProbe probe_;
  std::deque<TestVector> pending_rows_;
  Mismatches changes_;
  CaseCounts counts_;
};

}  // namespace

Report check(Target target, Implementation& implementation, const Plan& plan, Level level,
             const ResultObserver& on_result) {
  return PlanRun(target, implementation, plan, level, on_result).run();
}

Report check(TestVectorSource& file, Level level, Kinds excluded) {
  ResultChecker checker(level, excluded, file.get_metadata());
  try {
    while (const TestVector* row = file.read_next()) checker.record_result(*row);
  } catch (const InfrastructureError& error) {
    return abort_report(checker.build_report(), error, false, 0);
  }
  return checker.build_report();
}

Report check_against(TestVectorSource& baseline, Implementation& implementation,
                     std::optional<Level> level, Kinds excluded) {
  return BaselineRun(baseline, implementation, level, excluded).run();
}

}  // namespace growcheck
