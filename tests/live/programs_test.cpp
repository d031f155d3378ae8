// check --programs on real toolchains.
#include "props/util/target_names.hpp"
#include "props/util/text.hpp"
#include "support/programs_fixture.hpp"
#include "support/settings.hpp"
#include "support/targets.hpp"

namespace growcheck::test {
namespace {

TEST_F(Programs, SavedFaultsPassAndANewOneDoesNot) {
  get_output(check(basic_features_only + "--save saved.csv -- yaegi run"), 1);
  get_output("growcheck check --file saved.csv --level spec");
  const std::string against =
      "growcheck check --programs --json --against saved.csv" + basic_features_only;
  get_output(against + "-- yaegi run");
  get_output(
      against + "--level spec --exclude capacity,slice-as-element,nil-as-element -- yaegi run", 1);
  sh.write("run.sh", R"(sed -i 's/copy(/1 + copy(/' "$1"; yaegi run "$1")");
  EXPECT_TRUE(
      get_failure_kinds(get_json(against + "--exclude capacity -- sh run.sh", 1)).contains("copy"));
}

TEST_F(Programs, AFormWithOtherCapacitiesIsNamed) {
  const std::string script =
      R"(sed -i 's/append(s\([0-9p]*\), t[0-9p]*\[0\])/append(append(s\1, t\1[0]), t\1[0])/' "$1")";
  sh.write("run.sh", script + "\nexec go run \"$1\"");
  const auto report = get_json(check("--json --save saved.csv -- sh run.sh"), 1);
  EXPECT_EQ(get_failure_kinds(report), KindNames{"listed-capacity"});
  EXPECT_TRUE(contains(report.at("forms"), "append(s, x, y), which differs"));
  EXPECT_TRUE(contains(get_output("growcheck check --programs --against saved.csv -- sh run.sh"),
                       "which differs from the other form"));
  EXPECT_EQ(get_failure_kinds(
                get_json("growcheck check --programs --json --against saved.csv -- go run", 1)),
            KindNames{"listed-capacity"});
}

TEST_F(Programs, IdentifyNamesTheReleaseAndTheWordSize) {
  const auto fits = get_json("growcheck identify --programs --json -- go run").at("fits");
  ASSERT_FALSE(fits.empty());
  get_output("growcheck check --programs --cases 0 --go " +
             fits.at(0).at("go").at(0).get<std::string>() + " -- go run");
  for (const auto& fit : fits) EXPECT_EQ(fit.at("word_bits"), 8 * sizeof(void*));
}

TEST_F(Programs, CompileErrorIsNoPassUnlessExcluded) {
  const std::string picky =
      R"(grep -q '^type .* struct' "$1" && { echo error: no structs here; exit 1; })";
  const auto report = get_json(format_script_command(picky, "--json --exclude capacity"), 3);
  EXPECT_EQ(get_failure_kinds(report), KindNames{"structs"});
  EXPECT_TRUE(contains(report.at("failures").at(0).at("got"), "no structs here"));
  get_output(format_script_command(picky, "--exclude structs,capacity"));
}

TEST_F(Programs, AnOverflowThatNeverReachesAppendIsASkip) {
  const std::string script =
      R"(sed -i 's/^\tt0 = make/\tif add > 1<<40 { panic("makeslice") }\n&/' "$1")";
  sh.write("run.sh", script + "\nexec go run \"$1\"");
  const std::string command = "growcheck check --go 1.19 --programs --cases 0 --level spec --json ";
  EXPECT_EQ(get_json(command + "-- sh run.sh").at("reach").at("overflow"), "none");
  EXPECT_TRUE(contains(get_json(command + "--overflow -- sh run.sh", 3).at("problem"), "overflow"));
}

TEST_F(Programs, ExclusionsAreSavedInTheBaseline) {
  const std::string known =
      basic_features_only +
      "--level spec --exclude operands-first,slice-as-element,nil-as-element,";
  for (const std::string excluded : {"capacity", "listed-capacity", "spread-capacity"}) {
    get_output("touch saved.csv; chmod 600 saved.csv; " +
               check(known + excluded + " --max-bytes 64 --save saved.csv -- yaegi run"));
    EXPECT_EQ(get_output("stat -c %a saved.csv"), "600\n");
    const auto report =
        get_json("growcheck check --programs --json --against saved.csv -- yaegi run");
    EXPECT_EQ(report.at("excluded").back(), excluded);
    EXPECT_GT(report.at("restricted_fraction"), 0);
  }
}

TEST_F(Programs, FixedFailuresAreReportedAndReproducersAreWritten) {
  const auto saved = get_json(
      check(basic_features_only +
            "--json --exclude capacity --save saved.csv --output-directory out/bugs -- yaegi run"),
      1);
  EXPECT_EQ(get_output("go run out/bugs/operands-first-1.go 2>&1"),
            sh.read("out/bugs/operands-first-1.expected"));
  const auto fixed =
      get_json("growcheck check --programs --json --jobs 2 --against saved.csv -- go run");
  EXPECT_EQ(fixed.at("fixed_failures").size(), saved.at("failures").size());
  // Only the saved exclusions restrict the programs, and no fixed failure does.
  const auto without_baseline =
      get_json(check(basic_features_only + "--json --exclude capacity -- go run"));
  EXPECT_EQ(fixed.at("restricted_fraction"), without_baseline.at("restricted_fraction"));
}

class RealPrograms : public CommandTest {
 protected:
  nlohmann::json report(Target target, const std::string& options, int status) const {
    return get_json(
        str_cat("export GOROOT=$(", quote_argument(source_dir / "reference/toolchains.py"), ' ',
                format_version(target.release), ") GOARCH=", to_string(target.arch),
                " CGO_ENABLED=0 GOFLAGS= GOTOOLCHAIN=local\n"
                "growcheck check --programs --json --go ",
                format_version(target.release), " --seed ", get_settings().seed, ' ', options,
                " -- \"$GOROOT/bin/go\" run"),
        status);
  }
};

/// Returns the option that excludes the kinds of the known bugs in `release`.
std::string exclude_known_bugs(Release release) {
  if (release == go1(8))
    return "--exclude named-elements,multi-value,operands-first,tuple-assignment";
  if (release.minor <= 12) return "--exclude named-elements,multi-value";
  if (release.minor <= 17) return "--exclude named-elements,array-pointer-conversions";
  if (release == go1(18)) return "--exclude array-pointer-conversions";
  if (release == go1(26)) return "--exclude tuple-assignment,range-function,range,element-address";
  return release == go1(27) ? "--exclude tuple-assignment,range-function" : "";
}

class ProgramsOn : public RealPrograms, public testing::WithParamInterface<Target> {};

TEST_P(ProgramsOn, HaveNoFalsePositive) {
  const std::string exclusions = exclude_known_bugs(GetParam().release);
  const auto passed = report(GetParam(), "--cases 300 " + exclusions, 0);
  EXPECT_EQ(passed.at("level"), "exact");
  // A run with excluded features establishes no level.
  EXPECT_EQ(passed.at("highest_level_agreed"),
            exclusions.empty() ? nlohmann::json("exact") : nlohmann::json());
  EXPECT_EQ(passed.at("targets").at(0), to_string(GetParam()));
}

std::vector<Target> get_targets_to_check(const std::vector<Release>& releases) {
  std::vector<Target> targets;
  for (const Release release : releases) {
    if (release == newest_release) targets.push_back({release, Arch::x86});
    if (release != go1(8)) targets.push_back({release});
  }
  return targets;
}

INSTANTIATE_TEST_SUITE_P(, ProgramsOn, testing::ValuesIn(get_targets_to_check(main_releases)));
INSTANTIATE_TEST_SUITE_P(Long, ProgramsOn,
                         testing::ValuesIn(get_targets_to_check(get_other_releases())));

TEST_F(RealPrograms, FindNothingInGo1Point8ButItsLateOperands) {
  report({go1(8)}, "--cases 300 " + exclude_known_bugs(go1(8)), 0);
}

TEST_F(RealPrograms, FindTheThreeMiscompilationsOfGo1Point26) {
  const auto kinds = get_failure_kinds(report({go1(26)}, "", 1));
  for (const char* kind : {"range", "element-address", "tuple-assignment"})
    EXPECT_TRUE(kinds.contains(kind)) << kind;
}

TEST_F(RealPrograms, LongFindTheMiscompiledTupleAssignmentOfGo1Point27) {
  EXPECT_TRUE(get_failure_kinds(report({go1(27)}, "", 1)).contains("tuple-assignment"));
}

TEST_F(RealPrograms, LongFindThatGo1Point17RejectsAStringOfNamedBytes) {
  EXPECT_EQ(get_failure_kinds(report(
                {go1(17)}, "--cases 4000 --exclude local-slices,array-pointer-conversions", 3)),
            std::set<std::string>{"named-elements"});
}

TEST_F(RealPrograms, LongFindNothingInGccgoButItsMissingPanic) {
  get_output("growcheck check --go 1.18 --programs --cases 300 --exclude panics -- go-12 run");
}

TEST_F(RealPrograms, LongReduceAHangToItsOperation) {
  sh.write("run.sh", R"(sed -i 's/^.*copy(/for {}\n&/' "$1"; exec go run "$1")");
  const auto failures = get_json(
                            "growcheck check --go 1.19 --programs --json --cases 300 --timeout 10 "
                            "--exclude capacity -- sh run.sh",
                            1)
                            .at("failures");
  ASSERT_FALSE(failures.empty());
  EXPECT_TRUE(contains(failures.at(0).at("program"), "copy("));
  EXPECT_TRUE(contains(failures.at(0).at("got"), "timeout"));
}

/// Runs the check on go1.22 behind a wrapper script, or with an edited runtime.
class ModifiedGo : public CommandTest {
 protected:
  /// In `script`, `$1` is the Go file and `go` is go1.22.
  nlohmann::json check_wrapper(const std::string& script, int status,
                               const std::string& options = "--exclude capacity") const {
    sh.write("run.sh", script);
    return get_json(
        str_cat(select_toolchain, "growcheck check --programs --json --go 1.22 --cases 300 ",
                options, " -- sh run.sh"),
        status);
  }

  /// Applies the sed script `edit` to runtime/slice.go in an overlay.
  nlohmann::json check_runtime_edit(const std::string& edit, int status,
                                    const std::string& options = "") const {
    sh.write("edit.sed", edit);
    get_output(select_toolchain + R"(source=$GOROOT/src/runtime/slice.go
sed -f edit.sed "$source" >slice.go && ! cmp -s "$source" slice.go &&
echo "{\"Replace\": {\"$source\": \"$PWD/slice.go\"}}" >overlay.json &&
echo 'package main; func main() {}' >empty.go && go run -overlay overlay.json empty.go)");
    return check_wrapper("exec go run -overlay overlay.json \"$1\"", status, options);
  }

  const std::string select_toolchain =
      str_cat("export GOROOT=$(", quote_argument(source_dir / "reference/toolchains.py"),
              " 1.22) CGO_ENABLED=0 GOFLAGS= GOTOOLCHAIN=local\nexport PATH=$GOROOT/bin:$PATH\n");
};

TEST_F(ModifiedGo, ThrowOnLengthOverflowFails) {
  const auto report = check_runtime_edit(
      R"(/if newLen < 0 {/,/}/ s/panic(errorString(\(.*\)))/throw(\1)/)", 1, "--level spec");
  EXPECT_TRUE(contains(report.at("failures").dump(), "fatal error: growslice: len out of range"));
}

TEST_F(ModifiedGo, MissingSizeLimitFailsLevelExactOnly) {
  const std::string edit = "s/if overflow || capmem > maxAlloc {/if overflow {/";
  const auto report = check_runtime_edit(edit, 1);
  EXPECT_TRUE(contains(report.at("failures").dump(), "out of memory"));
  EXPECT_EQ(report.at("highest_level_met"), "formula");
  check_runtime_edit(edit, 0, "--level formula");
}

TEST_F(ModifiedGo, ZeroedElementsOfLargeArraysFail) {
  const auto report = check_runtime_edit(
      "s/^\\tmemmove(p, oldPtr, lenmem)/if lenmem <= 32768 { memmove(p, oldPtr, lenmem) }/", 1);
  EXPECT_TRUE(contains(report.at("failures").dump(), "mark := 1"));
}

TEST_F(ModifiedGo, OneLostElementOfALargeArrayFails) {
  const auto report = check_runtime_edit(
      "s/^\\tmemmove(p, oldPtr, lenmem)/&; if lenmem > 32768 \\&\\& et.Size_ == 1 "
      "{ *(*byte)(add(p, 32767)) = 0 }/",
      1);
  EXPECT_TRUE(contains(report.at("failures").dump(), "s[32767]"));
}

TEST_F(ModifiedGo, WrongCapacityOfOneSmallGrowthFails) {
  check_runtime_edit(
      "s/^\\treturn slice{p, newLen, newcap}/if et.Size_ == 8 \\&\\& oldCap == 5 \\&\\& num == 3 "
      "{ newcap |= 1<<30 }\\n&/",
      1);
}

TEST_F(ModifiedGo, HangOnLengthOverflowIsInconclusive) {
  const auto report =
      check_runtime_edit("s/if newLen < 0 {/for newLen < 0 {}; &/", 3, "--timeout 10");
  EXPECT_TRUE(contains(report.at("problem"), "it hangs"));
}

TEST_F(ModifiedGo, LongBaselineAcceptsOnlyItsOwnFailuresOfCapacityPrograms) {
  const auto inject_statements = [](const std::string& statements) {
    return "s/^\\tmemmove(p, oldPtr, lenmem)/&; " + statements + "/\n";
  };
  const auto emit_large_array_fault = [](const std::string& size, const std::string& statement) {
    return str_cat("if et.Size_ == ", size, R"( \&\& oldCap == 40000\/)", size, "+1 { ", statement,
                   " };");
  };
  const std::string known =
      emit_large_array_fault("1", "*(*byte)(p) = 0") + emit_large_array_fault("4", "throw(\"x\")");
  EXPECT_EQ(check_runtime_edit(inject_statements(known), 1, "--level spec --save saved.csv")
                .at("failures")
                .size(),
            2U);
  const std::string against = "--against saved.csv";
  EXPECT_EQ(check_runtime_edit(inject_statements(known), 0, against).at("capacity_known_failures"),
            4);
  EXPECT_EQ(check_wrapper("exec go run \"$1\"", 0, against).at("capacity_fixed_failures"), 4);
  check_runtime_edit(inject_statements(known + emit_large_array_fault("8", "*(*byte)(p) = 0")), 1,
                     against);
  check_runtime_edit(
      inject_statements(known) + "s/if overflow || capmem > maxAlloc {/if overflow {/", 1, against);
}

TEST_F(ModifiedGo, MaxIntCapacityOfZeroSizeElementsMeetsLevelSpec) {
  check_runtime_edit("s/&zerobase), newLen, newLen}/\\&zerobase), newLen, 1<<63 - 1}/", 0,
                     "--level spec");
}

TEST_F(ModifiedGo, LongCrashAfterAHugeCapacityFailsLevelSpec) {
  const auto report = check_runtime_edit(
      "s/^\\treturn slice{p, newLen, newcap}/if et.Size_ == 8 \\&\\& oldCap == 5 "
      "{ newcap |= 1<<30 }\\n&/",
      1, "--level spec --exclude capacity");
  EXPECT_EQ(report.at("failures").at(0).at("symptom"), "crash");
}

TEST_F(ModifiedGo, LogsPrefixesAndPausesPass) {
  check_wrapper("while sleep 0.002; do echo 7 >&2; done & exec go run \"$1\"", 0);
  check_wrapper("go run \"$1\" 2>&1 | sed 's/^/[log] /'", 0);
  check_wrapper(R"(go run "$1" 2>&1 | awk '{ print; fflush() } NR == 50 { system("sleep 2") }')",
                0);
}

TEST_F(ModifiedGo, AbnormalTerminationAfterRightOutputIsReported) {
  EXPECT_TRUE(contains(check_wrapper("go run \"$1\"; kill -SEGV $$", 3).dump(), "signal 11"));
  EXPECT_TRUE(contains(check_wrapper("go run \"$1\"; exit 66", 3).dump(), "status 66"));
}

TEST_F(ModifiedGo, UnsupportedLanguageFeatureIsOmittedAndNamed) {
  const auto report = check_wrapper(
      R"(grep -q 'E any' "$1" && { echo error: generics >&2; exit 1; }; exec go run "$1")", 0);
  EXPECT_EQ(report.at("features_unsupported"), nlohmann::json::array({"generics"}));
}

TEST_F(ModifiedGo, UnsupportedHelperIsNamed) {
  const auto report = check_wrapper(
      R"(grep -q clobberStack "$1" && { echo error: recursion >&2; exit 1; }; exec go run "$1")",
      3);
  EXPECT_TRUE(contains(report.dump(), "clobberStack"));
  EXPECT_TRUE(report.at("failures").empty());
}

}  // namespace
}  // namespace growcheck::test
