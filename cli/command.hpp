// The interface of subcommands, and their exit statuses.
#pragma once

#include <memory>

#include "cli/options.hpp"

namespace growcheck::cli {

enum ExitStatus { as_expected = 0, unexpected = 1, usage_error = 2, inconclusive = 3 };

/// One subcommand. Its members hold the parsed option values.
class Command {
 public:
  virtual ~Command() = default;
  /// Adds the subcommand's options to `options`.
  virtual void declare_options(Options& options) = 0;
  /// Runs the subcommand after parsing, and returns the exit status.
  virtual ExitStatus run() = 0;
};

std::unique_ptr<Command> make_verify_command();
std::unique_ptr<Command> make_cap_command();
std::unique_ptr<Command> make_trace_command();
std::unique_ptr<Command> make_plot_command();
std::unique_ptr<Command> make_serve_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_identify_command();
std::unique_ptr<Command> make_vectors_command();

using CommandList = std::vector<std::pair<std::string, std::unique_ptr<Command> (*)()>>;

/// Returns the name and the factory of each subcommand of this executable.
CommandList list_commands();

/// Parses `arguments` and runs the subcommand. Throws std::invalid_argument on a usage error.
ExitStatus dispatch_command(std::vector<std::string> arguments);

}  // namespace growcheck::cli
