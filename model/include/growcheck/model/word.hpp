// Go's int and uintptr. The model uses only these operations, so it also runs on solver terms.
#pragma once

#include <compare>
#include <concepts>
#include <optional>
#include <type_traits>

#include <growcheck/model/size_classes.hpp>

namespace growcheck {

/// An integer with the width and signedness of `Rep`, whose arithmetic wraps on overflow.
template <std::integral Rep>
class Word {
  // Sums and products are unsigned, for which C++ defines wraparound.
  using Bits = std::make_unsigned_t<Rep>;

 public:
  using Unsigned = Word<Bits>;

  constexpr Word() = default;
  constexpr Word(std::integral auto value) : value_(static_cast<Rep>(value)) {}
  template <class Other>
  constexpr explicit Word(Word<Other> other) : Word(other.value()) {}

  /// Returns the built-in integer.
  constexpr Rep value() const { return value_; }

  friend constexpr Word operator+(Word a, Word b) { return Bits(a.value_) + Bits(b.value_); }
  friend constexpr Word operator-(Word a, Word b) { return Bits(a.value_) - Bits(b.value_); }
  friend constexpr Word operator*(Word a, Word b) { return Bits(a.value_) * Bits(b.value_); }
  /// The divisor must be positive.
  friend constexpr Word operator/(Word a, Word b) { return a.value_ / b.value_; }
  friend constexpr Word operator%(Word a, Word b) { return a.value_ % b.value_; }
  friend constexpr auto operator<=>(Word, Word) = default;

  /// Returns `a * b`, or std::nullopt on overflow.
  friend constexpr std::optional<Word> multiply_checked(Word a, Word b) {
    Rep product{};
    if (__builtin_mul_overflow(a.value_, b.value_, &product)) return std::nullopt;
    return product;
  }

  /// Returns `classes.find_class(bytes)`.
  friend constexpr Word round_to_size_class(const SizeClasses& classes, Word bytes) {
    return classes.find_class(bytes.value_);
  }

 private:
  Rep value_ = 0;
};

}  // namespace growcheck
