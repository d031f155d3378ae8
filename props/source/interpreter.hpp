// Concrete and symbolic execution of a syntax tree.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "../property/rule.hpp"
#include "value.hpp"

namespace growcheck::source {

/// The source called `panic`.
struct Panic : Undefined {
  explicit Panic(const std::string& panic_text)
      : Undefined("panic " + panic_text), text(panic_text) {}
  std::string text;
};

/// The run exceeded a limit on iterations or calls, so its result is inconclusive.
struct ResourceLimitExceeded : std::length_error {
  using std::length_error::length_error;
};

/// Maps the arguments of a call to its results.
using FunctionStub = std::function<std::vector<Value>(std::span<const Value> arguments)>;
using RoundFunction = std::function<Value(const Value& size, const Value& bytes, bool pointers)>;

/// The state of a run, other than its arguments.
struct RunContext {
  Value size = 0;  ///< The element size. A run makes it concrete if the path determines it.
  bool pointers = false;
  Value want = 0;                    ///< The value of `Op::formula_result`.
  RoundFunction round = {};          ///< Evaluates `Op::rounding_result`.
  FunctionStub growslice_stub = {};  ///< If set, it is called instead of growslice.
  std::optional<Value> stop = {};    ///< Set by `Op::stop`. The run's result is then meaningless.
};

/// Runs the definition at index `function` of `root`, and returns its first result. Throws
/// Undefined if Go would panic or never terminate, ResourceLimitExceeded at the limit on
/// iterations or calls, and std::domain_error for an operation that has no symbolic encoding.
Value run_function(const Node& root, std::size_t function, std::vector<Value> arguments,
                   RunContext& context);

}  // namespace growcheck::source
