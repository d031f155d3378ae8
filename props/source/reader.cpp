#include "reader.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include <growcheck/model/rules.hpp>

#include "../util/system/process.hpp"
#include "../util/system/temp_directory.hpp"
#include "../util/target_names.hpp"
#include "../util/text.hpp"

namespace growcheck::source {
namespace {

namespace fs = std::filesystem;

const std::initializer_list<std::pair<const char*, const char*>> reader_files{
#include "reader_files.inc"
};

// clang-format off
constexpr auto ops_by_name = std::to_array<std::pair<std::string_view, Op>>({
    {"runtime", Op::runtime}, {"formula", Op::formula}, {"error", Op::error},
    {"function", Op::function}, {"table", Op::table}, {"entry_point", Op::entry_point},
    {"trusted", Op::trusted}, {"unread", Op::unread}, {"block", Op::block},
    {"break", Op::break_block}, {"loop", Op::loop}, {"assign", Op::assign}, {"if", Op::if_else},
    {"panic", Op::panic}, {"fault", Op::fault}, {"constant", Op::constant},
    {"variable", Op::variable}, {"size", Op::size}, {"pointers", Op::pointers},
    {"call", Op::call}, {"lookup", Op::lookup}, {"fits", Op::fits}, {"convert", Op::convert},
    {"is_zero_or_power_of_two", Op::is_zero_or_power_of_two},
    {"trailing_zeros", Op::trailing_zeros}, {"+", Op::add}, {"-", Op::subtract},
    {"*", Op::multiply}, {"/", Op::divide}, {"%", Op::remainder}, {"<<", Op::shift_left},
    {">>", Op::shift_right}, {"&", Op::bit_and}, {"|", Op::bit_or}, {"^", Op::bit_xor},
    {"min", Op::min}, {"max", Op::max}, {"==", Op::equal}, {"<", Op::less}, {">", Op::greater},
});
// clang-format on

/// Parses one line as a node, and the lines that follow as its children.
Node parse_node(std::istream& in, int depth = 0) {
  if (depth > 2000) throw std::runtime_error("the source is nested more than 2000 levels deep");
  Node node;
  std::string name;
  std::string digits;
  std::size_t child_count = 0;
  in >> name >> node.type.bits >> node.type.is_signed >> digits >> child_count >>
      std::quoted(node.text);
  const auto* const found =
      std::ranges::find(ops_by_name, name, &std::pair<std::string_view, Op>::first);
  if (!in || found == ops_by_name.end())
    throw std::runtime_error("the output of the Go source reader is malformed");
  node.op = found->second;
  node.value = digits.starts_with('-') ? Wide{parse_integer<std::int64_t>(digits).value()}
                                       : Wide{parse_integer<std::uint64_t>(digits).value()};
  while (node.children.size() < child_count) node.children.push_back(parse_node(in, depth + 1));
  return node;
}

/// Returns the standard output of `command`. Throws std::runtime_error if it fails.
std::string run_go_command(const std::vector<std::string>& command, const LaunchOptions& launch) {
  std::optional<Process> process;
  try {
    process.emplace(command, launch);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        str_cat(error.what(), "; reading Go source needs it (on Debian and Ubuntu, golang-go)"));
  }
  std::string output = process->read_all_output(std::chrono::minutes(10));
  if (process->get_termination().is_success()) return output;
  const std::string log = process->get_log().get_excerpt();
  const bool is_compile_error = log.find(".go:") != std::string::npos;
  throw std::runtime_error(str_cat("the go in PATH failed to build or run the Go source reader",
                                   is_compile_error ? "; it is too old if it is before go1.18" : "",
                                   ":\n", log));
}

bool create_writable_directory(const fs::path& path) {
  std::error_code error;
  if (path.is_absolute()) fs::create_directories(path, error);
  return path.is_absolute() && !error && ::access(path.c_str(), W_OK) == 0;
}

/// Returns the path of the reader's executable. It is stored in Go's build cache under a hash of
/// its source and of the toolchain, or in `temp_directory` if that cache is not writable.
fs::path build_reader(const TempDirectory& temp_directory, LaunchOptions launch) {
  std::string key = run_go_command({"go", "env", "GOCACHE", "GOROOT", "GOVERSION"}, launch);
  fs::path cache = key.substr(0, key.find('\n'));
  if (!create_writable_directory(cache)) {
    cache = temp_directory.get_path();
    launch.environment["GOCACHE"] = cache / "cache";
  }
  for (const auto& [name, content] : reader_files) key += content;
  fs::path executable = cache / str_cat("growcheck-reader-", std::hash<std::string>()(key));
  if (fs::exists(executable)) return executable;

  // The rename is atomic, so a concurrent process never runs a partial file.
  const fs::path partial =
      str_cat(executable.string(), '-', temp_directory.get_path().filename().string());
  std::vector<std::string> command{"go", "build", "-ldflags=-s -w", "-o", partial};
  for (const auto& [name, content] : reader_files)
    command.push_back(temp_directory.write(name, content));
  run_go_command(command, launch);
  fs::rename(partial, executable);
  return executable;
}

std::string run_reader(const fs::path& path, Arch arch, const std::string& goos) {
  const TempDirectory temp_directory;
  LaunchOptions launch;
  // The reader is built for the host, offline, and never with the runtime that it reads.
  launch.environment = {{"GOTOOLCHAIN", "local"},
                        {"GOPROXY", "off"},
                        {"GO111MODULE", "off"},
                        {"GOENV", "off"},
                        {"GOWORK", "off"},
                        {"CGO_ENABLED", "0"},
                        {"GOTMPDIR", temp_directory.get_path()}};
  for (const char* name : {"GOROOT", "GOOS", "GOARCH", "GOFLAGS", "GOEXPERIMENT"}) {
    launch.environment[name] = "";
  }
  std::vector<std::string> command{build_reader(temp_directory, launch), to_string(arch), path,
                                   str_cat(get_port(arch).word_bits)};
  if (!goos.empty()) command.push_back("GOOS=" + goos);
  for (const char* name : {"GOOS", "GOEXPERIMENT", "GOFLAGS", "GOENV"}) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
    if (value != nullptr) command.push_back(str_cat(name, '=', value));
  }
  return run_go_command(command, launch);
}

}  // namespace

std::string parse_goos(const std::vector<std::string>& release_names) {
  std::string goos;
  for (const std::string& name : release_names) {
    const std::size_t slash = name.rfind('/');
    if (slash == std::string::npos) continue;
    const std::size_t start = name.rfind(' ', slash) + 1;
    const std::string previous = std::exchange(goos, name.substr(start, slash - start));
    if (!previous.empty() && previous != goos) {
      throw std::invalid_argument(
          str_cat("--source is read for one GOOS, and --go names ", previous, " and ", goos));
    }
  }
  return goos;
}

Node read_tree(const std::filesystem::path& path, Arch arch, const std::string& goos) {
  if (!std::filesystem::exists(path)) {
    throw std::runtime_error(str_cat(path, " does not exist: give a GOROOT, or one Go file"));
  }
  std::istringstream output(run_reader(path, arch, goos));
  Node root = parse_node(output);
  if (root.op == Op::error) throw std::runtime_error(root.text);
  return root;
}

}  // namespace growcheck::source
