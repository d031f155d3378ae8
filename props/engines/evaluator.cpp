#include "evaluator.hpp"

#include <algorithm>
#include <stdexcept>

#include <rapidcheck/detail/Results.h>

#include "../util/text.hpp"

namespace growcheck {
namespace {

/// Joins the last `max_shown_count` of `lines`, after "..." if there are more.
std::string format_last_lines(const std::map<std::vector<BigInt>, std::string>& lines) {
  constexpr std::size_t max_shown_count = 3;
  std::vector<std::string> shown;
  shown.reserve(lines.size());
  for (const auto& entry : lines) shown.push_back(entry.second);
  if (shown.size() > max_shown_count) {
    shown.erase(shown.begin() + 1, shown.end() - max_shown_count);
    shown.front() = "...";
  }
  return join(shown, ", ");
}

Evaluation convert_rapidcheck_result(rc::detail::CaseResult result) {
  using Type = rc::detail::CaseResult::Type;
  if (result.type == Type::Discard) return {CaseResult::discarded};
  std::replace(result.description.begin(), result.description.end(), '\n', ' ');
  return {holds_if(result.type == Type::Success), false, result.description};
}

}  // namespace

Evaluation classify_current_exception(const Property& property) {
  try {
    throw;
  } catch (const UnguardedOverflow&) {
    if (property.where_defined) return {CaseResult::discarded};
    return {.outcome = CaseResult::fails, .is_unguarded_overflow = true};
  } catch (const Undefined& undefined) {
    return {CaseResult::fails, false, undefined.what()};
  } catch (const rc::detail::CaseResult& result) {
    return convert_rapidcheck_result(result);
  } catch (const std::exception& error) {
    return {CaseResult::fails, true, str_cat("exception: ", error.what())};
  } catch (...) {
    return {CaseResult::fails, true, "an exception of unknown type"};
  }
}

Evaluator::Evaluator(const Property& property, const Rule& rule)
    : property_(property), rule_(rule), space_(property.domain, rule.rules) {
  // For a modified rule, a predicate of one number may have `size` as an extra first variable,
  // which is passed to the formula.
  const std::size_t max_count =
      space_.variables.front().role == Role::size && !rule.is_release() ? 2 : 1;
  if (space_.variables.size() > max_count && !property.holds.takes_named_inputs) {
    throw std::invalid_argument(str_cat(property.name, ": the domain has ", space_.variables.size(),
                                        " variables, so the predicate must take `Inputs auto in`"));
  }
}

Evaluation Evaluator::evaluate_point(ModelEvaluator<BigInt>& model, const Point& point) const {
  if (!space_.contains(point)) return {};
  NamedInputs<BigInt> in;
  const std::size_t count = space_.variables.size();
  for (std::size_t i = 0; i < count; ++i) in.set(space_.variables[i].role, point[i]);
  try {
    return {property_.holds.code->run_concrete(Go(model), in, point[count - 1])};
  } catch (...) {
    return classify_current_exception(property_);
  }
}

Evaluation Evaluator::operator()(const Point& point, EngineResult& result) {
  call_log_.reached = {};
  Evaluation evaluation = evaluate_point(model_, point);
  result.accessed |= call_log_.accessed;
  if (evaluation.outcome != CaseResult::discarded) {
    ++result.cases;
    result.reached |= call_log_.reached;
  }
  return evaluation;
}

std::pair<Evaluation, Counterexample> Evaluator::evaluate_with_transcript(const Point& point,
                                                                          bool use_oracle) const {
  CallLog call_log{.records_transcript = true};
  ModelEvaluator<BigInt> model(rule_, call_log, use_oracle);
  const Evaluation evaluation = evaluate_point(model, point);
  std::vector<std::string> answers;
  answers.reserve(call_log.transcript.size() + 1);
  for (const auto& [source_label, lines] : call_log.transcript) {
    answers.push_back((source_label.empty() ? "" : source_label + " has ") +
                      format_last_lines(lines));
  }
  if (!evaluation.message.empty()) answers.push_back(evaluation.message);

  Counterexample counterexample{{}, join(answers, "; ")};
  for (std::size_t i = 0; i < space_.variables.size(); ++i) {
    counterexample.inputs.emplace_back(get_name(space_.variables[i].role), point[i]);
  }
  return {evaluation, counterexample};
}

std::optional<Counterexample> Evaluator::confirm_counterexample(const Point& point) const {
  const auto is_refutation = [](const Evaluation& e) {
    return e.outcome == CaseResult::fails && !e.threw;
  };
  auto [evaluation, counterexample] = evaluate_with_transcript(point, false);
  const bool is_real_go = rule_.is_release() && rule_.rules == rules_of(rule_.target);
  if (!is_refutation(evaluation) ||
      (is_real_go && !is_refutation(evaluate_with_transcript(point, true).first))) {
    return std::nullopt;
  }
  return std::move(counterexample);
}

void Evaluator::record_exception(const Point& point, const std::string& exception,
                                 EngineResult& result) const {
  auto [evaluation, shown] = evaluate_with_transcript(point, false);
  if (!evaluation.threw) shown.call_results = exception;
  result.failure.reset();
  result.set_status(evaluation.threw ? EngineStatus::fatal : EngineStatus::incomplete,
                    to_string(shown));
}

}  // namespace growcheck
