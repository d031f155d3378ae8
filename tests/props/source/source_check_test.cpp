// The verdict policy of `check --source`.
#include "props/conformance/checks/source_check.hpp"

#include <gtest/gtest.h>

namespace growcheck::test {
namespace {

TEST(SummarizeProofs, PassesOnlyIfEveryFunctionIsProved) {
  const source::EquivalenceResult proved{.function = "growslice", .path_count = 5};
  const source::EquivalenceResult incomplete{.function = "moveSlice",
                                             .incomplete_reason = "timeout"};
  const source::EquivalenceResult different{.function = "growsliceBuf",
                                            .difference = {{{1, false, 0, 0, 33}, "48", "33"}}};
  const Target release{go1(26)};

  EXPECT_EQ(summarize_proofs({proved}, release).get_exit_status(), 0);
  EXPECT_EQ(summarize_proofs({}, release).get_exit_status(), 3);
  EXPECT_EQ(summarize_proofs({proved, incomplete}, release).get_exit_status(), 3);
  EXPECT_EQ(summarize_proofs({proved, incomplete}, release).find_problem(), "moveSlice: timeout");

  const CheckReport report = summarize_proofs({proved, incomplete, different}, release);
  EXPECT_EQ(report.get_exit_status(), 1);
  EXPECT_EQ(report.counts, (CaseCounts{.passed = 1, .failed = 1, .not_run = 1}));
  EXPECT_EQ(build_report_json(report).at("counterexample").at("function"), "growsliceBuf");
}

}  // namespace
}  // namespace growcheck::test
