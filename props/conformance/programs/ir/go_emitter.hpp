// Emits programs as Go source, in a subset that old compilers and small interpreters accept: every
// name is declared before its use, and nothing is imported unless the program tests it.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "../go_test_case.hpp"
#include "syntax.hpp"

namespace growcheck::programs {

/// A program that is emitted as a complete Go file, without the batch runner's functions.
struct StandaloneProgram {
  Program program;
  bool recovers = false;  ///< Whether the last output line reports if the program panicked.
  std::vector<Program> predecessors = {};  ///< Programs that run first. They must not print.
};

/// How to emit a variable that is never read. gc rejects it without `_ = a`, but some interpreters
/// crash on that statement.
enum class UnusedVariables { assign_to_blank, leave };

/// Returns `program` as one case of a batch file.
GoTestCase emit_test_case(const Program& program,
                          UnusedVariables unused = UnusedVariables::assign_to_blank);

/// Returns the Go file of `standalone`.
std::string emit_standalone_source(const StandaloneProgram& standalone,
                                   UnusedVariables unused = UnusedVariables::assign_to_blank);

/// Writes `program` as a whole Go file.
std::ostream& operator<<(std::ostream& out, const Program& program);

}  // namespace growcheck::programs
