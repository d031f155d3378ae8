#include "programs_check.hpp"

#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "../formats/go_program.hpp"
#include "../programs/emitting_runner.hpp"
#include "../programs/printed_capacities.hpp"

namespace growcheck {
namespace {

/// Limits the capacity check, which runs after the campaign has used up --time-limit.
constexpr std::uint64_t max_capacity_case_count = 2500;

/// Throws std::invalid_argument if a row of `baseline` needs an array that is too large to
/// allocate. A baseline saved from an adapter that never allocates can have such rows.
void require_small_arrays(const Baseline& baseline, const Plan& plan) {
  const std::uint64_t max_bytes = std::max(max_probe_bytes, plan.max_bytes.value_or(0));
  const Plan limited{.max_bytes = max_bytes, .overflow = true};
  const Rules rules = rules_of(baseline.spread_rows.front().target);
  for (const TestVector& row : baseline.spread_rows) {
    const bool is_run = !row.actual.is_skipped() || !baseline.origin.optional_above_bytes;
    if (is_run && row.question.size > 0 && !limited.allows(rules, row.question)) {
      throw std::invalid_argument(str_cat("programs allocate their arrays, and line ", row.line,
                                          " of the baseline needs more than ",
                                          format_bytes(max_bytes),
                                          ": save it with --programs, or raise --max-bytes"));
    }
  }
}

/// Returns the target for an implementation whose int has `word_bits` bits.
Target select_target(const ProgramsOptions& options, int word_bits) {
  if (word_bits == get_port(options.target.arch).word_bits) return options.target;
  if (options.has_fixed_arch)
    throw InfrastructureError(
        str_cat("its int has ", word_bits, " bits, so it cannot be ", to_string(options.target)));
  return {options.target.release, Arch::x86};
}

CheckFailure describe_violation(Target target, const programs::CapacityViolation& violation) {
  const Question input = get_growth_input(target, violation.growth);
  return {std::string(get_feature_info(Feature::capacity).name), violation.source,
          str_cat("the capacity ", violation.expected, " after appending ", input.add, " to len ",
                  input.len, " and cap ", input.cap),
          std::to_string(violation.growth.printed_capacity)};
}

/// Replaces the reproducer of `failure` with a single append, if that prints the same capacity.
void reduce_violation(GoProcessRunner& go, Target target,
                      const programs::CapacityViolation& violation, CheckFailure& failure) {
  const Question input = get_growth_input(target, violation.growth);
  const AppendForm form = violation.growth.is_spread || input.add > max_listed_count
                              ? AppendForm::spread
                              : AppendForm::listed;
  const std::string source = emit_capacity_program(input, form, go.get_word_bits());
  if (go.run_alone(source).lines != std::vector{failure.actual}) return;
  failure.program = source;
  failure.expected = violation.expected;
}

}  // namespace

std::vector<programs::Failure> apply_baseline(ProgramsOptions& options) {
  if (!options.baseline) {
    options.level = options.level.value_or(Level::exact);
    return {};
  }
  require_small_arrays(*options.baseline, options.plan);
  options.target = options.baseline->spread_rows.front().target;
  options.has_fixed_arch = true;
  const std::optional<CampaignBaseline>& saved = options.baseline->campaign;
  if (!saved) return {};
  options.campaign.seed = saved->seed;
  if (!options.campaign.deadline) options.campaign.program_count = saved->program_count;
  options.campaign.policy.excluded |= saved->excluded;
  if (options.level) return {};
  options.campaign.policy.excluded |= saved->known_kinds | saved->untested;
  return saved->failures;
}

ProgramsReport check_programs(const GoCommandFactory& start_go, ProgramsOptions options) {
  const std::vector<programs::Failure> known_failures = apply_baseline(options);
  const FeatureSet excluded = options.campaign.policy.excluded;
  ProgramsReport report{
      options.target, options.level, {.seed = options.campaign.seed, .excluded = excluded}};
  if (!options.campaign.deadline)
    report.campaign.result.counts.not_run = options.campaign.program_count;

  std::unique_ptr<GoProcessRunner> go;
  std::optional<programs::EmittingRunner> runner;
  report.campaign.run_guarded([&] {
    go = start_go();
    report.target = select_target(options, go->get_word_bits());
    runner.emplace(*go, report.target.release);
  });
  if (!runner) return report;
  options.campaign.policy.release = report.target.release;
  options.campaign.policy.unsupported = runner->get_unsupported_features();

  const Baseline* baseline = options.baseline ? &*options.baseline : nullptr;
  const Level saved_level = baseline != nullptr && baseline->campaign
                                ? baseline->campaign->printed_capacity_level
                                : Level::spec;
  PrintedCapacityChecker checker(report.target, options.level.value_or(saved_level),
                                 options.plan.excluded, excluded);
  options.campaign.check_growth = [&](const programs::ObservedGrowth& growth) {
    return checker.check_growth(growth);
  };
  report.campaign = run_campaign(*runner, options.campaign, known_failures,
                                 [&](const std::string& source) { return go->run_alone(source); });
  report.printed_capacity_level = checker.get_highest_level();
  if (baseline != nullptr && baseline->campaign) {
    const FeatureSet lost = report.campaign.unsupported - excluded -
                            baseline->campaign->unsupported - baseline->campaign->untested;
    if (!lost.empty())
      report.campaign.regressions.push_back("no longer supported since the baseline: " +
                                            join(lost.get_names(), ", "));
  }

  report.campaign.run_guarded([&] {
    report.capacities = check_capacity_forms(
        *go, {report.target, options.plan,
              std::min(report.campaign.result.counts.get_total() / 8, max_capacity_case_count),
              options.level, excluded, baseline, options.campaign.repeats_until_stable});
  });
  const auto& violation = report.campaign.result.capacity_violation;
  if (violation && !report.capacities.shown.counterexample) {
    CheckFailure& failure =
        report.capacities.failures.emplace_back(describe_violation(report.target, *violation));
    report.campaign.run_guarded([&] { reduce_violation(*go, report.target, *violation, failure); });
  }
  report.campaign.diagnostics = runner->get_diagnostics();
  report.file_size_limit = go->get_size_limit();
  return report;
}

std::optional<Baseline> make_baseline(const ProgramsReport& report) {
  const CampaignReport& campaign = report.campaign;
  if (!make_check_report(report).problems.empty()) return std::nullopt;
  Baseline baseline = report.capacities.results;
  baseline.campaign = {.seed = campaign.seed,
                       .program_count = campaign.result.counts.get_total(),
                       .excluded = campaign.excluded,
                       .unsupported = campaign.unsupported,
                       .printed_capacity_level = report.printed_capacity_level,
                       .failures = campaign.result.failures};
  return baseline;
}

}  // namespace growcheck
