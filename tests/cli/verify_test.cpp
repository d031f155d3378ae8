#include "props/catalogue/catalogue.hpp"
#include "support/command_test.hpp"

namespace growcheck::test {
namespace {

using Verify = CommandTest;

TEST_F(Verify, JsonHasEveryPropertyOnTheDefaultReleases) {
  const auto cells = get_json("growcheck verify --json");
  ASSERT_EQ(cells.size(), 2 * get_catalogue().size());
  for (const auto& cell : cells) {
    EXPECT_EQ(cell.at("arch"), "amd64");
    EXPECT_EQ(cell.at("evidence"), "sampled");
    EXPECT_EQ(cell.at("counterexample").is_null(), cell.at("verdict") != "refuted");
    EXPECT_TRUE(cell.at("verdict") == "refuted" || cell.at("cases") >= 10'000) << cell;
  }
}

TEST_F(Verify, JsonInputsAreStrings) {
  const auto cells = get_json("growcheck verify monotonic-to-limit --json");
  EXPECT_EQ(cells.at(0).at("go"), "1.17");
  EXPECT_EQ(cells.at(0).at("counterexample").at("cap"), "1023");
  EXPECT_EQ(cells.at(1).at("go"), "1.18");
  EXPECT_EQ(cells.at(1).at("counterexample").at("cap"), "4611686018427387903");
}

TEST_F(Verify, ShowsAllReleasesAsRanges) {
  EXPECT_TRUE(contains(get_output("growcheck verify monotonic --go all"),
                       "go1.8-go1.17       go1.18-go1.27"));
  EXPECT_EQ(get_json("growcheck verify monotonic --go all --json").size(),
            newest_release.minor - 7);
}

TEST_F(Verify, ListsMainClaimsFirstAndAbbreviatesLargeNumbers) {
  const std::string table = get_output("growcheck verify --all --cases 2000");
  EXPECT_TRUE(contains(table, "The main claims\n---------------\ncovers-needed"));
  EXPECT_TRUE(contains(table, "go1.18: cap=2^62-1: 2^62-1 -> 5*2^60+190, 2^62 -> 2^62+1\n"));
  EXPECT_TRUE(contains(table, "A refuted claim is a finding about Go."));
}

TEST_F(Verify, SuggestsTheNearestPropertyName) {
  EXPECT_TRUE(fails_with("growcheck verify monotnic", 2, "the nearest is monotonic\n"));
  EXPECT_TRUE(fails_with("growcheck verify falls-back", 2, "the nearest is overflow-falls-back\n"));
}

TEST_F(Verify, ShowsSourceBesideTheRelease) {
  if (sh("go version").status != 0) GTEST_SKIP() << "there is no go";
  sh.write("exact.go", "package p\nfunc nextslicecap(newLen, oldCap int) int { return newLen }\n");
  const auto cells = get_json("growcheck verify factor-bounds --source exact.go --json", 1);
  ASSERT_EQ(cells.size(), 2U);
  EXPECT_EQ(cells[0].at("go"), "1.27");
  EXPECT_EQ(cells[0].at("verdict"), "holds");
  EXPECT_EQ(cells[1].at("go"), "source");
  EXPECT_EQ(cells[1].at("worse"), true);
  EXPECT_EQ(cells[1].at("counterexample").at("cap"), "8");
}

TEST_F(Verify, FailsOnAnInconclusiveRun) {
  EXPECT_TRUE(
      contains(get_output("growcheck verify covers-needed --cases 10", 1), "inconclusive !\n"));
  EXPECT_TRUE(
      contains(get_output("growcheck verify smooth --go 1.18 --cases 10 --seed 42", 1),
               "replay: growcheck verify smooth --go 1.18 --arch amd64 --seed 42 --cases 10\n"));
}

TEST_F(Verify, ProvesOrNamesTheMissingPackage) {
  const std::string prove = "growcheck verify monotonic --go 1.18 --prove";
  if constexpr (GROWCHECK_HAS_Z3 != 0) {
    EXPECT_TRUE(contains(get_output(prove), "holds (proved)"));
  } else {
    EXPECT_TRUE(fails_with(prove, 2, "libz3-dev"));
  }
}

TEST_F(Verify, DefaultOutputFitsOneScreen) {
  const std::string summary = get_output("growcheck verify");
  EXPECT_LE(std::ranges::count(summary, '\n'), 40);
  std::istringstream lines(summary);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 100U) << line;
  for (const char* expected : {"\nmonotonic ", "1023 -> 2046", "Not shown: ", "--all", "--prove"}) {
    EXPECT_TRUE(contains(summary, expected));
  }
}

TEST_F(Verify, NoStackBufferClaimHoldsBeforeGo125) {
  int buffer_cells = 0;
  for (const auto& cell : get_json("growcheck verify --go 1.24 --cases 2000 --json")) {
    const bool is_about_buffers =
        find_property(cell.at("property").get<std::string>()).section.starts_with("Stack buffers");
    EXPECT_EQ(cell.at("verdict") == "not-applicable", is_about_buffers) << cell;
    buffer_cells += is_about_buffers ? 1 : 0;
  }
  EXPECT_EQ(buffer_cells, 5);
}

TEST_F(Verify, TimeoutMakesAProofInconclusive) {
  if constexpr (GROWCHECK_HAS_Z3 == 0) GTEST_SKIP() << "built without Z3";
  EXPECT_TRUE(
      contains(get_output("growcheck verify matches-oracle --go 1.22 --prove --timeout 0.001", 1),
               "did not finish in 0.001 s of CPU time"));
}

}  // namespace
}  // namespace growcheck::test
