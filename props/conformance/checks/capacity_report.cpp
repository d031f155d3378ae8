#include "capacity_report.hpp"

#include "../../util/target_names.hpp"
#include "../../util/text.hpp"

namespace growcheck {
namespace {

Json build_coverage_json(const Coverage& coverage) {
  constexpr NameTable<OverflowCoverage, 3> overflow_names{{{OverflowCoverage::none, "none"},
                                                           {OverflowCoverage::part, "part"},
                                                           {OverflowCoverage::all, "all"}}};
  const CoverageBounds& bounds = coverage.bounds;
  return {{"asked", coverage.all.total},
          {"skipped", coverage.all.skipped},
          {"reach",
           {{"bytes", std::to_string(bounds.bytes)},
            {"element_types", bounds.element_types},
            {"overflow", get_name(overflow_names, bounds.overflow)}}}};
}

Json build_mismatch_json(const Mismatch& mismatch) {
  Json json = build_input_json(mismatch.target, mismatch.question);
  json["expected"] = mismatch.expected;
  json["got"] = to_string(mismatch.actual);
  if (mismatch.line != 0) json["line"] = mismatch.line;
  return json;
}

Json build_details_json(const Report& report) {
  Json json = build_coverage_json(report.coverage);
  json["counterexample"] =
      report.counterexample ? build_mismatch_json(*report.counterexample) : Json();
  json["diagnosis"] = build_nullable_json(report.diagnosis.value_or(""));
  json["targets"] = Json::array();
  for (const Target target : report.targets) json["targets"].push_back(to_string(target));
  json["level"] = build_level_json(report.level);
  json["highest_level_met"] = build_level_json(report.highest_level_met);
  json["highest_level_agreed"] = build_level_json(report.highest_level_agreed);
  json["stops"] = report.probe_failures;
  json["mismatches"] = report.mismatches;
  json["illegal_in_gc"] = report.illegal_in_gc;
  json["undefined_in_gc"] = report.undefined_in_gc;
  json["excluded"] = get_kind_names(report.excluded);
  json["excluded_cases"] = report.excluded_count;
  json["unsupported_kinds"] = get_kind_names(report.coverage.unsupported_kinds);
  for (const auto& [kind, name] : kind_names) {
    const SkipCount& count = report.coverage.by_kind[kind];
    json["kinds"][std::string(name)] = {{"asked", count.total},
                                        {"skipped", count.skipped},
                                        {"failed", report.extent.by_kind[kind]}};
  }
  return json;
}

}  // namespace

Json build_level_json(std::optional<Level> level) {
  return level ? Json(get_level_name(*level)) : Json();
}

Json build_identity_json(const Identity& identity) {
  Json json{{"verdict", identity.problem        ? "broken"
                        : identity.fits.empty() ? "none"
                                                : "identified"}};
  json.update(build_coverage_json(identity.coverage));
  json["fits"] = Json::array();
  for (const auto& [arch, releases] : identity.fits)
    json["fits"].push_back(build_releases_json(arch, releases));
  json["diagnosis"] = build_nullable_json(identity.diagnosis.value_or(""));
  json["problem"] = build_nullable_json(identity.problem.value_or(""));
  return json;
}

std::string add_exclusion_advice(const std::string& problem, const Coverage& coverage) {
  if (coverage.skipped_kinds.none()) return problem;
  return str_cat(problem, "; if that is intended, pass --exclude ",
                 join(get_kind_names(coverage.skipped_kinds), ","));
}

CheckReport make_check_report(const Report& report) {
  CheckReport result{.counts = report.counts, .details = build_details_json(report)};
  if (const auto& mismatch = report.counterexample) {
    result.failures.push_back({"capacity", to_string(mismatch->question), mismatch->expected,
                               to_string(mismatch->actual)});
  }
  if (report.problem) result.problems.push_back(*report.problem);
  return result;
}

}  // namespace growcheck
