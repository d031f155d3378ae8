#include "support/simulated_go.hpp"

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include <boost/algorithm/string/split.hpp>

namespace growcheck::test {
namespace {

using namespace std::chrono_literals;
using programs::ProgramResult;
using programs::Termination;
using TerminationKind = ProcessTermination::Kind;

constexpr std::string_view script_marker = "//script ";

std::vector<std::string> split_text(std::string_view source, char separator) {
  std::vector<std::string> parts;
  boost::split(parts, source, [&](char c) { return c == separator; });
  return parts;
}

std::string format_script(const ProgramResult& result) {
  std::string script =
      std::string(script_marker) + std::to_string(static_cast<int>(result.termination));
  for (const std::string& line : result.lines) script.append(",").append(line);
  return script + '\n';
}

std::vector<ProgramResult> parse_scripts(const std::string& source) {
  if (source.find("run(probe)") != std::string::npos)
    return {{{"-1234 2147483647", "false", "true"}}};
  std::vector<ProgramResult> scripts;
  for (std::size_t index = source.find(script_marker); index != std::string::npos;
       index = source.find(script_marker, index)) {
    index += script_marker.size();
    const auto parts = split_text(source.substr(index, source.find('\n', index) - index), ',');
    scripts.push_back(
        {{parts.begin() + 1, parts.end()}, static_cast<Termination>(std::stoi(parts[0]))});
  }
  return scripts;
}

/// Writes frames as the Go code of framing.cpp does.
struct FrameWriter {
  bool is_standalone;
  std::size_t max_text_size;
  std::vector<std::string> frames = {};
  std::size_t case_number = 0;
  std::string values = {};
  std::int64_t sum = 1;

  void flush_frame(char kind) {
    const auto index = std::ssize(frames) + 1;
    sum = (sum * 31 + index % 65521 + kind) % 65521;
    const std::string number = std::to_string(index);
    frames.push_back(is_standalone ? std::string("@gc@ ") + kind + ' ' + values + number + " @cg@\n"
                                   : "@gc@" + number + '.' + std::to_string(case_number) + kind +
                                         values + '#' + std::to_string(sum) + ";\n");
    values.clear();
    sum = 1;
  }

  void print_line(const std::string& line) {
    if (is_standalone) {
      values = line + ' ';
      return flush_frame('v');
    }
    for (std::size_t start = 0; start < line.size();) {
      const std::size_t end = std::min(line.find(' ', start), line.size());
      const std::string field = line.substr(start, end - start);
      if (field == "true" || field == "false") {
        values += field == "true" ? "T," : "F,";
        sum = (sum * 41 + (field == "true" ? 1 : 0)) % 65521;
      } else {
        values += field + (end == line.size() ? ',' : ':');
        sum = (sum * (end == line.size() ? 31 : 37) + std::stoll(field) % 65521) % 65521;
      }
      if (values.size() > max_text_size) flush_frame('v');
      start = end + 1;
    }
  }
};

/// The output and the termination of one simulated process.
struct ProcessTrace {
  std::string output;
  ProcessTermination termination = {};
  std::size_t pause_index = SIZE_MAX;
};

ProcessTrace run_scripts(const std::string& source, const std::vector<ProgramResult>& scripts) {
  const auto has_text = [&](const char* part) { return source.find(part) != std::string::npos; };
  FrameWriter writer{has_text("frameMain"), has_text("frameLimit = 0") ? 0U : 200U};
  writer.flush_frame('s');
  if (has_text("if frameIndex > 0")) return {writer.frames[0]};
  for (const ProgramResult& script : scripts) {
    ++writer.case_number;
    for (const std::string& line : script.lines) writer.print_line(line);
    if (script.termination == Termination::timeout)
      return {join(writer.frames, ""), {TerminationKind::timeout}};
    if (script.termination == Termination::crashed)
      return {join(writer.frames, "") + "fatal error: scripted\n", {TerminationKind::exit, 2}};
    writer.flush_frame(script.termination == Termination::panicked ? 'p' : 'r');
  }
  return {join(writer.frames, "")};
}

void inject_fault(ProcessFault fault, std::mt19937_64& random, ProcessTrace& trace) {
  std::string& output = trace.output;
  const std::size_t index = random() % output.size();
  const std::size_t line_start = index == 0 ? 0 : output.rfind('\n', index - 1) + 1;
  const std::size_t line_end = output.find('\n', index) + 1;
  const std::string line = output.substr(line_start, line_end - line_start);
  switch (fault) {
    case ProcessFault::none:
      break;
    case ProcessFault::crash:
      trace = {output.substr(0, index), {TerminationKind::signal, 11}};
      break;
    case ProcessFault::crash_at_start:
      trace = {"error: cannot start\n", {TerminationKind::exit, 1}};
      break;
    case ProcessFault::crash_losing_output:
      trace = {"", {TerminationKind::exit, 2}};
      break;
    case ProcessFault::hang:
      trace = {output.substr(0, index), {TerminationKind::timeout}};
      break;
    case ProcessFault::failure_after_output:
      trace.termination = {TerminationKind::exit, 66};
      break;
    case ProcessFault::truncation:
      output.resize(index);
      break;
    case ProcessFault::lost_line:
      output.erase(line_start, line.size());
      break;
    case ProcessFault::duplicated_line:
      output.insert(line_start, line);
      break;
    case ProcessFault::reordered_lines:
      output.erase(line_start, line.size());
      output.insert(output.find('\n', line_start) + 1, line);
      break;
    case ProcessFault::merged_lines:
      output.erase(index, line_end - index + random() % 30);
      break;
    case ProcessFault::log_line:
      output.insert(index, "7\n");
      break;
    case ProcessFault::inserted_digit:
      if (!output.starts_with("@gc@ ")) output.insert(index, std::to_string(random() % 10));
      break;
    case ProcessFault::line_prefix:
      output = "[log] " + join(split_text(output, '\n'), " (1)\n[log] ");
      break;
    case ProcessFault::pause:
      trace.pause_index = index;
      break;
  }
}

class SimulatedProcess final : public GoProcess {
 public:
  SimulatedProcess(ProcessTrace trace, SimulationStatistics& statistics)
      : trace_(std::move(trace)), statistics_(statistics), resume_time_(statistics.time + 100ms) {
    ++statistics.process_count;
    statistics.max_running_count =
        std::max(statistics.max_running_count, ++statistics.running_count);
  }
  ~SimulatedProcess() override { --statistics_.running_count; }

  std::string_view read_output(Process::Clock::duration max_wait) override {
    constexpr std::size_t chunk_size = 1021;
    if (statistics_.time < resume_time_ || offset_ == trace_.output.size()) {
      statistics_.time += max_wait;
      has_terminated_ = statistics_.time >= resume_time_ && offset_ == trace_.output.size() &&
                        trace_.termination.kind != TerminationKind::timeout;
      return {};
    }
    const std::size_t end =
        std::min({offset_ + chunk_size, trace_.output.size(), trace_.pause_index});
    if (end == trace_.pause_index) {
      trace_.pause_index = SIZE_MAX;
      resume_time_ = statistics_.time + 2s;
    }
    const std::size_t start = std::exchange(offset_, end);
    return std::string_view(trace_.output).substr(start, end - start);
  }

  std::optional<ProcessTermination> get_termination() const override {
    return has_terminated_ ? std::optional(trace_.termination) : std::nullopt;
  }

  std::string find_diagnostic(const ProcessLog& output_log) const override {
    return output_log.find_cause();
  }

 private:
  ProcessTrace trace_;
  SimulationStatistics& statistics_;
  Process::Clock::time_point resume_time_;
  std::size_t offset_ = 0;
  bool has_terminated_ = false;
};

class SimulatedHost final : public ProcessHost {
 public:
  SimulatedHost(const SimulationOptions& options, SimulationStatistics& statistics)
      : options_(options), statistics_(statistics), random_(options.seed) {}

  std::unique_ptr<GoProcess> start_process(const std::string& source,
                                           const GoProcessOptions& options) override {
    const std::vector<ProgramResult> scripts = parse_scripts(source);
    ProcessTrace trace = run_scripts(source, scripts);
    if (scripts.size() > options_.max_case_count ||
        std::ranges::count(scripts, Termination::compile_error, &ProgramResult::termination) > 0)
      trace = {"main.go:1:1: syntax error\n", {TerminationKind::exit, 1}};
    if (options_.fault != ProcessFault::none && scripts.size() >= options_.min_case_count &&
        static_cast<double>(random_() % 1000) < options_.fault_probability * 1000) {
      ++statistics_.fault_count;
      inject_fault(options_.fault, random_, trace);
    }
    if (!options.reads_standard_error) trace.output.clear();
    return std::make_unique<SimulatedProcess>(std::move(trace), statistics_);
  }

  Process::Clock::time_point get_time() const override { return statistics_.time; }

 private:
  SimulationOptions options_;
  SimulationStatistics& statistics_;
  std::mt19937_64 random_;
};

}  // namespace

std::unique_ptr<ProcessHost> create_simulated_host(const SimulationOptions& options,
                                                   SimulationStatistics& statistics) {
  return std::make_unique<SimulatedHost>(options, statistics);
}

programs::GoTestCase create_scripted_case(const ProgramResult& result) {
  return {.declarations = format_script(result) + "func program$ID() {}"};
}

std::string create_scripted_file(const ProgramResult& result) {
  return "package main\n\n" + format_script(result) + "func main() {}\n";
}

}  // namespace growcheck::test
