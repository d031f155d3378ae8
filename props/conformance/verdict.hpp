// The verdict of a check, and the counts of test cases that it is derived from.
#pragma once

#include <cstdint>

namespace growcheck {

/// `broken` means inconclusive: nothing failed, but the evidence is insufficient for a pass.
enum class Conformance { conforms, differs, broken };

/// Every test case (an append, a program or a proof obligation) is counted in exactly one field.
struct CaseCounts {
  std::uint64_t passed = 0;
  std::uint64_t failed = 0;
  /// Required cases without a result, after a crash, a timeout or an aborted run. Any such case
  /// prevents a pass.
  std::uint64_t not_run = 0;
  /// Cases that are not required: excluded, in a baseline, legally skipped, or undefined in gc.
  std::uint64_t discarded = 0;

  std::uint64_t get_total() const { return passed + failed + not_run + discarded; }

  CaseCounts& operator+=(const CaseCounts& other) {
    passed += other.passed;
    failed += other.failed;
    not_run += other.not_run;
    discarded += other.discarded;
    return *this;
  }

  friend bool operator==(const CaseCounts&, const CaseCounts&) = default;
};

}  // namespace growcheck
