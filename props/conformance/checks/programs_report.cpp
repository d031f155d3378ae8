// The report of `check --programs`, as a CheckReport and as text.
#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "capacity_report.hpp"
#include "programs_check.hpp"

namespace growcheck {
namespace {

/// Returns the capacity report with its levels lowered according to the campaign's result.
Report get_combined_levels(const ProgramsReport& report) {
  const CampaignReport& campaign = report.campaign;
  Report combined = report.capacities.shown;
  combined.targets = {report.target};
  combined.level = report.level;
  if (combined.highest_level_agreed > report.printed_capacity_level) {
    combined.highest_level_agreed = report.printed_capacity_level;
    combined.level_explanation =
        "A capacity that a generated program printed fails the next level.\n";
  }
  // Every level requires correct behaviour, and an excluded feature is untested.
  if (!campaign.result.failures.empty() || !campaign.known_failures.empty() ||
      !campaign.excluded.empty())
    combined.highest_level_agreed = std::nullopt;
  combined.highest_level_met = std::min(combined.highest_level_met, combined.highest_level_agreed);
  if (!make_check_report(campaign).problems.empty()) combined.highest_level_met = std::nullopt;
  return combined;
}

std::string format_headline(const ProgramsReport& report, const CheckReport& check) {
  const std::uint64_t program_count = check.counts.passed + check.counts.failed;
  const Conformance verdict = check.get_verdict();
  if (verdict == Conformance::broken) return "broken: " + check.find_problem().value_or("");
  if (verdict == Conformance::differs) {
    return str_cat("differs: ", check.failures.size(),
                   check.failures.size() == 1 ? " failure" : " failures", " in ", program_count,
                   " programs");
  }
  const Coverage& coverage = report.capacities.shown.coverage;
  return str_cat("conforms: ", program_count, " sampled programs with ",
                 report.campaign.result.append_count, " appends pass",
                 !report.capacities.has_run
                     ? ", and capacities are excluded"
                     : str_cat(", and so do ", coverage.all.get_result_count(),
                               " capacities of arrays up to ", format_bytes(coverage.bounds.bytes),
                               coverage.bounds.length_overflow ? ", with overflow of the length"
                                                               : ", with no overflow"));
}

}  // namespace

CheckReport make_check_report(const ProgramsReport& report) {
  const CapacityFormsReport& capacities = report.capacities;
  CheckReport check = make_check_report(report.campaign);
  std::ranges::copy(capacities.failures, std::back_inserter(check.failures));
  std::ranges::copy(capacities.problems, std::back_inserter(check.problems));
  const Json capacity_details = make_check_report(get_combined_levels(report)).details;
  for (const auto& field : capacity_details.items())
    check.details.emplace(field.key(), Json(field.value()));
  check.details["forms"] = build_nullable_json(capacities.forms);
  check.details["capacity_counts"] = build_report_json({.counts = capacities.counts}).at("counts");
  check.details["capacity_known_failures"] = capacities.known_failure_count;
  check.details["capacity_fixed_failures"] = capacities.fixed_failure_count;
  check.details["file_size_limit"] =
      report.file_size_limit ? Json(report.file_size_limit->description) : Json();
  return check;
}

std::string format_programs_report(const ProgramsReport& report,
                                   const std::set<std::string>& printed_programs) {
  const CheckReport check = make_check_report(report);
  const Conformance verdict = check.get_verdict();
  const Report capacities = get_combined_levels(report);
  std::string out = str_cat(
      format_headline(report, check), " (", to_string(report.target),
      report.level ? str_cat(" at level ", get_level_name(*report.level)) : ", against a baseline",
      ", seed ", report.campaign.seed, ")\n");
  if (check.counts.get_total() > check.counts.not_run)
    out += format_campaign_summary(report.campaign);
  for (std::size_t i = verdict == Conformance::broken ? 1 : 0; i < check.problems.size(); ++i)
    out += str_cat("Incomplete: ", check.problems[i], ".\n");
  if (const auto& limit = report.file_size_limit)
    out += str_cat("Files were split, because ", limit->description, '\n');
  if (const std::size_t count = report.capacities.known_failure_count; count > 0)
    out += str_cat("Known crashes and wrong elements in the test of capacities: ", count, ".\n");
  if (const std::size_t count = report.capacities.fixed_failure_count; count > 0)
    out += str_cat("Fixed since the baseline in the test of capacities: ", count,
                   ". Run --save again to detect a regression.\n");
  for (const CheckFailure& failure : check.failures) {
    out += printed_programs.contains(failure.program)
               ? str_cat("\n--- ", failure.kind, ": printed above\n")
               : format_failure(failure);
  }

  out += '\n';
  if (capacities.counterexample) {
    out +=
        str_cat("Capacities, ", report.capacities.forms, ":\n", format_counterexample(capacities));
  } else if (report.capacities.has_run && report.capacities.failures.empty() &&
             report.capacities.problems.empty()) {
    out += str_cat("Capacities pass, ", report.capacities.forms, ".\n");
  }
  if (report.level && verdict != Conformance::broken) {
    out += str_cat(
        "Highest level met: ",
        capacities.highest_level_met ? get_level_name(*capacities.highest_level_met) : "none",
        ".\n");
    if (capacities.highest_level_agreed) out += capacities.level_explanation;
  }
  if (!check.failures.empty()) {
    FeatureSet exclusions =
        report.campaign.excluded | get_suggested_exclusions(report.campaign.result.failures);
    for (const CheckFailure& failure : report.capacities.failures)
      exclusions.add(find_feature(failure.kind).value_or(Feature::capacity));
    out += str_cat("\nTo find only new failures, use --save and --against, or --exclude ",
                   join(exclusions.get_names(), ","), '\n');
  }
  if (out.ends_with("\n\n")) out.pop_back();
  return out;
}

}  // namespace growcheck
