#include "process_tree_guard.hpp"

#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>

namespace growcheck {
namespace {

namespace fs = std::filesystem;

/// Returns the children of `thread` on Linux, including orphans that were reparented to it.
std::set<pid_t> list_children(const fs::path& thread = "/proc/thread-self") {
  std::ifstream list(thread / "children");
  return {std::istream_iterator<pid_t>(list), {}};
}

/// The state that the guards of one thread share.
struct GuardRegistry {
  int guard_count = 0;
  std::set<pid_t> groups;
  /// Children that a shell created before exec, such as tee in `growcheck > >(tee log)`.
  std::set<pid_t> inherited;
};

thread_local GuardRegistry registry;

std::uint64_t count_resident_pages(pid_t pid) {
  const fs::path process = "/proc/" + std::to_string(pid);
  std::uint64_t virtual_pages = 0;
  std::uint64_t pages = 0;
  std::ifstream(process / "statm") >> virtual_pages >> pages;
  std::error_code error;
  for (fs::directory_iterator thread(process / "task", error); thread != end(thread);
       thread.increment(error)) {
    for (const pid_t child : list_children(*thread)) pages += count_resident_pages(child);
  }
  return pages;
}

}  // namespace

ProcessTreeGuard::ProcessTreeGuard() {
  if (registry.guard_count++ == 0) registry.inherited = list_children();
#ifdef __linux__
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
  std::signal(SIGPIPE, SIG_IGN);
  // An inherited SIG_IGN for SIGCHLD would discard the child's exit status.
  std::signal(SIGCHLD, SIG_DFL);
}

ProcessTreeGuard::~ProcessTreeGuard() {
  if (group_ != 0) {
    ::kill(-group_, SIGKILL);
    while (::waitpid(-group_, nullptr, 0) > 0) continue;
  }
  registry.groups.erase(group_);
  // An orphan that left its process group may belong to any guard, so the last guard kills it.
  if (--registry.guard_count > 0) return;
  const auto kill_orphan = [&](pid_t child) {
    return !registry.inherited.contains(child) && ::kill(child, SIGKILL) == 0 &&
           ::waitpid(child, nullptr, 0) == child;
  };
  for (bool has_killed = true; has_killed;) {
    const std::set<pid_t> children = list_children();
    has_killed = std::any_of(children.begin(), children.end(), kill_orphan);
  }
}

void ProcessTreeGuard::guard_group(pid_t child) {
  group_ = child;
  registry.groups.insert(child);
}

std::uint64_t ProcessTreeGuard::get_resident_bytes() const {
  std::uint64_t pages = count_resident_pages(group_);
  for (const pid_t child : list_children()) {
    const bool is_orphan = !registry.inherited.contains(child) && !registry.groups.contains(child);
    if (is_orphan) pages += count_resident_pages(child);
  }
  return pages * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
}

void ProcessTreeGuard::initialize_child() {
  ::setpgid(0, 0);
  std::signal(SIGPIPE, SIG_DFL);
#ifdef __linux__
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

}  // namespace growcheck
