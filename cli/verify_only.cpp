// Replaces command_list.cpp in `growcheck_verify`.
#include "cli/command.hpp"

growcheck::cli::CommandList growcheck::cli::list_commands() {
  return {{"verify", make_verify_command}};
}
