// A growth rule: the common representation of a release, a proposal and Go source.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>

#include <growcheck/model/append.hpp>

#include "../symbolic/term.hpp"

namespace growcheck {

/// Thrown by a rule whose result is undefined, as on a division by zero. It refutes the claim. Any
/// other exception makes the verdict inconclusive.
struct Undefined : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Overrides for the steps of a release. An empty function keeps the release's step. All values fit
/// the target's int and uintptr.
template <class Int, class Uint>
struct StepOverrides {
  /// A `size` of 0 means that the caller has no element size. A formula that reads it then throws
  /// `AbsentInput`.
  std::function<Int(Int len, Int cap, Int needed, Uint size)> formula = {};
  std::function<Uint(Uint bytes, bool pointers)> round = {};
  std::function<BasicAnswer<Int>(Uint size, bool pointers, Int len, Int cap, Int add)> append = {};
};

struct Rule {
  Target target;  ///< The base release.
  Rules rules = rules_of(target);
  std::string name = {};  ///< A label such as "proposal", or empty for a release.
  StepOverrides<std::int64_t, std::uint64_t> concrete_steps = {};
  StepOverrides<Term, Term> symbolic_steps =
      {};  ///< The same overrides on symbolic terms, for proofs.
  /// Whether the formula is a `NativeFormula`, which may hang and may not be thread-safe.
  bool is_native = false;
  /// If set, returns whether `append` may choose a capacity other than the result of the `formula`
  /// step. A claim about that step is then inconclusive.
  std::function<bool()> formula_may_be_incomplete = {};
  /// If set, returns whether the source's stack buffers may differ from `rules.buffers`. Properties
  /// always use `rules.buffers`.
  std::function<bool()> buffers_may_differ = {};

  bool is_release() const {
    return !concrete_steps.formula && !concrete_steps.round && !concrete_steps.append;
  }
  bool is_provable() const {
    return is_release() || symbolic_steps.formula || symbolic_steps.append;
  }

  /// Returns the result of an append. Throws std::invalid_argument if `question` is invalid.
  Answer compute_answer(const Question& question, Escape escape = Escape::heap) const;

  // The individual steps, without validation. `compute_formula` requires `len <= cap < needed`.
  Formula<std::int64_t> compute_formula(std::int64_t len, std::int64_t cap, std::int64_t needed,
                                        std::uint64_t size = 1) const;
  Block<std::uint64_t> round_bytes(std::uint64_t bytes, bool pointers) const;
  Growth append(std::uint64_t size, bool pointers, std::int64_t len, std::int64_t cap,
                std::int64_t add, Escape escape = Escape::heap) const;

  Formula<Term> compute_formula(Term len, Term cap, Term needed, Term size = 1) const;
  Block<Term> round_bytes(Term bytes, bool pointers) const;
  BasicGrowth<Term, Term> append(Term size, bool pointers, Term len, Term cap, Term add,
                                 Escape escape = Escape::heap) const;
};

}  // namespace growcheck
