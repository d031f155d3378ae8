// The input and result types shared by the model, the oracle and implementations under test.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace growcheck {

/// The attributes of an element type that affect growth.
struct Element {
  std::int64_t size = 0;
  bool pointers = false;

  friend constexpr auto operator<=>(const Element&, const Element&) = default;
};

/// The input of `append(s, t...)` on the heap, where `t` holds `add` elements of `size` bytes.
template <class Int>
struct BasicQuestion {
  Int size = 0;
  bool pointers = false;
  Int len = 0;
  Int cap = 0;
  Int add = 0;

  friend bool operator==(const BasicQuestion&, const BasicQuestion&) = default;
};

using Question = BasicQuestion<std::int64_t>;

enum class Outcome : std::uint8_t {
  capacity,
  panic,
  undefined,  ///< The release has an unchecked overflow, so any result is possible.
  skip,       ///< An implementation under test does not support the input.
};

/// The result of an append.
template <class Int>
struct BasicAnswer {
  Outcome outcome = Outcome::capacity;
  Int cap = 0;  ///< Zero unless the outcome is a capacity.

  friend bool operator==(const BasicAnswer&, const BasicAnswer&) = default;
};

using Answer = BasicAnswer<std::int64_t>;

/// The path of an append through the growth formula.
enum class Branch : std::uint8_t {
  fits,
  length_overflows,
  zero_size,
  big_jump,
  doubling,
  loop,
  fallback,    ///< The loop overflowed, and `needed` is used instead.
  loop_wraps,  ///< The loop overflowed, and the release has no check for it.
  replaced,    ///< A custom formula replaced the release's.
};

/// The result of the growth formula, and the branch that produced it.
template <class Int>
struct Formula {
  Branch branch = Branch::fits;
  Int want = 0;   ///< The capacity before rounding.
  int steps = 0;  ///< The number of loop iterations.

  friend bool operator==(const Formula&, const Formula&) = default;
};

/// The result of escape analysis for a slice.
enum class Escape {
  heap,
  local,  ///< The slice does not escape, and this is the variable's first append.
  /// The slice starts as nil or as a literal, grows, and then escapes at a single point.
  returned,
};

/// Returns why the fields of a Question are invalid with `word_bits`-bit words, or std::nullopt.
template <class Number>
constexpr std::optional<std::string_view> find_validation_error(const Number& size, bool pointers,
                                                                const Number& len,
                                                                const Number& cap,
                                                                const Number& add, int word_bits) {
  if (size < 0 || len < 0 || cap < 0 || add < 0) return "size, len, cap and add cannot be negative";
  if (len > cap) return "len is greater than cap";
  if (word_bits == 32) {
    if (cap > INT32_MAX || add > INT32_MAX) return "len, cap and add must fit a 32-bit int";
    if (size > UINT32_MAX) return "size must fit a 32-bit word";
  } else if (size > INT64_MAX || cap > INT64_MAX || add > INT64_MAX) {
    return "size, len, cap and add must fit a 64-bit int";
  }
  if (pointers && (size == 0 || (word_bits == 32 ? size % 4 : size % 8) != 0)) {
    return "the size of an element with pointers must be a positive multiple of the word";
  }
  return std::nullopt;
}

/// Returns why `q` is invalid with `word_bits`-bit words, or std::nullopt if it is valid.
template <class Number = std::int64_t>
constexpr std::optional<std::string_view> find_validation_error(const BasicQuestion<Number>& q,
                                                                int word_bits) {
  return find_validation_error(q.size, q.pointers, q.len, q.cap, q.add, word_bits);
}

/// Throws std::invalid_argument if `q` is invalid with `word_bits`-bit words.
constexpr void require_valid_input(const Question& q, int word_bits) {
  if (const auto reason = find_validation_error(q, word_bits))
    throw std::invalid_argument(reason->data());
}

}  // namespace growcheck
