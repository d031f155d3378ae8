// The `check` and `vectors` commands on adapters, baselines and vector files.
#include <csignal>

#include "support/command_test.hpp"

namespace growcheck::test {
namespace {

using CheckCommand = CommandTest;
using Vectors = CommandTest;

const std::string go1_17 = " -- growcheck serve --go 1.17";
const std::string go1_18 = " -- growcheck serve --go 1.18";

TEST_F(CheckCommand, PassesTheRightReleaseAndStatesCoverage) {
  EXPECT_TRUE(contains(get_output("growcheck check --go 1.18" + go1_18),
                       "arrays up to 256 TiB and overflow (go1.18/amd64 at level exact, seed "
                       "1)\nThat covers capacities alone"));
  const std::string bounded = get_output("growcheck check --go 1.18 --max-bytes 1048576" + go1_18);
  EXPECT_TRUE(contains(bounded, "arrays up to 1 MiB and no overflow"));
  EXPECT_TRUE(contains(bounded, "Highest level met: none"));
  const auto report = get_json("growcheck check --go 1.18 --json --max-bytes unlimited" + go1_18);
  EXPECT_EQ(report.at("verdict"), "conforms");
  EXPECT_EQ(report.at("evidence"), "sampled");
  EXPECT_GT(report.at("asked"), 10'000);
  EXPECT_EQ(report.at("skipped"), 0);
  EXPECT_EQ(report.at("counterexample"), nullptr);
  EXPECT_EQ(report.at("diagnosis"), nullptr);
  EXPECT_GT(report.at("kinds").at("overflow").at("asked"), 0);
}

TEST_F(CheckCommand, FailsAnotherReleaseUnlessTheLevelAllowsIt) {
  const auto report = get_json("growcheck check --go 1.18 --json" + go1_17, 1);
  EXPECT_EQ(report.at("verdict"), "differs");
  EXPECT_EQ(report.at("counterexample"), nlohmann::json::parse(R"({"go": "1.18", "arch": "amd64",
      "size": "1", "ptrs": "0", "len": "289", "cap": "289", "add": "1", "expected": "576", "got": "640"})"));
  EXPECT_TRUE(contains(report.at("diagnosis"), "behaves like go1.17"));
  get_output("growcheck check --go 1.18 --level amortized" + go1_17);
}

TEST_F(CheckCommand, ReplayCommandsPrintBothResults) {
  sh.write("it's $HOME", "growcheck serve --go 1.17");
  get_output("growcheck check --go 1.18 -- sh " + quote_argument("it's $HOME") + " >report", 1);
  EXPECT_EQ(get_output("sed -n 's/^replay://p' report | sh"), "640\n");
  EXPECT_EQ(get_output("sed -n 's/--explain//p' report | sh"), "576\n");
}

TEST_F(CheckCommand, BaselineDetectsAChange) {
  get_output("growcheck check --go 1.18 --save saved.csv" + go1_17, 1);
  get_output("growcheck check --against saved.csv" + go1_17);
  EXPECT_TRUE(contains(get_output("growcheck check --against saved.csv" + go1_18, 1), "found on:"));
  get_output("growcheck check --file saved.csv", 1);
  get_output("growcheck check --file saved.csv --go 1.17");
  EXPECT_TRUE(contains(get_output("growcheck identify --file saved.csv"), "go1.16-go1.17"));
}

TEST_F(CheckCommand, BaselineDoesNotOverstateCoverage) {
  get_output("growcheck check --go 1.18 --max-bytes 8192 --cases 0 --save saved.csv" + go1_17, 1);
  const std::string against = "growcheck check --against saved.csv ";
  get_output(against + "--level amortized" + go1_17);
  EXPECT_TRUE(contains(get_output(against + "--level exact" + go1_17, 1), "at level exact"));
  EXPECT_TRUE(fails_with(against + "--overflow" + go1_17, 2, "no result of the kind overflow"));
  EXPECT_TRUE(fails_with("growcheck check --file saved.csv --go 1.17 --overflow", 2,
                         "no result of the kind overflow"));
  EXPECT_TRUE(contains(sh(against + "--seed 2" + go1_17).err, "no effect"));
}

TEST_F(CheckCommand, ANewSkipIsAChange) {
  sh.write("saved.csv", "size,ptrs,len,cap,add,result\n8,0,0,0,1,1\n");
  EXPECT_TRUE(contains(
      get_output("growcheck check --go 1.18 --against saved.csv -- sed -u 's/.*/skip/'", 1),
      "1 of 1 results changed"));
}

TEST_F(CheckCommand, AbortedRunKeepsTheBaseline) {
  const std::string old = "size,ptrs,len,cap,add,result\n8,0,0,0,1,1\n";
  sh.write("saved.csv", old);
  EXPECT_TRUE(fails_with("growcheck check --go 1.18 --save saved.csv -- false", 3, "status 1"));
  EXPECT_EQ(get_output("ls; cat saved.csv"), "saved.csv\n" + old);
}

TEST_F(CheckCommand, SaveOverwritesOnlyAVectorFile) {
  sh.write("adapter.sh", "growcheck serve --go 1.18\n");
  EXPECT_TRUE(fails_with("growcheck check --go 1.18 --save adapter.sh -- sh adapter.sh", 2,
                         "is not a vector file"));
  EXPECT_TRUE(
      fails_with("growcheck check --go 1.18 --save --overflow" + go1_18, 2, "not the option"));
  get_output("growcheck check --go 1.18 --save a.csv -- sh -c 'kill $PPID; sleep 9'; exit $?",
             128 + SIGTERM);
  EXPECT_EQ(get_output("ls; cat adapter.sh"), "adapter.sh\ngrowcheck serve --go 1.18\n");
}

TEST_F(CheckCommand, BaselineOfAnAllocatorReplays) {
  const std::string allocator =
      " -- sh -c \"sed -E -u '/^append 8 0 [0-9]{12,} /Q' | growcheck serve --go 1.18\"";
  const std::string check = "growcheck check --json ";
  const auto live = get_json(
      check + "--go 1.18 --exclude size-class,fits --cases 0 --save saved.csv" + allocator);
  EXPECT_EQ(live.at("reach").at("bytes"), "67108864");
  EXPECT_EQ(live.at("stops").size(), 1U);
  EXPECT_EQ(get_json(check + "--against saved.csv" + allocator).at("reach"), live.at("reach"));
  EXPECT_EQ(get_json(check + "--file saved.csv").at("reach"), live.at("reach"));
}

TEST_F(CheckCommand, OutOfMemoryPanicIsReported) {
  const auto report = get_json("growcheck check --go 1.11 --json -- growcheck serve --go 1.10");
  EXPECT_EQ(report.at("reach").at("bytes"), "67108864");
  EXPECT_TRUE(contains(report.at("stops").at(0), "panicked on"));
}

TEST_F(CheckCommand, ExclusionsAreCountedAndCannotRemoveEveryGrowth) {
  const std::string check = "growcheck check --go 1.22 --json --cases 0 --exclude ";
  const auto report =
      get_json(check + "big-jump,doubling,loop,size-class,page,pointers" + go1_17, 3);
  EXPECT_TRUE(contains(report.at("problem"), "insufficient coverage"));
  EXPECT_GT(report.at("excluded_cases"), 10'000);
  EXPECT_EQ(report.at("counts").at("discarded"), report.at("excluded_cases"));
  get_output("growcheck vectors --go 1.22 --brief >v.csv");
  EXPECT_TRUE(
      fails_with("growcheck check --file v.csv --exclude size-class,page", 3, "insufficient"));
  EXPECT_TRUE(fails_with("growcheck check --against v.csv --exclude size-class,page" + go1_17, 3,
                         "insufficient"));
}

TEST_F(CheckCommand, CrashOnAnInputSkippedInTheBaselineIsNoPass) {
  sh.write("saved.csv", "size,ptrs,len,cap,add,result\n8,0,0,0,1,1\n8,0,9000000,9000000,1,skip\n");
  EXPECT_TRUE(fails_with("growcheck check --go 1.18 --against saved.csv -- sed -u '2Q; s/.*/1/'", 3,
                         "stopped early"));
}

TEST_F(CheckCommand, ARangeOfReleasesIsNotReadAsItsFirst) {
  EXPECT_TRUE(fails_with("growcheck check --go go1.18-go1.26" + go1_18, 2, "was given 9 targets"));
}

TEST_F(Vectors, MeetALevelOnlyIfComplete) {
  const std::string check = " | growcheck check --json --file -";
  get_output("growcheck vectors --go 1.22 --overflow --cases 0 >v.csv");
  EXPECT_EQ(get_json("(head -2 v.csv; tail -n +3 v.csv | sort)" + check).at("highest_level_met"),
            "exact");
  EXPECT_EQ(get_json("growcheck vectors --go 1.22 --brief" + check).at("reach").at("element_types"),
            25);
  EXPECT_EQ(get_json("tail -n +2 v.csv" + check).at("highest_level_met"), nullptr);
  EXPECT_EQ(get_json("growcheck vectors --go 1.22 --max-bytes 1" + check).at("highest_level_met"),
            nullptr);
  EXPECT_TRUE(
      contains(get_json("sed '3,$s/.*/go1.22,amd64,8,0,0,0,1,1/' v.csv" + check, 2).at("problem"),
               "do not match the file's checksum"));
}

// Version 0.1 wrote these files.
TEST_F(Vectors, FromEarlierReleasesLoadCompletely) {
  const std::filesystem::path directory = source_dir / "tests/props/conformance/formats/released";
  EXPECT_EQ(get_json("growcheck check --json --file " + quote_argument(directory / "vectors.csv"))
                .at("asked"),
            130);
  EXPECT_EQ(get_json("growcheck check --json --against " + quote_argument(directory / "saved.csv") +
                     go1_18)
                .at("asked"),
            270);
}

TEST_F(Vectors, PassUnlessModifiedOrTruncated) {
  get_output("growcheck vectors --go 1.20 --arch 386 --max-bytes unlimited >v.csv");
  get_output("growcheck check --file - <v.csv");
  EXPECT_EQ(get_json("sed '5000s/$/0/' v.csv | growcheck check --json --file -", 1)
                .at("counterexample")
                .at("line"),
            5000);
  EXPECT_TRUE(fails_with("head -n 100 v.csv | growcheck check --file -", 2,
                         "line 100: the file is truncated"));
  EXPECT_TRUE(fails_with("sed '3,$s/[^,]*$/skip/' v.csv | growcheck check --file -", 3,
                         "skipped every test case"));
  EXPECT_TRUE(fails_with("growcheck vectors --go 1.20 --questions | growcheck check --file -", 2,
                         "no `result`"));
}

// Users keep vectors and their checksums, so a change to the test cases belongs in the changelog.
TEST_F(Vectors, AreTheSameBytesForTheSameSeed) {
  EXPECT_EQ(get_output("growcheck vectors --go 1.18 --seed 7 | cksum"), "398802192 2390008\n");
  EXPECT_NE(get_output("growcheck vectors --go 1.18 --seed 8"),
            get_output("growcheck vectors --go 1.18 --seed 7"));
}

TEST_F(Vectors, GoProgramLimitsItsElementTypeCount) {
  const std::string program = "growcheck vectors --go 1.18 --format go --cases 100000";
  EXPECT_LT(std::stoi(get_output(program + " | grep -c '^func grow'")), 4000);
}

TEST_F(Vectors, HaveTheSameRowsInEachFormat) {
  const std::string vectors = "growcheck vectors --go 1.18 --max-bytes 64 --cases 10 ";
  const auto rows = get_json(vectors + "--format json");
  EXPECT_TRUE(contains(get_output(vectors), "rows=" + std::to_string(rows.size()) + ' '));
  EXPECT_TRUE(get_output(vectors).ends_with(rows.back().at("add").get<std::string>() + ',' +
                                            rows.back().at("result").get<std::string>() + '\n'));
  const std::string program = get_output(vectors + "--format go");
  EXPECT_TRUE(contains(program, "rows=" + std::to_string(rows.size()) + ' '));
  EXPECT_FALSE(contains(program, "import"));
}

}  // namespace
}  // namespace growcheck::test
