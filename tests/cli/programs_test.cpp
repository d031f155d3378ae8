// check --programs on Debian's go and yaegi, and on go behind a fault-injecting script.
#include <csignal>

#include "support/programs_fixture.hpp"

namespace growcheck::test {
namespace {

TEST_F(Programs, GoPassesAndReportsCoverage) {
  const std::string report = get_output(check("-- go run {}"));
  EXPECT_TRUE(report.starts_with("conforms: 300 sampled programs")) << report;
  EXPECT_TRUE(contains(report, "arrays up to 128 KiB, with overflow of the length"));
  EXPECT_TRUE(contains(report, "Highest level met: formula"));
}

TEST_F(Programs, YaegiFailuresHaveShortReproducersThatPassOnGo) {
  const auto report =
      get_json("growcheck check --go 1.19 --level spec --programs --cases 600 --json" +
                   basic_features_only + "-- yaegi run",
               1);
  EXPECT_TRUE(get_failure_kinds(report).contains("operands-first")) << report;
  EXPECT_EQ(report.at("highest_level_met"), nullptr);
  for (const auto& failure : report.at("failures")) {
    const std::string program = failure.at("program");
    EXPECT_LE(std::count(program.begin(), program.end(), '\n'), 25) << program;
    sh.write("bug.go", program);
    const std::string right = get_output("go run bug.go 2>&1");
    EXPECT_EQ(right.empty() ? "no output\n" : right,
              failure.at("expected").get<std::string>() + '\n');
    EXPECT_NE(sh("yaegi run bug.go 2>&1").out, right) << program;
  }
}

TEST_F(Programs, FormWithoutResultsIsNotReportedAsEqual) {
  const auto report =
      get_json(format_script_command(R"(sed -i '/^func grow.*by/a return' "$1")", "--json"), 3);
  EXPECT_EQ(report.at("forms"), "in append(s, t...) alone");
}

TEST_F(Programs, DiagnosesCapacitiesOfAnotherRelease) {
  const auto report =
      get_json("growcheck check --go 1.17 --programs --cases 0 --json -- go run", 1);
  EXPECT_EQ(get_failure_kinds(report), KindNames{"capacity"});
  EXPECT_TRUE(contains(report.at("diagnosis"), "behaves like go1."));
}

TEST_F(Programs, PassesWithExtraOutputAndAFileSizeLimit) {
  get_output(format_script_command(R"(echo starting; echo 7 >&2; printf 'no line end'
[ $(grep -c '^func program' "$1") -gt 40 ] && { echo too many functions; exit 1; })"));
}

TEST_F(Programs, FileSizeLimitDoesNotHideACrashWithTheSameStatus) {
  const std::string script = R"(count=$(grep -c '^func program' "$1")
[ $count -gt 60 ] && { echo error: too many functions; exit 1; }
[ $count -gt 20 ] && ! grep -q 'frameIndex > 0' "$1" && { echo error: crash; exit 1; })";
  const auto report = get_json(format_script_command(script, "--json --exclude capacity"), 3);
  EXPECT_TRUE(contains(report.at("problem"), "error: crash"));
  EXPECT_TRUE(contains(report.at("file_size_limit"), "too many functions"));
}

TEST_F(Programs, MergedStreamsShowEachFailureOnce) {
  const std::string command = format_script_command(R"(sed -i 's/copy(/1 + copy(/' "$1")",
                                                    "--time-limit 600 --exclude capacity");
  const std::string log = get_output(command + " 2>&1", 1);
  EXPECT_TRUE(contains(log, ": printed above"));
  EXPECT_LT(log.rfind("package main"), log.find("differs: "));
}

TEST_F(Programs, LogOnTheOtherStreamDoesNotSplitLines) {
  sh.write("run.sh", "while sleep 0.001; do echo 7; done & exec go run \"$1\"");
  get_output(check("--exclude capacity -- sh run.sh"));
}

TEST_F(Programs, ACrashIsReducedToItsOperation) {
  const std::string script =
      R"(sed -i -e 's/^.*copy(/os.Exit(9)\n&/' -e '1a import "os"' -e '$a var _ = os.Args' "$1")";
  const auto crash = get_json(format_script_command(script, "--json --exclude capacity"), 1);
  EXPECT_EQ(get_failure_kinds(crash), KindNames{"copy"});
  EXPECT_TRUE(contains(crash.at("failures").at(0).at("got"), "crash"));
}

TEST_F(Programs, ACrashThatNoSingleProgramCausesIsNoPass) {
  const std::string out_of_gas = R"(sed -i 's/^\trun(program40)/\tpanic("out of gas")/' "$1")";
  EXPECT_TRUE(contains(
      get_json(format_script_command(out_of_gas, "--json --exclude capacity"), 3).at("problem"),
      "--exclude many-programs"));
  get_output(format_script_command(out_of_gas, "--exclude capacity,many-programs"));
}

TEST_F(Programs, ARequiredOverflowIsNoPassWithoutZeroSizeElements) {
  EXPECT_TRUE(contains(get_json(format_script_command("", "--json --overflow"), 3).at("problem"),
                       "overflow"));
}

TEST_F(Programs, ABaselineOfVersion020StillPasses) {
  const std::string baseline =
      quote_argument(source_dir / "tests/props/conformance/formats/released/programs-0.2.0.csv");
  const auto report =
      get_json("growcheck check --programs --json --against " + baseline + " -- yaegi run");
  const auto excluded = report.at("excluded").get<KindNames>();
  for (const char* kind : {"operands-first", "slice-as-element", "nil-as-element", "defer"})
    EXPECT_TRUE(excluded.contains(kind)) << kind;
  for (const char* kind : {"overlap", "long-slices", "range", "local-slices"})
    EXPECT_FALSE(excluded.contains(kind)) << kind;
  EXPECT_EQ(report.at("asked"), 569);
}

TEST_F(Programs, FeatureThatStopsCompilingAfterTheBaselineIsNoPass) {
  const FeatureSet excluded = (get_advanced_features() | Feature::functions) -
                              FeatureSet{Feature::named_results, Feature::methods};
  sh.write("run.sh", R"(grep -qE "$1" "$2" && { echo error >&2; exit 1; }; exec yaegi run "$2")");
  get_output(check("--level spec --exclude operands-first,slice-as-element,nil-as-element," +
                   join(excluded.get_names(), ",") + " --save known.csv -- sh run.sh probeResult"));
  const auto report = get_json(
      "growcheck check --programs --json --against known.csv -- sh run.sh 'probe(Result|Type)'", 3);
  EXPECT_EQ(report.at("problem"), "no longer supported since the baseline: methods");
}

TEST_F(Programs, ASignalPrintsAPartialReport) {
  const std::string script = R"([ $(grep -c '^func program' "$1") -gt 50 ] && kill -TERM $PPID)";
  const auto report = get_json(
      format_script_command(script, "--json --time-limit 600") + "; exit $?", 128 + SIGTERM);
  EXPECT_EQ(report.at("verdict"), "broken");
  EXPECT_TRUE(contains(report.at("problem"), "interrupted"));
}

using AnyCommand = CommandTest;

TEST_F(AnyCommand, ThatPrintsNothingIsNoPass) {
  for (const std::string command : {"true", "cat", "no-such-program"}) {
    EXPECT_EQ(
        get_json("growcheck check --go 1.19 --programs --json -- " + command, 3).at("verdict"),
        "broken");
  }
  for (const std::string option : {"--exclude overlap", "--jobs 2", "--time-limit 1"})
    EXPECT_TRUE(fails_with("growcheck check --go 1.19 " + option + " -- true", 2, "--programs"));
  EXPECT_TRUE(fails_with("growcheck check --go 1.19 --programs --max-bytes unlimited -- true", 2,
                         "allocate their arrays"));
}

TEST_F(AnyCommand, RejectsABaselineWithUnallocatableArrays) {
  get_output("growcheck check --go 1.19 --cases 0 --save saved.csv -- growcheck serve --go 1.19");
  EXPECT_TRUE(
      fails_with("growcheck check --programs --against saved.csv -- true", 2, "more than 64 MiB"));
}

TEST_F(AnyCommand, LeavesNoFileAndNoProcessAfterASignal) {
  sh.write("run.sh",
           "touch \"$TMPDIR/temp_file\"; sleep 600 & echo $! >child; kill -TERM $PPID; wait");
  get_output(
      "mkdir tmp; TMPDIR=$PWD/tmp growcheck check --go 1.19 --programs -- sh run.sh; exit $?",
      128 + SIGTERM);
  EXPECT_EQ(get_output("ls -A tmp"), "");
  EXPECT_NE(sh("kill -0 " + sh.read("child")).status, 0);
}

}  // namespace
}  // namespace growcheck::test
