#include <fstream>
#include <iostream>

#include <growcheck/props.hpp>

#include "benchmarks/comparison.hpp"
#include "props/conformance/formats/vector_file.hpp"
#include "props/conformance/runners/adapter_client.hpp"
#include "props/util/text.hpp"
#include "support/shell.hpp"

namespace growcheck::test {
namespace {

const Target served{go1(18)};

const Shell& get_shell() {
  static const Shell shell;
  return shell;
}

BenchmarkBody make_command_benchmark(const std::string& command, std::uint64_t items) {
  return [=] {
    if (const CommandResult exit = get_shell()(command + " >/dev/null"); exit.status != 0)
      throw std::runtime_error(str_cat(command, ": ", exit));
    return items;
  };
}

/// Writes `head`, then `body` `repeat_count` times, to the file `name`. Returns the quoted name.
std::string write_file(const std::string& name, const std::string& head, const std::string& body,
                       std::size_t repeat_count) {
  std::ofstream file(get_shell().get_directory() / name);
  file << head;
  while (repeat_count-- > 0) file << body;
  return quote_argument(name);
}

BenchmarkBody make_adapter_benchmark(const std::string& command, const Workload& load,
                                     std::size_t repeat_count) {
  std::string lines;
  for (const Question& q : load.questions) lines += to_string(q) + '\n';
  return make_command_benchmark(
      str_cat(command, " <", write_file(str_cat(load.name, repeat_count), "", lines, repeat_count)),
      repeat_count * load.questions.size());
}

BenchmarkBody make_file_benchmark(std::size_t rows) {
  const std::vector<Question>& questions = get_workloads().back().questions;
  std::string body;
  for (const Question& q : questions)
    body += format_vector_row(format_row_prefix(served), q, str_cat(append(served, q).cap));
  return make_command_benchmark(
      "growcheck check --file " + write_file(str_cat(rows, ".csv"), format_vector_header({rows}),
                                             body, rows / questions.size()),
      rows);
}

struct UnpipelinedClient final : Implementation {
  std::vector<ActualResult> run_cases(std::span<const Question> questions) override {
    std::vector<ActualResult> results(questions.size());
    for (std::size_t i = 0; i < questions.size(); ++i)
      results[i] = command->run_cases(questions.subspan(i, 1)).at(0);
    return results;
  }

  Implementation* command = nullptr;
};

BenchmarkBody make_serve_benchmark(bool pipelined) {
  return [=] {
    AdapterClient serve({binary_dir / "growcheck", "serve", "--go", "1.18"},
                        std::chrono::minutes(1));
    UnpipelinedClient unpipelined;
    unpipelined.command = &serve;
    Implementation& implementation = pipelined ? static_cast<Implementation&>(serve) : unpipelined;
    const Report report = check(served, implementation, {.max_bytes = 1U << 20U, .cases = 100'000});
    if (report.verdict != Conformance::conforms) throw std::runtime_error(to_string(report));
    return report.coverage.all.total;
  };
}

}  // namespace

std::vector<Comparison> make_command_comparisons() {
  const std::string go = get_shell().build_go("1.18", "amd64", source_dir / "reference/go/probe");
  const std::string serve = "growcheck serve --go 1.18";
  const Workload& tiny = get_workloads().front();
  const Workload& mixed = get_workloads().back();
  return {
      {"serve, " + tiny.name, "10", make_adapter_benchmark(serve, tiny, 50),
       make_adapter_benchmark(go, tiny, 10)},
      {"serve, " + mixed.name, "100", make_adapter_benchmark(serve, mixed, 50),
       make_adapter_benchmark(go, mixed, 1)},
      {"check -- growcheck serve", "10", make_serve_benchmark(true), make_serve_benchmark(false)},
      {"check --file, 10 million rows", "1", make_file_benchmark(10'000'000),
       make_file_benchmark(1'000'000)},
  };
}

void report_file_memory() {
  for (const char* rows : {"1000000", "10000000"}) {
    std::cout
        << "check --file, " << rows << " rows: "
        << get_shell()(str_cat("env time -f '%M kB' growcheck check --file ", rows, ".csv")).err;
  }
}

}  // namespace growcheck::test
