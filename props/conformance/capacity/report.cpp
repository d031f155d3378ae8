// Formats the report of a capacity check as text.
#include <algorithm>
#include <iomanip>
#include <map>

#include "../../util/columns.hpp"
#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "check.hpp"
#include "explain.hpp"

namespace growcheck {
namespace {

constexpr const char* probe_remedy =
    "\nOverflows and arrays up to 64 MiB need a response: a capacity, `panic` or `skip`. To omit "
    "them, pass --exclude overflow or --max-bytes N.";

std::string format_targets(const Report& report) {
  std::map<Arch, std::vector<Release>> by_arch;
  for (const Target target : report.targets) by_arch[target.arch].push_back(target.release);
  std::vector<std::string> names;
  names.reserve(by_arch.size());
  for (const auto& [arch, releases] : by_arch)
    names.push_back(format_release_ranges(releases) + '/' + to_string(arch));
  return join(names, "; ");
}

std::string format_coverage_bounds(const Report& report) {
  const CoverageBounds& bounds = report.coverage.bounds;
  constexpr NameTable<OverflowCoverage, 3> overflow_phrases{
      {{OverflowCoverage::none, " and no overflow"},
       {OverflowCoverage::part, " and part of overflow"},
       {OverflowCoverage::all, " and overflow"}}};
  return str_cat(report.plan && report.plan->brief ? "in a brief check " : "", "on ",
                 bounds.element_types,
                 bounds.element_types == 1 ? " element type" : " element types", ", arrays up to ",
                 format_bytes(bounds.bytes), get_name(overflow_phrases, bounds.overflow));
}

std::string format_headline(const Report& report) {
  const SkipCount& all = report.coverage.all;
  const std::string skips = all.skipped > 0 ? str_cat("; it skipped ", all.skipped) : "";
  if (report.verdict == Conformance::conforms)
    return str_cat("conforms: all ", all.get_result_count(), " results pass, ",
                   format_coverage_bounds(report), skips);
  // Against a baseline, a new skip counts as a change, so the total includes the skips.
  return report.level ? str_cat("differs: ", report.mismatches, " of ", all.get_result_count(),
                                " results fail", skips)
                      : str_cat("differs: ", report.mismatches, " of ", all.total,
                                " results changed", skips);
}

std::string format_extent(const FailureExtent& extent) {
  std::vector<std::string> ranges;
  for (auto first = extent.element_sizes.begin(); first != extent.element_sizes.end();) {
    auto last = first;
    while (std::next(last) != extent.element_sizes.end() && *std::next(last) - 1 == *last) ++last;
    ranges.push_back(last == first ? str_cat(*first) : str_cat(*first, '-', *last));
    first = std::next(last);
  }
  return str_cat(
      ranges.size() <= 8
          ? str_cat("elements of ", join(ranges, ", "), " bytes")
          : str_cat("elements of many sizes, from ",
                    format_bytes(static_cast<std::uint64_t>(*extent.element_sizes.begin())), " up"),
      extent.max_bytes == 0 ? ""
                            : str_cat(", in arrays of ", format_bytes(extent.min_bytes), " to ",
                                      format_bytes(extent.max_bytes)));
}

std::string format_capacities(const std::vector<std::int64_t>& capacities) {
  std::vector<std::string> numbers;
  double copied = 0;
  for (const std::int64_t cap : capacities) {
    numbers.push_back(str_cat(cap));
    if (cap != capacities.back()) copied += static_cast<double>(cap);
  }
  if (numbers.size() > 16) *numbers.erase(numbers.begin() + 14, numbers.end() - 2) = "...";
  return str_cat(join(numbers, " "), "  (", std::fixed, std::setprecision(1),
                 copied / static_cast<double>(capacities.back()), " copies per element)");
}

Rows build_capacity_rows(Target target, const std::vector<std::int64_t>& capacities) {
  if (capacities.size() < 2) return {};
  std::vector<std::int64_t> gc_capacities;
  // gc's sequence stops once it exceeds the implementation's second-to-last capacity.
  for (std::int64_t cap = 0; cap <= capacities.end()[-2];)
    gc_capacities.push_back(cap = append(target, {8, false, cap, cap, 1}).cap);
  if (gc_capacities == capacities) return {};
  return {{"capacities:", "of a nil []int64 that gets one element at a time"},
          {"", "it: " + format_capacities(capacities)},
          {"", "gc: " + format_capacities(gc_capacities)}};
}

Rows build_mismatch_rows(const Report& report, const Mismatch& mismatch,
                         const ReportOptions& options) {
  const Question& input = mismatch.question;
  Rows rows;
  if (report.diagnosis) rows.push_back({"diagnosis:", *report.diagnosis});
  rows.push_back(build_input_row(input));
  if (mismatch.line != 0) rows.push_back({"found on:", str_cat("line ", mismatch.line)});
  rows.push_back({"expected:", mismatch.expected});
  rows.push_back({"got:", to_string(mismatch.actual)});
  add_explanation_rows(mismatch.target, input, rows);
  std::string label = "replay:";
  for (const std::string& command : options.replay_commands)
    rows.push_back({std::exchange(label, ""), command});
  if (report.mismatches > 1) rows.push_back({"it fails on:", format_extent(report.extent)});
  for (auto& row : build_capacity_rows(mismatch.target, report.capacities))
    rows.push_back(std::move(row));
  return rows;
}

std::string format_levels(const Report& report) {
  const auto agreed = report.highest_level_agreed;
  return str_cat("Highest level met: ",
                 report.highest_level_met ? get_level_name(*report.highest_level_met) : "none",
                 ".\n", report.level_explanation,
                 agreed > report.highest_level_met
                     ? str_cat("The results that it returned agree with level ",
                               get_level_name(*agreed), ".\n")
                     : "");
}

std::string format_coverage(const Report& report) {
  Rows rows{{"kind"}, {"asked"}, {"skipped"}, {"failed"}};
  for (const auto& [kind, name] : kind_names) {
    const SkipCount& count = report.coverage.by_kind[kind];
    rows[0].emplace_back(name);
    rows[1].push_back(str_cat(count.total));
    rows[2].push_back(str_cat(count.skipped));
    rows[3].push_back(str_cat(report.extent.by_kind[kind]));
  }
  if (report.mismatches == 0) rows.pop_back();
  std::string out = format_columns(rows, true);
  const CaseCounts& counts = report.counts;
  out += str_cat(counts.get_total(), " test cases: ", counts.passed, " passed, ", counts.failed,
                 " failed, ", counts.not_run, " not run, ", counts.discarded, " discarded.\n");
  for (const std::string& failure : report.probe_failures)
    out +=
        str_cat("Counted as out of memory, on an array that cannot be allocated: ", failure, '\n');
  if (report.illegal_in_gc > 0) {
    out +=
        str_cat("gc itself breaks the specification on ", report.illegal_in_gc,
                " inputs, with a negative capacity; there, its result and any legal one pass.\n");
  }
  if (report.undefined_in_gc > 0) {
    out += str_cat("gc is undefined on ", report.undefined_in_gc, " rows, which were discarded.\n");
  }
  return out;
}

/// Describes what exclusions and unsupported element types removed from the check.
std::string format_omissions(const Report& report) {
  std::string out;
  if (report.excluded.any()) {
    out += str_cat("Excluding ", join(get_kind_names(report.excluded), ", "), " removes ",
                   report.excluded_count, " of ", report.counts.get_total(), " test cases.\n");
  }
  const Coverage& coverage = report.coverage;
  if (coverage.all.skipped > 0 && !coverage.few_element_types.empty()) {
    std::vector<std::string> sizes;
    sizes.reserve(coverage.few_element_types.size());
    for (const auto& [size, pointers] : coverage.few_element_types)
      sizes.push_back(str_cat(size, pointers ? " with pointers" : ""));
    out += str_cat("Nonzero element sizes covered: ", join(sizes, ", "), ".\n");
  }
  if (coverage.unsupported_kinds.any()) {
    out += str_cat("Not covered, because the implementation skips those element types: ",
                   join(get_kind_names(coverage.unsupported_kinds), ", "), ".\n");
  }
  return out;
}

/// Returns advice on excluding `kinds` in a Plan, or an empty string if `kinds` is empty.
std::string format_plan_remedy(Kinds kinds) {
  std::vector<std::string> terms = get_kind_names(kinds);
  if (terms.empty()) return "";
  for (std::string& term : terms) {
    std::ranges::replace(term, '-', '_');
    term = str_cat("only(Kind::", term, ')');
  }
  return str_cat("; if that is intended, pass the Plan {.excluded = ", join(terms, " | "), '}');
}

}  // namespace

std::string format_counterexample(const Report& report, const ReportOptions& options) {
  if (!report.counterexample) return "";
  return format_columns(build_mismatch_rows(report, *report.counterexample, options)) + '\n';
}

std::string to_string(const Report& report, const ReportOptions& options) {
  const std::string reference = str_cat(
      format_targets(report),
      report.level ? str_cat(" at level ", get_level_name(*report.level)) : ", against a baseline",
      report.plan ? str_cat(", seed ", report.plan->seed) : "");
  const char* remedy = report.aborted_in_probe && options.is_command_line ? probe_remedy : "";
  if (report.verdict == Conformance::broken) {
    return str_cat("broken: ", report.problem.value_or(""),
                   options.is_command_line ? "" : format_plan_remedy(report.coverage.skipped_kinds),
                   remedy, "\nNothing was concluded about ", reference, ".\n");
  }
  std::string out = str_cat(format_headline(report), " (", reference, ")\n");
  if (report.verdict == Conformance::conforms && !options.pass_note.empty())
    out += options.pass_note + '\n';
  if (report.problem) out += str_cat("The run is incomplete: ", *report.problem, remedy, '\n');
  out += format_omissions(report) + '\n';
  out += format_counterexample(report, options);
  if (report.level) out += format_levels(report);
  return out + format_coverage(report);
}

}  // namespace growcheck
