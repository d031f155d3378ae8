#include "test_cases.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <tuple>

#include "../../property/generators.hpp"

namespace growcheck {
namespace {

using Value = std::uint64_t;

Value get_needed_length(const Question& input) {
  return static_cast<Value>(input.len) + static_cast<Value>(input.add);
}

/// Returns the size of `count` elements, each of at least one byte. Saturates on overflow.
Value get_byte_count(Value count, const Question& input) {
  const Word<Value> size = std::max<std::int64_t>(input.size, 1);
  return multiply_checked(Word<Value>(count), size).value_or(~Value{0}).value();
}

inline Value get_min_array_bytes(const Question& input) {
  return get_byte_count(
      std::max({get_needed_length(input), static_cast<Value>(input.cap), Value{1}}), input);
}

/// Calls `visit` with `plan.cases` random inputs. Stops early if `plan` rejects nearly all inputs.
void generate_random_cases(const Rules& rules, const Plan& plan, const Visitor& visit) {
  constexpr Value max_consecutive_rejections = 10'000;
  const Space space(all_appends, rules);
  rc::Random random(plan.seed);
  std::set<std::int64_t> sizes;
  const auto admit_size = [&](std::int64_t size) {
    if (plan.max_element_sizes && sizes.size() < *plan.max_element_sizes) sizes.insert(size);
    return !plan.max_element_sizes || sizes.contains(size);
  };
  for (Value case_count = 0, rejection_count = 0;
       case_count < plan.cases && rejection_count < max_consecutive_rejections;) {
    const Question input =
        convert_to_question(space, draw_point(rules, space, random, plan.max_bytes));
    if (plan.allows(rules, input) && admit_size(input.size)) {
      visit(input);
      ++case_count;
      rejection_count = 0;
    } else {
      ++rejection_count;
    }
  }
}

}  // namespace

std::vector<std::string> get_kind_names(Kinds kinds) {
  std::vector<std::string> names;
  for (const auto& [kind, name] : kind_names) {
    if (has_kind(kinds, kind)) names.emplace_back(name);
  }
  return names;
}

// An input on which gc does not allocate has a single kind. Otherwise an implementation could skip
// every growth with pointers, and still cover that kind with inputs that fit.
Kinds classify_input(const Rules& rules, const Question& input, const Growth& growth) {
  const Branch branch = growth.formula.branch;
  if (branch == Branch::fits) return only(Kind::fits);
  if (branch == Branch::zero_size) return only(Kind::zero_size);
  if (growth.outcome != Outcome::capacity || growth.cap < 0 || branch == Branch::fallback ||
      input.cap >= rules.get_doubling_overflow_cap() ||
      growth.block.rounding == Rounding::page_wraps) {
    return only(Kind::overflow);
  }
  return only(branch == Branch::big_jump   ? Kind::big_jump
              : branch == Branch::doubling ? Kind::doubling
                                           : Kind::loop) |
         only(growth.block.rounding == Rounding::page ? Kind::page : Kind::size_class) |
         (input.pointers ? only(Kind::pointers) : Kinds());
}

bool is_excluded(Kinds excluded, const Question& input, Kinds kinds) {
  return (kinds & excluded).any() || (input.size == 0 && has_kind(excluded, Kind::zero_size)) ||
         (input.pointers && has_kind(excluded, Kind::pointers));
}

Value get_array_bytes(const Question& input, const Growth& growth) {
  return std::max(get_min_array_bytes(input), get_byte_count(growth.elements, input));
}

Plan Plan::remove_size_limit() const {
  Plan plan = *this;
  plan.max_bytes.reset();
  plan.cases = std::min<Value>(cases, 100'000);
  return plan;
}

bool Plan::allows(const Rules& rules, const Question& input) const {
  if (find_validation_error(input, rules.word_bits) || (brief && !is_brief_element(rules, input)))
    return false;
  const Growth growth = append(rules, input);
  if (growth.outcome == Outcome::undefined ||
      is_excluded(excluded, input, classify_input(rules, input, growth)))
    return false;
  if (!max_bytes) return true;
  if (get_byte_count(std::max<Value>(static_cast<Value>(input.cap), 1), input) > *max_bytes)
    return false;
  if (growth.outcome == Outcome::capacity) return get_array_bytes(input, growth) <= *max_bytes;
  // The appended slice must not be allocated either: the element size is 0, or `make` panics.
  return overflow &&
         (input.size == 0 || get_byte_count(static_cast<Value>(input.add), input) > rules.limit);
}

bool SmallestFirst::operator()(const Question& a, const Question& b) const {
  const auto get_sort_key = [](const Question& input) {
    return std::tuple(input.size, input.pointers, input.cap, get_needed_length(input), input.add);
  };
  const std::pair byte_counts(get_min_array_bytes(a), get_min_array_bytes(b));
  return byte_counts.first == byte_counts.second ? get_sort_key(a) < get_sort_key(b)
                                                 : byte_counts.first < byte_counts.second;
}

std::vector<Question> sort_and_deduplicate(std::vector<Question> inputs) {
  std::ranges::sort(inputs, is_smaller);
  inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
  return inputs;
}

std::vector<Question> generate_boundary_cases(const Rules& rules, const Plan& plan) {
  std::vector<Question> inputs;
  inputs.reserve(plan.brief ? 0 : 130'000);  // Reallocation would double the peak memory.
  for_each_boundary(rules, plan, [&](const Question& input) { inputs.push_back(input); });
  if (inputs.empty()) throw std::invalid_argument("these options leave no test case");
  return sort_and_deduplicate(std::move(inputs));
}

void for_each_test_case(const Rules& rules, const Plan& plan, const Visitor& visit) {
  for (const Question& input : generate_boundary_cases(rules, plan)) visit(input);
  generate_random_cases(rules, plan, visit);
}

std::vector<Question> filter_test_cases(const Rules& rules, const Plan& plan,
                                        const std::function<bool(const Question&)>& predicate) {
  std::vector<Question> inputs;
  const Visitor collect_input = [&](const Question& input) {
    if (predicate(input)) inputs.push_back(input);
  };
  for_each_boundary(rules, plan, collect_input);
  generate_random_cases(rules, plan, collect_input);
  return sort_and_deduplicate(std::move(inputs));
}

std::vector<Question> generate_shrink_candidates(const Rules& rules, const Plan& plan,
                                                 const Question& input) {
  const Space space(all_appends, rules);
  std::vector<Question> candidates;
  for (const Point& point : generate_smaller_points(rules, space, convert_to_point(space, input),
                                                    get_min_array_bytes(input))) {
    const Question candidate = convert_to_question(space, point);
    if (is_smaller(candidate, input) && plan.allows(rules, candidate))
      candidates.push_back(candidate);
  }
  return candidates;
}

}  // namespace growcheck
