// `check --operations` on edited copies of the manual's adapter.
#include <boost/algorithm/string/replace.hpp>

#include "support/command_test.hpp"

namespace growcheck::test {
namespace {

class Operations : public CommandTest {
 protected:
  /// Writes the manual's adapter, with `statement` run before each `line` is served.
  void write_adapter(const std::string& statement) const {
    sh.write("goslice.py", read_file(binary_dir / "examples/goslice.py"));
    sh.write("slices.py",
             "import os, time\n" +
                 boost::replace_first_copy(read_file(binary_dir / "examples/slices.py"),
                                           "    try:\n", "    " + statement + "\n    try:\n"));
  }

  static std::string format_command(const std::string& flags) {
    return "growcheck check --go 1.22 --operations --cases 300 " + flags +
           " -- python3 -S slices.py";
  }
};

TEST_F(Operations, IsolatesACrashThatLosesBufferedResponses) {
  write_adapter("if line.startswith('slice') and line.split()[3] == '-1': os.abort()");
  get_output(
      "sed -i 's/sys.stdin:/read_lines():/; s/    sys.stdout.flush()//; s/^import sys/from lines "
      "import *\\n&/' slices.py");
  sh.write("lines.py", R"(import os, sys
def read_lines(rest=""):
    while data := os.read(0, 65536).decode():
        *lines, rest = (rest + data).split("\n")
        yield from lines
        sys.stdout.flush()
)");
  const auto failure = get_json(format_command("--level spec --json --output-directory out"), 1)
                           .at("failures")
                           .at(0);
  const std::string program = failure.at("program");
  EXPECT_TRUE(contains(program.substr(program.rfind("\nslice ")), " -1 "));
  EXPECT_EQ(failure.at("expected"), "panic");
  EXPECT_TRUE(contains(failure.at("got").get<std::string>(), "signal 6"));
  EXPECT_TRUE(contains(failure.at("go").get<std::string>(), "func main()"));
  EXPECT_EQ(sh.read("out/panics-1.txt"), program);
}

TEST_F(Operations, ReportsEqualReproducersOnce) {
  write_adapter("line = ' '.join(line.split()[:4 if line.startswith('append-values') else 99])");
  const auto failures = get_json(format_command("--level spec --json"), 1).at("failures");
  const auto has_wrong_length = [](const auto& failure) {
    const std::string program = failure.at("program");
    return failure.at("expected") != "panic" && program.find("\nslice ") == std::string::npos;
  };
  EXPECT_EQ(std::count_if(failures.begin(), failures.end(), has_wrong_length), 1) << failures;
}

TEST_F(Operations, DoesNotPassAFaultyAdapter) {
  for (const auto& [statement, cause] : std::vector<std::pair<std::string, std::string>>{
           {"if line.startswith('set'): print('done'); sys.stdout.flush(); continue",
            "invalid adapter response \"done\" to `set 0 0 1`"},
           {"if line.startswith('set 1'): print('skip', flush=True); continue",
            "every time or never"},
           {"if line.startswith('show'): print('skip', flush=True); continue", "skips `show`"},
           {"if line.startswith('append'): print('skip', flush=True); continue",
            "insufficient coverage"},
           {"if line.startswith('set 1') and not os.path.exists('f'): open('f', 'w'); os._exit(7)",
            "status 7"},
           {"if 'slice 1 0 0 1 1' in line and v[0].array == [0, 0, 1, 0]: os._exit(7)",
            "on the valid requests"},
           {"if 'slice 1 0 0 1 1' in line and v[0].array == [0, 0, 1, 0]: line = 'set 1 0 0'",
            "panicked on the valid requests"},
           {"sys.exit(0)", "before its first response"}}) {
    write_adapter(statement);
    EXPECT_TRUE(fails_with(format_command("--level spec"), 3, cause));
  }
  write_adapter("if 'slice 1 0 0 1 1' in line and v[0].array == [0, 0, 1, 0]: os._exit(7)");
  EXPECT_TRUE(
      fails_with(format_command("--level spec --exclude panics"), 3, "on the valid requests"));
  write_adapter("pass");
  get_output("echo 'sys.exit(66)' >> slices.py");
  EXPECT_TRUE(fails_with(format_command("--level spec"), 3, "status 66"));
  write_adapter("time.sleep(60)");
  EXPECT_TRUE(fails_with(format_command("--timeout 0.1"), 3, "timed out"));
}

TEST_F(Operations, BaselineAcceptsOnlyKnownFailures) {
  const std::string drops_max =
      "line = ' '.join(line.split()[:5 if line.startswith('slice') else 99])";
  write_adapter(drops_max);
  EXPECT_TRUE(contains(get_output(format_command("--save baseline.csv"), 1), "--- capacity"));
  EXPECT_TRUE(contains(get_output(format_command("--against baseline.csv")), "Known failures: "));
  write_adapter(drops_max + ".replace('assign 0 nil', 'make 0 0 0')");
  EXPECT_TRUE(contains(get_output(format_command("--against baseline.csv"), 1), "expected: nil"));
  write_adapter("pass");
  EXPECT_TRUE(
      contains(get_output(format_command("--against baseline.csv")), "Fixed since the baseline"));
  write_adapter("line = line.replace('set 0 0 0[0]', 'unsupported 0')");
  EXPECT_TRUE(fails_with(format_command("--against baseline.csv"), 3, "skips `set with S[I]`"));
  write_adapter("pass");
  get_output("sed -i 's/2 . s.cap/3 * s.cap/' goslice.py");
  EXPECT_TRUE(contains(get_output(format_command("--against baseline.csv"), 1), "--- capacity"));
}

}  // namespace
}  // namespace growcheck::test
