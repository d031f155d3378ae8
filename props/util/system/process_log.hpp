// The log output of a child process, and the extraction of a crash's cause from it.
#pragma once

#include <string>
#include <string_view>

namespace growcheck {

/// Stores a log in bounded memory. Returned text has `?` in place of control characters.
class ProcessLog {
 public:
  void append_text(std::string_view bytes);
  void append_text(const ProcessLog& other) { append_text(other.text_); }

  /// Returns the message that precedes a Go stack dump, or else the last 1500 bytes.
  std::string get_excerpt() const;

  /// Returns one line: a crash's message, or the first error and its next line, or the last line.
  std::string find_cause() const;

 private:
  std::string text_;
};

}  // namespace growcheck
