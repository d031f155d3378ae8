#include "mutated_model.hpp"

#include "criteria.hpp"

namespace growcheck {

MutatedModel::Value MutatedModel::compute_unrounded_cap(const Question& q) const {
  const auto gc = append(rules, {1, false, q.len, q.cap, q.add}).formula;
  const auto convert_to_value = [](std::int64_t number) { return static_cast<Value>(number); };
  if (!formula) return convert_to_value(gc.want);
  return formula({rules, convert_to_value(q.len), convert_to_value(q.cap),
                  convert_to_value(q.len + q.add), convert_to_value(gc.want), gc.branch});
}

// This function is flattened because it runs several times for each row of a file.
[[gnu::flatten]] bool MutatedModel::predicts_result(const Question& q,
                                                    const ActualResult& actual) const {
  if (find_validation_error(q, rules.word_bits)) return false;
  const Growth gc = append(rules, q);
  if (gc.outcome == Outcome::undefined) return actual.equals(gc.answer());
  for (const SpecialCase& special : special_cases) {
    if (const auto is_predicted = special(*this, q, gc, actual)) return *is_predicted;
  }
  const bool matches_gc = get_accepted_results(Criterion::exact, rules, q, gc).includes(actual);
  if ((!formula && !rounding) || gc.block.rounding == Rounding::none) return matches_gc;

  const Value count = compute_unrounded_cap(q);
  const auto size = static_cast<Value>(q.size);
  const bool same_count = count == static_cast<Value>(gc.formula.want);
  if (!same_count && count >= static_cast<Value>(rules.get_doubling_overflow_cap() / 2))
    return true;
  if (count / 2 > rules.limit / size) return actual.equals({Outcome::panic});

  const Growth rounded =
      append(rules, {q.size, q.pointers, 0, 0, static_cast<std::int64_t>(count)});
  const Value bytes =
      rounding ? rounding({rules, count, size, q.pointers, rounded.block}) : rounded.block.bytes;
  if (same_count && bytes == gc.block.bytes) return matches_gc;
  return count >= rules.limit / size / 2 || q.cap >= rules.get_doubling_overflow_cap() / 2 ||
         actual.equals({Outcome::capacity, static_cast<std::int64_t>(bytes / size)});
}

}  // namespace growcheck
