// Searches for the simplest mutated model that predicts every recorded result.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "mutations.hpp"

namespace growcheck {

class Diagnosis {
 public:
  /// Prefers hypotheses close to `expected`, or to the newest release if it is std::nullopt.
  explicit Diagnosis(std::optional<Target> expected)
      : target_(expected.value_or(Target{newest_release})),
        has_expected_target_(expected.has_value()) {}

  /// Records that the implementation returned `actual` for `question`.
  void record_result(const Question& question, const ActualResult& actual);

  /// Returns a sentence such as `behaves like go1.17 without size-class rounding`, or std::nullopt
  /// if no hypothesis predicts every result.
  std::optional<std::string> describe_best_hypothesis();

 private:
  using Combinations = std::vector<std::vector<std::size_t>>;

  struct Hypothesis {
    Target base;
    std::vector<std::size_t> mutation_indices;
    MutatedModel model;
  };

  std::vector<Target> get_base_targets() const;
  MismatchSummary summarize_mismatches() const;
  Combinations extend_combinations(const Combinations& combinations) const;
  bool predicts_all_results(const MutatedModel& model);
  void search_hypotheses();

  Target target_;
  bool has_expected_target_;
  std::vector<Mutation> mutations_;
  // Up to `max_stored_results` results are stored. Beyond that limit only the best hypotheses are
  // stored, and each is removed when a result refutes it, so memory use is bounded.
  std::vector<std::pair<Question, Answer>> results_;
  /// The number of leading entries of `results_` that have refuted a hypothesis.
  std::ptrdiff_t refuting_count_ = 0;
  std::optional<std::vector<Hypothesis>> hypotheses_;
};

}  // namespace growcheck
