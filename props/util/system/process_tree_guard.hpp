// Ensures that no descendant of a child process outlives the run.
#pragma once

#include <sys/types.h>

#include <cstdint>

#include "signal_guard.hpp"

namespace growcheck {

/// Kills one child's process tree in its destructor, also when a signal ends this program. A thread
/// may have several guards at once.
class ProcessTreeGuard {
 public:
  ProcessTreeGuard();
  ~ProcessTreeGuard();

  /// Moves the calling process to a new process group. Call it in the child, between fork and exec.
  static void initialize_child();

  /// Guards the process group of `child`.
  void guard_group(pid_t child);

  /// Returns the resident memory of the tree and of all orphans. Returns 0 except on Linux.
  std::uint64_t get_resident_bytes() const;

 private:
  SignalGuard signal_guard_;
  pid_t group_ = 0;
};

}  // namespace growcheck
