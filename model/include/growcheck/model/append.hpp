// The steps of one append, in the runtime's order. `Int` wraps as Go's int does.
// Local structs are not const here, because GCC would then keep them out of registers.
#pragma once

#include <cstdint>

#include <growcheck/model/question.hpp>
#include <growcheck/model/rules.hpp>
#include <growcheck/model/word.hpp>

namespace growcheck {

/// How a byte count was rounded up.
enum class Rounding : std::uint8_t {
  none,
  size_class,
  size_class_with_header,
  page,
  page_wraps,  ///< Rounding up to a page would overflow, so the byte count is unchanged.
  product_overflows,
};

/// An allocation. `bytes` excludes the malloc header.
template <class Uint>
struct Block {
  Rounding rounding = Rounding::none;
  Uint bytes = 0;
};

/// The result of an append, with its intermediate values.
template <class Int, class Uint = typename Int::Unsigned>
struct BasicGrowth {
  Outcome outcome = Outcome::capacity;
  Int cap = 0;
  Formula<Int> formula = {};
  Block<Uint> block = {};
  Uint elements = 0;  ///< The block's element count, before the conversion to int.

  /// Returns `outcome` and `cap` without the intermediate values.
  constexpr BasicAnswer<Int> answer() const { return {outcome, cap}; }
};

/// Returns `want` after one iteration of the growth loop.
template <class Int>
constexpr Int apply_loop_step(const Rules& rules, const Int& want) {
  return want + (want + rules.bias) / 4;
}

/// Returns the capacity before rounding when a slice of `len` and `cap` grows to the length
/// `needed`. Requires `len <= cap < needed`.
template <class Int>
constexpr Formula<Int> compute_formula(const Rules& rules, Int len, Int cap, Int needed) {
  // If `cap + cap` overflows, `doubled` is negative and the branch is `big_jump`.
  const Int doubled = cap + cap;
  if (needed > doubled) return {Branch::big_jump, needed};
  const bool small = rules.threshold_operand == ThresholdOperand::len ? len < rules.threshold
                                                                      : cap < rules.threshold;
  if (small) return {Branch::doubling, doubled};

  Int want = cap;
  for (int steps = 1;; ++steps) {
    want = apply_loop_step(rules, want);
    if (want >= needed) return {Branch::loop, want, steps};
    if (want <= 0) {
      if (rules.checks_overflow) return {Branch::fallback, needed, steps};
      return {Branch::loop_wraps, 0, steps};
    }
  }
}

/// Returns the block that the allocator uses for an array of `bytes` > 0, with or without
/// `pointers`.
template <class Uint>
constexpr Block<Uint> round_up(const Rules& rules, Uint bytes, bool pointers) {
  if (bytes > largest_size_class) {
    const Uint padded = bytes + (page_size - 1);
    if (padded < bytes) return {Rounding::page_wraps, bytes};
    return {Rounding::page, padded - padded % page_size};
  }
  if (rules.malloc_header && pointers && bytes > rules.get_max_headerless_bytes() &&
      bytes <= largest_size_class - malloc_header_size) {
    const Uint with_header = round_to_size_class(*rules.size_classes, bytes + malloc_header_size);
    return {Rounding::size_class_with_header, with_header - malloc_header_size};
  }
  return {Rounding::size_class, round_to_size_class(*rules.size_classes, bytes)};
}

/// Returns the capacity or the panic from allocating `chosen.want` elements of `size` > 0 bytes.
template <class Int, class Uint>
constexpr BasicGrowth<Int> allocate_array(const Rules& rules, Uint size, bool pointers,
                                          Formula<Int> chosen) {
  auto request = multiply_checked(Uint(chosen.want), size);
  if (!request) {
    const Outcome outcome = rules.checks_overflow ? Outcome::panic : Outcome::undefined;
    return {outcome, 0, chosen, {Rounding::product_overflows}};
  }
  Block<Uint> block = round_up(rules, *request, pointers);
  if (block.bytes > rules.limit &&
      (!rules.limits_whole_elements || block.bytes - block.bytes % size > rules.limit)) {
    return {Outcome::panic, 0, chosen, block};
  }
  // On 386 and arm, 2^31 one-byte elements become a negative int here, as they do in real Go.
  const Uint elements = block.bytes / size;
  return {Outcome::capacity, Int(elements), chosen, block, elements};
}

/// Returns the result of appending `add` elements of `size` bytes to a slice of `len` and `cap`,
/// with `choose(len, cap, needed)` as the formula. The arguments must be valid.
template <class Int, class Uint, class Choose>
constexpr BasicGrowth<Int> append(const Rules& rules, Uint size, bool pointers, Int len, Int cap,
                                  Int add, const Choose& choose) {
  const Int needed = len + add;
  if (needed < 0) return {Outcome::panic, 0, {Branch::length_overflows}};
  if (needed <= cap) return {Outcome::capacity, cap, {Branch::fits}};
  if (size == 0) return {Outcome::capacity, needed, {Branch::zero_size, needed}};

  Formula<Int> chosen = choose(len, cap, needed);
  if (chosen.branch == Branch::loop_wraps) return {Outcome::undefined, 0, chosen};
  return allocate_array(rules, size, pointers, chosen);
}

/// Returns the result of the append with `compute_formula` as the formula.
template <class Int, class Uint>
constexpr BasicGrowth<Int> append(const Rules& rules, Uint size, bool pointers, Int len, Int cap,
                                  Int add) {
  return append(rules, size, pointers, len, cap, add,
                [&](auto... inputs) { return compute_formula(rules, inputs...); });
}

using Growth = BasicGrowth<std::int64_t, std::uint64_t>;

/// Returns `f(Int())`, where `Int` is the signed Word of `rules.word_bits` bits.
template <class F>
constexpr auto dispatch_word_size(const Rules& rules, const F& f) {
  return rules.word_bits == 32 ? f(Word<std::int32_t>()) : f(Word<std::int64_t>());
}

/// Returns the result of the append `q`. Throws std::invalid_argument if `q` is invalid.
constexpr Growth append(const Rules& rules, const Question& q) {
  return dispatch_word_size(rules, [&]<class Int>(Int) {
    require_valid_input(q, 8 * sizeof(Int));
    auto g = append<Int, typename Int::Unsigned>(rules, q.size, q.pointers, q.len, q.cap, q.add);
    return Growth{g.outcome,
                  g.cap.value(),
                  {g.formula.branch, g.formula.want.value(), g.formula.steps},
                  {g.block.rounding, g.block.bytes.value()},
                  g.elements.value()};
  });
}

/// Returns the result of the append `q` on `target`. Throws std::invalid_argument if `q` is invalid
/// or `target` is not modelled.
constexpr Growth append(Target target, const Question& q) { return append(rules_of(target), q); }

}  // namespace growcheck
