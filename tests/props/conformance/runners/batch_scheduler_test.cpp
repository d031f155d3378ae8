// How the scheduler finds the case that a compiler rejects.
#include "props/conformance/runners/batch_scheduler.hpp"

#include <gtest/gtest.h>

namespace growcheck::test {
namespace {

TEST(GoFile, FindsTheCaseAtTheLineOfADiagnostic) {
  const std::vector<programs::GoTestCase> cases{
      {.declarations = "func program$ID() {\n}"},
      {.shared_declarations = {"var shared int"}, .declarations = "func program$ID() {\n}"}};
  const GoFile file = emit_batch_file(cases, OutputMode::buffered);
  const auto find_case_with = [&](std::string_view text) {
    const auto line = 1 + std::ranges::count(file.source.substr(0, file.source.find(text)), '\n');
    return file.find_case(str_cat("./main.go:", line, ":6: error"));
  };
  EXPECT_EQ(find_case_with("func program0"), 0U);
  EXPECT_EQ(find_case_with("var shared"), 1U);
  EXPECT_EQ(find_case_with("func program1"), 1U);
  EXPECT_EQ(find_case_with("func main"), std::nullopt);
  EXPECT_EQ(file.find_case("internal compiler error"), std::nullopt);
}

/// Returns the number of runs until the scheduler has found the rejected case 70 of 100, if each
/// diagnostic points `offset` cases after it.
int count_runs_to_rejection(std::optional<std::size_t> offset) {
  constexpr std::size_t rejected_index = 70;
  RunHistory history{.rejection_count = 10};
  BatchScheduler scheduler(100, history, {});
  int run_count = 0;
  for (auto plan = scheduler.plan_batches(1); !plan.empty(); plan = scheduler.plan_batches(1)) {
    const Batch& batch = plan.front();
    ExecutionResult result{};
    if (batch.begin <= rejected_index && rejected_index < batch.begin + batch.count) {
      result.termination = {ProcessTermination::Kind::exit, 1};
      result.diagnostic = "error";
      if (offset) result.suspected_case = rejected_index + *offset - batch.begin;
    } else {
      result.output.has_started = true;
      result.output.finished_cases.resize(batch.count);
    }
    scheduler.record_result(std::move(result));
    ++run_count;
  }
  const std::vector<programs::ProgramResult> results = scheduler.take_results();
  EXPECT_EQ(results.size(), rejected_index + 1);
  EXPECT_EQ(results.back().termination, programs::Termination::compile_error);
  EXPECT_TRUE(history.abnormal_terminations.empty());
  return run_count;
}

TEST(BatchScheduler, TriesTheSuspectedCaseFirstAndBisectsIfItPasses) {
  EXPECT_EQ(count_runs_to_rejection(0), 5);
  EXPECT_GT(count_runs_to_rejection(std::nullopt), 8);
  EXPECT_LT(count_runs_to_rejection(9), 20);
}

/// Returns the history after a file of 20 cases and 1000 bytes is rejected and its halves run.
RunHistory reject_one_file(std::size_t compiled_count, std::size_t compiled_size) {
  RunHistory history{.rejection_count = 10};
  ExecutionResult compiled{.source_size = compiled_size};
  compiled.output = {.has_started = true};
  compiled.output.finished_cases.resize(compiled_count);
  BatchScheduler(compiled_count, history, {}).record_result(compiled);
  BatchScheduler scheduler(20, history, {});
  const ExecutionResult rejected{.termination = {ProcessTermination::Kind::exit, 1},
                                 .diagnostic = "internal compiler error",
                                 .source_size = 1000};
  for (const ExecutionResult& result : {rejected, rejected, compiled, compiled})
    scheduler.record_result(result);
  EXPECT_EQ(scheduler.take_results().size(), 20U);
  return history;
}

TEST(BatchScheduler, RejectionIsNoSizeLimitIfAMuchLargerFileHasCompiled) {
  EXPECT_EQ(reject_one_file(40, 2000).abnormal_terminations.size(), 1U);
  EXPECT_FALSE(reject_one_file(40, 2000).size_limit);
  for (const RunHistory& history : {reject_one_file(39, 2000), reject_one_file(40, 1999)}) {
    EXPECT_TRUE(history.abnormal_terminations.empty());
    EXPECT_TRUE(history.size_limit);
  }
}

}  // namespace
}  // namespace growcheck::test
