// The start-up probes of EmittingRunner, on an implementation that rejects some source text.
#include "props/conformance/programs/emitting_runner.hpp"

#include <gtest/gtest.h>

#include "props/conformance/checks/campaign_check.hpp"
#include "props/conformance/programs/fault_injecting_interpreter.hpp"
#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

using programs::EmittingRunner;
using programs::ProgramResult;
using programs::Termination;

/// Returns `result` for each case that contains `text`. Any other prints 1, as every probe should.
class TextMatchingGo final : public programs::GoRunner {
 public:
  explicit TextMatchingGo(std::string text, ProgramResult result = {{}, Termination::compile_error})
      : text_(std::move(text)), result_(std::move(result)) {}

  std::vector<ProgramResult> run(std::span<const programs::GoTestCase> cases) override {
    return {run_alone(cases.front().declarations)};
  }
  ProgramResult run_alone(const std::string& source) override {
    return contains(source, text_) ? result_ : ProgramResult{{"1"}};
  }

 private:
  std::string text_;
  ProgramResult result_;
};

FeatureSet probe_features(TextMatchingGo go, Release release = newest_release) {
  return EmittingRunner(go, release).get_unsupported_features();
}

TEST(EmittingRunner, DropsExactlyTheFeatureWhoseProbeFails) {
  EXPECT_EQ(probe_features(TextMatchingGo("goto")), FeatureSet());
  EXPECT_EQ(probe_features(TextMatchingGo("E any")), Feature::generics);
  EXPECT_EQ(probe_features(TextMatchingGo("slices.")), Feature::slices_package);
}

TEST(EmittingRunner, KeepsAFeatureThatCompilesAndThenFails) {
  for (const Termination termination :
       {Termination::panicked, Termination::crashed, Termination::timeout})
    EXPECT_EQ(probe_features(TextMatchingGo("clear(", {{}, termination})), FeatureSet());
}

TEST(EmittingRunner, DropsNothingForANewerFeatureOrDamagedOutput) {
  EXPECT_EQ(probe_features(TextMatchingGo("E any"), go1(17)), FeatureSet());
  EXPECT_EQ(probe_features(TextMatchingGo("E any", {{}, Termination::transport_error})),
            FeatureSet());
}

TEST(EmittingRunner, DropsNothingBecauseOfABugInSlices) {
  for (const char* text : {"append(", "make(", "copy(", "[]int{"})
    EXPECT_EQ(probe_features(TextMatchingGo(text)), FeatureSet()) << text;
}

TEST(EmittingRunner, NamesAnUnsupportedHelper) {
  TextMatchingGo go("clobberStack");
  const EmittingRunner runner(go, newest_release);
  EXPECT_EQ(runner.get_unsupported_features(), Feature::clobber_stack);
  EXPECT_EQ(runner.get_diagnostics().unsupported_helpers.at(0).name, "clobberStack");
}

TEST(EmittingRunner, UnsupportedFeatureIsNotGeneratedAndIsReported) {
  FaultInjectingInterpreter correct;
  const CampaignReport report = run_campaign(
      correct,
      {.program_count = 200, .policy = {.unsupported = probe_features(TextMatchingGo("defer "))}});
  EXPECT_FALSE(report.result.covered_features.contains(Feature::defer));
  EXPECT_TRUE(contains(format_campaign_summary(report), ": defer.\n"));
}

}  // namespace
}  // namespace growcheck::test
