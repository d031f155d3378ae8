// How a child process terminated.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "../text.hpp"

namespace growcheck {

struct ProcessTermination {
  enum class Kind {
    exit,           ///< `value` is the exit code.
    signal,         ///< `value` is the signal number.
    timeout,        ///< The child was still running at the caller's deadline.
    memory_limit,   ///< `value` is the limit in bytes that the process tree exceeded.
    output_closed,  ///< The child closed its output and kept running.
  };

  Kind kind = Kind::exit;
  std::int64_t value = 0;

  bool is_success() const { return kind == Kind::exit && value == 0; }

  friend bool operator==(const ProcessTermination&, const ProcessTermination&) = default;
};

/// Returns `termination` as a verb phrase for a message, such as "exited with status 2".
inline std::string to_string(const ProcessTermination& termination) {
  const std::int64_t value = termination.value;
  switch (termination.kind) {
    case ProcessTermination::Kind::exit:
      return str_cat("exited with status ", value);
    case ProcessTermination::Kind::signal:
      return str_cat("crashed with signal ", value, " (", ::strsignal(static_cast<int>(value)),
                     ')');
    case ProcessTermination::Kind::timeout:
      return "timed out";
    case ProcessTermination::Kind::memory_limit:
      return str_cat("took more than ", value >> 20U, " MiB");
    case ProcessTermination::Kind::output_closed:
      break;
  }
  return "closed its standard output";
}

}  // namespace growcheck
