#include "process_host.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <boost/algorithm/string/replace.hpp>

#include "../../util/system/temp_directory.hpp"
#include "../capacity/implementation.hpp"

namespace growcheck {
namespace {

class CommandProcess final : public GoProcess {
 public:
  CommandProcess(std::vector<std::string> command, const std::string& source,
                 const GoProcessOptions& options) {
    const std::string path = directory_.write("main.go", source).string();
    for (std::string& argument : command) boost::replace_all(argument, "{}", path);
    // A killed implementation cannot clean up, so its TMPDIR is inside `directory_`.
    std::filesystem::create_directory(directory_.get_path() / "tmp");
    LaunchOptions launch{.reads_standard_error = options.reads_standard_error,
                         .environment = {{"TMPDIR", directory_.get_path() / "tmp"}}};
    if (options.has_memory_limit) launch.memory_limit = probe_memory_limit;
    try {
      process_.emplace(command, launch);
    } catch (const std::runtime_error& error) {
      throw InfrastructureError(str_cat("it did not start: ", error.what()));
    }
    process_->close_input();
  }

  std::string_view read_output(Process::Clock::duration max_wait) override {
    const Process::Event event = process_->poll_event(max_wait);
    has_terminated_ = event == Process::Event::terminated;
    return event == Process::Event::output ? process_->get_output() : std::string_view();
  }

  std::optional<ProcessTermination> get_termination() const override {
    return has_terminated_ ? std::optional(process_->get_termination()) : std::nullopt;
  }

  std::string find_diagnostic(const ProcessLog& output_log) const override {
    ProcessLog log = process_->get_log();
    log.append_text("\n");
    log.append_text(output_log);
    // The path of the file may be absolute or relative.
    const std::string name = directory_.get_path().filename().string() + '/';
    std::string cause = log.find_cause();
    for (std::size_t at = cause.find(name); at != std::string::npos; at = cause.find(name)) {
      const std::size_t start = cause.find_last_of(" \"'(", at) + 1;
      cause.erase(start, at + name.size() - start);
    }
    return cause;
  }

 private:
  TempDirectory directory_;
  std::optional<Process> process_;
  bool has_terminated_ = false;
};

class CommandHost final : public ProcessHost {
 public:
  explicit CommandHost(std::vector<std::string> command) : command_(std::move(command)) {
    const auto has_placeholder = [](const std::string& argument) {
      return argument.find("{}") != std::string::npos;
    };
    if (std::ranges::none_of(command_, has_placeholder)) command_.emplace_back("{}");
  }

  std::unique_ptr<GoProcess> start_process(const std::string& source,
                                           const GoProcessOptions& options) override {
    return std::make_unique<CommandProcess>(command_, source, options);
  }

  Process::Clock::time_point get_time() const override { return Process::Clock::now(); }

 private:
  /// Defers signals for the lifetime of the host, including between processes.
  SignalGuard signal_guard_;
  std::vector<std::string> command_;
};

}  // namespace

std::unique_ptr<ProcessHost> create_command_host(std::vector<std::string> command) {
  return std::make_unique<CommandHost>(std::move(command));
}

}  // namespace growcheck
