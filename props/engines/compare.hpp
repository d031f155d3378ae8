// Compares a proposal, or Go source, with its base release.
#pragma once

#include <utility>
#include <vector>

#include "../property/proposal.hpp"
#include "verify.hpp"

namespace growcheck {

/// Returns a cell for each of `properties` on the base release and on `rule`. The default is the
/// catalogue's `Scope::any_rule` properties, preceded by `same-formula` and `same-append`, which
/// find the smallest differing input.
std::vector<Cell> compare(const Rule& rule, const Settings& settings = {.prove = can_prove()},
                          std::vector<const Property*> properties = {});

/// Calls `compare` on the newest release for `arch`, with its formula replaced by `formula`.
template <class F>
std::vector<Cell> verify(F formula, Arch arch = Arch::amd64,
                         const Settings& settings = {.prove = can_prove()}) {
  return compare(proposal(std::move(formula), {newest_release, arch}), settings);
}

}  // namespace growcheck
