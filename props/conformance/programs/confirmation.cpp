#include "confirmation.hpp"

#include <functional>

#include "../../util/text.hpp"

namespace growcheck::programs {
namespace {

/// Returns whether the failure repeats after the given predecessors.
using TriggerTest = std::function<bool(std::span<const Program> predecessors)>;

bool fails_in_batch(Runner& runner, const FailingProgram& failing,
                    std::span<const Program> predecessors) {
  std::vector<Program> programs(predecessors.begin(), predecessors.end());
  programs.push_back(failing.program);
  for (std::span<const Program> remaining = programs;;) {
    const std::vector<ProgramResult> outputs = runner.run(remaining);
    if (outputs.size() == remaining.size()) {
      const auto repeated = find_failure(failing.program, outputs.back());
      return repeated && are_compatible(repeated->judgement.symptom, failing.judgement.symptom);
    }
    if (outputs.back().is_fatal()) return false;
    remaining = remaining.subspan(outputs.size());
  }
}

/// Runs `failing` standalone after `predecessors`, and returns its reproducer if it fails again.
std::optional<Reproducer> run_standalone(Runner& runner, const FailingProgram& failing,
                                         std::span<const Program> predecessors) {
  const StandaloneProgram form = make_standalone(failing.program, failing.output, predecessors);
  const Symptom symptom = failing.judgement.symptom;
  ProgramResult output = runner.run_alone(form);
  if (symptom == Symptom::compile_error && output.termination == Termination::crashed)
    output.termination = Termination::compile_error;
  if (symptom == Symptom::compile_error ? output.termination != Termination::compile_error
                                        : output.is_not_run())
    return std::nullopt;
  // A timeout under load must not confirm a wrong value.
  if (output.termination == Termination::timeout && symptom != Symptom::timeout)
    return std::nullopt;
  // A predecessor that terminates the process before the program starts must not confirm the
  // failure.
  if (output.is_fatal() && !form.predecessors.empty() &&
      runner.run_alone({{}, false, form.predecessors}).is_fatal())
    return std::nullopt;
  return build_reproducer(form, output);
}

/// Bisects `programs`, which trigger the failure, and returns a short subrange that still triggers
/// it. Later programs are tried first.
std::span<const Program> bisect_trigger(const TriggerTest& triggers,
                                        std::span<const Program> programs) {
  std::span<const Program> confirmed = programs;
  while (programs.size() > 1) {
    const auto second_half = programs.subspan(programs.size() / 2);
    if (triggers(second_half)) {
      confirmed = programs = second_half;
    } else {
      programs = programs.first(programs.size() / 2);
    }
  }
  return confirmed.size() == 1 || !triggers(programs) ? confirmed : programs;
}

Program reduce_trigger(Runner& runner, const TriggerTest& triggers, Program trigger) {
  constexpr int max_trigger_round_count = 15;
  constexpr std::size_t max_trigger_candidate_count = 64;
  for (int round = 0; round < max_trigger_round_count; ++round) {
    std::vector<Program> candidates = generate_shrink_candidates(trigger);
    if (candidates.size() > max_trigger_candidate_count)
      candidates.erase(candidates.begin() + max_trigger_candidate_count, candidates.end());
    // A candidate that fails by itself shows another bug.
    const std::vector<ProgramResult> outputs = run_all(runner, candidates);
    for (std::size_t i = candidates.size(); i-- > 0;) {
      if (outputs[i].is_fatal() || find_failure(candidates[i], outputs[i]))
        candidates.erase(candidates.begin() + static_cast<std::ptrdiff_t>(i));
    }
    std::ranges::reverse(candidates);
    if (candidates.empty() || !triggers(candidates)) break;
    const auto smallest = bisect_trigger(triggers, candidates);
    if (smallest.size() != 1) break;
    trigger = smallest.front();
  }
  return trigger;
}

/// Searches suffixes of `history` of the sizes `suffix_sizes`, in that order.
std::optional<std::vector<Program>> search_history(
    Runner& runner, const TriggerTest& triggers, std::span<const Program> history,
    std::initializer_list<std::size_t> suffix_sizes) {
  for (const std::size_t size : suffix_sizes) {
    const auto suffix = history.last(std::min(size, history.size()));
    if (triggers(suffix)) {
      if (suffix.empty()) return std::vector<Program>();
      const auto trigger = bisect_trigger(triggers, suffix);
      if (trigger.size() == 1)
        return std::vector{reduce_trigger(runner, triggers, trigger.front())};
      return std::vector(trigger.begin(), trigger.end());
    }
    if (suffix.size() == history.size()) break;
  }
  return std::nullopt;
}

Failure make_failure(const Judgement& judgement, Reproducer reproducer) {
  return {judgement.kind, std::move(reproducer), {{judgement.features, judgement.symptom}}};
}

}  // namespace

std::optional<Failure> confirm_standalone(Runner& runner, const FailingProgram& failing,
                                          std::span<const Program> predecessors) {
  std::optional<Reproducer> reproducer = run_standalone(runner, failing, predecessors);
  if (!reproducer) return std::nullopt;
  return make_failure(failing.judgement, std::move(*reproducer));
}

std::optional<std::vector<Program>> find_trigger(Runner& runner, const FailingProgram& failing,
                                                 std::span<const Program> history,
                                                 std::span<const Program> passing_history) {
  const auto triggers_standalone = [&](std::span<const Program> predecessors) {
    return run_standalone(runner, failing, predecessors).has_value();
  };
  if (auto trigger = search_history(runner, triggers_standalone, passing_history, {0, 16, 64, 256}))
    return trigger;
  // The runner may split a long batch between processes, so short suffixes come first.
  const auto triggers_in_batch = [&](std::span<const Program> predecessors) {
    return fails_in_batch(runner, failing, predecessors);
  };
  return search_history(runner, triggers_in_batch, history, {0, 32, 256, 2048});
}

Failure describe_batch_failure(const FailingProgram& failing, std::span<const Program> trigger) {
  constexpr std::size_t max_shown_count = 3;
  const StandaloneProgram form = make_standalone(
      failing.program, failing.output, trigger.last(std::min(trigger.size(), max_shown_count)));
  Reproducer reproducer =
      build_reproducer(form, failing.output)
          .value_or(Reproducer{emit_standalone_source(form), "...", format_output(failing.output)});
  reproducer.standalone = form;
  reproducer.actual +=
      str_cat("\n(only in a batch file, after ", trigger.size(), " other programs)");
  Failure failure = make_failure(failing.judgement, std::move(reproducer));
  failure.fails_standalone = false;
  return failure;
}

}  // namespace growcheck::programs
