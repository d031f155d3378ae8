#include "cli/target_options.hpp"

#include <algorithm>
#include <stdexcept>

#include <boost/algorithm/string/predicate.hpp>

#include "props/util/target_names.hpp"

namespace growcheck::cli {

void TargetOptions::declare_options(Options& options, const std::string& go_help) {
  options.add_list("--go", "RELEASE", go,
                   "1.18, go1.18.5 or the line that `go version` prints; " + go_help);
  options.add_list("--arch", "GOARCH", arch, "amd64 (default), 386, arm64, arm, mips, wasm, ...");
}

std::vector<Target> TargetOptions::get_targets(const std::vector<Release>& fallback) const {
  std::vector<Target> targets;
  const auto add_target = [&](Target target) {
    rules_of(target);  // Throws if the release lacks the port.
    if (std::find(targets.begin(), targets.end(), target) == targets.end())
      targets.push_back(target);
  };
  std::vector<std::optional<Arch>> archs(std::max<std::size_t>(arch.size(), 1));
  std::transform(arch.begin(), arch.end(), archs.begin(), parse_arch);
  for (const std::optional<Arch> given : archs) {
    const Arch default_arch = given.value_or(Arch::amd64);
    for (const Release release : go.empty() ? fallback : std::vector<Release>())
      add_target({release, default_arch});
    for (const std::string& name : go) {
      const bool is_all = boost::iequals(name, "all");
      for (const Release release : is_all ? get_releases(default_arch) : parse_releases(name))
        add_target(
            {release, given ? default_arch : parse_version_line_arch(name).value_or(default_arch)});
    }
  }
  return targets;
}

Target TargetOptions::get_single_target(std::optional<Release> fallback) const {
  const std::vector<Target> targets =
      get_targets(fallback ? std::vector{*fallback} : std::vector<Release>());
  if (targets.empty()) {
    throw std::invalid_argument(
        "name the release with --go, such as --go 1.22 or --go \"$(go version)\"; `growcheck "
        "identify` tells which one an implementation behaves like");
  }
  if (targets.size() > 1) {
    throw std::invalid_argument(
        str_cat("this command takes one --go and one --arch, and was given ", targets.size(),
                " targets, from ", to_string(targets.front()), " to ", to_string(targets.back())));
  }
  return targets.front();
}

TargetOverrides TargetOptions::get_overrides() const {
  if (go.empty() && arch.empty()) return {};
  const Target given = get_single_target(newest_release);
  const bool has_arch = !arch.empty() || parse_version_line_arch(go.front());
  return {go.empty() ? std::nullopt : std::optional(given.release),
          has_arch ? std::optional(given.arch) : std::nullopt};
}

}  // namespace growcheck::cli
