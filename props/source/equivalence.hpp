// Proofs that Go source is equivalent to a release.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "source.hpp"

namespace growcheck::source {

/// An input on which the source differs from the release, confirmed by concrete execution.
struct Difference {
  Question input;
  std::string expected;
  std::string actual;
};

/// The function is proved equivalent if there is neither a difference nor an incomplete search.
struct EquivalenceResult {
  std::string function;
  std::uint64_t path_count = 0;
  std::optional<Difference> difference = {};
  /// Why the proof is incomplete or, with a difference, why `difference` may not be minimal.
  std::optional<std::string> incomplete_reason = {};

  bool is_proved() const { return !difference && !incomplete_reason; }
};

/// Compares each entry point of `source`, or its formula, with `release` on every input for which
/// `release` is defined. Stops at the first function that differs, and minimizes the input if
/// `minimize`.
std::vector<EquivalenceResult> check_equivalence(const Source& source, Target release,
                                                 bool minimize = true);

/// Returns whether every entry point of the runtime `source` other than growslice is proved to
/// behave as in `release`, whatever growslice returns.
bool prove_auxiliary_entry_points(const Source& source, Target release);

}  // namespace growcheck::source
