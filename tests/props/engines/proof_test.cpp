#include <gtest/gtest.h>

#include <growcheck/props.hpp>

#include "props/engines/engines.hpp"
#include "props/engines/evaluator.hpp"
#include "props/engines/rule_under_test.hpp"
#include "support/matchers.hpp"
#include "support/mutants.hpp"
#include "support/targets.hpp"

namespace growcheck::test {
namespace {

const Settings proof_settings{
    .cases = 2000, .prove = true, .threads = 1, .timeout = std::chrono::seconds(20)};

class Proofs : public testing::TestWithParam<Target> {};

TEST_P(Proofs, DecideEveryCatalogueProperty) {
  for (const Property& property : get_catalogue()) {
    if (!property.holds.is_provable) continue;
    const Cell cell = verify({&property}, {GetParam()}, proof_settings).at(0);
    EXPECT_TRUE(cell.is_as_expected()) << format_cell_report(cell);
    EXPECT_EQ(cell.finding.evidence, Evidence::proved) << property.name;
  }
}

INSTANTIATE_TEST_SUITE_P(, Proofs, testing::ValuesIn(main_targets));

TEST(Prover, RefutesEveryMutantThatViolatesAProperty) {
  int refuted = 0;
  for (const MutantSpec& fault : list_mutants()) {
    if (fault.violated_property.empty()) continue;
    const Rule rule{fault.target, fault.build_mutant().rules};
    const Property& property = find_property(fault.violated_property);
    ASSERT_FALSE(property.refuted_on.contains(fault.target)) << fault.name;
    const EngineResult result = run_prover(property, rule, proof_settings);
    ASSERT_TRUE(result.failure) << fault.name << ": " << result.message;
    EXPECT_TRUE(Evaluator(property, rule).confirm_counterexample(*result.failure)) << fault.name;
    ++refuted;
  }
  EXPECT_GT(refuted, 15);
}

TEST(Prover, FindsAndMinimisesWhatSamplingMisses) {
  const Property single_failure{.name = "single-failure",
                                .claim = "",
                                .domain = capacities_below_the_wrap,
                                .holds = provable([](const auto& go, auto cap) {
                                  return go.grow(cap) != 123'456'789'012'347 &&
                                         go.grow(cap) != 923'456'789'012'347;
                                })};
  EXPECT_EQ(verify(single_failure, rule_of_go1_18).verdict, Verdict::holds);
  const Finding finding = verify(single_failure, rule_of_go1_18, proof_settings);
  EXPECT_EQ(finding.evidence, Evidence::proved);
  EXPECT_EQ(finding.counterexample.value().call_results, "98765431209724 -> 123456789012347");
}

TEST(Prover, ParametersAccessedOnlyByAProofPreventRunSharing) {
  const Property hidden{.name = "hidden",
                        .claim = "",
                        .domain = all_capacities,
                        .holds = provable([](const auto& go, auto cap) {
                          return cap != 123'456'789 || go.round({.bytes = 24}) == 32;
                        }),
                        .refuted_on = since(go1(16))};
  for (const Cell& cell : verify({&hidden}, {{go1(15)}, {go1(16)}}, proof_settings)) {
    EXPECT_TRUE(cell.is_as_expected()) << format_cell_report(cell);
  }
}

TEST(Prover, DecidesAGenericProposal) {
  const auto grow_with_single_failure = [](auto in) {
    if (in.cap > in.max_int / 2) return in.needed;
    return std::max(in.needed, in.cap + (in.cap == 2'999'999 ? in.cap / 2 : in.cap >> 2));
  };
  const std::vector<Cell> cells =
      compare(proposal(grow_with_single_failure), proof_settings,
              {&find_property("monotonic"), &find_property("covers-needed")});
  EXPECT_TRUE(contains(format_cell_report(cells.at(1)), "refuted (proved"));
  EXPECT_TRUE(contains(format_cell_report(cells.at(1)), "cap=2999999: "));
  EXPECT_TRUE(contains(format_cell_report(cells.at(3)), "holds (proved"));
}

// The growth rules of three containers, from their documented behaviour. Each falls back to
// `needed` before its arithmetic could overflow.
const auto grow_like_rust_vec = [](auto in) {
  if (in.cap > in.max_int / 2) return in.needed;
  return max(max(2 * in.cap, in.needed), in.size == 1 ? 8 : in.size <= 1024 ? 4 : 1);
};
const auto grow_like_folly_fbvector = [](auto in) {
  if (in.cap > in.max_int / 2) return in.needed;
  if (in.cap == 0) return max(in.needed, 64 / in.size);
  const bool doubles = in.cap < 4096 / in.size || in.cap > 32 * 4096 / in.size;
  return max(in.needed, doubles ? 2 * in.cap : (3 * in.cap + 1) / 2);
};
const auto grow_like_cpython_list = [](auto in) {
  if (in.needed > in.max_int / 4 * 3) return in.needed;
  const auto padded = (in.needed + (in.needed >> 3) + 6) & ~3;
  return in.needed - in.len > padded - in.needed ? (in.needed + 3) & ~3 : padded;
};

std::string prove_on_rule(std::string_view name, const Rule& rule) {
  return format_cell_report(compare(rule, proof_settings, {&find_property(name)}).at(1));
}

TEST(Prover, DecidesRustVecForEverySize) {
  const Rule rule = unrounded_proposal(grow_like_rust_vec);
  EXPECT_EQ(rule.compute_answer({.size = 3, .add = 1}).cap, 4);
  EXPECT_EQ(rule.compute_answer({.size = 1025, .add = 1}).cap, 1);
  EXPECT_TRUE(contains(prove_on_rule("copies-linear", rule), "holds (proved"));
  EXPECT_TRUE(contains(prove_on_rule("copies-linear-any-size", rule), "holds (proved"));
  EXPECT_TRUE(contains(prove_on_rule("factor-bounds", rule), "size=1 cap=1: 1 -> 8"));
}

TEST(Prover, DecidesFollyFbvectorForEverySize) {
  const Rule rule = unrounded_proposal(grow_like_folly_fbvector);
  EXPECT_EQ(rule.compute_answer({.size = 8, .len = 512, .cap = 512, .add = 1}).cap, 768);
  EXPECT_TRUE(contains(prove_on_rule("copies-linear-any-size", rule), "holds (proved"));
  EXPECT_TRUE(contains(prove_on_rule("monotonic", rule), "size=1 cap=0: 0 -> 64, 1 -> 2"));
}

TEST(Prover, FindsTheCopyConstantOfCPythonList) {
  const Rule rule = unrounded_proposal(grow_like_cpython_list);
  EXPECT_EQ(rule.compute_answer({.size = 8, .len = 40, .cap = 40, .add = 1}).cap, 52);
  EXPECT_TRUE(contains(prove_on_rule("copies-linear", rule), "n appends copy under 9n elements"));
  EXPECT_TRUE(contains(prove_on_rule("copies-linear-any-size", rule), "holds (proved"));
}

TEST(Prover, FindsTheOnlySizeThatViolatesAClaim) {
  const Rule rule = proposal([](auto in) {
    return in.cap == 77'777 && in.size == 123'457 ? in.needed : max(in.needed, 2 * in.cap);
  });
  for (const char* name : {"factor-bounds", "copies-linear-any-size"}) {
    EXPECT_TRUE(contains(prove_on_rule(name, rule), "input:  size=123457 ")) << name;
  }
}

TEST(Prover, BoundsUnusedCapacityForEverySize) {
  const auto verify_bound = [](int percent) {
    const Property property{
        "unused", "", find_property("copies-linear-any-size").domain,
        provable([=](const auto& go, Inputs auto in) {
          const auto next = go.append(
              {.size = in.size, .pointers = in.pointers, .len = in.cap, .cap = in.cap, .add = 1});
          return given(in.cap >= 32 && next.outcome == Outcome::capacity,
                       100 * (next.cap - in.cap - 1) < percent * next.cap);
        })};
    return verify(property, Rule{{go1(22)}}, proof_settings);
  };
  EXPECT_EQ(verify_bound(59).verdict, Verdict::refuted);
  EXPECT_EQ(verify_bound(60).verdict, Verdict::holds);
}

TEST(Prover, ExplainsWhyANativeFormulaIsNotProved) {
  const Rule rule = proposal([](auto /*len*/, auto /*cap*/, auto needed) { return needed; });
  const Finding finding = verify(find_property("monotonic"), rule, proof_settings);
  EXPECT_EQ(finding.evidence, Evidence::sampled);
  EXPECT_TRUE(contains(finding.note, "no proof was tried"));
}

TEST(Prover, AnEmptyDomainIsNoProof) {
  const Property vacuous{.name = "vacuous",
                         .claim = "",
                         .domain = all_capacities,
                         .holds = provable([](const auto& go, auto cap) {
                           return given(go.grow(cap) <= cap, false);
                         })};
  EXPECT_EQ(run_prover(vacuous, rule_of_go1_18, proof_settings).message, "the domain is empty");
  EXPECT_EQ(verify(vacuous, rule_of_go1_18, proof_settings).verdict, Verdict::inconclusive);
}

TEST(Prover, RunningOutOfResourcesIsInconclusive) {
  const Finding finding = verify(find_property("monotonic"), rule_of_go1_18,
                                 {.prove = true, .solver_resource_limit = 1});
  EXPECT_EQ(finding.verdict, Verdict::inconclusive);
  EXPECT_EQ(finding.evidence, Evidence::proved);
}

TEST(Prover, TimeoutIsInconclusiveUnlessSamplingRefutes) {
  const auto make_slow_property = [](int max_one_bits) {
    return Property{"one-bits", "", all_capacities, provable([=](const auto& /*go*/, auto cap) {
                      int one_bits = 0;  // This loop has 2^63 paths.
                      for (; cap > 0; cap /= 2) one_bits += cap % 2 == 1 ? 1 : 0;
                      return one_bits <= max_one_bits;
                    })};
  };
  const Settings settings{.cases = 200, .prove = true, .timeout = std::chrono::milliseconds(50)};
  const Finding finding = verify(make_slow_property(63), rule_of_go1_18, settings);
  EXPECT_EQ(finding.verdict, Verdict::inconclusive);
  EXPECT_EQ(finding.note, "timeout: the proof did not finish in 0.05 s of CPU time");
  EXPECT_EQ(verify(make_slow_property(40), rule_of_go1_18, settings).verdict, Verdict::refuted);
}

}  // namespace
}  // namespace growcheck::test
