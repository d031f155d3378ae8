// Defers termination signals until destructors have run.
#pragma once

namespace growcheck {

/// Thrown after a termination signal. It is not a std::exception, so that no handler reports it as
/// a failure of the implementation.
struct Interrupted {};

/// While a guard exists, a termination signal is only recorded. The last guard to be destroyed
/// raises it again. Make the guard the first member of a class that has to clean up.
class SignalGuard {
 public:
  SignalGuard();
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard();

  /// Throws Interrupted if a signal is pending. Every wait loop must call this.
  static void throw_if_pending();
};

}  // namespace growcheck
