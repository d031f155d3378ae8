// The interface through which programs run on an implementation of Go, and its results.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <vector>

#include "../../util/system/termination.hpp"
#include "go_test_case.hpp"

namespace growcheck::programs {

/// How one program terminated.
enum class Termination {
  returned,
  panicked,
  crashed,            ///< The process crashed in this program, also when it ran alone.
  timeout,            ///< The program exceeded the timeout, also when it ran alone.
  memory_limit,       ///< The program exceeded the memory limit of a run that has a limit.
  compile_error,      ///< Not run: the implementation cannot compile or start the program.
  transport_error,    ///< Not run: the output was damaged on every attempt.
  unexplained_crash,  ///< Not run: the process crashed on every attempt, but not reproducibly.
  cancelled,          ///< Not run: the runner's deadline passed, or a signal arrived.
  unspecified,        ///< Model only: the rest depends on a capacity that was not printed.
};

/// What one program printed, and how it terminated.
struct ProgramResult {
  /// The output lines from valid frames. Empty if the program was not run.
  std::vector<std::string> lines = {};
  Termination termination = Termination::returned;
  std::string cause = {};  ///< For messages only: the diagnostic of a fatal result.

  /// Whether the program did not finish. Such a result is the last that `run` returns.
  bool is_fatal() const {
    return termination != Termination::returned && termination != Termination::panicked;
  }

  /// Whether the program counts as neither passed nor failed.
  bool is_not_run() const {
    return termination == Termination::compile_error ||
           termination == Termination::transport_error ||
           termination == Termination::unexplained_crash || termination == Termination::cancelled;
  }

  /// Whether the result can be judged: the program ran, or the implementation rejected it.
  bool can_be_judged() const { return !is_not_run() || termination == Termination::compile_error; }
};

/// A process that terminated abnormally although each of its programs runs in a smaller file or on
/// a retry, or after it had printed all of its output.
struct AbnormalTermination {
  ProcessTermination termination;
  std::size_t program_count = 0;  ///< The number of programs in the file.
  /// Whether the process terminated part way through a file of several programs, as an
  /// implementation with a resource limit per file does. `--exclude many-programs` ignores only
  /// these terminations.
  bool is_in_large_file = false;
  std::string description;  ///< For messages: when and how it terminated, and its diagnostic.
};

/// A helper function or idiom of the generated programs that failed its start-up probe. Programs
/// are emitted without it.
struct UnsupportedHelper {
  std::string name;
  std::string cause;
};

/// Errors that are not attributed to any program. A pass requires both lists to be empty.
struct RunnerDiagnostics {
  std::vector<AbnormalTermination> abnormal_terminations = {};
  std::vector<UnsupportedHelper> unsupported_helpers = {};
};

/// An implementation of Go that runs `TestCase`s in batches and a `Standalone` program alone.
template <class TestCase, class Standalone>
class BasicRunner {
 public:
  virtual ~BasicRunner() = default;

  /// Returns the results of a non-empty prefix of `cases`, in order. Only the last may be fatal.
  /// A wrong value is not detected here, so the caller confirms it with a rerun.
  virtual std::vector<ProgramResult> run(std::span<const TestCase> cases) = 0;

  /// Runs a whole program in a process of its own. `lines` has one entry per `println` call. A
  /// panic that the program does not recover is a crash.
  virtual ProgramResult run_alone(const Standalone& program) = 0;

  /// Returns the diagnostics of all runs so far.
  // NOLINTNEXTLINE(portability-template-virtual-member-function): it uses no template parameter.
  virtual RunnerDiagnostics get_diagnostics() const { return {}; }
};

/// Returns the results of all of `cases`, restarting `runner` after each fatal result.
template <class TestCase, class Standalone>
std::vector<ProgramResult> run_all(BasicRunner<TestCase, Standalone>& runner,
                                   std::type_identity_t<std::span<const TestCase>> cases) {
  std::vector<ProgramResult> results;
  while (results.size() < cases.size())
    std::ranges::move(runner.run(cases.subspan(results.size())), std::back_inserter(results));
  return results;
}

/// Runs Go text. A standalone program is the source of a whole file with a `func main()`.
using GoRunner = BasicRunner<GoTestCase, std::string>;

struct Program;
struct StandaloneProgram;

/// Runs the generator's IR: by emitting Go for a GoRunner, or in tests by interpreting it.
using Runner = BasicRunner<Program, StandaloneProgram>;

}  // namespace growcheck::programs
