// Symbolic execution: runs code on terms along every feasible path.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "term.hpp"

namespace growcheck {

/// The result of a predicate on one input. A discarded input fails the precondition.
enum class CaseResult { holds, fails, discarded };

constexpr CaseResult holds_if(bool claim) { return claim ? CaseResult::holds : CaseResult::fails; }
constexpr CaseResult holds_if(CaseResult claim) { return claim; }

/// The code to explore. Each input ranges from 0 to 2^64-1. It must be a pure function of `inputs`,
/// and may run on several threads.
using SymbolicCode = std::function<CaseResult(std::span<const Term> inputs)>;

/// Whether an exploration decided every path.
enum class Completion { complete, resource_limit, timeout, too_approximate, inconsistent };

struct Exploration {
  using Input = std::vector<std::uint64_t>;

  Completion completion = Completion::complete;
  std::string incomplete_reason = {};  ///< The message for a `completion` other than `complete`.
  std::uint64_t path_count = 0;        ///< The number of paths that were not discarded.
  std::optional<Input> failure = {};   ///< The lexicographically smallest failing input.
  std::optional<std::string> exception = {};  ///< The message, if the code threw on `failure`.
  std::vector<Input> witnesses = {};          ///< One input for each path on which the claim holds.
  bool is_approximate = false;  ///< The code over-approximated a path. Then there is no `failure`.

  bool is_proved() const { return completion == Completion::complete && !failure; }
  void mark_incomplete(Completion cause, std::string reason) {
    completion = cause;
    incomplete_reason = std::move(reason);
  }
};

struct SolverLimits {
  unsigned resource_limit = 20'000'000;  ///< Z3's deterministic `rlimit` for one query.
  /// 0 selects one thread for each core. Results do not depend on the thread count.
  unsigned threads = 0;
  std::optional<Exploration::Input> upper_bound = {};  ///< An exclusive upper bound on the input.
  std::optional<std::chrono::milliseconds> timeout = {};  ///< CPU time, summed over all threads.
  /// Lets the code over-approximate. Unless that proves the claim, the code is explored again
  /// exactly.
  bool may_approximate = false;
};

/// Returns whether this build has Z3.
bool can_prove();

/// Runs `code` on `input_count` symbolic inputs along every feasible path, within `limits`. Throws
/// std::runtime_error if this build has no Z3.
Exploration explore_paths(std::size_t input_count, const SymbolicCode& code,
                          const SolverLimits& limits = {});

}  // namespace growcheck
