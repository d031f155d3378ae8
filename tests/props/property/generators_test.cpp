#include <map>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <growcheck/props.hpp>

#include "support/settings.hpp"

namespace growcheck::test {
namespace {

std::vector<Point> draw_points(const Rules& rules, const Domain& domain, int count) {
  const Space space(domain, rules);
  rc::Random random(get_settings().seed);
  std::vector<Point> points(static_cast<std::size_t>(count));
  for (Point& point : points) {
    point = draw_point(rules, space, random);
    EXPECT_TRUE(space.contains(point));
  }
  return points;
}

TEST(Generators, CoverEveryBranchFrequently) {
  for (const Arch arch : {Arch::amd64, Arch::x86}) {
    const Rules rules = rules_of({newest_release, arch});
    std::map<Branch, int> branches;
    std::map<Rounding, int> roundings;
    for (const Point& p : draw_points(rules, all_appends, 100'000)) {
      const auto get_field = [&](std::size_t i) { return static_cast<std::int64_t>(p[i]); };
      const Growth growth = append(
          rules, {get_field(0), get_field(1) == 1, get_field(3), get_field(2), get_field(4)});
      ++branches[growth.formula.branch];
      ++roundings[growth.block.rounding];
    }
    for (const Branch branch :
         {Branch::fits, Branch::length_overflows, Branch::zero_size, Branch::big_jump,
          Branch::doubling, Branch::loop, Branch::fallback}) {
      EXPECT_GT(branches[branch], 300) << "branch " << static_cast<int>(branch);
    }
    for (const Rounding rounding :
         {Rounding::size_class, Rounding::size_class_with_header, Rounding::page,
          Rounding::page_wraps, Rounding::product_overflows}) {
      EXPECT_GT(roundings[rounding], 30) << "rounding " << static_cast<int>(rounding);
    }
  }
}

TEST(Generators, CoverBothSidesOfEachBoundaryAndEveryBitLength) {
  Rules rules = rules_of({go1(17)});
  rules.threshold = 54'321;
  std::set<std::uint64_t> caps;
  std::set<std::uint64_t> bit_lengths;
  for (const Point& point : draw_points(rules, all_capacities, 10'000)) {
    caps.insert(point[0]);
    bit_lengths.insert(static_cast<std::uint64_t>(std::bit_width(point[0])));
  }
  for (const std::int64_t boundary : {std::int64_t{1}, std::int64_t{rules.threshold},
                                      rules.get_doubling_overflow_cap(), rules.get_max_int() - 3}) {
    for (const int offset : {-1, 0, 1})
      EXPECT_TRUE(caps.contains(static_cast<std::uint64_t>(boundary + offset)))
          << boundary + offset;
  }
  EXPECT_EQ(bit_lengths.size(), 64U);
}

TEST(Generators, CoverBothSidesOfEverySizeClass) {
  const Rules rules = rules_of({go1(18)});
  std::set<std::uint64_t> bytes;
  for (const Point& point : draw_points(rules, byte_counts, 100'000)) bytes.insert(point[1]);
  for (const int size : rules.size_classes->get_sizes()) {
    for (const int offset : {0, 1})
      EXPECT_TRUE(bytes.contains(static_cast<std::uint64_t>(size + offset))) << size + offset;
  }
}

TEST(Generators, SupportRapidCheckCompositionShrinkingAndPrinting) {
  const Target target{go1(18), Arch::x86};
  const auto find_smallest = [](const auto& shrinkable, const auto& is_failure) {
    return rc::shrinkable::findLocalMin(shrinkable, is_failure).first;
  };
  const auto is_rounded = [&](const Question& q) {
    return q.size == 3 && append(target, q).cap > q.len + q.add;
  };
  const auto questions =
      rc::gen::suchThat(gen::question(target, 4096), [](const Question& q) { return q.size > 0; });
  rc::Random random(get_settings().seed);
  auto drawn = questions(random.split());
  while (!is_rounded(drawn.value())) drawn = questions(random.split());
  EXPECT_EQ(rc::toString(find_smallest(drawn, is_rounded)),
            "{.size = 3, .pointers = false, .len = 0, .cap = 0, .add = 1}");

  const auto is_large = [](std::int64_t cap) { return cap >= 1000; };
  EXPECT_EQ(find_smallest(rc::gen::suchThat(gen::capacity(target), is_large)(random), is_large),
            1000);
}

TEST(Generators, ShrinkToTheSmallestCounterexample) {
  const auto find_smallest = [](std::string_view name, Release release) {
    return verify(find_property(name), {{release}}).counterexample.value().call_results;
  };
  EXPECT_EQ(find_smallest("monotonic-in-needed", go1(17)),
            "f(1024, 2048) = 2500, f(1024, 2049) = 2049");
  EXPECT_EQ(find_smallest("monotonic-in-needed", go1(18)), "f(257, 514) = 833, f(257, 515) = 515");
  EXPECT_EQ(find_smallest("monotonic-in-cap", go1(18)), "f(257, 514) = 833, f(258, 514) = 514");
  EXPECT_EQ(find_smallest("monotonic-to-limit", go1(17)), "1023 -> 2046, 1024 -> 1280");
}

}  // namespace
}  // namespace growcheck::test
