#include "support/manual.hpp"

#include <algorithm>
#include <fstream>

#include <boost/algorithm/string/finder.hpp>
#include <boost/algorithm/string/iter_find.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "props/util/text.hpp"
#include "support/shell.hpp"

namespace growcheck::test {
namespace {

namespace fs = std::filesystem;

bool matches_pattern(const std::string& output, const std::string& pattern) {
  std::vector<std::string> parts;
  boost::iter_split(parts, pattern, boost::first_finder("...\n"));
  std::size_t index = 0;
  for (const std::string& part : parts) {
    index = output.find(part, index);
    if (index == std::string::npos) return false;
    index += part.size();
  }
  return parts.size() == 1 ? output == pattern
                           : output.starts_with(parts.front()) && output.ends_with(parts.back());
}

/// Returns `1, 2` if `comments` contains `<!-- exit status 1, 2 -->`.
std::string parse_statuses(const std::string& comments) {
  constexpr std::string_view prefix = "<!-- exit status ";
  const std::size_t index = comments.find(prefix);
  if (index == std::string::npos) return "";
  const std::string rest = comments.substr(index + prefix.size());
  return rest.substr(0, rest.find(" -->"));
}

// Logs each non-zero status, also from inside a pipeline, except 141: SIGPIPE caused by `head`.
constexpr std::string_view script_prologue = R"(exec 2>&1
set -o pipefail
status_log=$PWD/.statuses
trap 'status=$?; [ $status = 141 ] || printf ", $status" >>"$status_log"' ERR
)";

}  // namespace

std::ostream& operator<<(std::ostream& out, const Example& example) { return out << example.id; }

std::vector<Example> load_manual_examples(bool needs_go) {
  std::vector<fs::path> pages{fs::directory_iterator(source_dir / "docs"), {}};
  std::sort(pages.begin(), pages.end());
  pages.push_back(source_dir / "README.md");
  std::vector<Example> examples;
  for (const fs::path& page : pages) {
    std::ifstream in(page);
    int number = 0;
    std::string comments;  // The HTML comments directly above the current line.
    for (std::string line; std::getline(in, line);) {
      if (line != "```console") {
        comments = line.starts_with("<!--") ? str_cat(comments, line) : "";
        continue;
      }
      Example example{str_cat(page.stem().string(), '-', ++number), "", "",
                      parse_statuses(comments)};
      while (std::getline(in, line) && line != "```") {
        const bool is_command = line.starts_with("$ ");
        (is_command ? example.commands : example.expected_output) +=
            line.substr(is_command ? 2 : 0) + '\n';
      }
      if (boost::contains(comments, "<!-- needs Go -->") == needs_go) examples.push_back(example);
      comments.clear();
    }
  }
  return examples;
}

testing::AssertionResult check_example(const Example& example) {
  const Shell sh;
  fs::copy(binary_dir / "examples", sh.get_directory());
  fs::create_symlink(binary_dir / "tests/adapter", sh.get_directory() / "adapter");
  fs::create_symlink(source_dir / "reference", sh.get_directory() / "reference");
  sh.write(".statuses", "");
  sh.write(".example", str_cat(script_prologue, example.commands, "touch \"$status_log.end\"\n"));
  const std::string output = sh("bash .example").out;
  const std::string statuses = sh.read(".statuses").erase(0, 2);
  if (!matches_pattern(output, example.expected_output))
    return testing::AssertionFailure() << example.commands << "printed:\n" << output;
  if (!fs::exists(sh.get_directory() / ".statuses.end"))
    return testing::AssertionFailure() << example.commands << "terminated the shell";
  if (statuses == example.expected_statuses) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << str_cat(example.commands, "has the non-zero exit statuses [", statuses, "], expected [",
                    example.expected_statuses,
                    "]; list them in `<!-- exit status N, ... -->` above the block");
}

}  // namespace growcheck::test
