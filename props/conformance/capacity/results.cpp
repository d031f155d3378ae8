#include "results.hpp"

namespace growcheck {

void write_fields(const Question& input, char separator, std::string& out) {
  std::array<char, std::size_t{5} * 21> fields{};
  char* end = fields.data();
  for (const std::int64_t field :
       {input.size, std::int64_t{input.pointers ? 1 : 0}, input.len, input.cap, input.add}) {
    end = std::to_chars(end, end + 20, field).ptr;
    *end++ = separator;
  }
  out.append(fields.data(), static_cast<std::size_t>(end - 1 - fields.data()));
}

std::string to_string(const Question& input) {
  std::string line = "append ";
  write_fields(input, ' ', line);
  return line;
}

std::string to_string(const ActualResult& result) {
  if (!result.invalid_text.empty()) return result.invalid_text;
  if (result.answer.outcome == Outcome::capacity) return std::to_string(result.answer.cap);
  if (result.answer.outcome == Outcome::panic) return "panic";
  return result.is_skipped() ? "skip" : "undefined";
}

std::string format_response(const Rules& rules, const Growth& growth) {
  std::string line;
  write_result(rules, growth, line);
  return line;
}

}  // namespace growcheck
