// Splits a stream into lines, in bounded memory.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace growcheck {

class LineSplitter {
 public:
  static constexpr std::size_t max_line_length = std::size_t{1} << 20U;

  /// Appends `bytes`, which invalidates earlier lines. Call it after `read_line` has returned
  /// std::nullopt.
  void append_bytes(std::string_view bytes);

  /// Returns the next line that ends in LF, CRLF or CR. Once an unterminated line exceeds
  /// `max_line_length`, returns its buffered prefix and discards the rest of that line.
  std::optional<std::string_view> read_line() {
    const std::size_t end = std::string_view(buffer_).find('\n', scanned_);
    if (end == std::string_view::npos) return take_overlong_line();
    const std::string_view line(buffer_.data() + start_, end - start_);
    start_ = scanned_ = end + 1;
    return line;
  }

  /// Returns the bytes after the last line ending.
  std::string_view get_partial_line() const { return std::string_view(buffer_).substr(start_); }

 private:
  std::optional<std::string_view> take_overlong_line();

  std::string buffer_;  ///< Every line end in it is LF.
  std::size_t start_ = 0;
  std::size_t scanned_ = 0;
  bool after_cr_ = false;
  bool dropping_ = false;
};

}  // namespace growcheck
