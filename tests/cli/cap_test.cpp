#include "support/command_test.hpp"

namespace growcheck::test {
namespace {

using Cap = CommandTest;

TEST_F(Cap, PrintsOnlyTheCapacity) {
  EXPECT_EQ(get_output("growcheck cap --go 1.17 --size 8 --len 1024"), "1280\n");
  EXPECT_EQ(get_output("growcheck cap --go 1.17 --size 8 --len 010"), "20\n");
  EXPECT_EQ(get_output("growcheck cap --size 16 --pointers --len 32"), "71\n");
  EXPECT_EQ(get_output("growcheck cap --go 'go version go1.20.14 linux/386' --elem int"), "2\n");
  EXPECT_EQ(get_output("growcheck cap --arch i386 --elem byte --add 2147479552"), "-2147483648\n");
  EXPECT_EQ(get_output("growcheck cap --go 1.18 --elem byte --add 281474976710657"),
            "panic growslice: cap out of range\n");
  EXPECT_EQ(get_json("growcheck cap --go 1.18 --elem int --len 512 --json").at("result"), "848");
}

TEST_F(Cap, NotesAStackBufferOnlyIfItChangesTheResult) {
  const CommandResult without_escape = sh("growcheck cap --go 1.26 --elem int");
  EXPECT_EQ(without_escape.out, "1\n");
  EXPECT_TRUE(contains(without_escape.err, "4 with --escape local"));
  EXPECT_EQ(sh("growcheck cap --go 1.24 --elem int").err, "");
  EXPECT_EQ(sh("growcheck cap --go 1.26 --elem int --escape heap").err, "");
  const auto get_first_capacities = [&](const std::string& options) {
    return get_output(
        "c=0; for n in 0 1 2 3 4; do c=$(growcheck cap --elem int --len $n --cap $c " + options +
        "); printf '%s ' $c; done");
  };
  EXPECT_EQ(get_first_capacities("--go 1.26 --escape heap"), "1 2 4 4 8 ");
  EXPECT_EQ(get_first_capacities("--go 1.26 --escape local"), "4 4 4 4 8 ");
  EXPECT_EQ(get_first_capacities("--go 1.26 --escape returned"), "1 2 3 4 8 ");
  EXPECT_EQ(get_first_capacities("--go 1.25 --escape returned"), "1 2 4 4 8 ");
}

TEST_F(Cap, WarnsIfTheElementIsASlice) {
  EXPECT_TRUE(
      contains(sh("growcheck cap --go 1.22 --elem []string").err, "--elem takes \"string\""));
}

TEST_F(Cap, ExplainsEveryBranch) {
  const std::vector<std::pair<std::string, std::string>> steps{
      {"--size 8 --len 1 --cap 2", "the capacity stays 2"},
      {"--size 0 --len 4", "it is exactly 5"},
      {"--size 8 --len 257 --add 257", "513 + (513 + 768) / 4 = 833"},
      {"--size 8 --len 4096", "whole 8192-byte pages: 49152 bytes"},
      {"--size 8 --len 1024", "1280 on go1.8-go1.17"},
      {"--go 1.17 --elem int", "On 386, go1.17 gives 2."},
      {"--size 8 --escape local", "-race"},
      {"--size 8 --len 1 --escape local", "unused: it takes only an empty slice"},
      {"--size 8 --len 2 --escape returned", "the function's only append"},
      {"--size 8 --escape local", "gets the whole buffer: 32 / 8 = 4"},
      {"--size 1 --add 281474976710657", "over the limit of 281474976710656 bytes"},
      {"--arch 386 --size 0 --len 2147483647", "2147483648, which does not fit an int"},
      {"--arch 386 --size 1 --len 1073741824", "twice cap wraps a 32-bit int"},
      {"--arch 386 --size 1 --cap 1073741823 --add 2147400000",
       "that wraps an int, so Go requests exactly 2147400000"},
      {"--arch 386 --size 1 --add 2147479552", "wraps an int to -2147483648"},
      {"--arch 386 --go 1.8 --size 1073741832 --add 4", "the byte count wraps unnoticed"},
  };
  for (const auto& [options, step] : steps)
    EXPECT_TRUE(contains(get_output("growcheck cap --explain " + options), step));
}

}  // namespace
}  // namespace growcheck::test
