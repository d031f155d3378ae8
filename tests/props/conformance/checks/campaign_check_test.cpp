// The verdict policy of a fuzzing campaign, with exclusions and baselines, on in-process mutants.
#include "props/conformance/checks/campaign_check.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "props/conformance/formats/baseline.hpp"
#include "props/conformance/programs/mutants.hpp"
#include "props/conformance/programs/printed_capacities.hpp"
#include "props/util/system/signal_guard.hpp"
#include "props/util/text.hpp"
#include "support/matchers.hpp"
#include "support/settings.hpp"
#include "support/shell.hpp"

namespace growcheck::test {
namespace {

using programs::Failure;

/// Returns `failures` after writing them to a baseline and reading it.
std::vector<Failure> round_trip(const std::vector<Failure>& failures) {
  Baseline baseline{.campaign = CampaignBaseline{.failures = failures}};
  std::istringstream file(
      format_vector_header({.row_count = 1, .remarks = format_baseline_remarks(baseline)}) +
      "go1.19,amd64,0,0,0,0,0,0\n");
  VectorReader reader(file, {});
  return read_baseline(reader).campaign.value_or(CampaignBaseline()).failures;
}

/// Runs stored Go text by looking up the standalone program that it was emitted from.
class SourceTrackingGo final : public FaultInjectingInterpreter {
 public:
  using Sources = std::map<std::string, programs::StandaloneProgram>;

  SourceTrackingGo(std::set<Bug> bugs, Sources& sources)
      : FaultInjectingInterpreter(std::move(bugs)), sources_(sources) {}

  programs::ProgramResult run_alone(const programs::StandaloneProgram& example) override {
    sources_.emplace(programs::emit_standalone_source(example), example);
    return FaultInjectingInterpreter::run_alone(example);
  }

 private:
  Sources& sources_;
};

class CampaignCheck : public testing::Test {
 protected:
  CampaignReport run(std::set<Bug> bugs, const std::vector<Failure>& baseline = {}) {
    SourceTrackingGo runner(std::move(bugs), sources_);
    return run_campaign(runner, options, baseline, [&](const std::string& source) {
      return runner.run_alone(sources_.at(source));
    });
  }

  std::vector<Failure> save_baseline(std::set<Bug> bugs) {
    options.repeats_until_stable = true;
    const CampaignReport report = run(std::move(bugs));
    options.repeats_until_stable = false;
    EXPECT_EQ(get_status(report), 1);
    return round_trip(report.result.failures);
  }

  static int get_status(const CampaignReport& report) {
    return make_check_report(report).get_exit_status();
  }

  programs::CampaignOptions options{
      .seed = get_settings().seed,
      .program_count = 500,
      .policy = {.unsupported = get_advanced_features() - Feature::local_slices}};

 private:
  SourceTrackingGo::Sources sources_;
};

TEST_F(CampaignCheck, BaselineOfAnEightByteBugDoesNotHideAByteBug) {
  const std::vector<Failure> baseline = save_baseline({growth_corrupts_8_byte_elements});
  ASSERT_EQ(baseline.size(), 1U);
  const CampaignReport unchanged = run({growth_corrupts_8_byte_elements}, baseline);
  EXPECT_EQ(get_status(unchanged), 0);
  EXPECT_TRUE(contains(format_campaign_summary(unchanged),
                       "Known failures: contents.\nThat removes or shortens about "));
  const CampaignReport worse =
      run({growth_corrupts_8_byte_elements, zeroes_the_first_byte}, baseline);
  EXPECT_EQ(get_status(worse), 1);
  EXPECT_TRUE(worse.result.failures.at(0).patterns.at(0).features.contains(Feature::bytes));

  options.policy.excluded = Feature::contents;
  EXPECT_NE(get_status(run({growth_corrupts_8_byte_elements, zeroes_the_first_byte})), 0);
}

TEST_F(CampaignCheck, BaselineDoesNotHideAnotherBugOfTheSameKind) {
  const std::vector<Failure> baseline = save_baseline({writes_past_the_length});
  ASSERT_EQ(baseline.at(0).kind, Feature::room_reused);
  EXPECT_EQ(get_status(run({writes_past_the_length}, baseline)), 0);
  const CampaignReport worse =
      run({writes_past_the_length, reallocates_when_exactly_full}, baseline);
  EXPECT_EQ(get_status(worse), 1);
  EXPECT_TRUE(std::ranges::count(worse.result.failures, Feature::room_reused, &Failure::kind) > 0);
}

TEST_F(CampaignCheck, ReportsAFixedFailureAndTestsItsFeaturesAgain) {
  const std::vector<Failure> baseline =
      save_baseline({reads_operands_late, crashes_on_spread_make, grows_one_short});
  EXPECT_EQ(
      get_status(run({reads_operands_late, crashes_on_spread_make, grows_one_short}, baseline)), 0);
  const CampaignReport partly_fixed = run({crashes_on_spread_make}, baseline);
  EXPECT_TRUE(contains(format_campaign_summary(partly_fixed), "Known failures: spread-make."));
  EXPECT_TRUE(contains(format_campaign_summary(partly_fixed), "Fixed since the baseline: "));
  EXPECT_TRUE(partly_fixed.result.covered_features.contains(Feature::operands_first));
  const CampaignReport fixed = run({}, baseline);
  EXPECT_EQ(get_status(fixed), 0);
  EXPECT_EQ(fixed.fixed_failures.size(), baseline.size());
}

TEST_F(CampaignCheck, KnownWrongResultThatBecomesACrashIsANewFailure) {
  options.program_count = 2000;
  const std::vector<Failure> baseline = save_baseline({spread_make_is_not_zeroed});
  const CampaignReport report = run({crashes_on_spread_make}, baseline);
  EXPECT_EQ(get_status(report), 1)
      << baseline.at(0).reproducer.source << format_campaign_summary(report);
}

TEST_F(CampaignCheck, SuggestedExclusionsPassAndStillFindANewBug) {
  std::set<Bug> bugs{reads_operands_late, drops_nil, crashes_on_spread_make, rejects_three_indices};
  options.policy.excluded = get_suggested_exclusions(run(bugs).result.failures);
  EXPECT_EQ(options.policy.excluded.size(), 4U);
  EXPECT_EQ(get_status(run(bugs)), 0);
  bugs.insert(copy_returns_the_source_length);
  EXPECT_EQ(get_status(run(bugs)), 1);
}

TEST_F(CampaignCheck, ExclusionsThatLeaveFewAppendsAreInconclusive) {
  options.policy.excluded = {Feature::listed, Feature::growth, Feature::nothing_to_add,
                             Feature::make};
  const CampaignReport report = run({});
  EXPECT_GT(report.result.append_count, 0U);
  EXPECT_GT(report.restricted_fraction, 0.75);
  EXPECT_EQ(get_status(report), 3);
  EXPECT_TRUE(
      contains(make_check_report(report).find_problem().value_or(""), "insufficient coverage"));
}

TEST_F(CampaignCheck, CompileErrorAloneIsInconclusive) {
  const CampaignReport report = run({rejects_three_indices});
  EXPECT_EQ(get_status(report), 3);
  EXPECT_GT(report.result.counts.not_run, 0U);
  EXPECT_EQ(report.result.counts.get_total(), options.program_count);
}

TEST_F(CampaignCheck, RunnerDiagnosticsAndUnconfirmedResultsPreventAPass) {
  const CampaignReport passed = run({});
  ASSERT_EQ(get_status(passed), 0);
  CampaignReport report = passed;
  report.result.first_inconclusive = "it passed on a rerun";
  EXPECT_EQ(get_status(report), 3);
  report = passed;
  report.diagnostics.unsupported_helpers = {{"dirtyHeap", "crash"}};
  EXPECT_EQ(get_status(report), 3);
  report = passed;
  report.diagnostics.abnormal_terminations = {{{}, 100, true, "in a large file"}};
  EXPECT_EQ(get_status(report), 3);
  report.excluded = Feature::many_programs;
  EXPECT_EQ(get_status(report), 0);
  report.diagnostics.abnormal_terminations.push_back({{}, 100, false, "after all output"});
  EXPECT_EQ(get_status(report), 3);
}

TEST_F(CampaignCheck, InterruptYieldsAPartialReportThatDoesNotPass) {
  options.program_count = 2100;
  std::uint64_t finished_count = 0;
  options.on_progress = [&](const programs::CampaignProgress& progress) {
    finished_count = progress.program_count;
    if (finished_count > 0) throw Interrupted();
  };
  const CampaignReport report = run({});
  EXPECT_EQ(get_status(report), 3);
  EXPECT_GT(report.result.counts.passed, finished_count * 95 / 100);
  EXPECT_GT(report.result.counts.not_run, 0U);
  EXPECT_EQ(report.result.counts.not_run, options.program_count - finished_count);
}

TEST_F(CampaignCheck, ChecksPrintedCapacitiesAtTheLevel) {
  for (const Level level : {Level::spec, Level::exact}) {
    PrintedCapacityChecker checker({go1(19)}, level);
    options.check_growth = [&](const programs::ObservedGrowth& growth) {
      return checker.check_growth(growth);
    };
    const CampaignReport report = run({});  // The mutant doubles, without rounding to a size class.
    EXPECT_EQ(get_status(report), level == Level::spec ? 0 : 1);
    EXPECT_EQ(report.result.capacity_violation.has_value(), level == Level::exact);
    EXPECT_EQ(report.result.counts.get_total(), options.program_count);
    EXPECT_NE(checker.get_highest_level(), Level::exact);
  }
}

TEST(PrintedCapacityChecker, AcceptsAStackBufferOnlyWhereTheReleaseHasOne) {
  programs::ObservedGrowth growth{
      .element_size_64 = 8, .add = 1, .may_use_stack_buffer = true, .printed_capacity = 4};
  EXPECT_EQ(PrintedCapacityChecker({go1(25)}, Level::exact).check_growth(growth), std::nullopt);
  EXPECT_EQ(PrintedCapacityChecker({go1(24)}, Level::exact).check_growth(growth), "1");
  EXPECT_EQ(PrintedCapacityChecker({go1(24)}, Level::exact, {}, Feature::listed_capacity)
                .check_growth(growth),
            std::nullopt);
  growth.may_use_stack_buffer = false;
  EXPECT_EQ(PrintedCapacityChecker({go1(25)}, Level::exact).check_growth(growth), "1");
}

TEST(ReadBaseline, RestoresEveryFieldOfAFailure) {
  const Failure saved{
      Feature::copy,
      {"package main\n\nfunc main() {\n\tprintln(\"a,b\")\n}\n", "1\nat least 2", "crash: x", true},
      {{{Feature::copy, Feature::ints}, programs::Symptom::crash},
       {Feature::bytes, programs::Symptom::timeout}},
      false};
  const Failure read = round_trip({saved}).at(0);
  EXPECT_EQ(read.kind, saved.kind);
  EXPECT_EQ(read.reproducer.source, saved.reproducer.source);
  EXPECT_EQ(read.reproducer.expected, saved.reproducer.expected);
  EXPECT_EQ(read.reproducer.actual, saved.reproducer.actual);
  EXPECT_TRUE(read.reproducer.is_fatal);
  EXPECT_EQ(read.patterns, saved.patterns);
  EXPECT_FALSE(read.fails_standalone);
  EXPECT_THROW(round_trip({Failure{Feature::copy}}), std::runtime_error);
}

TEST(ReadBaseline, LoadsBaselinesOfReleasedVersionsCompletely) {
  const auto read_released_file = [](const std::string& name) {
    std::ifstream file(source_dir / "tests/props/conformance/formats/released" / name);
    VectorReader reader(file, {});
    return read_baseline(reader);
  };
  const Baseline from_adapter = read_released_file("saved.csv");
  EXPECT_EQ(from_adapter.spread_rows.size(), 270U);
  EXPECT_FALSE(from_adapter.campaign);
  const Baseline from_programs = read_released_file("programs-0.2.0.csv");
  EXPECT_EQ(from_programs.spread_rows.size(), 569U);
  const CampaignBaseline campaign = from_programs.campaign.value_or(CampaignBaseline());
  EXPECT_EQ(campaign.program_count, 300U);
  EXPECT_EQ(campaign.known_kinds, (FeatureSet{Feature::operands_first, Feature::slice_as_element,
                                              Feature::nil_as_element}));
}

}  // namespace
}  // namespace growcheck::test
