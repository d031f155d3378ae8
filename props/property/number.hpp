// The number type of predicates and proposals. Each engine supplies a representation `Rep`, and the
// operators are defined once here, so that they mean the same in every engine.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace growcheck {

// Each diagnostic has its own template, so that it is reported once and not for each engine.
template <bool mistake>
void reject_floating_point() {
  static_assert(!mistake, "these numbers are integers: for 1.25 * cap, write 5 * cap / 4");
}

template <bool mistake>
void reject_unprovable() {
  static_assert(!mistake,
                "a provable predicate or a proposal cannot convert its numbers, and its & | ^ need "
                "a constant operand");
}

template <bool mistake>
void reject_builtin_variable() {
  static_assert(!mistake,
                "an int cannot hold this number: write `decltype(cap) n = 0`, not `auto n = 0`");
}

/// Thrown when a predicate or a formula reads an input that has no value.
struct AbsentInput : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_absent(const char* name) {
  throw AbsentInput(std::string("`") + name +
                    "` is used, but it is not in the domain or not in the call");
}

template <class Rep>
class Number {
 public:
  Number() = default;
  Number(Rep value) : value_(std::move(value)) {}
  Number(std::integral auto value) : value_(value) {}
  template <std::floating_point Float>
  Number(Float /*value*/) {
    reject_floating_point<std::is_floating_point_v<Float>>();
  }

  /// Returns a placeholder for the missing input `name`. Any use of it throws
  /// std::invalid_argument.
  static Number make_absent(const char* name) {
    Number number;
    number.absent_name_ = name;
    return number;
  }
  bool is_absent() const { return absent_name_ != nullptr; }

  const Rep& rep() const {
    if (is_absent()) throw_absent(absent_name_);
    return value_;
  }

  explicit operator bool() const { return *this != 0; }
  template <class T>
  requires std::is_arithmetic_v<T>
  explicit operator T() const {
    reject_unprovable < !requires(Rep value) { static_cast<T>(value); }
    > ();
    if constexpr (requires(Rep value) { static_cast<T>(value); }) return static_cast<T>(rep());
    return {};
  }

  friend Number operator+(const Number& a, const Number& b) { return a.rep() + b.rep(); }
  friend Number operator-(const Number& a, const Number& b) { return a.rep() - b.rep(); }
  friend Number operator*(const Number& a, const Number& b) { return a.rep() * b.rep(); }
  /// Truncates the quotient toward zero, as in Go.
  friend Number operator/(const Number& a, const Number& b) { return a.rep() / b.rep(); }
  friend Number operator%(const Number& a, const Number& b) { return a - a / b * b; }
  friend Number operator-(const Number& a) { return 0 - a; }

  // Counterparts of the standard functions, found by argument-dependent lookup. A program may not
  // add overloads to namespace std.
  friend Number abs(const Number& a) { return a < 0 ? -a : a; }
  friend Number max(const Number& a, const Number& b) { return a < b ? b : a; }
  friend Number min(const Number& a, const Number& b) { return b < a ? b : a; }
  friend Number clamp(const Number& a, const Number& low, const Number& high) {
    return min(max(a, low), high);
  }
  /// Throws std::domain_error if `a` is negative, as do `bit_floor` and `bit_ceil`.
  friend int bit_width(const Number& a) {
    if (a < 0) throw std::domain_error("the argument of bit_width is negative");
    int width = 0;
    for (Number all_ones = 0; all_ones < a; all_ones = 2 * all_ones + 1) ++width;
    return width;
  }
  friend Number bit_floor(const Number& a) { return a == 0 ? a : Number(1) << (bit_width(a) - 1); }
  friend Number bit_ceil(const Number& a) { return Number(1) << bit_width(a == 0 ? a : a - 1); }

  // Bitwise operators, in two's complement. With a constant operand they reduce to arithmetic,
  // which every engine supports.
  friend Number operator&(const Number& a, const Number& b) {
    constexpr bool has_bits = requires { a.rep() & b.rep(); };
    reject_unprovable<!has_bits>();
    if constexpr (has_bits) return a.rep() & b.rep();
    return a;
  }
  friend Number operator&(const Number& a, std::integral auto mask) {
    if (std::cmp_less(+mask, 0)) return a - keep_bits(a, ~static_cast<std::uint64_t>(+mask));
    return keep_bits(a, static_cast<std::uint64_t>(mask));
  }
  friend Number operator&(std::integral auto mask, const Number& a) { return a & mask; }
  template <class A, class B>
  requires std::same_as<A, Number> ||(std::integral<A>&& std::same_as<B, Number>)friend Number
  operator|(const A& a, const B& b) {
    return a + b - (a & b);
  }
  template <class A, class B>
  requires std::same_as<A, Number> ||(std::integral<A>&& std::same_as<B, Number>)friend Number
  operator^(const A& a, const B& b) {
    return (a | b) - (a & b);
  }
  friend Number operator~(const Number& a) { return -1 - a; }

  friend Number operator<<(Number a, int bits) {
    for (; bits != 0; bits -= get_shift_step(bits)) a *= 1 << get_shift_step(bits);
    return a;
  }
  /// Rounds down, as in Go.
  friend Number operator>>(Number a, int bits) {
    if (a < 0) return -1 - ((-1 - a) >> bits);
    for (; bits != 0; bits -= get_shift_step(bits)) a /= 1 << get_shift_step(bits);
    return a;
  }

  friend Number operator<<(const Number& a, const Number& bits) {
    return a << convert_to_shift_count(bits);
  }
  friend Number operator>>(const Number& a, const Number& bits) {
    return a >> convert_to_shift_count(bits);
  }

  Number& operator&=(const auto& b) { return *this = *this & b; }
  Number& operator|=(const auto& b) { return *this = *this | b; }
  Number& operator^=(const auto& b) { return *this = *this ^ b; }
  Number& operator+=(const Number& b) { return *this = *this + b; }
  Number& operator-=(const Number& b) { return *this = *this - b; }
  Number& operator*=(const Number& b) { return *this = *this * b; }
  Number& operator/=(const Number& b) { return *this = *this / b; }
  Number& operator%=(const Number& b) { return *this = *this % b; }
  Number& operator<<=(const auto& bits) { return *this = *this << bits; }
  Number& operator>>=(const auto& bits) { return *this = *this >> bits; }
  Number& operator++() { return *this += 1; }
  Number& operator--() { return *this -= 1; }
  Number operator++(int) { return std::exchange(*this, *this + 1); }
  Number operator--(int) { return std::exchange(*this, *this - 1); }

  // Assignment to a built-in integer gets one short error. Plain `=` cannot be overloaded for it.
  friend void operator+=(std::integral auto& a, const Number& /*b*/) {
    reject_builtin_variable<std::is_reference_v<decltype(a)>>();
  }
  friend void operator-=(std::integral auto& a, const Number& b) { a += b; }
  friend void operator*=(std::integral auto& a, const Number& b) { a += b; }
  friend void operator/=(std::integral auto& a, const Number& b) { a += b; }

  friend bool operator==(const Number& a, const Number& b) { return a.rep() == b.rep(); }
  friend bool operator<(const Number& a, const Number& b) { return a.rep() < b.rep(); }
  friend bool operator>(const Number& a, const Number& b) { return b < a; }
  friend bool operator<=(const Number& a, const Number& b) { return !(b < a); }
  friend bool operator>=(const Number& a, const Number& b) { return !(a < b); }

  friend std::ostream& operator<<(std::ostream& out, const Number& a) {
    if constexpr (requires { out << a.value_; }) out << a.rep();
    return out;
  }

 private:
  /// Returns `bits`, limited to 30 so that its power of two fits a 32-bit int.
  static int get_shift_step(int bits) {
    if (bits < 0) throw std::domain_error("the shift count is negative");
    return std::min(bits, 30);
  }

  /// Returns `bits` as an int. In a proof, each possible value is a path.
  static int convert_to_shift_count(const Number& bits) {
    for (int count = 0; count <= 128; ++count) {
      if (bits == count) return count;
    }
    throw std::domain_error("a variable shift count must be from 0 to 128");
  }

  /// Returns `a & mask`, as a sum over the runs of one bits in `mask`.
  static Number keep_bits(const Number& a, std::uint64_t mask) {
    Number sum = 0;
    while (mask != 0) {
      const int low = std::countr_zero(mask);
      const int high = low + std::countr_one(mask >> low);
      sum += (a >> low << low) - (a >> high << high);
      mask = high == 64 ? 0 : mask >> high << high;
    }
    return sum;
  }

  Rep value_ = 0;
  const char* absent_name_ = nullptr;
};

/// A struct of named inputs, such as `in.cap`.
template <class T>
concept Inputs = requires(T in) {
  in.needed;
};

}  // namespace growcheck
