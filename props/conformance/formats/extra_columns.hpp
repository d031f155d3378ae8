// Validates the columns of a vector file that the reader ignores.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "csv.hpp"
#include "vector_file.hpp"

namespace growcheck {

/// Returns the letters and digits of `heading` in lower case: `goversion` for `Go Version`.
std::string normalize_heading(std::string_view heading);

/// Returns `1024` for `1024.0` or `1024,00`. Three zeros are kept: they could be a digit group.
std::string_view strip_zero_decimals(std::string_view cell);

/// Detects an ignored column with different results or targets, which could change the verdict.
class ExtraColumnValidator {
 public:
  explicit ExtraColumnValidator(const TargetOverrides& flags) : flags_(flags) {}

  /// Registers the column at `index`, unless `heading` marks it as a comment or a row number.
  void add_column(std::size_t index, std::string_view heading);
  /// Compares the registered columns of `cells` with `row`, which was parsed from them.
  void record_row(const Cells& cells, const TestVector& row);

  /// Throws std::runtime_error if a registered column conflicts with the parsed rows.
  void require_no_conflict() const;

 private:
  struct Column {
    std::size_t index;
    std::string heading;
    bool has_result_heading;
    /// The number of plausible results minus the number of other cells.
    std::int64_t result_score = 0;
    std::uint64_t result_conflict_line = 0;  ///< The first line that differs from `result`, or 0.
    bool contains_targets = true;
    std::pair<std::string, Target> last_compared = {};  ///< Avoids parsing a repeated cell.
    std::uint64_t target_conflict_line = 0;  ///< The first line with another target, or 0.
  };

  void compare_target(Column& column, std::string_view cell, const TestVector& row) const;

  TargetOverrides flags_;
  std::vector<Column> columns_;
};

}  // namespace growcheck
