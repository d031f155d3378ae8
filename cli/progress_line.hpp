// Progress output on standard error.
#pragma once

#include <unistd.h>

#include <chrono>
#include <iostream>
#include <string_view>

namespace growcheck::cli {

/// A status line, which each update overwrites if standard error is a terminal.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear_line(); }

  /// Shows `phase` and `fraction` as a percentage, on a terminal only.
  void show_progress(std::string_view phase, double fraction) const {
    clear_line();
    if (is_terminal_) std::cerr << phase << ": " << static_cast<int>(100 * fraction) << '%';
  }

  /// Shows `status` on a terminal, and otherwise logs it at most once per `log_interval`. Returns
  /// whether that interval has elapsed.
  bool show_or_log(std::string_view status) {
    const auto now = std::chrono::steady_clock::now();
    const bool is_due = now - last_log_time_ >= log_interval;
    if (is_due) last_log_time_ = now;
    clear_line();
    if (is_terminal_ || is_due) std::cerr << status << (is_terminal_ ? "" : "\n");
    return is_due;
  }

  /// Erases the line.
  void clear_line() const {
    if (is_terminal_) std::cerr << "\r\033[K";
  }

 private:
  static constexpr std::chrono::seconds log_interval{10};

  bool is_terminal_ = ::isatty(STDERR_FILENO) != 0;
  std::chrono::steady_clock::time_point last_log_time_ = std::chrono::steady_clock::now();
};

}  // namespace growcheck::cli
