#include <gtest/gtest.h>

#include "props/util/target_names.hpp"
#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

TEST(ParseRelease, AcceptsCommonFormats) {
  for (const char* name :
       {"1.22", "go1.22", "Go1.22.5", "go1.22rc1", "GO VERSION GO1.22.12 LINUX/AMD64\n",
        "go1.22.1 X:nodwarf5", "go1.22.9 (Red Hat 1.22.9-2.el9)", "go1.22.7b7", "1.22.9-2",
        "1.22.9-1.el9", "1.22-alpine", "go1.22-1234567",
        "go version devel go1.22-a1b2c3d Tue Oct 3 12:00:00 2023 +0000 linux/amd64"}) {
    EXPECT_EQ(parse_release(name), go1(22)) << name;
  }
  EXPECT_EQ(parse_version_line_arch("go version go1.22.12 linux/386"), Arch::x86);
}

TEST(ParseRelease, RejectsUnknownAndAmbiguousVersions) {
  EXPECT_TRUE(
      contains(get_error_message([] { parse_release("1.7"); }), "the nearest release is go1.8"));
  EXPECT_TRUE(contains(get_error_message([] { parse_release("1.99"); }),
                       "the nearest release is " + to_string(newest_release)));
  EXPECT_TRUE(contains(get_error_message([] { parse_release("2.18"); }), "identify"));
  for (const char* name :
       {"", "18", "latest", "1.18x", "1.18-1.22", "go1.18-go1.26", "1.18-22", "1.8-9", "1.8-9.7",
        "1.8.7-9", "1.18-22.x", "1.18-v1.22", "1.18-22rc1", "1.18-", "1.18-latest", "1.18-100",
        "1.22-8", "go1.18 go1.22 linux/amd64"}) {
    EXPECT_TRUE(contains(get_error_message([&] { parse_release(name); }), "is not a Go release"))
        << name;
  }
}

TEST(ParseReleases, ExpandsRange) {
  EXPECT_EQ(format_release_ranges(parse_releases("go1.18-go1.26")), "go1.18-go1.26");
  EXPECT_EQ(format_release_ranges(parse_releases("1.8-1.9")), "go1.8-go1.9");
  EXPECT_EQ(format_release_ranges(parse_releases("1.22.9-2.el9")), "go1.22");
}

TEST(ParseRelease, RejectsUnmodelledBuilds) {
  EXPECT_TRUE(
      contains(get_error_message([] { parse_release("go1.22.1 X:noallocheaders"); }), "go1.21"));
  EXPECT_TRUE(contains(get_error_message([] { parse_release("go version go1.22.1 ios/arm64"); }),
                       "size limit of its own"));
}

TEST(ParseRelease, RejectsDarwinOnArmOnlyWhereItMeansIos) {
  for (const char* line : {"go version go1.15.15 darwin/arm64", "go version go1.14 darwin/arm"}) {
    EXPECT_TRUE(contains(get_error_message([&] { parse_release(line); }), "(iOS)")) << line;
  }
  EXPECT_EQ(parse_release("go version go1.16 darwin/arm64"), go1(16));
  EXPECT_EQ(parse_release("go version go1.15.15 darwin/amd64"), go1(15));
}

TEST(GroupReleasesBy, PreservesOrder) {
  const auto groups =
      group_releases_by({go1(8), go1(9), go1(10)}, [](Release r) { return r.minor % 2; });
  EXPECT_EQ(groups, (std::vector<std::vector<Release>>{{go1(8), go1(10)}, {go1(9)}}));
}

TEST(ParseArch, AcceptsAliases) {
  EXPECT_EQ(parse_arch("X86_64"), Arch::amd64);
  EXPECT_EQ(parse_arch("aarch64"), Arch::arm64);
  EXPECT_EQ(parse_arch("i386"), Arch::x86);
  EXPECT_TRUE(contains(get_error_message([] { parse_arch("z80"); }), "use one of amd64, 386"));
}

}  // namespace
}  // namespace growcheck::test
