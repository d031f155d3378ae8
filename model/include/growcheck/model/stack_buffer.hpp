// The stack buffer that an optimized build of go1.25 or later can use for `append(s, x, y)`.
// `append(s, t...)` never uses it.
#pragma once

#include <cstdint>
#include <optional>

#include <growcheck/model/append.hpp>

namespace growcheck {

inline constexpr std::int64_t stack_buffer_bytes = 32;

/// Returns whether `add` elements of `size` bytes exceed `cap`, and `len + add` fit the buffer.
template <class Int>
constexpr bool fits_stack_buffer(Int size, Int len, Int cap, Int add) {
  return size > 0 && add > cap - len && add <= Int(stack_buffer_bytes) / size - len;
}

/// Returns whether the append `q` exceeds `q.cap`, and its new length fits the buffer.
constexpr bool fits_stack_buffer(const Question& q) {
  return fits_stack_buffer(q.size, q.len, q.cap, q.add);
}

/// Returns the new capacity if a slice with `escape` uses the stack buffer, else std::nullopt.
template <class Int, class Uint>
constexpr std::optional<Int> get_stack_buffer_cap(const Rules& rules, Escape escape, Uint size,
                                                  bool pointers, Int len, Int cap, Int add) {
  const bool local = escape == Escape::local && rules.buffers != Buffers::none && len == 0;
  const bool returned = escape == Escape::returned && rules.buffers == Buffers::local_and_returned;
  if (!(local || returned) || !fits_stack_buffer(Int(size), len, cap, add)) return std::nullopt;
  if (local) return Int(stack_buffer_bytes) / Int(size);
  // The move to the heap preserves the capacity, so it must match a heap array of the new length.
  return append<Int>(rules, size, pointers, 0, 0, len + add).cap;
}

/// Returns the new capacity if the append `q` uses the stack buffer on `target`, else std::nullopt.
/// Throws std::invalid_argument if `target` or `q` is invalid.
constexpr std::optional<std::int64_t> get_stack_buffer_cap(Target target, Escape escape,
                                                           const Question& q) {
  const Rules rules = rules_of(target);
  require_valid_input(q, rules.word_bits);
  return dispatch_word_size(rules, [&]<class Int>(Int) -> std::optional<std::int64_t> {
    const auto cap = get_stack_buffer_cap<Int, typename Int::Unsigned>(
        rules, escape, q.size, q.pointers, q.len, q.cap, q.add);
    if (!cap) return std::nullopt;
    return cap->value();
  });
}

}  // namespace growcheck
