// The sampler, including shrinking. It bypasses `rc::check`, which reads RC_PARAMS and returns one
// bool for too many discards, exceptions and failures. The functions that it calls share no state,
// so the sampler is thread-safe.
#include <algorithm>

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "../property/generators.hpp"
#include "../util/text.hpp"
#include "evaluator.hpp"

namespace growcheck {

EngineResult run_sampler(const Property& property, const Rule& rule, const Settings& settings) {
  using Type = rc::detail::CaseResult::Type;
  Evaluator evaluate(property, rule);
  EngineResult result;
  EngineResult shrinking;
  Evaluation first_failure;

  const auto test_point = [&](const Point& point) {
    const Evaluation evaluation = evaluate(point, result.failure ? shrinking : result);
    if (evaluation.outcome == CaseResult::discarded) return Type::Discard;
    if (evaluation.outcome == CaseResult::holds) return Type::Success;
    if (!result.failure) first_failure = evaluation;
    // A counterexample shrinks to a counterexample, and an exception to an exception.
    if (evaluation.threw != first_failure.threw) return Type::Success;
    result.failure = std::min(result.failure.value_or(point), point);
    return Type::Failure;
  };
  const auto cases =
      rc::gen::map(make_point_generator(rule.rules, evaluate.get_space()), [&](const Point& point) {
        return rc::detail::CaseDescription{
            test_point(point), {}, [] { return rc::detail::Example(); }};
      });
  rc::detail::TestListenerAdapter silent;
  rc::detail::checkProperty(cases, {}, {.seed = settings.seed, .maxSuccess = settings.cases},
                            silent, {});
  result.accessed |= shrinking.accessed;

  if (first_failure.threw) {
    evaluate.record_exception(result.failure.value(), first_failure.message, result);
    result.status = EngineStatus::fatal;
  } else if (!result.failure && result.cases < static_cast<std::uint64_t>(settings.cases)) {
    result.set_status(EngineStatus::incomplete,
                      str_cat("gave up after ", result.cases, " of ", settings.cases,
                              " cases: too many inputs fail the precondition"));
  } else if (!result.failure && settings.cases < min_cases) {
    result.set_status(EngineStatus::incomplete,
                      str_cat("too few cases: the minimum is ", min_cases));
  }
  return result;
}

}  // namespace growcheck
