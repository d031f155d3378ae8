#include "criteria.hpp"

#include <algorithm>

#include "../../util/target_names.hpp"
#include "../../util/text.hpp"

namespace growcheck {

bool AcceptedResults::includes(const ActualResult& actual) const {
  if (actual.equals(gc) || (panic && actual.equals({Outcome::panic}))) return true;
  const std::int64_t cap = actual.answer.cap;
  return actual.equals({Outcome::capacity, cap}) && low <= cap && cap <= high;
}

std::string AcceptedResults::format_expected(const ActualResult& actual) const {
  if (low > high) return to_string(ActualResult{gc});
  const bool exceeds_int = actual.answer.cap > high || (!actual.invalid_text.empty() &&
                                                        actual.answer.outcome == Outcome::capacity);
  return str_cat("at least ", low, exceeds_int ? str_cat(" and at most ", high) : "",
                 panic ? ", or panic" : "");
}

AcceptedResults get_accepted_results(Criterion criterion, const Rules& rules, const Question& input,
                                     const Growth& gc) {
  const AcceptedResults only_gc{.gc = gc.answer()};
  if (gc.formula.branch == Branch::fits || gc.formula.branch == Branch::length_overflows)
    return only_gc;

  // The specification has no array size limit, so a legal capacity passes where gc panics.
  const AcceptedResults legal_or_panic{true, input.len + input.add, rules.get_max_int(),
                                       gc.answer()};
  if (violates_spec(gc)) return legal_or_panic;
  if (criterion == Criterion::exact) return only_gc;
  if (gc.outcome == Outcome::panic) return legal_or_panic;
  if (criterion == Criterion::rounded_formula) return only_gc;
  if (criterion == Criterion::unrounded_formula)
    return {.gc = {Outcome::capacity, gc.formula.want}};
  return {input.size > 0 && get_array_bytes(input, gc) > max_probe_bytes, input.len + input.add,
          rules.get_max_int(), gc.answer()};
}

bool is_known_gc_bug(const TestVector& row) {
  if (row.actual.answer.outcome != Outcome::undefined && row.actual.answer.cap >= 0) return false;
  const std::vector<Release> releases = get_releases(row.target.arch);
  return std::any_of(releases.begin(), releases.end(), [&](Release release) {
    return row.actual.equals(append({release, row.target.arch}, row.question).answer());
  });
}

bool SmallStepDetector::detect_linear_growth(const Rules& rules, const TestVector& row) {
  const Question& input = row.question;
  const std::int64_t new_cap = row.actual.answer.cap;
  // Zero-size elements are not copied, and near the maximum int a larger step would overflow.
  if (input.size == 0 || input.len != input.cap ||
      input.cap >= rules.get_doubling_overflow_cap() / 4)
    return false;
  if (new_cap <= input.cap || new_cap >= get_min_geometric_capacity(input.cap)) return false;

  const auto has_step_in = [&](std::int64_t begin, std::int64_t end) {
    return small_steps_.lower_bound({input.size, input.pointers, begin}) !=
           small_steps_.lower_bound({input.size, input.pointers, end});
  };
  if (has_step_in(new_cap - new_cap / 21 + 1, new_cap) ||
      has_step_in(new_cap + 1, get_min_geometric_capacity(new_cap))) {
    return true;
  }
  constexpr std::size_t max_step_count = 100'000;
  if (small_steps_.size() < max_step_count)
    small_steps_.emplace(input.size, input.pointers, new_cap);
  return false;
}

std::optional<std::string> find_coverage_gap(Level level, const Coverage& coverage,
                                             const VectorMetadata& origin) {
  constexpr std::uint64_t min_bytes = std::uint64_t{2} * largest_size_class;
  if (coverage.problem) return coverage.problem;
  if (!origin.is_complete_plan) return "the file has no checksum to show that it is complete";
  Kinds missing_kinds;
  for (const auto& [kind, name] : kind_names) {
    if (coverage.by_kind[kind].get_result_count() == 0) missing_kinds |= only(kind);
  }
  if (level != Level::exact) missing_kinds &= ~only(Kind::pointers);
  if (missing_kinds.any())
    return str_cat("no test case of the kind ", join(get_kind_names(missing_kinds), ", "),
                   " has a result");
  if (coverage.bounds.bytes < min_bytes)
    return str_cat("the results do not reach arrays of ", format_bytes(min_bytes));
  if (!coverage.bounds.length_overflow) return "no test case whose length overflows has a result";
  if (level != Level::exact) return std::nullopt;
  if (coverage.bounds.overflow != OverflowCoverage::all)
    return "some test cases of the kind overflow have no result";
  if (coverage.has_size_skips)
    return str_cat("some arrays above ", format_bytes(coverage.bounds.bytes), " have no result");
  return std::nullopt;
}

}  // namespace growcheck
