#include "text.hpp"

#include <iterator>

#include <boost/locale/utf.hpp>

namespace growcheck {

std::string quote_excerpt(std::string_view input) {
  using Utf8 = boost::locale::utf::utf_traits<char>;
  constexpr std::size_t max_bytes = 60;
  std::string result;
  const char* cursor = input.data();
  const char* end = cursor + input.size();
  while (cursor != end && result.size() < max_bytes) {
    const auto c = Utf8::decode(cursor, end);
    const bool visible = c >= ' ' && (c <= '~' || c > U'\u00a0') && c <= U'\U0010ffff';
    Utf8::encode(visible ? c : '?', std::back_inserter(result));
  }
  return str_cat('"', result, cursor != end ? "...\"" : "\"");
}

}  // namespace growcheck
