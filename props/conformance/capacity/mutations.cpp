#include "mutations.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <set>

#include <growcheck/model/stack_buffer.hpp>

#include "../../util/text.hpp"

namespace growcheck {
namespace {

using Part = Mutation::Part;
using Value = MutatedModel::Value;
using FormulaInput = MutatedModel::FormulaInput;
using AllocationRequest = MutatedModel::AllocationRequest;
using Mutations = std::vector<Mutation>;

Mutation mutate_formula(std::string description, const decltype(MutatedModel::formula)& formula) {
  return {Part::formula, std::move(description), [=](MutatedModel& v) { v.formula = formula; }};
}

Mutation mutate_rounding(std::string description,
                         const decltype(MutatedModel::rounding)& rounding) {
  return {Part::rounding, std::move(description), [=](MutatedModel& v) { v.rounding = rounding; }};
}

Mutation mutate_rule(Part part, std::string description, auto Rules::*field, auto value) {
  return {part, std::move(description), [=](MutatedModel& v) { v.rules.*field = value; }};
}

Mutation add_special_case(Part part, std::string description,
                          const MutatedModel::SpecialCase& special) {
  return {part, std::move(description),
          [=](MutatedModel& v) { v.special_cases.push_back(special); }};
}

Mutation mutate_zero_size(std::string description,
                          Value (*capacity)(const MutatedModel&, const Question&)) {
  return add_special_case(
      Part::zero_size, std::move(description),
      [=](const MutatedModel& v, const Question& q, const Growth& gc, const ActualResult& actual) {
        if (gc.formula.branch != Branch::zero_size) return std::optional<bool>();
        return std::optional(
            gc.cap >= v.rules.get_doubling_overflow_cap() / 2 ||
            actual.equals({Outcome::capacity, static_cast<std::int64_t>(capacity(v, q))}));
      });
}

/// Returns a mutation that accepts any result on the inputs for which `applies` is true.
Mutation accept_any_result(std::string description,
                           bool (*applies)(const Question&, const Growth&)) {
  return add_special_case(Part::other, std::move(description),
                          [=](const MutatedModel&, const Question& q, const Growth& gc, auto&) {
                            return applies(q, gc) ? std::optional(true) : std::nullopt;
                          });
}

/// Returns a mutation that accepts any capacity on the inputs for which `applies` is true.
Mutation accept_any_capacity(std::string description, bool (*applies)(const Growth&)) {
  return add_special_case(Part::other, std::move(description),
                          [=](auto&, auto&, const Growth& gc, const ActualResult& actual) {
                            return applies(gc)
                                       ? std::optional(actual.answer.outcome == Outcome::capacity)
                                       : std::nullopt;
                          });
}

Value apply_step(const FormulaInput& g, Value from) {
  return apply_loop_step(g.rules, Word<Value>(from)).value();
}

/// Applies `next` repeatedly, starting from the old capacity, until the elements fit.
Value grow_until_fit(const FormulaInput& g, const auto& next) {
  Value want = std::max<Value>(g.cap, 1);
  while (want < g.needed) want = std::max(next(want), want + 1);
  return want;
}

Value grow_without_big_jump(const FormulaInput& g) {
  const Value operand = g.rules.threshold_operand == ThresholdOperand::len ? g.len : g.cap;
  const bool small = operand < static_cast<Value>(g.rules.threshold);
  return g.cap == 0 ? g.needed
                    : grow_until_fit(g, [&](Value c) { return small ? 2 * c : apply_step(g, c); });
}

Value skip_rounding(const AllocationRequest& r) { return r.get_bytes(); }

Value grow_by_formula(const MutatedModel& v, const Question& q) {
  return v.compute_unrounded_cap(q);
}

Mutations generate_formula_mutations() {
  const auto apply_one_step = [](const FormulaInput& g) {
    return g.branch == Branch::loop ? apply_step(g, g.cap) : g.unrounded_cap;
  };
  return {
      mutate_formula("with growth to exactly the needed length", [](auto& g) { return g.needed; }),
      mutate_formula("with one growth step, or the needed length, in place of the loop",
                     [=](auto& g) { return std::max(apply_one_step(g), g.needed); }),
      mutate_formula("with one growth step in place of the loop", apply_one_step),
      mutate_formula("with doubling at every size",
                     [](auto& g) { return std::max(2 * g.cap, g.needed); }),
      mutate_formula("with doubling of len, not cap, at every size",
                     [](auto& g) { return std::max(2 * g.len, g.needed); }),
      mutate_formula("with repeated doubling until the elements fit",
                     [](auto& g) { return grow_until_fit(g, [](Value cap) { return 2 * cap; }); }),
      mutate_formula("with growth to twice the needed length",
                     [](auto& g) { return 2 * g.needed; }),
      mutate_formula("with repeated growth steps in place of the big jump", grow_without_big_jump),
      {Part::formula, "with growth to the next power of two, and no other rounding",
       [](MutatedModel& v) {
         v.formula = [](const FormulaInput& g) { return std::bit_ceil(g.needed); };
         v.rounding = skip_rounding;
       }},
      {Part::formula,
       "with the rule that reflect.Append had of its own before go1.20 (no big jump, no "
       "rounding, the threshold tested on len)",
       [zero_size = mutate_zero_size("", grow_by_formula)](MutatedModel& v) {
         v.formula = grow_without_big_jump;
         v.rounding = skip_rounding;
         v.rules.threshold_operand = ThresholdOperand::len;
         zero_size.apply(v);
       }},
  };
}

Mutations generate_rounding_mutations() {
  return {
      mutate_rounding("without size-class rounding", skip_rounding),
      mutate_rounding("without rounding to pages above the largest size class",
                      [](auto& r) {
                        return r.block.rounding == Rounding::page ? r.get_bytes() : r.block.bytes;
                      }),
      mutate_rounding("with rounding to even capacities in place of size classes",
                      [](auto& r) { return (r.count + r.count % 2) * r.size; }),
      mutate_rounding("with the capacity rounded to a power of two",
                      [](auto& r) { return std::bit_ceil(r.count) * r.size; }),
      mutate_rounding("with the bytes rounded to a power of two",
                      [](auto& r) { return std::bit_ceil(r.get_bytes()); }),
      mutate_rounding("with the malloc header on elements without pointers too",
                      [](auto& r) {
                        return round_up<Word<Value>>(r.rules, r.get_bytes(), true).bytes.value();
                      }),
  };
}

Mutations generate_rule_mutations(const MismatchSummary& mismatches) {
  const auto use_formula = [](Release release) {
    return [rules = get_era(release).rules](MutatedModel& v) {
      v.rules.threshold = rules.threshold;
      v.rules.bias = rules.bias;
    };
  };
  Mutations mutations{
      {Part::threshold, "with the formula of go1.17 (threshold 1024, no bias)",
       use_formula(go1(17))},
      {Part::threshold, "with the formula of go1.18 (threshold 256, bias 768)",
       use_formula(go1(18))},
      mutate_rule(Part::bias, "without the bias of 768 in the growth step", &Rules::bias, 0),
      mutate_rule(Part::bias, "with a bias of 768 in the growth step", &Rules::bias, 768),
      mutate_rule(Part::threshold_operand, "with the threshold tested on len, not cap",
                  &Rules::threshold_operand, ThresholdOperand::len),
      mutate_rule(Part::threshold_operand, "with the threshold tested on cap, not len",
                  &Rules::threshold_operand, ThresholdOperand::cap),
      mutate_rule(Part::classes, "without the 24-byte size class", &Rules::size_classes,
                  &classes_go1_8),
      mutate_rule(Part::classes, "with a 24-byte size class", &Rules::size_classes,
                  &classes_go1_16),
      mutate_rule(Part::header, "without the malloc header", &Rules::malloc_header, false),
      mutate_rule(Part::header, "with a malloc header", &Rules::malloc_header, true),
  };
  for (const std::int64_t threshold : std::initializer_list<std::int64_t>{
           128, 256, 512, 1000, 1024, 1025, 2048, 4096, mismatches.min_cap,
           std::min<std::int64_t>(mismatches.min_cap, INT32_MAX) + 1}) {
    // Below 4, a step of a quarter would not grow at all.
    if (threshold < 4 || threshold > 1'000'000'000) continue;
    mutations.push_back(mutate_rule(Part::threshold, str_cat("with the threshold at ", threshold),
                                    &Rules::threshold, static_cast<int>(threshold)));
  }
  return mutations;
}

Mutations generate_special_cases() {
  return {
      mutate_zero_size("with zero-size elements grown like any others (doubled while small)",
                       grow_by_formula),
      mutate_zero_size(
          "with the capacity of zero-size elements doubled",
          [](auto&, auto& q) { return static_cast<Value>(std::max(2 * q.cap, q.len + q.add)); }),
      mutate_zero_size("with the capacity of zero-size elements not grown",
                       [](auto&, auto& q) { return static_cast<Value>(q.cap); }),
      add_special_case(
          Part::other,
          "with the 32-byte stack buffer of go1.25 measured in place of the heap "
          "(append to a package-level variable)",
          [](auto&, const Question& q, auto&, const ActualResult& actual) {
            if (!fits_stack_buffer(q) || q.len > 0) return std::optional<bool>();
            return std::optional(actual.equals({Outcome::capacity, stack_buffer_bytes / q.size}));
          }),
      accept_any_capacity("without the overflow check on the length",
                          [](auto& gc) { return gc.formula.branch == Branch::length_overflows; }),
      accept_any_capacity("without the overflow check on the bytes",
                          [](auto& gc) {
                            return gc.outcome == Outcome::panic &&
                                   gc.block.rounding != Rounding::none;
                          }),
      accept_any_capacity("without any overflow check",
                          [](auto& gc) { return gc.outcome == Outcome::panic; }),
      accept_any_result(
          "with a byte count that wraps unnoticed",
          [](auto&, auto& gc) { return gc.block.rounding == Rounding::product_overflows; }),
  };
}

Mutations generate_formula_point_mutations() {
  Mutations mutations{
      accept_any_result("with growth when the elements just fit (< in place of <=)",
                        [](auto& q, auto&) { return q.add == q.cap - q.len; }),
      add_special_case(Part::other, "without growth when one element does not fit",
                       [](auto&, const Question& q, auto&, const ActualResult& actual) {
                         if (q.add - 1 != q.cap - q.len) return std::optional<bool>();
                         return std::optional(actual.equals({Outcome::capacity, q.cap}));
                       }),
      mutate_formula("with the big jump from twice the capacity on (>= in place of >)",
                     [](auto& g) { return g.needed == 2 * g.cap ? g.needed : g.unrounded_cap; }),
      mutate_formula(
          "with one step more when the loop lands on the needed length (<= in place of <)",
          [](auto& g) {
            return g.branch == Branch::loop && g.unrounded_cap == g.needed
                       ? apply_step(g, g.unrounded_cap)
                       : g.unrounded_cap;
          }),
      mutate_zero_size("with one more of zero-size elements",
                       [](auto&, auto& q) { return static_cast<Value>(q.len + q.add + 1); }),
  };
  for (const auto& [branch, name] :
       {std::pair(Branch::big_jump, "big jump"), std::pair(Branch::doubling, "doubling"),
        std::pair(Branch::loop, "loop")}) {
    for (const int offset : {1, -1}) {
      mutations.push_back(mutate_formula(
          str_cat("with one element ", offset > 0 ? "more" : "fewer", " after the ", name),
          [offset, where = branch](auto& g) {
            return g.unrounded_cap + static_cast<Value>(g.branch == where ? offset : 0);
          }));
    }
  }
  for (const int bias : {192, 255, 256, 384, 512, 765, 767, 769, 771, 1024, 3072}) {
    mutations.push_back(mutate_rule(
        Part::bias, str_cat("with a bias of ", bias, " in the growth step"), &Rules::bias, bias));
  }
  for (const Value divisor : {2U, 3U, 5U, 8U}) {
    mutations.push_back(mutate_formula(
        str_cat("with a growth step that divides by ", divisor, ", not 4"), [=](auto& g) {
          const auto compute_next_cap = [&](Value c) {
            return c + (c + static_cast<Value>(g.rules.bias)) / divisor;
          };
          return g.branch == Branch::loop ? grow_until_fit(g, compute_next_cap) : g.unrounded_cap;
        }));
  }
  for (const Value min_cap : {2U, 4U, 8U, 16U}) {
    mutations.push_back(
        mutate_formula(str_cat("with a capacity of at least ", min_cap),
                       [=](auto& g) { return std::max(g.unrounded_cap, min_cap); }));
  }
  return mutations;
}

Value round_to_multiple(Value bytes, Value unit) { return (bytes + unit - 1) / unit * unit; }

/// Returns the size class for `r` with `offset` bytes added.
Value round_to_shifted_class(const AllocationRequest& r, int offset) {
  const Value bytes =
      std::max<Value>(r.get_bytes() + r.get_header_bytes() + static_cast<Value>(offset), 1);
  if (bytes > largest_size_class || r.block.rounding == Rounding::page) return r.block.bytes;
  return static_cast<Value>(r.rules.size_classes->find_class(bytes)) - r.get_header_bytes();
}

Value round_to_shifted_page(const AllocationRequest& r, int offset) {
  if (r.block.rounding != Rounding::page) return r.block.bytes;
  return round_to_multiple(r.get_bytes() + static_cast<Value>(offset), page_size);
}

/// Returns a mutation with a header of `size` bytes on arrays with pointers above `start` bytes and
/// up to `end`.
Mutation mutate_header(std::string description, Value size, Value start, Value end) {
  return mutate_rounding(std::move(description), [=](const AllocationRequest& r) {
    const Value header = r.pointers && start < r.get_bytes() && r.get_bytes() <= end ? size : 0;
    return round_up<Word<Value>>(r.rules, r.get_bytes() + header, false).bytes.value() - header;
  });
}

Mutations generate_rounding_point_mutations(const Rules& expected) {
  Mutations mutations{
      mutate_rounding("with the next size class for a request that fills one (< in place of <=)",
                      [](auto& r) { return round_to_shifted_class(r, 1); }),
      mutate_rounding("with a size class taken for a request one byte above it",
                      [](auto& r) { return round_to_shifted_class(r, -1); }),
      mutate_rounding("with one page more for a request that fills its pages",
                      [](auto& r) { return round_to_shifted_page(r, 1); }),
      mutate_rounding("with one page too few for a request one byte above it",
                      [](auto& r) { return round_to_shifted_page(r, -1); }),
      mutate_rounding("with the elements in a block rounded up, not down",
                      [](auto& r) { return round_to_multiple(r.block.bytes, r.size); }),
      mutate_rounding("with the malloc header counted as room for elements",
                      [](auto& r) { return r.block.bytes + r.get_header_bytes(); }),
  };
  for (Value bytes = 512; bytes <= 1U << 21U; bytes *= 2) {
    mutations.push_back(mutate_rounding(str_cat("with pages of ", bytes, " bytes"), [=](auto& r) {
      return r.block.rounding == Rounding::page ? round_to_multiple(r.get_bytes(), bytes)
                                                : r.block.bytes;
    }));
    mutations.push_back(mutate_rounding(
        str_cat("with pages in place of size classes above ", bytes, " bytes"), [=](auto& r) {
          return r.get_bytes() > bytes ? round_to_multiple(r.get_bytes(), page_size)
                                       : r.block.bytes;
        }));
    mutations.push_back(mutate_rounding(
        str_cat("without rounding above ", bytes, " bytes"),
        [=](auto& r) { return r.get_bytes() > bytes ? r.get_bytes() : r.block.bytes; }));
  }
  for (const Value limit : {limit_39, limit_48, expected.get_max_uint() / 2, expected.limit - 1}) {
    mutations.push_back(mutate_rule(Part::other,
                                    str_cat("with a limit of ", limit, " bytes to an array"),
                                    &Rules::limit, limit));
  }
  const auto start = static_cast<Value>(expected.get_max_headerless_bytes());
  constexpr Value end = largest_size_class - malloc_header_size;
  for (const Value size : {4U, 16U})
    mutations.push_back(mutate_header(str_cat("with a malloc header of ", size, " bytes"), size,
                                      start, std::min(end, largest_size_class - size)));
  for (const Value other :
       {Value{0}, Value{128}, Value{256}, Value{512}, Value{1024}, start - 1, start + 8}) {
    mutations.push_back(
        mutate_header(str_cat("with the malloc header from ", other + 1, " bytes on"),
                      malloc_header_size, other, end));
  }
  for (const Value other : {end - 1, Value{largest_size_class}}) {
    mutations.push_back(mutate_header(str_cat("with the malloc header up to ", other, " bytes"),
                                      malloc_header_size, start, other));
  }
  return mutations;
}

/// Returns a mutation that replaces the size class `removed` by `added`. Either may be 0 for none.
Mutation mutate_size_classes(std::string description, const Rules& expected, int removed,
                             int added) {
  struct Table {
    std::vector<int> sizes;
    SizeClasses classes{sizes};
  };
  std::set<int> sizes(expected.size_classes->get_sizes().begin(),
                      expected.size_classes->get_sizes().end());
  sizes.erase(removed);
  sizes.insert({added, largest_size_class});
  const std::shared_ptr<const Table> table(new Table{{sizes.upper_bound(0), sizes.end()}});
  return {Part::classes, std::move(description),
          [=](MutatedModel& v) { v.rules.size_classes = &table->classes; }};
}

Mutations generate_size_class_point_mutations(const Rules& expected, const MismatchSummary& c) {
  if (c.actual_block_bytes <= 0 || c.actual_block_bytes > largest_size_class) return {};
  const int expected_class =
      expected.size_classes->find_class(static_cast<std::size_t>(c.min_request_bytes));
  return {
      mutate_size_classes(str_cat("without the ", expected_class, "-byte size class"), expected,
                          expected_class, 0),
      mutate_size_classes(str_cat("with a ", c.actual_block_bytes, "-byte size class"), expected, 0,
                          c.actual_block_bytes),
      mutate_size_classes(str_cat("with a size class of ", c.actual_block_bytes,
                                  " bytes in place of ", expected_class),
                          expected, expected_class, c.actual_block_bytes),
      mutate_rounding(
          str_cat(
              "with the size class ", c.actual_block_bytes, ", not ", expected_class, ", for ",
              c.min_request_bytes,
              c.max_request_bytes > c.min_request_bytes ? str_cat(" to ", c.max_request_bytes) : "",
              " bytes"),
          [=](const AllocationRequest& r) {
            const Value bytes = r.get_bytes() + r.get_header_bytes();
            const bool hit = static_cast<Value>(c.min_request_bytes) <= bytes &&
                             bytes <= static_cast<Value>(c.max_request_bytes);
            return hit ? static_cast<Value>(c.actual_block_bytes) - r.get_header_bytes()
                       : r.block.bytes;
          }),
  };
}

}  // namespace

std::vector<Mutation> generate_mutations(const Rules& expected, const MismatchSummary& mismatches) {
  Mutations mutations;
  for (const Mutations& list : {generate_formula_mutations(), generate_rounding_mutations(),
                                generate_rule_mutations(mismatches), generate_special_cases()})
    mutations.insert(mutations.end(), list.begin(), list.end());
  const std::size_t first_point_mutation = mutations.size();
  for (const Mutations& list :
       {generate_formula_point_mutations(), generate_rounding_point_mutations(expected),
        generate_size_class_point_mutations(expected, mismatches)})
    mutations.insert(mutations.end(), list.begin(), list.end());
  for (std::size_t i = first_point_mutation; i < mutations.size(); ++i)
    mutations[i].is_point_mutation = true;
  return mutations;
}

std::vector<std::string> describe_differences(const Rules& rules, const Rules& other) {
  std::vector<std::string> found;
  if (other.threshold != rules.threshold)
    found.push_back(str_cat("the threshold at ", other.threshold));
  if (other.threshold_operand != rules.threshold_operand) {
    found.push_back(str_cat("the threshold tested on ",
                            other.threshold_operand == ThresholdOperand::len ? "len" : "cap"));
  }
  if (other.size_classes != rules.size_classes) {
    found.push_back(
        str_cat(other.size_classes == &classes_go1_8 ? "no" : "a", " 24-byte size class"));
  }
  if (other.malloc_header != rules.malloc_header) {
    found.push_back(str_cat(other.malloc_header ? "a" : "no", " malloc header"));
  }
  if (other.word_bits != rules.word_bits) {
    found.push_back(str_cat(other.word_bits, "-bit words"));
  } else if (found.empty() && other.limit != rules.limit) {
    found.push_back(str_cat("a limit of ", other.limit, " bytes"));
  }
  return found;
}

}  // namespace growcheck
