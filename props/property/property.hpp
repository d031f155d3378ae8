// A property: one statement that every engine runs.
#pragma once

#include <functional>
#include <string>

#include "domain.hpp"
#include "predicate.hpp"
#include "targets.hpp"

namespace growcheck {

enum class Scope {
  gc,        ///< The property is specific to the formula of Go's releases.
  any_rule,  ///< The property also applies to a proposal.
};

struct Property {
  std::string name;
  std::string claim;
  Domain domain;
  Predicate holds;
  /// Discards the inputs whose result is undefined in go1.8 and go1.9. By default they refute the
  /// claim.
  bool where_defined = false;
  Targets refuted_on = select_no_targets();
  BranchSet about = {};  ///< The run is inconclusive unless it covers all these branches.
  Scope scope = Scope::gc;
  /// The targets that have the feature that the claim is about. On the others the claim is still
  /// tested, but a pass is reported as `Verdict::not_applicable`.
  Targets applies_to = everywhere();
  std::string section = {};  ///< The heading of its section in the catalogue.
};

}  // namespace growcheck
