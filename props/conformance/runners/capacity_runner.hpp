// Measures an implementation's capacities by running Go programs on it.
#pragma once

#include <optional>

#include "../capacity/implementation.hpp"
#include "../formats/baseline.hpp"
#include "../formats/go_program.hpp"
#include "go_runner.hpp"

namespace growcheck {

class CapacityRunner final : public Implementation {
 public:
  /// `go` must outlive this. The `known` failures are not reported. The run continues after known
  /// failures, and after up to `max_new_crash_count` other crashes, with `panic` as the result of
  /// each crash.
  CapacityRunner(GoProcessRunner& go, AppendForm form, FailingInputs known = {},
                 std::size_t max_new_crash_count = 0)
      : go_(go),
        form_(form),
        known_(std::move(known)),
        max_crash_count_(known_.crashes.size() + max_new_crash_count) {}

  /// Returns one result per input, running each only once. It skips an element type that does
  /// not compile, and operands that `make` rejects. Throws InfrastructureError if an input has no
  /// result.
  std::vector<ActualResult> run_cases(std::span<const Question> inputs) override;

  /// Returns `plan` limited to small arrays and `cases` random inputs. It includes overflow if
  /// the implementation can make the operands.
  Plan restrict_plan(Plan plan, std::uint64_t cases);

  /// Returns whether `input` can be written in this form.
  bool supports_case(const Question& input) const;

  /// Runs the inputs of `plan` that this form takes, and returns them with their results.
  std::vector<TestVector> run_plan(Target target, const Plan& plan);

  const ResultsByInput& get_results() const { return results_; }

  /// Returns the number of inputs for which this runner and `other` have different results.
  std::size_t count_differences(const CapacityRunner& other) const;

  /// Returns every input that crashed or left a wrong element, including known failures.
  const FailingInputs& get_failing_inputs() const { return failing_; }

  /// Returns the first reproducible crash or timeout in append. Such a failure violates every
  /// level.
  const std::optional<programs::Reproducer>& get_crash() const { return crash_; }

  /// Returns the first append that reproducibly left a wrong element. Such a failure violates every
  /// level.
  const std::optional<programs::Reproducer>& get_contents_failure() const {
    return contents_failure_;
  }

  /// Appends just more than `rules.limit` bytes, and returns a failure of level `exact` unless
  /// that panics. Throws InfrastructureError if the program is not run.
  std::optional<programs::Reproducer> check_size_limit(const Rules& rules);

 private:
  using Group = std::span<const Question>;

  std::vector<programs::GoTestCase> emit_cases(std::span<const Group> groups) const;
  void run_groups(std::span<const Group> groups);
  void run_unbounded_inputs(Group inputs);
  void record_lines(Group inputs, const programs::ProgramResult& result);
  void record_fatal_result(Group inputs, const programs::ProgramResult& result);
  void record_crash(const Question& input, const programs::ProgramResult& result);
  void confirm_contents_failure(const Question& input, std::int64_t index);

  GoProcessRunner& go_;
  AppendForm form_;
  FailingInputs known_;
  std::size_t max_crash_count_;
  FailingInputs failing_;
  ResultsByInput results_;
  std::optional<programs::Reproducer> crash_;
  std::optional<programs::Reproducer> contents_failure_;
};

}  // namespace growcheck
