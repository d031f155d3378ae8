// The verdict of a campaign through the Go runner, when processes and their output are unreliable.
#include <gtest/gtest.h>

#include "props/conformance/capacity/implementation.hpp"
#include "props/conformance/checks/campaign_check.hpp"
#include "props/conformance/programs/fault_injecting_interpreter.hpp"
#include "props/conformance/runners/go_runner.hpp"
#include "support/settings.hpp"
#include "support/simulated_go.hpp"

namespace growcheck::test {
namespace {

/// Sends the results of `interpreter` through `go` as scripts, so it reads no part of the IR.
class ScriptingRunner final : public programs::Runner {
 public:
  ScriptingRunner(programs::Runner& interpreter, programs::GoRunner& go)
      : interpreter_(interpreter), go_(go) {}

  std::vector<programs::ProgramResult> run(std::span<const programs::Program> programs) override {
    std::vector<programs::GoTestCase> cases;
    for (const programs::ProgramResult& result : interpreter_.run(programs))
      cases.push_back(create_scripted_case(result));
    return go_.run(cases);
  }

  programs::ProgramResult run_alone(const programs::StandaloneProgram& example) override {
    return go_.run_alone(create_scripted_file(interpreter_.run_alone(example)));
  }

  programs::RunnerDiagnostics get_diagnostics() const override { return go_.get_diagnostics(); }

 private:
  programs::Runner& interpreter_;
  programs::GoRunner& go_;
};

struct SimulatedCheck {
  int exit_status = 3;
  int fault_count = 0;
};

SimulatedCheck run_simulated_check(const std::set<Bug>& bugs, const SimulationOptions& options) {
  constexpr std::uint64_t program_count = 60;
  SimulationStatistics statistics;
  try {
    GoProcessRunner go(create_simulated_host(options, statistics), std::chrono::seconds(5));
    FaultInjectingInterpreter interpreter(bugs);
    ScriptingRunner runner(interpreter, go);
    const CampaignReport report = run_campaign(runner, {options.seed, program_count});
    return {make_check_report(report).get_exit_status(), statistics.fault_count};
  } catch (const InfrastructureError&) {
    return {3, statistics.fault_count};
  }
}

struct InjectedFault {
  ProcessFault fault;
  bool is_abnormal_termination = false;
};

class CampaignWithFault : public testing::TestWithParam<InjectedFault> {
 protected:
  static SimulationOptions get_options(std::uint64_t iteration) {
    return {.fault = GetParam().fault,
            .fault_probability = 0.3,
            .seed = get_settings().seed + iteration};
  }
};

TEST_P(CampaignWithFault, NeverFailsACorrectImplementation) {
  int faulty_run_count = 0;
  for (std::uint64_t iteration = 0; faulty_run_count < 3; ++iteration) {
    const SimulatedCheck check = run_simulated_check({}, get_options(iteration));
    const bool has_died = GetParam().is_abnormal_termination && check.fault_count > 0;
    EXPECT_EQ(check.exit_status, has_died ? 3 : 0) << "iteration " << iteration;
    faulty_run_count += check.fault_count > 0 ? 1 : 0;
  }
}

TEST_P(CampaignWithFault, NeverPassesAWrongImplementation) {
  std::uint64_t iteration = 0;
  for (const Bug bug : {zeroes_the_result, crashes_on_listed_values}) {
    const SimulatedCheck check = run_simulated_check({bug}, get_options(iteration++));
    EXPECT_NE(check.exit_status, 0) << "bug " << bug;
    if (!GetParam().is_abnormal_termination) {
      EXPECT_EQ(check.exit_status, 1) << "bug " << bug;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, CampaignWithFault,
                         testing::ValuesIn(std::vector<InjectedFault>{
                             {ProcessFault::crash, true},
                             {ProcessFault::crash_at_start, true},
                             {ProcessFault::crash_losing_output, true},
                             {ProcessFault::hang, true},
                             {ProcessFault::failure_after_output, true},
                             {ProcessFault::truncation},
                             {ProcessFault::lost_line},
                             {ProcessFault::duplicated_line},
                             {ProcessFault::reordered_lines},
                             {ProcessFault::merged_lines},
                             {ProcessFault::log_line},
                             {ProcessFault::inserted_digit},
                             {ProcessFault::line_prefix},
                             {ProcessFault::pause}}),
                         [](const auto& test) { return std::to_string(test.index); });

}  // namespace
}  // namespace growcheck::test
