#include "cpu_budget.hpp"

#include <pthread.h>

#include <ctime>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "../util/text.hpp"

namespace growcheck {
namespace {

constexpr std::chrono::milliseconds poll_interval{20};

std::chrono::nanoseconds read_clock(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace

void CpuBudget::throw_if_exhausted() const {
  if (is_exhausted()) throw std::runtime_error(format_timeout());
}

std::string CpuBudget::format_timeout() const {
  return str_cat("timeout: the proof did not finish in ",
                 std::chrono::duration<double>(timeout_.value()).count(), " s of CPU time");
}

void CpuBudget::charge_time(std::chrono::nanoseconds cpu_time) {
  const std::chrono::nanoseconds used(used_nanoseconds_ += cpu_time.count());
  if (std::chrono::floor<std::chrono::milliseconds>(used) >= timeout_) is_exhausted_ = true;
}

CpuBudget::Meter::Meter(CpuBudget& budget, std::function<void()> interrupt) {
  if (!budget.timeout_) return;
  clockid_t clock{};
  if (const int error = ::pthread_getcpuclockid(::pthread_self(), &clock)) {
    throw std::system_error(error, std::generic_category(), "pthread_getcpuclockid");
  }
  monitor_ = std::async(std::launch::async,
                        [&budget, clock, interrupt = std::move(interrupt),
                         stop = stop_.get_future(), previous = read_clock(clock)]() mutable {
                          for (bool is_stopped = false; !is_stopped;) {
                            is_stopped = stop.wait_for(poll_interval) == std::future_status::ready;
                            const std::chrono::nanoseconds now = read_clock(clock);
                            budget.charge_time(now - std::exchange(previous, now));
                            if (!is_stopped && budget.is_exhausted()) interrupt();
                          }
                        });
}

// The destructor of `monitor_` then joins the thread.
CpuBudget::Meter::~Meter() { stop_.set_value(); }

}  // namespace growcheck
