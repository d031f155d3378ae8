// A type-erased predicate, compiled once for each engine that it supports.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include "../symbolic/explore.hpp"
#include "go.hpp"

namespace growcheck {

constexpr CaseResult given(CaseResult result) { return result; }

/// A claim with a precondition. Inputs that fail the precondition are discarded. It is a macro so
/// that the claim is not evaluated for them.
#define given(precondition, ...) \
  given((precondition) ? ::growcheck::holds_if(__VA_ARGS__) : ::growcheck::CaseResult::discarded)

/// Consecutive inputs that differ only in the domain's last variable.
struct InputRow {
  NamedInputs<Checked> in = {};
  Role last = Role::cap;
  std::int64_t next = 0;  ///< The next value of the last variable. `enumerate_row` advances it.
  std::int64_t high = 0;
  std::uint64_t cases = 0;
  BranchSet reached = {};
};

template <class Action>
struct ScopeExit {
  explicit ScopeExit(Action exit_action) : action(exit_action) {}
  ~ScopeExit() { action(); }
  Action action;
};

class Predicate {
 public:
  /// The entry point for each engine. `last` is the value of the domain's last variable.
  struct Code {
    virtual ~Code() = default;
    virtual CaseResult run_concrete(const Go<BigInt>& go, const NamedInputs<BigInt>& in,
                                    const Number<BigInt>& last) const = 0;
    /// Evaluates `row` up to the first failure. A virtual call for each case would double the cost.
    virtual void enumerate_row(ModelEvaluator<Checked>& /*model*/, InputRow& /*row*/) const {}
    virtual CaseResult run_symbolic(const Go<Term>& /*go*/, const NamedInputs<Term>& /*in*/,
                                    const Number<Term>& /*last*/) const {
      return CaseResult::discarded;
    }
  };

  /// Takes `(const auto& go, auto cap)` or `(const auto& go, Inputs auto in)`, and returns a bool,
  /// a `CaseResult` or, if it uses RC_ASSERT, nothing.
  template <class F>
  requires(!std::is_same_v<F, Predicate>) Predicate(F f)
      : Predicate(std::move(f), std::false_type()) {}

  /// Enables enumeration and proofs for `f`, which must be a pure function of its arguments and use
  /// only the operators that `Number` defines for every engine.
  template <class F>
  friend Predicate provable(F f);

  bool takes_named_inputs = false;
  bool is_provable = false;
  std::shared_ptr<const Code> code;

 private:
  /// A call to an OverloadProbe is ambiguous if `F` accepts the arguments. That detects the
  /// signature of `F` without instantiating its body for the wrong signature, which would produce
  /// many irrelevant errors.
  template <class F>
  struct OverloadProbe : F {
    using F::operator();
    void operator()(...);
  };
  template <class F>
  static constexpr bool takes_number =
      !std::is_invocable_v<OverloadProbe<F>&, const Go<BigInt>&, Number<BigInt>>;

  template <bool updates_size = true, class F, class Rep>
  static CaseResult call_predicate(const F& f, const Go<Rep>& go, const NamedInputs<Rep>& in,
                                   const Number<Rep>& last) {
    if constexpr (updates_size) go.default_size_ = in.size;
    const auto& argument = *std::get < takes_number<F> ? 0 : 1 > (std::pair(&last, &in));
    using Returned = decltype(f(go, argument));
    if constexpr (std::is_void_v<Returned>) {
      f(go, argument);
      return CaseResult::holds;
    } else {
      static_assert(std::is_same_v<Returned, bool> || std::is_same_v<Returned, CaseResult>,
                    "a predicate returns a bool, or given(precondition, claim)");
      return holds_if(f(go, argument));
    }
  }

  template <class F>
  [[gnu::flatten]] static void enumerate_row_with(const F& f, ModelEvaluator<Checked>& model,
                                                  InputRow& row) {
    Go go(model);
    if (model.is_model) go.inlined_bits_ = model.rule.rules.word_bits;
    CallLog& call_log = model.call_log;
    NamedInputs<Checked> in = row.in;
    const Role last = row.last;
    std::int64_t value = row.next;
    std::uint64_t cases = 0;
    BranchSet reached;
    const ScopeExit write_back([&] {
      row.next = value;
      row.cases += cases;
      row.reached |= reached;
      call_log.accessed |= go.accessed_;
    });
    // Copying the size for every case would slow a predicate of one number by a quarter.
    go.default_size_ = in.size;
    for (const std::int64_t high = row.high; value <= high; ++value) {
      in.set(last, value);
      call_log.reached = go.reached_ = {};
      const CaseResult result = call_predicate<!takes_number<F>>(f, go, in, Number<Checked>(value));
      if (result == CaseResult::fails) return;
      if (result == CaseResult::discarded) continue;
      ++cases;
      reached |= call_log.reached | go.reached_;
    }
  }

  template <class F>
  struct Sampled : Code {
    explicit Sampled(F function) : f(std::move(function)) {}
    CaseResult run_concrete(const Go<BigInt>& go, const NamedInputs<BigInt>& in,
                            const Number<BigInt>& last) const final {
      return call_predicate(f, go, in, last);
    }
    F f;
  };

  template <class F>
  struct Provable final : Sampled<F> {
    using Sampled<F>::Sampled;

    void enumerate_row(ModelEvaluator<Checked>& model, InputRow& row) const override {
      // `enumerate_row_with` reads the size of such a predicate once, so each size is its own row.
      const bool splits_row = takes_number<F> && row.last == Role::size;
      const std::int64_t high = row.high;
      const ScopeExit restore_high([&] { row.high = high; });
      while (row.next <= high) {
        if (splits_row) row.in.size = row.high = row.next;
        enumerate_row_with(this->f, model, row);
        if (row.next <= row.high) return;  // That case failed.
      }
    }

    [[gnu::cold]] CaseResult run_symbolic(const Go<Term>& go, const NamedInputs<Term>& in,
                                          const Number<Term>& last) const override {
      return call_predicate(this->f, go, in, last);
    }
  };

  /// Checks `F` once, so that an error in its body is not repeated for each engine. GCC skips the
  /// members of a class whose instantiation had an error, and Clang fails the second requirement.
  template <class F, class Engines>
  struct CodeFactory {
    using Argument = std::conditional_t<takes_number<F>, Number<BigInt>, NamedInputs<BigInt>>;
    using IsValid = std::bool_constant < requires(const F& f, const Go<BigInt>& go, Argument& x) {
      f(go, std::as_const(x));
      f(go, std::as_const(x));
    }
    > ;
    static const Code* create_code(F f) {
      if constexpr (IsValid::value) return new Engines(std::move(f));
      return nullptr;
    }
  };

  template <class F, bool enable_proofs>
  Predicate(F f, std::bool_constant<enable_proofs> /*tag*/)
      : takes_named_inputs(!takes_number<F>), is_provable(enable_proofs) {
    using Factory = CodeFactory<F, std::conditional_t<enable_proofs, Provable<F>, Sampled<F>>>;
    static_assert(Factory::IsValid::value,
                  "this is not a valid predicate: its body has an error, which is shown above, or "
                  "it does not take (const auto& go, auto cap) or (const auto& go, Inputs auto "
                  "in). Call max, min, clamp, abs and bit_width without `std::`. Declare a local "
                  "number as `decltype(cap) n = 0`, not `auto n = 0`");
    code.reset(Factory::create_code(std::move(f)));
  }
};

template <class F>
Predicate provable(F f) {
  return {std::move(f), std::true_type()};
}

}  // namespace growcheck
