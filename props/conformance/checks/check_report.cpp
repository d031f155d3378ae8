#include "check_report.hpp"

#include <algorithm>

#include "../../util/text.hpp"

namespace growcheck {
namespace {

bool has_wrong_result(const CheckReport& report) {
  return report.counts.failed > 0 || std::ranges::any_of(report.failures, &CheckFailure::ran);
}

/// Copies the fields of `details` that `object` lacks.
Json merge_details(Json object, const Json& details) {
  for (const auto& field : details.items()) object.emplace(field.key(), Json(field.value()));
  return object;
}

}  // namespace

Conformance CheckReport::get_verdict() const {
  if (has_wrong_result(*this)) return Conformance::differs;
  return find_problem() ? Conformance::broken : Conformance::conforms;
}

std::optional<std::string> CheckReport::find_problem() const {
  if (!problems.empty()) return problems.front();
  if (has_wrong_result(*this)) return std::nullopt;
  if (!failures.empty())
    return "the implementation rejected a valid program of the kind " + failures.front().kind;
  if (counts.not_run > 0)
    return str_cat(counts.not_run, " of ", counts.get_total(), " test cases were not run");
  const std::uint64_t required_count = std::max<std::uint64_t>(min_passed, 1);
  if (counts.passed < required_count) {
    return str_cat("insufficient coverage: ", counts.passed, " of ", counts.get_total(),
                   " test cases passed, and a pass needs at least ", required_count);
  }
  return std::nullopt;
}

int CheckReport::get_exit_status() const {
  const Conformance verdict = get_verdict();
  if (verdict == Conformance::conforms) return 0;
  return verdict == Conformance::differs ? 1 : 3;
}

Json build_report_json(const CheckReport& report) {
  const Conformance verdict = report.get_verdict();
  const bool is_proof = report.evidence == CheckEvidence::proved;
  const CaseCounts& counts = report.counts;
  Json json{{"verdict", verdict == Conformance::conforms ? "conforms" : "differs"},
            {"evidence", is_proof ? "proved" : "sampled"},
            {"problem", build_nullable_json(report.find_problem().value_or(""))},
            {"counts",
             {{"total", counts.get_total()},
              {"passed", counts.passed},
              {"failed", counts.failed},
              {"not_run", counts.not_run},
              {"discarded", counts.discarded}}},
            {"failures", Json::array()}};
  if (verdict == Conformance::broken) {
    json["verdict"] = is_proof ? "inconclusive" : "broken";
    if (is_proof) json["evidence"] = nullptr;
  }
  for (const CheckFailure& failure : report.failures) {
    json["failures"].push_back(merge_details({{"kind", failure.kind},
                                              {"program", failure.program},
                                              {"expected", failure.expected},
                                              {"got", failure.actual},
                                              {"ran", failure.ran}},
                                             failure.details));
  }
  return merge_details(std::move(json), report.details);
}

}  // namespace growcheck
