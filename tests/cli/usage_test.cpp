#include "support/command_test.hpp"

namespace growcheck::test {
namespace {

using Usage = CommandTest;

TEST_F(Usage, EveryCommandHasHelpWithExamples) {
  EXPECT_TRUE(get_output("growcheck --version").starts_with("growcheck 0."));
  for (const std::string name :
       {"", "verify", "cap", "trace", "plot", "serve", "check", "identify", "vectors"}) {
    EXPECT_TRUE(contains(get_output("growcheck " + name + " --help"), "Examples:\n"));
  }
}

TEST_F(Usage, UsageErrorNamesItsCause) {
  const std::vector<std::pair<std::string, std::string>> wrong{
      {"", "name a command"},
      {"verfy", "verfy"},
      {"verify monotone", "no property is named \"monotone\""},
      {"verify --cases 1e6", "--cases takes an integer"},
      {"verify --cases 0", "--cases takes an integer from 1"},
      {"verify --go 1.99", "identify"},
      {"verify --go 1.8 --arch wasm", "has no wasm port"},
      {"cap", "--elem"},
      {"cap --elem User", "--size"},
      {"cap --size 8 --len -1", "negative"},
      {"cap --size 8 --len 2 --cap 1", "len is greater than cap"},
      {"cap --size 3 --pointers", "multiple of the word"},
      {"cap --size 8 --go 1.17 --go 1.18", "takes one --go"},
      {"serve", "name the release"},
      {"vectors", "name the release"},
      {"vectors --go 1.18 --format go --max-bytes unlimited", "allocates its arrays"},
      {"vectors --go 1.18 --format go --questions", "--questions and --format go exclude"},
      {"vectors --go 1.8-9", "is not a Go release"},
      {"check -- true", "name the release"},
      {"check --go 1.18", "either a command"},
      {"check --go 1.18 python3 a.py", "python3 a.py; a command to test goes after `--`"},
      {"vectors --go 1.18 --json | growcheck check --file -", "only CSV is read"},
      {"cap --elem 'var s []int'", "the element's type alone"},
      {"check --go 1.18 --level strict -- true", "strict not in {spec,amortized"},
      {"check --go 1.18 --timeout nan -- true", "--timeout takes"},
      {"check --go 1.18 --save --overflow -- true", "not the option --overflow"},
      {"check --file missing.csv", "missing.csv: No such file"},
      {"check --file .", "cannot be read"},
      {"cap --go 1.18 --size 8 >/dev/full", "cannot be written"},
  };
  for (const auto& [call, cause] : wrong) EXPECT_TRUE(fails_with("growcheck " + call, 2, cause));
}

TEST_F(Usage, UsageErrorIsPrintedAsJson) {
  EXPECT_TRUE(contains(get_json("growcheck check --json --unknown-flag", 2).at("problem"),
                       "--unknown-flag"));
  for (const std::string format : {"--format json", "--format=json", "--format JSON"}) {
    EXPECT_TRUE(contains(get_json("growcheck trace " + format, 2).at("problem"), "--elem"));
  }
  EXPECT_TRUE(contains(get_json("growcheck vectors --go 1.18 --json --format csv", 2).at("problem"),
                       "--json and --format csv exclude each other"));
}

TEST_F(Usage, OverwrittenFileKeepsItsMode) {
  EXPECT_EQ(
      get_output("touch f.csv; chmod 600 f.csv; growcheck check --go 1.22 --cases 1 --save f.csv "
                 "-- growcheck serve --go 1.22 >log && test -s f.csv && stat -c %a f.csv"),
      "600\n");
}

TEST_F(Usage, EmptyTmpdirIsIgnoredAndInvalidTmpdirIsNamed) {
  const std::string command =
      " growcheck check --go 1.22 --cases 1 --max-bytes 1048576 --save f.csv -- growcheck serve "
      "--go 1.22";
  get_output("TMPDIR=" + command);
  EXPECT_TRUE(fails_with("TMPDIR=missing" + command, 2, "TMPDIR=missing: No such file"));
}

}  // namespace
}  // namespace growcheck::test
