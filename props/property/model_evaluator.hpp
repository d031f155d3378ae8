// Evaluates a predicate's calls on a rule or on the oracle, in an engine's number type.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <growcheck/reference/oracle.hpp>

#include "branch_set.hpp"
#include "checked.hpp"
#include "rule.hpp"

namespace growcheck {

/// The groups of rule parameters that a predicate has accessed. The predicate cannot distinguish
/// two releases that are equal in those groups.
struct AccessedParameters {
  bool formula = false;
  bool rounding = false;
  bool limits = false;
  bool buffers = false;

  AccessedParameters& operator|=(AccessedParameters other) {
    return *this = {formula || other.formula, rounding || other.rounding, limits || other.limits,
                    buffers || other.buffers};
  }
};

/// What a `ModelEvaluator` records about the calls to it.
struct CallLog {
  BranchSet reached = {};
  AccessedParameters accessed = {};
  bool records_transcript = false;
  /// Keyed by source label and then by arguments, because argument evaluation order is unspecified.
  std::map<std::string, std::map<std::vector<BigInt>, std::string>> transcript = {};
};

/// Thrown for a result that is undefined because the release has no overflow checks.
struct UnguardedOverflow : Undefined {
  UnguardedOverflow() : Undefined("") {}
};

[[noreturn, gnu::cold, gnu::noinline]] void throw_invalid_argument(std::string_view message);

template <class Rep>
void require_growth(const Rep& len, const Rep& cap, const Rep& needed, std::int64_t max_int) {
  if (len < 0 || len > cap || cap >= needed || needed > max_int) {
    throw_invalid_argument("go.formula requires 0 <= len <= cap < needed <= MaxInt");
  }
}

/// The oracle's number type in enumeration. With 63-bit inputs, its values fit 126 bits.
__extension__ using Wide = __int128;

/// Throws std::invalid_argument for inputs that no Go program can produce. Not thread-safe.
template <class Rep>
class ModelEvaluator {
 public:
  /// `Checked` is passed by value, so that it can stay in a register.
  using Argument = std::conditional_t<std::is_same_v<Rep, Checked>, Rep, const Rep&>;

  ModelEvaluator(Rule initial_rule, CallLog& initial_log, bool use_oracle = false,
                 std::string source_label = {});

  /// A `size` of 0 means that the predicate has no element size.
  Formula<Rep> compute_formula(Argument len, Argument cap, Argument needed, Argument size);
  Rep compute_exact_formula(Argument len, Argument cap, Argument needed);
  Rep round_bytes(Argument bytes, bool pointers);
  BasicAnswer<Rep> append(Argument size, bool pointers, Argument len, Argument cap, Argument add,
                          Escape escape);

  ModelEvaluator& get_oracle();
  ModelEvaluator& get_release(Release release);

  [[noreturn, gnu::cold]] void throw_undefined() const;

  const Rule rule;
  CallLog& call_log;
  const std::int64_t max_int = rule.rules.get_max_int();
  const bool is_model;  ///< True for an unmodified release, and false for its oracle.

 private:
  using Oracle =
      reference::BasicOracle<std::conditional_t<std::is_same_v<Rep, Checked>, Wide, Rep>>;

  const Oracle& get_oracle_arithmetic();
  [[gnu::noinline]] void create_oracle_arithmetic();

  bool use_oracle_;
  std::string source_label_;
  // Created on first use.
  std::unique_ptr<Oracle> oracle_arithmetic_;
  std::unique_ptr<ModelEvaluator> oracle_;
  std::map<Release, std::unique_ptr<ModelEvaluator>> releases_;
};

}  // namespace growcheck
