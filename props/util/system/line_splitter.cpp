#include "line_splitter.hpp"

#include <utility>

namespace growcheck {

void LineSplitter::append_bytes(std::string_view bytes) {
  buffer_.erase(0, start_);
  scanned_ -= std::exchange(start_, 0);
  if (bytes.empty()) return;
  if (std::exchange(after_cr_, bytes.ends_with('\r')) && bytes.starts_with('\n')) {
    bytes.remove_prefix(1);
  }
  for (auto cr = bytes.find('\r'); cr != std::string_view::npos; cr = bytes.find('\r')) {
    buffer_.append(bytes, 0, cr) += '\n';
    bytes.remove_prefix(cr + (bytes.substr(cr).starts_with("\r\n") ? 2 : 1));
  }
  buffer_ += bytes;
  if (dropping_) {
    const std::size_t end = buffer_.find('\n');
    dropping_ = end == std::string::npos;
    start_ = scanned_ = dropping_ ? buffer_.size() : end + 1;
  }
}

std::optional<std::string_view> LineSplitter::take_overlong_line() {
  scanned_ = buffer_.size();
  const std::string_view line = get_partial_line();
  if (line.size() <= max_line_length) return std::nullopt;
  start_ = scanned_;
  dropping_ = true;
  return line;
}

}  // namespace growcheck
