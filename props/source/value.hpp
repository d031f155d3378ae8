// Go's integer arithmetic, on concrete and on symbolic values.
#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <span>

#include "../symbolic/term.hpp"
#include "tree.hpp"

namespace growcheck::source {

/// An unbounded integer. It is symbolic only if it depends on a term, so concrete execution needs
/// no solver, and constants are folded. Comparing a symbolic value forks the path.
class Value {
 public:
  Value(Wide concrete = 0) : concrete_(concrete) {}
  Value(Term term) : term_(term) {}
  Value(std::integral auto concrete) : concrete_(concrete) {}

  bool is_concrete() const { return !term_; }
  Wide get_concrete() const { return concrete_; }
  std::int64_t get_int64() const { return static_cast<std::int64_t>(concrete_); }
  Term get_term() const;
  /// Returns whether this value and `other` are the same number or the same term, without forking.
  bool is_identical(const Value& other) const {
    return term_ ? other.term_ && term_->id() == other.term_->id()
                 : !other.term_ && concrete_ == other.concrete_;
  }

  friend Value operator+(const Value& a, const Value& b) {
    return apply_operation(a, b, std::plus());
  }
  friend Value operator-(const Value& a, const Value& b) {
    return apply_operation(a, b, std::minus());
  }
  friend Value operator*(const Value& a, const Value& b) {
    return apply_operation(a, b, std::multiplies());
  }
  friend Value operator/(const Value& a, const Value& b) {
    return apply_operation(a, b, std::divides());
  }
  friend Value operator%(const Value& a, const Value& b) {
    return apply_operation(a, b, std::modulus());
  }
  friend bool operator==(const Value& a, const Value& b) {
    return apply_operation<bool>(a, b, std::equal_to());
  }
  friend bool operator<(const Value& a, const Value& b) {
    return apply_operation<bool>(a, b, std::less());
  }
  friend bool operator>(const Value& a, const Value& b) { return b < a; }
  friend bool operator<=(const Value& a, const Value& b) { return !(b < a); }
  friend bool operator>=(const Value& a, const Value& b) { return !(a < b); }

 private:
  template <class Result = Value, class Operation>
  static Result apply_operation(const Value& a, const Value& b, Operation operation) {
    if (a.is_concrete() && b.is_concrete()) return operation(a.concrete_, b.concrete_);
    const Term left = a.get_term();
    return operation(left, b.get_term());
  }

  Wide concrete_ = 0;
  std::optional<Term> term_;
};

/// Returns `x`, of type `from`, converted to type `to` with wraparound.
Value convert_integer(const Value& x, IntType from, IntType to);

/// Applies the arithmetic or bitwise `operation` to `a` and `b`; a shift count must be concrete.
/// Throws Undefined on a division by zero, and std::domain_error for a bitwise operation on two
/// terms.
Value apply_operator(const Node& operation, const Value& a, const Value& b);

/// Returns the concrete value of `x`, forking once for each value. Requires `low <= x <= high`.
Wide concretize_value(const Value& x, Wide low, Wide high);

/// Returns the concrete value of `x` if it is zero or a power of two, and otherwise nullopt.
std::optional<Wide> concretize_if_power_of_two(const Value& x, IntType type);

/// Returns the entry of `table` at `index`, which must be in range.
Value look_up_entry(std::span<const Node> table, const Value& index);

}  // namespace growcheck::source
