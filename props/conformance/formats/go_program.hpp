// Emits the Go programs that measure the capacity after an append.
#pragma once

#include <iosfwd>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "../capacity/test_cases.hpp"
#include "../programs/go_test_case.hpp"

namespace growcheck {

/// `append(s, t...)` or `append(s, t[0], t[1])`.
enum class AppendForm { spread, listed };

/// The maximum number of values in one call of the listed form.
inline constexpr std::int64_t max_listed_count = 8;

/// Writes to `out` a Go program with no imports that runs the appends of `plan` and prints a vector
/// file for `target`. It allocates, so it throws std::invalid_argument if `plan` has no size limit.
void write_go_program(Target target, Plan plan, std::ostream& out);

/// Returns a test case that runs `questions`, and prints one line for each.
programs::GoTestCase emit_capacity_case(std::span<const Question> questions, AppendForm form,
                                        int word_bits);

/// Returns the input, with the element type of `input`, for which `emit_capacity_case` verifies
/// every element instead of a sample. Returns std::nullopt if its array exceeds that of `input`.
std::optional<Question> get_full_contents_input(const Question& input, AppendForm form);

/// One output line of `emit_capacity_case`. A crash leaves the last line incomplete.
struct CapacityLine {
  bool has_operands = false;                     ///< Both calls of `make` succeeded.
  std::optional<std::int64_t> capacity = {};     ///< Empty if append did not return.
  std::optional<std::int64_t> wrong_index = {};  ///< An element that has the wrong value.
};

/// Parses `line`. Returns std::nullopt if it is malformed.
std::optional<CapacityLine> parse_capacity_line(const std::string& line);

/// Returns a standalone Go file that prints the capacity for `question`.
std::string emit_capacity_program(const Question& question, AppendForm form, int word_bits);

/// Returns a standalone Go file that prints true if element `index` is correct after the append.
std::string emit_contents_reproducer(const Question& question, AppendForm form, int word_bits,
                                     std::int64_t index);

/// Returns a standalone Go file that prints, for each of `questions`, whether its append panics.
std::string emit_size_limit_program(std::span<const Question> questions, int word_bits);

/// Orders questions by element type.
bool has_smaller_element(const Question& a, const Question& b);

}  // namespace growcheck
