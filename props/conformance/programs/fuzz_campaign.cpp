#include "fuzz_campaign.hpp"

#include <numeric>

#include "../../util/parallel.hpp"
#include "../../util/text.hpp"
#include "confirmation.hpp"
#include "reducer.hpp"

namespace growcheck::programs {
namespace {

constexpr std::uint64_t min_batch_size = 250;
constexpr std::uint64_t max_batch_size = 12'000;
constexpr std::size_t max_failure_count = 60;
constexpr int max_reduction_count = 400;
constexpr int max_inconclusive_count = 10;
constexpr int max_pass_count = 4;
constexpr std::size_t max_parallel_reductions = 4;
constexpr std::size_t max_parallel_variant_tests = 24;

}  // namespace

FuzzCampaign::FuzzCampaign(Runner& runner, CampaignOptions options)
    : runner_(runner),
      options_(std::move(options)),
      policy_(options_.policy),
      scheduled_count_(options_.deadline ? 0 : options_.program_count) {}

void FuzzCampaign::run() {
  start_time_ = std::chrono::steady_clock::now();
  std::size_t pattern_count = policy_.avoided.size();
  run_search();
  if (stop_reason_ == StopReason::deadline) {
    result_.stop_reason = *std::exchange(stop_reason_, std::nullopt);
  } else {
    result_.stop_reason = stop_reason_.value_or(StopReason::completed);
  }
  // Avoiding a pattern changes the programs, which can expose other failures. The result keeps the
  // counts of the first pass.
  for (int pass = 1; options_.repeats_until_stable && !stop_reason_ && pass < max_pass_count &&
                     policy_.avoided.size() != pattern_count;
       ++pass) {
    pattern_count = policy_.avoided.size();
    const CampaignResult first_pass = get_result();
    options_.program_count = scheduled_count_;
    options_.deadline.reset();
    result_.counts = {};
    result_.stop_reason = StopReason::cancelled;
    run_search();
    result_.stop_reason = stop_reason_.value_or(first_pass.stop_reason);
    result_.counts = first_pass.counts;
    result_.append_count = first_pass.append_count;
    result_.unjudged_count = first_pass.unjudged_count;
  }
}

CampaignResult FuzzCampaign::get_result() const {
  CampaignResult result = result_;
  for (const PendingFailure& pending : pending_failures_) {
    if (pending.is_resolved) continue;
    const Judgement& judgement = pending.failing.judgement;
    if (judgement.symptom == Symptom::compile_error) continue;
    ++(is_explained(result.failures, judgement) ? result.counts.failed : result.unconfirmed_count);
  }
  // A later failure may show that an earlier one had more features than its bug needs.
  for (std::size_t i = reduced_programs_.size(); i-- > 0;) {
    for (std::size_t later = i + 1; later < reduced_programs_.size(); ++later) {
      std::vector<FailurePattern>& merged = result.failures[later].patterns;
      if (!merged.empty() && is_special_case(reduced_programs_[i], reduced_programs_[later]))
        std::ranges::copy(std::exchange(result.failures[i].patterns, {}),
                          std::back_inserter(merged));
    }
  }
  std::erase_if(result.failures, [](const Failure& failure) { return failure.patterns.empty(); });
  result.unconfirmed_count += pending_violations_.size();
  result.counts.not_run += scheduled_count_ - std::min(scheduled_count_, result.counts.get_total());
  return result;
}

void FuzzCampaign::run_search() {
  for (std::uint64_t index = 0; index < options_.program_count && !stop_reason_;) {
    const std::uint64_t count = limit_to_deadline(std::min(
        options_.program_count - index, std::clamp(index, min_batch_size, max_batch_size)));
    if (count == 0) {
      stop_reason_ = StopReason::deadline;
      return;
    }
    scheduled_count_ = std::max(scheduled_count_, index + count);
    run_batch(index, count);
    index += count;
  }
}

/// Limits `count` to the programs that fit before the deadline at the rate measured so far.
std::size_t FuzzCampaign::limit_to_deadline(std::size_t count) const {
  constexpr double min_count = 100;
  if (!options_.deadline) return count;
  const auto finished_count = static_cast<double>(scheduled_count_);
  if (finished_count == 0) return std::min(count, static_cast<std::size_t>(min_count));
  const auto now = std::chrono::steady_clock::now();
  if (now >= *options_.deadline) return 0;
  const double remaining_ratio =
      std::chrono::duration<double>(*options_.deadline - now) / (now - start_time_);
  return std::min(count, static_cast<std::size_t>(
                             std::max(min_count, finished_count * std::min(remaining_ratio, 4.0))));
}

/// Generates a program for each slot that has none or whose program the policy no longer allows.
/// Removes a slot if generation fails.
void FuzzCampaign::fill_slots(std::vector<Slot>& slots) {
  run_in_parallel(slots.size(), 0, [&](std::size_t i) {
    Slot& slot = slots[i];
    if (slot.program && !slot.features) slot.features = get_features(*slot.program);
    if (slot.program && policy_.allows(*slot.features)) return;
    slot = {slot.index, generate_program(options_.seed, slot.index, policy_)};
  });
  result_.counts.discarded += std::erase_if(slots, [](const Slot& slot) { return !slot.program; });
}

void FuzzCampaign::run_batch(std::uint64_t first_index, std::uint64_t count) {
  std::vector<Slot> slots;
  slots.reserve(count);
  for (std::uint64_t i = 0; i < count; ++i) slots.push_back({first_index + i});
  fill_slots(slots);
  history_.clear();
  has_passed_.clear();
  while (!slots.empty() && !stop_reason_) {
    report_progress(CampaignProgress::Phase::running);
    std::vector<Program> programs;
    programs.reserve(slots.size());
    for (Slot& slot : slots) programs.push_back(std::move(*slot.program));
    const std::vector<ProgramResult> outputs = runner_.run(programs);
    std::vector<Judgement> judgements(outputs.size());
    run_in_parallel(outputs.size(), 0, [&](std::size_t i) {
      if (outputs[i].can_be_judged()) judgements[i] = judge_program(programs[i], outputs[i]);
    });
    for (std::size_t i = 0; i < slots.size(); ++i) {
      if (i < outputs.size()) {
        record_result(std::move(programs[i]), outputs[i], std::move(judgements[i]));
      } else {
        slots[i].program = std::move(programs[i]);
      }
    }
    slots.erase(slots.begin(), slots.begin() + std::ssize(outputs));
    if (!outputs.back().is_fatal()) continue;

    // Each fatal failure costs a process restart, so reduce it now and avoid its pattern in the
    // rest of the batch.
    const std::size_t pattern_count = policy_.avoided.size();
    resolve_pending_failures();
    if (policy_.avoided.size() != pattern_count) fill_slots(slots);
  }
  confirm_violations();
  resolve_pending_failures();
}

void FuzzCampaign::record_result(Program program, const ProgramResult& output,
                                 Judgement judgement) {
  if (output.termination == Termination::cancelled) {
    stop_reason_ = StopReason::cancelled;
    return;
  }
  if (!output.can_be_judged()) {
    ++result_.counts.not_run;
    record_inconclusive("a program has " + format_output(output));
    return;
  }
  result_.append_count += judgement.append_count;
  const bool has_failed = judgement.status == ProgramStatus::failed;
  if (has_failed) {
    Program prefix = std::exchange(judgement.failing_prefix, std::nullopt).value_or(program);
    pending_failures_.push_back(
        {{std::move(prefix), output, std::move(judgement)}, history_.size()});
  } else if (judgement.status == ProgramStatus::inconclusive) {
    ++result_.counts.not_run;
    record_inconclusive(output.is_fatal()
                            ? "a program timed out after a capacity too large for the model"
                            : "no capacities explained a program's output within the step limit");
  } else if (record_violation(program, judgement)) {
    // `confirm_violations` counts this program after its rerun.
  } else if (judgement.status == ProgramStatus::passed) {
    ++result_.counts.passed;
    result_.covered_features |= judgement.features;
  } else {
    ++result_.counts.discarded;
    ++result_.unjudged_count;
  }
  if (output.is_fatal()) return;
  history_.push_back(std::move(program));
  has_passed_.push_back(!has_failed);
}

/// Returns whether `program` printed a capacity that `check_growth` rejects.
bool FuzzCampaign::record_violation(const Program& program, const Judgement& judgement) {
  if (!options_.check_growth) return false;
  bool has_violation = false;
  for (const ObservedGrowth& growth : judgement.growths) {
    std::optional<std::string> expected = options_.check_growth(growth);
    if (expected && !std::exchange(has_violation, true))
      pending_violations_.push_back({program, growth, std::move(*expected), history_.size()});
  }
  return has_violation;
}

void FuzzCampaign::record_inconclusive(std::string description) {
  if (!result_.first_inconclusive) result_.first_inconclusive = std::move(description);
  if (++inconclusive_count_ >= max_inconclusive_count && !stop_reason_)
    stop_reason_ = StopReason::too_many_inconclusive;
}

/// Reruns the smallest programs that printed a wrong capacity. If none repeats, reruns the smallest
/// program after its predecessors. One confirmed violation counts all pending violations as failed.
void FuzzCampaign::confirm_violations() {
  constexpr std::size_t max_rerun_count = 20;
  constexpr std::size_t max_predecessor_count = 256;
  if (pending_violations_.empty() || stop_reason_ == StopReason::cancelled) return;
  std::ranges::stable_sort(pending_violations_, {}, [](const PendingViolation& violation) {
    return get_program_size(violation.program);
  });
  const auto confirm = [&](const PendingViolation& violation, const ProgramResult& output) {
    if (result_.capacity_violation || output.is_not_run()) return;
    const std::vector<ObservedGrowth> growths = judge_program(violation.program, output).growths;
    if (std::ranges::find(growths, violation.growth) == growths.end()) return;
    result_.capacity_violation = {
        violation.growth, violation.expected,
        emit_standalone_source(make_standalone(violation.program, output, {})), violation.program};
  };
  const PendingViolation& smallest = pending_violations_.front();
  if (!result_.capacity_violation) {
    std::vector<Program> programs;
    for (std::size_t i = 0; i < std::min(pending_violations_.size(), max_rerun_count); ++i)
      programs.push_back(pending_violations_[i].program);
    const std::vector<ProgramResult> outputs = run_all(runner_, programs);
    for (std::size_t i = 0; i < outputs.size(); ++i) confirm(pending_violations_[i], outputs[i]);
  }
  if (!result_.capacity_violation) {
    const auto programs = std::span(history_).first(smallest.history_size + 1);
    confirm(
        smallest,
        run_all(runner_, programs.last(std::min(programs.size(), max_predecessor_count))).back());
  }
  if (result_.capacity_violation) {
    result_.counts.failed += pending_violations_.size();
  } else {
    result_.counts.not_run += pending_violations_.size();
    result_.unconfirmed_count += pending_violations_.size();
    record_inconclusive(str_cat("a wrong capacity did not repeat on a rerun: expected ",
                                smallest.expected, ", got ", smallest.growth.printed_capacity));
  }
  pending_violations_.clear();
}

/// Reduces pending failures until each is explained by a confirmed failure or has passed a rerun.
void FuzzCampaign::resolve_pending_failures() {
  std::ranges::stable_sort(pending_failures_, {}, [](const PendingFailure& pending) {
    return get_program_size(pending.failing.program);
  });
  for (;;) {
    for (PendingFailure& pending : pending_failures_) {
      if (is_explained(result_.failures, pending.failing.judgement)) count_as_failed(pending);
    }
    std::erase_if(pending_failures_,
                  [](const PendingFailure& pending) { return pending.is_resolved; });
    if (pending_failures_.empty() || stop_reason_) return;
    std::stable_partition(pending_failures_.begin(), pending_failures_.end(),
                          [](const PendingFailure& pending) { return !pending.is_deferred; });
    if (result_.failures.size() >= max_failure_count || reduction_count_ >= max_reduction_count) {
      stop_reason_ = StopReason::too_many_failures;
      return;
    }
    report_progress(CampaignProgress::Phase::reducing);
    if (!add_variants()) reduce_smallest_failures();
  }
}

/// Adds a pattern for each of the smallest pending failures that is a variant of a known failure,
/// and returns whether any was added. This needs one batch, whereas a reduction needs many.
bool FuzzCampaign::add_variants() {
  if (result_.failures.empty()) return false;
  std::vector<const FailingProgram*> selected;
  for (PendingFailure& pending :
       std::span(pending_failures_)
           .first(std::min(pending_failures_.size(), max_parallel_variant_tests))) {
    if (std::exchange(pending.compared_pattern_count, policy_.avoided.size()) !=
        policy_.avoided.size())
      selected.push_back(&pending.failing);
  }
  const auto variants =
      Reducer(runner_, policy_, result_.failures, trigger_).find_variants(selected);
  bool has_added = false;
  for (std::size_t i = 0; i < selected.size(); ++i) {
    const std::optional<Variant>& variant = variants[i];
    if (!variant || is_explained(result_.failures, selected[i]->judgement)) continue;
    add_pattern(variant->failure_index, variant->pattern);
    has_added = true;
  }
  return has_added;
}

void FuzzCampaign::reduce_smallest_failures() {
  std::vector<PendingFailure*> selected;
  std::vector<Reduction> reductions;
  FeatureSet selected_kinds;
  for (PendingFailure& pending : pending_failures_) {
    if (selected.size() == max_parallel_reductions) break;
    if (selected_kinds.contains(pending.failing.judgement.kind)) continue;
    selected_kinds.add(pending.failing.judgement.kind);
    selected.push_back(&pending);
    reductions.push_back({pending.failing, ++pending.reduction_count > 1});
    ++reduction_count_;
  }
  Reducer(runner_, policy_, result_.failures, trigger_).reduce_failures(reductions);
  const std::vector<Program> initial_trigger = trigger_;

  // Process the failure with the fewest features first, because it may explain the others.
  std::vector<std::size_t> order(selected.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::pair(reductions[i].failing.judgement.features.size(),
                     get_program_size(reductions[i].failing.program));
  });
  for (const std::size_t i : order) {
    PendingFailure& pending = *selected[i];
    if (stop_reason_) return;
    // `trigger_` changed after this round's reductions ran, so this reduction must be repeated.
    if (trigger_ != initial_trigger) {
      --pending.reduction_count;
    } else if (!add_reduced_failure(reductions[i].failing)) {
      if (!is_explained(result_.failures, pending.failing.judgement)) resolve_with_trigger(pending);
    } else if (pending.reduction_count > 1) {
      count_as_failed(pending);
    }
  }
}

/// Returns whether `reduced` shows a known bug, and records its pattern if that is new.
bool FuzzCampaign::add_duplicate(const FailingProgram& reduced) {
  if (is_explained(result_.failures, reduced.judgement)) return true;
  for (std::size_t i = 0; i < reduced_programs_.size(); ++i) {
    if (!are_duplicates(reduced_programs_[i], reduced)) continue;
    add_pattern(i, {reduced.judgement.features, reduced.judgement.symptom});
    return true;
  }
  const std::array failing{&reduced};
  const auto variant =
      Reducer(runner_, policy_, result_.failures, trigger_).find_variants(failing).front();
  if (variant) add_pattern(variant->failure_index, variant->pattern);
  return variant.has_value();
}

/// Returns whether `reduced` shows a known bug, or a new one that a standalone run confirms.
bool FuzzCampaign::add_reduced_failure(const FailingProgram& reduced) {
  if (add_duplicate(reduced)) return true;
  std::optional<Failure> failure = confirm_standalone(runner_, reduced);
  if (!failure && !trigger_.empty()) failure = confirm_standalone(runner_, reduced, trigger_);
  if (failure) add_failure(std::move(*failure), reduced);
  return failure.has_value();
}

/// Returns whether `judgement` has the symptom and the distinctive features of a confirmed failure
/// that depends on the state of the process, and if so records its pattern. Such a bug does not
/// repeat reliably, because the state depends on all programs in the file.
bool FuzzCampaign::add_stateful_variant(const Judgement& judgement) {
  const auto get_distinctive_features = [&](std::size_t index) {
    return result_.failures[index].patterns.front().features - incidental_features;
  };
  const auto match = std::ranges::find_if(stateful_failure_indices_, [&](std::size_t index) {
    const FailurePattern pattern{get_distinctive_features(index),
                                 result_.failures[index].patterns.front().symptom};
    return !pattern.features.empty() && pattern.explains(judgement);
  });
  if (match == stateful_failure_indices_.end()) return false;
  add_pattern(*match,
              {get_distinctive_features(*match) | (judgement.features & incidental_features),
               judgement.symptom});
  return true;
}

/// Resolves a failure whose reduced form passes standalone: it needs state that an earlier program
/// left in the process, or it does not repeat.
void FuzzCampaign::resolve_with_trigger(PendingFailure& pending) {
  const FailingProgram& original = pending.failing;
  if (add_stateful_variant(original.judgement)) return;
  const auto search_range = [&](std::size_t begin, std::size_t end) {
    std::vector<Program> passing_programs;
    for (std::size_t i = begin; i < end; ++i) {
      if (has_passed_[i]) passing_programs.push_back(history_[i]);
    }
    return find_trigger(runner_, original, std::span(history_).subspan(begin, end - begin),
                        passing_programs);
  };
  auto trigger = search_range(0, pending.history_size);
  // A later program in the same file can also affect how the failing program is compiled.
  constexpr std::size_t max_successor_count = 2048;
  if (const std::size_t next = pending.history_size + 1; !trigger && next < history_.size())
    trigger = search_range(next, std::min(next + max_successor_count, history_.size()));
  if (!trigger) {
    if (pending_failures_.size() > 1 && !std::exchange(pending.is_deferred, true)) return;
    pending.is_resolved = true;
    ++result_.counts.not_run;
    ++result_.unconfirmed_count;
    record_inconclusive(str_cat("a program had the symptom ",
                                get_symptom_name(original.judgement.symptom),
                                " and passed on a rerun, so the implementation is nondeterministic",
                                original.output.cause.empty() ? "" : ": ", original.output.cause));
    return;
  }
  if (trigger->size() == 1) trigger_ = *trigger;
  std::array reduction{Reduction{original, pending.reduction_count > 1}};
  Reducer(runner_, policy_, result_.failures, *trigger).reduce_failures(reduction);
  const FailingProgram& reduced = reduction.front().failing;
  if (!add_duplicate(reduced)) {
    std::optional<Failure> failure = confirm_standalone(runner_, reduced, *trigger);
    if (!failure) failure = confirm_standalone(runner_, original, *trigger);
    if (!trigger->empty()) stateful_failure_indices_.push_back(result_.failures.size());
    add_failure(failure ? std::move(*failure) : describe_batch_failure(reduced, *trigger), reduced);
  }
  if (pending.reduction_count > 1) count_as_failed(pending);
}

void FuzzCampaign::add_failure(Failure failure, const FailingProgram& reduced) {
  reduced_programs_.push_back(reduced);
  failure.patterns.front().needs_same_symptom = policy_.distinguishes_symptoms;
  policy_.avoided.push_back(failure.patterns.front().features);
  result_.failures.push_back(std::move(failure));
  if (options_.on_failure) options_.on_failure(result_.failures.back());
}

void FuzzCampaign::add_pattern(std::size_t failure_index, const FailurePattern& pattern) {
  policy_.avoided.push_back(pattern.features);
  std::vector<FailurePattern>& patterns = result_.failures.at(failure_index).patterns;
  patterns.emplace_back(pattern).needs_same_symptom = policy_.distinguishes_symptoms;
  // The bug needs only the features that all its patterns share. Avoid that intersection, unless it
  // has only incidental features, which other bugs would match too.
  FeatureSet shared = pattern.features;
  for (const FailurePattern& other : patterns) shared = shared & other.features;
  if (shared != pattern.features && !(shared - incidental_features).empty()) {
    policy_.avoided.push_back(shared);
    patterns.push_back({shared, pattern.symptom});
    return;
  }
  // Each variant of a fatal failure costs several process starts, so from `max_fatal_pattern_count`
  // patterns on, avoid the intersection even if it is incidental. A baseline run is exempt, because
  // it needs exact patterns.
  constexpr std::size_t max_fatal_pattern_count = 3;
  if (is_fatal(pattern.symptom) && patterns.size() >= max_fatal_pattern_count &&
      !options_.repeats_until_stable && !shared.empty())
    policy_.avoided.push_back(shared);
}

void FuzzCampaign::count_as_failed(PendingFailure& pending) {
  if (std::exchange(pending.is_resolved, true)) return;
  ++(pending.failing.judgement.symptom == Symptom::compile_error ? result_.counts.not_run
                                                                 : result_.counts.failed);
}

void FuzzCampaign::report_progress(CampaignProgress::Phase phase) const {
  if (options_.on_progress)
    options_.on_progress({phase, result_.counts.get_total(), result_.failures.size()});
}

std::vector<std::string> add_search_problems(const CampaignResult& result,
                                             std::vector<std::string> problems) {
  constexpr std::uint64_t min_append_count = 100;
  if (result.first_inconclusive) problems.push_back(*result.first_inconclusive);
  if (result.stop_reason == StopReason::too_many_failures)
    problems.push_back(str_cat("the search stopped at its limit, after ", result.failures.size(),
                               " distinct failures"));
  if (!problems.empty() || !result.failures.empty() || result.capacity_violation) return problems;

  // Without these limits, exclusions or unjudged programs could leave a pass with no evidence.
  const CaseCounts& counts = result.counts;
  if (const std::uint64_t required = std::max(min_append_count, counts.get_total() / 4);
      result.append_count < required) {
    problems.push_back(str_cat("insufficient coverage: ", result.append_count,
                               " appends were checked in ", counts.get_total(),
                               " programs, and a pass needs at least ", required));
  } else if (!result.covered_features.contains(Feature::growth)) {
    problems.emplace_back(
        "insufficient coverage: no append that was checked allocated a new array");
  } else if (result.unjudged_count > counts.passed) {
    problems.push_back(str_cat("insufficient coverage: ", result.unjudged_count,
                               " programs printed a capacity too large for the model, and only ",
                               counts.passed, " passed"));
  }
  return problems;
}

double estimate_restricted_fraction(std::uint64_t seed, std::uint64_t sample_size,
                                    const GeneratorPolicy& policy) {
  if ((policy.excluded - check_switches).empty() && policy.avoided.empty()) return 0;
  GeneratorPolicy unrestricted = policy;
  unrestricted.excluded = {};
  unrestricted.avoided.clear();
  double restricted_count = 0;
  for (std::uint64_t index = 0; index < sample_size; ++index) {
    const std::optional<Program> program = generate_program(seed, index, unrestricted);
    if (program && !policy.allows(get_features(*program))) ++restricted_count;
  }
  return restricted_count / static_cast<double>(std::max<std::uint64_t>(sample_size, 1));
}

}  // namespace growcheck::programs
