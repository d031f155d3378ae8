// The interface of an implementation of append under test, and its errors.
#pragma once

#include <concepts>
#include <cstdint>
#include <exception>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "results.hpp"

namespace growcheck {

/// The implementation cannot be checked. The message names the cause.
struct InfrastructureError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The implementation crashed, threw, timed out or exceeded the memory limit. Unlike after a
/// protocol error, the results of its earlier batches remain valid.
struct AbnormalTermination : InfrastructureError {
  enum class Cause {
    crash,         ///< A signal or a non-zero exit status, which may be for a lack of memory.
    memory_limit,  ///< The process exceeded the memory limit that growcheck sets.
    early_exit,    ///< The process exited with status 0 before the last response.
    other,         ///< A timeout, or a failure at the end of the input: never out of memory.
  };

  AbnormalTermination(const std::string& message, Cause termination_cause)
      : InfrastructureError(message), cause(termination_cause) {}

  Cause cause;
};

class Implementation {
 public:
  virtual ~Implementation() = default;

  /// Returns one result for each of `inputs`, in order. Throws InfrastructureError; the next call
  /// then restarts the implementation.
  virtual std::vector<ActualResult> run_cases(std::span<const Question> inputs) = 0;

  /// Calls `run_cases` with a short timeout, because a correct implementation may hang on `inputs`.
  virtual std::vector<ActualResult> run_cases_with_short_timeout(std::span<const Question> inputs) {
    return run_cases(inputs);
  }

  /// Ends the current process, if there is one. Throws InfrastructureError unless it exits
  /// normally.
  virtual void finish() {}
};

/// Adapts a function that takes a Question and returns an Answer, a capacity, or an optional
/// capacity that is empty for a panic.
template <std::invocable<const Question&> F>
class Callable final : public Implementation {
 public:
  explicit Callable(F function) : function_(std::move(function)) {}

  std::vector<ActualResult> run_cases(std::span<const Question> inputs) override {
    std::vector<ActualResult> results;
    results.reserve(inputs.size());
    for (const Question& input : inputs) {
      try {
        results.push_back({convert_to_answer(function_(input))});
      } catch (const std::exception& error) {
        throw AbnormalTermination(
            "the implementation threw on `" + to_string(input) + "`: " + error.what(),
            dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
                    dynamic_cast<const std::length_error*>(&error) != nullptr
                ? AbnormalTermination::Cause::crash
                : AbnormalTermination::Cause::other);
      }
    }
    return results;
  }

 private:
  static Answer convert_to_answer(Answer answer) { return answer; }
  static Answer convert_to_answer(std::optional<std::int64_t> cap) {
    return {cap ? Outcome::capacity : Outcome::panic, cap.value_or(0)};
  }

  F function_;
};

}  // namespace growcheck
