// Compares the model with real toolchains. A toolchain that cannot be installed is a failure.
#include <sstream>

#include <growcheck/props.hpp>

#include "props/conformance/formats/vector_file.hpp"
#include "props/util/text.hpp"
#include "support/command_test.hpp"
#include "support/manual.hpp"
#include "support/settings.hpp"
#include "support/targets.hpp"
#include "support/transcripts.hpp"

namespace growcheck::test {
namespace {

class Toolchain : public CommandTest, public testing::WithParamInterface<Target> {
 protected:
  std::string build_program(const std::filesystem::path& source) const {
    return sh.build_go(format_version(GetParam().release), to_string(GetParam().arch), source);
  }

  std::string build_probe() const { return build_program(source_dir / "reference/go/probe"); }

  static std::string format_flags() {
    return str_cat(" --go ", format_version(GetParam().release), " --arch ",
                   to_string(GetParam().arch), " --seed ", get_settings().seed);
  }

  std::string run_program(const std::string& program) const {
    sh.write("main.go", program);
    return get_output(build_program("main.go") + " 2>&1");
  }

  void expect_agreement(const std::string& program, int min_count) const {
    const ReplayResult result = replay_transcript(GetParam(), run_program(program));
    EXPECT_EQ(result.first_mismatch, std::nullopt);
    EXPECT_GE(result.match_count, min_count);
  }
};

using MainTarget = Toolchain;
using EveryRelease = Toolchain;

TEST_P(MainTarget, MatchesModelAndOracleOn100000Inputs) {
  get_output("growcheck check --overflow --cases 110000 --save results.csv" + format_flags() +
             " -- " + build_probe());
  std::istringstream results(sh.read("results.csv"));
  VectorReader reader(results, {});
  const reference::Oracle oracle(GetParam());
  int compared = 0;
  while (const TestVector* row = reader.read_next()) {
    if (row->actual.is_skipped()) continue;
    ASSERT_EQ(row->actual.answer, oracle.answer(row->question)) << to_string(row->question);
    ++compared;
  }
  EXPECT_GE(compared, 100'000);
}

TEST_P(MainTarget, PassesTheOperationCheck) {
  const auto report = get_json("growcheck check --operations --json" + format_flags() + " -- " +
                               build_program(source_dir / "tests/live/slice_adapter.go"));
  EXPECT_EQ(report.at("highest_level_met"), "exact");
  EXPECT_TRUE(report.at("skipped").empty());
}

TEST_P(MainTarget, TypeLayoutsMatchParser) {
  expect_agreement(generate_types_program(get_settings().seed, 1000), 1000);
}

TEST_P(MainTarget, PassesTheGoProgramOfVectors) {
  sh.write("results.csv",
           run_program(get_output("growcheck vectors --format go --overflow --cases 1000" +
                                  format_flags())));
  get_output("growcheck check --file results.csv");
}

TEST_P(EveryRelease, ConformsAndIsIdentified) {
  const std::string command = build_probe();
  get_output("growcheck check --overflow" + format_flags() + " -- " + command);
  const auto fits =
      get_json("growcheck identify --json --overflow --cases 1000 -- " + command).at("fits");
  ASSERT_FALSE(fits.empty());
  EXPECT_EQ(fits.at(0).at("arch"), to_string(GetParam().arch));
  const auto& releases = fits.at(0).at("go");
  EXPECT_EQ(std::count(releases.begin(), releases.end(), format_version(GetParam().release)), 1);
  for (const auto& fit : fits) EXPECT_EQ(fit.at("word_bits"), rules_of(GetParam()).word_bits);
}

TEST_P(EveryRelease, UsesItsStackBufferAsModelled) {
  expect_agreement(generate_escapes_program(), 100);
}

std::vector<Target> make_targets(const std::vector<Release>& releases) {
  std::vector<Target> targets;
  for (const Release release : releases) {
    targets.insert(targets.end(), {{release}, {release, Arch::x86}});
  }
  return targets;
}

INSTANTIATE_TEST_SUITE_P(, MainTarget,
                         testing::ValuesIn(make_targets({go1(17), go1(18), newest_release})));
INSTANTIATE_TEST_SUITE_P(, EveryRelease, testing::ValuesIn(make_targets(main_releases)));
INSTANTIATE_TEST_SUITE_P(Long, EveryRelease, testing::ValuesIn(make_targets(get_other_releases())));

class Manual : public testing::TestWithParam<Example> {};

TEST_P(Manual, MatchesOutputAndExitStatus) { EXPECT_TRUE(check_example(GetParam())); }

/// Selects the examples of bugs.md, which need many toolchains, or the others.
std::vector<Example> load_live_examples(bool is_bugs_page) {
  std::vector<Example> examples = load_manual_examples(true);
  std::erase_if(examples, [&](const Example& example) {
    return example.id.starts_with("bugs") != is_bugs_page;
  });
  return examples;
}

INSTANTIATE_TEST_SUITE_P(, Manual, testing::ValuesIn(load_live_examples(false)));
INSTANTIATE_TEST_SUITE_P(Long, Manual, testing::ValuesIn(load_live_examples(true)));

}  // namespace
}  // namespace growcheck::test
