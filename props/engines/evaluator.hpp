// Concrete evaluation of a predicate on one input, in big integers.
#pragma once

#include <optional>
#include <string>

#include "engines.hpp"

namespace growcheck {

struct Evaluation {
  CaseResult outcome = CaseResult::discarded;
  bool threw = false;                  ///< The failure is an exception, and not a counterexample.
  std::string message = {};            ///< The message of the exception or of RC_ASSERT.
  bool is_unguarded_overflow = false;  ///< `Property::where_defined` would discard the input.
};

/// Returns the outcome that the exception being handled implies for `property`. Call it in a catch
/// block.
Evaluation classify_current_exception(const Property& property);

class Evaluator {
 public:
  /// Throws std::invalid_argument if the predicate's signature does not match its domain.
  Evaluator(const Property& property, const Rule& rule);

  /// Evaluates the predicate on `point`, and counts the case in `result` unless it is discarded.
  Evaluation operator()(const Point& point, EngineResult& result);

  /// Returns `point` as a counterexample if it is in the domain and fails on the rule. For an
  /// unmodified release, it must also fail on the oracle.
  std::optional<Counterexample> confirm_counterexample(const Point& point) const;

  /// Returns whether `point` fails only because its result is undefined in go1.8 or go1.9.
  bool fails_by_unguarded_overflow(const Point& point) const {
    return evaluate_with_transcript(point, false).first.is_unguarded_overflow;
  }

  /// Records in `result` that an engine got `exception` at `point`. The status is `fatal` if big
  /// integers also throw, and `incomplete` if the cause is a limit of the engine.
  void record_exception(const Point& point, const std::string& exception,
                        EngineResult& result) const;

  const Space& get_space() const { return space_; }

 private:
  Evaluation evaluate_point(ModelEvaluator<BigInt>& model, const Point& point) const;
  std::pair<Evaluation, Counterexample> evaluate_with_transcript(const Point& point,
                                                                 bool use_oracle) const;

  const Property& property_;
  const Rule& rule_;
  Space space_;
  CallLog call_log_;
  ModelEvaluator<BigInt> model_{rule_, call_log_};
};

}  // namespace growcheck
