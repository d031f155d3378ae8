// Identifies the targets whose results match an implementation's.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check.hpp"

namespace growcheck {

struct Identity {
  /// The releases that match every result. Each key represents all architectures with equal rules.
  std::map<Arch, std::vector<Release>> fits = {};
  Coverage coverage = {};
  std::optional<std::string> diagnosis = {};  ///< The best hypothesis, if no release matches.
  std::optional<std::string> problem = {};    ///< Why the run is inconclusive.
  /// With --programs, the identity of each form of the call, if their results differ.
  std::optional<std::string> form_difference = {};
};

/// Identifies `implementation`. It runs only inputs that `plan` allows, or that are undefined, on
/// every remaining candidate target.
Identity identify(Implementation& implementation, const Plan& plan = {});

/// Identifies the results in `file` without the `excluded` kinds, ignoring the rows' targets.
Identity identify(TestVectorSource& file, Kinds excluded = {});

/// Returns the text report for `identity`.
std::string to_string(const Identity& identity);

}  // namespace growcheck
