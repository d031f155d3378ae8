// Compares the model and the oracle with recorded results of real Go. Needs no toolchain.
#include <fstream>
#include <regex>
#include <set>

#include <gtest/gtest.h>

#include <growcheck/reference.hpp>

#include "props/conformance/formats/vector_file.hpp"
#include "props/util/target_names.hpp"
#include "support/matchers.hpp"
#include "support/shell.hpp"
#include "support/transcripts.hpp"

namespace growcheck::test {
namespace {

namespace fs = std::filesystem;

const fs::path recordings = source_dir / "reference/recordings";

struct Recording {
  fs::path path;
  std::string toolchain;
  Target target;
  std::string kind;
};

std::vector<Recording> list_recordings() {
  const std::regex pattern(R"((go[\d.]+)-(\w+)-(\w+)\.\w+)");
  std::vector<Recording> all;
  for (const auto& entry : fs::directory_iterator(recordings)) {
    const std::string name = entry.path().filename().string();
    std::smatch parts;
    if (!std::regex_match(name, parts, pattern))
      throw std::runtime_error(name + " is not named like a recording");
    all.push_back(
        {entry, parts[1], {parse_release(parts.str(1)), parse_arch(parts.str(2))}, parts[3]});
  }
  return all;
}

void for_each_row(const fs::path& path, const std::function<void(const TestVector&)>& visit) {
  std::ifstream file(path);
  VectorReader reader(file, {});
  while (const TestVector* row = reader.read_next()) visit(*row);
}

/// Stricter than `check`: it also compares panic messages and negative capacities.
void expect_exact_agreement(const fs::path& path) {
  for_each_row(path, [&](const TestVector& row) {
    const Rules rules = rules_of(row.target);
    EXPECT_EQ(format_response(rules, append(rules, row.question)), row.result)
        << path << ':' << row.line;
    EXPECT_EQ(reference::Oracle(row.target).answer(row.question), row.actual.answer)
        << path << ':' << row.line;
  });
}

TEST(Recordings, KnownCasesMatchModelAndOracle) {
  expect_exact_agreement(source_dir / "tests/reference/cases.csv");
}

TEST(Recordings, ResultsMatchModelAndOracle) {
  for (const Recording& recording : list_recordings()) {
    if (recording.path.extension() == ".csv") expect_exact_agreement(recording.path);
  }
}

TEST(Recordings, ProgramOutputMatchesModel) {
  for (const Recording& recording : list_recordings()) {
    if (recording.path.extension() == ".csv") continue;
    const ReplayResult result = replay_transcript(recording.target, read_file(recording.path));
    EXPECT_EQ(result.first_mismatch, std::nullopt) << recording.path;
    EXPECT_GE(result.match_count, 20) << recording.path;
  }
}

TEST(Recordings, CoverEveryReleaseAndNameTheirToolchain) {
  std::set<std::pair<Target, std::string>> present;
  std::uintmax_t bytes = 0;
  for (const Recording& r : list_recordings()) {
    present.emplace(r.target, r.kind);
    bytes += fs::file_size(r.path);
    const std::string content = read_file(r.path);
    const std::string first_line = content.substr(0, content.find('\n'));
    EXPECT_TRUE(contains(first_line, ' ' + r.toolchain + ' '));
    EXPECT_TRUE(contains(first_line, '/' + to_string(r.target.arch)));
  }
  EXPECT_LT(bytes, 3'000'000U);

  const auto expect_kinds = [&](Target target, const std::vector<std::string>& kinds) {
    for (const std::string& kind : kinds) {
      EXPECT_TRUE(present.contains({target, kind})) << to_string(target) << " lacks " << kind;
    }
  };
  for (const Arch arch : {Arch::amd64, Arch::x86}) {
    for (const Release release : get_releases(arch))
      expect_kinds({release, arch}, {"append", "growslice"});
    expect_kinds({newest_release, arch}, {"types", "escapes"});
    expect_kinds({go1(27), arch}, {"slices"});
  }
  for (const Arch arch : {Arch::arm64, Arch::arm, Arch::mips, Arch::wasm}) {
    expect_kinds({newest_release, arch}, {"append", "growslice"});
  }
  expect_kinds({go1(17)}, {"slices"});
  expect_kinds({go1(18)}, {"slices"});
  expect_kinds({go1(24)}, {"escapes"});
  expect_kinds({go1(25)}, {"escapes"});
}

// docs/growth.md lists the branches that no recording reaches, with the reason.
TEST(Recordings, ReachEveryBranchOfTheModel) {
  std::set<Branch> branches;
  std::set<Rounding> roundings;
  int negative = 0;
  int over_the_limit = 0;

  for (const Recording& recording : list_recordings()) {
    if (recording.path.extension() != ".csv") continue;
    for_each_row(recording.path, [&](const TestVector& row) {
      const Rules rules = rules_of(row.target);
      const Growth growth = append(rules, row.question);
      branches.insert(growth.formula.branch);
      roundings.insert(growth.block.rounding);
      if (growth.cap < 0) ++negative;
      if (growth.block.bytes > rules.limit) ++over_the_limit;
    });
  }
  EXPECT_EQ(branches,
            (std::set{Branch::fits, Branch::length_overflows, Branch::zero_size, Branch::big_jump,
                      Branch::doubling, Branch::loop, Branch::fallback}));
  EXPECT_EQ(roundings,
            (std::set{Rounding::none, Rounding::size_class, Rounding::size_class_with_header,
                      Rounding::page, Rounding::page_wraps, Rounding::product_overflows}));
  EXPECT_GT(negative, 0);
  EXPECT_GT(over_the_limit, 0);
}

}  // namespace
}  // namespace growcheck::test
