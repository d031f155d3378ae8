#include "capacity_runner.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "../../util/text.hpp"

namespace growcheck {
namespace {

using programs::ProgramResult;
using programs::Termination;

const ActualResult skipped_result{{Outcome::skip}};

/// Returns whether `q` has so many zero-size elements that storing each would exhaust memory.
bool is_unbounded(const Question& q) {
  constexpr std::int64_t max_safe_length = 1 << 24;
  return q.size == 0 && std::max(q.cap, q.add) > max_safe_length;
}

/// Splits `inputs` into runs of at most `max_size` with one element type.
std::vector<std::span<const Question>> group_inputs(std::span<const Question> inputs,
                                                    std::size_t max_size) {
  std::vector<std::span<const Question>> groups;
  while (!inputs.empty()) {
    const auto end = std::ranges::upper_bound(inputs, inputs.front(), has_smaller_element);
    const std::size_t size = std::min(static_cast<std::size_t>(end - inputs.begin()), max_size);
    groups.push_back(inputs.first(size));
    inputs = inputs.subspan(size);
  }
  return groups;
}

/// Returns whether a single-input case allocated both operands before its fatal `result`.
bool has_reached_append(const ProgramResult& result) {
  return !result.lines.empty() &&
         parse_capacity_line(result.lines.front()).value_or(CapacityLine()).has_operands;
}

bool overflows_length(const Question& input, int word_bits) {
  return input.add > (word_bits == 32 ? INT32_MAX : INT64_MAX) - input.len;
}

std::string format_fatal_result(const ProgramResult& result) {
  if (result.termination == Termination::timeout) return "it hangs";
  return (result.is_not_run() ? "it cannot run the program: " : "it stops: ") + result.cause;
}

std::string format_fatal_input(const Question& input, const ProgramResult& result) {
  return str_cat("at `", to_string(input), "` ", format_fatal_result(result));
}

}  // namespace

std::vector<ActualResult> CapacityRunner::run_cases(std::span<const Question> inputs) {
  constexpr std::size_t max_group_size = 200;
  std::vector<Question> pending(inputs.begin(), inputs.end());
  for (const Question& q : inputs) {
    if (const auto input = get_full_contents_input(q, form_)) pending.push_back(*input);
  }
  pending = sort_and_deduplicate(std::move(pending));
  std::erase_if(pending, [&](const Question& q) {
    return results_.contains(q) || find_validation_error(q, go_.get_word_bits());
  });
  std::stable_sort(pending.begin(), pending.end(), has_smaller_element);
  const auto unbounded =
      std::stable_partition(pending.begin(), pending.end(), std::not_fn(is_unbounded));
  run_groups(group_inputs({pending.begin(), unbounded}, max_group_size));
  run_unbounded_inputs({unbounded, pending.end()});
  std::vector<ActualResult> results;
  results.reserve(inputs.size());
  for (const Question& q : inputs)
    results.push_back(results_.try_emplace(q, skipped_result).first->second);
  return results;
}

std::vector<programs::GoTestCase> CapacityRunner::emit_cases(std::span<const Group> groups) const {
  std::vector<programs::GoTestCase> cases;
  cases.reserve(groups.size());
  for (const Group group : groups)
    cases.push_back(emit_capacity_case(group, form_, go_.get_word_bits()));
  return cases;
}

void CapacityRunner::run_groups(std::span<const Group> groups) {
  const std::vector<programs::GoTestCase> cases = emit_cases(groups);
  for (std::size_t index = 0; index < cases.size();) {
    for (const ProgramResult& result : go_.run(std::span(cases).subspan(index))) {
      const Group group = groups[index++];
      if (result.termination == Termination::compile_error) {
        while (index < groups.size() && !has_smaller_element(group[0], groups[index][0])) ++index;
      } else if (result.is_fatal()) {
        record_fatal_result(group, result);
      } else {
        record_lines(group, result);
      }
    }
  }
}

// After a fatal result the remaining inputs are skipped, since each could take as long.
void CapacityRunner::run_unbounded_inputs(Group inputs) {
  const std::vector<Group> groups = group_inputs(inputs, 1);
  std::size_t index = 0;
  for (const ProgramResult& result : go_.run_with_limits(emit_cases(groups))) {
    const Group group = groups[index++];
    if (!result.is_fatal()) {
      record_lines(group, result);
    } else if (result.termination == Termination::crashed && has_reached_append(result)) {
      record_crash(group[0], result);
    } else if (has_reached_append(result)
                   ? overflows_length(group[0], go_.get_word_bits())
                   : result.is_not_run() && result.termination != Termination::compile_error) {
      // A correct append may exceed these limits, except on a length overflow, which panics at
      // once.
      throw InfrastructureError(str_cat(format_fatal_input(group[0], result),
                                        "; to omit overflows, pass --exclude overflow"));
    }
  }
}

void CapacityRunner::record_lines(Group inputs, const ProgramResult& result) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto line =
        result.lines.size() == inputs.size() ? parse_capacity_line(result.lines[i]) : std::nullopt;
    if (!line) {
      throw InfrastructureError(str_cat("invalid output ", quote_excerpt(join(result.lines, ", ")),
                                        " for ", inputs.size(), " appends, starting with `",
                                        to_string(inputs[0]), "`: expected one line for each"));
    }
    const Outcome outcome = line->capacity       ? Outcome::capacity
                            : line->has_operands ? Outcome::panic
                                                 : Outcome::skip;
    results_[inputs[i]] = {{outcome, line->capacity.value_or(0)}};
    if (!line->wrong_index) continue;
    failing_.wrong_elements.insert(inputs[i]);
    if (!contents_failure_ && !known_.wrong_elements.contains(inputs[i]))
      confirm_contents_failure(inputs[i], *line->wrong_index);
  }
}

/// Finds the inputs that cause `result`. Throws InfrastructureError unless the run may continue.
void CapacityRunner::record_fatal_result(Group inputs, const ProgramResult& result) {
  if (inputs.size() > 1 && !result.is_not_run()) {
    const std::size_t crash_count = failing_.crashes.size();
    run_groups(group_inputs(inputs, 1));
    if (failing_.crashes.size() > crash_count) return;
    throw InfrastructureError(str_cat("in a sequence of ", inputs.size(),
                                      " appends, and on none of them alone, ",
                                      format_fatal_result(result)));
  }
  // Memory exhaustion can explain a crash before the append only if the array is large.
  constexpr std::int64_t max_small_bytes = 1 << 20;
  const Question& q = inputs[0];
  const bool is_small = q.size == 0 || std::max(q.cap, q.add) <= max_small_bytes / q.size;
  if (!result.is_not_run() && (is_small || has_reached_append(result))) {
    record_crash(q, result);
    results_[q] = {{Outcome::panic}};
    if (failing_.crashes.size() <= max_crash_count_) return;
  }
  throw InfrastructureError(format_fatal_input(q, result));
}

void CapacityRunner::record_crash(const Question& input, const ProgramResult& result) {
  failing_.crashes.insert(input);
  if (crash_ || known_.crashes.contains(input)) return;
  crash_ = {emit_capacity_program(input, form_, go_.get_word_bits()),
            overflows_length(input, go_.get_word_bits())
                ? "a panic"
                : str_cat("at least ", std::max(input.cap, input.len + input.add)),
            format_fatal_result(result)};
}

void CapacityRunner::confirm_contents_failure(const Question& input, std::int64_t index) {
  const std::string program = emit_contents_reproducer(input, form_, go_.get_word_bits(), index);
  const ProgramResult result = go_.run_alone(program);
  if (result.is_not_run() || result.lines == std::vector<std::string>{"true"}) {
    throw InfrastructureError(str_cat("element ", index, " was wrong after `", to_string(input),
                                      "`, but not when that append ran alone"));
  }
  contents_failure_ = {program, "true",
                       result.is_fatal() ? format_fatal_result(result) : join(result.lines, "\n")};
}

std::optional<programs::Reproducer> CapacityRunner::check_size_limit(const Rules& rules) {
  // growslice checks the limit separately for size 1, the word size, powers of two and other sizes.
  std::vector<Question> inputs;
  for (const std::uint64_t size : {1U, 4U, 8U, 24U}) {
    const auto add = static_cast<std::int64_t>(rules.limit / size) + 1;
    if (add < rules.get_max_int())
      inputs.push_back({static_cast<std::int64_t>(size), false, 1, 1, add});
  }
  const auto find_failure = [&](Group group) -> std::optional<programs::Reproducer> {
    const std::string program = emit_size_limit_program(group, go_.get_word_bits());
    const ProgramResult result = go_.run_alone_with_limits(program);
    if (result.is_not_run()) throw InfrastructureError(format_fatal_input(group[0], result));
    const std::vector<std::string> expected(group.size(), "true");
    if (!result.is_fatal() && result.lines == expected) return std::nullopt;
    return programs::Reproducer{
        program, join(expected, "\n"),
        result.is_fatal() ? format_fatal_result(result) : join(result.lines, "\n")};
  };
  if (!find_failure(inputs)) return std::nullopt;
  for (const Question& input : inputs) {
    if (auto failure = find_failure({&input, 1})) return failure;
  }
  throw InfrastructureError(
      "appends above the size limit did not all panic, but each does when it runs alone");
}

std::size_t CapacityRunner::count_differences(const CapacityRunner& other) const {
  std::size_t count = 0;
  for (const auto& [q, got] : results_) {
    const auto other_result = other.results_.find(q);
    if (other_result == other.results_.end() || other_result->second == got) continue;
    // A fatal result of one unbounded input skips the rest.
    if (!is_unbounded(q) || !(got.is_skipped() || other_result->second.is_skipped())) ++count;
  }
  return count;
}

Plan CapacityRunner::restrict_plan(Plan plan, std::uint64_t cases) {
  if (std::exchange(plan.probes_large_inputs, false)) plan.max_bytes = 128U << 10U;
  plan.brief = true;
  plan.cases = std::min<std::uint64_t>(cases, 20'000);
  const Question max_length_append{0, false, 1, 1,
                                   go_.get_word_bits() == 32 ? INT32_MAX : INT64_MAX};
  if (has_kind(plan.excluded, Kind::overflow)) {
    plan.overflow = false;
  } else if (!plan.overflow && !has_kind(plan.excluded, Kind::zero_size)) {
    plan.overflow = !run_cases({&max_length_append, 1}).front().is_skipped();
  }
  return plan;
}

bool CapacityRunner::supports_case(const Question& input) const {
  return form_ == AppendForm::spread || (input.add >= 1 && input.add <= max_listed_count);
}

std::vector<TestVector> CapacityRunner::run_plan(Target target, const Plan& plan) {
  const Rules rules = rules_of(target);
  std::vector<Question> inputs;
  for_each_test_case(rules, plan, [&](const Question& q) {
    if (supports_case(q)) inputs.push_back(q);
  });
  // Add every small growth of a full slice, since the boundary cases have few values of `add`.
  constexpr std::int64_t max_small_cap = 16;
  for (const std::int64_t size : {1, 8}) {
    for (std::int64_t cap = 0; cap <= max_small_cap; ++cap) {
      for (Question q{size, false, cap, cap, 1}; q.add <= max_listed_count; ++q.add) {
        if (plan.allows(rules, q)) inputs.push_back(q);
      }
    }
  }
  inputs = sort_and_deduplicate(std::move(inputs));
  // This input is the only length overflow in the listed form. Before go1.12, gc wraps the length
  // instead of panicking.
  if (plan.overflow && !has_kind(plan.excluded, Kind::zero_size) && target.release >= go1(12))
    inputs.push_back({0, false, rules.get_max_int(), rules.get_max_int(), 1});
  const std::vector<ActualResult> results = run_cases(inputs);
  std::vector<TestVector> rows;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!is_unbounded(inputs[i]) || !results[i].is_skipped())
      rows.push_back({target, inputs[i], results[i]});
  }
  return rows;
}

}  // namespace growcheck
