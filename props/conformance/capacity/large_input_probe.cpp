#include "large_input_probe.hpp"

#include <algorithm>

namespace growcheck {
namespace {

Question make_unallocatable_input(const Rules& rules, Element type) {
  const auto cap = static_cast<std::int64_t>(rules.limit / 2 + 1) / type.size;
  return {type.size, type.pointers, cap, cap, 1};
}

/// Returns the result of `generate_large_cases`, plus an input for each of `extra_types` at each
/// power of two above `plan.max_bytes`.
std::vector<Question> generate_large_inputs(const Rules& rules, const Plan& plan,
                                            const std::vector<Element>& extra_types) {
  std::vector<Question> inputs = generate_large_cases(rules, plan);
  Plan extended_plan = plan;
  extended_plan.max_bytes = max_probe_bytes;
  for (const auto& [size, pointers] : extra_types) {
    for (std::uint64_t bytes = max_probe_bytes; bytes > plan.max_bytes.value_or(bytes);
         bytes /= 2) {
      const auto cap = static_cast<std::int64_t>(bytes / 4 * 3) / size;
      const Question input{size, pointers, cap, cap, 1};
      if (extended_plan.allows(rules, input)) inputs.push_back(input);
    }
  }
  return sort_and_deduplicate(std::move(inputs));
}

}  // namespace

const Rules& CandidateRules::get_widest() const {
  return *std::ranges::max_element(rules.rbegin(), rules.rend(), {}, &Rules::limit);
}

bool CandidateRules::is_allowed_on_all(const Plan& plan, const Question& input) const {
  return std::ranges::all_of(rules,
                             [&](const Rules& candidate) { return plan.allows(candidate, input); });
}

bool is_unallocatable(const Rules& rules, const Question& input) {
  return input.size > 0 && input == make_unallocatable_input(rules, {input.size, input.pointers});
}

void LargeInputProbe::replace_panic_with_skip(const Question& input, ActualResult& result) {
  if (result.answer.outcome != Outcome::panic) return;
  result.answer.outcome = Outcome::skip;
  if (!std::exchange(has_recorded_panic_, true))
    probe_failures_.push_back("the implementation panicked on `" + to_string(input) + '`');
}

void LargeInputProbe::record_termination(const AbnormalTermination& error) {
  const std::string_view message = error.what();
  probe_failures_.emplace_back(message.substr(0, message.find('\n')));
}

bool LargeInputProbe::run_undefined_cases(const Rules& rules, std::span<const Question> inputs) {
  // A termination loses a whole batch, so inputs that may allocate are run one at a time.
  const std::size_t batch_size = is_calculator_ ? 256 : 1;
  bool is_running = true;
  while (!inputs.empty()) {
    const auto batch = inputs.first(std::min(batch_size, inputs.size()));
    inputs = inputs.subspan(batch.size());
    std::vector<ActualResult> results(batch.size(), {{Outcome::skip}});
    try {
      if (is_running) results = implementation_.run_cases_with_short_timeout(batch);
    } catch (const AbnormalTermination& error) {
      record_termination(error);
      is_running = false;
    }
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!is_calculator_ && append(rules, batch[i]).outcome == Outcome::capacity)
        replace_panic_with_skip(batch[i], results.at(i));
      on_result_(batch[i], std::move(results.at(i)));
    }
  }
  return is_running;
}

void LargeInputProbe::run_cases(std::span<const Question> inputs) {
  for (const Question& input : inputs) {
    queue_.push_input(input);
    if (!is_calculator_) queue_.flush_batch();
  }
  queue_.flush_batch();
}

std::optional<Outcome> LargeInputProbe::run_unallocatable(const Question& input) {
  // Errors in ending the previous process or starting the new one must not count as out of memory.
  implementation_.finish();
  if (warm_up_input_) implementation_.run_cases({&*warm_up_input_, 1});
  ActualResult result;
  try {
    result = implementation_.run_cases({&input, 1}).at(0);
  } catch (const AbnormalTermination& error) {
    if (error.cause == AbnormalTermination::Cause::other) throw;
    record_termination(error);
    on_result_(input, {{Outcome::skip}});
    return std::nullopt;
  }
  replace_panic_with_skip(input, result);
  on_result_(input, result);
  return result.answer.outcome;
}

void LargeInputProbe::detect_calculator(const Rules& rules, const Plan& plan,
                                        const std::vector<Element>& extra_types) {
  const std::vector<Question> inputs = generate_large_inputs(rules, plan, extra_types);
  run_cases(inputs);
  if (!inputs.empty()) warm_up_input_ = inputs.front();
  std::vector<Element> types{{8, false}, {1, false}};
  for (const Element type : extra_types) {
    if (std::ranges::count(types, type) == 0) types.push_back(type);
  }
  for (const Element type : types) {
    const Question input = make_unallocatable_input(rules, type);
    if (!plan.remove_size_limit().allows(rules, input)) continue;
    const std::optional<Outcome> outcome = run_unallocatable(input);
    is_calculator_ = outcome == Outcome::capacity;
    if (is_calculator_ || !outcome) return;
  }
}

void LargeInputProbe::run_rounds(CandidateRules& candidates, const Plan& plan,
                                 const std::function<bool(const Question&)>& is_new) {
  const auto should_run = [&](const Question& input) {
    const auto can_run = [&](const Rules& rules) {
      return plan.allows(rules, input) || (!find_validation_error(input, rules.word_bits) &&
                                           append(rules, input).outcome == Outcome::undefined);
    };
    return is_new(input) && std::ranges::all_of(candidates.rules, can_run);
  };
  bool is_complete = false;
  do {
    const Rules rules = candidates.get_widest();
    std::vector<Question> inputs = filter_test_cases(rules, plan.remove_size_limit(), should_run);
    const auto first_undefined = std::stable_partition(
        inputs.begin(), inputs.end(),
        [&](const Question& input) { return candidates.is_allowed_on_all(plan, input); });
    run_cases({inputs.begin(), first_undefined});
    is_complete = run_undefined_cases(rules, {first_undefined, inputs.end()});
    // An undefined input may have corrupted the state of the process.
    if (first_undefined != inputs.end()) implementation_.finish();
  } while (candidates.remove_refuted());
  if (is_complete) candidates.accept_undefined_results();
}

void LargeInputProbe::run_all(CandidateRules& candidates, const Plan& plan,
                              const std::vector<Element>& extra_types) {
  Plan overflow_plan = plan;
  overflow_plan.overflow |= plan.probes_large_inputs;
  const CandidateRules initial(candidates.rules);
  if (overflow_plan.allows(rules_of({newest_release, Arch::x86}), word_size_input) &&
      !plan.overflow && std::ranges::any_of(initial.rules, [&](const Rules& rules) {
        return rules.word_bits != initial.rules[0].word_bits;
      })) {
    run_cases({&word_size_input, 1});
    candidates.remove_refuted();
  }
  run_rounds(candidates, overflow_plan,
             [&](const Question& input) { return !initial.is_allowed_on_all(plan, input); });
  if (!plan.probes_large_inputs || candidates.are_all_refuted()) return;

  const CandidateRules probed(candidates.rules);
  detect_calculator(candidates.get_widest(), plan, extra_types);
  candidates.remove_refuted();
  if (!is_calculator_) return;
  run_rounds(candidates, plan.remove_size_limit(), [&](const Question& input) {
    return !probed.is_allowed_on_all(overflow_plan, input);
  });
}

}  // namespace growcheck
