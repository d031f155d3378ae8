// A proposal replaces the formula of a release, and keeps its rounding and limits.
#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "number.hpp"
#include "rule.hpp"

namespace growcheck {

/// Go's int on top of `Word<Rep>` or `TermWord<Rep>`, with checks for division by zero and infinite
/// loops.
template <template <class> class AnyWord, class Rep>
class GoInt {
 public:
  /// Every loop iteration makes a comparison, so limiting their count detects an infinite loop.
  static inline thread_local int comparisons = 0;

  explicit GoInt(AnyWord<Rep> word) : word_(word) {}
  GoInt(std::integral auto constant) : word_(constant) {
    if (!std::in_range<Rep>(+constant)) {
      throw std::invalid_argument("a constant does not fit the target's int; see in.max_int");
    }
  }

  auto value() const { return word_.value(); }

  friend GoInt operator+(GoInt a, GoInt b) { return GoInt(a.word_ + b.word_); }
  friend GoInt operator-(GoInt a, GoInt b) { return GoInt(a.word_ - b.word_); }
  friend GoInt operator*(GoInt a, GoInt b) { return GoInt(a.word_ * b.word_); }
  friend GoInt operator/(GoInt a, GoInt b) {
    if (b.word_ == 0) throw Undefined("division by zero");
    return b.word_ == -1 ? 0 - a : GoInt(a.word_ / b.word_);
  }
  friend bool operator==(GoInt a, GoInt b) { return count_comparison(a.word_ == b.word_); }
  friend bool operator<(GoInt a, GoInt b) { return count_comparison(a.word_ < b.word_); }

 private:
  static bool count_comparison(bool result) {
    if (++comparisons > 100'000)
      throw std::length_error("a loop does not terminate within 100000 comparisons");
    return result;
  }

  AnyWord<Rep> word_;
};

/// The parameter of a proposal: `len <= cap < needed`, in ints that wrap as Go's do.
template <class Int>
struct FormulaInputs {
  Int len;
  Int cap;
  Int needed;
  Int max_int;
  Int size;  ///< The element size in bytes, from 1 to `max_int`. A larger one is clamped.
};

inline std::uint64_t clamp_size(std::uint64_t size, std::int64_t max_int) {
  return std::min(size, static_cast<std::uint64_t>(max_int));
}
inline Term clamp_size(Term size, std::int64_t max_int) {
  // No valid element size exceeds a 64-bit int.
  return max_int == INT64_MAX ? size : select_if_less(size, max_int, size, max_int);
}

template <template <class> class AnyWord, class Plain, class F>
auto adapt_formula(const Rules& rules, F f) {
  return [f, rules](Plain len, Plain cap, Plain needed, auto size) {
    return dispatch_word_size(rules, [&]<class Rep>(Word<Rep>) -> Plain {
      using Int = GoInt<AnyWord, Rep>;
      Int::comparisons = 0;
      Number<Int> element_size = Number<Int>::make_absent("size");
      if (size != 0) element_size = Int(AnyWord<Rep>(clamp_size(size, rules.get_max_int())));
      const Number<Int> new_cap = f(
          FormulaInputs<Number<Int>>{Int(AnyWord<Rep>(len)), Int(AnyWord<Rep>(cap)),
                                     Int(AnyWord<Rep>(needed)), rules.get_max_int(), element_size});
      return new_cap.rep().value();
    });
  };
}

/// A formula on `int64_t`. It can be sampled and enumerated, but not proved.
using NativeFormula =
    std::function<std::int64_t(std::int64_t len, std::int64_t cap, std::int64_t needed)>;

/// Checks `F` once, as `Predicate::CodeFactory` does.
template <class F>
struct FormulaInstaller {
  using Argument = FormulaInputs<Number<GoInt<Word, std::int64_t>>>;
  using IsValid = std::bool_constant < requires(const F& f, Argument in) {
    f(std::move(in));
    f(std::move(in));
  }
  > ;
  static void install_formula(const F& formula, Rule& rule) {
    if constexpr (IsValid::value) {
      rule.concrete_steps.formula = adapt_formula<Word, std::int64_t>(rule.rules, formula);
      rule.symbolic_steps.formula = adapt_formula<TermWord, Term>(rule.rules, formula);
    }
  }
};

/// Returns the rule of `target` with its formula replaced. `formula` returns the new capacity
/// before rounding. It is either a generic function of one `FormulaInputs`, which every engine can
/// run, or a `NativeFormula`. Throws std::invalid_argument if it is an empty function.
template <class F>
Rule proposal(F formula, Target target = {newest_release}) {
  Rule rule{.target = target, .name = "proposal"};
  if constexpr (std::is_convertible_v<F, NativeFormula>) {
    NativeFormula native = std::move(formula);
    if (!native) throw std::invalid_argument("the proposal is an empty function");
    rule.concrete_steps.formula = [native = std::move(native)](auto len, auto cap, auto needed,
                                                               auto /*size*/) {
      return native(len, cap, needed);
    };
    rule.is_native = true;
  } else {
    static_assert(FormulaInstaller<F>::IsValid::value,
                  "this is not a valid proposal. One takes (auto in), with in.len, in.cap, "
                  "in.needed, in.size and in.max_int. Call max, min, clamp, abs and bit_width "
                  "without `std::`. Declare a local number as `decltype(in.cap) n = 0`, "
                  "not `auto n = 0`");
    FormulaInstaller<F>::install_formula(formula, rule);
  }
  return rule;
}

/// Like `proposal`, but without Go's rounding and stack buffers: an append allocates exactly the
/// capacity that `formula` returns, or panics above the size limit of `target`.
template <class F>
Rule unrounded_proposal(F formula, Target target = {newest_release}) {
  Rule rule = proposal(std::move(formula), target);
  const auto skip_rounding = [](auto bytes, bool /*pointers*/) { return bytes; };
  rule.concrete_steps.round = skip_rounding;
  rule.symbolic_steps.round = skip_rounding;
  rule.rules = rule.rules.get_heap_rules();
  return rule;
}

}  // namespace growcheck
