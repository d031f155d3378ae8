// The parameterized append behind every mutant.
#include <algorithm>

#include "support/mutants.hpp"

namespace growcheck::test {

Mutant::Mutant(Target target)
    : rules(rules_of(target)),
      classes(rules.size_classes->get_sizes().begin(), rules.size_classes->get_sizes().end()) {}

Mutant::Wide Mutant::apply_formula(Wide len, Wide cap, Wide needed) const {
  if (custom_formula) return custom_formula(len, cap, needed);
  if (needed > 2 * cap + big_jump_boundary_offset ||
      cap >= rules.get_doubling_overflow_cap() + wrap_offset)
    return needed + big_jump_offset;
  if ((rules.threshold_operand == ThresholdOperand::len ? len : cap) < rules.threshold)
    return 2 * cap + doubling_offset;
  Wide want = cap;
  for (int iteration = 0; iteration < max_steps && want < needed + loop_end_offset; ++iteration)
    want += step ? step(want) : (want + rules.bias) / divisor;
  if (want > rules.get_max_int()) return rules.checks_overflow ? needed + fallback_offset : want;
  return std::max(want, needed);
}

Mutant::Wide Mutant::get_block_size(Wide bytes, bool pointers) const {
  if (bytes <= largest_small) {
    const bool has_header = rules.malloc_header && (pointers || header_without_pointers) &&
                            bytes > rules.get_max_headerless_bytes() + header_start_offset &&
                            bytes <= header_end;
    const int extra = has_header ? header : 0;
    for (const int size : classes) {
      const int offset = only_class == 0 || only_class == size ? class_boundary_offset : 0;
      if (bytes + extra <= size + offset) return size - extra;
    }
  }
  const Wide pages = (bytes + page - 1 + page_boundary_offset) / page * page;
  return pages > rules.get_max_uint() ? bytes : pages;
}

Answer Mutant::operator()(const Question& input) const {
  const auto make_capacity_answer = [&](Wide count) {
    return Answer{Outcome::capacity, rules.word_bits == 32 ? static_cast<std::int32_t>(count)
                                                           : static_cast<std::int64_t>(count)};
  };
  const Wide needed = Wide{input.len} + input.add;
  if (needed <= Wide{input.cap} + fits_offset) return make_capacity_answer(input.cap);
  if (needed > Wide{rules.get_max_int()} + length_limit_offset)
    return checks_length ? Answer{Outcome::panic} : make_capacity_answer(needed);
  if (input.size == 0)
    return make_capacity_answer(zero_size ? zero_size(input.cap, needed)
                                          : needed + zero_size_offset);
  if (stack_buffer && input.len == 0 && needed <= 32 / input.size)
    return make_capacity_answer(32 / input.size);

  const Wide want = apply_formula(input.len, input.cap, needed);
  if (want > (Wide{1} << 100U) / input.size)
    return checks_bytes ? Answer{Outcome::panic} : make_capacity_answer(want);
  const bool pointers = input.pointers && input.size != size_without_header;
  Wide bytes = rounding ? rounding(want) * input.size : get_block_size(want * input.size, pointers);
  if (allocator) bytes = allocator(want * input.size, bytes);
  const Wide counted = rules.limits_whole_elements ? bytes / input.size * input.size : bytes;
  if (checks_bytes && counted > rules.limit) return {Outcome::panic};
  return make_capacity_answer(divide ? divide(bytes, input.size)
                                     : (bytes + division_offset) / input.size);
}

}  // namespace growcheck::test
