// Formats the command line that reproduces a verdict.
#pragma once

#include <string>

#include "props/engines/verify.hpp"
#include "props/property/property.hpp"
#include "props/util/target_names.hpp"
#include "props/util/text.hpp"

namespace growcheck::cli {

inline constexpr std::chrono::seconds default_proof_timeout{20};

/// Returns the command that verifies the property and target of `cell` again with `settings`.
inline std::string format_replay_command(const Cell& cell, const Settings& settings) {
  return str_cat(
      "growcheck verify ", cell.property->name, " --go ", format_version(cell.target.release),
      " --arch ", to_string(cell.target.arch), " --seed ", settings.seed, " --cases ",
      settings.cases, settings.exhaustive ? " --exhaustive" : "", settings.prove ? " --prove" : "",
      settings.prove && settings.timeout != default_proof_timeout
          ? str_cat(" --timeout ", std::chrono::duration<double>(settings.timeout).count())
          : "");
}

}  // namespace growcheck::cli
