// FuzzCampaign on a correct interpreter, on mutants of it, and on unreliable runners.
#include "props/conformance/programs/fuzz_campaign.hpp"

#include <gtest/gtest.h>

#include "props/conformance/programs/interpreter/judge.hpp"
#include "props/conformance/programs/mutants.hpp"
#include "support/matchers.hpp"
#include "support/settings.hpp"

namespace growcheck::test {
namespace {

using programs::CampaignOptions;
using programs::CampaignResult;
using programs::Failure;
using programs::Program;
using programs::ProgramResult;
using programs::StopReason;
using programs::Termination;

CampaignOptions make_options(std::uint64_t program_count = 600) {
  return {get_settings().seed, program_count};
}

CampaignResult run_fuzzer(programs::Runner& runner,
                          const CampaignOptions& options = make_options()) {
  programs::FuzzCampaign campaign(runner, options);
  campaign.run();
  CampaignResult result = campaign.get_result();
  EXPECT_EQ(result.counts.get_total(), options.program_count);
  return result;
}

/// Returns options without the features that no bug below involves, so that fewer programs suffice.
CampaignOptions make_focused_options(std::uint64_t program_count) {
  CampaignOptions options = make_options(program_count);
  options.policy.excluded = get_advanced_features();
  return options;
}

TEST(FuzzCampaign, ReportsABugThatNeedsTheStateOfAnEarlierProgram) {
  FaultInjectingInterpreter mutant({caches_the_type_of_nil});
  const CampaignResult result = run_fuzzer(mutant, make_focused_options(300));
  ASSERT_EQ(result.failures.size(), 1U) << format_failures(result);
  EXPECT_EQ(result.failures[0].kind, Feature::nil_as_element);
  EXPECT_TRUE(result.failures[0].fails_standalone);
  EXPECT_EQ(result.unconfirmed_count, 0U);
}

TEST(FuzzCampaign, PassesEveryProgramUnderAnyGrowthRule) {
  for (const auto growth :
       {FaultInjectingInterpreter::Growth::exact, FaultInjectingInterpreter::Growth::doubling,
        FaultInjectingInterpreter::Growth::oversized}) {
    FaultInjectingInterpreter correct({}, growth);
    const CampaignResult result = run_fuzzer(correct, make_options(1000));
    EXPECT_EQ(format_failures(result), "");
    EXPECT_GE(result.counts.passed, 990U);
    EXPECT_EQ(result.counts.failed + result.counts.not_run, 0U);
    EXPECT_GT(result.append_count, 2000U);
    EXPECT_TRUE(
        result.covered_features.contains({Feature::overlap, Feature::range, Feature::bytes}));
  }
}

TEST(FuzzCampaign, ReportsEachOfSeveralBugsOnce) {
  const std::set<Bug> bugs{reads_operands_late, drops_nil, growth_shares_structs,
                           crashes_on_spread_make, rejects_three_indices};
  FaultInjectingInterpreter mutant(bugs);
  CampaignOptions options = make_focused_options(800);
  std::size_t callback_count = 0;
  options.on_failure = [&](const Failure&) { ++callback_count; };
  const CampaignResult result = run_fuzzer(mutant, options);
  EXPECT_EQ(result.failures.size(), bugs.size()) << format_failures(result);
  EXPECT_EQ(callback_count, result.failures.size());
}

TEST(FuzzCampaign, ReportsTwoBugsOfOneKindAsTwoFailures) {
  FaultInjectingInterpreter mutant({appends_overlap_forwards, copies_overlap_forwards});
  const CampaignResult result = run_fuzzer(mutant, make_focused_options(1000));
  EXPECT_EQ(get_kinds(result), Feature::overlap);
  EXPECT_EQ(result.failures.size(), 2U) << format_failures(result);
}

TEST(FuzzCampaign, FindsOtherBugsWhenMostProgramsCrash) {
  FaultInjectingInterpreter mutant({crashes_on_listed_values, copy_returns_the_source_length});
  const CampaignResult result = run_fuzzer(mutant, make_focused_options(400));
  EXPECT_EQ(result.stop_reason, StopReason::completed);
  EXPECT_EQ(get_kinds(result), (FeatureSet{Feature::listed, Feature::copy}))
      << format_failures(result);
}

TEST(FuzzCampaign, DoesNotReadUnusedCapacityWhenItIsExcluded) {
  FaultInjectingInterpreter mutant({crashes_on_unused_capacity});
  CampaignOptions options = make_options();
  options.policy.excluded = Feature::spare_room;
  const CampaignResult result = run_fuzzer(mutant, options);
  EXPECT_EQ(format_failures(result), "");
  EXPECT_GT(result.counts.passed, 500U);
}

/// A correct implementation whose batch results pass through `edit`.
class EditingRunner final : public FaultInjectingInterpreter {
 public:
  using Edit =
      std::function<void(std::span<const Program> batch, std::vector<ProgramResult>& outputs)>;

  explicit EditingRunner(Edit edit) : edit_(std::move(edit)) {}

  std::vector<ProgramResult> run(std::span<const Program> batch) override {
    std::vector<ProgramResult> outputs = FaultInjectingInterpreter::run(batch);
    edit_(batch, outputs);
    return outputs;
  }

 private:
  Edit edit_;
};

TEST(FuzzCampaign, CountsAWrongResultThatDoesNotRepeatAsUnconfirmed) {
  bool is_first_batch = true;
  EditingRunner flaky([&](std::span<const Program>, std::vector<ProgramResult>& outputs) {
    if (std::exchange(is_first_batch, false)) outputs.at(50).lines.emplace_back("7");
  });
  const CampaignResult result = run_fuzzer(flaky);
  EXPECT_TRUE(result.failures.empty());
  EXPECT_EQ(result.counts.failed, 0U);
  EXPECT_EQ(result.counts.not_run, 1U);
  EXPECT_EQ(result.unconfirmed_count, 1U);
  EXPECT_TRUE(contains(result.first_inconclusive.value_or(""), "passed on a rerun"));
}

TEST(FuzzCampaign, ReportsAFailureThatOnlyALargeFileShows) {
  const Program failing_program = programs::generate_program(get_settings().seed, 399, {}).value();
  EditingRunner mutant([&](std::span<const Program> batch, std::vector<ProgramResult>& outputs) {
    for (std::size_t i = 100; i < batch.size(); ++i) {
      if (batch[i] == failing_program) outputs[i].lines.emplace_back("7");
    }
  });
  const CampaignResult result = run_fuzzer(mutant);
  ASSERT_EQ(result.failures.size(), 1U);
  EXPECT_FALSE(result.failures[0].fails_standalone);
  EXPECT_EQ(result.counts.failed, 1U);
}

TEST(FuzzCampaign, CountsProgramsWithoutAResultAsNotRun) {
  EditingRunner damaged([](std::span<const Program>, std::vector<ProgramResult>& outputs) {
    outputs.resize(std::min<std::size_t>(outputs.size(), 5));
    outputs.back() = {{}, Termination::transport_error};
  });
  const CampaignResult result = run_fuzzer(damaged);
  EXPECT_EQ(result.stop_reason, StopReason::too_many_inconclusive);
  EXPECT_EQ(result.counts.failed, 0U);
  EXPECT_GT(result.counts.not_run, 500U);
}

TEST(FuzzCampaign, CountsATimeoutAfterAHugeCapacityAsNotRun) {
  bool has_timed_out = false;
  EditingRunner hanging([&](std::span<const Program> batch, std::vector<ProgramResult>& outputs) {
    for (std::size_t i = 0; i < outputs.size() && !has_timed_out; ++i) {
      std::vector<std::string> words = programs::split_words(outputs[i]);
      for (std::size_t j = 0; j < words.size() && !has_timed_out; ++j) {
        ProgramResult output{words, Termination::timeout};
        output.lines[j] = "100000";
        has_timed_out = judge_program(batch[i], output).status != programs::ProgramStatus::failed;
        if (!has_timed_out) continue;
        outputs.resize(i + 1);
        outputs.back() = output;
      }
    }
  });
  const CampaignResult result = run_fuzzer(hanging, {.seed = 1, .program_count = 1000});
  ASSERT_TRUE(has_timed_out);
  EXPECT_EQ(result.counts.not_run, 1U);
  EXPECT_TRUE(contains(result.first_inconclusive.value_or(""), "timed out"));
}

TEST(FuzzCampaign, StopsAfterTheFirstBatchIfTheDeadlineHasPassed) {
  FaultInjectingInterpreter correct;
  CampaignOptions options = make_options(UINT64_MAX);
  options.deadline = std::chrono::steady_clock::now();
  programs::FuzzCampaign campaign(correct, options);
  campaign.run();
  const CampaignResult result = campaign.get_result();
  EXPECT_EQ(result.stop_reason, StopReason::deadline);
  EXPECT_EQ(result.counts.get_total(), 100U);
  EXPECT_EQ(result.counts.not_run, 0U);
}

}  // namespace
}  // namespace growcheck::test
