// The sets of targets on which tests run.
#pragma once

#include <algorithm>
#include <vector>

#include <growcheck/model.hpp>

#include "props/util/target_names.hpp"

namespace growcheck::test {

inline const std::vector<Target> main_targets{
    {go1(17)}, {go1(18)}, {go1(17), Arch::x86}, {go1(18), Arch::x86}};

/// CI runs the toolchains of these releases, and uses recordings for the others.
inline const std::vector<Release> main_releases{oldest_release, go1(17), go1(18), newest_release};

inline std::vector<Release> get_other_releases() {
  std::vector<Release> others = get_releases(Arch::amd64);
  std::erase_if(others, [](Release r) { return std::ranges::count(main_releases, r) > 0; });
  return others;
}

}  // namespace growcheck::test
