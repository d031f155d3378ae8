// Concatenates and quotes strings, and parses integers.
#pragma once

#include <charconv>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include <boost/algorithm/string/join.hpp>

namespace growcheck {

/// Returns the concatenation of `parts`, each formatted by `operator<<` in the classic locale.
template <class... Parts>
std::string str_cat(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

using boost::algorithm::join;

/// Returns the value of `digits`, or std::nullopt unless all of it is one integer in range.
template <class Integer, int base = 10>
[[gnu::flatten]] std::optional<Integer> parse_integer(std::string_view digits) {
  Integer value{};
  const char* end = digits.data() + digits.size();
  const auto [parsed_end, error] = std::from_chars(digits.data(), end, value, base);
  return error == std::errc() && parsed_end == end ? std::optional(value) : std::nullopt;
}

/// Returns `input` in quotes, truncated to about 60 bytes, with `?` for unprintable characters.
std::string quote_excerpt(std::string_view input);

}  // namespace growcheck
