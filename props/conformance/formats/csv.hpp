// A lenient CSV parser for exported and hand-written files. libcsv would parse a cell such as
// `"first" append` as an unclosed quote, and include the following rows in it.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../../util/system/line_splitter.hpp"

namespace growcheck {

using Cells = std::vector<std::string_view>;

/// Reads UTF-8 or UTF-16. Returned views are valid until the next call.
class CsvReader {
 public:
  explicit CsvReader(std::istream& in) : in_(in) {}

  /// Returns the next line, or std::nullopt at the end of the file.
  std::optional<std::string_view> read_line();

  /// Returns the cells of `line`, without surrounding whitespace and quotes.
  const Cells& split_line(std::string_view line, char separator);

  /// Like `split_line`, but reads further lines while a quote is open.
  const Cells& read_record(std::string_view first_line, char separator);

  /// Returns the number of the last line read, or of the first line of the last record.
  std::uint64_t get_line_number() const { return line_number_; }

  /// Returns whether the last line ended at the end of the file, without a newline.
  bool is_line_unterminated() const { return at_end_; }

  /// Throws std::runtime_error with the line number and `reason`.
  [[noreturn]] void throw_error(const std::string& reason) const;

 private:
  bool read_chunk();

  std::istream& in_;
  LineSplitter lines_;
  std::string chunk_;
  std::string first_bytes_;  ///< The first two bytes, which may be a UTF-16 byte order mark.
  std::uint64_t lines_read_ = 0;
  std::uint64_t line_number_ = 0;
  bool at_end_ = false;
  Cells cells_;
  bool quote_is_open_ = false;    ///< Whether the last split line ends inside a quote.
  std::string multiline_record_;  ///< A record of several lines.
};

}  // namespace growcheck
