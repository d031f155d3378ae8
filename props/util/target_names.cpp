#include "target_names.hpp"

#include <map>
#include <stdexcept>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <growcheck/model/rules.hpp>

#include "text.hpp"

namespace growcheck {
namespace {

std::string normalize_name(std::string_view name) {
  return boost::to_lower_copy(boost::trim_copy(std::string(name)));
}

/// Removes the first of `prefixes` that `rest` starts with, and returns whether a prefix matched.
bool consume_prefix(std::string_view& rest, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!rest.starts_with(prefix)) continue;
    rest.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

std::optional<int> consume_number(std::string_view& rest) {
  const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
  rest.remove_prefix(digits.size());
  return parse_integer<int>(digits);
}

using Version = std::pair<int, int>;

/// Consumes a version such as `go1.16.7b7` from the start of `rest`.
std::optional<Version> consume_version(std::string_view& rest) {
  consume_prefix(rest, {"go version devel ", "go version "});
  consume_prefix(rest, {"go ", "go", "v"});
  const auto major = consume_number(rest);
  const auto minor = consume_prefix(rest, {".", ","}) ? consume_number(rest) : std::nullopt;
  if (!major || !minor) return std::nullopt;
  if (consume_prefix(rest, {".", "rc", "beta"}) && !consume_number(rest)) return std::nullopt;
  if (consume_prefix(rest, {"b"}) && !consume_number(rest)) return std::nullopt;
  return Version(*major, *minor);
}

/// Returns whether `suffix`, the text after `version_text` and a hyphen, could end a range of
/// releases. A commit hash, an image tag and a package revision such as `1.19.8-2` cannot.
bool is_range_end(std::string_view suffix, std::string_view version_text, Version version) {
  const std::string_view token = suffix.substr(0, suffix.find(' '));
  if (token.empty() || token == "latest" || token == "newest" || token == "tip") return true;
  std::string_view rest = token;
  if (const auto end = consume_version(rest); end && end->first == 1) return true;
  rest = token;
  consume_prefix(rest, {"go", "v"});
  const auto number = consume_number(rest);
  constexpr int min_date_or_hash = 1000;
  if (!number || *number >= min_date_or_hash) return false;
  const bool has_patch = std::ranges::count(version_text, '.') > 1;
  if (has_patch && *number < version.second) return false;
  return rest.starts_with("rc") || rest.starts_with("beta") ||
         rest.find_first_not_of("0123456789.x") == std::string_view::npos;
}

/// Returns whether `rest`, the end of `name` after `version`, is a build suffix with no second
/// release.
bool is_build_suffix(std::string_view rest, std::string_view name, Version version) {
  if (rest.empty()) return true;
  if (rest.find("go1.") != std::string_view::npos) return false;
  if (rest.starts_with('-'))
    return !is_range_end(rest.substr(1), name.substr(0, name.size() - rest.size()), version);
  return rest.starts_with(" (") || rest.starts_with(" x:") ||
         (rest.starts_with(' ') && rest.find('/') != std::string_view::npos);
}

/// Throws if `suffix` names a build whose `append` differs from that of `release` on Linux.
void require_modelled_build(Release release, std::string_view suffix) {
  const auto contains_part = [&](std::string_view part) {
    return suffix.find(part) != std::string::npos;
  };
  if (contains_part("noallocheaders")) {
    throw std::invalid_argument(
        "with X:noallocheaders there is no malloc header, which gives the rules of go1.21: name "
        "that release");
  }
  // Before go1.16, darwin on ARM means iOS.
  const bool is_ios =
      contains_part(" ios/") || (contains_part(" darwin/arm") && release <= go1(15));
  if (is_ios || (contains_part(" windows/amd64") && release <= go1(10)) ||
      (contains_part(" aix/") && release <= go1(13))) {
    throw std::invalid_argument(
        str_cat(quote_excerpt(suffix.substr(suffix.rfind(' ') + 1)), is_ios ? " (iOS)" : "",
                " has a size limit of its own in ", to_string(release),
                ", which is not modelled; name the release alone to get Linux's"));
  }
}

Release get_modelled_release(Version version) {
  const bool too_old = version < std::pair(1, oldest_release.minor);
  if (!too_old && version <= std::pair(1, newest_release.minor)) return go1(version.second);

  const bool may_lack_trailing_zero = too_old && version.first == 1 && version.second > 0 &&
                                      version.second * 10 <= newest_release.minor;
  throw std::invalid_argument(str_cat(
      "go", version.first, '.', version.second, " is not modelled; the nearest release is ",
      to_string(too_old ? oldest_release : newest_release),
      ", and `growcheck identify` tells which releases an implementation behaves like",
      may_lack_trailing_zero
          ? str_cat(" (if a spreadsheet or YAML dropped a zero, write go1.", version.second, "0)")
          : ""));
}

}  // namespace

Release parse_release(std::string_view name) {
  const std::string normalized = normalize_name(name);
  std::string_view rest = normalized;
  const auto version = consume_version(rest);
  if (!version || !is_build_suffix(rest, normalized, *version)) {
    throw std::invalid_argument(str_cat(
        quote_excerpt(name), " is not a Go release; write one like 1.18, go1.18.5 or go1.22rc1"));
  }
  const Release release = get_modelled_release(*version);
  require_modelled_build(release, rest);
  return release;
}

std::vector<Release> parse_releases(std::string_view name) {
  const std::string normalized = normalize_name(name);
  std::string_view rest = normalized;
  const auto first = consume_version(rest);
  const auto last = consume_prefix(rest, {"-"}) ? consume_version(rest) : std::nullopt;
  if (!first || !last || !rest.empty() || *last < *first) return {parse_release(name)};
  std::vector<Release> releases;
  for (Release r = get_modelled_release(*first); r <= get_modelled_release(*last); ++r.minor)
    releases.push_back(r);
  return releases;
}

Arch parse_arch(std::string_view name) {
  static const std::map<std::string, std::string> aliases{
      {"x86_64", "amd64"},      {"x86-64", "amd64"},    {"x64", "amd64"},
      {"i386", "386"},          {"i486", "386"},        {"i586", "386"},
      {"i686", "386"},          {"x86", "386"},         {"aarch64", "arm64"},
      {"armhf", "arm"},         {"armel", "arm"},       {"armv6l", "arm"},
      {"armv7", "arm"},         {"armv7l", "arm"},      {"mipsel", "mipsle"},
      {"mips64el", "mips64le"}, {"ppc64el", "ppc64le"}, {"loongarch64", "loong64"}};
  std::string goarch = normalize_name(name);
  if (const auto alias = aliases.find(goarch); alias != aliases.end()) goarch = alias->second;

  std::vector<std::string> known;
  for (const Port& port : ports) {
    if (port.name == goarch) return port.arch;
    known.emplace_back(port.name);
  }
  throw std::invalid_argument(
      str_cat(quote_excerpt(name), " is not a known architecture; use one of ", join(known, ", ")));
}

std::optional<Arch> parse_version_line_arch(std::string_view line) {
  const std::size_t slash = line.rfind('/');
  if (slash == std::string_view::npos) return std::nullopt;
  return parse_arch(line.substr(slash + 1));
}

std::string to_string(Arch arch) { return std::string(get_port(arch).name); }

std::string to_string(Target target) {
  return to_string(target.release) + '/' + to_string(target.arch);
}

std::string format_version(Release release) { return to_string(release).substr(2); }

std::string format_release_ranges(const std::vector<Release>& releases) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < releases.size(); first = ++last) {
    while (last + 1 < releases.size() && releases[last + 1].minor == releases[last].minor + 1)
      ++last;
    ranges.push_back(to_string(releases[first]) +
                     (last > first ? '-' + to_string(releases[last]) : ""));
  }
  return join(ranges, ", ");
}

std::vector<Release> get_releases(Arch arch) {
  std::vector<Release> releases;
  for (Release r = get_port(arch).since; r <= newest_release; ++r.minor) releases.push_back(r);
  return releases;
}

std::vector<Target> get_distinct_targets() {
  std::vector<Target> targets;
  for (const Arch arch : distinct_archs) {
    for (const Era& era : eras) {
      if (era.last >= get_port(arch).since) targets.push_back({era.last, arch});
    }
  }
  return targets;
}

}  // namespace growcheck
