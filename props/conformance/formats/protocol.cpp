#include "protocol.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include "../../util/ascii.hpp"
#include "../../util/system/line_splitter.hpp"
#include "../../util/text.hpp"

namespace growcheck {
namespace {

constexpr std::string_view verb = "append";

/// Returns whether `line` is an unknown lower-case verb followed by numbers, as in a future
/// protocol version.
bool is_unknown_verb(std::string_view line) {
  const std::size_t end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  return end != 0 && end != std::string_view::npos && is_blank(line[end]) &&
         !line.starts_with(verb) &&
         line.find_first_not_of("0123456789 \t", end) == std::string_view::npos;
}

/// Parses `line` into `q`. Returns the error message if `line` is invalid.
std::optional<std::string_view> parse_question(std::string_view line, Question& q) {
  constexpr std::string_view malformed = "expected `append SIZE PTRS LEN CAP ADD` in decimal";
  if (!line.starts_with(verb)) return malformed;
  const char* cursor = line.data() + verb.size();
  const char* end = line.data() + line.size();
  bool too_large = false;
  // With std::from_chars, parsing would take longer than evaluating the model.
  const auto read_field = [&](std::int64_t& field) {
    if (cursor == end || !is_blank(*cursor)) return false;
    while (is_blank(*++cursor)) continue;  // The line is trimmed, so this loop stops before `end`.
    if (!is_digit(*cursor)) return false;
    for (field = *cursor++ - '0'; cursor != end && is_digit(*cursor); ++cursor) {
      too_large = __builtin_mul_overflow(field, 10, &field) ||
                  __builtin_add_overflow(field, *cursor - '0', &field);
      if (too_large) return false;
    }
    return true;
  };
  std::int64_t pointers = 0;
  if (!read_field(q.size) || !read_field(pointers) || !read_field(q.len) || !read_field(q.cap) ||
      !read_field(q.add) || cursor != end) {
    if (too_large) return "a number does not fit a 64-bit int";
    return cursor != end && *cursor == '-' ? "a number cannot be negative" : malformed;
  }
  if (pointers != 0 && pointers != 1) return "PTRS must be 0 or 1";
  q.pointers = pointers == 1;
  return std::nullopt;
}

}  // namespace

std::optional<ActualResult> parse_response(std::string_view line) {
  line = trim_blanks(line);
  if (is_all_digits(line.substr(line.starts_with('-') ? 1 : 0))) {
    constexpr std::size_t max_digits = 100;
    if (const auto cap = parse_integer<std::int64_t>(line))
      return ActualResult{{Outcome::capacity, *cap}};
    if (line.size() > max_digits) return std::nullopt;
    return ActualResult{{}, std::string(line)};
  }
  const std::string_view word = line.substr(0, line.find_first_of(" \t:"));
  for (const Outcome outcome : {Outcome::panic, Outcome::skip, Outcome::undefined}) {
    if (ActualResult actual{{outcome}}; boost::iequals(word, to_string(actual))) return actual;
  }
  return std::nullopt;
}

// Flattening lets the compiler eliminate the unused fields of Growth.
[[gnu::flatten]] void handle_request(const Rules& rules, std::string_view line, std::string& out) {
  if (line.size() > LineSplitter::max_line_length) {
    out += "error the line is longer than 1 MiB\n";
    return;
  }
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  line = trim_blanks(line);
  Question question;
  std::optional<std::string_view> error = parse_question(line, question);
  if (!error) error = find_validation_error(question, rules.word_bits);
  if (!error) {
    write_result(rules, append(rules, question), out);
  } else if (is_unknown_verb(line)) {
    out += "skip";
  } else {
    out.append("error ").append(*error);
  }
  out += '\n';
}

}  // namespace growcheck
