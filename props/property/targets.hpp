// Sets of targets, for `Property::refuted_on`.
#pragma once

#include <functional>

#include <growcheck/model/target.hpp>

namespace growcheck {

struct Targets {
  std::function<bool(Target)> contains;
};

Targets operator||(const Targets& a, const Targets& b);
Targets operator&&(const Targets& a, const Targets& b);

Targets select_no_targets();
Targets everywhere();
Targets before(Release release);
Targets since(Release release);
Targets on(Arch arch);
Targets on_word(int bits);
/// Returns go1.8 and go1.9, which have no overflow checks, so some of their results are undefined.
Targets unguarded_releases();

}  // namespace growcheck
