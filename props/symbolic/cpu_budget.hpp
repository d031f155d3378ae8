// The timeout of a proof, in CPU time summed over its threads.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <optional>
#include <string>

namespace growcheck {

class CpuBudget {
 public:
  /// Without `timeout`, the budget is unlimited.
  explicit CpuBudget(std::optional<std::chrono::milliseconds> timeout) : timeout_(timeout) {}

  /// Returns whether the CPU time has reached the timeout. The result never reverts to false.
  bool is_exhausted() const { return is_exhausted_; }

  /// Throws std::runtime_error, with `format_timeout()`, if the budget is exhausted.
  void throw_if_exhausted() const;
  std::string format_timeout() const;

  /// Charges the CPU time of the constructing thread to `budget`, until the meter is destroyed.
  /// While the budget is exhausted, a monitor thread calls `interrupt` repeatedly.
  class Meter {
   public:
    Meter(CpuBudget& budget, std::function<void()> interrupt);
    Meter(const Meter&) = delete;
    Meter& operator=(const Meter&) = delete;
    ~Meter();

   private:
    std::promise<void> stop_;
    std::future<void> monitor_;
  };

 private:
  void charge_time(std::chrono::nanoseconds cpu_time);

  std::optional<std::chrono::milliseconds> timeout_;
  std::atomic<std::chrono::nanoseconds::rep> used_nanoseconds_ = 0;
  std::atomic<bool> is_exhausted_ = false;
};

}  // namespace growcheck
