// Assembles Go source files for every emitter.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace growcheck::programs {

/// A deduplicated list of top-level declarations, in order of first use. Some interpreters reject a
/// name that is used before its declaration.
class GoDeclarations {
 public:
  /// Appends `declaration` unless it is empty or already present.
  void add(std::string_view declaration);

  const std::vector<std::string>& get_all() const { return ordered_; }

  /// Returns the declarations as source text, with a blank line before each.
  std::string emit_source() const;

  /// Returns the number of lines in `emit_source()`.
  std::size_t get_line_count() const { return line_count_; }

 private:
  std::size_t line_count_ = 0;
  std::vector<std::string> ordered_;
  std::unordered_set<std::string> present_;
};

/// Returns `func main`, which runs `prologue` and then `statements`. The statements are split into
/// functions of at most 100 statements, because some interpreters limit the constants per function.
std::string emit_main(std::string_view prologue, std::vector<std::string> statements);

/// Declares `func formatDecimal(n int) string`, which formats `n` with no import and no slice.
inline constexpr std::string_view decimal_function = R"(func formatDecimal(n int) string {
	if n >= 10 {
		return formatDecimal(n/10) + formatDecimal(n%10)
	}
	if n >= 0 {
		return "0123456789"[n : n+1]
	}
	if n > -10 {
		return "-" + formatDecimal(-n)
	}
	return formatDecimal(n/10) + formatDecimal(-(n % 10))
})";

}  // namespace growcheck::programs
