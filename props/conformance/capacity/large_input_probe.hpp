// Tests the inputs above a plan's `max_bytes`: overflows, arrays up to 64 MiB and, if the
// implementation calculates capacities without allocating, arrays of every size.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "batch_queue.hpp"
#include "coverage.hpp"
#include "test_cases.hpp"

namespace growcheck {

/// An append that allocates nothing, and overflows only with 32-bit words.
inline constexpr Question word_size_input{0, false, 1, 1, INT32_MAX};

/// Returns whether the old array of `input` takes half of the address space, so that no allocator
/// can create it. Only on such an input is a panic or a crash accepted as out of memory.
bool is_unallocatable(const Rules& rules, const Question& input);

/// The rules that the implementation may have. `check` has a single candidate, and `identify`
/// eliminates candidates from a list.
class CandidateRules {
 public:
  virtual ~CandidateRules() = default;

  explicit CandidateRules(std::vector<Rules> initial_rules) : rules(std::move(initial_rules)) {}

  /// Returns the newest rules with the highest size limit, from which test cases are generated.
  const Rules& get_widest() const;
  /// Returns whether `plan` allows `input` under all of `rules`.
  bool is_allowed_on_all(const Plan& plan, const Question& input) const;

  /// Removes the rules that a result has refuted, unless all are refuted. Returns whether it
  /// removed any.
  virtual bool remove_refuted() { return false; }
  /// Returns whether the results have refuted all of `rules`.
  virtual bool are_all_refuted() const { return false; }
  /// Called when all inputs that are undefined under some of `rules` have a result.
  virtual void accept_undefined_results() {}

  std::vector<Rules> rules;  ///< Never empty. Rules with equal size limits are in order of release.
};

/// Each function that runs test cases passes their results to `on_result`, and throws
/// InfrastructureError on a protocol error or an abnormal termination.
class LargeInputProbe {
 public:
  LargeInputProbe(Implementation& implementation, const ResultCallback& on_result)
      : implementation_(implementation), on_result_(on_result), queue_(implementation, on_result) {}

  /// If `plan.probes_large_inputs`, runs the inputs that `plan` omits under any of `candidates`.
  /// Otherwise runs only the inputs that `plan` allows once candidates are eliminated. Large arrays
  /// are also tested with `extra_types`, for an implementation that supports few element types.
  void run_all(CandidateRules& candidates, const Plan& plan,
               const std::vector<Element>& extra_types = {});

  /// Runs an unallocatable `input` in a new process, and returns its outcome. A panic or a crash
  /// counts as a skip. Returns std::nullopt after a crash.
  std::optional<Outcome> run_unallocatable(const Question& input);

  /// Returns whether the implementation is a calculator, which computes capacities without
  /// allocating: it returned a capacity for an unallocatable input.
  bool is_calculator() const { return is_calculator_; }

  /// Returns a description of each panic or termination that counted as a skip.
  const std::vector<std::string>& get_probe_failures() const { return probe_failures_; }

  /// Returns the inputs that an exception left without a result.
  const std::vector<Question>& get_pending_inputs() const { return queue_.get_pending_inputs(); }

 private:
  /// Runs `inputs` in order, one at a time unless the implementation is a calculator.
  void run_cases(std::span<const Question> inputs);
  /// Runs `inputs` on which a correct implementation may hang or crash, because gc is undefined.
  /// Returns false after such a termination, and then counts the remaining inputs as skipped.
  bool run_undefined_cases(const Rules& rules, std::span<const Question> inputs);
  /// Runs the test cases that `is_new` selects and that `plan` allows, or that are undefined, under
  /// each of `candidates`. It repeats while their results eliminate candidates.
  void run_rounds(CandidateRules& candidates, const Plan& plan,
                  const std::function<bool(const Question&)>& is_new);
  /// Runs the arrays up to 64 MiB and then an unallocatable input, which sets `is_calculator`.
  void detect_calculator(const Rules& rules, const Plan& plan,
                         const std::vector<Element>& extra_types);
  void replace_panic_with_skip(const Question& input, ActualResult& result);
  void record_termination(const AbnormalTermination& error);

  Implementation& implementation_;
  ResultCallback on_result_;
  BatchQueue queue_;
  std::optional<Question> warm_up_input_;
  bool is_calculator_ = false;
  bool has_recorded_panic_ = false;
  std::vector<std::string> probe_failures_;
};

}  // namespace growcheck
