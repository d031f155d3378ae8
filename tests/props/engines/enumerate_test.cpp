#include <gtest/gtest.h>

#include <growcheck/props.hpp>

#include "props/engines/engines.hpp"
#include "props/engines/rule_under_test.hpp"
#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

Domain make_capacity_domain(std::int64_t max_cap) {
  return [=](const Rules&) { return Variables{{Role::cap, 0, max_cap}}; };
}

TEST(Enumerator, CountsEveryPointOfADomainOnce) {
  Property property = find_property("covers-needed");
  property.about = {};
  property.domain = [](const Rules&) {
    return Variables{{Role::cap, 0, 299}, {Role::needed, 0, 300}, {Role::len, 0, 300}};
  };
  std::uint64_t points = 0;
  for (std::uint64_t cap = 0; cap <= 299; ++cap) points += (300 - cap) * (cap + 1);
  double done = 0;
  const auto record_progress = [&](std::string_view /*what*/, double fraction) { done = fraction; };
  const Finding finding =
      verify(property, rule_of_go1_18, {.exhaustive = true, .progress = record_progress});
  EXPECT_EQ(finding.verdict, Verdict::holds);
  EXPECT_EQ(finding.evidence, Evidence::exhaustive);
  EXPECT_EQ(finding.cases, points);
  EXPECT_EQ(done, 1.0);
}

TEST(Enumerator, FindsTheSmallestFailureOnAnyNumberOfThreads) {
  // The later failures are at the start of their boxes, so other threads find them first.
  const Property three_failures{.name = "three-failures",
                                .claim = "",
                                .domain = make_capacity_domain((1 << 25) - 1),
                                .holds = provable([](const auto& /*go*/, auto cap) {
                                  return cap != 8'311'111 && cap != 8'388'708 && cap != 12'583'000;
                                })};
  for (const unsigned threads : {1U, 2U, 7U}) {
    const Finding finding =
        verify(three_failures, rule_of_go1_18, {.exhaustive = true, .threads = threads});
    EXPECT_EQ(finding.counterexample.value().inputs.at(0).second, 8'311'111U);
    EXPECT_EQ(finding.cases, 8'311'112U);
  }
}

TEST(Enumerator, FindsTheSmallestFailureOfSeveralVariables) {
  const Property two{.name = "two",
                     .claim = "",
                     .domain = formula_inputs,
                     .holds = provable([](const auto& /*go*/, Inputs auto in) {
                       return in.cap != 70 || in.needed + 5 * in.len != 2000;
                     })};
  EXPECT_EQ(run_enumerator(two, rule_of_go1_18, {}).failure, (Point{70, 1650, 70}));
}

TEST(Enumerator, PartialRegionIsReportedAsNotExhaustive) {
  const Finding finding = verify(find_property("monotonic"), rule_of_go1_18, {.exhaustive = true});
  EXPECT_EQ(finding.verdict, Verdict::holds);
  EXPECT_EQ(finding.evidence, Evidence::sampled);
  EXPECT_EQ(finding.note, "also enumerated: cap 0..67108863");
}

TEST(Enumerator, DetectsInt64Overflow) {
  Property cubes{
      .name = "cubes",
      .claim = "",
      .domain = make_capacity_domain(3'000'000),
      .holds = provable([](const auto& /*go*/, auto cap) { return cap * cap * cap >= 0; })};
  const Finding finding = verify(cubes, rule_of_go1_18, {.exhaustive = true});
  EXPECT_EQ(finding.verdict, Verdict::inconclusive);
  EXPECT_TRUE(contains(finding.note, "does not fit"));
  // A few overflowing inputs are retried in big integers. The first is 2^21.
  cubes.domain = make_capacity_domain(2'098'000);
  EXPECT_EQ(verify(cubes, rule_of_go1_18, {.exhaustive = true}).cases, 2'098'001U);
}

TEST(Enumerator, PassesEachSizeToTheFormula) {
  const Rule rule = proposal([](auto in) { return in.needed + in.size; });
  const Property property{
      .name = "adds-the-size",
      .claim = "",
      .domain =
          [](const Rules&) {
            return Variables{{Role::size, 1, 50'000}};
          },
      .holds = provable([](const auto& go, auto size) { return go.grow(8) == 9 + size; })};
  const Finding finding = verify(property, rule, {.exhaustive = true});
  EXPECT_EQ(finding.verdict, Verdict::holds);
  EXPECT_EQ(finding.cases, 50'000U);
}

TEST(Enumerator, SkipsAPredicateThatIsNotProvable) {
  const Property in_doubles{
      .name = "in-doubles",
      .claim = "",
      .domain = make_capacity_domain(1000),
      .holds = [](const auto& go, auto cap) { return static_cast<double>(go.grow(cap)) > 0.5; }};
  const Finding finding = verify(in_doubles, rule_of_go1_18, {.exhaustive = true});
  EXPECT_TRUE(contains(finding.note, "no enumeration was tried"));
  EXPECT_EQ(finding.verdict, Verdict::holds);
  EXPECT_EQ(finding.evidence, Evidence::sampled);
}

}  // namespace
}  // namespace growcheck::test
