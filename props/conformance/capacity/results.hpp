// The results of an implementation, and the text form of inputs and results.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <growcheck/model.hpp>

namespace growcheck {

/// A result as an implementation returned it, without a panic's message.
struct ActualResult {
  Answer answer;
  /// A result that is always wrong: the digits of a capacity that exceeds int64, or `crash`.
  std::string invalid_text = {};

  bool equals(const Answer& other) const { return answer == other && invalid_text.empty(); }
  bool is_skipped() const { return answer.outcome == Outcome::skip; }

  friend bool operator==(const ActualResult&, const ActualResult&) = default;
};

struct TestVector {
  Target target;
  Question question;
  ActualResult actual;
  std::string_view result = {};  ///< The text in the file; valid until the next row is read.
  std::uint64_t line = 0;        ///< The line number in the file.
};

/// How a set of test cases was generated.
struct VectorMetadata {
  bool is_complete_plan = false;  ///< Whether the set has every test case of a plan.
  /// If set, the implementation may skip all overflow inputs and all arrays above this size.
  std::optional<std::uint64_t> optional_above_bytes = {};
};

/// A sequence of recorded results, such as a vector file.
class TestVectorSource {
 public:
  virtual ~TestVectorSource() = default;

  /// Returns the next row, or null after the last. May throw InfrastructureError.
  virtual const TestVector* read_next() = 0;
  virtual VectorMetadata get_metadata() const = 0;
};

/// Appends the five fields of `input` to `out`, with `separator` between them.
void write_fields(const Question& input, char separator, std::string& out);

/// Formats a request or a response of the line protocol: `append 8 0 3 3 1`, `6`.
std::string to_string(const Question& input);
std::string to_string(const ActualResult& result);

/// Appends the response for `growth` to `out`, with the panic message or the reason why it is
/// undefined. The function is inline so that the compiler can eliminate the unused fields of
/// `growth`.
inline void write_result(const Rules& rules, const Growth& growth, std::string& out) {
  if (growth.outcome == Outcome::capacity) {
    std::array<char, 20> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), growth.cap).ptr;
    out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
  } else if (growth.outcome == Outcome::panic) {
    out.append("panic ").append(rules.panic_text);
  } else {
    out += growth.formula.branch == Branch::loop_wraps ? "undefined the growth loop wraps"
                                                       : "undefined the byte count wraps";
  }
}

/// Returns the response that `write_result` appends.
std::string format_response(const Rules& rules, const Growth& growth);

}  // namespace growcheck
