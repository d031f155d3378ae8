// The symbolic number types of proofs. Comparing terms forks: the code is rerun once for each
// feasible sequence of outcomes.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include <growcheck/model/size_classes.hpp>

namespace growcheck {

/// The operations that terms need from the solver of the current thread.
class SymbolicContext {
 public:
  using Id = unsigned;
  enum class Operation { sum, difference, product, quotient, unknown };
  enum class Relation { less, equal };

  virtual Id make_constant(std::uint64_t bits, bool negative) = 0;
  /// `quotient` takes a dividend of at least 0 and a divisor of at least 1. `unknown` is an
  /// unconstrained integer that is the same for the same operands, and requires `may_approximate`.
  virtual Id apply_operation(Operation operation, Id a, Id b) = 0;
  virtual Id select_if_less(Id a, Id b, Id then, Id otherwise) = 0;
  /// Returns the first of the ascending `values` that is at least `x`, or else the last.
  virtual Id find_lower_bound(const std::vector<int>& values, Id x) = 0;
  virtual bool decide_relation(Relation relation, Id a, Id b) = 0;

  virtual bool is_constant(Id id) const = 0;
  /// Returns whether the code may replace a computation with an over-approximation.
  virtual bool may_approximate() const = 0;

  static inline thread_local SymbolicContext* current = nullptr;

 protected:
  ~SymbolicContext() = default;
};

/// Thrown to abandon a path that is infeasible, or that other paths cover.
struct PathPruned {};

/// An unbounded integer that may depend on the inputs. It is valid for one run of the code.
class Term {
 public:
  Term(std::integral auto value)
      : id_(SymbolicContext::current->make_constant(static_cast<std::uint64_t>(value),
                                                    std::cmp_less(+value, 0))) {}
  Term() : Term(0) {}

  static Term create_from_id(SymbolicContext::Id id) { return {Handle{}, id}; }
  SymbolicContext::Id id() const { return id_; }

  /// Returns `a < b ? then : otherwise` as one term, without forking.
  friend Term select_if_less(Term a, Term b, Term then, Term otherwise);

  friend Term operator+(Term a, Term b);
  friend Term operator-(Term a, Term b);
  friend Term operator*(Term a, Term b);
  /// Truncates the quotient toward zero, as C++ and Go do.
  friend Term operator/(Term a, Term b);
  friend Term operator%(Term a, Term b) { return a - a / b * b; }

  friend bool operator==(Term a, Term b);
  friend bool operator<(Term a, Term b);
  friend bool operator>(Term a, Term b) { return b < a; }
  friend bool operator<=(Term a, Term b) { return !(b < a); }
  friend bool operator>=(Term a, Term b) { return !(a < b); }

 private:
  struct Handle {};
  Term(Handle /*tag*/, SymbolicContext::Id id) : id_(id) {}

  SymbolicContext::Id id_;
};

/// Returns `SymbolicContext::Operation::unknown` of `a` and `b`.
Term create_unknown(Term a, Term b);

// Symbolic overloads of the model's table lookup and the oracle's search. Each builds one
// term, because a path for each size class would be many times slower.
Term round_to_size_class(const SizeClasses& classes, Term bytes);
Term find_lower_bound(const std::vector<int>& sorted_values, const Term& value);

/// The counterpart of `Word<Rep>`: a term that stays within the range of `Rep`.
template <std::integral Rep>
class TermWord {
 public:
  using Unsigned = TermWord<std::make_unsigned_t<Rep>>;

  TermWord(std::integral auto value) : value_(static_cast<Rep>(value)) {}
  /// `value` must be in range.
  TermWord(Term value) : value_(value) {}
  template <class Other>
  explicit TermWord(TermWord<Other> other) : TermWord(wrap_around(other.value())) {}

  Term value() const { return value_; }

  friend TermWord operator+(TermWord a, TermWord b) { return wrap_around(a.value_ + b.value_); }
  friend TermWord operator-(TermWord a, TermWord b) { return wrap_around(a.value_ - b.value_); }
  friend TermWord operator*(TermWord a, TermWord b) {
    const Term exact = a.value_ * b.value_;
    return exact > max || exact < min ? wrap_around(exact % get_modulus()) : exact;
  }
  friend TermWord operator/(TermWord a, TermWord b) { return a.value_ / b.value_; }
  friend TermWord operator%(TermWord a, TermWord b) { return a.value_ % b.value_; }
  friend bool operator==(TermWord a, TermWord b) { return a.value_ == b.value_; }
  friend bool operator<(TermWord a, TermWord b) { return a.value_ < b.value_; }
  friend bool operator>(TermWord a, TermWord b) { return a.value_ > b.value_; }
  friend bool operator<=(TermWord a, TermWord b) { return a.value_ <= b.value_; }
  friend bool operator>=(TermWord a, TermWord b) { return a.value_ >= b.value_; }

  friend std::optional<TermWord> multiply_checked(TermWord a, TermWord b) {
    const Term product = a.value_ * b.value_;
    if (product > max || product < min) return std::nullopt;
    return product;
  }

  friend TermWord round_to_size_class(const SizeClasses& classes, TermWord bytes) {
    return round_to_size_class(classes, bytes.value_);
  }

 private:
  static constexpr Rep min = std::numeric_limits<Rep>::min();
  static constexpr Rep max = std::numeric_limits<Rep>::max();

  static Term get_modulus() { return Term(max) - min + 1; }

  // A sum or a sign conversion overflows by at most one modulus. Forking on the overflow keeps
  // every term linear.
  static TermWord wrap_around(Term exact) {
    return exact > max ? exact - get_modulus() : exact < min ? exact + get_modulus() : exact;
  }

  Term value_;
};

}  // namespace growcheck
