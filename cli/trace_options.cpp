#include "cli/trace_options.hpp"

#include <algorithm>
#include <iostream>
#include <tuple>

#include "props/source/reader.hpp"
#include "props/source/source_rule.hpp"
#include "props/util/target_names.hpp"

namespace growcheck::cli {

std::string LabelledTrace::format_releases() const {
  return releases.empty() ? rule.name : format_release_ranges(releases);
}
std::string LabelledTrace::format_label() const {
  return format_releases() + '/' + to_string(rule.target.arch);
}

void TraceOptions::declare_options(Options& options) {
  targets.declare_options(options, "may repeat (default: the newest)");
  options.add_list("--source", "PATH", source_paths,
                   "Beside it, a GOROOT or one Go file with a nextslicecap; may repeat");
  slice.declare_options(options);
  options.add_integer<std::int64_t>("--to", to, "The length to reach (default 4096)");
  options.add_integer<std::int64_t>("--cap", cap, "Start from make([]T, 0, N), and not from nil");
  options.add_integer<std::int64_t>("--add", add, "Append N elements at a time (default 1)", 1);
}

std::vector<LabelledTrace> TraceOptions::compute_traces(bool grouped) const {
  const auto trace_rule = [&](const Rule& rule) {
    const AppendPattern pattern{slice.get_element(rule.target), cap, add,
                                slice.escape.value_or(Escape::heap)};
    return LabelledTrace{rule,
                         {},
                         compute_trace(rule, pattern, to),
                         compute_costs(rule, pattern),
                         compute_costs_by_magnitude(rule, pattern)};
  };
  const std::vector<Target> all_targets = targets.get_targets({newest_release});
  std::vector<LabelledTrace> all;
  // Targets of one architecture are adjacent, unless --go gave them as `go version` lines.
  for (auto first = all_targets.begin(); first != all_targets.end();) {
    const Arch arch = first->arch;
    std::vector<Release> releases;
    for (; first != all_targets.end() && first->arch == arch; ++first)
      releases.push_back(first->release);
    const auto get_grouping_key = [&](Release release) {
      const LabelledTrace t = trace_rule({{release, arch}});
      return std::tuple(grouped ? Release() : release, t.trace, t.costs, t.costs_by_magnitude);
    };
    for (std::vector<Release>& group : group_releases_by(releases, get_grouping_key)) {
      std::ranges::sort(group);
      all.push_back(trace_rule({{group.back(), arch}}));
      all.back().releases = group;
    }
    if (source_paths.empty()) continue;
    for (const Rule& rule :
         source::create_source_rules(source_paths, {std::ranges::max(releases), arch}, false,
                                     source::parse_goos(targets.go))) {
      all.push_back(trace_rule(rule));
    }
  }
  for (const LabelledTrace& t : all) {
    if (!t.trace.stop_reason) continue;
    std::cerr << "note: " << t.format_label() << " stops at len " << t.trace.len << " with "
              << *t.trace.stop_reason << '\n';
  }
  slice.warn_if_element_is_a_slice();
  return all;
}

}  // namespace growcheck::cli
