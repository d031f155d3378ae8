// The benchmarks, each paired with a baseline.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <growcheck/model.hpp>

namespace growcheck::test {

/// Runs one iteration, and returns the number of items processed.
using BenchmarkBody = std::function<std::uint64_t()>;

struct Comparison {
  std::string name;
  std::string goal;
  BenchmarkBody measured;
  BenchmarkBody baseline;
};

struct Workload {
  std::string name;
  std::vector<Question> questions;
};

/// Returns random inputs for go1.18, independent of the library's generators: tiny slices, then
/// mixed sizes.
const std::vector<Workload>& get_workloads();

std::vector<Comparison> make_model_comparisons();
std::vector<Comparison> make_engine_comparisons();
std::vector<Comparison> make_command_comparisons();

void report_file_memory();
void report_mutant_detection();

}  // namespace growcheck::test
