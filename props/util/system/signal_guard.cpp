#include "signal_guard.hpp"

#include <atomic>
#include <csignal>

namespace growcheck {
namespace {

int guard_count = 0;
std::atomic<int> pending_signal = 0;

void record_signal(int signal) { pending_signal = signal; }

/// Installs `handler` for each termination signal that is not ignored, as SIGHUP is under nohup.
void install_handler(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(signal, handler) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

}  // namespace

SignalGuard::SignalGuard() {
  if (guard_count++ == 0) install_handler(record_signal);
}

SignalGuard::~SignalGuard() {
  if (--guard_count > 0) return;
  install_handler(SIG_DFL);
  if (pending_signal != 0) std::raise(pending_signal);
}

void SignalGuard::throw_if_pending() {
  if (pending_signal != 0) throw Interrupted();
}

}  // namespace growcheck
