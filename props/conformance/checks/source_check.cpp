#include "source_check.hpp"

#include <utility>

#include "../../util/columns.hpp"
#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "../capacity/explain.hpp"
#include "../capacity/results.hpp"

namespace growcheck {
namespace {

using source::EquivalenceResult;
using source::Source;

std::string format_source_difference(const EquivalenceResult& result, Target release) {
  const auto& [input, expected, actual] = result.difference.value();
  Rows rows{{"function:", result.function},
            build_input_row(input),
            {"expected:", expected},
            {"got:", actual}};
  // The model's steps describe an append on the heap.
  if (result.function == "growslice" || result.function == "nextslicecap")
    add_explanation_rows(release, input, rows);
  if (!result.incomplete_reason) return format_columns(rows);
  return str_cat(format_columns(rows),
                 "\nA smaller input may differ too: ", *result.incomplete_reason, ".\n");
}

/// Returns `heading` followed by `names`, wrapped at 100 columns; or "" if there are no names.
std::string format_function_list(std::string heading, const std::vector<std::string>& names) {
  std::string lines;
  for (const std::string& name : names) {
    if (heading.size() + name.size() > 98) lines += std::exchange(heading, " ") + '\n';
    heading += str_cat(' ', name, &name == &names.back() ? ".\n" : ",");
  }
  return names.empty() ? "" : lines + heading;
}

std::vector<std::string> get_entry_point_names(const Source& source) {
  std::vector<std::string> names;
  for (const source::EntryPoint& entry_point : source.get_entry_points())
    names.push_back(entry_point.name);
  return names;
}

/// Describes the coverage and the assumptions of a proof against `oldest` and later releases.
std::string format_proof_scope(const Source& source, Target oldest) {
  std::string scope;
  if (!rules_of(oldest).checks_overflow) {
    scope =
        str_cat("Excluded: the inputs on which ", to_string(oldest.release), " is undefined.\n");
  }
  if (!source.is_runtime()) return scope + "The rounding and the limits were the release's own.\n";
  const source::UnreadFunctions unread = source.get_unread_functions();
  scope += str_cat(
      "That covers the capacity, length, allocated size and panics, and not the "
      "array's contents.\n",
      "Read with: ", source.get_build_settings(), '\n',
      format_function_list("Proved:", get_entry_point_names(source)),
      format_function_list("Trusted, and not read:", unread.trusted),
      format_function_list("Called by those, and not read:", unread.direct_callees),
      format_function_list("Other functions that grow a slice, not read:", unread.entry_points));
  const std::size_t unlisted_count = unread.all.size() - unread.trusted.size() -
                                     unread.direct_callees.size() - unread.entry_points.size();
  if (unlisted_count == 0) return scope;
  return str_cat(scope, "Called indirectly, and not read: ", unlisted_count,
                 " more functions, which --json lists.\n");
}

Json build_source_json(const CheckReport& report, const Source& source) {
  const source::UnreadFunctions unread = source.get_unread_functions();
  Json json = build_report_json(report);
  json["build"] = build_nullable_json(source.get_build_settings());
  json["entry_points"] = get_entry_point_names(source);
  json["trusted"] = unread.trusted;
  json["unread"] = unread.all;
  return json;
}

}  // namespace

CheckReport summarize_proofs(const std::vector<EquivalenceResult>& results, Target release) {
  CheckReport report{.evidence = CheckEvidence::proved};
  Json counterexample;
  std::uint64_t path_count = 0;
  for (const EquivalenceResult& result : results) {
    path_count += result.path_count;
    if (result.difference) {
      const auto& [input, expected, actual] = *result.difference;
      ++report.counts.failed;
      report.failures.push_back({result.function, to_string(input), expected, actual});
      counterexample = build_input_json(release, input);
      counterexample.update(
          {{"expected", expected}, {"got", actual}, {"function", result.function}});
    } else if (result.incomplete_reason) {
      ++report.counts.not_run;
      report.problems.push_back(str_cat(result.function, ": ", *result.incomplete_reason));
    } else {
      ++report.counts.passed;
    }
  }
  report.details = {
      {"counterexample", counterexample}, {"targets", {to_string(release)}}, {"paths", path_count}};
  return report;
}

SourceReport check_source_equivalence(const Source& source, Target release) {
  const std::vector<EquivalenceResult> results = check_equivalence(source, release);
  const CheckReport report = summarize_proofs(results, release);
  std::string summary;
  if (report.get_verdict() == Conformance::conforms) {
    summary = str_cat("conforms: the source is proved equal to ", to_string(release),
                      " for all inputs\n\n", format_proof_scope(source, release));
  } else if (report.get_verdict() == Conformance::differs) {
    summary = str_cat("differs: the source is not ", to_string(release), "\n\n",
                      format_source_difference(results.back(), release));
  }
  return {report, build_source_json(report, source), summary};
}

SourceReport identify_source_release(const Source& source, Arch arch) {
  const Target nearest = source.get_nearest_release({newest_release, arch});
  const auto get_heap_rules = [&](Release release) {
    return rules_of({release, arch}).get_heap_rules();
  };
  // Each group of releases with equal rules is one case. A group that differs is discarded.
  CheckReport report{.evidence = CheckEvidence::proved};
  std::vector<Release> matches;
  std::vector<EquivalenceResult> nearest_results;
  for (const auto& group : group_releases_by(get_releases(arch), get_heap_rules)) {
    const Target release{group.back(), arch};
    const bool is_nearest = get_heap_rules(release.release) == get_heap_rules(nearest.release);
    const std::vector<EquivalenceResult> results = check_equivalence(source, release, is_nearest);
    if (is_nearest) nearest_results = results;
    const CheckReport group_report = summarize_proofs(results, release);
    if (group_report.get_verdict() == Conformance::conforms) {
      ++report.counts.passed;
      matches.insert(matches.end(), group.begin(), group.end());
    } else if (group_report.get_verdict() == Conformance::differs) {
      ++report.counts.discarded;
    } else {
      ++report.counts.not_run;
      report.problems.push_back(str_cat("against ", format_release_ranges(group), ", ",
                                        group_report.find_problem().value()));
    }
  }
  if (matches.empty() && report.problems.empty())
    report = summarize_proofs(nearest_results, nearest);

  SourceReport result{report, build_source_json(report, source), {}};
  result.json["fits"] = Json::array();
  result.json.emplace("counterexample", nullptr);
  if (report.get_verdict() == Conformance::conforms) {
    result.json["verdict"] = "identified";
    result.json["fits"].push_back(build_releases_json(arch, matches));
    result.text = str_cat("The source is proved equal to ", format_release_ranges(matches), " on ",
                          to_string(arch), " for all inputs.\n\n",
                          format_proof_scope(source, {matches.front(), arch}));
  } else if (report.get_verdict() == Conformance::differs) {
    result.json["verdict"] = "none";
    result.text = str_cat("The source differs from every release on ", to_string(arch), ". From ",
                          to_string(nearest.release), ":\n\n",
                          format_source_difference(nearest_results.back(), nearest));
  }
  return result;
}

}  // namespace growcheck
