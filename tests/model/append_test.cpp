#include <gtest/gtest.h>

#include <growcheck/model.hpp>

#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

constexpr std::int64_t max32 = INT32_MAX;
constexpr Target go1_8_386{go1(8), Arch::x86};
constexpr Target go1_18_386{go1(18), Arch::x86};

// Undefined behaviour is an error in a constant expression, so these also show that the overflows
// are well defined.
static_assert(append({go1(17)}, {8, false, 1024, 1024, 1}).cap == 1280);
static_assert(append({go1(18)}, {1, false, INT64_MAX, INT64_MAX, INT64_MAX}).outcome ==
              Outcome::panic);
static_assert(append({go1(18)}, {INT64_MAX, false, 0, INT64_MAX / 2, INT64_MAX - 1}).outcome ==
              Outcome::panic);
static_assert(append(go1_18_386, {1, false, 0, 0, max32}).cap == INT32_MIN);

TEST(Append, ReportsBranchAndRounding) {
  struct ExpectedGrowth {
    Target target;
    Question question;
    Branch branch;
    std::int64_t want;
    Rounding rounding;
    Answer answer;
  };
  using enum Outcome;
  const std::vector<ExpectedGrowth> test_cases{
      {{go1(18)}, {8, false, 1, 4, 3}, Branch::fits, 0, Rounding::none, {capacity, 4}},
      {go1_18_386,
       {0, false, max32, max32, 1},
       Branch::length_overflows,
       0,
       Rounding::none,
       {panic}},
      {{go1(18)}, {0, false, 4, 4, 1}, Branch::zero_size, 5, Rounding::none, {capacity, 5}},
      {{go1(18)}, {8, false, 2, 2, 3}, Branch::big_jump, 5, Rounding::size_class, {capacity, 6}},
      {{go1(17)},
       {8, false, 1023, 1023, 1},
       Branch::doubling,
       2046,
       Rounding::size_class,
       {capacity, 2048}},
      {{go1(18)}, {8, false, 4096, 4096, 1}, Branch::loop, 5312, Rounding::page, {capacity, 6144}},
      {{go1(22)},
       {16, true, 32, 32, 1},
       Branch::doubling,
       64,
       Rounding::size_class_with_header,
       {capacity, 71}},
      {go1_18_386,
       {1, false, 1024, 1073741823, 2147398976},
       Branch::fallback,
       2147400000,
       Rounding::page,
       {capacity, 2147401728}},
      {go1_18_386,
       {max32, false, 0, 0, 2},
       Branch::big_jump,
       2,
       Rounding::page_wraps,
       {capacity, 2}},
      {go1_18_386,
       {1073741832, false, 0, 0, 4},
       Branch::big_jump,
       4,
       Rounding::product_overflows,
       {panic}},
      {go1_8_386,
       {1073741832, false, 0, 0, 4},
       Branch::big_jump,
       4,
       Rounding::product_overflows,
       {undefined}},
      {go1_8_386,
       {1, false, 1024, 1073741823, 2147482622},
       Branch::loop_wraps,
       0,
       Rounding::none,
       {undefined}},
  };
  for (const ExpectedGrowth& expected : test_cases) {
    SCOPED_TRACE(to_string(expected.question));
    const Growth growth = append(expected.target, expected.question);
    EXPECT_EQ(growth.formula.branch, expected.branch);
    EXPECT_EQ(growth.formula.want, expected.want);
    EXPECT_EQ(growth.block.rounding, expected.rounding);
    EXPECT_EQ(growth.answer(), expected.answer);
  }
}

TEST(Append, RejectsInvalidInput) {
  const std::vector<std::pair<Question, std::string>> invalid_inputs{
      {{-1, false, 0, 0, 1}, "negative"},
      {{1, false, -1, 0, 1}, "negative"},
      {{1, false, 0, 0, -1}, "negative"},
      {{1, false, 2, 1, 1}, "len is greater than cap"},
      {{1, false, 0, max32 + 1, 1}, "32-bit int"},
      {{1, false, 0, 0, max32 + 1}, "32-bit int"},
      {{2 * max32 + 2, false, 0, 0, 1}, "32-bit word"},
      {{0, true, 0, 0, 1}, "multiple of the word"},
      {{6, true, 0, 0, 1}, "multiple of the word"},
  };
  for (const auto& bad : invalid_inputs) {
    EXPECT_TRUE(contains(get_error_message([&] { append(go1_18_386, bad.first); }), bad.second));
  }
}

TEST(Append, RejectsUnmodelledTarget) {
  const Release next = go1(newest_release.minor + 1);
  EXPECT_TRUE(contains(get_error_message([] { rules_of({go1(7)}); }), "go1.7 is not modelled"));
  EXPECT_TRUE(contains(get_error_message([&] { rules_of({next}); }), "is not modelled"));
  EXPECT_TRUE(contains(get_error_message([] {
                         rules_of({go1(10), Arch::wasm});
                       }),
                       "added in go1.11"));
}

}  // namespace
}  // namespace growcheck::test
