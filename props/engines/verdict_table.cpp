// Formats verdicts as text.
#include <algorithm>
#include <bit>
#include <map>
#include <set>
#include <stdexcept>

#include "../catalogue/catalogue.hpp"
#include "../util/columns.hpp"
#include "../util/target_names.hpp"
#include "../util/text.hpp"
#include "verify.hpp"

namespace growcheck {
namespace {

/// Returns `n` in a form such as `2^62-1` or `5*2^60+190`, if it is large and near such a multiple.
std::string abbreviate_number(std::uint64_t n) {
  for (int bits = 63; bits >= 30; --bits) {
    const std::uint64_t multiple = ((n >> (bits - 1)) + 1) / 2;
    const auto rest = static_cast<std::int64_t>(n - (multiple << bits));
    if (multiple == 0 || multiple > 9 || rest < -9999 || rest > 9999) continue;
    const int extra_bits = std::countr_zero(multiple);
    return str_cat(multiple >> extra_bits == 1 ? "" : str_cat(multiple >> extra_bits, '*'), "2^",
                   bits + extra_bits, rest > 0 ? "+" : "", rest == 0 ? "" : str_cat(rest));
  }
  return str_cat(n);
}

std::string abbreviate_numbers(std::string line) {
  constexpr std::string_view digits = "0123456789";
  for (std::size_t position = 0;
       (position = line.find_first_of(digits, position)) != std::string::npos;) {
    const std::string number =
        line.substr(position, line.find_first_not_of(digits, position) - position);
    const auto value = parse_integer<std::uint64_t>(number);
    const bool negative = position > 0 && line[position - 1] == '-';
    std::string shown = value && number.size() > 9 ? abbreviate_number(*value) : number;
    if (negative && shown.find_first_of("+-") != std::string::npos) shown = number;
    line.replace(position, number.size(), shown);
    position += shown.size();
  }
  return line;
}

std::string format_verdict(const Cell& cell) {
  if (cell.finding.verdict == Verdict::not_applicable) return "n/a";
  if (cell.finding.verdict == Verdict::inconclusive) return "inconclusive !";
  const char* mark = cell.is_worse           ? " ! worse"
                     : cell.is_better        ? " better"
                     : cell.is_as_expected() ? ""
                                             : " !";
  return str_cat(get_name(cell.finding.verdict), " (", get_name(cell.finding.evidence), ')', mark);
}

std::string format_details(const Cell& cell) {
  const Finding& finding = cell.finding;
  if (!finding.counterexample) return abbreviate_numbers(finding.note);
  const bool shows_note = !cell.rule.empty() && !finding.note.empty();
  return abbreviate_numbers(to_string(*finding.counterexample) +
                            (shows_note ? "; " + finding.note : ""));
}

/// Breaks the lines of `text` that exceed 100 columns, at a semicolon or else at a space.
std::string wrap_lines(const std::string& text) {
  constexpr std::size_t max_width = 100;
  const std::string indent(8, ' ');
  std::istringstream lines(text);
  std::string out;
  for (std::string line; std::getline(lines, line); out += line + '\n') {
    while (line.size() > max_width) {
      std::size_t end = line.rfind("; ", max_width - 1);
      end = end == std::string::npos ? line.rfind(' ', max_width) : end + 1;
      if (end == std::string::npos || end <= indent.size()) break;
      out += line.substr(0, end) + '\n';
      line.replace(0, end + 1, indent);
    }
  }
  return out;
}

/// The cells of one architecture.
class Table {
 public:
  Table(const std::vector<Cell>& cells, Arch arch) : arch_(arch) {
    for (const Cell& cell : cells) {
      if (cell.target.arch != arch) continue;
      if (std::count(properties_.begin(), properties_.end(), cell.property) == 0) {
        properties_.push_back(cell.property);
      }
      columns_[{cell.rule, cell.target.release}][cell.property] = &cell;
    }
  }

  std::string format_table(bool with_claims) const {
    Rows rows{{"property (" + to_string(arch_) + ")"}};
    for (const Property* property : properties_) rows.push_back({property->name});
    for (const auto& [heading, verdicts] : merge_columns(properties_, format_verdict)) {
      rows[0].push_back(heading);
      for (std::size_t i = 0; i < verdicts.size(); ++i) rows[i + 1].push_back(verdicts[i]);
    }
    std::istringstream lines(format_columns(rows));
    const auto read_line = [&] {
      std::string line;
      std::getline(lines, line);
      return line + '\n';
    };

    std::string out = read_line();
    const bool in_sections = properties_.size() > 8;
    std::string section;
    for (const Property* property : properties_) {
      if (in_sections && property->section != section) {
        section = property->section;
        out += str_cat('\n', section, '\n', std::string(section.size(), '-'), '\n');
      }
      out += read_line();
      if (with_claims && !property->claim.empty()) out += str_cat("    ", property->claim, '\n');
      for (const auto& [heading, details] : merge_columns({property}, format_details)) {
        if (!details[0].empty()) out += str_cat("    ", heading, ": ", details[0], '\n');
      }
    }
    return out;
  }

  /// Formats the first row with its column headings, as one line.
  std::string format_first_row() const {
    Texts columns;
    for (const auto& [heading, verdicts] : merge_columns(properties_, format_verdict)) {
      columns.push_back(heading + ' ' + verdicts.front());
    }
    return str_cat(properties_.front()->name, " on ", to_string(arch_), ": ", join(columns, ", "));
  }

 private:
  using Texts = std::vector<std::string>;

  /// Returns each column's heading and its text for each of `properties`. Releases with equal texts
  /// share a column.
  std::vector<std::pair<std::string, Texts>> merge_columns(
      const std::vector<const Property*>& properties,
      std::string (*format_cell)(const Cell&)) const {
    const auto format_cells = [&](const std::string& rule, Release release) {
      const auto& column = columns_.at({rule, release});
      Texts all;
      for (const Property* p : properties) {
        all.push_back(column.contains(p) ? format_cell(*column.at(p)) : "");
      }
      return all;
    };
    std::map<std::string, std::vector<Release>> releases_by_rule;
    for (const auto& [key, column] : columns_) releases_by_rule[key.first].push_back(key.second);

    std::vector<std::pair<std::string, Texts>> merged_columns;
    for (const auto& entry : releases_by_rule) {
      const std::string& rule = entry.first;
      for (const auto& equivalent :
           group_releases_by(entry.second, [&](Release r) { return format_cells(rule, r); })) {
        merged_columns.emplace_back(rule.empty() ? format_release_ranges(equivalent) : rule,
                                    format_cells(rule, equivalent.front()));
      }
    }
    return merged_columns;
  }

  Arch arch_;
  std::vector<const Property*> properties_;
  std::map<std::pair<std::string, Release>, std::map<const Property*, const Cell*>> columns_;
};

/// Explains the terms and notations that the tables use.
std::string format_legend(const std::string& tables) {
  constexpr std::array<std::pair<const char*, const char*>, 7> notations{{
      {"threshold",
       "The threshold is the size at which doubling ends: 1024 before go1.18, and 256 since."},
      {" -> ",
       "A -> B: one element more takes a full slice from capacity A to B, before rounding."},
      {" f(", "f(CAP, NEEDED): the formula's capacity, before rounding, for the length NEEDED."},
      {": append ", "append SIZE POINTERS LEN CAP ADD -> C: the whole append gives capacity C."},
      {" n/a", "n/a: the release lacks the feature that the claim is about."},
      {"! worse", "! worse: the claim holds for the release, and not for the rule beside it."},
      {") better",
       "better: the claim is refuted for the release, and holds for the rule beside it."},
  }};
  std::string legend;
  for (const auto& [mark, meaning] : notations) {
    if (tables.find(mark) != std::string::npos) legend += str_cat(meaning, '\n');
  }
  return legend;
}

/// Returns a C++ call that reruns `cell`. It enables the engine that decided `cell`, even if
/// `settings` does not.
std::string format_replay_call(const Cell& cell, Settings settings) {
  settings.exhaustive |= cell.finding.evidence == Evidence::exhaustive;
  settings.prove |= cell.finding.evidence == Evidence::proved;
  return str_cat(
      "verify(property, {{go1(", cell.target.release.minor, "), parse_arch(\"",
      to_string(cell.target.arch), "\")}}, {.seed = ", settings.seed,
      "U, .cases = ", settings.cases, settings.exhaustive ? ", .exhaustive = true" : "",
      settings.prove ? ", .prove = true" : "",
      settings.timeout == Settings().timeout
          ? ""
          : str_cat(", .timeout = std::chrono::milliseconds(", settings.timeout.count(), ')'),
      "})");
}

/// Formats the tables of `shown_cells`, and then the failures and the totals of all `cells`.
std::string format_report(const std::vector<Cell>& cells, const std::vector<Cell>& shown_cells,
                          const Settings& settings, const ReplayFormatter& replay) {
  const std::string tables = format_tables(shown_cells);
  const bool shows_expected_refutation = std::ranges::any_of(shown_cells, [](const Cell& cell) {
    return cell.expected == Verdict::refuted && cell.is_as_expected();
  });
  const bool has_user_rule =
      std::ranges::any_of(cells, [](const Cell& cell) { return !cell.rule.empty(); });
  std::string failure_reports;
  std::size_t verdict_count = 0;
  std::size_t expected_count = 0;
  for (const Cell& cell : cells) {
    if (cell.finding.verdict == Verdict::not_applicable) continue;
    ++verdict_count;
    if (cell.is_as_expected()) {
      ++expected_count;
    } else if (cell.expected) {
      failure_reports +=
          str_cat(format_cell_report(cell),
                  "  replay: ", replay ? replay(cell) : format_replay_call(cell, settings), "\n\n");
    }
  }
  return str_cat(
      tables, format_legend(tables),
      shows_expected_refutation && !has_user_rule ? "A refuted claim is a finding about Go. " : "",
      shows_expected_refutation ? "Only a verdict marked ! is a failure.\n" : "",
      failure_reports.empty() ? "" : "\n", failure_reports, expected_count, " of ", verdict_count,
      " verdicts are as expected (seed ", settings.seed, ", ", settings.cases,
      " sampled cases each).\n");
}

/// Returns whether `cell` is for a rule, and its base release has no equal verdict in `cells`.
bool differs_from_release(const Cell& cell, const std::vector<Cell>& cells) {
  return !cell.rule.empty() && std::ranges::none_of(cells, [&](const Cell& other) {
    return other.rule.empty() && other.property == cell.property &&
           other.target.arch == cell.target.arch && other.finding.verdict == cell.finding.verdict;
  });
}

}  // namespace

std::string_view get_name(Verdict verdict) {
  switch (verdict) {
    case Verdict::holds:
      return "holds";
    case Verdict::refuted:
      return "refuted";
    case Verdict::inconclusive:
      return "inconclusive";
    case Verdict::not_applicable:
      return "not-applicable";
  }
  throw std::logic_error("invalid Verdict");
}

std::string_view get_name(Evidence evidence) {
  switch (evidence) {
    case Evidence::sampled:
      return "sampled";
    case Evidence::exhaustive:
      return "exhaustive";
    case Evidence::proved:
      return "proved";
  }
  throw std::logic_error("invalid Evidence");
}

std::string to_string(const Counterexample& counterexample) {
  std::vector<std::string> inputs;
  inputs.reserve(counterexample.inputs.size());
  for (const auto& [name, value] : counterexample.inputs)
    inputs.push_back(str_cat(name, '=', value));
  return join(inputs, " ") + (counterexample.call_results.empty() ? "" : ": ") +
         counterexample.call_results;
}

std::string format_tables(const std::vector<Cell>& cells) {
  std::vector<std::string> rules;
  for (const Cell& cell : cells) {
    if (!cell.rule.empty() && std::ranges::count(rules, cell.rule) == 0) rules.push_back(cell.rule);
  }
  std::string out;
  std::vector<Arch> shown;
  for (const Cell& cell : cells) {
    if (std::count(shown.begin(), shown.end(), cell.target.arch) > 0) continue;
    if (rules.empty()) out += Table(cells, cell.target.arch).format_table(shown.empty()) + '\n';
    // A table of the release and two rules fits 100 columns.
    for (std::size_t first = 0; first < rules.size(); first += 2) {
      std::vector<Cell> part;
      std::ranges::copy_if(cells, std::back_inserter(part), [&](const Cell& c) {
        return c.rule.empty() || c.rule == rules[first] ||
               c.rule == rules[std::min(first + 1, rules.size() - 1)];
      });
      out += wrap_lines(Table(part, cell.target.arch).format_table(out.empty())) + '\n';
    }
    shown.push_back(cell.target.arch);
  }
  return out;
}

std::string to_table(const std::vector<Cell>& cells, const Settings& settings,
                     const ReplayFormatter& replay) {
  return format_report(cells, cells, settings, replay);
}

std::string format_summary(const std::vector<Cell>& cells, const Settings& settings,
                           const ReplayFormatter& replay) {
  std::set<const Property*> shown;
  for (const Cell& cell : cells) {
    if (is_main_claim(*cell.property) || !cell.is_as_expected() ||
        differs_from_release(cell, cells)) {
      shown.insert(cell.property);
    }
  }
  std::vector<Cell> shown_cells;
  std::set<const Property*> hidden;
  std::set<const Property*> hidden_refuted;
  for (const Cell& cell : cells) {
    if (shown.contains(cell.property)) {
      shown_cells.push_back(cell);
      continue;
    }
    hidden.insert(cell.property);
    if (cell.finding.verdict == Verdict::refuted) hidden_refuted.insert(cell.property);
  }
  std::string report = format_report(cells, shown_cells, settings, replay);
  if (!hidden.empty()) {
    report += str_cat("Not shown: ", hidden.size(), " more properties, ", hidden_refuted.size(),
                      " of them with an expected refutation. --all prints them.\n");
  }
  if (!settings.prove)
    report += "Sampling is not a proof. --prove decides each claim for all inputs.\n";
  return report;
}

std::string format_row(const std::vector<Cell>& row) {
  return Table(row, row.at(0).target.arch).format_first_row();
}

std::string format_cell_report(const Cell& cell) {
  const Finding& finding = cell.finding;
  return str_cat(
      cell.property->name, " on ", cell.rule.empty() ? to_string(cell.target) : cell.rule, ": ",
      get_name(finding.verdict), " (", get_name(finding.evidence), ", ", finding.cases, " cases)",
      cell.expected ? str_cat(", expected: ", get_name(*cell.expected)) : "",
      "\n  claim:  ", cell.property->claim, '\n',
      finding.counterexample ? str_cat("  input:  ", to_string(*finding.counterexample), '\n') : "",
      finding.note.empty() ? "" : str_cat("  note:   ", finding.note, '\n'));
}

}  // namespace growcheck
