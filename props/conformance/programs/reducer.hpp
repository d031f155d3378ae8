// The test case reducer (shrinker). Starting the implementation dominates its cost, so each round
// runs the shrink candidates of all failures in one batch.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "failure.hpp"

namespace growcheck::programs {

/// A failure to reduce.
struct Reduction {
  FailingProgram failing;
  /// Whether to accept only candidates without new features, so that the result explains the
  /// original.
  bool forbids_new_features = false;
};

/// A further pattern of a known bug.
struct Variant {
  std::size_t failure_index = 0;  ///< An index into the reducer's `known_failures`.
  FailurePattern pattern;
};

class Reducer {
 public:
  /// Candidates stay within `policy` and are not explained by `known_failures`, so that a reduction
  /// does not change to a different bug. Every batch starts with `predecessors`. All arguments must
  /// outlive the reducer.
  Reducer(Runner& runner, const GeneratorPolicy& policy, std::span<const Failure> known_failures,
          std::span<const Program> predecessors = {})
      : runner_(runner),
        policy_(policy),
        known_failures_(known_failures),
        predecessors_(predecessors) {}

  /// Shrinks each of `reductions` in place, preserving its symptom.
  void reduce_failures(std::span<Reduction> reductions) const;

  /// Returns, for each of `failing`, the known bug that it is a variant of: one shrink step yields
  /// a program that the bug explains and that has a similar mismatch.
  std::vector<std::optional<Variant>> find_variants(
      std::span<const FailingProgram* const> failing) const;

 private:
  std::vector<Program> select_candidates(const Program& program) const;
  std::vector<Program> select_known_candidates(const FailingProgram& failing) const;

  Runner& runner_;
  const GeneratorPolicy& policy_;
  std::span<const Failure> known_failures_;
  std::span<const Program> predecessors_;
};

/// Returns whether a pattern of one of `failures` explains `judgement`.
bool is_explained(std::span<const Failure> failures, const Judgement& judgement);

}  // namespace growcheck::programs
