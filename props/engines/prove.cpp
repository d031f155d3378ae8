// The prover: symbolic execution of the predicate and the rule along every feasible path.
#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "../symbolic/explore.hpp"
#include "evaluator.hpp"

namespace growcheck {
namespace {

Point convert_input_to_point(const Exploration::Input& input) {
  Point point{};
  std::copy(input.begin(), input.end(), point.begin());
  return point;
}

CaseResult evaluate_path(const Property& property, const Space& space, const Go<Term>& go,
                         std::span<const Term> inputs) {
  Values<Term> values;
  NamedInputs<Term> in;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Variable& v = space.variables[i];
    values[i] = inputs[i];
    in.set(v.role, inputs[i]);
    // `pointers == 0` is valid for every size, so checking the range would only add paths.
    if (v.role == Role::pointers && v.min == 0 && inputs[i] == 0) continue;
    const auto [low, high] = space.get_range(i, values);
    if (inputs[i] < low || inputs[i] > high) return CaseResult::discarded;
  }
  try {
    return property.holds.code->run_symbolic(go, in, inputs.back());
  } catch (const PathPruned&) {
    return CaseResult::discarded;
  } catch (...) {
    const Evaluation evaluation = classify_current_exception(property);
    if (evaluation.threw) throw std::runtime_error(evaluation.message);
    return evaluation.outcome;
  }
}

}  // namespace

EngineResult run_prover(const Property& property, const Rule& rule, const Settings& settings,
                        const std::optional<Point>& known_failure) {
  Evaluator evaluate(property, rule);
  const Space& space = evaluate.get_space();
  EngineResult result{.evidence = Evidence::proved};
  std::mutex mutex;
  const auto evaluate_inputs = [&](std::span<const Term> inputs) {
    CallLog call_log;
    ModelEvaluator<Term> model(rule, call_log);
    const CaseResult outcome = evaluate_path(property, space, Go(model), inputs);
    const std::scoped_lock guard(mutex);
    result.accessed |= call_log.accessed;
    return outcome;
  };
  SolverLimits limits{
      settings.solver_resource_limit, settings.threads, {}, settings.timeout, !known_failure};
  if (known_failure) {
    Exploration::Input next(known_failure->begin(),
                            known_failure->begin() + std::ssize(space.variables));
    if (++next.back() != 0) limits.upper_bound = next;
  }
  const Exploration exploration = explore_paths(space.variables.size(), evaluate_inputs, limits);

  result.paths = exploration.path_count;
  if (exploration.completion != Completion::complete)
    result.set_status(EngineStatus::incomplete, exploration.incomplete_reason);
  if (exploration.failure) result.failure = convert_input_to_point(*exploration.failure);
  if (exploration.exception)
    evaluate.record_exception(result.failure.value(), *exploration.exception, result);
  if (result.failure || !result.is_finished()) return result;

  // Run each path's witness concretely: it counts toward branch coverage, and it must not fail.
  for (const Exploration::Input& witness : exploration.witnesses) {
    if (evaluate(convert_input_to_point(witness), result).outcome == CaseResult::fails) {
      result.set_status(EngineStatus::fatal,
                        "the engines contradict each other: the witness of a proved path fails");
    }
  }
  if (exploration.witnesses.empty())
    result.set_status(EngineStatus::incomplete, "the domain is empty");
  return result;
}

}  // namespace growcheck
