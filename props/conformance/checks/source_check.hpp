// The verdicts and reports of `check --source` and `identify --source`.
#pragma once

#include <string>
#include <vector>

#include "../../source/equivalence.hpp"
#include "check_report.hpp"

namespace growcheck {

struct SourceReport {
  CheckReport report;
  Json json;
  std::string text;  ///< Empty if the verdict is inconclusive.
};

/// Returns the report on `results`, the proofs of functions against `release`. Each function counts
/// as one case: passed if proved, failed if it differs, and otherwise not run.
CheckReport summarize_proofs(const std::vector<source::EquivalenceResult>& results, Target release);

/// Proves `source` equivalent to `release`, or finds the smallest input on which they differ.
SourceReport check_source_equivalence(const source::Source& source, Target release);

/// Finds the releases on `arch` that `source` is proved equivalent to.
SourceReport identify_source_release(const source::Source& source, Arch arch);

}  // namespace growcheck
