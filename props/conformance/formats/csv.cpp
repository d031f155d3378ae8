#include "csv.hpp"

#include <istream>
#include <stdexcept>

#include <boost/endian/arithmetic.hpp>
#include <boost/locale/encoding_utf.hpp>

#include "../../util/ascii.hpp"
#include "../../util/text.hpp"

namespace growcheck {
namespace {

constexpr std::size_t max_cell_count = 16'384;  // The column limit of spreadsheets.

/// Returns the index of the first quote at or after `from` that is not escaped by doubling.
std::size_t find_closing_quote(std::string_view record, std::size_t from) {
  std::size_t index = record.find('"', from);
  while (index != std::string_view::npos && record.substr(index).starts_with("\"\""))
    index = record.find('"', index + 2);
  return index;
}

template <class Unit>
std::string decode_utf16(std::string_view bytes) {
  const auto* units = reinterpret_cast<const Unit*>(bytes.data());
  return boost::locale::conv::utf_to_utf<char>(units, units + bytes.size() / 2);
}

}  // namespace

bool CsvReader::read_chunk() {
  chunk_.resize(std::size_t{1} << 16U);
  in_.read(chunk_.data(), static_cast<std::streamsize>(chunk_.size()));
  if (in_.bad()) throw std::runtime_error("the file cannot be read");
  chunk_.resize(static_cast<std::size_t>(in_.gcount()));
  if (first_bytes_.empty()) first_bytes_ = chunk_.substr(0, 2);
  if (first_bytes_ == "\xFF\xFE") chunk_ = decode_utf16<boost::endian::little_uint16_t>(chunk_);
  if (first_bytes_ == "\xFE\xFF") chunk_ = decode_utf16<boost::endian::big_uint16_t>(chunk_);
  lines_.append_bytes(chunk_);
  return !chunk_.empty();
}

std::optional<std::string_view> CsvReader::read_line() {
  if (at_end_) return std::nullopt;
  std::optional<std::string_view> line = lines_.read_line();
  while (!line && read_chunk()) line = lines_.read_line();
  if (!line) {
    at_end_ = true;
    if (lines_.get_partial_line().empty()) return std::nullopt;
    line = lines_.get_partial_line();
  }
  line_number_ = ++lines_read_;
  if (line->size() > LineSplitter::max_line_length) throw_error("the line is longer than 1 MiB");
  if (line_number_ == 1 && line->starts_with(byte_order_mark))
    line->remove_prefix(byte_order_mark.size());
  return line;
}

const Cells& CsvReader::split_line(std::string_view line, char separator) {
  cells_.clear();
  for (std::size_t start = 0, end = 0; start <= line.size(); start = end + 1) {
    if (cells_.size() == max_cell_count)
      throw_error(str_cat("the line has more than ", max_cell_count, " cells"));
    while (start < line.size() && line[start] == ' ') ++start;
    const bool quoted = start < line.size() && line[start] == '"';
    end = quoted ? find_closing_quote(line, start + 1) : start;
    quote_is_open_ = end == std::string_view::npos;
    if (quote_is_open_) break;
    while (end < line.size() && line[end] != separator) ++end;
    std::string_view cell = trim_blanks({line.data() + start, end - start});
    if (quoted && cell.ends_with('"')) cell = trim_blanks(cell.substr(1, cell.size() - 2));
    cells_.emplace_back(cell.data(), cell.size());
  }
  return cells_;
}

const Cells& CsvReader::read_record(std::string_view first_line, char separator) {
  split_line(first_line, separator);
  if (!quote_is_open_) return cells_;
  const std::uint64_t first_number = line_number_;
  for (multiline_record_ = first_line; quote_is_open_;) {
    const auto next_line = read_line();
    line_number_ = first_number;
    if (!next_line || multiline_record_.size() > LineSplitter::max_line_length)
      throw_error("a quote is opened and never closed");
    multiline_record_.append("\n").append(*next_line);
    // The line starts inside a quote. Splitting only this line keeps the time linear.
    split_line('"' + std::string(*next_line), separator);
  }
  return split_line(multiline_record_, separator);
}

void CsvReader::throw_error(const std::string& reason) const {
  throw std::runtime_error(str_cat("line ", line_number_, ": ", reason));
}

}  // namespace growcheck
