// The subcommands of `growcheck`.
#include "cli/command.hpp"

growcheck::cli::CommandList growcheck::cli::list_commands() {
  return {{"verify", make_verify_command},     {"cap", make_cap_command},
          {"trace", make_trace_command},       {"plot", make_plot_command},
          {"serve", make_serve_command},       {"check", make_check_command},
          {"identify", make_identify_command}, {"vectors", make_vectors_command}};
}
