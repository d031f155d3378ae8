// The input and the result of an append, with values that may be symbolic.
#pragma once

#include <string>

#include "../property/rule.hpp"
#include "value.hpp"

namespace growcheck::source {

using AppendInput = BasicQuestion<Value>;

/// Returns whether the new length exceeds `input.cap`, in which case compiled code calls growslice.
inline bool needs_growth(const AppendInput& input) { return input.len + input.add > input.cap; }

struct AppendResult {
  Outcome outcome = Outcome::capacity;
  Value cap = 0;
  std::string panic = {};  ///< The message, if `outcome` is a panic.

  friend bool operator==(const AppendResult&, const AppendResult&) = default;
};

/// Returns the result of `rule` for `input`.
AppendResult run_model(const Rule& rule, const AppendInput& input, Escape escape = Escape::heap);

/// Returns the result of `release` for `input`, with `want` as the value of its formula, and
/// `round` as its rounding if set.
AppendResult run_model_suffix(
    Target release, const AppendInput& input, const Value& want,
    const std::function<Value(const Value& bytes, bool pointers)>& round = {});

}  // namespace growcheck::source
