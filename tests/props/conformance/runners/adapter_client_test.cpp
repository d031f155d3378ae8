// Adapters that crash, hang or violate the protocol, and unusual adapters that are valid.
#include <csignal>

#include "props/conformance/runners/adapter_client.hpp"
#include "support/command_test.hpp"

namespace growcheck::test {
namespace {

const std::string serve = "growcheck serve --go 1.18";

class AdapterClient : public CommandTest {
 protected:
  static std::string make_check_command(const std::string& script,
                                        const std::string& options = "") {
    return "growcheck check --go 1.18 --cases 0 --max-bytes 512 " + options + " -- sh -c " +
           quote_argument(script);
  }

  testing::AssertionResult is_inconclusive(const std::string& script,
                                           std::string_view cause) const {
    return fails_with(make_check_command(script), 3, cause);
  }

  testing::AssertionResult reports_timeout(const std::string& script,
                                           std::string_view cause) const {
    return fails_with(make_check_command(script, "--timeout 0.7"), 3, cause);
  }

  /// Checks that `script` is reported as hanging. It never responds, so a short timeout is safe.
  testing::AssertionResult reports_hang(const std::string& script) const {
    return fails_with(make_check_command(script, "--timeout 0.1"), 3, "the adapter hangs");
  }

  bool is_alive(const std::string& pid_file) const {
    return sh("kill -0 " + sh.read(pid_file)).status == 0;
  }
};

TEST_F(AdapterClient, IsMissing) {
  EXPECT_TRUE(
      fails_with("growcheck check --go 1.18 -- no-such-program", 3, "was not found in PATH"));
  EXPECT_TRUE(fails_with("touch plain; growcheck identify -- ./plain", 3, "Permission denied"));
  EXPECT_EQ(get_json("growcheck check --go 1.18 --json -- ./missing", 3).at("verdict"), "broken");
}

TEST_F(AdapterClient, MayBeAnInterpreter) {
  EXPECT_TRUE(is_inconclusive("echo expected a package >&2; exit 1", "pass --programs"));
  const CommandResult exit = sh(make_check_command(serve + "; exit 7"));
  EXPECT_EQ(exit.status, 3);
  EXPECT_FALSE(contains(exit.err, "pass --programs"));
}

TEST_F(AdapterClient, Crashes) {
  const std::string crashing =
      R"(while read -r q; do [ "$q" = "append 1 0 3 3 1" ] && kill -ABRT $$; echo 1; done)";
  EXPECT_TRUE(is_inconclusive("ulimit -c 0; " + crashing, "crashed with signal 6"));
  EXPECT_TRUE(is_inconclusive("ulimit -c 0; " + crashing, "`append 1 0 3 3 1`"));
  EXPECT_TRUE(is_inconclusive("echo out of memory >&2; exit 2", "out of memory"));
  EXPECT_TRUE(is_inconclusive(serve + "; exit 7",
                              "responded to every request, and then exited with status 7"));
}

TEST_F(AdapterClient, CrashWithBufferedResponses) {
  sh.write("adapter.py",
           "import os\n"
           "while chunk := os.read(0, 65536):\n"
           "    if b'append 1 0 3 3 1\\n' in chunk: os._exit(9)\n"
           "    os.write(1, b'1\\n' * chunk.count(b'\\n'))\n");
  EXPECT_TRUE(is_inconclusive("python3 adapter.py", "it stops at `append 1 0 3 3 1`"));
}

TEST_F(AdapterClient, GoCrashShowsTheCauseWithoutStackTraces) {
  const CommandResult exit =
      sh(make_check_command("exec >&2; echo 'fatal error: runtime: out of memory'; echo; "
                            "yes 'goroutine 1 [running]:' | head -n 5000; exit 2"));
  EXPECT_TRUE(exit.err.starts_with("broken:") &&
              contains(exit.err, "\nfatal error: runtime: out of memory\n"))
      << exit;
  EXPECT_FALSE(contains(exit.err, "goroutine"));
}

TEST_F(AdapterClient, MemoryLimitHoldsForTheProcessTree) {
  const std::string script =
      "python3 -c 'import time; a = b\"x\" * 200_000_000; time.sleep(60)'; true";
  growcheck::AdapterClient adapter({"sh", "-c", script}, std::chrono::seconds(30), 50 << 20);
  const Question input{8, false, 0, 0, 1};
  EXPECT_TRUE(contains(get_error_message([&] { adapter.run_cases({&input, 1}); }), "50 MiB"));
  EXPECT_EQ(get_adapter_memory_limit(512), 1U << 30U);
  EXPECT_EQ(get_adapter_memory_limit(std::nullopt), std::nullopt);
}

TEST_F(AdapterClient, DoesNotExit) {
  EXPECT_TRUE(reports_timeout(serve + "; sleep 600", "must exit with status 0"));
}

/// Adapters that are correct on arrays up to 1 MiB, under the default options.
class LargeInputFailure : public CommandTest {
 protected:
  /// Returns a check whose adapter first applies the sed `script` to each request.
  static std::string filter_requests(const std::string& script, const std::string& options = "") {
    return check_adapter("sed -E -u " + quote_argument(script) + " | " + serve, options);
  }

  static std::string check_adapter(const std::string& script, const std::string& options = "") {
    return "growcheck check --go 1.18 --cases 0 " +
           (options.empty() ? "--exclude big-jump" : options) + " -- sh -c " +
           quote_argument(script);
  }
};

TEST_F(LargeInputFailure, TerminationOnOverflow) {
  const std::string script = "/^append 0 0 1 1 9223372036854775807$/Q";
  EXPECT_TRUE(fails_with(filter_requests(script), 3, "--exclude overflow"));
  EXPECT_TRUE(contains(get_output(filter_requests(script, "--exclude big-jump,overflow")),
                       "Excluding big-jump, overflow removes "));
}

TEST_F(LargeInputFailure, TerminationBelow64MiB) {
  EXPECT_TRUE(fails_with(filter_requests("/^append 1 0 [2-9][0-9]{6} /Q"), 3, "--max-bytes"));
}

TEST_F(LargeInputFailure, RepeatableCrashBelow64MiBFails) {
  const std::string script =
      "bash -o pipefail -c \"sed -E -u '/^append 1 0 [2-9][0-9]{6} /Q9' | " + serve + '"';
  const auto report =
      get_json(check_adapter(script, "--exclude big-jump --json --output-directory out"), 1);
  EXPECT_EQ(report.at("counterexample").at("got"), "crash");
  EXPECT_EQ(get_output(serve + " <out/capacity-1.txt"), sh.read("out/capacity-1.expected"));
}

TEST_F(LargeInputFailure, InvalidResponse) {
  for (const char* digits : {"7", "14"}) {
    const std::string script = serve + " | sed -E -u 's/^[2-9][0-9]{" + digits + "}$/NaN/'";
    EXPECT_TRUE(fails_with(check_adapter(script), 3, "invalid adapter response \"NaN\""));
  }
}

TEST_F(LargeInputFailure, NonzeroExitOfAnyLaterProcess) {
  for (const char* index : {"2", "3"}) {
    const std::string script = serve + "; echo >>runs; [ $(wc -l <runs) != " + index + " ]";
    EXPECT_TRUE(fails_with("rm -f runs; " + check_adapter(script), 3, "exited with status 1"));
  }
}

TEST_F(AdapterClient, Hangs) { EXPECT_TRUE(reports_hang("sleep 600")); }

TEST_F(AdapterClient, DoesNotFlush) {
  EXPECT_TRUE(reports_timeout(serve + " | sed -n p", "does not flush"));
}

TEST_F(AdapterClient, UnboundedOutput) {
  EXPECT_TRUE(is_inconclusive("cat /dev/zero", "longer than 1 MiB"));
  EXPECT_TRUE(is_inconclusive("yes 8", "too many lines"));
  EXPECT_TRUE(reports_hang("yes >&2"));
}

TEST_F(AdapterClient, InvalidResponse) {
  EXPECT_TRUE(is_inconclusive("cat", "invalid adapter response \"append 0"));
  EXPECT_TRUE(is_inconclusive("echo ready; " + serve, "invalid adapter response \"ready\""));
}

TEST_F(AdapterClient, WritesTooFewLines) {
  EXPECT_TRUE(is_inconclusive("true", "stopped early"));
  EXPECT_TRUE(is_inconclusive("head -n 100 | " + serve, "after 100 responses"));
  EXPECT_TRUE(reports_timeout(serve + " | sed -u 50d", "too few lines"));
}

TEST_F(AdapterClient, WritesTooManyLines) {
  EXPECT_TRUE(is_inconclusive(serve + " | sed -u 50p", "too many lines"));
  EXPECT_TRUE(is_inconclusive(serve + "; echo 8", "too many lines"));
}

TEST_F(AdapterClient, InvalidSkipsNameTheRemedy) {
  const std::string no_big_jump = R"(sed -u -E 's/^append [0-9]+ . 0 0 [1-9]/other 1/' | )" + serve;
  EXPECT_TRUE(is_inconclusive(no_big_jump, "skip that whole element type"));
  EXPECT_TRUE(is_inconclusive("sed -u 's/.*/skip/'", "at least one element type"));
}

TEST_F(AdapterClient, SlowStartAndLargeLogsPass) {
  get_output(
      make_check_command("sleep 1; head -c 20000000 /dev/zero >&2; tee /dev/stderr | " + serve));
}

TEST_F(AdapterClient, DescendantsAreKilledOnExit) {
  get_output(make_check_command("sleep 600 & echo $! >child; setsid sleep 600 & echo $! >daemon; " +
                                serve));
  EXPECT_FALSE(is_alive("child"));
  EXPECT_FALSE(is_alive("daemon"));
}

TEST_F(AdapterClient, DescendantsAreKilledOnSignal) {
  // In some iterations, the signal arrives while the command is starting.
  for (int iteration = 0; iteration < 20; ++iteration) {
    get_output(
        make_check_command("sleep 600 & echo $! >child; kill -TERM $PPID; wait") + "; exit $?",
        128 + SIGTERM);
    EXPECT_FALSE(is_alive("child"));
  }
}

TEST_F(AdapterClient, SiblingProcessIsNotKilled) {
  get_output("sleep 60 & echo $! >sibling; exec " + make_check_command(serve));
  EXPECT_TRUE(is_alive("sibling"));
  get_output("kill " + sh.read("sibling"));
}

}  // namespace
}  // namespace growcheck::test
