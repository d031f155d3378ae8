// Runs the manual's examples, and checks its table of verdicts.
#include <sstream>

#include <gtest/gtest.h>
#include <boost/algorithm/string/erase.hpp>

#include <growcheck/props.hpp>

#include "support/manual.hpp"
#include "support/matchers.hpp"
#include "support/settings.hpp"
#include "support/shell.hpp"

namespace growcheck::test {
namespace {

class Manual : public testing::TestWithParam<Example> {};

TEST_P(Manual, MatchesOutputAndExitStatus) {
#ifndef __GLIBCXX__
  if (contains(GetParam().commands, "./adapter\n")) GTEST_SKIP() << "it shows GCC's std::vector";
#endif
  EXPECT_TRUE(check_example(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(, Manual, testing::ValuesIn(load_manual_examples(false)));

TEST(ManualExample, FailsOnAnUndeclaredOrMissingExitStatus) {
  const std::string commands = "sh -c 'exit 3' | cat\nfalse\necho done\n";
  EXPECT_TRUE(check_example({"", commands, "done\n", "3, 1"}));
  EXPECT_TRUE(contains(check_example({"", commands, "done\n"}).message(), "[3, 1], expected []"));
  EXPECT_TRUE(contains(check_example({"", "true\n", "", "1"}).message(), "[], expected [1]"));
  EXPECT_TRUE(contains(check_example({"", "exit 1\n", ""}).message(), "terminated the shell"));
}

TEST(ManualProperty, HasItsExpectedVerdicts) {
  const std::vector<Property> added{
#include "added_property.inc"
#include "loop_property.inc"
  };
  for (const Cell& cell :
       verify({&added.at(0), &added.at(1)}, {{go1(17)}, {go1(18)}}, get_settings())) {
    EXPECT_TRUE(cell.is_as_expected()) << format_cell_report(cell);
  }
}

// The catalogue's own tests show that the expected verdicts are true. A new, sampled property may
// still be missing from the table: `cmake/dev.sh docs` adds it, and CI checks that.
TEST(ManualVerdicts, AreCurrent) {
  std::vector<Cell> cells;
  for (const Property& property : get_catalogue()) {
    if (!property.holds.is_provable) continue;
    for (const Arch arch : {Arch::amd64, Arch::x86}) {
      for (const Release release : get_releases(arch)) {
        const Verdict verdict = get_expected_verdict(property, {release, arch});
        cells.push_back({&property, {release, arch}, {verdict, Evidence::proved}, verdict});
      }
    }
  }
  const std::string page = boost::erase_all_copy(read_file(source_dir / "docs/verdicts.md"), " ");
  std::istringstream table(format_tables(cells));
  std::size_t at = 0;
  for (std::string line; std::getline(table, line);) {
    at = page.find(boost::erase_all_copy(line, " ") + '\n', at);
    ASSERT_NE(at, std::string::npos) << "run cmake/dev.sh docs; the page lacks: " << line;
  }
}

}  // namespace
}  // namespace growcheck::test
