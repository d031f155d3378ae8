// Typical predicates. Each runs on every engine in the build.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <growcheck/props.hpp>

#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

Variables get_small_capacities(const Rules& /*rules*/) { return {{Role::cap, 0, 2000}}; }

Finding run_all_engines(Domain domain, Predicate holds, Release release = go1(18)) {
  const Property property{
      .name = "test", .claim = "", .domain = std::move(domain), .holds = std::move(holds)};
  const bool is_small = Space(property.domain, rules_of({release})).variables[0].max < 10'000;
  return verify(property, {{release}},
                {.cases = 1000, .exhaustive = is_small, .prove = can_prove()});
}

std::string format_outcome(const Finding& finding) {
  if (finding.counterexample) return to_string(*finding.counterexample);
  return finding.verdict == Verdict::holds ? "holds" : "inconclusive: " + finding.note;
}

TEST(Predicate, TakesInputsByName) {
  const Predicate always_changes = provable([](const auto& go, Inputs auto in) {
    return given(in.len <= in.cap, go.append(in).cap != in.cap);
  });
  EXPECT_EQ(format_outcome(run_all_engines(all_appends, always_changes)),
            "size=0 ptrs=0 cap=0 len=0 add=0: append 0 0 0 0 0 -> 0");
}

TEST(Predicate, CannotUseAnInputThatItsDomainLacks) {
  const Predicate no_size =
      provable([](const auto& /*go*/, Inputs auto in) { return in.size == 0; });
  EXPECT_TRUE(
      contains(format_outcome(run_all_engines(formula_inputs, no_size)), "`size` is used, but"));
  const Predicate no_len = [](const auto& go, auto cap) {
    return go.append({.size = 1, .cap = cap, .add = 0}).cap == cap;
  };
  EXPECT_TRUE(
      contains(format_outcome(run_all_engines(all_capacities, no_len)), "`len` is used, but"));
  const auto make_duplicate_role_domain = [](const Rules&) {
    return Variables{{Role::cap, 0, 9}, {Role::cap, 0, 9}};
  };
  EXPECT_TRUE(
      contains(get_error_message([&] { run_all_engines(make_duplicate_role_domain, no_size); }),
               "each role once"));
}

TEST(Predicate, APreconditionGuardsItsClaim) {
  const Predicate small = provable([](const auto& go, Inputs auto in) {
    return given(in.cap < 100'000, go.formula(in) >= in.needed);
  });
  EXPECT_EQ(format_outcome(run_all_engines(formula_inputs, small, go1(8))), "holds");
  const Predicate divides = provable(
      [](const auto& go, auto cap) { return growcheck::given(cap > 0, go.limit() / cap > 0); });
  EXPECT_EQ(format_outcome(run_all_engines(get_small_capacities, divides)), "holds");
}

TEST(Predicate, UndefinedResultRefutesUnlessWhereDefined) {
  Property property = find_property("covers-needed");
  EXPECT_EQ(verify(property, {{go1(8)}}).verdict, Verdict::holds);
  property.where_defined = false;
  EXPECT_TRUE(contains(format_outcome(verify(property, {{go1(8)}})), "undefined (the loop wraps)"));
}

TEST(Predicate, AnExceptionShowsItsSmallestInput) {
  const Predicate divides =
      provable([](const auto& /*go*/, auto cap) { return cap < 700 || 1 / (0 * cap) == 0; });
  EXPECT_TRUE(contains(format_outcome(run_all_engines(all_capacities, divides)),
                       "inconclusive: cap=700: exception: "));
  const Predicate throws_int = [](const auto& /*go*/, auto /*cap*/) -> bool { throw 7; };
  EXPECT_TRUE(contains(format_outcome(run_all_engines(all_capacities, throws_int)),
                       "inconclusive: cap=0: an exception"));
}

TEST(Predicate, ThatThrowsWhenSampledIsNotProved) {
  const Predicate throws_when_sampled = provable([]<class N>(const auto& /*go*/, N /*cap*/) {
    if (std::is_same_v<N, Number<BigInt>>) throw std::runtime_error("not these");
    return true;
  });
  EXPECT_TRUE(contains(format_outcome(run_all_engines(get_small_capacities, throws_when_sampled)),
                       "inconclusive"));
}

TEST(Predicate, CanUseRapidChecksAssertions) {
  const auto make_doubling_predicate = [](int bound) {
    return provable([bound](const auto& go, auto cap) {
      RC_PRE(cap > 0 && cap < bound);
      RC_ASSERT(go.grow(cap) == 2 * cap);
    });
  };
  EXPECT_EQ(format_outcome(run_all_engines(get_small_capacities, make_doubling_predicate(257))),
            "holds");
  const std::string refuted =
      format_outcome(run_all_engines(get_small_capacities, make_doubling_predicate(1000)));
  EXPECT_TRUE(contains(refuted, "cap=257: 257 -> 513; "));
  EXPECT_TRUE(contains(refuted, "513 == 514"));
}

TEST(Predicate, CanCallAnotherRelease) {
  const auto make_comparison_with_go1_17 = [](int first) {
    return provable([first](const auto& go, auto cap) {
      return given(cap >= first, go.grow(cap) >= go.release(go1(17)).grow(cap));
    });
  };
  EXPECT_EQ(format_outcome(run_all_engines(all_capacities, make_comparison_with_go1_17(1024))),
            "holds");
  EXPECT_EQ(format_outcome(run_all_engines(get_small_capacities, make_comparison_with_go1_17(0))),
            "cap=257: 257 -> 513; go1.17 has 257 -> 514");
}

TEST(Predicate, OperatorsMatchGo) {
  const Predicate by_shifts = provable([](const auto& go, auto cap) {
    auto expected = cap;
    expected += (expected + (3 << 8)) >> 2;
    return given(cap >= 256, go.grow(cap) == std::max(expected, cap) && -cap << 70 < -(cap << 69) &&
                                 (-4 * cap - 1) >> 2 == -cap - 1 && -cap % 7 == -(cap % 7));
  });
  EXPECT_EQ(format_outcome(run_all_engines(capacities_below_the_wrap, by_shifts)), "holds");
}

TEST(Predicate, MayUseAnyCxxIfItIsOnlySampled) {
  const Predicate in_doubles = [](const auto& go, auto cap) {
    return static_cast<double>(go.grow(cap)) > 0.5 && (cap & 1) < 2;
  };
  const Finding finding =
      verify({"test", "", all_capacities, in_doubles}, {{go1(18)}}, {.prove = true});
  EXPECT_EQ(finding.verdict, Verdict::holds);
  EXPECT_EQ(finding.evidence, Evidence::sampled);
  EXPECT_EQ(finding.note, "no proof was tried: the predicate is not wrapped in provable(...)");
}

TEST(Predicate, BitwiseOperatorsMatchInt64) {
  using N = Number<BigInt>;
  for (std::int64_t value = -70; value <= 70; ++value) {
    for (const std::int64_t mask : {0L, 1L, 3L, ~3L, 0x2DL, ~0x2DL, INT64_MAX, INT64_MIN}) {
      EXPECT_EQ(N(value) & mask, value & mask) << value << ' ' << mask;
      EXPECT_EQ(mask | N(value), mask | value) << value << ' ' << mask;
      EXPECT_EQ(N(value) ^ mask, value ^ mask) << value << ' ' << mask;
    }
    EXPECT_EQ(~N(value), ~value);
    EXPECT_EQ(N(value) & ~3U, value & ~3U);
    const auto magnitude = static_cast<unsigned>(std::abs(value));
    EXPECT_EQ(bit_width(abs(N(value))), std::bit_width(magnitude));
    EXPECT_EQ(bit_ceil(N(magnitude)), std::bit_ceil(magnitude));
    EXPECT_EQ(bit_floor(N(magnitude)), std::bit_floor(magnitude));
    EXPECT_EQ(clamp(N(value), -5, 9), std::clamp<std::int64_t>(value, -5, 9));
  }
}

TEST(Predicate, MasksAndStandardFunctionsWorkInEveryEngine) {
  const Predicate identities = provable([](const auto& /*go*/, auto cap) {
    return (cap & ~3) == cap - cap % 4 && (cap | 1) % 2 == 1 && max(cap, 10) >= 10 &&
           min(10, cap) <= 10 && cap >> bit_width(cap) == 0 && (1 << cap % 3) <= 4;
  });
  EXPECT_EQ(format_outcome(run_all_engines(get_small_capacities, identities)), "holds");
  const Predicate below_512 =
      provable([](const auto& /*go*/, auto cap) { return bit_width((cap + 3) & ~3) < 10; });
  EXPECT_EQ(format_outcome(run_all_engines(get_small_capacities, below_512)), "cap=509");
}

TEST(Predicate, UndefinedResultSuggestsWhereDefined) {
  Property property = find_property("covers-needed");
  property.where_defined = false;
  EXPECT_TRUE(contains(to_table(verify({&property}, {{go1(8)}})), "`.where_defined = true`"));
  // Neither an expected refutation nor one with a defined result gets the note.
  property.refuted_on = unguarded_releases();
  EXPECT_EQ(verify({&property}, {{go1(8)}}).at(0).finding.note, "");
  EXPECT_EQ(verify(find_property("monotonic"), {{go1(8)}}).note, "");
}

}  // namespace
}  // namespace growcheck::test
