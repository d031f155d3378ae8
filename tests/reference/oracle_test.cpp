#include <gtest/gtest.h>

#include <growcheck/reference.hpp>

#include "props/conformance/capacity/test_cases.hpp"
#include "support/matchers.hpp"
#include "support/settings.hpp"
#include "support/targets.hpp"

namespace growcheck::test {
namespace {

TEST(Oracle, FixedWidthAgreesWithUnbounded) {
  for (const Target target : get_distinct_targets()) {
    const reference::Oracle unbounded(target);
    const reference::FastOracle fast(target);
    const auto compare_oracles = [&](const Question& q) {
      ASSERT_EQ(fast.answer(q), unbounded.answer(q)) << to_string(target) << ' ' << to_string(q);
    };
    const Rules rules = rules_of(target);
    for_each_test_case(rules, {.seed = get_settings().seed, .cases = 2000}, compare_oracles);
    // The inputs with the largest intermediate values.
    const std::int64_t max = rules.get_max_int();
    compare_oracles({max, false, 0, 0, max});
    compare_oracles({max, false, max / 2, max / 2, max / 2});
  }
}

TEST(Oracle, SupportsSameTargetsAsModel) {
  for (const Port& port : ports) {
    for (Release release = port.since; release <= newest_release; ++release.minor) {
      const Rules rules = rules_of({release, port.arch});
      const reference::Parameters facts = reference::get_parameters({release, port.arch});
      EXPECT_EQ(facts.bits, rules.word_bits) << port.name;
      EXPECT_EQ(facts.max_bytes, rules.limit) << port.name << ' ' << to_string(release);
    }
  }
  EXPECT_ANY_THROW(reference::Oracle({go1(newest_release.minor + 1)}));
  EXPECT_ANY_THROW(reference::Oracle({go1(18)}).answer({8, false, 2, 1, 1}));
}

}  // namespace
}  // namespace growcheck::test
