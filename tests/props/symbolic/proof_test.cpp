#include <random>

#include <gtest/gtest.h>

#include <growcheck/model.hpp>
#include <growcheck/reference.hpp>

#include "props/symbolic/explore.hpp"
#include "props/symbolic/intervals.hpp"
#include "support/matchers.hpp"
#include "support/rapid.hpp"

namespace growcheck::test {
namespace {

TEST(Explorer, ExploresABranchWhoseFeasibilityIsUnknown) {
  int failing_paths = 0;
  const auto fails_on_one_input = [&](std::span<const Term> inputs) {
    if (inputs[0] != 123'456) return CaseResult::holds;
    ++failing_paths;
    return CaseResult::fails;
  };
  const Exploration result = explore_paths(1, fails_on_one_input, {.resource_limit = 1});
  EXPECT_EQ(failing_paths, 1);
  EXPECT_TRUE(result.failure || result.completion == Completion::resource_limit);
}

TEST(Explorer, DoesNotAssumeLoopTermination) {
  const auto count_to_input = [](std::span<const Term> inputs) {
    if (inputs[0] < 1'000'000) return CaseResult::discarded;
    for (Term n = 0; n < inputs[0];) n = n + 1;
    return CaseResult::holds;
  };
  const Exploration result = explore_paths(1, count_to_input);
  EXPECT_TRUE(contains(result.exception.value_or(""), "no bound"));
  EXPECT_EQ(result.failure, Exploration::Input{1'000'000});
}

/// Forks into one path for each number below 512.
CaseResult bisect_input(Term input, const std::function<bool(int)>& holds) {
  if (input >= 512) return CaseResult::discarded;
  int known = 0;
  for (int bit = 256; bit > 0; bit /= 2) known += input >= known + bit ? bit : 0;
  return holds(known) ? CaseResult::holds : CaseResult::fails;
}

TEST(Explorer, ExploresEachPathOnceOnAnyNumberOfThreads) {
  for (const unsigned threads : {1U, 3U}) {
    const auto hold_on_every_path = [](auto inputs) {
      return bisect_input(inputs[0], [](int) { return true; });
    };
    Exploration result = explore_paths(1, hold_on_every_path, {.threads = threads});
    EXPECT_EQ(result.path_count, 512U);
    EXPECT_EQ(std::set(result.witnesses.begin(), result.witnesses.end()).size(), 512U);

    const auto fails_on_three = [](auto inputs) {
      return bisect_input(inputs[0], [](int n) { return n != 201 && n != 202 && n != 500; });
    };
    result = explore_paths(1, fails_on_three, {.threads = threads});
    EXPECT_EQ(result.failure, Exploration::Input{201});
    EXPECT_FALSE(result.exception);
  }
}

TEST(Explorer, DetectsNondeterministicCode) {
  int runs = 0;
  const auto run_nondeterministic_code = [&](std::span<const Term> inputs) {
    return inputs[0] + ++runs < 10 ? CaseResult::holds : CaseResult::discarded;
  };
  EXPECT_TRUE(contains(explore_paths(1, run_nondeterministic_code).exception.value_or(""),
                       "more than its inputs"));
}

/// The operations of the model, on machine words or on terms.
template <class Int, class Number>
std::vector<Number> apply_operations(Int a, Int b) {
  using Uint = typename Int::Unsigned;
  std::vector<Number> results{(a + b).value(),
                              (a - b).value(),
                              (a * b).value(),
                              (Uint(a) * Uint(b)).value(),
                              Uint(a).value(),
                              Int(Uint(a) + Uint(b)).value(),
                              (Uint(a) - Uint(b)).value(),
                              a < b ? 1 : 0,
                              a == b ? 1 : 0,
                              a >= b ? 1 : 0};
  if (b > 0)
    results.insert(results.end(), {(a / b).value(), (a % b).value(), (Uint(a) / Uint(b)).value()});
  const auto product = multiply_checked(Uint(a), Uint(b));
  results.push_back(product ? Number(product->value()) : Number(-1));
  results.push_back(
      round_to_size_class(classes_go1_16, Uint(a) % (largest_size_class + 1)).value());
  return results;
}

/// The operands are symbolic inputs constrained to one value, which prevents constant folding.
template <class Rep>
void check_terms_match_words() {
  using Bits = std::make_unsigned_t<Rep>;
  const auto generate_operand = [] {
    const int shift = *rc::gen::resize(100, rc::gen::inRange<int>(0, 8 * sizeof(Rep)));
    const Bits edge =
        *rc::gen::element(Bits{0}, static_cast<Bits>(Bits{1} << shift),
                          static_cast<Bits>(~Bits{0} / 2), *rc::gen::arbitrary<Bits>());
    return static_cast<Bits>(edge + *rc::gen::element(~Bits{0}, Bits{0}, Bits{1}));
  };
  const Bits a = generate_operand();
  const Bits b = generate_operand();
  const auto expected = apply_operations<Word<Rep>, BigInt>(a, b);
  const auto compare_results = [&](std::span<const Term> values) {
    if (values[0] != a || values[1] != b) return CaseResult::discarded;
    const auto make_word = [](Term bits) { return TermWord<Rep>(TermWord<Bits>(bits)); };
    const auto is_equal = [](Term term, const BigInt& number) {
      return number < 0 ? term == static_cast<std::int64_t>(number)
                        : term == static_cast<std::uint64_t>(number);
    };
    const auto actual =
        apply_operations<TermWord<Rep>, Term>(make_word(values[0]), make_word(values[1]));
    return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(), is_equal)
               ? CaseResult::holds
               : CaseResult::fails;
  };
  const Exploration result = explore_paths(2, compare_results);
  RC_ASSERT(result.completion == Completion::complete);
  RC_ASSERT(!result.failure);
  RC_ASSERT(!result.witnesses.empty());
}

TEST(Terms, AgreeWith32BitWords) {
  EXPECT_TRUE(check_property(1, &check_terms_match_words<std::int32_t>));
}
TEST(Terms, AgreeWith64BitWords) {
  EXPECT_TRUE(check_property(1, &check_terms_match_words<std::int64_t>));
}

/// Calls `check(a, b, x, y)` for all intervals within -3..3, and all `x` in `a` and `y` in `b`.
void for_each_interval_pair(const auto& check) {
  std::vector<std::pair<Interval, int>> members;
  for (int low = -3; low <= 3; ++low) {
    for (int high = low; high <= 3; ++high) {
      for (int x = low; x <= high; ++x) members.emplace_back(Interval{low, high}, x);
    }
  }
  for (const auto& [a, x] : members) {
    for (const auto& [b, y] : members) check(a, b, x, y);
  }
}

bool is_in_interval(int x, const Interval& bounds) { return bounds.low <= x && x <= bounds.high; }

TEST(Intervals, ContainEveryResult) {
  using Operation = SymbolicContext::Operation;
  for_each_interval_pair([](const Interval& a, const Interval& b, int x, int y) {
    EXPECT_TRUE(is_in_interval(x + y, apply_to_intervals(Operation::sum, a, b)));
    EXPECT_TRUE(is_in_interval(x - y, apply_to_intervals(Operation::difference, a, b)));
    EXPECT_TRUE(is_in_interval(x * y, apply_to_intervals(Operation::product, a, b)));
    if (x < 0 || y < 1) return;
    EXPECT_TRUE(is_in_interval(x / y, apply_to_intervals(Operation::quotient, a, b)));
  });
}

TEST(Intervals, ComparisonsExcludeNoValue) {
  using Relation = SymbolicContext::Relation;
  for_each_interval_pair([](const Interval& a, const Interval& b, int x, int y) {
    for (const auto& [relation, outcome] :
         {std::pair(Relation::less, x < y), std::pair(Relation::equal, x == y)}) {
      EXPECT_EQ(compare_intervals(relation, a, b).value_or(outcome), outcome);
      const auto [new_a, new_b] = narrow_intervals(relation, outcome, a, b);
      EXPECT_TRUE(is_in_interval(x, new_a) && is_in_interval(y, new_b));
    }
  });
}

/// Runs the random code of `seed` on `x` and `y`, and returns a hash of its comparisons.
template <class Number>
unsigned run_random_code(unsigned seed, Number x, Number y) {
  std::minstd_rand random(seed);
  std::vector<Number> values{x, y};
  unsigned path_hash = 0;
  for (int step = 0; step < 16; ++step) {
    const Number a = values[random() % values.size()];
    const Number b = values[random() % values.size()];
    const int constant = static_cast<int>(random() % 12) + 1;
    const std::array<Number, 5> results{a + b, a - b, a - constant, a / constant, x * y};
    values.push_back(results.at(random() % results.size()));
    const bool outcome = random() % 4 == 0 ? values.back() == b : values.back() < constant;
    path_hash = 2 * path_hash + (outcome ? 1 : 0);
  }
  return path_hash;
}

TEST(Explorer, VisitsEveryPathThatEnumerationFinds) {
  constexpr int input_limit = 24;
  for (unsigned seed = 1; seed <= 12; ++seed) {
    std::set<unsigned> explored;
    const auto record_path = [&](std::span<const Term> in) {
      if (in[0] >= input_limit || in[1] >= input_limit) return CaseResult::discarded;
      explored.insert(run_random_code(seed, in[0], in[1]));
      return CaseResult::holds;
    };
    ASSERT_TRUE(explore_paths(2, record_path, {.threads = 1}).is_proved());
    for (int i = 0; i < input_limit * input_limit; ++i) {
      ASSERT_TRUE(explored.contains(run_random_code(seed, i / input_limit, i % input_limit)))
          << "seed " << seed << ", input " << i;
    }
  }
}

TEST(Explorer, TimeoutInterruptsASingleQuery) {
  // Factoring a 62-bit semiprime, with no limit on the query.
  const auto has_no_factors = [](std::span<const Term> inputs) {
    if (inputs[0] < 2 || inputs[1] < 2) return CaseResult::discarded;
    return inputs[0] * inputs[1] == 2'147'483'647ULL * 1'999'999'973 ? CaseResult::fails
                                                                     : CaseResult::holds;
  };
  const Exploration result = explore_paths(
      2, has_no_factors, {.resource_limit = UINT32_MAX, .timeout = std::chrono::milliseconds(50)});
  EXPECT_EQ(result.completion, Completion::timeout);
}

}  // namespace
}  // namespace growcheck::test
