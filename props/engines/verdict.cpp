// Combines the results of the engines into one verdict.
#include <algorithm>

#include "../util/text.hpp"
#include "evaluator.hpp"

namespace growcheck {
namespace {

bool is_complete(const EngineResult& result) {
  return result.evidence != Evidence::sampled && result.is_finished();
}

/// Returns whether a complete run with evidence `a` supersedes an incomplete run with evidence `b`.
bool is_stronger_evidence(Evidence a, Evidence b) {
  return a != b && (a == Evidence::proved || b == Evidence::sampled);
}

Finding make_inconclusive(const EngineResult& result, std::string reason) {
  return {Verdict::inconclusive, result.evidence, result.get_case_count(), {}, std::move(reason)};
}

Finding make_refutation(const Property& property, const Rule& rule,
                        const std::vector<EngineResult>& results) {
  const Evaluator evaluator(property, rule);
  std::optional<Point> smallest;
  const EngineResult* strongest = &results.front();
  for (const EngineResult& result : results) {
    if (result.failure && !evaluator.confirm_counterexample(*result.failure)) {
      return make_inconclusive(
          result, "spurious counterexample: it passes when rerun on the model or the oracle");
    }
    if (is_complete(result) && !result.failure) {
      return make_inconclusive(
          result, str_cat("the engines contradict each other: ", get_name(result.evidence),
                          " says holds, and there is a counterexample"));
    }
    if (!result.failure) continue;
    if (!smallest || result.failure < smallest) smallest = result.failure;
    strongest = &result;
  }
  return {Verdict::refuted, strongest->evidence, strongest->get_case_count(),
          evaluator.confirm_counterexample(smallest.value()),
          evaluator.fails_by_unguarded_overflow(*smallest)
              ? "the result is undefined in this release: set `.where_defined = true` to discard "
                "such inputs"
              : ""};
}

}  // namespace

Finding reconcile_results(const Property& property, const Rule& rule,
                          const std::vector<EngineResult>& results) {
  const EngineResult* complete = nullptr;
  EngineResult total;
  for (const EngineResult& result : results) {
    if (result.failure) return make_refutation(property, rule, results);
    if (is_complete(result)) complete = &result;
    total.cases += result.cases;
    total.reached |= result.reached;
    if (result.region) total.region = "also enumerated: " + *result.region;
  }
  // Once an engine has covered all inputs, an incomplete weaker engine is irrelevant.
  const auto blocking =
      std::find_if(results.rbegin(), results.rend(), [&](const EngineResult& result) {
        const bool superseded =
            complete != nullptr && is_stronger_evidence(complete->evidence, result.evidence);
        return result.status == EngineStatus::fatal || (!result.is_finished() && !superseded);
      });
  if (blocking != results.rend()) return make_inconclusive(*blocking, blocking->message);
  if (total.cases == 0) return make_inconclusive(results.back(), "the domain is empty");
  if (rule.is_release() && !total.reached.includes(property.about)) {
    return make_inconclusive(results.back(), "no case reached a branch that is listed in `about`");
  }
  if (complete != nullptr) return {Verdict::holds, complete->evidence, complete->get_case_count()};
  return {Verdict::holds, Evidence::sampled, total.cases, {}, total.region.value_or("")};
}

}  // namespace growcheck
