#include "explain.hpp"

#include <utility>

#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "results.hpp"

namespace growcheck {
namespace {

// Holds the sum of two ints without overflow.
using Exact = std::uint64_t;

void explain_formula(const Rules& rules, const Question& q, const Growth& g, Rows& steps) {
  const auto cap = static_cast<Exact>(q.cap);
  const std::string operand = rules.threshold_operand == ThresholdOperand::len
                                  ? str_cat("len ", q.len)
                                  : str_cat("cap ", q.cap);
  if (g.formula.branch == Branch::big_jump) {
    const std::string reason =
        q.cap < rules.get_doubling_overflow_cap()
            ? str_cat(g.formula.want, " is more than twice cap (", 2 * cap, ')')
            : str_cat("twice cap wraps a ", rules.word_bits, "-bit int");
    steps.push_back({"big jump", str_cat(reason, ", so Go requests exactly ", g.formula.want)});
    return;
  }
  if (g.formula.branch == Branch::doubling) {
    steps.push_back({"doubling", str_cat(operand, " is below the threshold of ", rules.threshold,
                                         ", so Go requests twice cap: ", 2 * cap, " elements")});
    return;
  }
  steps.push_back({"loop", str_cat(operand, " is not below the threshold of ", rules.threshold,
                                   ", so cap grows in steps until it reaches ", q.len + q.add)});
  Exact want = cap;
  for (int step = 1; step <= g.formula.steps; ++step) {
    const std::string base =
        rules.bias == 0 ? str_cat(want) : str_cat('(', want, " + ", rules.bias, ')');
    const Exact next = apply_loop_step(rules, Word<Exact>(want)).value();
    steps.push_back({str_cat("step ", step), str_cat(want, " + ", base, " / 4 = ", next)});
    want = next;
  }
  if (g.formula.branch == Branch::fallback) {
    steps.push_back(
        {"fallback", str_cat("that wraps an int, so Go requests exactly ", g.formula.want)});
  } else if (g.formula.branch == Branch::loop_wraps) {
    steps.push_back({"undefined", "that wraps an int unnoticed, and the loop may never end"});
  }
}

void explain_rounding(const Rules& rules, const Question& q, const Growth& g, Rows& steps) {
  const std::string product = str_cat(g.formula.want, " * ", q.size);
  if (g.block.rounding == Rounding::product_overflows) {
    steps.push_back({"bytes", str_cat(product, " does not fit a ", rules.word_bits, "-bit word")});
    steps.push_back(
        g.outcome == Outcome::panic
            ? std::vector{str_cat("panic"), str_cat(rules.panic_text)}
            : std::vector{str_cat("undefined"), str_cat("the byte count wraps unnoticed")});
    return;
  }
  const Exact request = static_cast<Exact>(g.formula.want) * static_cast<Exact>(q.size);
  const Exact bytes = g.block.bytes;
  steps.push_back({"bytes", str_cat(product, " = ", request)});
  if (g.block.rounding == Rounding::size_class_with_header) {
    steps.push_back(
        {"header", str_cat("an array with pointers above ", rules.get_max_headerless_bytes(),
                           " bytes shares its block with an 8-byte malloc header: ",
                           request + malloc_header_size, " bytes")});
    steps.push_back({"size class", str_cat("the allocator's smallest block for that has ",
                                           bytes + malloc_header_size, " bytes, ", bytes,
                                           " of them after the header")});
  } else if (g.block.rounding == Rounding::size_class) {
    steps.push_back(
        {"size class", str_cat("the allocator's smallest block for that has ", bytes, " bytes")});
  } else if (g.block.rounding == Rounding::page) {
    steps.push_back(
        {"pages", str_cat("above ", largest_size_class, " bytes the allocator gives whole ",
                          page_size, "-byte pages: ", bytes, " bytes")});
  } else {
    steps.push_back(
        {"pages", "the next whole page would wrap the word, so the bytes stay as they are"});
  }
  if (g.outcome == Outcome::panic) {
    steps.push_back({"panic", str_cat("that is over the limit of ", rules.limit,
                                      " bytes: ", rules.panic_text)});
    return;
  }
  steps.push_back(
      {"capacity",
       str_cat("the slice gets all that fits: ", bytes, " / ", q.size, " = ", g.elements,
               g.cap < 0 ? str_cat(", which wraps an int to ", g.cap) : "")});
}

}  // namespace

std::string describe_input(const Question& q) {
  return str_cat("add ", q.add, " to len ", q.len, ", cap ", q.cap, ", with ", q.size,
                 "-byte elements", q.pointers ? " that hold pointers" : "");
}

Rows explain_append(const Rules& rules, const Question& q) {
  const Growth g = append(rules, q);
  const std::string needed =
      str_cat(q.len, " + ", q.add, " = ", static_cast<Exact>(q.len) + static_cast<Exact>(q.add));
  if (g.formula.branch == Branch::fits) {
    return {{"needed", str_cat(needed, ", which fits, so the capacity stays ", q.cap)}};
  }
  if (g.formula.branch == Branch::length_overflows) {
    return {{"needed", str_cat(needed, ", which does not fit an int")},
            {"panic", str_cat(rules.panic_text)}};
  }
  Rows steps{
      {"needed", str_cat(needed, ", which is more than cap ", q.cap, ", so the slice grows")}};
  if (g.formula.branch == Branch::zero_size) {
    steps.push_back(
        {"capacity", str_cat("zero-size elements take no memory, so it is exactly ", g.cap)});
    return steps;
  }
  explain_formula(rules, q, g, steps);
  if (g.formula.branch != Branch::loop_wraps) explain_rounding(rules, q, g, steps);
  return steps;
}

std::vector<std::string> build_input_row(const Question& question) {
  return {"question:", str_cat(to_string(question), "  (", describe_input(question), ')')};
}

void add_explanation_rows(Target target, const Question& question, Rows& rows) {
  std::string label = to_string(target) + ':';
  for (const auto& step : explain_append(rules_of(target), question))
    rows.push_back({std::exchange(label, ""), step[0] + ": " + step[1]});
}

}  // namespace growcheck
