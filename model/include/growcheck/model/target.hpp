// Identifies a toolchain: a release and an architecture.
#pragma once

#include <compare>
#include <string>

namespace growcheck {

/// Patch releases have equal rules, so the minor version identifies a release.
struct Release {
  int minor = 0;

  friend constexpr auto operator<=>(const Release&, const Release&) = default;
};

/// Returns the release go1.`minor`.
constexpr Release go1(int minor) { return Release{minor}; }

/// Returns the name of `release`, such as `go1.18`.
inline std::string to_string(Release release) { return "go1." + std::to_string(release.minor); }

/// GOARCH values; `x86` is 386.
enum class Arch {
  amd64,
  x86,
  arm64,
  arm,
  mips,
  mipsle,
  wasm,
  loong64,
  mips64,
  mips64le,
  ppc64,
  ppc64le,
  riscv64,
  s390x,
};

struct Target {
  Release release;
  Arch arch = Arch::amd64;

  friend constexpr auto operator<=>(const Target&, const Target&) = default;
};

}  // namespace growcheck
