// Levels, skips, coverage and the large-input probe, on in-process implementations.
#include <bit>

#include <gtest/gtest.h>

#include <growcheck/gtest.hpp>
#include <growcheck/props.hpp>

#include "support/matchers.hpp"
#include "support/mutants.hpp"

namespace growcheck::test {
namespace {

using Wide = Mutant::Wide;

constexpr Target go1_18{go1(18)};
constexpr Target go1_18_386{go1(18), Arch::x86};

const Plan cli_default_plan{
    .max_bytes = 1U << 20U, .cases = 0, .brief = true, .probes_large_inputs = true};

Answer append_like_gc(const Question& input) { return append(go1_18, input).answer(); }

/// Wraps `implementation` so that it calls `fail` for an array above `max_bytes`.
auto limit_memory(const auto& implementation, Wide max_bytes, const std::function<Answer()>& fail) {
  return [=](const Question& input) {
    const bool allocates = append_like_gc(input).outcome == Outcome::capacity;
    return allocates &&
                   std::max(Wide{input.cap}, Wide{input.len} + input.add) * input.size > max_bytes
               ? fail()
               : implementation(input);
  };
}

Answer throw_bad_alloc() { throw std::bad_alloc(); }
Answer throw_logic_error() { throw std::logic_error("assertion failed"); }
Answer return_skip() { return {Outcome::skip}; }
Answer return_panic() { return {Outcome::panic}; }

/// Returns gc's append with `replacement` called on the inputs that satisfy `predicate`.
auto replace_where(const std::function<bool(const Question&)>& predicate,
                   const std::function<Answer()>& replacement) {
  return [=](const Question& input) {
    return predicate(input) ? replacement() : append_like_gc(input);
  };
}

bool overflows_length(const Question& input) { return input.add > INT64_MAX - input.len; }

Mutant make_unrounded_mutant(std::function<Wide(Wide, Wide, Wide)> custom_formula = {}) {
  Mutant mutant(go1_18);
  mutant.custom_formula = std::move(custom_formula);
  mutant.rounding = [](Wide want) { return want; };
  return mutant;
}

void expect_highest_level(const auto& implementation, std::optional<Level> highest) {
  for (const Level level : {Level::spec, Level::amortized, Level::formula, Level::exact}) {
    const Report report = check(go1_18, implementation, {.cases = 1000, .brief = true}, level);
    EXPECT_EQ(report.highest_level_met, highest) << to_string(report);
    EXPECT_EQ(report.verdict, level <= highest ? Conformance::conforms : Conformance::differs);
  }
}

TEST(Levels, ExactMatchesGc) { expect_highest_level(append_like_gc, Level::exact); }

TEST(Levels, FormulaAllowsNoRounding) {
  expect_highest_level(make_unrounded_mutant(), Level::formula);
}

TEST(Levels, FormulaRejectsInconsistentRounding) {
  const auto append_with_mixed_rounding = [plain = make_unrounded_mutant()](const Question& input) {
    return input.size == 8 ? plain(input) : append_like_gc(input);
  };
  expect_highest_level(append_with_mixed_rounding, Level::amortized);
}

TEST(Levels, AmortizedRequiresGeometricGrowth) {
  const auto make_geometric_mutant = [](int divisor) {
    return make_unrounded_mutant([=](Wide, Wide cap, Wide needed) {
      return cap >> 61U != 0 ? needed : std::max(needed, cap + cap / divisor);
    });
  };
  expect_highest_level(make_geometric_mutant(20), Level::amortized);
  expect_highest_level(make_geometric_mutant(22), Level::spec);
  expect_highest_level(make_unrounded_mutant([](Wide, Wide, Wide needed) {
                         const Wide power = std::bit_ceil(static_cast<std::uint64_t>(needed));
                         return power > INT64_MAX ? needed : power;
                       }),
                       Level::amortized);
}

TEST(Levels, ConstantStepsFailAmortizedOnAnAllocator) {
  for (const Wide step : {1, 128 << 10, 1'000'000, 1 << 20}) {
    const Mutant adding = make_unrounded_mutant(
        [=](Wide, Wide cap, Wide needed) { return std::max(needed, cap + step); });
    const Mutant rounding =
        make_unrounded_mutant([=](Wide, Wide, Wide needed) { return (needed / step + 1) * step; });
    for (const Mutant& mutant : {adding, rounding}) {
      const Report report = check(go1_18, limit_memory(mutant, 1 << 27, throw_bad_alloc),
                                  cli_default_plan, Level::amortized);
      EXPECT_EQ(report.verdict, Conformance::differs);
      EXPECT_EQ(report.highest_level_met, Level::spec) << to_string(report);
    }
  }
}

TEST(Levels, EveryReleaseMeetsAmortizedAgainstEveryOther) {
  for (const Arch arch : {Arch::amd64, Arch::x86}) {
    for (const int expected : {8, 15, 17, 18, 22}) {
      for (const int actual : {8, 10, 17, 22}) {
        const auto append_like_release = [&](const Question& input) {
          return append({go1(actual), arch}, input).answer();
        };
        const Report report = check({go1(expected), arch}, append_like_release,
                                    {.cases = 2000, .brief = true}, Level::amortized);
        EXPECT_GE(report.highest_level_met, Level::amortized) << actual << to_string(report);
      }
    }
  }
}

TEST(Levels, EachLevelRequiresMinimumCoverage) {
  const auto get_level_met = [](const auto& implementation, const Plan& plan) {
    const Report report = check(go1_18, implementation, plan);
    EXPECT_EQ(report.verdict, Conformance::conforms);
    EXPECT_EQ(report.highest_level_agreed, Level::exact);
    return report.highest_level_met;
  };
  EXPECT_EQ(get_level_met(append_like_gc, {.max_bytes = 1U << 20U, .brief = true}), std::nullopt);
  EXPECT_EQ(get_level_met(append_like_gc, {.max_bytes = 512, .overflow = true}), std::nullopt);
  EXPECT_EQ(get_level_met(append_like_gc, {.excluded = only(Kind::pointers), .brief = true}),
            Level::formula);
  const auto skip_size_limit_panics = [](const Question& input) {
    return input.size > 0 && append_like_gc(input).outcome == Outcome::panic
               ? Answer{Outcome::skip}
               : append_like_gc(input);
  };
  EXPECT_EQ(get_level_met(skip_size_limit_panics,
                          {.max_bytes = 1U << 20U, .overflow = true, .brief = true}),
            Level::formula);
}

TEST(LargeInputProbe, OutOfMemoryAbove64MiBIsSkippedAndPreventsExact) {
  for (const auto fail : {throw_bad_alloc, return_skip, return_panic}) {
    const Report report =
        check(go1_18, limit_memory(append_like_gc, 1 << 27, fail), cli_default_plan);
    EXPECT_EQ(report.verdict, Conformance::conforms) << to_string(report);
    EXPECT_EQ(report.highest_level_met, Level::formula);
    EXPECT_EQ(report.coverage.bounds.bytes, 64U << 20U);
    EXPECT_GT(report.counts.discarded, 0U);
  }
  const Report report = check(go1_18, append_like_gc, cli_default_plan);
  EXPECT_EQ(report.coverage.bounds.bytes, limit_48);
  EXPECT_EQ(report.highest_level_met, Level::exact);
}

TEST(LargeInputProbe, OnlyOutOfMemoryCountsAsASkip) {
  EXPECT_EQ(
      check(go1_18, limit_memory(append_like_gc, 1 << 27, throw_logic_error), cli_default_plan)
          .verdict,
      Conformance::broken);
  const auto is_huge_with_pointers = [](const Question& input) {
    return input.pointers && input.cap > std::int64_t{1} << 32U;
  };
  EXPECT_EQ(check(go1_18, replace_where(is_huge_with_pointers, throw_bad_alloc), cli_default_plan)
                .verdict,
            Conformance::broken);
}

TEST(LargeInputProbe, ArraysUpTo64MiBNeedAResult) {
  for (const Wide max_bytes : {2 << 20, 40 << 20}) {
    const Report crash =
        check(go1_18, limit_memory(append_like_gc, max_bytes, throw_bad_alloc), cli_default_plan);
    EXPECT_EQ(crash.verdict, Conformance::differs);
    EXPECT_EQ(to_string(crash.counterexample.value().actual), "crash");
    EXPECT_EQ(crash.counts.failed, 1U);
    EXPECT_EQ(crash.counts.not_run, 0U);
    EXPECT_EQ(crash.diagnosis, std::nullopt);
    const auto panic_on_large_array = limit_memory(append_like_gc, max_bytes, return_panic);
    EXPECT_EQ(check(go1_18, panic_on_large_array, cli_default_plan, Level::spec).verdict,
              Conformance::differs);
    EXPECT_TRUE(conforms(go1_18, panic_on_large_array, {.max_bytes = 1U << 20U, .brief = true}));
    const auto skip_inputs = limit_memory(append_like_gc, max_bytes, return_skip);
    EXPECT_EQ(check(go1_18, skip_inputs, cli_default_plan).highest_level_met, Level::formula);
  }
}

TEST(LargeInputProbe, CrashThatDoesNotRepeatIsInconclusive) {
  bool has_crashed = false;
  const auto crash_once = [&](const Question& input) {
    const bool crashes = input.size == 1 && input.cap > 2 << 20 && input.cap < 4 << 20;
    return crashes && !std::exchange(has_crashed, true) ? throw_bad_alloc() : append_like_gc(input);
  };
  const Report report = check(go1_18, crash_once, cli_default_plan);
  EXPECT_EQ(report.verdict, Conformance::broken);
  EXPECT_EQ(report.counts.not_run, 1U);
}

TEST(LargeInputProbe, CrashOnOverflowIsInconclusiveUnlessExcluded) {
  const auto crashing = replace_where(overflows_length, throw_bad_alloc);
  EXPECT_EQ(check(go1_18, crashing, cli_default_plan).verdict, Conformance::broken);
  Plan plan = cli_default_plan;
  plan.excluded = only(Kind::overflow);
  const Report report = check(go1_18, crashing, plan);
  EXPECT_EQ(report.verdict, Conformance::conforms);
  EXPECT_GT(report.excluded_count, 0U);
}

TEST(LargeInputProbe, SelectiveSkipsAreInconclusive) {
  const auto is_about_3_mib = [](const Question& input) {
    return input.size == 1 && input.cap > 2 << 20 && input.cap < 4 << 20;
  };
  EXPECT_EQ(check(go1_18, replace_where(is_about_3_mib, return_skip), cli_default_plan).verdict,
            Conformance::broken);
}

TEST(LargeInputProbe, TestsTheOnlySupportedElementType) {
  const auto panic_on_large_array = limit_memory(append_like_gc, 2 << 20, return_panic);
  const auto skip_unless_size_4 = [&](const Question& input) {
    return input.size == 4 ? panic_on_large_array(input) : return_skip();
  };
  EXPECT_EQ(check(go1_18, skip_unless_size_4, cli_default_plan).verdict, Conformance::differs);
}

TEST(LargeInputProbe, WrongCapacityFailsOnAnAllocator) {
  const std::vector<MutantSpec> faults = list_mutants();
  for (const char* name : {"step-in-float32", "no-rounding-above-1-MiB", "no-overflow-check"}) {
    const auto fault = std::ranges::find(faults, name, &MutantSpec::name);
    ASSERT_NE(fault, faults.end()) << name;
    const auto allocator = limit_memory(fault->build_mutant(), 1 << 27, throw_bad_alloc);
    EXPECT_EQ(check(go1_18, allocator, cli_default_plan).verdict, Conformance::differs) << name;
  }
}

TEST(LargeInputProbe, LowerSizeLimitPreventsExact) {
  Mutant mutant(go1_18);
  mutant.rules.limit = limit_39;
  const Report report = check(go1_18, mutant, cli_default_plan);
  EXPECT_EQ(report.coverage.bounds.bytes, 64U << 20U);
  EXPECT_EQ(report.highest_level_met, Level::formula);
}

TEST(Check, DetectsStateCorruptedByAPanic) {
  for (const Plan& plan : {cli_default_plan, Plan{.cases = 0, .brief = true},
                           Plan{.max_bytes = 4096, .overflow = true, .cases = 0, .brief = true}}) {
    bool has_panicked = false;
    const auto repeat_previous_panic = [&](const Question& input) {
      const bool panics = append_like_gc(input).outcome == Outcome::panic;
      const bool is_corrupt = std::exchange(has_panicked, panics);
      // Only small inputs are affected, and the sorted boundary cases run those first.
      return is_corrupt && input.size == 1 && input.cap < 10 && input.add < 10
                 ? return_panic()
                 : append_like_gc(input);
    };
    EXPECT_EQ(check(go1_18, repeat_previous_panic, plan).verdict, Conformance::differs);
  }
}

TEST(Check, FailureIsKeptAfterALaterCrash) {
  const Report report = check(
      go1_18, limit_memory(make_unrounded_mutant(), 2 << 20, throw_bad_alloc), cli_default_plan);
  EXPECT_EQ(report.verdict, Conformance::differs);
  EXPECT_TRUE(contains(to_string(report), "The run is incomplete: "));
}

TEST(Check, CountsAddUpToTheTestCasesThatRan) {
  const auto skip_large_elements = [mutant = make_unrounded_mutant()](const Question& input) {
    return input.size > 64 ? return_skip() : mutant(input);
  };
  Callable callable(skip_large_elements);
  CaseCounts expected;
  const Report report =
      check(go1_18, callable, cli_default_plan, Level::exact, [&](const auto& row) {
        ++(row.actual.is_skipped()                           ? expected.discarded
           : row.actual.equals(append_like_gc(row.question)) ? expected.passed
                                                             : expected.failed);
      });
  EXPECT_EQ(report.counts, expected);
  EXPECT_GT(std::min({expected.passed, expected.failed, expected.discarded}), 0U);
}

TEST(Check, InsufficientCoverageIsInconclusive) {
  const Kinds allocating_kinds = only(Kind::size_class) | only(Kind::page);
  for (const Plan& plan : {Plan{.excluded = allocating_kinds, .brief = true},
                           Plan{.max_bytes = 1, .overflow = true, .brief = true}}) {
    const Report report = check(go1_18, append_like_gc, plan);
    EXPECT_EQ(report.verdict, Conformance::broken);
    EXPECT_TRUE(contains(report.problem.value_or(""), "insufficient coverage"));
  }
}

TEST(Diagnosis, IsOmittedIfEveryGrowthPanics) {
  const auto needs_growth = [](const Question& input) { return input.add > input.cap - input.len; };
  const Report report = check(go1_18, replace_where(needs_growth, return_panic), cli_default_plan);
  EXPECT_EQ(report.verdict, Conformance::differs);
  EXPECT_EQ(report.diagnosis, std::nullopt);
}

TEST(Levels, SpecRequiresReuseEnoughCapacityAndPanics) {
  Mutant moves_when_full(go1_18);
  moves_when_full.fits_offset = -1;
  expect_highest_level(moves_when_full, std::nullopt);
  expect_highest_level(make_unrounded_mutant([](Wide, Wide, Wide needed) { return needed - 1; }),
                       std::nullopt);
  Mutant without_length_check(go1_18);
  without_length_check.checks_length = false;
  expect_highest_level(without_length_check, std::nullopt);
  expect_highest_level([](const Question&) { return Answer{Outcome::panic}; }, std::nullopt);
}

TEST(Levels, ACapacityMustFitAnInt) {
  const auto return_cap_above_int32 = [](const Question& input) {
    return input == Question{8, false, 3, 3, 1} ? Answer{Outcome::capacity, INT64_MAX}
                                                : append(go1_18_386, input).answer();
  };
  EXPECT_EQ(
      check(go1_18_386, return_cap_above_int32, {}, Level::spec).counterexample.value().expected,
      "at least 4 and at most 2147483647");
}

TEST(Levels, LegalResultPassesWhereGcViolatesTheSpecification) {
  const auto make_legal_append = [](std::int64_t offset) {
    return [=](const Question& input) {
      const Answer answer = append(go1_18_386, input).answer();
      return answer.cap < 0 ? Answer{Outcome::capacity, input.len + input.add + offset} : answer;
    };
  };
  const Report legal = check(go1_18_386, make_legal_append(0));
  EXPECT_EQ(legal.verdict, Conformance::conforms);
  EXPECT_TRUE(contains(to_string(legal), "gc itself breaks the specification"));
  EXPECT_EQ(check(go1_18_386, make_legal_append(-1)).verdict, Conformance::differs);
}

TEST(Skips, SkippedKindIsInconclusiveUnlessExcluded) {
  const Rules rules = rules_of(go1_18);
  for (const auto& row : kind_names) {
    const Kind kind = row.first;
    if (kind == Kind::zero_size || kind == Kind::pointers) continue;
    const auto skip_inputs = [&](const Question& input) {
      return has_kind(classify_input(rules, input, append(rules, input)), kind)
                 ? Answer{Outcome::skip}
                 : append_like_gc(input);
    };
    const Report report = check(go1_18, skip_inputs, {.cases = 0, .brief = true});
    EXPECT_EQ(report.verdict, Conformance::broken);
    EXPECT_TRUE(contains(report.problem.value_or(""), row.second));
    EXPECT_TRUE(contains(to_string(report), "{.excluded = only(Kind::"));
    EXPECT_TRUE(conforms(go1_18, skip_inputs, {.excluded = only(kind), .cases = 0, .brief = true}));
  }
}

TEST(Skips, UnsupportedElementTypeNeedsNoExclusion) {
  for (const Plan& plan : {Plan(), cli_default_plan, Plan{.max_bytes = 1U << 20U}}) {
    const auto is_unsupported = [](const Question& input) {
      return input.size != 4 || input.pointers;
    };
    const Report report = check(go1_18, replace_where(is_unsupported, return_skip), plan);
    EXPECT_EQ(report.verdict, Conformance::conforms) << to_string(report);
    EXPECT_TRUE(contains(to_string(report), "on 1 element type,"));
    EXPECT_TRUE(contains(to_string(report), "those element types: pointers, zero-size."));
  }
}

TEST(Skips, SupportedElementTypeMustGrow) {
  const auto grows_pointers = [](const Question& input) {
    return input.pointers && input.add > input.cap - input.len;
  };
  const Report report = check(go1_18, replace_where(grows_pointers, return_skip), cli_default_plan);
  EXPECT_EQ(report.verdict, Conformance::broken);
  EXPECT_EQ(report.coverage.skipped_kinds, only(Kind::pointers));
}

TEST(Skips, LengthOverflowIsRequiredIfTheMaximumLengthIsSupported) {
  const Report report =
      check(go1_18, replace_where(overflows_length, return_skip), cli_default_plan);
  EXPECT_EQ(report.verdict, Conformance::broken);
  EXPECT_EQ(report.coverage.skipped_kinds, only(Kind::overflow));
  const auto exceeds_double = [](const Question& input) {
    return std::max(input.cap, input.add) > std::int64_t{1} << 53U;
  };
  EXPECT_TRUE(conforms(go1_18, replace_where(exceeds_double, return_skip), cli_default_plan));
}

TEST(Skips, SizeLimitDoesNotReplaceLengthOverflow) {
  const auto skip_inputs = replace_where(overflows_length, return_skip);
  EXPECT_TRUE(contains(check(go1_18, skip_inputs, {}, Level::spec).problem.value_or(""),
                       "whose length overflows"));
}

Report check_with_skips(const std::function<bool(const Question&)>& should_skip) {
  return check(go1_18, replace_where(should_skip, return_skip),
               {.max_bytes = 1U << 20U, .brief = true});
}

TEST(Skips, AreAllowedForAnElementTypeOrAboveASize) {
  const std::vector<std::function<bool(const Question&)>> patterns{
      [](auto& input) { return input.size > 64; }, [](auto& input) { return input.cap > 5000; },
      [](auto& input) { return input.add > 5000; },
      [](auto& input) { return (input.len + input.add) * input.size > 100'000; },
      [](auto& input) {
        return (input.cap + input.add + append_like_gc(input).cap) * input.size > 100'000;
      }};
  for (const auto& skips : patterns) {
    const Report report = check_with_skips(skips);
    EXPECT_EQ(report.verdict, Conformance::conforms) << to_string(report);
    EXPECT_GT(report.coverage.all.skipped, 0U);
  }
  EXPECT_LT(check_with_skips(patterns[3]).coverage.bounds.bytes, 110'000U);
}

TEST(Skips, SelectivePatternIsInconclusive) {
  int call_count = 0;
  const std::vector<std::function<bool(const Question&)>> patterns{
      [](auto& input) { return append_like_gc(input) != append({go1(17)}, input).answer(); },
      [](auto& input) {
        return input == Question{8, false, 512, 512, 1};
      },
      [&](auto&) { return ++call_count % 7 != 0; }};
  for (const auto& skips : patterns)
    EXPECT_TRUE(
        contains(check_with_skips(skips).problem.value_or(""), "skip that whole element type"));
}

TEST(Plan, OmitsExcludedElementTypes) {
  const Plan plan{.max_bytes = 4096,
                  .overflow = true,
                  .excluded = only(Kind::zero_size) | only(Kind::pointers),
                  .probes_large_inputs = true};
  EXPECT_TRUE(conforms(
      go1_18,
      [](const Question& input) {
        EXPECT_TRUE(input.size > 0 && !input.pointers) << to_string(input);
        return append_like_gc(input);
      },
      plan));
}

TEST(Check, ExceptionReportsItsInput) {
  const Report report = check(go1_18, [](const Question& input) {
    return input == Question{8, false, 3, 3, 1} ? throw std::runtime_error("oops")
                                                : append_like_gc(input);
  });
  EXPECT_EQ(report.verdict, Conformance::broken);
  EXPECT_EQ(report.problem, "the implementation threw on `append 8 0 3 3 1`: oops");
}

TEST(Plan, RespectsMaxBytes) {
  constexpr std::int64_t limit = 1 << 20;
  const Rules rules = rules_of(go1_18_386);
  for (const bool overflow : {false, true}) {
    int panics = 0;
    for_each_test_case(
        rules, {.max_bytes = limit, .overflow = overflow}, [&](const Question& input) {
          const Answer answer = append(rules, input).answer();
          const Wide size = std::max<std::int64_t>(input.size, 1);
          ASSERT_LE(std::max(input.cap, answer.cap) * size, limit) << to_string(input);
          const Wide appended = Wide{input.add} * input.size;
          ASSERT_TRUE(appended <= limit || appended > rules.limit) << to_string(input);
          if (answer.outcome == Outcome::panic) ++panics;
        });
    EXPECT_EQ(panics > 0, overflow);
  }
}

TEST(Plan, OmitsInputsUndefinedInGc) {
  const Rules rules = rules_of({go1(8), Arch::x86});
  for_each_test_case(rules, {}, [&](const Question& input) {
    ASSERT_NE(append(rules, input).outcome, Outcome::undefined);
  });
}

}  // namespace
}  // namespace growcheck::test
