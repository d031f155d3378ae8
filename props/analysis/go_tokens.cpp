#include "go_tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <stdexcept>

#include "../util/ascii.hpp"
#include "../util/text.hpp"

namespace growcheck {
namespace {

// U+00A0 counts as white space, because code from web pages is often indented with it.
constexpr std::string_view no_break_space = "\xC2\xA0";

bool starts_with_word(std::string_view source) {
  if (source.empty() || source.starts_with(no_break_space)) return false;
  const auto c = static_cast<unsigned char>(source.front());
  return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
}

/// Returns the length of the comment or literal at the start of `source`, including `closer`.
std::size_t find_delimited_length(std::string_view source, std::string_view closer,
                                  const char* what) {
  for (std::size_t index = closer.size(); index < source.size(); ++index) {
    if (source.substr(index).starts_with(closer)) return index + closer.size();
    if ((closer == "\"" || closer == "'") && source[index] == '\\') ++index;
  }
  throw std::invalid_argument(str_cat(what, " is never closed"));
}

}  // namespace

/// Skips white space and comments. Returns whether the skipped text contains a newline.
bool GoTokens::skip_space() {
  for (bool new_line = false;;) {
    std::size_t length = 0;
    if (rest_.starts_with("//")) {
      length = std::min(rest_.find('\n'), rest_.size());
    } else if (rest_.starts_with("/*")) {
      length = find_delimited_length(rest_, "*/", "a comment");
    } else if (rest_.starts_with(no_break_space)) {
      length = no_break_space.size();
    } else if (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_.front())) != 0) {
      length = 1;
    } else {
      return new_line;
    }
    new_line = new_line || rest_.substr(0, length).find('\n') != std::string_view::npos;
    rest_.remove_prefix(length);
  }
}

std::size_t GoTokens::get_token_length() const {
  if (rest_.empty()) return 0;
  if (rest_.front() == '"' || rest_.front() == '`' || rest_.front() == '\'') {
    return find_delimited_length(rest_, rest_.substr(0, 1), "a tag or literal");
  }
  if (rest_.starts_with("<-") || rest_.starts_with("<<") || rest_.starts_with(">>")) return 2;
  std::size_t length = 0;
  while (starts_with_word(rest_.substr(length))) ++length;
  return std::max<std::size_t>(length, 1);
}

std::string_view GoTokens::consume_token() {
  const std::string_view consumed = token_;
  const bool inserts_semicolon =
      is_at_name() || (!consumed.empty() && (is_digit(consumed.front()) ||
                                             std::string_view("\"`')]}").find(consumed.front()) !=
                                                 std::string_view::npos));
  if (skip_space() && inserts_semicolon) {
    token_ = ";";
  } else {
    token_ = rest_.substr(0, get_token_length());
    rest_.remove_prefix(token_.size());
  }
  return consumed;
}

bool GoTokens::consume_if(std::string_view token) {
  if (token_ != token) return false;
  consume_token();
  return true;
}

void GoTokens::expect_token(std::string_view token) {
  if (!consume_if(token)) throw_syntax_error(str_cat('`', token, '`'));
}

bool GoTokens::is_at_name() const {
  constexpr std::array keywords{"chan", "func", "interface", "map", "struct", "type"};
  return starts_with_word(token_) && !is_digit(token_.front()) &&
         std::find(keywords.begin(), keywords.end(), token_) == keywords.end();
}

void GoTokens::throw_syntax_error(std::string_view expected) const {
  throw std::invalid_argument(str_cat("expected ", expected, " in the type, and found ",
                                      token_.empty() ? "its end" : quote_excerpt(token_)));
}

}  // namespace growcheck
