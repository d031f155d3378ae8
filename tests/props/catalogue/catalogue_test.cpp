// One test for each property, on every release.
#include <gtest/gtest.h>

#include <growcheck/props.hpp>

#include "cli/replay_command.hpp"
#include "props/util/target_names.hpp"
#include "support/matchers.hpp"
#include "support/settings.hpp"
#include "support/shell.hpp"
#include "support/targets.hpp"

namespace growcheck::test {
namespace {

class Catalogue : public testing::TestWithParam<std::string> {};

TEST_P(Catalogue, Verdict) {
  std::vector<Target> targets;
  for (const Arch arch : distinct_archs) {
    for (const Release release : get_releases(arch)) targets.push_back({release, arch});
  }
  const Settings test_settings = get_settings();
  const std::vector<Cell> cells = verify({&find_property(GetParam())}, targets, test_settings);
  ASSERT_EQ(cells.size(), targets.size());
  for (const Cell& cell : cells)
    EXPECT_TRUE(cell.is_as_expected())
        << format_cell_report(cell)
        << "  replay: " << cli::format_replay_command(cell, test_settings);
}

TEST(CatalogueManual, NamesTheReleasesThatRefuteEachProperty) {
  const std::string page = read_file(source_dir / "docs/properties.md");
  for (const Property& property : get_catalogue()) {
    const auto format_refuting_releases = [&](Arch arch) -> std::string {
      std::vector<Release> releases = get_releases(arch);
      const auto holding_count = std::erase_if(releases, [&](Release r) {
        return !property.refuted_on.contains({r, arch});
      });
      if (holding_count == 0) return "all";
      return releases.empty() ? "none" : format_release_ranges(releases);
    };
    const std::string on_amd64 = format_refuting_releases(Arch::amd64);
    const std::string on_386 = format_refuting_releases(Arch::x86);
    const std::string row = "| `" + property.name + "` | " + on_amd64 +
                            (on_386 == on_amd64 ? "" : "; on 386, " + on_386) + " |";
    EXPECT_NE(page.find(row), std::string::npos) << "docs/properties.md lacks the row " << row;
  }
}

std::vector<std::string> get_property_names() {
  std::vector<std::string> all;
  for (const Property& property : get_catalogue()) all.push_back(property.name);
  return all;
}

INSTANTIATE_TEST_SUITE_P(, Catalogue, testing::ValuesIn(get_property_names()));

class ManySeeds : public testing::TestWithParam<Target> {};

TEST_P(ManySeeds, FindEveryRefutation) {
  Settings test_settings = get_settings();
  for (int round = 0; round < 100; ++round, ++test_settings.seed) {
    for (const Property& property : get_catalogue()) {
      if (!property.refuted_on.contains(GetParam())) continue;
      const Cell cell = verify({&property}, {GetParam()}, test_settings).at(0);
      ASSERT_TRUE(cell.is_as_expected())
          << format_cell_report(cell)
          << "  replay: " << cli::format_replay_command(cell, test_settings);
      if (property.name == "monotonic") {
        EXPECT_EQ(cell.finding.counterexample.value().call_results, "1023 -> 2046, 1024 -> 1280");
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ManySeeds, testing::ValuesIn(main_targets));

TEST(Refutations, TrackAChangedThreshold) {
  for (const int threshold : {777, 100'003}) {
    Rule moved{{go1(17)}};
    moved.rules.threshold = threshold;
    const Finding finding = verify(find_property("monotonic"), moved, get_settings());
    EXPECT_EQ(finding.counterexample.value().inputs.at(0).second, threshold - 1);
  }
}

TEST(Refutations, NegativeCapacityDoesNotMaskASecondBug) {
  Rule rule{{go1(18), Arch::x86}};
  rule.concrete_steps.formula = [](auto /*len*/, auto cap, auto needed, auto /*size*/) {
    return cap > 1 << 30 ? cap : needed;
  };
  EXPECT_EQ(verify(find_property("cap-covers-len-below-2gib"), rule).verdict, Verdict::refuted);
}

TEST(Refutations, FindTheBugsOfOldReleases) {
  const auto find_counterexample = [](std::string_view name, Target target) {
    return verify(find_property(name), {target}, get_settings())
        .counterexample.value()
        .call_results;
  };
  EXPECT_TRUE(find_counterexample("overflow-falls-back", {go1(8), Arch::x86})
                  .ends_with("undefined (the loop wraps)"));
  EXPECT_TRUE(find_counterexample("too-large-panics", {go1(8), Arch::x86})
                  .ends_with("undefined (it wraps)"));
  EXPECT_EQ(find_counterexample("len-independent", {go1(15)}),
            "f(1024, 1025, len 0) = 2048, 1024 -> 1280");
}

}  // namespace
}  // namespace growcheck::test
