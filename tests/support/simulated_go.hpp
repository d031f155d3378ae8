// A simulated implementation of Go on a virtual clock, with injected process and output faults.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "props/conformance/programs/runner.hpp"
#include "props/conformance/runners/process_host.hpp"

namespace growcheck::test {

enum class ProcessFault {
  none,
  // The process terminates abnormally.
  crash,                 ///< A signal at a random byte of the output.
  crash_at_start,        ///< Status 1 with a message before any output, like a compile error.
  crash_losing_output,   ///< Status 2, and the buffered output is lost.
  hang,                  ///< At a random byte.
  failure_after_output,  ///< Status 66 after the complete output.
  // The process exits with status 0.
  truncation,
  lost_line,
  duplicated_line,
  reordered_lines,
  merged_lines,    ///< A range of bytes that spans a line end is lost.
  log_line,        ///< Inserted at a random byte.
  inserted_digit,  ///< In a batch file only, since a standalone program has no checksum.
  line_prefix,
  pause,
};

struct SimulationOptions {
  ProcessFault fault = ProcessFault::none;
  double fault_probability = 1;           ///< For each process.
  std::size_t min_case_count = 0;         ///< A file with fewer cases has no fault.
  std::size_t max_case_count = SIZE_MAX;  ///< A file with more cases is a compile error.
  std::uint64_t seed = 1;
};

struct SimulationStatistics {
  int process_count = 0;
  int fault_count = 0;  ///< The processes that had the fault.
  int running_count = 0;
  int max_running_count = 0;
  Process::Clock::time_point time = {};
};

/// Returns a host that runs scripted files, and updates `statistics`, which must outlive it.
std::unique_ptr<ProcessHost> create_simulated_host(const SimulationOptions& options,
                                                   SimulationStatistics& statistics);

/// Returns a case on which the simulation prints the lines of `result`, and terminates as it did.
programs::GoTestCase create_scripted_case(const programs::ProgramResult& result);

/// Returns the same case as a standalone file.
std::string create_scripted_file(const programs::ProgramResult& result);

}  // namespace growcheck::test
