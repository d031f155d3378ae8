// Compares the tables of docs/commands.md with the code that they describe.
#include <algorithm>
#include <set>
#include <sstream>

#include <gtest/gtest.h>

#include "props/conformance/programs/feature.hpp"
#include "props/util/text.hpp"
#include "support/matchers.hpp"
#include "support/shell.hpp"

namespace growcheck::test {
namespace {

/// Returns the lines of `text` that start with `prefix`.
std::vector<std::string> find_lines(const std::string& text, std::string_view prefix) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with(prefix)) lines.push_back(line);
  }
  return lines;
}

/// Returns the first long option in `line`, such as `--go`.
std::string parse_option_name(const std::string& line) {
  const std::size_t start = line.find("--");
  return line.substr(start, line.find(' ', start) - start);
}

TEST(CommandReference, ListsEveryFeatureInOrder) {
  std::string expected_list;
  std::set<std::string> valid_rows;
  for (const FeatureInfo& row : feature_table) {
    expected_list +=
        str_cat(row.name, row.min_release == 0 ? "" : str_cat("(go1.", row.min_release, ')'), ' ');
    valid_rows.insert(str_cat("| `", row.name, "` | ", row.rule, " |"));
  }
  const std::string page = read_file(source_dir / "docs/commands.md");
  std::string section = page.substr(page.find("## Features and kinds"));
  const auto rows = find_lines(section, "| `");
  EXPECT_FALSE(rows.empty());
  for (const std::string& row : rows) EXPECT_TRUE(valid_rows.contains(row)) << row;
  std::replace(section.begin(), section.end(), '\n', ' ');
  EXPECT_TRUE(contains(section, str_cat("```text ", expected_list, "```")));
}

TEST(CommandReference, ListsTheOptionsOfEachCommand) {
  const Shell shell;
  const std::string page = read_file(source_dir / "docs/commands.md");
  for (const char* command :
       {"verify", "cap", "trace", "plot", "serve", "check", "identify", "vectors"}) {
    std::vector<std::string> options;
    for (const std::string& line :
         find_lines(shell(str_cat("growcheck ", command, " --help")).out, "  -"))
      options.push_back(parse_option_name(line));
    std::erase(options, "--help");
    EXPECT_TRUE(contains(find_lines(page, str_cat("| [`", command, '`')).at(0),
                         str_cat("| `", join(options, " "), "` |")));
  }
}

}  // namespace
}  // namespace growcheck::test
