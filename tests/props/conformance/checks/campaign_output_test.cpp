// The text of a failure, and the rerun of a baseline's reproducers.
#include <gtest/gtest.h>

#include "props/conformance/checks/campaign_check.hpp"
#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

class UnusedRunner final : public programs::Runner {
 public:
  std::vector<programs::ProgramResult> run(
      std::span<const programs::Program> /*programs*/) override {
    throw std::logic_error("unexpected call of run");
  }
  programs::ProgramResult run_alone(const programs::StandaloneProgram& /*program*/) override {
    throw std::logic_error("unexpected call of run_alone");
  }
};

TEST(FormatFailure, OmitsTheMiddleOfALongOutput) {
  std::string output;
  for (int line = 0; line < 500; ++line) output += std::to_string(line) + '\n';
  const std::string text = format_failure({"contents", "", "0", output + "crash"});
  EXPECT_LT(std::ranges::count(text, '\n'), 50);
  EXPECT_TRUE(contains(text, "33\n          ... (462 lines)\n          496\n")) << text;
  EXPECT_TRUE(text.ends_with("crash\n"));
}

TEST(RunCampaign, ReportsAKnownFailureThatNowCrashes) {
  const programs::Failure known{Feature::contents, {"source", "1", "2"}, {{{Feature::contents}}}};
  UnusedRunner runner;
  const CampaignReport report = run_campaign(runner, {.program_count = 0}, {&known, 1}, [](auto&) {
    return programs::ProgramResult{{}, programs::Termination::crashed, "signal 11"};
  });
  EXPECT_TRUE(contains(make_check_report(report).problems.at(0), "now ends with crash: signal 11"));
}

}  // namespace
}  // namespace growcheck::test
