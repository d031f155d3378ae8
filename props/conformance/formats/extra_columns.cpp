#include "extra_columns.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "protocol.hpp"

namespace growcheck {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_plausible_result(const ActualResult& actual, const Question& q) {
  if (actual.answer.outcome != Outcome::capacity) return true;
  const double min_cap =
      std::max(static_cast<double>(q.len) + static_cast<double>(q.add), static_cast<double>(q.cap));
  const auto cap = static_cast<double>(actual.answer.cap);
  return min_cap <= cap && cap <= 4 * min_cap + 8;
}

/// Returns `parse(cell)`, or std::nullopt if it throws std::invalid_argument.
auto try_parse(const auto& parse, std::string_view cell)
    -> std::optional<decltype(parse(cell))> try {
  return parse(cell);
} catch (const std::invalid_argument&) {
  return std::nullopt;
}

}  // namespace

std::string normalize_heading(std::string_view heading) {
  std::string name;
  for (const char c : heading) {
    if (const auto byte = static_cast<unsigned char>(c); std::isalnum(byte) != 0 || byte > 127)
      name += static_cast<char>(std::tolower(byte));
  }
  return name;
}

std::string_view strip_zero_decimals(std::string_view cell) {
  if (cell.size() < 3 || cell.back() != '0') return cell;
  for (const std::string_view zeros : {".0", ".00", ",0", ",00"}) {
    if (cell.ends_with(zeros)) return cell.substr(0, cell.size() - zeros.size());
  }
  return cell;
}

void ExtraColumnValidator::add_column(std::size_t index, std::string_view heading) {
  const std::string name = normalize_heading(heading);
  const auto starts_with_any = [&](Names names) {
    return std::ranges::any_of(names, [&](auto start) { return name.starts_with(start); });
  };
  const bool is_row_number =
      (index == 0 && name.empty()) || starts_with_any({"unnamed"}) ||
      std::ranges::count(Names{"id", "index", "row", "line", "n", "no"}, name) > 0;
  if (is_row_number || starts_with_any({"note", "comment", "expect", "want", "needed", "newlen"}))
    return;
  columns_.push_back(
      {index, std::string(heading),
       starts_with_any({"actual", "got", "answer", "observed", "measured", "newcap", "result"})});
}

void ExtraColumnValidator::compare_target(Column& column, std::string_view cell,
                                          const TestVector& row) const {
  if (column.last_compared.first == cell && column.last_compared.second == row.target) return;
  column.last_compared = {std::string(cell), row.target};
  const auto release = try_parse(parse_release, cell);
  // Without a slash, npos + 1 is 0.
  auto arch = try_parse(parse_arch, cell.substr(cell.rfind('/') + 1));
  if ((cell == "32" || cell == "64") && normalize_heading(column.heading).ends_with("bits")) {
    const bool same = cell == str_cat(get_port(row.target.arch).word_bits);
    arch = same ? row.target.arch : cell == "32" ? Arch::x86 : Arch::amd64;
  }
  column.contains_targets = release || arch;
  if ((!flags_.release && release.value_or(row.target.release) != row.target.release) ||
      (!flags_.arch && arch.value_or(row.target.arch) != row.target.arch)) {
    column.target_conflict_line = row.line;
  }
}

void ExtraColumnValidator::record_row(const Cells& cells, const TestVector& row) {
  for (Column& column : columns_) {
    if (column.index >= cells.size() || cells[column.index].empty()) continue;
    const std::string_view cell = cells[column.index];
    const auto actual = parse_response(strip_zero_decimals(cell));
    column.result_score +=
        actual && (actual == row.actual || is_plausible_result(*actual, row.question)) ? 1 : -1;
    if (actual != row.actual && column.result_conflict_line == 0)
      column.result_conflict_line = row.line;
    if (!flags_.unknown && column.contains_targets && column.target_conflict_line == 0)
      compare_target(column, cell, row);
  }
}

void ExtraColumnValidator::require_no_conflict() const {
  for (const Column& column : columns_) {
    const auto throw_conflict = [&](std::uint64_t line, const char* content, const char* name) {
      throw std::runtime_error(str_cat(
          "line ", line, ": the column ", quote_excerpt(column.heading), " appears to contain ",
          content, "; name it ", name, " to have it used, or `note` to have it ignored"));
    };
    if (column.target_conflict_line != 0)
      throw_conflict(column.target_conflict_line, "another target", "`go` or `arch`");
    if (column.result_conflict_line != 0 && (column.has_result_heading || column.result_score > 0))
      throw_conflict(column.result_conflict_line, "results that differ from those in `result`",
                     "`result`");
  }
}

}  // namespace growcheck
