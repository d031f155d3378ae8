// Cases in which the verdict must not be `holds`.
#include <cstdlib>

#include <gtest/gtest.h>

#include <growcheck/props.hpp>

#include "props/engines/engines.hpp"
#include "props/engines/rule_under_test.hpp"
#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

Property make_property(Predicate holds, Domain domain = capacities_below_the_wrap) {
  return {.name = "test", .claim = "", .domain = std::move(domain), .holds = std::move(holds)};
}

Property make_growth_property() {
  return make_property([](const auto& go, auto cap) { return go.grow(cap) > cap; });
}

testing::AssertionResult is_inconclusive(const Finding& finding, std::string_view why) {
  if (finding.verdict == Verdict::inconclusive) return contains(finding.note, why);
  return testing::AssertionFailure() << "the verdict is " << get_name(finding.verdict);
}

TEST(Verifier, RunsTheRequestedCaseCount) {
  const Finding finding = verify(make_growth_property(), rule_of_go1_18, {.cases = 1234});
  EXPECT_EQ(finding.verdict, Verdict::holds);
  EXPECT_EQ(finding.evidence, Evidence::sampled);
  EXPECT_EQ(finding.cases, 1234U);
}

TEST(Verifier, RepeatsWithTheSameSeedOnly) {
  const auto sample_inputs = [](std::uint64_t seed) {
    std::vector<BigInt> caps;
    const auto record_input = [&](const auto& /*go*/, auto cap) {
      caps.push_back(cap.rep());
      return true;
    };
    verify(make_property(record_input), rule_of_go1_18, {.seed = seed, .cases = 200});
    return caps;
  };
  EXPECT_EQ(sample_inputs(7), sample_inputs(7));
  EXPECT_NE(sample_inputs(7), sample_inputs(8));
}

TEST(Verifier, TooFewCasesAreInconclusive) {
  EXPECT_TRUE(is_inconclusive(verify(make_growth_property(), rule_of_go1_18, {.cases = 5}),
                              "too few cases"));
  EXPECT_ANY_THROW(verify(make_growth_property(), rule_of_go1_18, {.cases = 0}));
}

TEST(Verifier, TooManyDiscardsAreInconclusive) {
  const auto discard_most_inputs = [](const auto& /*go*/, auto cap) {
    return given(cap == 250, true);
  };
  EXPECT_TRUE(
      is_inconclusive(verify(make_property(discard_most_inputs), rule_of_go1_18), "gave up"));
}

TEST(Verifier, AnEmptyDomainIsInconclusive) {
  Property property = make_growth_property();
  property.domain = [](const Rules&) { return Variables{{Role::cap, 5, 4}}; };
  EXPECT_TRUE(is_inconclusive(verify(property, rule_of_go1_18), "after 0 of"));
}

TEST(Verifier, MissingTheBranchIsInconclusive) {
  Property property = make_growth_property();
  property.domain = [](const Rules&) { return Variables{{Role::cap, 0, 255}}; };
  property.about = Branch::loop;
  EXPECT_TRUE(is_inconclusive(verify(property, rule_of_go1_18), "no case reached a branch"));
}

TEST(Verifier, AnExceptionIsNotACounterexample) {
  const auto make_invalid_call = [](const auto& go, auto cap) {
    return go.formula({.cap = cap, .needed = cap}) > 0;
  };
  EXPECT_TRUE(is_inconclusive(verify(make_property(make_invalid_call), rule_of_go1_18),
                              "cap=0: exception: go.formula requires"));
}

TEST(Verifier, AFailureThatDoesNotRepeatIsNotACounterexample) {
  int call_count = 0;
  const auto fail_on_50th_call = [&](const auto& /*go*/, auto /*cap*/) {
    return ++call_count != 50;
  };
  EXPECT_TRUE(is_inconclusive(verify(make_property(fail_on_50th_call), rule_of_go1_18),
                              "spurious counterexample"));
}

TEST(Verifier, AnExpectedRefutationHasToBeFound) {
  Property property = make_growth_property();
  property.refuted_on = everywhere();
  const Cell cell = verify({&property}, {rule_of_go1_18.target}).at(0);
  EXPECT_FALSE(cell.is_as_expected());
  EXPECT_TRUE(is_inconclusive(cell.finding, "sampling found none"));
}

TEST(Verifier, UnexpectedVerdictShowsInputResultsAndReplayCall) {
  Property property = find_property("monotonic");
  property.refuted_on = select_no_targets();
  const Settings seeded{.seed = 42};
  const std::string table = to_table(verify({&property}, {{go1(17)}}, seeded), seeded);
  EXPECT_TRUE(contains(table, "cap=1023: 1023 -> 2046, 1024 -> 1280"));
  EXPECT_TRUE(contains(table, "{.seed = 42U, .cases = 10000})"));
  EXPECT_TRUE(contains(table, "0 of 1 verdicts are as expected"));
}

TEST(Verifier, UserPropertyKeepsItsNameAndGetsAReplayCall) {
  Property property = make_growth_property();
  property.name = "at-most-" + std::to_string(1234567890);
  property.refuted_on = unguarded_releases();
  const std::string table = to_table(verify({&property}, {{go1(8), Arch::x86}}));
  EXPECT_TRUE(contains(table, "at-most-1234567890 on go1.8/386"));
  EXPECT_TRUE(
      contains(table, R"(replay: verify(property, {{go1(8), parse_arch("386")}}, {.seed = 1U)"));
}

TEST(Verifier, ReplayCallEnablesTheEngineThatFoundTheCounterexample) {
  const Property property = make_growth_property();
  const auto format_refutation = [&](Evidence evidence) {
    return to_table({{&property, {go1(18)}, {Verdict::refuted, evidence}, Verdict::holds}});
  };
  EXPECT_TRUE(contains(format_refutation(Evidence::proved), ".cases = 10000, .prove = true})"));
  EXPECT_TRUE(contains(format_refutation(Evidence::exhaustive), ", .exhaustive = true})"));
  EXPECT_TRUE(contains(format_refutation(Evidence::sampled), ".cases = 10000})"));
}

TEST(Verifier, SharesARunOnlyBetweenIndistinguishableReleases) {
  const auto count_runs = [](const auto& call_model) {
    int cases = 0;
    const Property property =
        make_property([&](const auto& go, auto cap) { return call_model(go, cap), ++cases > 0; });
    std::vector<Target> targets;
    for (const Release release : get_releases(Arch::x86)) targets.push_back({release, Arch::x86});
    verify({&property}, targets, {.cases = 100});
    return cases / 100;
  };
  EXPECT_EQ(count_runs([](const auto& go, auto cap) { go.grow(cap); }), 4);
  EXPECT_EQ(count_runs([](const auto& go, auto cap) { go.round({.bytes = cap + 1}); }), 4);
  EXPECT_EQ(count_runs([](const auto& go, auto /*cap*/) { go.rules(); }), 8);
}

TEST(Verifier, OracleMismatchShowsBothResults) {
  Rule wrong = rule_of_go1_18;
  wrong.rules.bias = 772;
  const Finding finding = verify(find_property("formula-matches-oracle"), wrong);
  EXPECT_EQ(finding.counterexample.value().call_results,
            "f(256, 257, len 0) = 513; the oracle has f(256, 257, len 0) = 512");
}

TEST(Verifier, EnginesThatContradictEachOtherFail) {
  const EngineResult sampled{.cases = 1, .failure = Point{1023}};
  for (const Evidence evidence : {Evidence::exhaustive, Evidence::proved}) {
    const EngineResult complete{.evidence = evidence, .cases = 1};
    EXPECT_TRUE(is_inconclusive(
        reconcile_results(find_property("monotonic"), {{go1(17)}}, {sampled, complete}),
        "contradict"));
  }
}

TEST(Verifier, RejectsAPredicateThatDoesNotMatchItsDomain) {
  Property property = make_growth_property();
  property.domain = full_slices;
  EXPECT_TRUE(contains(get_error_message([&] { verify(property, rule_of_go1_18); }),
                       "the domain has 2 variables"));
}

TEST(Verifier, ClaimAboutAMissingFeatureIsNotApplicableButStillTested) {
  Property property = find_property("buffer-holds-elements");
  const std::vector<Cell> cells = verify({&property}, {{go1(24)}, {go1(25)}});
  EXPECT_EQ(cells.at(0).finding.verdict, Verdict::not_applicable);
  EXPECT_EQ(cells.at(1).finding.verdict, Verdict::holds);
  EXPECT_TRUE(are_all_as_expected(cells));
  EXPECT_TRUE(contains(to_table(cells), "1 of 1 verdicts"));

  property.holds = [](const auto& /*go*/, Inputs auto in) { return in.cap != 7; };
  EXPECT_FALSE(are_all_as_expected(verify({&property}, {{go1(24)}})));
}

TEST(Verifier, SummaryShowsAnUnexpectedVerdictOutsideTheMainClaims) {
  Property smooth = find_property("smooth");
  const auto get_summary = [&] {
    return format_summary(verify({&find_property("monotonic"), &smooth}, {{go1(17)}}));
  };
  EXPECT_TRUE(contains(get_summary(), "Not shown: 1 more properties, 1 of them"));
  EXPECT_FALSE(contains(get_summary(), "smooth"));
  smooth.refuted_on = select_no_targets();
  EXPECT_TRUE(contains(get_summary(), "smooth            refuted (sampled) !"));
}

TEST(Verifier, ReportsEachRowBeforeItStartsTheNext) {
  std::vector<std::string> rows;
  const Property second =
      make_property([&](const auto& /*go*/, auto /*cap*/) { return rows.size() == 1; });
  const auto record_row = [&](const std::vector<Cell>& row, std::size_t finished,
                              std::size_t total) {
    rows.push_back(std::to_string(finished) + '/' + std::to_string(total) + ' ' + format_row(row));
  };
  verify({&find_property("monotonic"), &second}, {{go1(17)}, {go1(18)}},
         {.on_row_finished = record_row});
  EXPECT_EQ(rows, (std::vector<std::string>{
                      "1/2 monotonic on amd64: go1.17 refuted (sampled), go1.18 holds (sampled)",
                      "2/2 test on amd64: go1.17-go1.18 holds (sampled)"}));
}

TEST(Verifier, ReadsTheTimeoutFromTheEnvironment) {
  ::setenv("GROWCHECK_TIMEOUT", "7", 1);
  EXPECT_EQ(read_settings_from_environment().timeout, std::chrono::seconds(7));
  ::setenv("GROWCHECK_TIMEOUT", "0", 1);
  EXPECT_TRUE(contains(get_error_message([] {
                         verify(make_growth_property(), rule_of_go1_18,
                                read_settings_from_environment());
                       }),
                       "timeout must be positive"));
  ::unsetenv("GROWCHECK_TIMEOUT");
}

}  // namespace
}  // namespace growcheck::test
