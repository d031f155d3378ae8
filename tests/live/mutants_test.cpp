// A whole campaign on each mutant of the independent interpreter.
#include "props/conformance/programs/mutants.hpp"

#include <gtest/gtest.h>

#include "support/settings.hpp"

namespace growcheck::test {
namespace {

using MutantAndProgramCount = std::tuple<ProgramMutant, std::uint64_t>;

class CampaignOnMutant : public testing::TestWithParam<MutantAndProgramCount> {};

TEST_P(CampaignOnMutant, ReportsItOnceWithItsKindAndAShortReproducer) {
  using enum FaultInjectingInterpreter::Growth;
  const auto& [mutant, program_count] = GetParam();
  FaultInjectingInterpreter runner({mutant.bug}, mutant.bug % 2 == 0 ? doubling : oversized);
  programs::FuzzCampaign campaign(runner, {get_settings().seed, program_count});
  campaign.run();
  const programs::CampaignResult result = campaign.get_result();
  SCOPED_TRACE(format_failures(result));
  EXPECT_EQ(result.counts.get_total(), program_count);
  EXPECT_EQ(result.stop_reason, programs::StopReason::completed);
  EXPECT_EQ(result.unconfirmed_count, 0U);
  EXPECT_TRUE(get_kinds(result).contains(mutant.kind));
  EXPECT_LE(result.failures.size(), mutant.max_failure_count);
  for (const programs::Failure& failure : result.failures) {
    EXPECT_LE(std::ranges::count(failure.reproducer.source, '\n'), 25);
    EXPECT_NE(failure.reproducer.expected, failure.reproducer.actual);
    EXPECT_TRUE(failure.fails_standalone);
    EXPECT_EQ(failure.is_compile_error(), mutant.is_compile_error());
  }
}

INSTANTIATE_TEST_SUITE_P(LongCommon, CampaignOnMutant,
                         testing::Combine(testing::ValuesIn(common_mutants),
                                          testing::Values(std::uint64_t{4000})));
INSTANTIATE_TEST_SUITE_P(LongRare, CampaignOnMutant,
                         testing::Combine(testing::ValuesIn(rare_mutants),
                                          testing::Values(std::uint64_t{100'000})));

}  // namespace
}  // namespace growcheck::test
