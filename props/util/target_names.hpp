// Parses, formats and enumerates releases, architectures and targets.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <growcheck/model/target.hpp>

namespace growcheck {

/// Parses `1.18`, `go1.18`, `1.18.5`, `go1.22rc1` or the line that `go version` prints.
/// Throws std::invalid_argument on anything else, and on a release that is not modelled.
Release parse_release(std::string_view name);

/// Like `parse_release`, but also accepts a range such as `go1.18-go1.21`.
std::vector<Release> parse_releases(std::string_view name);

/// Parses a GOARCH or an alias such as `x86_64`. Throws std::invalid_argument on anything else.
Arch parse_arch(std::string_view name);

/// Returns the architecture in `line`, an output of `go version`, or std::nullopt if it has none.
std::optional<Arch> parse_version_line_arch(std::string_view line);

std::string to_string(Arch arch);
/// Returns a name such as `go1.18/amd64`.
std::string to_string(Target target);
/// Returns a version such as `1.18`.
std::string format_version(Release release);
/// Formats ascending `releases` like `go1.8, go1.16-go1.17`.
std::string format_release_ranges(const std::vector<Release>& releases);

/// Returns the modelled releases that support `arch`, in ascending order.
std::vector<Release> get_releases(Arch arch);

/// One architecture for each combination of word size and limit.
inline constexpr std::array distinct_archs{Arch::amd64, Arch::x86, Arch::mips, Arch::wasm};

/// Returns the last release of each era, on each of `distinct_archs` that it supports.
std::vector<Target> get_distinct_targets();

/// Groups `releases` by `key(release)`. The groups are ordered by their first member.
std::vector<std::vector<Release>> group_releases_by(const std::vector<Release>& releases,
                                                    const auto& key) {
  std::vector<decltype(key(Release()))> keys;
  std::vector<std::vector<Release>> groups;
  for (const Release release : releases) {
    auto release_key = key(release);
    const auto group = std::find(keys.begin(), keys.end(), release_key) - keys.begin();
    if (group == std::ssize(keys)) {
      keys.push_back(std::move(release_key));
      groups.emplace_back();
    }
    groups.begin()[group].push_back(release);
  }
  return groups;
}

}  // namespace growcheck
