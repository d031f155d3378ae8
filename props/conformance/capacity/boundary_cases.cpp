// Generates test cases deterministically at every boundary of a target's rules.
#include <algorithm>
#include <set>

#include "../../property/boundaries.hpp"
#include "../../util/target_names.hpp"
#include "test_cases.hpp"

namespace growcheck {
namespace {

// A computed boundary may overflow or exceed the largest int; `emit_case` discards those.
using Value = Boundaries::Value;

struct ElementType {
  Value size;
  bool pointers = false;
};

/// Returns the element types that even an adapter with a fixed list is likely to support.
std::array<ElementType, 14> get_common_elements(Value word) {
  // clang-format off
  return {{{0}, {1}, {2}, {3}, {4}, {8}, {12}, {16}, {24}, {32}, {40},
           {word, true}, {2 * word, true}, {3 * word, true}}};
  // clang-format on
}

/// Returns the element types that a brief plan tests in addition to `get_common_elements`.
std::array<ElementType, 11> get_uncommon_elements(Value word) {
  // clang-format off
  return {{{5}, {7}, {49}, {64}, {100}, {1000}, {page_size},
           {4 * word, true}, {5 * word, true}, {19 * word, true}, {128 * word, true}}};
  // clang-format on
}

class BoundaryCaseGenerator {
 public:
  BoundaryCaseGenerator(const Rules& rules, const Plan& plan, Visitor visit)
      : rules_(rules),
        plan_(plan),
        visit_(std::move(visit)),
        boundaries_(rules),
        word_(static_cast<Value>(rules.get_word_bytes())),
        max_int_(static_cast<Value>(rules.get_max_int())) {}

  void emit_all_boundaries() {
    emit_small_slices();
    emit_size_class_boundaries();
    emit_page_boundaries();
    emit_formula_boundaries();
    for (const ElementType element : get_common_elements(word_))
      emit_append_sequence(element, Value{1} << 24U);
    for (const ElementType element : get_uncommon_elements(word_))
      emit_append_sequence(element, 4096);
    emit_size_limits();
    emit_max_length_slices();
    if (plan_.brief) return;
    emit_lookup_buckets();
    for (Value size = 1; size <= 1024; ++size) {
      emit_every_size_class({size});
      if (size % word_ == 0) emit_every_size_class({size, true});
    }
  }

  /// Emits cases that allocate about `bytes`. Each case takes milliseconds, so there are few.
  void emit_large_cases(Value bytes) {
    // Two nearby capacities detect growth by small increments.
    const Value cap = boundaries_.invert_loop_step(bytes);
    for (const Value nearby_cap : {cap - bytes / 64, cap}) emit_single_append({1}, nearby_cap);
    if (bytes == max_probe_bytes) return;
    for (const Value nearby_cap : {bytes / 4 * 3 - 1, bytes / 4 * 3})
      emit_single_append({1}, nearby_cap);
    emit_case({1}, 0, 0, bytes - page_size + 1);
    for (const Value nearby_cap : {cap / 8 - bytes / 512, cap / 8 - 256})
      emit_single_append({8}, nearby_cap);
    emit_case({24}, bytes / 64, bytes / 64, bytes / 32);
    emit_single_append({word_, true}, bytes / word_ / 2);
  }

  /// For each of five page boundaries below `bytes`, emits the largest capacity that one loop step
  /// keeps within the boundary, and that capacity plus 1. The capacities cover every remainder
  /// modulo 4, which detects the loss of low bits.
  void emit_page_steps_below(Value bytes) {
    for (Value boundary = bytes - Value{5} * page_size; boundary < bytes; boundary += page_size) {
      Value cap = boundaries_.invert_loop_step(boundary);
      while (apply_loop_step(rules_, Word<Value>(cap + 1)) <= boundary) ++cap;
      for (const Value nearby_cap : {cap, cap + 1}) emit_single_append({1}, nearby_cap);
    }
  }

 private:
  static Question make_question(ElementType element, Value len, Value cap, Value needed) {
    const auto convert_to_signed = [](Value v) { return static_cast<std::int64_t>(v); };
    return {convert_to_signed(element.size), element.pointers, convert_to_signed(len),
            convert_to_signed(cap), convert_to_signed(needed - len)};
  }

  void emit_case(ElementType element, Value len, Value cap, Value needed) {
    const Question q = make_question(element, len, cap, needed);
    if (plan_.allows(rules_, q)) visit_(q);
  }

  void emit_single_append(ElementType element, Value cap) { emit_case(element, cap, cap, cap + 1); }

  void emit_small_slices() {
    for (const ElementType element : get_common_elements(word_)) {
      for (Value needed = 0; needed <= (plan_.brief ? 5 : 33); ++needed)
        emit_case(element, 0, 0, needed);
      for (Value cap = 1; cap <= (plan_.brief ? 2 : 5); ++cap) {
        for (const Value len : {Value{0}, cap - 1, cap}) {
          for (Value needed = len; needed <= 2 * cap + 1; ++needed)
            emit_case(element, len, cap, needed);
        }
      }
    }
  }

  /// Emits appends to nil of the maximum element count that fits `bytes`, and of one more.
  void emit_exact_fit(Value bytes, ElementType element) {
    for (const Value extra : {0U, 1U}) emit_case(element, 0, 0, bytes / element.size + extra);
  }

  /// Emits requests for about `bytes`, through each branch of the formula.
  void emit_requests_near(Value bytes, ElementType element) {
    emit_exact_fit(bytes, element);
    if (plan_.brief) return;
    const Value count = bytes / element.size;
    emit_case(element, 0, 0, count - 1);
    const Value below = boundaries_.invert_loop_step(count);
    for (const Value cap : {count / 2, count / 2 + 1, below, below + 4})
      emit_single_append(element, cap);
  }

  void emit_size_class_boundaries() {
    // The newest table has every class that any release has.
    for (const int size_class : Boundaries(eras.back().rules).size_classes) {
      const auto bytes = static_cast<Value>(size_class);
      for (const ElementType element : {ElementType{1}, ElementType{8}, ElementType{word_, true}})
        emit_requests_near(bytes, element);
      emit_requests_near(bytes - malloc_header_size, {word_, true});
    }
    for (const Value bytes : boundaries_.header) {
      for (const ElementType element :
           {ElementType{2 * word_, true}, ElementType{19 * word_, true}})
        emit_exact_fit(bytes, element);
    }
  }

  void emit_lookup_buckets() {
    for (const Value bytes : Boundaries::lookup_buckets) {
      for (const ElementType element : {ElementType{1}, ElementType{8}, ElementType{word_, true}})
        emit_exact_fit(bytes, element);
      emit_exact_fit(bytes - malloc_header_size, {word_, true});
    }
  }

  /// Fills every size class with `element`, since implementations special-case some element sizes.
  void emit_every_size_class(ElementType element) {
    Value next_count = 0;  // Many blocks hold the same number of a large element.
    const auto emit_block_fill = [&](int bytes) {
      for (const Value extra : {0U, 1U}) {
        const Value count = static_cast<Value>(bytes) / element.size + extra;
        if (count >= next_count) emit_case(element, 0, 0, count);
        next_count = std::max(next_count, count + 1);
      }
    };
    for (const int size_class : boundaries_.size_classes) {
      if (element.pointers) emit_block_fill(size_class - malloc_header_size);
      emit_block_fill(size_class);
    }
    emit_exact_fit(largest_size_class + page_size, element);
    emit_exact_page_fit(element);
    if (element.size <= 128) emit_append_sequence(element, 512);
  }

  void emit_exact_page_fit(ElementType element) {
    Value bytes = largest_size_class + page_size;
    while (bytes % element.size != 0) bytes += page_size;
    emit_exact_fit(bytes, element);
  }

  void emit_page_boundaries() {
    for (const Value pages : {5U, 6U, 7U, 8U, 9U, 33U, 127U}) {
      for (const ElementType element :
           {ElementType{1}, ElementType{8}, ElementType{24}, ElementType{word_, true}}) {
        emit_requests_near(pages * page_size, element);
      }
    }
    for (const ElementType element : get_uncommon_elements(word_)) emit_exact_page_fit(element);
    for (Value size = 64; size != 0; size *= 2) {
      for (const ElementType element :
           {ElementType{size - 1}, ElementType{size}, ElementType{size + 1},
            ElementType{size, true}, ElementType{size + word_, true}}) {
        for (const Value cap : {0U, 1U, 3U}) emit_single_append(element, cap);
        emit_case(element, 0, 0, 3);
      }
    }
  }

  /// Emits the growth from `cap` to `needed` with element sizes at which rounding does not mask an
  /// off-by-one error.
  void emit_unmasked_cases(Value cap, Value needed) {
    const Question q = make_question({1}, cap, cap, needed);
    if (!plan_.allows(rules_, q)) return;
    const auto want = static_cast<Value>(append(rules_, q).formula.want);
    if (want < 2 || want > rules_.limit) return;
    const auto get_rounded_count = [&](Value count, Value size) {
      return round_up<Word<Value>>(rules_, count * size, false).bytes / size;
    };
    for (const Value neighbour : {want - 1, want + 1}) {
      Value size = 1;
      while (size <= 256 && get_rounded_count(want, size) == get_rounded_count(neighbour, size))
        ++size;
      emit_case({size <= 256 ? size : page_size}, cap, cap, needed);
    }
  }

  void emit_growth_cases(Value cap, const std::vector<Value>& lens) {
    std::vector<Value> lengths{cap, cap + 1, 2 * cap - 1, 2 * cap, 2 * cap + 1};
    for (Value step_result = apply_loop_step(rules_, Word<Value>(cap)).value();
         cap < step_result && step_result < 2 * cap;
         step_result = apply_loop_step(rules_, Word<Value>(step_result)).value()) {
      lengths.insert(lengths.end(), {step_result, step_result + 1});
    }
    // The fallback is `needed` itself, which rounding masks except at a page boundary.
    if (const Value page_boundary = (2 * cap / page_size - 1) * page_size; cap > max_int_ / 4) {
      lengths.insert(lengths.end(), {page_boundary, page_boundary + 1});
    }
    for (const Value needed : lengths) {
      emit_case({1}, cap, cap, needed);
      if (plan_.brief && needed != cap + 1) continue;
      emit_case({8}, cap, cap, needed);
      for (const Value len : lens) emit_case({cap < 100'000 ? 8U : 1U}, len, cap, needed);
      emit_unmasked_cases(cap, needed);
    }
    for (const ElementType element : {ElementType{0}, ElementType{word_, true}}) {
      for (const Value needed : {cap + 1, 2 * cap, 2 * cap + 1})
        emit_case(element, cap, cap, needed);
    }
  }

  void emit_formula_boundaries() {
    const auto long_len = static_cast<Value>(eras.front().rules.threshold);
    // Includes other releases' thresholds, which implementations may have copied.
    for (const Era& era : {eras.front(), eras.back(), Era{{}, {}, rules_}}) {
      const auto threshold = static_cast<Value>(era.rules.threshold);
      const Value width = plan_.brief ? 2 : 4;
      for (Value cap = threshold - width; cap <= threshold + width; ++cap) {
        emit_growth_cases(cap, {0, threshold - 1, threshold, threshold + 1});
      }
      emit_growth_cases(2 * threshold, {threshold - 1, threshold, threshold + 1});
    }
    for (Value power = 8; power != 0 && power <= max_int_; power *= plan_.brief ? 8 : 2) {
      for (const Value cap : {power - 1, power, power + 1, power / 2 * 3 + 2})
        emit_growth_cases(cap, {0, long_len});
      emit_single_append({1}, power + power / 64);
    }
    // Binary search for the first capacity from which the loop can overflow.
    const auto can_loop_wrap = [&](Value cap) {
      return compute_formula<Word<Value>>(rules_, cap, cap, 2 * cap).want > max_int_;
    };
    Value boundary = max_int_ / 4;
    for (Value stride = boundary / 2 + 1; stride > 0; stride /= 2) {
      if (!can_loop_wrap(boundary + stride)) boundary += stride;
    }
    for (const Value cap : {boundary, boundary + 1, boundary + page_size})
      emit_growth_cases(cap, {0, long_len});
  }

  Value get_grown_capacity(ElementType element, Value cap, Value needed) const {
    return static_cast<Value>(append(rules_, make_question(element, cap, cap, needed)).cap);
  }

  void emit_append_sequence(ElementType element, Value max_cap) {
    for (Value cap = 0; element.size > 0 && cap < max_cap;
         cap = get_grown_capacity(element, cap, cap + 1))
      emit_single_append(element, cap);
  }

  void emit_size_limits() {
    // Includes other targets' limits, which implementations may have copied.
    std::set<Value> limits(boundaries_.limits.begin(), boundaries_.limits.end());
    for (const Target target : get_distinct_targets()) limits.insert(rules_of(target).limit);
    for (const Value boundary : limits) {
      for (const ElementType element :
           {ElementType{1}, ElementType{2}, ElementType{3}, ElementType{8}, ElementType{24},
            ElementType{page_size + 1}, ElementType{word_, true}}) {
        for (const Value bytes : {boundary - page_size, boundary, boundary + page_size})
          emit_requests_near(bytes, element);
      }
    }
    // The byte counts of these cases wrap around to a small value.
    for (Value size = 4; size != 0; size *= 8) {
      for (const Value extra : {1U, 2U})
        emit_case({size}, 0, 0, rules_.get_max_uint() / size + extra);
    }
  }

  void emit_max_length_slices() {
    for (const ElementType element :
         {ElementType{0}, ElementType{1}, ElementType{8}, ElementType{word_, true}}) {
      for (const Value len :
           {Value{0}, Value{1}, Value{2}, max_int_ / 2 + 1, max_int_ - 1, max_int_}) {
        for (const Value needed : {max_int_ - 1, max_int_, max_int_ + 1, len + max_int_}) {
          emit_case(element, len, len, needed);
          emit_case(element, len, max_int_, needed);
        }
      }
    }
  }

  const Rules& rules_;
  const Plan& plan_;
  Visitor visit_;
  Boundaries boundaries_;
  Value word_;
  Value max_int_;
};

}  // namespace

void for_each_boundary(const Rules& rules, const Plan& plan, const Visitor& visit) {
  BoundaryCaseGenerator(rules, plan, visit).emit_all_boundaries();
}

std::vector<Question> generate_large_cases(const Rules& rules, const Plan& plan) {
  Plan large_plan = plan;
  large_plan.max_bytes = max_probe_bytes;
  std::vector<Question> questions;
  BoundaryCaseGenerator generator(rules, large_plan,
                                  [&](const Question& q) { questions.push_back(q); });
  for (Value bytes = max_probe_bytes; bytes > plan.max_bytes.value_or(bytes); bytes /= 2)
    generator.emit_large_cases(bytes);
  generator.emit_page_steps_below(Value{24} << 20U);  // A float32 counts exactly up to 16 Mi.
  return sort_and_deduplicate(questions);
}

bool is_brief_element(const Rules& rules, const Question& input) {
  const auto is_same_type = [&](ElementType element) {
    return element.size == static_cast<Value>(input.size) && element.pointers == input.pointers;
  };
  const auto word = static_cast<Value>(rules.get_word_bytes());
  return std::ranges::any_of(get_common_elements(word), is_same_type) ||
         std::ranges::any_of(get_uncommon_elements(word), is_same_type);
}

}  // namespace growcheck
