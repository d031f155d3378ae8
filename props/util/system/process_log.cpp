#include "process_log.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>

namespace growcheck {
namespace {

std::string make_printable(std::string message) {
  std::ranges::replace_if(
      message, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  return boost::trim_copy(message);
}

bool mentions_error(const std::string& line) {
  return std::ranges::any_of(std::array{"panic", "error", "fatal", ".go:"},
                             [&](const char* word) { return boost::icontains(line, word); });
}

/// Returns whether `line` is the message of a crash in Go, yaegi, JavaScript, the JVM or a
/// sanitizer. yaegi first prints a `FILE.go:LINE: panic` line per stack frame, and node prints the
/// source line.
bool is_crash_message(const std::string& line) {
  const auto contains_word = [&](const char* word) { return boost::contains(line, word); };
  if (contains_word("throw ") || (contains_word(".go:") && contains_word(": panic"))) return false;
  return std::ranges::any_of(
      std::array{"panic: ", "fatal error: ", "run: ", "Error: ", "Exception: ", "Sanitizer: "},
      contains_word);
}

}  // namespace

void ProcessLog::append_text(std::string_view bytes) {
  // The cause may precede a long stack dump, so the head is kept as well as the tail.
  constexpr std::size_t head_size = 1U << 16U;
  constexpr std::size_t tail_size = 1U << 20U;
  if (text_.size() > 2 * tail_size) text_.erase(head_size, text_.size() - head_size - tail_size);
  text_ += bytes;
}

std::string ProcessLog::get_excerpt() const {
  constexpr std::size_t max_length = 1500;
  const std::string log = '\n' + text_;
  std::string part = log.substr(log.size() - std::min(log.size(), max_length));
  for (const char* prefix : {"\npanic: ", "\nfatal error: "}) {
    const std::size_t at = log.rfind(prefix);
    if (at != std::string::npos && log.find("\ngoroutine ", at) != std::string::npos)
      part = log.substr(at, std::min(log.find('\n', at + 1) - at, max_length));
  }
  return make_printable(part);
}

std::string ProcessLog::find_cause() const {
  std::istringstream stream(text_);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream >> std::ws, line);)
    lines.push_back(make_printable(line.substr(0, 200)));
  if (lines.empty()) return {};
  const auto first = std::ranges::find_if(lines, mentions_error);
  const auto message = std::ranges::find_if(lines, is_crash_message);
  if (message != lines.end()) {
    const bool has_position = first < message && boost::contains(*first, ".go:");
    return has_position ? *first + "; " + *message : *message;
  }
  if (first == lines.end()) return lines.back();
  const auto next = first + 1;
  return next == lines.end() || boost::contains(*next, "goroutine") ? *first
                                                                    : *first + "; " + *next;
}

}  // namespace growcheck
