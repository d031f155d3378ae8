// `growcheck trace`: every reallocation up to a length, and the costs.
#include <algorithm>
#include <array>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <map>
#include <set>
#include <span>
#include <sstream>
#include <utility>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/trace_options.hpp"
#include "props/util/columns.hpp"
#include "props/util/target_names.hpp"
#include "props/util/text.hpp"

namespace growcheck::cli {
namespace {

std::string format_decimal(double number, int precision) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%.*f", precision, number);
  return digits.data();
}

Arguments format_cells(const Reallocation& r) {
  using std::to_string;
  return {to_string(r.len), to_string(r.cap),
          r.old_cap == 0 ? "" : format_decimal(r.get_factor(), 2), to_string(r.bytes_copied),
          to_string(r.bytes_unused)};
}

void print_csv(const std::vector<LabelledTrace>& traces) {
  std::cout << "go,arch,len,cap,factor,bytes_copied,bytes_spare\n";
  for (const LabelledTrace& t : traces) {
    std::ostringstream name;
    const std::string label = t.format_releases();
    if (label.find_first_of(",\"\r\n") == std::string::npos)
      name << label;
    else
      name << std::quoted(label, '"', '"');
    const std::string start = name.str() + ',' + to_string(t.rule.target.arch) + ',';
    for (const Reallocation& r : t.trace.reallocations)
      std::cout << start << join(format_cells(r), ",") << '\n';
  }
}

/// The columns of one trace, with a row for each length.
struct ColumnGroup {
  std::string label;
  std::map<std::int64_t, Arguments> rows;
};

std::string format_column_groups(const Arguments& headings, std::span<const ColumnGroup> groups) {
  std::set<std::int64_t> lengths;
  for (const ColumnGroup& group : groups) {
    for (const auto& row : group.rows) lengths.insert(row.first);
  }
  if (lengths.empty()) return "";
  Rows rows{{""}, {headings.front()}};
  for (const std::int64_t length : lengths) rows.push_back({std::to_string(length)});
  for (const ColumnGroup& group : groups) {
    rows[0].push_back(group.label);
    rows[1].insert(rows[1].end(), headings.begin() + 1, headings.end());
    auto row = rows.begin() + 2;
    for (const std::int64_t length : lengths) {
      if (const auto cells = group.rows.find(length); cells != group.rows.end()) {
        row->insert(row->end(), cells->second.begin(), cells->second.end());
      }
      ++row;
    }
    for (Arguments& cells : rows) cells.resize(rows[1].size());
  }
  return format_columns(rows, true);
}

/// Prints `groups` side by side with their rows aligned by length, in as many tables as it takes to
/// fit 100 columns. `headings` names the length and then the columns of one group.
void print_column_groups(const Arguments& headings, std::span<const ColumnGroup> groups) {
  const auto is_within_max_width = [](const std::string& table) {
    std::istringstream lines(table);
    std::string line;
    while (std::getline(lines, line) && line.size() <= 100) {
    }
    return !lines;
  };
  while (!groups.empty()) {
    std::size_t count = 1;
    while (count < groups.size() &&
           is_within_max_width(format_column_groups(headings, groups.first(count + 1))))
      ++count;
    const std::string table = format_column_groups(headings, groups.first(count));
    if (!table.empty()) std::cout << table << '\n';
    groups = groups.subspan(count);
  }
}

void print_tables(const std::vector<LabelledTrace>& traces) {
  std::vector<ColumnGroup> reallocations;
  std::vector<ColumnGroup> costs;
  Rows totals{{"totals", "reallocations", "len", "cap", "bytes copied", "bytes spare"}};
  for (const LabelledTrace& traced : traces) {
    const Trace& t = traced.trace;
    totals.push_back({traced.format_label(), str_cat(t.reallocations.size()), str_cat(t.len),
                      str_cat(t.cap), str_cat(t.bytes_copied), str_cat(t.bytes_unused)});
    reallocations.push_back({traced.format_label(), {}});
    for (const Reallocation& r : t.reallocations) {
      const Arguments cells = format_cells(r);
      reallocations.back().rows[r.len] = {cells.begin() + 1, cells.end()};
    }
    costs.push_back({traced.format_label(), {}});
    for (const Costs& c : traced.costs_by_magnitude) {
      costs.back().rows[c.max_length] = {format_decimal(c.copies_per_element, 2),
                                         format_decimal(c.max_copies_per_element, 2),
                                         format_decimal(100 * c.mean_unused, 1) + '%',
                                         format_decimal(100 * c.max_unused, 1) + '%'};
    }
  }
  print_column_groups({"len", "cap", "factor", "copied", "spare"}, reallocations);
  print_column_groups({"len up to", "copies", "worst", "spare", "worst"}, costs);
  std::cout << format_columns(totals, true);
}

Json build_json(const std::optional<Costs>& costs) {
  if (!costs) return nullptr;
  return {{"min_len", std::to_string(costs->min_length)},
          {"max_len", std::to_string(costs->max_length)},
          {"mean_spare", costs->mean_unused},
          {"worst_spare", costs->max_unused},
          {"copies_per_element", costs->copies_per_element},
          {"worst_copies_per_element", costs->max_copies_per_element}};
}

Json build_json(const LabelledTrace& t) {
  const auto build_state_json = [](const auto& state) {
    return Json::object_t{{"len", std::to_string(state.len)},
                          {"cap", std::to_string(state.cap)},
                          {"bytes_copied", std::to_string(state.bytes_copied)},
                          {"bytes_spare", std::to_string(state.bytes_unused)}};
  };
  Json json{{"go", t.releases.empty() ? t.format_releases() : format_version(t.releases.front())},
            {"arch", to_string(t.rule.target.arch)},
            {"reallocations", Json::array()},
            {"totals", build_state_json(t.trace)},
            {"costs", build_json(t.costs)},
            {"costs_by_magnitude", Json::array()},
            {"stopped_by", t.trace.stop_reason ? Json(*t.trace.stop_reason) : Json()}};
  for (const Costs& c : t.costs_by_magnitude) json["costs_by_magnitude"].push_back(build_json(c));
  Json& steps = json["reallocations"];
  for (const Reallocation& r : t.trace.reallocations) steps.push_back(build_state_json(r));
  return json;
}

/// Serialises one trace at a time, because a trace can have a million reallocations.
void print_trace_json(const std::vector<LabelledTrace>& traces) {
  const char* separator = "[\n";
  for (const LabelledTrace& t : traces)
    std::cout << std::exchange(separator, ",\n") << serialize_json(build_json(t));
  std::cout << "\n]\n";
}

enum class TraceFormat { table, csv, json };
constexpr NameTable<TraceFormat, 3> trace_formats{
    {{TraceFormat::table, "table"}, {TraceFormat::csv, "csv"}, {TraceFormat::json, "json"}}};

struct TraceCommand final : Command {
  TraceOptions traced;
  TraceFormat format = TraceFormat::table;
  bool json = false;

  void declare_options(Options& options) override {
    options.set_description(
        "List every reallocation on the way to a length",
        "  growcheck trace --go 1.17 --go 1.18 --elem int --to 5000\n"
        "  growcheck trace --elem byte --cap 100 --add 30 --to 2000\n"
        "  growcheck trace --elem int --source proposal.go\n"
        "  growcheck trace --elem 'struct{ id int32; name string }' --to 100 --format csv");
    traced.declare_options(options);
    options.add_enum("--format", trace_formats, format, "Default: table");
    options.add_flag("--json", json, "Print JSON");
  }

  ExitStatus run() override;
};

ExitStatus TraceCommand::run() {
  if (json) format = TraceFormat::json;
  const std::vector<LabelledTrace> traces = traced.compute_traces(format == TraceFormat::table);
  if (format == TraceFormat::json) {
    print_trace_json(traces);
  } else if (format == TraceFormat::csv) {
    print_csv(traces);
  } else {
    print_tables(traces);
  }
  const auto uses_stack_buffer = [&](const LabelledTrace& t) {
    const auto [size, pointers] = traced.slice.get_element(t.rule.target);
    const Question first{size, pointers, 0, traced.cap.value_or(0), traced.add};
    return get_stack_buffer_cap(t.rule.target, Escape::local, first) > traced.add;
  };
  if (!traced.slice.escape && std::any_of(traces.begin(), traces.end(), uses_stack_buffer)) {
    std::cerr << "note: that is on the heap; from go1.25 a slice can start in a stack buffer (see "
                 "--escape)\n";
  }
  return as_expected;
}

}  // namespace

std::unique_ptr<Command> make_trace_command() { return std::make_unique<TraceCommand>(); }

}  // namespace growcheck::cli
