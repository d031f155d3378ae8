#include "operations_check.hpp"

#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "../programs/printed_capacities.hpp"
#include "capacity_report.hpp"

namespace growcheck {
namespace {

const ActualResult no_capacity{{Outcome::skip}};

/// Returns the capacity that `baseline` has for `input`, or `no_capacity`.
const ActualResult& find_saved_capacity(const Baseline& baseline, const Question& input,
                                        bool is_spread) {
  const auto row = std::ranges::find(baseline.spread_rows, input, &TestVector::question);
  if (row == baseline.spread_rows.end()) return no_capacity;
  return is_spread ? row->actual : baseline.get_listed_result(*row);
}

/// Returns the highest level that `report` meets, or std::nullopt if it has a failure, an exclusion
/// or a problem.
std::optional<Level> get_highest_level(const OperationsReport& report) {
  const CampaignReport& campaign = report.campaign;
  if (!campaign.result.failures.empty() || !campaign.known_failures.empty() ||
      !campaign.excluded.empty() || !report.problems.empty() ||
      !make_check_report(campaign).problems.empty())
    return std::nullopt;
  return report.capacity_level;
}

/// Adds a problem to `report` for each form that the library skips and that `baseline` tested.
void add_new_skips(const Baseline& baseline, OperationsReport& report) {
  if (!baseline.campaign) return;
  const CampaignBaseline& saved = *baseline.campaign;
  for (const std::string& form : report.skipped) {
    if (!saved.skipped.contains(form) && !saved.skipped.contains(form.substr(0, form.find(" on "))))
      report.problems.push_back(
          str_cat("the library skips `", form, "`, and the baseline does not"));
  }
}

}  // namespace

OperationsReport check_operations(operations::Backend& backend, ProgramsOptions options) {
  const std::vector<programs::Failure> known_failures = apply_baseline(options);
  for (const programs::Failure& failure : known_failures) {
    if (!failure.reproducer.source.starts_with("reset "))
      throw std::invalid_argument("the baseline has Go programs: save it with --operations");
  }
  const FeatureSet excluded = options.campaign.policy.excluded;
  OperationsReport report{
      options.target, options.level, {.seed = options.campaign.seed, .excluded = excluded}};
  if (!options.campaign.deadline)
    report.campaign.result.counts.not_run = options.campaign.program_count;
  std::optional<operations::OperationRunner> runner;
  report.campaign.run_guarded([&] { runner.emplace(backend, excluded); });
  if (!runner) return report;

  const Baseline baseline = options.baseline.value_or(Baseline());
  PrintedCapacityChecker checker(
      report.target,
      options.level.value_or(baseline.campaign.value_or(CampaignBaseline()).printed_capacity_level),
      options.plan.excluded, excluded);
  options.campaign.check_growth =
      [&](programs::ObservedGrowth growth) -> std::optional<std::string> {
    growth.may_use_stack_buffer = false;
    if (excluded.intersects({Feature::capacity, growth.is_spread ? Feature::spread_capacity
                                                                 : Feature::listed_capacity}))
      return std::nullopt;
    const Question input = get_growth_input(report.target, growth);
    const ActualResult actual{{Outcome::capacity, growth.printed_capacity}};
    ActualResult& recorded = (growth.is_spread ? report.spread_results : report.listed_results)
                                 .emplace(input, actual)
                                 .first->second;
    if (recorded != actual) recorded = no_capacity;
    std::optional<std::string> expected = checker.check_growth(growth);
    const ActualResult& saved =
        options.level ? no_capacity : find_saved_capacity(baseline, input, growth.is_spread);
    return saved.is_skipped() || saved == actual ? expected : to_string(saved);
  };
  // The failure may have corrupted the capacities observed so far, so they are discarded.
  options.campaign.on_failure = [&](const programs::Failure& /*failure*/) {
    report.spread_results.clear();
    report.listed_results.clear();
  };
  runner->restrict_policy(options.campaign.policy);
  const FeatureSet unsupported = options.campaign.policy.unsupported;
  report.campaign =
      run_campaign(*runner, options.campaign, known_failures, [&](const std::string& source) {
        const programs::Failure& failure = *std::ranges::find(
            known_failures, source,
            [](const programs::Failure& known) { return known.reproducer.source; });
        const auto mismatch = find_response_mismatch(backend, operations::parse_operations(source),
                                                     failure.patterns.front(), excluded);
        return mismatch ? mismatch->actual : programs::ProgramResult{{failure.reproducer.expected}};
      });
  report.campaign.inapplicable = unsupported;
  report.campaign.unsupported = {};
  report.capacity_level = checker.get_highest_level();
  report.skipped = runner->get_skipped();
  report.operation_count = runner->get_operation_count();

  programs::CampaignResult& result = report.campaign.result;
  add_new_skips(baseline, report);
  if (const auto& probe = runner->get_probe_failure();
      probe && result.failures.empty() && report.campaign.known_failures.empty())
    report.problems.push_back(*probe);
  report.campaign.run_guarded([&] {
    report.failures = describe_failures(backend, *runner, result, excluded);
    backend.finish();
  });
  for (std::size_t i = 0; i < result.failures.size(); ++i) {
    programs::Failure& failure = result.failures[i];
    // After a signal or a protocol error, only the Go program is available.
    if (i == report.failures.size()) report.failures.push_back({failure.kind, failure.reproducer});
    failure.reproducer = report.failures[i].reproducer;
    failure.fails_standalone = report.failures[i].is_repeatable;
  }
  report.campaign.diagnostics = backend.get_diagnostics();
  return report;
}

std::optional<Baseline> make_baseline(const OperationsReport& report) {
  std::optional<Baseline> baseline =
      make_baseline(ProgramsReport{.target = report.target,
                                   .campaign = report.campaign,
                                   .printed_capacity_level = report.capacity_level});
  if (!baseline || !report.problems.empty()) return std::nullopt;
  if (baseline->campaign)
    baseline->campaign->skipped = {report.skipped.begin(), report.skipped.end()};
  ResultsByInput rows = report.spread_results;
  rows.emplace(Question{1, false, 0, 0, 1}, no_capacity);  // A vector file needs a row.
  baseline->listed_results = report.listed_results;
  for (const auto& [input, result] : report.listed_results) rows.emplace(input, no_capacity);
  for (const auto& [input, result] : rows) {
    baseline->spread_rows.push_back({report.target, input, result});
    baseline->listed_results.emplace(input, no_capacity);
  }
  return baseline;
}

CheckReport make_check_report(const OperationsReport& report) {
  CheckReport check = make_check_report(report.campaign);
  check.problems.insert(check.problems.end(), report.problems.begin(), report.problems.end());
  check.failures.clear();
  const auto& found = report.campaign.result.failures;
  for (std::size_t i = 0; i < report.failures.size(); ++i) {
    if (report.failures[i].is_duplicate) continue;
    const programs::Reproducer& reproducer = report.failures[i].reproducer;
    check.failures.push_back(
        i < found.size()
            ? make_check_failure(found[i])
            : CheckFailure{"capacity", reproducer.source, reproducer.expected, reproducer.actual});
    check.failures.back().details["go"] = report.failures[i].go_source;
  }

  check.details["target"] = to_string(report.target);
  check.details["level"] = build_level_json(report.level);
  check.details["highest_level_met"] = build_level_json(get_highest_level(report));
  check.details["operations"] = report.operation_count;
  check.details["skipped"] = report.skipped;
  return check;
}

std::string format_operations_report(const OperationsReport& report) {
  const CheckReport check = make_check_report(report);
  const Conformance verdict = check.get_verdict();
  const std::uint64_t program_count = check.counts.passed + check.counts.failed;
  std::string out = str_cat(
      verdict == Conformance::broken ? "broken: " + check.find_problem().value_or("")
      : verdict == Conformance::differs
          ? str_cat("differs: ", check.failures.size(),
                    check.failures.size() == 1 ? " failure in " : " failures in ", program_count,
                    " programs")
          : str_cat("conforms: ", program_count, " sampled programs with ", report.operation_count,
                    " operations and ", report.campaign.result.append_count, " appends pass"),
      " (", to_string(report.target),
      report.level ? str_cat(" at level ", get_level_name(*report.level)) : ", against a baseline",
      ", seed ", report.campaign.seed, ")\n");
  if (check.counts.get_total() > check.counts.not_run)
    out += format_campaign_summary(report.campaign);
  if (!report.skipped.empty())
    out += str_cat("Skipped by the library, and left out: ", join(report.skipped, ", "), ".\n");
  for (std::size_t i = verdict == Conformance::broken ? 1 : 0; i < check.problems.size(); ++i)
    out += str_cat("Incomplete: ", check.problems[i], ".\n");
  for (const operations::OperationFailure& failure : report.failures)
    out += format_operation_failure(failure);
  if (report.level && verdict != Conformance::broken) {
    const std::optional<Level> level = get_highest_level(report);
    out += str_cat(
        "\nHighest level met: ", level ? get_level_name(*level) : "none",
        level ? ", on short slices. A capacity adapter tests the growth of long ones.\n" : ".\n");
  }
  if (!check.failures.empty()) {
    FeatureSet exclusions =
        report.campaign.excluded | get_suggested_exclusions(report.campaign.result.failures);
    exclusions.add(Feature::capacity, report.campaign.result.capacity_violation.has_value());
    out += str_cat("\nTo find only new failures, use --save and --against, or --exclude ",
                   join(exclusions.get_names(), ","), '\n');
  }
  return out;
}

}  // namespace growcheck
