// The Go runner on a simulated implementation, with a virtual clock.
#include "props/conformance/runners/go_runner.hpp"

#include <random>

#include <gtest/gtest.h>

#include "props/conformance/capacity/implementation.hpp"
#include "support/settings.hpp"
#include "support/simulated_go.hpp"

namespace growcheck::test {
namespace {

using namespace std::chrono_literals;
using programs::ProgramResult;
using programs::Termination;

std::vector<ProgramResult> generate_scripts(std::size_t count, std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  std::vector<ProgramResult> scripts(count);
  for (ProgramResult& script : scripts) {
    script.termination = random() % 5 == 0 ? Termination::panicked : Termination::returned;
    for (auto i = random() % 8 == 0 ? random() % 60 : random() % 4; i > 0; --i) {
      const std::string number = std::to_string(static_cast<std::int64_t>(random()) >> (i % 64));
      script.lines.push_back(i % 3 == 0 ? number + " 0 true" : number);
    }
  }
  return scripts;
}

struct SimulatedRun {
  explicit SimulatedRun(const SimulationOptions& simulation = {},
                        const GoRunnerOptions& options = {})
      : go(create_simulated_host(simulation, statistics), 30s, options) {}

  /// Returns one result per script.
  std::vector<ProgramResult> run_scripts(const std::vector<ProgramResult>& scripts) {
    std::vector<programs::GoTestCase> cases(scripts.size());
    std::ranges::transform(scripts, cases.begin(), create_scripted_case);
    std::vector<ProgramResult> results;
    while (results.size() < cases.size()) {
      for (ProgramResult& result : go.run(std::span(cases).subspan(results.size())))
        results.push_back(std::move(result));
    }
    return results;
  }

  std::vector<programs::AbnormalTermination> get_abnormal_terminations() const {
    return go.get_diagnostics().abnormal_terminations;
  }

  SimulationStatistics statistics;
  GoProcessRunner go;
};

bool is_same_result(const ProgramResult& a, const ProgramResult& b) {
  return a.termination == b.termination && a.lines == b.lines;
}

bool are_same_results(const std::vector<ProgramResult>& a, const std::vector<ProgramResult>& b) {
  return std::ranges::equal(a, b, is_same_result);
}

class GoRunnerWithOutputFault : public testing::TestWithParam<ProcessFault> {};

TEST_P(GoRunnerWithOutputFault, RetriesAndReturnsNoWrongValue) {
  int fault_count = 0;
  for (std::uint64_t seed = get_settings().seed; seed < get_settings().seed + 5; ++seed) {
    SimulatedRun run({GetParam(), 0.3, 0, SIZE_MAX, seed});
    const std::vector<ProgramResult> scripts = generate_scripts(150, seed);
    EXPECT_TRUE(are_same_results(run.run_scripts(scripts), scripts)) << "seed " << seed;
    for (const ProgramResult& script : std::span(scripts).first(10)) {
      const ProgramResult expected{script.lines};
      EXPECT_TRUE(is_same_result(run.go.run_alone(create_scripted_file(expected)), expected));
    }
    EXPECT_TRUE(run.get_abnormal_terminations().empty())
        << run.get_abnormal_terminations().at(0).description;
    fault_count += run.statistics.fault_count;
  }
  EXPECT_GT(fault_count, 5);
}

INSTANTIATE_TEST_SUITE_P(, GoRunnerWithOutputFault,
                         testing::Values(ProcessFault::truncation, ProcessFault::lost_line,
                                         ProcessFault::duplicated_line,
                                         ProcessFault::reordered_lines, ProcessFault::merged_lines,
                                         ProcessFault::log_line, ProcessFault::inserted_digit));

TEST(GoRunner, PrefixesAndPausesNeedNoRetry) {
  const std::vector<ProgramResult> scripts = generate_scripts(150);
  for (const ProcessFault fault : {ProcessFault::line_prefix, ProcessFault::pause}) {
    SimulatedRun run({fault});
    EXPECT_TRUE(are_same_results(run.run_scripts(scripts), scripts));
    EXPECT_EQ(run.go.run_alone(create_scripted_file({{"3 4"}})).lines.at(0), "3 4");
    EXPECT_EQ(run.statistics.process_count, 4);
    EXPECT_TRUE(run.get_abnormal_terminations().empty());
  }
}

TEST(GoRunner, AttributesEachFatalResultToItsCase) {
  std::vector<ProgramResult> scripts = generate_scripts(400);
  scripts[0] = scripts[250] = {{"1", "2"}, Termination::crashed};
  scripts[70] = scripts[399] = {{}, Termination::compile_error};
  scripts[120] = {{"5"}, Termination::timeout};
  SimulatedRun run;
  const std::vector<ProgramResult> results = run.run_scripts(scripts);
  EXPECT_TRUE(are_same_results(results, scripts));
  EXPECT_EQ(results[250].cause, "fatal error: scripted");
  EXPECT_EQ(results[70].cause, "main.go:1:1: syntax error");
  EXPECT_TRUE(run.get_abnormal_terminations().empty());
}

TEST(GoRunner, ReportsAFailureAfterTheCompleteOutput) {
  SimulatedRun run({ProcessFault::failure_after_output, 1, 2});
  const std::vector<ProgramResult> scripts = generate_scripts(50);
  EXPECT_TRUE(are_same_results(run.run_scripts(scripts), scripts));
  ASSERT_EQ(run.get_abnormal_terminations().size(), 1U);
  EXPECT_EQ(run.get_abnormal_terminations()[0].termination.value, 66);
  EXPECT_FALSE(run.get_abnormal_terminations()[0].is_in_large_file);
}

TEST(GoRunner, ReportsACrashOrTimeoutInLargeFilesDespiteACompileError) {
  std::vector<ProgramResult> scripts = generate_scripts(200);
  scripts[150] = {{}, Termination::compile_error};
  for (const ProcessFault fault :
       {ProcessFault::crash, ProcessFault::crash_losing_output, ProcessFault::hang}) {
    SimulatedRun run({fault, 1, 40});
    EXPECT_TRUE(are_same_results(run.run_scripts(scripts), scripts));
    ASSERT_FALSE(run.get_abnormal_terminations().empty());
    EXPECT_TRUE(run.get_abnormal_terminations()[0].is_in_large_file);
  }
}

TEST(GoRunner, DistinguishesAFileSizeLimitFromARandomCrashAtStart) {
  const std::vector<ProgramResult> scripts = generate_scripts(500);
  SimulatedRun limited({.max_case_count = 40});
  EXPECT_TRUE(are_same_results(limited.run_scripts(scripts), scripts));
  EXPECT_TRUE(limited.get_abnormal_terminations().empty());
  EXPECT_LT(limited.statistics.process_count, 35);

  SimulatedRun flaky({ProcessFault::crash_at_start, 0.1, 2});
  while (flaky.statistics.fault_count == 0)
    EXPECT_TRUE(are_same_results(flaky.run_scripts(scripts), scripts));
  EXPECT_FALSE(flaky.get_abnormal_terminations().empty());
}

TEST(GoRunner, FilesAndResultsDoNotDependOnTheJobCount) {
  std::vector<ProgramResult> scripts = generate_scripts(1500);
  scripts[450] = {{"1"}, Termination::crashed};
  scripts[900] = {{}, Termination::compile_error};
  SimulatedRun parallel({}, {.job_count = 3});
  EXPECT_TRUE(are_same_results(parallel.run_scripts(scripts), scripts));
  EXPECT_EQ(parallel.statistics.max_running_count, 3);
  EXPECT_EQ(parallel.statistics.running_count, 0);

  const auto describe_run = [&](std::size_t job_count) {
    SimulatedRun run({ProcessFault::crash_losing_output, 1, 200}, {.job_count = job_count});
    run.run_scripts(scripts);
    std::vector<std::string> descriptions;
    for (const auto& abnormal : run.get_abnormal_terminations())
      descriptions.push_back(abnormal.description);
    return descriptions;
  };
  EXPECT_FALSE(describe_run(1).empty());
  EXPECT_EQ(describe_run(1), describe_run(4));
}

TEST(GoRunner, KeepsTheResultsBeforeTheDeadline) {
  SimulatedRun run({}, {.deadline = Process::Clock::time_point(10s)});
  std::vector<programs::GoTestCase> cases(200, create_scripted_case({{"1"}}));
  cases[150] = create_scripted_case({{}, Termination::timeout});
  const std::vector<ProgramResult> results = run.go.run(cases);
  ASSERT_EQ(results.size(), 151U);
  EXPECT_EQ(results[149].termination, Termination::returned);
  EXPECT_EQ(results[150].termination, Termination::cancelled);
  EXPECT_EQ(run.statistics.running_count, 0);
  EXPECT_LT(run.statistics.time.time_since_epoch(), 11s);
  EXPECT_TRUE(run.get_abnormal_terminations().empty());
}

TEST(GoRunner, ThrowsIfTheProbeNeverFinishes) {
  EXPECT_THROW(SimulatedRun({ProcessFault::crash_at_start}), InfrastructureError);
  EXPECT_THROW(SimulatedRun({ProcessFault::lost_line}), InfrastructureError);
}

TEST(ProcessLog, CauseIsTheMessageOfACrashInNodeOrYaegi) {
  const auto find_cause = [](std::string_view output) {
    ProcessLog log;
    log.append_text(output);
    return log.find_cause();
  };
  EXPECT_EQ(find_cause("/tmp/main.js:12\n  throw new Error(m);\n  ^\n\nTypeError: a is null\n"
                       "    at f (/tmp/main.js:12:3)\n\nNode.js v18\n"),
            "TypeError: a is null");
  EXPECT_EQ(find_cause("main.go:4:2: panic: main.f(...)\nmain.go:9:2: panic: main.main(...)\n"
                       "panic: reflect: call on zero Value\n\ngoroutine 1 [running]:\n"),
            "main.go:4:2: panic: main.f(...); panic: reflect: call on zero Value");
}

}  // namespace
}  // namespace growcheck::test
