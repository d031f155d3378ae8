#include "campaign_check.hpp"

#include <cmath>
#include <fstream>
#include <map>

#include <boost/algorithm/string/split.hpp>

#include "../../util/system/signal_guard.hpp"
#include "../../util/text.hpp"
#include "../capacity/implementation.hpp"

namespace growcheck {
namespace {

using programs::Failure;
using programs::StopReason;

/// Reruns `failure`, and adds it to the known or the fixed failures of `report`. A failure that has
/// become a crash or a timeout is a regression instead, so that the campaign reports it again.
void rerun_baseline_failure(const Failure& failure, const SourceRunner& run_source,
                            CampaignReport& report) {
  if (failure.fails_standalone) {
    const programs::ProgramResult output = run_source(failure.reproducer.source);
    if (matches_expected_output(failure.reproducer, output)) {
      report.fixed_failures.push_back(failure);
      return;
    }
    if (output.is_fatal() && !failure.reproducer.is_fatal) {
      report.regressions.push_back(str_cat(
          "the reproducer of the known failure ", get_feature_info(failure.kind).name,
          " now ends with ", programs::format_output({{}, output.termination, output.cause})));
      return;
    }
  }
  report.known_failures.push_back(failure);
}

std::vector<std::string> find_campaign_problems(const CampaignReport& report) {
  std::vector<std::string> problems = report.errors;
  std::ranges::copy(report.regressions, std::back_inserter(problems));
  for (const auto& [name, cause] : report.diagnostics.unsupported_helpers)
    problems.push_back(str_cat("the implementation cannot run the helper `", name, "`: ", cause));
  for (const programs::AbnormalTermination& abnormal : report.diagnostics.abnormal_terminations) {
    if (abnormal.is_in_large_file && report.excluded.contains(Feature::many_programs)) continue;
    problems.push_back(
        abnormal.description +
        (abnormal.is_in_large_file
             ? "; if the implementation limits the work in one file, pass --exclude many-programs"
             : ""));
    break;
  }
  if (report.result.stop_reason == StopReason::cancelled && report.errors.empty())
    problems.emplace_back("the search was cancelled");
  return add_search_problems(report.result, std::move(problems));
}

Json build_failures_json(std::span<const Failure> failures) {
  Json array = Json::array();
  for (const Failure& failure : failures)
    array.push_back(
        {{"kind", get_feature_info(failure.kind).name}, {"program", failure.reproducer.source}});
  return array;
}

std::string format_kinds(std::span<const Failure> failures) {
  std::vector<std::string> names;
  for (const Failure& failure : failures) names.emplace_back(get_feature_info(failure.kind).name);
  return join(names, ", ");
}

FeatureSet get_uncovered_features(const CampaignReport& report) {
  FeatureSet all;
  for (const FeatureInfo& row : feature_table) all.add(row.feature);
  return all - check_switches - report.inapplicable - report.unsupported -
         report.result.covered_features;
}

}  // namespace

void CampaignReport::run_guarded(const std::function<void()>& step) {
  if (is_interrupted) return;
  try {
    step();
    SignalGuard::throw_if_pending();
  } catch (const InfrastructureError& error) {
    errors.emplace_back(error.what());
  } catch (const Interrupted&) {
    is_interrupted = true;
    errors.insert(errors.begin(), "interrupted by a signal, so this report is partial");
  }
}

CampaignReport run_campaign(programs::Runner& runner, programs::CampaignOptions options,
                            std::span<const Failure> baseline_failures,
                            const SourceRunner& run_source) {
  constexpr std::uint64_t max_sample_size = 400;
  CampaignReport report{
      .seed = options.seed,
      .excluded = options.policy.excluded,
      .unsupported = options.policy.unsupported,
      .inapplicable =
          programs::GeneratorPolicy{.release = options.policy.release}.get_disabled_features()};
  report.run_guarded([&] {
    for (const Failure& failure : baseline_failures)
      rerun_baseline_failure(failure, run_source, report);
  });
  for (const Failure& failure : report.known_failures) {
    for (const programs::FailurePattern& pattern : failure.patterns)
      options.policy.avoided.push_back(pattern.features);
  }
  report.restricted_fraction = estimate_restricted_fraction(
      options.seed, std::min(options.program_count, max_sample_size), options.policy);
  programs::FuzzCampaign campaign(runner, std::move(options));
  if (report.errors.empty()) report.run_guarded([&] { campaign.run(); });
  report.result = campaign.get_result();
  report.diagnostics = runner.get_diagnostics();
  return report;
}

CheckFailure make_check_failure(const Failure& failure) {
  const programs::Reproducer& reproducer = failure.reproducer;
  const programs::FailurePattern& pattern = failure.patterns.at(0);
  return {
      std::string(get_feature_info(failure.kind).name),
      reproducer.source,
      reproducer.expected,
      reproducer.actual,
      !failure.is_compile_error(),
      {{"symptom", get_symptom_name(pattern.symptom)}, {"features", pattern.features.get_names()}}};
}

CheckReport make_check_report(const CampaignReport& report) {
  const programs::CampaignResult& result = report.result;
  CheckReport check{.counts = result.counts,
                    .min_passed = result.counts.get_total() / 10,
                    .problems = find_campaign_problems(report)};
  std::vector<Failure> failures = result.failures;
  std::ranges::stable_sort(failures, {},
                           [](const Failure& failure) { return &get_feature_info(failure.kind); });
  for (const Failure& failure : failures) check.failures.push_back(make_check_failure(failure));
  check.details = {{"seed", std::to_string(report.seed)},
                   {"programs", result.counts.passed + result.counts.failed},
                   {"appends", result.append_count},
                   {"unconfirmed", result.unconfirmed_count},
                   {"features_covered", result.covered_features.get_names()},
                   {"features_not_covered", get_uncovered_features(report).get_names()},
                   {"features_unsupported", report.unsupported.get_names()},
                   {"excluded", report.excluded.get_names()},
                   {"restricted_fraction", report.restricted_fraction},
                   {"known_failures", build_failures_json(report.known_failures)},
                   {"fixed_failures", build_failures_json(report.fixed_failures)}};
  return check;
}

std::string format_campaign_summary(const CampaignReport& report) {
  const programs::CampaignResult& result = report.result;
  const CaseCounts& counts = result.counts;
  std::string summary =
      str_cat("Programs: ", counts.passed, " passed, ", counts.failed, " failed, ", counts.not_run,
              " not run",
              result.unconfirmed_count == 0
                  ? ""
                  : str_cat(" (", result.unconfirmed_count, " with an unconfirmed wrong result)"),
              ", ", counts.discarded, " discarded.\n");
  const FeatureSet uncovered = get_uncovered_features(report);
  if (counts.passed > 0) {
    summary +=
        str_cat("Features in passing programs: ", result.covered_features.size(), " of ",
                result.covered_features.size() + uncovered.size(),
                uncovered.empty() ? "" : ", without ", join(uncovered.get_names(), ", "), ".\n");
  }
  if (!report.unsupported.empty())
    summary += str_cat("Not supported by the implementation, and left out: ",
                       join(report.unsupported.get_names(), ", "), ".\n");
  if (!report.excluded.empty())
    summary += str_cat("Excluded: ", join(report.excluded.get_names(), ", "), ".\n");
  if (!report.known_failures.empty())
    summary += str_cat("Known failures: ", format_kinds(report.known_failures), ".\n");
  if (report.restricted_fraction > 0) {
    summary += str_cat("That removes or shortens about ",
                       std::ceil(100 * report.restricted_fraction), "% of the programs.\n");
  }
  if (!report.fixed_failures.empty()) {
    summary += str_cat("Fixed since the baseline: ", format_kinds(report.fixed_failures),
                       ". Run --save again to detect a regression.\n");
  }
  return summary;
}

std::string format_failure(const CheckFailure& failure) {
  const auto indent_output = [](const std::string& output) {
    constexpr std::size_t max_line_count = 40;
    std::vector<std::string> lines;
    boost::split(lines, output, [](char character) { return character == '\n'; });
    if (lines.size() > max_line_count) {
      const std::string omitted = str_cat("... (", lines.size() - max_line_count + 1, " lines)");
      *lines.erase(lines.begin() + max_line_count - 6, lines.end() - 6) = omitted;
    }
    return join(lines, "\n          ");
  };
  const std::optional<Feature> kind = find_feature(failure.kind);
  return str_cat("\n--- ", failure.kind, kind ? str_cat(": ", get_feature_info(*kind).rule) : "",
                 "\n\n", failure.program, "\nexpected: ", indent_output(failure.expected),
                 "\ngot:      ", indent_output(failure.actual), '\n');
}

FeatureSet get_suggested_exclusions(std::span<const Failure> failures) {
  FeatureSet exclusions;
  for (const Failure& failure : failures) exclusions.add(failure.kind);
  for (const Failure& failure : failures) {
    for (const programs::FailurePattern& pattern : failure.patterns) {
      if (!pattern.features.intersects(exclusions))
        exclusions.add(pattern.features.get_narrowest());
    }
  }
  return exclusions;
}

void write_reproducers(const std::filesystem::path& output_directory,
                       std::span<const CheckFailure> failures, std::string_view extension) {
  const auto write_file = [&](const std::string& name, const std::string& contents) {
    std::ofstream file(output_directory / name, std::ios::binary);
    if (!(file << contents).flush())
      throw std::runtime_error(
          str_cat("cannot write the reproducer file ", output_directory / name));
  };
  std::map<std::string, int> count_by_kind;
  for (const CheckFailure& failure : failures) {
    const std::string stem = str_cat(failure.kind, '-', ++count_by_kind[failure.kind]);
    write_file(str_cat(stem, extension), failure.program);
    write_file(stem + ".expected",
               failure.expected == programs::format_output({}) ? "" : failure.expected + '\n');
  }
}

}  // namespace growcheck
