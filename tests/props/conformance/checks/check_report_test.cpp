// The verdict policy and the JSON that all checks share.
#include "props/conformance/checks/check_report.hpp"

#include <gtest/gtest.h>

namespace growcheck {
namespace {

TEST(CheckReport, PassNeedsPositiveEvidence) {
  EXPECT_EQ(CheckReport().get_exit_status(), 3);
  EXPECT_EQ((CheckReport{.counts = {.discarded = 9}, .min_passed = 0}.get_exit_status()), 3);
  EXPECT_EQ((CheckReport{.counts = {.passed = 9}, .min_passed = 10}.get_exit_status()), 3);
  EXPECT_EQ((CheckReport{.counts = {.passed = 9, .not_run = 1}}.get_exit_status()), 3);
  EXPECT_EQ((CheckReport{.counts = {.passed = 9}, .problems = {"SIGSEGV"}}.get_exit_status()), 3);
  EXPECT_EQ((CheckReport{.counts = {.passed = 9, .discarded = 1}}.get_exit_status()), 0);
}

TEST(CheckReport, FailureTakesPrecedenceOverProblem) {
  const CheckReport report{.counts = {.failed = 1, .not_run = 5}, .problems = {"timeout"}};
  EXPECT_EQ(report.get_exit_status(), 1);
  EXPECT_EQ(report.find_problem(), "timeout");
}

TEST(CheckReport, RejectedProgramIsInconclusive) {
  CheckReport report{.counts = {.passed = 9}, .failures = {{"contents", "p", "1", "2"}}};
  EXPECT_EQ(report.get_verdict(), Conformance::differs);
  report.failures[0].ran = false;
  EXPECT_EQ(report.get_verdict(), Conformance::broken);
}

TEST(CheckReport, DetailsCannotOverrideCommonJsonFields) {
  const CheckReport report{.counts = {1, 2, 3, 4},
                           .failures = {{"contents", "p", "1", "2"}},
                           .details = {{"verdict", "conforms"}, {"appends", 7}}};
  EXPECT_EQ(build_report_json(report), Json::parse(R"({
    "verdict": "differs", "evidence": "sampled", "problem": null,
    "counts": {"total": 10, "passed": 1, "failed": 2, "not_run": 3, "discarded": 4},
    "failures": [{"kind": "contents", "program": "p", "expected": "1", "got": "2", "ran": true}],
    "appends": 7})"));
}

TEST(CheckReport, UnfinishedProofHasNoEvidence) {
  const Json json = build_report_json({.evidence = CheckEvidence::proved, .problems = {"timeout"}});
  EXPECT_EQ(json["verdict"], "inconclusive");
  EXPECT_TRUE(json["evidence"].is_null());
  EXPECT_EQ(json["problem"], "timeout");
}

}  // namespace
}  // namespace growcheck
