#include "printed_capacities.hpp"

#include "../capacity/criteria.hpp"

namespace growcheck {

Question get_growth_input(Target target, const programs::ObservedGrowth& growth) {
  const bool has_32_bit_words = get_port(target.arch).word_bits == 32;
  return {has_32_bit_words ? growth.element_size_32 : growth.element_size_64, growth.has_pointers,
          growth.len, growth.cap, growth.add};
}

std::optional<std::string> PrintedCapacityChecker::check_growth(
    const programs::ObservedGrowth& growth) {
  const Feature form = growth.is_spread ? Feature::spread_capacity : Feature::listed_capacity;
  if (excluded_features_.intersects({Feature::capacity, form})) return std::nullopt;
  for (const auto& [level, lower] :
       {std::pair(Level::exact, Level::formula), std::pair(Level::formula, Level::amortized),
        std::pair(Level::amortized, Level::spec)}) {
    if (highest_level_ == level && find_violation(level, growth)) highest_level_ = lower;
  }
  const Question input = get_growth_input(target_, growth);
  if (is_excluded(excluded_kinds_, input, classify_input(rules_, input, append(rules_, input))))
    return std::nullopt;
  return find_violation(level_, growth);
}

std::optional<std::string> PrintedCapacityChecker::find_violation(
    Level level, const programs::ObservedGrowth& growth) const {
  const Question input = get_growth_input(target_, growth);
  const Growth gc = append(rules_, input);
  if (gc.outcome == Outcome::undefined) return std::nullopt;
  for (const Escape escape : {Escape::local, Escape::returned}) {
    if (growth.may_use_stack_buffer &&
        get_stack_buffer_cap(target_, escape, input) == growth.printed_capacity)
      return std::nullopt;
  }
  const ActualResult actual{{Outcome::capacity, growth.printed_capacity}};
  std::optional<std::string> expected;
  for (const Criterion criterion : criteria) {
    if (get_level(criterion) != level) continue;
    const AcceptedResults results = get_accepted_results(criterion, rules_, input, gc);
    if (results.includes(actual)) return std::nullopt;
    expected = results.format_expected(actual);
  }
  return expected;
}

}  // namespace growcheck
