#include "result_checker.hpp"

#include <algorithm>

#include "../../util/text.hpp"

namespace growcheck {

void Mismatches::extend_extent(const Question& input, const Growth& gc, Kinds kinds) {
  constexpr std::size_t max_size_count = 4000;
  for (const auto& [kind, name] : kind_names)
    extent.by_kind[kind] += has_kind(kinds, kind) ? 1U : 0U;
  std::set<std::int64_t>& sizes = extent.element_sizes;
  sizes.insert(input.size);
  if (sizes.size() > max_size_count) sizes.erase(std::prev(sizes.end()));
  if (has_kind(kinds, Kind::overflow) || input.size == 0) return;
  extent.min_bytes = std::min(extent.min_bytes, get_array_bytes(input, gc));
  extent.max_bytes = std::max(extent.max_bytes, get_array_bytes(input, gc));
}

void set_verdict(Report& report, const Mismatches& mismatches) {
  report.mismatches = mismatches.count;
  report.extent = mismatches.extent;
  report.counterexample = mismatches.smallest;
  if (mismatches.smallest) {
    report.verdict = Conformance::differs;
    return;
  }
  report.problem = report.coverage.problem;
  report.verdict = report.problem ? Conformance::broken : Conformance::conforms;
}

void CapacitySequence::record_result(const Question& input, const ActualResult& result) {
  if (input != make_input(input.cap) || input.cap > max_capacity) return;
  next_capacity_.emplace(input.cap, result.answer.cap);
  while (next_capacity_.contains(last_capacity_) && next_capacity_[last_capacity_] > last_capacity_)
    last_capacity_ = next_capacity_[last_capacity_];
}

std::vector<std::int64_t> CapacitySequence::get_capacities() const {
  std::vector<std::int64_t> capacities;
  for (std::int64_t cap = 0; cap != last_capacity_;)
    capacities.push_back(cap = next_capacity_.at(cap));
  return capacities;
}

std::optional<Question> CapacitySequence::get_next_input(std::int64_t offset) const {
  if (last_capacity_ > max_capacity - offset || next_capacity_.contains(last_capacity_))
    return std::nullopt;
  return make_input(last_capacity_ + offset);
}

void ResultChecker::record_result(const TestVector& row) {
  if (row.target != target_ || report_.targets.empty()) {
    target_ = row.target;
    rules_ = rules_of(target_);
    report_.targets.insert(target_);
    diagnosis_.reset();
    if (report_.targets.size() == 1) diagnosis_.emplace(target_);
  }
  const Growth gc = append(rules_, row.question);
  if (gc.outcome == Outcome::undefined) {
    ++report_.undefined_in_gc;
    return;
  }
  const Kinds kinds = classify_input(rules_, row.question, gc);
  if (is_excluded(excluded_, row.question, kinds)) {
    ++report_.excluded_count;
    return;
  }
  coverage_.count_input(rules_, row.question, gc, row.actual.is_skipped());
  if (violates_spec(gc) && !row.actual.is_skipped()) ++report_.illegal_in_gc;
  has_successful_growth_ |= row.actual.answer.outcome == Outcome::capacity &&
                            row.question.size > 0 && !has_kind(kinds, Kind::fits);
  check_result(row, gc, kinds);
}

void ResultChecker::record_uncounted_result(const TestVector& row) {
  check_result(row, append(rules_, row.question), {});
}

void ResultChecker::check_result(const TestVector& row, const Growth& gc,
                                 std::optional<Kinds> counted_as) {
  sequence_.record_result(row.question, row.actual);
  if (row.actual.is_skipped()) return;
  if (diagnosis_) diagnosis_->record_result(row.question, row.actual);
  for (const Criterion criterion : criteria) {
    if (criterion != Criterion::unrounded_formula && row.actual.equals(gc.answer())) continue;
    const bool accepts_any_release =
        criterion == Criterion::spec || criterion == Criterion::amortized;
    if (accepts_any_release && is_known_gc_bug(row)) continue;
    AcceptedResults accepted = get_accepted_results(criterion, rules_, row.question, gc);
    if (criterion == Criterion::amortized && gc.outcome == Outcome::capacity &&
        small_steps_.detect_linear_growth(rules_, row)) {
      accepted.low = SmallStepDetector::get_min_geometric_capacity(row.question.cap);
    }
    if (accepted.includes(row.actual)) continue;
    Mismatches& mismatches = mismatches_.at(static_cast<std::size_t>(criterion));
    if (counted_as) ++mismatches.count;
    if (counted_as && get_level(criterion) == level_)
      mismatches.extend_extent(row.question, gc, *counted_as);
    mismatches.update_smallest(row, gc, [&] { return accepted.format_expected(row.actual); });
  }
}

// For `formula`, returns the one of its two criteria that has fewer mismatches.
const Mismatches& ResultChecker::get_mismatches_at(Level level) const {
  const auto get_mismatches = [&](Criterion criterion) -> const Mismatches& {
    return mismatches_.at(static_cast<std::size_t>(criterion));
  };
  if (level != Level::formula)
    return get_mismatches(*std::ranges::find(criteria, level, get_level));
  const Mismatches& rounded = get_mismatches(Criterion::rounded_formula);
  const Mismatches& unrounded = get_mismatches(Criterion::unrounded_formula);
  return unrounded.count < rounded.count ? unrounded : rounded;
}

// The user chooses the rows of a file, so a file needs the minimum coverage only if some of its
// rows were discarded.
void ResultChecker::check_min_coverage() {
  constexpr std::uint64_t min_growth_count = 32;
  Coverage& coverage = report_.coverage;
  const CaseCounts& counts = report_.counts;
  if (!is_generated_ && counts.discarded == 0) return;
  const std::uint64_t required_count =
      is_generated_ ? min_growth_count
                    : std::clamp<std::uint64_t>(counts.get_total() / 100, 1, min_growth_count);
  if (coverage.problem || coverage.growth_count >= required_count) return;
  coverage.problem =
      str_cat("insufficient coverage: ", coverage.growth_count,
              " results are of appends that allocate, and a pass needs ", required_count, " (",
              report_.excluded_count, " test cases were excluded and ", coverage.all.skipped,
              " skipped); exclude fewer kinds, skip fewer inputs, or allow larger arrays");
}

void ResultChecker::set_highest_levels() {
  std::string& explanation = report_.level_explanation;
  for (const auto& [level, name] : level_names) {
    if (const auto& mismatch = get_mismatches_at(level).smallest) {
      explanation +=
          str_cat("Level ", name, " is missed: `", to_string(mismatch->question), "` gives ",
                  to_string(mismatch->actual), ", where that level needs ", mismatch->expected,
                  level == Level::amortized ? ", among other steps of less than 5%.\n" : ".\n");
      return;
    }
    report_.highest_level_agreed = level;
    if (!explanation.empty()) continue;
    if (const auto gap = find_coverage_gap(level, report_.coverage, origin_)) {
      explanation = str_cat("Level ", name, " is not shown: ", *gap, ".\n");
    } else {
      report_.highest_level_met = level;
    }
  }
}

Report ResultChecker::build_report() {
  report_.level = level_;
  report_.excluded = excluded_;
  report_.coverage = coverage_.get_coverage();
  const SkipCount& all = report_.coverage.all;
  report_.counts = {.passed = all.get_result_count() - get_mismatches().count,
                    .failed = get_mismatches().count,
                    .discarded = all.skipped + report_.excluded_count + report_.undefined_in_gc};
  check_min_coverage();
  set_verdict(report_, get_mismatches());
  set_highest_levels();
  // An implementation that never grows a slice has no growth rule to diagnose.
  if (report_.verdict == Conformance::differs && diagnosis_ && has_successful_growth_) {
    report_.diagnosis = diagnosis_->describe_best_hypothesis();
    report_.capacities = sequence_.get_capacities();
  }
  return report_;
}

}  // namespace growcheck
