// `growcheck verify`: the verdict of each property on each release.
#include <algorithm>
#include <ctime>
#include <iostream>
#include <set>
#include <utility>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/progress_line.hpp"
#include "cli/replay_command.hpp"
#include "cli/target_options.hpp"
#include "props/catalogue/catalogue.hpp"
#include "props/engines/compare.hpp"
#include "props/source/reader.hpp"
#include "props/source/source_rule.hpp"
#include "props/util/columns.hpp"
#include "props/util/target_names.hpp"

namespace growcheck::cli {
namespace {

Json build_json(const std::vector<Cell>& cells) {
  Json rows = Json::array();
  for (const Cell& cell : cells) {
    const Finding& finding = cell.finding;
    Json counterexample;
    if (finding.counterexample) {
      for (const auto& [name, value] : finding.counterexample->inputs) {
        counterexample[std::string(name)] = std::to_string(value);
      }
    }
    rows.push_back(
        {{"property", cell.property->name},
         {"go", cell.rule.empty() ? format_version(cell.target.release) : cell.rule},
         {"arch", to_string(cell.target.arch)},
         {"verdict", get_name(finding.verdict)},
         {"evidence", get_name(finding.evidence)},
         {"cases", finding.cases},
         {"counterexample", counterexample},
         {"answers",
          build_nullable_json(finding.counterexample ? finding.counterexample->call_results : "")},
         {"expected", cell.expected ? Json(get_name(*cell.expected)) : Json()},
         {"worse", cell.is_worse},
         {"better", cell.is_better},
         {"claim", cell.property->claim},
         {"note", build_nullable_json(finding.note)}});
  }
  return rows;
}

/// Reports each finished row on standard error. The table needs every row to merge its columns, so
/// the table is printed only at the end.
class RowReporter {
 public:
  void report_row(const std::vector<Cell>& row, std::size_t finished, std::size_t total) {
    unprinted_rows_ += str_cat('[', finished, '/', total, "] ", format_row(row), '\n');
    progress_line.clear_line();
    if (finished == total) return;
    if (std::clock() > quiet_cpu_seconds * CLOCKS_PER_SEC) {
      std::cerr << std::exchange(unprinted_rows_, "");
    }
    progress_line.show_progress("properties",
                                static_cast<double>(finished) / static_cast<double>(total));
  }

  ProgressLine progress_line;

 private:
  static constexpr std::clock_t quiet_cpu_seconds = 5;  ///< A shorter run prints only the table.
  std::string unprinted_rows_;
};

struct VerifyCommand final : Command {
  Arguments names;
  TargetOptions targets;
  Arguments source_paths;
  Settings settings{.timeout = default_proof_timeout};
  bool show_all = false;
  bool list = false;
  bool json = false;

  void declare_options(Options& options) override {
    options.set_description("Test the properties, release by release",
                            "  growcheck verify\n"
                            "  growcheck verify monotonic --go all --arch 386\n"
                            "  growcheck verify --prove\n"
                            "  growcheck verify --prove --source proposal.go");
    options.add_list("NAME", "", names, "Properties to test (default: all)");
    targets.declare_options(options, "may repeat, or be `all` (default: 1.17 and 1.18)");
    options.add_list("--source", "PATH", source_paths,
                     "A GOROOT, or a Go file with nextslicecap, to compare; may repeat");
    options.add_integer<int>("--cases", settings.cases,
                             "Sampled cases for each property (default 10000)", 1, max_cases);
    options.add_integer<std::uint64_t>("--seed", settings.seed, "Seed of the sampling (default 1)");
    options.add_flag("--exhaustive", settings.exhaustive,
                     "Also try every input, or where there are too many, the smallest 67 million");
    options.add_flag("--prove", settings.prove,
                     "Also decide each property for all inputs, with Z3");
    options.add_duration("--timeout", settings.timeout,
                         "CPU time for one proof, after which it is inconclusive (default 20)");
    options.add_flag("--all", show_all,
                     "Print every property (default: the main claims and unexpected verdicts)");
    options.add_flag("--list", list, "Print what each property claims, and test nothing");
    options.add_integer<unsigned>("--threads", settings.threads,
                                  "Threads to run on (default: all cores)", 1, 1024);
    options.add_flag("--json", json, "Print JSON");
  }

  std::vector<Cell> compare_source() const {
    const auto properties =
        names.empty() ? std::vector<const Property*>() : select_properties(names);
    std::vector<Cell> cells;
    std::set<Arch> archs;
    const std::vector<Target> releases = targets.get_targets({newest_release});
    for (const Target release : releases) {
      if (!archs.insert(release.arch).second) {
        throw std::invalid_argument("--source is shown beside one release, so it takes one --go");
      }
    }
    for (const Target release : releases) {
      const std::vector<Rule> rules = source::create_source_rules(
          source_paths, release, settings.prove, source::parse_goos(targets.go));
      for (const Rule& rule : rules) {
        std::ranges::copy_if(
            compare(rule, settings, properties), std::back_inserter(cells),
            [&](const Cell& cell) { return !cell.rule.empty() || &rule == rules.data(); });
      }
    }
    return cells;
  }

  ExitStatus run() override;
};

ExitStatus VerifyCommand::run() {
  const std::vector<const Property*> properties = select_properties(names);
  if (list) {
    if (json)
      throw std::invalid_argument("--list has no JSON form: `verify --json` holds the claims");
    Rows claims;
    for (const Property* p : properties) claims.push_back({p->name, p->claim});
    std::cout << format_columns(claims);
    return as_expected;
  }

  RowReporter reporter;
  settings.progress = [&](std::string_view label, double done) {
    reporter.progress_line.show_progress(label, done);
  };
  settings.on_row_finished = [&](const auto&... arguments) { reporter.report_row(arguments...); };
  const std::vector<Cell> cells =
      !source_paths.empty() ? compare_source()
                            : verify(properties, targets.get_targets({go1(17), go1(18)}), settings);
  reporter.progress_line.clear_line();

  const auto format_replay = [&](const Cell& cell) {
    return format_replay_command(cell, settings);
  };
  if (json) {
    std::cout << serialize_json(build_json(cells)) << '\n';
  } else {
    std::cout << (show_all || !names.empty() ? to_table : format_summary)(cells, settings,
                                                                          format_replay);
  }
  return are_all_as_expected(cells) ? as_expected : unexpected;
}

}  // namespace

std::unique_ptr<Command> make_verify_command() { return std::make_unique<VerifyCommand>(); }

}  // namespace growcheck::cli
