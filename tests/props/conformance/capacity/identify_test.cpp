#include <gtest/gtest.h>

#include <growcheck/props.hpp>

#include "support/matchers.hpp"
#include "support/mutants.hpp"

namespace growcheck::test {
namespace {

Identity identify_mutant(const Mutant& mutant, const Plan& plan) {
  Callable implementation([&](const Question& q) {
    require_valid_input(q, mutant.rules.word_bits);
    return mutant(q);
  });
  return identify(implementation, plan);
}

TEST(Identify, NamesEachTargetAndItsWordSize) {
  for (const Target target : get_distinct_targets()) {
    Identity identity = identify_mutant(Mutant(target), {.cases = 0, .brief = true});
    SCOPED_TRACE(to_string(target) + '\n' + to_string(identity));
    const std::vector<Release> releases = identity.fits[target.arch];
    EXPECT_EQ(std::count(releases.begin(), releases.end(), target.release), 1);
    for (const auto& [arch, arch_releases] : identity.fits) {
      EXPECT_EQ(get_port(arch).word_bits, rules_of(target).word_bits);
      for (const Release release : arch_releases) {
        EXPECT_EQ(get_era(release).rules.threshold, rules_of(target).threshold);
        EXPECT_EQ(get_era(release).rules.threshold_operand, rules_of(target).threshold_operand);
        EXPECT_EQ(get_era(release).rules.malloc_header, rules_of(target).malloc_header);
      }
    }
  }
}

TEST(Identify, ReportsAmbiguousWordSizeOnSmallInputs) {
  const std::string report =
      to_string(identify_mutant(Mutant({go1(17)}), {.max_bytes = 1U << 20U, .cases = 0}));
  EXPECT_TRUE(contains(report, "go1.16-go1.17 with 64-bit words"));
  EXPECT_TRUE(contains(report, "go1.16-go1.17 with 32-bit words"));
  EXPECT_TRUE(contains(report, "Only an overflow"));
}

TEST(Identify, LargeInputsDistinguishSizeLimits) {
  for (const Target target : {Target{go1(9)}, Target{go1(15)}}) {
    Callable gc([&](const Question& q) { return append(target, q).answer(); });
    const Identity identity =
        identify(gc, {.max_bytes = 4096, .cases = 0, .probes_large_inputs = true});
    EXPECT_TRUE(contains(to_string(identity), to_string(target.release) + " with 64-bit words"));
    EXPECT_FALSE(contains(to_string(identity), "go1.8-go1.15"));
  }
}

TEST(Identify, UndefinedBehaviourAloneIsNoMatch) {
  for (const bool probes_large_inputs : {false, true}) {
    Callable wrapping(append_with_wrapping_bytes);
    const Identity identity = identify(wrapping, {.max_bytes = 4096,
                                                  .overflow = true,
                                                  .cases = 0,
                                                  .probes_large_inputs = probes_large_inputs});
    EXPECT_TRUE(identity.fits.empty()) << to_string(identity);
    EXPECT_EQ(identity.diagnosis, "behaves like go1.15 with a byte count that wraps unnoticed");
  }
}

TEST(Identify, ReportsDiagnosisIfNoReleaseMatches) {
  Mutant mutant({go1(17)});
  mutant.rounding = [](Mutant::Wide want) { return want; };
  const Identity identity = identify_mutant(mutant, {.max_bytes = 1U << 20U, .brief = true});
  EXPECT_TRUE(identity.fits.empty());
  EXPECT_EQ(identity.diagnosis, "behaves like go1.17 without size-class rounding");
}

TEST(Identify, MatchesNoReleaseIfAllInputsAreSkipped) {
  Callable skipping([](const Question&) { return Answer{Outcome::skip}; });
  const Identity identity = identify(skipping, {.cases = 0, .brief = true});
  EXPECT_TRUE(identity.fits.empty());
  EXPECT_TRUE(contains(identity.problem.value_or(""), "skipped every test case"));
}

TEST(Identify, CrashOnAnInputThatGcDefinesIsInconclusive) {
  for (const std::int64_t min_cap : {std::int64_t{2} << 20U, INT64_MAX}) {
    Callable crashing([&](const Question& input) {
      if (input.cap >= min_cap) throw std::bad_alloc();
      return append({go1(18)}, input).answer();
    });
    const Identity identity =
        identify(crashing, {.max_bytes = 4096, .cases = 0, .probes_large_inputs = true});
    EXPECT_TRUE(contains(identity.problem.value_or(""), "threw on")) << to_string(identity);
  }
}

}  // namespace
}  // namespace growcheck::test
