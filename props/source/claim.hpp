// Proofs of claims that run on both symbolic and concrete values.
#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <functional>
#include <optional>
#include <vector>

#include "../symbolic/explore.hpp"
#include "source.hpp"

namespace growcheck::source {

using Inputs = std::vector<Value>;
using Claim = std::function<CaseResult(const Inputs&)>;

/// A deadline in CPU time, so that the verdict does not depend on the load of the machine.
class Deadline {
 public:
  explicit Deadline(int seconds) : end_(std::clock() + seconds * CLOCKS_PER_SEC) {}
  bool has_expired() const { return std::clock() > end_; }
  std::chrono::milliseconds get_remaining() const {
    return std::chrono::milliseconds((end_ - std::clock()) / (CLOCKS_PER_SEC / 1000));
  }

 private:
  std::clock_t end_;
};

/// The timeout is over ten times the duration of any step in the proof of a release.
inline constexpr int proof_timeout_seconds = 30;

/// Explores every path of `claim` over `input_count` unknowns. As a cross-check of the solver, it
/// also runs one input from each path concretely.
inline Exploration prove_claim(std::size_t input_count, const Claim& claim, Deadline deadline) {
  const auto evaluate_claim = [&](const auto& numbers) {
    try {
      return claim({numbers.begin(), numbers.end()});
    } catch (const Undefined&) {
      return CaseResult::fails;
    }
  };
  Exploration found =
      explore_paths(input_count, evaluate_claim,
                    {.resource_limit = 4'000'000, .timeout = deadline.get_remaining()});
  if (found.completion == Completion::timeout)
    found.incomplete_reason = "the proof timed out before it had explored every path";
  const auto is_failure = [&](const auto& input) {
    return evaluate_claim(input) == CaseResult::fails;
  };
  if (found.is_proved() && std::ranges::any_of(found.witnesses, is_failure)) {
    found.mark_incomplete(Completion::inconsistent,
                          "an input that the solver accepted fails in concrete execution");
  }
  return found;
}

inline constexpr std::size_t append_input_count = 5;
inline constexpr int max_enumerated_size = 8;

/// Decodes size, pointers, cap, len and add, which is the order in which counterexamples are
/// minimized. Returns nullopt if the input is impossible, or if it has pointers while neither
/// `release` nor the source (`reads_pointers`) distinguishes them.
inline std::optional<AppendInput> decode_input(const Inputs& in, Target release,
                                               bool reads_pointers) {
  const Rules rules = rules_of(release);
  if (in[1] > (rules.malloc_header || reads_pointers)) return {};
  const AppendInput input{
      .size = in[0], .pointers = in[1] == 1, .len = in[3], .cap = in[2], .add = in[4]};
  if (find_validation_error(input, rules.word_bits)) return {};
  return input;
}

}  // namespace growcheck::source
