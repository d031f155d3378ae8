#include <algorithm>
#include <array>
#include <stdexcept>

#include <boost/algorithm/string/find.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include "../../util/ascii.hpp"
#include "../../util/system/process_log.hpp"
#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "../capacity/implementation.hpp"
#include "csv.hpp"
#include "extra_columns.hpp"
#include "protocol.hpp"
#include "vector_file.hpp"

namespace growcheck {
namespace {

enum Column : std::size_t { go, arch, size, ptrs, len, cap, add, result };
constexpr std::array<std::string_view, 8> column_names{"go",  "arch", "size", "ptrs",
                                                       "len", "cap",  "add",  "result"};
constexpr std::array<std::string_view, 8> column_aliases{"goversion", "goarch", "", "pointers"};
constexpr std::size_t absent = std::string_view::npos;

bool is_empty(std::string_view cell) { return cell.empty(); }

bool consists_of(std::string_view cell, std::string_view characters) {
  return !cell.empty() && cell.find_first_not_of(characters) == std::string_view::npos;
}

/// Returns whether `line` has at least five numeric, boolean or result cells, with any separator.
bool is_data_row(std::string_view line) {
  int values = 0;
  while (!line.empty() && values < 5) {
    const std::size_t end = std::min(line.find_first_of(",;\t|\"\n"), line.size());
    const std::string_view cell = trim_blanks(line.substr(0, end));
    line.remove_prefix(std::min(end + 1, line.size()));
    if (cell.empty()) continue;
    if ((is_digit(cell[0]) && consists_of(cell, "0123456789.eE+")) || parse_response(cell) ||
        boost::iequals(cell, "true") || boost::iequals(cell, "false")) {
      ++values;
    }
  }
  return values == 5;
}

std::string describe_parse_error(std::string_view cell, std::string_view expected) {
  const std::string_view number = cell.substr(cell.starts_with('-') ? 1 : 0);
  if (!number.empty() && is_digit(number.front()) && is_digit(number.back()) &&
      !is_all_digits(number)) {
    if (consists_of(number, "0123456789.,eE+") && number.find_first_of("eE") != absent)
      return "a spreadsheet rounded it and its digits are lost; format the column as text";
    if (consists_of(number, "0123456789.,'_ \u00a0\u202f\u2019"))
      return "write it without thousands separators or decimals";
  }
  return str_cat("expected ", expected);
}

/// Returns the number after `key` in `line`, matched case-insensitively.
std::optional<std::uint64_t> parse_number_after(std::string_view key, std::string_view line) {
  const auto found = boost::ifind_first(line, key);
  const std::string_view rest(found.end(), line.end());
  return parse_integer<std::uint64_t>(rest.substr(0, rest.find_first_not_of("0123456789")));
}

}  // namespace

class VectorReader::State {
 public:
  State(std::istream& in, const TargetOverrides& flags)
      : csv_(in), flags_(flags), extra_columns_(flags) {
    read_preamble();
    if (!flags.unknown && !flags.release && columns_[go] == absent) {
      csv_.throw_error("there is no `go` column, so name the release with --go");
    }
  }

  const TestVector* read_next() {
    while (const auto line = csv_.read_line()) {
      if (metadata.is_program_output && consume_log_line(*line)) continue;
      cells_ = &csv_.read_record(*line, separator_);
      if (std::ranges::all_of(*cells_, is_empty)) continue;
      read_row();
      actual_metadata_.add(row_.question);
      if (has_metadata_ && actual_metadata_.row_count > metadata.row_count) {
        csv_.throw_error(
            str_cat("the file declares ", metadata.row_count, " rows, and this is one more"));
      }
      return &row_;
    }
    require_complete();
    extra_columns_.require_no_conflict();
    return nullptr;
  }

  VectorFilePreamble metadata;

 private:
  /// Consumes `line` and returns true if it is a program's progress comment or runtime log output.
  bool consume_log_line(std::string_view line) {
    if (line.starts_with("# append ")) {
      pending_request_ = line.substr(2, 120);
      log_ = {};
    } else if (boost::icontains(line, "go1.") && is_data_row(line) &&
               (!csv_.is_line_unterminated() ||
                actual_metadata_.row_count + 1 == metadata.row_count)) {
      pending_request_.clear();
      return false;
    } else {
      log_.append_text(str_cat(line, '\n'));
    }
    return true;
  }

  void require_complete() const {
    if (actual_metadata_.row_count < metadata.row_count && metadata.is_program_output) {
      const std::string log = log_.get_excerpt();
      throw InfrastructureError(str_cat(
          "the program stopped after ", actual_metadata_.row_count, " of its ", metadata.row_count,
          " results", pending_request_.empty() ? "" : ", at `" + pending_request_ + '`',
          log.empty() ? "" : "\nFrom its output:\n", log));
    }
    if (actual_metadata_.row_count < metadata.row_count) {
      csv_.throw_error(str_cat("the file is truncated: it ends after ", actual_metadata_.row_count,
                               " of the ", metadata.row_count, " rows that it declares"));
    }
    if (actual_metadata_.row_count == 0) csv_.throw_error("the file has a header but no rows");
    if (metadata.checksum && metadata.checksum != actual_metadata_.checksum) {
      throw std::runtime_error(
          "the inputs do not match the file's checksum; if you edited them deliberately, "
          "delete the line `# growcheck-vectors`");
    }
  }

  void read_preamble() {
    constexpr std::size_t max_title_lines = 1000;
    constexpr std::size_t max_title_bytes = 4 * LineSplitter::max_line_length;
    std::string first;
    std::size_t bytes = 0;
    while (const auto line = csv_.read_line()) {
      if (first.empty()) first = line->substr(0, 100);
      if (first == "[" || first.starts_with("[{"))
        csv_.throw_error("it looks like JSON, and only CSV is read");
      if (line->starts_with(remark_prefix)) {
        metadata.remarks.emplace_back(line->substr(remark_prefix.size()));
      } else if (read_title_or_header(*line)) {
        return;
      }
      bytes += line->size();
      if (csv_.get_line_number() > max_title_lines + metadata.remarks.size() ||
          bytes > max_title_bytes)
        break;
    }
    if (first.empty())
      throw std::runtime_error("line 1: the file is empty: it has no header and no rows");
    csv_.throw_error(
        str_cat("there is no header with the columns size, ptrs, len, cap, add and result; the "
                "file starts with ",
                quote_excerpt(first)));
  }

  /// Parses `line` as the header, as metadata or as a title. Returns whether it is the header.
  bool read_title_or_header(std::string_view line) {
    for (const char separator : {',', ';', '\t', '|'}) {
      separator_ = separator;
      if (read_header(csv_.split_line(line, separator))) return true;
    }
    // A row that is skipped as a title would never be checked.
    if (is_data_row(line)) {
      csv_.throw_error(
          "there is a row with no header above it; the header names the columns size, ptrs, "
          "len, cap, add and result");
    }
    line = line.substr(0, 300);
    if (boost::icontains(line, "growcheck-vectors") && boost::icontains(line, "version="))
      read_metadata(line);
    return false;
  }

  void read_metadata(std::string_view line) {
    const auto version = parse_number_after("version=", line);
    if (version && version != vector_format_version) {
      csv_.throw_error(str_cat("the file has format version ", *version,
                               ", and this growcheck reads version ", vector_format_version));
    }
    const auto rows = parse_number_after(" rows=", line);
    if (!version || !rows)
      csv_.throw_error("the `# growcheck-vectors` line lacks a valid `version=` or `rows=`");
    has_metadata_ = true;
    metadata.row_count = *rows;
    metadata.checksum = parse_number_after(" checksum=", line);
    metadata.optional_above_bytes = parse_number_after(" tried-above=", line);
    metadata.is_program_output = boost::icontains(line, " by=program");
  }

  bool read_header(const Cells& cells) {
    if (cells.size() < 4) return false;
    std::vector<std::string> names(cells.size());
    std::ranges::transform(cells, names.begin(), normalize_heading);
    std::vector<std::string> missing;
    std::string_view repeated;
    for (std::size_t c = 0; c < column_names.size(); ++c) {
      auto found = std::ranges::find(names, column_names[c]);
      if (found == names.end() && !column_aliases[c].empty())
        found = std::ranges::find(names, column_aliases[c]);
      columns_[c] = found == names.end() ? absent : static_cast<std::size_t>(found - names.begin());
      if (found == names.end() && c >= size) missing.emplace_back(column_names[c]);
      if (found != names.end() && std::count(found, names.end(), *found) > 1) repeated = *found;
    }
    if (missing.size() > 2) return false;
    if (!missing.empty())
      csv_.throw_error(str_cat("the header has no `", join(missing, "` and no `"), "` column"));
    if (!repeated.empty()) csv_.throw_error(str_cat("the header has two `", repeated, "` columns"));
    column_count_ = cells.size();
    for (std::size_t i = 0; i < column_count_; ++i) {
      if (std::ranges::count(columns_, i) == 0) extra_columns_.add_column(i, cells[i]);
    }
    return true;
  }

  [[noreturn]] void throw_row_error(const std::string& reason) const {
    const bool may_be_truncated = csv_.is_line_unterminated() && has_metadata_;
    csv_.throw_error(may_be_truncated ? reason + "; the file may be truncated" : reason);
  }

  std::string_view get_cell(Column column) const {
    return columns_[column] < cells_->size() ? (*cells_)[columns_[column]] : "";
  }

  [[noreturn]] void throw_cell_error(Column column, std::string_view expected) const {
    if (get_cell(column).empty()) {
      throw_row_error(str_cat("the row has no ", column_names[column], "; it starts with ",
                              quote_excerpt(cells_->front())));
    }
    throw_row_error(str_cat(column_names[column], " is ", quote_excerpt(get_cell(column)), ": ",
                            describe_parse_error(get_cell(column), expected)));
  }

  std::int64_t parse_number_cell(Column column) const {
    if (const auto plain = parse_integer<std::int64_t>(get_cell(column))) return *plain;
    const auto value = parse_integer<std::int64_t>(strip_zero_decimals(get_cell(column)));
    if (!value) throw_cell_error(column, "an integer below 2^63");
    return *value;
  }

  bool parse_pointers_cell() const {
    const std::string_view flag = strip_zero_decimals(get_cell(ptrs));
    if (flag == "0" || flag == "1") return flag == "1";
    if (!boost::iequals(flag, "true") && !boost::iequals(flag, "false"))
      throw_cell_error(ptrs, "0 or 1");
    return boost::iequals(flag, "true");
  }

  /// Sets `row_.target` and `rules_`. The `go` and `arch` cells are parsed only when they change.
  void read_target() {
    if (rules_ && get_cell(go) == go_name_ && get_cell(arch) == arch_name_) return;
    go_name_ = get_cell(go);
    arch_name_ = get_cell(arch);
    if (!flags_.release && go_name_.empty()) throw_cell_error(go, "");
    if (!flags_.arch && arch_name_.empty() && columns_[arch] != absent) throw_cell_error(arch, "");
    try {
      row_.target.release = flags_.release ? *flags_.release : parse_release(go_name_);
      row_.target.arch = flags_.arch ? *flags_.arch
                         : !arch_name_.empty()
                             ? parse_arch(strip_zero_decimals(arch_name_))
                             : parse_version_line_arch(go_name_).value_or(Arch::amd64);
      rules_ = rules_of(row_.target);
    } catch (const std::invalid_argument& error) {
      throw_row_error(error.what());
    }
  }

  void read_row() {
    const Cells& cells = *cells_;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (i >= column_count_ && !cells[i].empty()) {
        throw_row_error(str_cat("the row has ", cells.size(), " cells and the header has ",
                                column_count_,
                                "; put quotes around a cell that holds the separator"));
      }
      if (cells[i].size() > 10 && cells[i].find('\n') != absent && is_data_row(cells[i])) {
        throw_row_error(
            "a quoted cell that starts here contains a row; if the quote is a ditto mark, replace "
            "it");
      }
    }
    row_.line = csv_.get_line_number();
    row_.question = {parse_number_cell(size), parse_pointers_cell(), parse_number_cell(len),
                     parse_number_cell(cap), parse_number_cell(add)};
    row_.result = strip_zero_decimals(get_cell(result));
    auto actual = parse_response(row_.result);
    if (!actual) throw_cell_error(result, "a capacity, `panic` or `skip`");
    row_.actual = std::move(*actual);

    if (!flags_.unknown) read_target();
    const auto reason = find_validation_error(row_.question, rules_ ? rules_->word_bits : 64);
    if (reason && (rules_ || find_validation_error(row_.question, 32))) {
      throw_row_error(str_cat("invalid input: ", *reason));
    }
    if (csv_.is_line_unterminated() && has_metadata_ && rules_) reject_truncated_result();
    extra_columns_.record_row(cells, row_);
  }

  /// Throws if the last result is a proper prefix of the expected one. A missing final newline
  /// alone does not imply truncation, since editors may remove it.
  void reject_truncated_result() const {
    const std::string expected = std::to_string(append(*rules_, row_.question).cap);
    if (expected.starts_with(row_.result) && expected != row_.result) {
      csv_.throw_error("the file is truncated inside its last result");
    }
  }

  CsvReader csv_;
  TargetOverrides flags_;
  char separator_ = ',';
  std::array<std::size_t, column_names.size()> columns_{};
  std::size_t column_count_ = 0;
  ExtraColumnValidator extra_columns_;
  bool has_metadata_ = false;
  VectorFilePreamble actual_metadata_;
  std::string pending_request_;
  ProcessLog log_;
  const Cells* cells_ = nullptr;
  std::string go_name_;
  std::string arch_name_;
  std::optional<Rules> rules_;
  TestVector row_;
};

VectorReader::VectorReader(std::istream& in, const TargetOverrides& flags)
    : state_(std::make_unique<State>(in, flags)) {}

VectorReader::~VectorReader() = default;

VectorMetadata VectorReader::get_metadata() const {
  return {state_->metadata.checksum.has_value(), state_->metadata.optional_above_bytes};
}

const std::vector<std::string>& VectorReader::get_remarks() const {
  return state_->metadata.remarks;
}

const TestVector* VectorReader::read_next() { return state_->read_next(); }

}  // namespace growcheck
