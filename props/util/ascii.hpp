// ASCII character classes and trimming, independent of the locale.
#pragma once

#include <algorithm>
#include <string_view>

namespace growcheck {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool is_all_digits(std::string_view token) {
  return !token.empty() && std::all_of(token.begin(), token.end(), is_digit);
}

/// Returns `token` without leading and trailing spaces and tabs.
constexpr std::string_view trim_blanks(std::string_view token) {
  while (!token.empty() && is_blank(token.front())) token.remove_prefix(1);
  while (!token.empty() && is_blank(token.back())) token.remove_suffix(1);
  return token;
}

}  // namespace growcheck
