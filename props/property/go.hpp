// The `go` parameter of a predicate. Its calls throw std::invalid_argument for an invalid input,
// and `Undefined` for an undefined result.
#pragma once

#include "inputs.hpp"
#include "model_evaluator.hpp"

namespace growcheck {

template <class Rep>
class Go {
 public:
  using N = Number<Rep>;
  using In = NamedInputs<Rep>;

  explicit Go(ModelEvaluator<Rep>& model) : model_(model) {}

  /// Returns the capacity before rounding for `in.cap` and `in.needed`. `in.len` defaults to
  /// `in.cap`, and `in.size` to the size in the predicate's inputs.
  N formula(const In& in) const { return require_defined(try_formula(in)).want; }
  /// Returns the capacity before rounding when one element is appended to a full slice of `cap`.
  N grow(const N& cap) const {
    return require_defined(evaluate_formula(cap.rep(), cap.rep(), cap.rep() + 1, default_size_))
        .want;
  }
  /// Returns the number of loop iterations that `formula(in)` takes.
  int count_loop_steps(const In& in) const {
    const Formula<N> f = require_defined(try_formula(in));
    if (f.branch == Branch::replaced)
      throw_invalid_argument(
          "go.count_loop_steps needs a release, and this rule replaces the formula");
    return f.steps;
  }
  /// Returns the result of the oracle's formula with unbounded ints.
  N compute_exact_formula(const In& in) const {
    return model_.compute_exact_formula(get_len(in), in.cap.rep(), in.needed.rep());
  }

  /// Returns the allocation size for `in.bytes`. Here and below, `in.pointers` defaults to 0.
  N round(const In& in) const { return evaluate_round(in.bytes.rep(), has_pointers(in)); }

  /// Returns the capacity or panic of an append with `in.size`, `in.len`, `in.cap` and `in.add`.
  BasicAnswer<N> append(const In& in, Escape escape = Escape::heap) const {
    BasicAnswer<N> result = try_append(in, escape);
    if (result.outcome == Outcome::undefined) model_.throw_undefined();
    return result;
  }

  // Unlike `formula` and `append`, the `try_` functions return an undefined result, and do not
  // throw `Undefined`.
  Formula<N> try_formula(const In& in) const {
    return evaluate_formula(get_len(in), in.cap.rep(), in.needed.rep(),
                            in.size.is_absent() ? default_size_ : in.size);
  }
  BasicAnswer<N> try_append(const In& in, Escape escape = Escape::heap) const {
    BasicAnswer<Rep> result = model_.append(in.size.rep(), has_pointers(in), in.len.rep(),
                                            in.cap.rep(), in.add.rep(), escape);
    return {result.outcome, std::move(result.cap)};
  }

  /// Returns the oracle for the same release.
  Go oracle() const { return Go(model_.get_oracle(), default_size_); }
  /// Returns the model of `release` on the same architecture.
  Go release(Release release) const { return Go(model_.get_release(release), default_size_); }
  /// Returns the base release of a proposal.
  Go release() const { return release(model_.rule.target.release); }

  std::int64_t max_int() const { return max_int_; }
  bool has_overflow_checks() const { return model_.rule.rules.checks_overflow; }
  /// Returns the maximum size of an array in bytes.
  std::uint64_t limit() const {
    model_.call_log.accessed.limits = true;
    return model_.rule.rules.limit;
  }
  /// Returns the parameters. The release number is not exposed, because releases with equal
  /// parameters share one run.
  const Rules& rules() const {
    model_.call_log.accessed = {true, true, true, true};
    return model_.rule.rules;
  }

  // These overloads turn a call with positional arguments into one short compile error.
  N formula(const auto& first, const auto& /*second*/, const auto&... /*rest*/) const {
    return formula(In{DesignatedOnly(first)});
  }
  N round(const auto& first, const auto& /*second*/) const {
    return round(In{DesignatedOnly(first)});
  }
  BasicAnswer<N> append(const auto& first, const N& /*second*/, const auto&... /*rest*/) const {
    return append(In{DesignatedOnly(first)});
  }

 private:
  friend class Predicate;

  Go(ModelEvaluator<Rep>& model, N default_size)
      : model_(model), default_size_(std::move(default_size)) {}

  static Rep get_len(const In& in) { return in.len.is_absent() ? Rep(in.cap.rep()) : in.len.rep(); }
  static bool has_pointers(const In& in) { return !in.pointers.is_absent() && in.pointers != 0; }

  Formula<N> require_defined(Formula<N> f) const {
    if (f.branch == Branch::loop_wraps) model_.throw_undefined();
    return f;
  }

  Formula<N> evaluate_formula(const Rep& len, const Rep& cap, const Rep& needed,
                              const N& size) const {
    if constexpr (std::is_same_v<Rep, Checked>) {
      if (inlined_bits_ != 0) [[likely]] {
        require_growth(len, cap, needed, max_int_);
        const auto evaluate_with = [&]<class Int>(Int) {
          Formula<Int> f = growcheck::compute_formula<Int>(model_.rule.rules, std::int64_t(len),
                                                           std::int64_t(cap), std::int64_t(needed));
          accessed_.formula = true;
          reached_ |= f.branch;
          return Formula<N>{f.branch, f.want.value(), f.steps};
        };
        return inlined_bits_ == 32 ? evaluate_with(Word<std::int32_t>())
                                   : evaluate_with(Word<std::int64_t>());
      }
    }
    Formula<Rep> f =
        model_.compute_formula(len, cap, needed, size.is_absent() ? Rep(0) : size.rep());
    return {f.branch, std::move(f.want), f.steps};
  }

  Rep evaluate_round(const Rep& bytes, bool pointers) const {
    if constexpr (std::is_same_v<Rep, Checked>) {
      // Below the last page of the 32-bit range, the result is the same for both word sizes.
      if (inlined_bits_ != 0 && bytes >= 1 && bytes <= UINT32_MAX - page_size) [[likely]] {
        auto block =
            round_up(model_.rule.rules, Word<std::uint32_t>(std::int64_t(bytes)), pointers);
        accessed_.rounding = true;
        reached_ |= block.rounding;
        return block.bytes.value();
      }
    }
    return model_.round_bytes(bytes, pointers);
  }

  ModelEvaluator<Rep>& model_;
  mutable N default_size_ = N::make_absent("size");
  std::int64_t max_int_ = model_.max_int;
  // Enumeration takes 2 ns for each case, so it inlines a release's formula and rounding for this
  // word size, and logs those calls in the members below, which can stay in registers.
  int inlined_bits_ = 0;
  mutable AccessedParameters accessed_;
  mutable BranchSet reached_;
};

}  // namespace growcheck
