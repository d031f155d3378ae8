// Runs each benchmark and its baseline. Accepts Google Benchmark's options.
#include <iomanip>
#include <iostream>
#include <map>

#include <benchmark/benchmark.h>

#include "benchmarks/comparison.hpp"
#include "props/util/columns.hpp"
#include "props/util/text.hpp"

namespace growcheck::test {
namespace {

/// Records the fastest repetition, since noise can only slow a run down.
struct BestRates final : benchmark::ConsoleReporter {
  BestRates() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      double& best = rates[run.run_name.function_name];
      best = std::max(best, run.counters.at("items_per_second").value);
      ConsoleReporter::ReportRuns({run});
    }
  }

  std::map<std::string, double> rates;
};

void register_benchmark(const std::string& name, const BenchmarkBody& work) {
  benchmark::RegisterBenchmark(name.c_str(),
                               [work](benchmark::State& state) {
                                 std::uint64_t items = 0;
                                 while (state.KeepRunning()) items += work();
                                 state.SetItemsProcessed(static_cast<std::int64_t>(items));
                               })
      ->UseRealTime()
      ->Repetitions(7)
      ->Unit(benchmark::kMillisecond);
}

void run_all() {
  std::vector<Comparison> all;
  for (const auto& group :
       {make_engine_comparisons(), make_model_comparisons(), make_command_comparisons()}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  for (const Comparison& c : all) {
    register_benchmark(c.name, c.measured);
    register_benchmark(c.name + " (baseline)", c.baseline);
  }
  BestRates best;
  const std::size_t run_count = benchmark::RunSpecifiedBenchmarks(&best);

  const auto format_number = [](double value) {
    return str_cat(std::fixed, std::setprecision(2), value);
  };
  Rows rows{{"work", "M/s", "baseline M/s", "ratio", "goal"}};
  for (const Comparison& c : all) {
    const double measured = best.rates[c.name];
    const double baseline = best.rates[c.name + " (baseline)"];
    if (measured > 0 && baseline > 0) {
      rows.push_back({c.name, format_number(measured / 1e6), format_number(baseline / 1e6),
                      format_number(measured / baseline), c.goal});
    }
  }
  std::cout << '\n' << format_columns(rows) << '\n';
  if (run_count < 2 * all.size()) return;
  report_file_memory();
  report_mutant_detection();
}

}  // namespace
}  // namespace growcheck::test

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  growcheck::test::run_all();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
} catch (...) {
  return 1;
}
