#include <thread>

#include <gtest/gtest.h>

#include <growcheck/props.hpp>

#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

using std::int64_t;

NativeFormula make_formula_with_threshold(int64_t threshold) {
  return [=](int64_t /*len*/, int64_t cap, int64_t needed) {
    if (cap > INT64_MAX / 2) return needed;
    return std::max(needed, cap < threshold ? cap + cap / 2 : cap + cap / 4);
  };
}

/// Returns the cell of `rule` for the property `name`.
Cell verify_on_rule(std::string_view name, const Rule& rule, const Settings& settings = {}) {
  return compare(rule, settings, {&find_property(name)}).at(1);
}

uint64_t get_first_input(const Cell& cell) {
  return cell.finding.counterexample.value().inputs.at(0).second;
}

TEST(NativeFormula, DiscontinuityIsFoundAtAnyCapacity) {
  for (const int64_t threshold : {777L, 100'000L, 1L << 20, 3'000'000L, 987'654'321'987L}) {
    const Cell cell = verify_on_rule("monotonic", proposal(make_formula_with_threshold(threshold)));
    EXPECT_EQ(get_first_input(cell), threshold - 1);
    EXPECT_TRUE(cell.is_worse);
    EXPECT_FALSE(cell.is_as_expected());
  }
}

TEST(NativeFormula, SingleWrongResultIsFound) {
  const NativeFormula wrong_at_one_input = [](int64_t /*len*/, int64_t cap, int64_t needed) {
    return cap == 654'321 ? cap : needed;
  };
  EXPECT_EQ(get_first_input(verify_on_rule("covers-needed", proposal(wrong_at_one_input))),
            654'321U);
}

TEST(NativeFormula, ExceptionIsInconclusive) {
  const NativeFormula throwing = [](int64_t, int64_t cap, int64_t needed) {
    if (cap >= 1000) throw std::runtime_error("not written yet");
    return needed;
  };
  const Cell cell = verify_on_rule("covers-needed", proposal(throwing));
  EXPECT_EQ(cell.finding.verdict, Verdict::inconclusive);
  EXPECT_TRUE(contains(cell.finding.note, "cap=1000 needed=1001 len=0"));
  EXPECT_TRUE(contains(cell.finding.note, "not written yet"));
  EXPECT_ANY_THROW(verify(NativeFormula()));
}

TEST(NativeFormula, HangIsReportedWithItsInput) {
  const NativeFormula hanging = [](int64_t, int64_t cap, int64_t needed) {
    if (cap == 4321) std::this_thread::sleep_for(std::chrono::hours(1));
    return needed;
  };
  const std::vector<Cell> cells = compare(
      proposal(hanging), {}, {&find_property("monotonic"), &find_property("covers-needed")});
  EXPECT_TRUE(contains(format_cell_report(cells.at(1)), "monotonic on proposal: inconclusive"));
  EXPECT_TRUE(contains(format_cell_report(cells.at(1)),
                       "did not return for len=4321 cap=4321 needed=4322"));
  EXPECT_EQ(cells.at(3).finding.verdict, Verdict::inconclusive);
}

TEST(Proposal, InfiniteLoopIsReportedWithItsInput) {
  const auto double_without_overflow_check = [](auto in) {
    auto want = std::max(in.cap, decltype(in.cap)(1));
    while (want < in.needed) want <<= 1;
    return want;
  };
  const Cell cell = verify_on_rule("covers-needed", proposal(double_without_overflow_check));
  EXPECT_EQ(cell.finding.verdict, Verdict::inconclusive);
  EXPECT_TRUE(contains(cell.finding.note, "cap=0 needed=4611686018427387905 len=0"));
  EXPECT_TRUE(contains(cell.finding.note, "a loop does not terminate"));
}

TEST(Proposal, DivisionByZeroRefutes) {
  const Rule rule = proposal([](auto in) { return in.needed + 0 / (in.cap - 300); });
  const Cell cell = verify_on_rule("covers-needed", rule);
  EXPECT_EQ(get_first_input(cell), 300U);
  EXPECT_TRUE(contains(format_cell_report(cell), "division by zero"));
}

TEST(Proposal, UsesTheIntWidthRoundingAndLimitsOfItsRelease) {
  const auto triple_needed_length = [](auto in) { return 3 * in.needed; };
  const Rule rule = proposal(triple_needed_length, {go1(18), Arch::x86});
  EXPECT_EQ(rule.compute_formula(0, 0, 1 << 30).want, -(1 << 30));
  EXPECT_EQ(rule.compute_answer({.size = 8, .add = 3}).cap, 10);
  EXPECT_EQ(rule.compute_answer({.size = 1 << 30, .add = 2}).outcome, Outcome::panic);
  const Rule wide = proposal([](auto in) { return in.cap + INT64_MAX; }, rule.target);
  EXPECT_TRUE(contains(get_error_message([&] { wide.compute_formula(0, 0, 1); }), "does not fit"));
}

TEST(Proposal, HasAColumnBesideItsBaseRelease) {
  const Settings few_cases{.cases = 1000};
  const auto return_needed_length = [](auto in) { return in.needed; };
  const std::string table =
      to_table(compare(proposal(return_needed_length, {go1(17)}), few_cases), few_cases);
  EXPECT_TRUE(contains(table, "go1.17             proposal\n"));
  EXPECT_TRUE(contains(table, "proposal: cap=2 needed=3 len=0: f(2, 3, len 0) = 3; go1.17 has"));
  EXPECT_TRUE(
      contains(table, "holds (sampled)    refuted (sampled) ! worse\n    Before rounding, n"));
  EXPECT_TRUE(contains(table, "refuted (sampled)  holds (sampled) better\n    While 2*cap fits"));
}

TEST(Proposal, CanUseMasksAndStandardFunctions) {
  const Rule aligned =
      proposal([](auto in) { return (max(in.needed, 10) + 3) & ~3; }, {go1(18), Arch::x86});
  EXPECT_EQ(aligned.compute_formula(0, 0, 1).want, 12);
  EXPECT_EQ(aligned.compute_formula(0, 0, 101).want, 104);
  EXPECT_EQ(aligned.compute_formula(0, 0, INT32_MAX).want, INT32_MIN);
  const Rule power_of_two_rule = proposal([](auto in) { return bit_ceil(in.needed); });
  EXPECT_EQ(power_of_two_rule.compute_formula(0, 0, 1025).want, 2048);
  EXPECT_EQ(power_of_two_rule.compute_formula(0, 0, INT64_MAX).want, INT64_MIN);
}

TEST(Proposal, InheritsNotApplicableFromItsReleaseUnlessItIsRefuted) {
  const auto verify_formula = [](auto formula) {
    return verify_on_rule("buffer-holds-elements", proposal(formula, {go1(24)}));
  };
  EXPECT_EQ(verify_formula([](auto in) { return in.needed; }).finding.verdict,
            Verdict::not_applicable);
  EXPECT_TRUE(verify_formula([](auto in) { return in.needed / (in.cap - 3); }).is_worse);
}

TEST(Proposal, SummaryShowsEveryRowThatDiffersFromTheRelease) {
  const auto return_needed_length = [](auto in) { return in.needed; };
  const std::string summary =
      format_summary(compare(proposal(return_needed_length), {.cases = 1000}));
  EXPECT_TRUE(contains(summary, "\nsame-formula "));
  EXPECT_TRUE(contains(summary, "\ncopies-linear "));       // Worse.
  EXPECT_TRUE(contains(summary, "\nfactor-at-most-two "));  // Better.
  EXPECT_FALSE(contains(summary, "rounding-covers"));
}

TEST(Proposal, CostsCoverEachOrderOfMagnitude) {
  const auto get_costs = [](int minimum) {
    const Rule rule = unrounded_proposal([=](auto in) { return max(2 * in.cap, minimum); });
    return compute_costs_by_magnitude(rule, {.element = {.size = 8}});
  };
  const std::vector<Costs> costs = get_costs(1);
  ASSERT_EQ(costs.size(), 9U);
  EXPECT_EQ(costs.back().max_length, 1'000'000'000);
  EXPECT_NEAR(costs.back().max_copies_per_element, 2, 1e-6);
  EXPECT_NEAR(costs.back().max_unused, 0.5, 1e-6);
  EXPECT_DOUBLE_EQ(costs.front().max_copies_per_element, 15.0 / 9);
  EXPECT_DOUBLE_EQ(get_costs(4).front().max_copies_per_element, 12.0 / 9);
}

}  // namespace
}  // namespace growcheck::test
