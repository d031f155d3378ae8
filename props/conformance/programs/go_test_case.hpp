// A test case as Go source text, independent of the IR that it was emitted from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace growcheck::programs {

/// The runner replaces this placeholder in `declarations` and `entry_function` with a suffix that
/// is unique within the file.
inline constexpr std::string_view suffix_placeholder = "$ID";

/// The runner declares these Go functions, and a test case prints through them only:
///
///     func printInt(n int)    // Prints n and ends the line.
///     func printBool(b bool)  // Prints b and ends the line.
///     func printField(n int)  // Prints n and a space. The line continues.
///
/// The runner also reserves `main`, `run`, `formatDecimal` and identifiers that start with `frame`.
struct GoTestCase {
  std::vector<std::string> imports = {};  ///< Package paths, without quotes.
  /// Top-level declarations in dependency order. The runner deduplicates them by text, so all test
  /// cases must use identical text for the same name.
  std::vector<std::string> shared_declarations = {};
  /// This case's own top-level declarations, including the entry function.
  std::string declarations = {};
  std::string entry_function = "program$ID";  ///< The name of a `func()`, which may panic.
};

}  // namespace growcheck::programs
