// The number type of enumeration: an int64 that throws std::overflow_error instead of wrapping.
#pragma once

#include <compare>
#include <concepts>
#include <cstdint>
#include <stdexcept>

namespace growcheck {

class Checked {
 public:
  constexpr Checked() = default;
  constexpr Checked(std::integral auto value) {
    if (__builtin_add_overflow(value, 0, &value_)) throw_overflow();
  }

  template <std::integral Integer>
  constexpr explicit operator Integer() const {
    Integer narrow{};
    if (__builtin_add_overflow(value_, 0, &narrow)) throw_overflow();
    return narrow;
  }

  friend constexpr Checked operator+(Checked a, Checked b) {
    if (__builtin_add_overflow(a.value_, b.value_, &a.value_)) throw_overflow();
    return a;
  }
  friend constexpr Checked operator-(Checked a, Checked b) {
    if (__builtin_sub_overflow(a.value_, b.value_, &a.value_)) throw_overflow();
    return a;
  }
  friend constexpr Checked operator*(Checked a, Checked b) {
    if (__builtin_mul_overflow(a.value_, b.value_, &a.value_)) throw_overflow();
    return a;
  }
  friend constexpr Checked operator/(Checked a, Checked b) {
    if (b.value_ == 0) throw std::domain_error("division by zero");
    return b.value_ == -1 ? 0 - a : Checked(a.value_ / b.value_);
  }
  friend constexpr Checked operator%(Checked a, Checked b) { return a - a / b * b; }
  friend constexpr bool operator==(Checked a, Checked b) { return a.value_ == b.value_; }
  friend constexpr auto operator<=>(Checked a, Checked b) { return a.value_ <=> b.value_; }

  [[noreturn, gnu::cold, gnu::noinline]] static void throw_overflow() {
    throw std::overflow_error(
        "the predicate's arithmetic does not fit the 64 bits of --exhaustive");
  }

 private:
  std::int64_t value_ = 0;
};

}  // namespace growcheck
