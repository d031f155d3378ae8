// The fuzzing loop: generates programs, runs and judges them, and reduces each new failure.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "../verdict.hpp"
#include "failure.hpp"

namespace growcheck::programs {

struct CampaignProgress {
  enum class Phase { running, reducing };
  Phase phase = Phase::running;
  std::uint64_t program_count = 0;  ///< The number of programs that have finished.
  std::size_t failure_count = 0;
};

struct CampaignOptions {
  std::uint64_t seed = 1;
  std::uint64_t program_count = 6000;
  /// No batch starts after this time. Programs that were not started are not counted.
  std::optional<std::chrono::steady_clock::time_point> deadline = {};
  GeneratorPolicy policy = {};
  /// Whether to repeat the search while it finds new patterns, so that a baseline of the result is
  /// complete.
  bool repeats_until_stable = false;
  /// Returns the expected capacity as text if the printed capacity is wrong. If this callback is
  /// empty, every legal capacity passes.
  std::function<std::optional<std::string>(const ObservedGrowth&)> check_growth = {};
  std::function<void(const CampaignProgress&)> on_progress = {};
  std::function<void(const Failure&)> on_failure = {};  ///< Called for each confirmed failure.
};

/// A printed capacity that `check_growth` rejected, also on a rerun.
struct CapacityViolation {
  ObservedGrowth growth;
  std::string expected;
  std::string source;  ///< The Go file of the program that printed it.
  Program program = {};
};

enum class StopReason {
  completed,
  deadline,
  cancelled,  ///< The runner was cancelled, or `run` threw an exception.
  too_many_failures,
  too_many_inconclusive,  ///< Too many results were damaged, or wrong and not repeatable.
};

struct CampaignResult {
  StopReason stop_reason = StopReason::cancelled;
  /// `failed` counts confirmed failures and the programs that they explain. `not_run` includes
  /// compile errors and `unconfirmed_count`. `discarded` includes `unjudged_count`.
  CaseCounts counts = {};
  std::uint64_t unconfirmed_count = 0;  ///< Wrong results that no rerun has confirmed.
  std::uint64_t unjudged_count = 0;     ///< Programs that ran, but that the model cannot evaluate.
  std::uint64_t append_count = 0;       ///< Appends with a correct result.
  FeatureSet covered_features = {};     ///< The features of the programs that passed.
  std::vector<Failure> failures = {};
  std::optional<CapacityViolation> capacity_violation = {};
  /// Describes the first program that had no result, or a wrong result that did not repeat.
  std::optional<std::string> first_inconclusive = {};
};

class FuzzCampaign {
 public:
  FuzzCampaign(Runner& runner, CampaignOptions options);

  /// Runs the search, and propagates the runner's exceptions.
  void run();

  /// Returns the result so far, which is partial if `run` threw.
  CampaignResult get_result() const;

 private:
  /// A wrong result that no confirmed failure explains yet.
  struct PendingFailure {
    FailingProgram failing;
    std::size_t history_size = 0;  ///< The number of programs in `history_` that ran before it.
    std::size_t compared_pattern_count =
        0;  ///< The size of `policy_.avoided` at the last variant test.
    int reduction_count = 0;
    bool is_deferred = false;  ///< No trigger was found, so the other failures are resolved first.
    bool is_resolved = false;
  };
  struct PendingViolation {
    Program program;
    ObservedGrowth growth;
    std::string expected;
    std::size_t history_size = 0;
  };

  /// A program of the current batch that has no result yet.
  struct Slot {
    std::uint64_t index = 0;
    std::optional<Program> program = {};
    std::optional<FeatureSet> features = {};  ///< Computed when the policy first changes.
  };

  void run_search();
  void fill_slots(std::vector<Slot>& slots);
  void run_batch(std::uint64_t first_index, std::uint64_t count);
  std::size_t limit_to_deadline(std::size_t count) const;
  void record_result(Program program, const ProgramResult& output, Judgement judgement);
  bool record_violation(const Program& program, const Judgement& judgement);
  void record_inconclusive(std::string description);
  void confirm_violations();
  void resolve_pending_failures();
  bool add_variants();
  void reduce_smallest_failures();
  bool add_reduced_failure(const FailingProgram& reduced);
  bool add_stateful_variant(const Judgement& judgement);
  void resolve_with_trigger(PendingFailure& pending);
  bool add_duplicate(const FailingProgram& reduced);
  void add_failure(Failure failure, const FailingProgram& reduced);
  void add_pattern(std::size_t failure_index, const FailurePattern& pattern);
  void count_as_failed(PendingFailure& pending);
  void report_progress(CampaignProgress::Phase phase) const;

  Runner& runner_;
  CampaignOptions options_;
  GeneratorPolicy policy_;  ///< `options_.policy` and the patterns found so far.
  CampaignResult result_;
  std::optional<StopReason> stop_reason_;
  std::chrono::steady_clock::time_point start_time_;
  std::uint64_t scheduled_count_ = 0;  ///< The expected total of `result_.counts`.
  std::vector<Program> history_;       ///< The programs of this batch that terminated normally.
  std::vector<std::size_t> stateful_failure_indices_;  ///< The failures that need a trigger.
  std::vector<bool> has_passed_;  ///< Whether each program of `history_` passed.
  std::vector<Program> trigger_;  ///< The predecessors that the last stateful failure needed.
  /// The reduced program of each element of `result_.failures`.
  std::vector<FailingProgram> reduced_programs_;
  std::vector<PendingFailure> pending_failures_;
  std::vector<PendingViolation> pending_violations_;
  int inconclusive_count_ = 0;
  int reduction_count_ = 0;
};

/// Returns `problems`, followed by each reason why `result` is inconclusive.
std::vector<std::string> add_search_problems(const CampaignResult& result,
                                             std::vector<std::string> problems = {});

/// Returns the fraction of the first `sample_size` unrestricted programs of `seed` that `policy`
/// does not allow.
double estimate_restricted_fraction(std::uint64_t seed, std::uint64_t sample_size,
                                    const GeneratorPolicy& policy);

}  // namespace growcheck::programs
