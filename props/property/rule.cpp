#include "rule.hpp"

#include <growcheck/model/stack_buffer.hpp>

namespace growcheck {
namespace {

/// The model on words of type `Int`, with some steps overridden. Parameters and results are
/// unwrapped numbers.
template <class Int, class Plain, class PlainUnsigned>
struct Model {
  using Uint = typename Int::Unsigned;

  const Rules& rules;
  const StepOverrides<Plain, PlainUnsigned>& overrides;

  Formula<Int> choose_capacity(Int len, Int cap, Int needed, PlainUnsigned size) const {
    if (!overrides.formula) return growcheck::compute_formula(rules, len, cap, needed);
    return {Branch::replaced, overrides.formula(len.value(), cap.value(), needed.value(), size)};
  }

  Formula<Plain> compute_formula(Plain len, Plain cap, Plain needed, PlainUnsigned size) const {
    const Formula<Int> f = choose_capacity(len, cap, needed, size);
    return {f.branch, f.want.value(), f.steps};
  }

  Block<PlainUnsigned> round_bytes(PlainUnsigned bytes, bool pointers) const {
    if (overrides.round) return {Rounding::none, overrides.round(bytes, pointers)};
    const Block<Uint> block = round_up<Uint>(rules, bytes, pointers);
    return {block.rounding, block.bytes.value()};
  }

  /// Like the model's `allocate_array`, but rounds with `overrides.round`.
  BasicGrowth<Plain, PlainUnsigned> allocate_with_override(Uint size, bool pointers,
                                                           Formula<Int> chosen) const {
    const auto request = multiply_checked(Uint(chosen.want), size);
    if (chosen.branch == Branch::loop_wraps || (!request && !rules.checks_overflow))
      return {Outcome::undefined, 0, {chosen.branch}};
    if (!request) return {Outcome::panic, 0, {chosen.branch}};
    const Uint bytes = overrides.round(request->value(), pointers);
    if (bytes > rules.limit &&
        (!rules.limits_whole_elements || bytes - bytes % size > rules.limit)) {
      return {Outcome::panic, 0, {chosen.branch}};
    }
    return {Outcome::capacity, Int(bytes / size).value(), {chosen.branch}};
  }

  /// Returns the result of the append and the branches taken, without intermediate values.
  BasicGrowth<Plain, PlainUnsigned> append(PlainUnsigned size, bool pointers, Plain len, Plain cap,
                                           Plain add, Escape escape) const {
    if (const auto buffer_cap =
            get_stack_buffer_cap<Int, Uint>(rules, escape, size, pointers, len, cap, add)) {
      return {Outcome::capacity, buffer_cap->value()};
    }
    if (overrides.append) {
      const BasicAnswer<Plain> answer = overrides.append(size, pointers, len, cap, add);
      return {answer.outcome, answer.cap, {Branch::replaced}};
    }
    if (overrides.round && size != 0 && Int(len) + Int(add) > Int(cap)) {
      return allocate_with_override(size, pointers,
                                    choose_capacity(len, cap, Int(len) + Int(add), size));
    }
    const auto g = growcheck::append<Int, Uint>(
        rules, size, pointers, len, cap, add,
        [&](auto... inputs) { return choose_capacity(inputs..., size); });
    return {g.outcome, g.cap.value(), {g.formula.branch}, {g.block.rounding}};
  }
};

template <template <class> class AnyWord, class Plain, class PlainUnsigned, class Action>
auto call_with_model(const Rules& rules, const StepOverrides<Plain, PlainUnsigned>& overrides,
                     const Action& action) {
  return rules.word_bits == 32
             ? action(Model<AnyWord<std::int32_t>, Plain, PlainUnsigned>{rules, overrides})
             : action(Model<AnyWord<std::int64_t>, Plain, PlainUnsigned>{rules, overrides});
}

}  // namespace

Answer Rule::compute_answer(const Question& q, Escape escape) const {
  require_valid_input(q, rules.word_bits);
  const auto size = static_cast<std::uint64_t>(q.size);
  return append(size, q.pointers, q.len, q.cap, q.add, escape).answer();
}

[[gnu::flatten]] Formula<std::int64_t> Rule::compute_formula(std::int64_t len, std::int64_t cap,
                                                             std::int64_t needed,
                                                             std::uint64_t size) const {
  return call_with_model<Word>(rules, concrete_steps,
                               [&](auto m) { return m.compute_formula(len, cap, needed, size); });
}

[[gnu::flatten]] Block<std::uint64_t> Rule::round_bytes(std::uint64_t bytes, bool pointers) const {
  return call_with_model<Word>(rules, concrete_steps,
                               [&](auto m) { return m.round_bytes(bytes, pointers); });
}

[[gnu::flatten]] Growth Rule::append(std::uint64_t size, bool pointers, std::int64_t len,
                                     std::int64_t cap, std::int64_t add, Escape escape) const {
  return call_with_model<Word>(rules, concrete_steps, [&](auto m) {
    return m.append(size, pointers, len, cap, add, escape);
  });
}

Formula<Term> Rule::compute_formula(Term len, Term cap, Term needed, Term size) const {
  return call_with_model<TermWord>(
      rules, symbolic_steps, [&](auto m) { return m.compute_formula(len, cap, needed, size); });
}

Block<Term> Rule::round_bytes(Term bytes, bool pointers) const {
  return call_with_model<TermWord>(rules, symbolic_steps,
                                   [&](auto m) { return m.round_bytes(bytes, pointers); });
}

BasicGrowth<Term, Term> Rule::append(Term size, bool pointers, Term len, Term cap, Term add,
                                     Escape escape) const {
  return call_with_model<TermWord>(rules, symbolic_steps, [&](auto m) {
    return m.append(size, pointers, len, cap, add, escape);
  });
}

}  // namespace growcheck
