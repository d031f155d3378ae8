// Mutation tests of the capacity check, and false-positive tests on correct implementations.
#include <gtest/gtest.h>

#include <growcheck/gtest.hpp>
#include <growcheck/props.hpp>

#include "props/util/text.hpp"
#include "support/command_test.hpp"
#include "support/mutants.hpp"

namespace growcheck::test {

void PrintTo(const MutantSpec& fault, std::ostream* out) { *out << fault.name; }

namespace {

const Plan boundary_plan{.max_bytes = 1U << 20U, .cases = 0};

class MutantAdapter : public CommandTest, public testing::WithParamInterface<MutantSpec> {};

TEST_P(MutantAdapter, FailsTheDefaultCheck) {
  const MutantSpec& fault = GetParam();
  const std::string command = str_cat(
      "growcheck check --json --go ", format_version(fault.target.release), " --arch ",
      to_string(fault.target.arch), fault.name == "old-limit" ? " --max-bytes unlimited" : "",
      " -- ", quote_argument(binary_dir / "tests/faulty/faulty_adapter"), ' ', fault.name);
  const auto report = get_json(command, 1);
  const auto get_field = [&](const char* name) {
    return parse_integer<std::int64_t>(report.at("counterexample").at(name).get<std::string>())
        .value();
  };
  const Question counterexample{get_field("size"), get_field("ptrs") == 1, get_field("len"),
                                get_field("cap"), get_field("add")};
  EXPECT_NE(fault.build_mutant()(counterexample),
            reference::Oracle(fault.target).answer(counterexample));
  if (fault.diagnosis) {
    EXPECT_TRUE(contains(report.at("diagnosis").dump(), *fault.diagnosis));
  } else {
    EXPECT_EQ(report.at("diagnosis"), nullptr);
  }
}

INSTANTIATE_TEST_SUITE_P(, MutantAdapter, testing::ValuesIn(list_mutants()));

TEST(BoundaryCases, IncludeInputsThatKillRareMutants) {
  const std::vector<Question> inputs = generate_boundary_cases(rules_of({go1(22)}), boundary_plan);
  const auto has_input = [&](const Question& input) {
    return std::binary_search(inputs.begin(), inputs.end(), input, is_smaller);
  };
  EXPECT_TRUE(has_input({49, false, 0, 0, 8192}));
  for (std::int64_t bytes = 8; bytes <= 32768; bytes += bytes < 1024 ? 8 : 128)
    EXPECT_TRUE(has_input({1, false, 0, 0, bytes}) && has_input({1, false, 0, 0, bytes + 1}))
        << bytes;
  for (std::int64_t size = 1; size <= 1024; ++size) {
    for (const std::int64_t count : {9728 / size, 9728 / size + 1, 40960 / size + 1})
      EXPECT_TRUE(has_input({size, false, 0, 0, count}) &&
                  has_input({size, size % 8 == 0, 0, 0, count}))
          << size;
  }
}

TEST(BoundaryCases, BriefPlanKillsMostSmallArrayMutants) {
  const Plan brief{.max_bytes = 1U << 18U, .cases = 0, .brief = true};
  std::vector<std::string> surviving_mutants;
  for (const MutantSpec& fault : list_mutants()) {
    const std::vector<Question> inputs = generate_boundary_cases(rules_of(fault.target), brief);
    ASSERT_LT(inputs.size(), 2500U);
    const Mutant mutant = fault.build_mutant();
    const auto kills_mutant = [&](const Question& input) {
      return mutant(input) != append(fault.target, input).answer();
    };
    if (!fault.needs_large_arrays && std::ranges::none_of(inputs, kills_mutant))
      surviving_mutants.push_back(fault.name);
  }
  EXPECT_EQ(join(surviving_mutants, " "),
            "new-threshold-2 one-table-entry reciprocal no-header-for-one-size");
}

TEST(BoundaryCases, DetectEachOffByOneSizeClass) {
  const Target target{newest_release};
  const std::vector<Question> inputs =
      generate_boundary_cases(rules_of(target), {.max_bytes = 1U << 16U, .brief = true});
  for (const int size : rules_of(target).size_classes->get_sizes()) {
    for (const int offset : {-1, 1}) {
      Mutant mutant(target);
      mutant.only_class = size;
      mutant.class_boundary_offset = offset;
      const auto kills_mutant = [&](const Question& input) {
        return mutant(input) != append(target, input).answer();
      };
      const bool is_rounded_to_pages = size + offset > largest_size_class;
      EXPECT_NE(std::any_of(inputs.begin(), inputs.end(), kills_mutant), is_rounded_to_pages)
          << size << ' ' << offset;
    }
  }
}

TEST(Check, PassesEveryCorrectRelease) {
  for (const Target target : get_distinct_targets())
    EXPECT_TRUE(conforms(target, Mutant(target),
                         {.cases = 1000, .brief = target.release != newest_release}));
}

TEST(Check, DistinguishesReleasesWithDifferentResults) {
  const auto are_equivalent = [](const Era& a, const Era& b) {
    return a.rules.get_heap_rules() == b.rules.get_heap_rules() ||
           (a.first >= go1(18) && b.first >= go1(18) && a.last <= go1(21) && b.last <= go1(21));
  };
  for (const Era& era : eras) {
    for (const Era& other : eras) {
      if (!era.rules.checks_overflow) continue;  // Differs from go1.10 only where undefined.
      const auto append_like_other_era = [&](const Question& input) {
        return append(other.rules, input).answer();
      };
      EXPECT_EQ(check({era.first}, append_like_other_era, {.cases = 0, .brief = true}).verdict,
                are_equivalent(era, other) ? Conformance::conforms : Conformance::differs)
          << to_string(era.first) << ' ' << to_string(other.first);
    }
  }
}

TEST(Diagnosis, IsOmittedUnlessItMatchesEveryResult) {
  const auto append_with_one_wrong_result = [](const Question& input) {
    Answer answer = append({go1(17)}, input).answer();
    if (input == Question{8, false, 0, 0, 7}) ++answer.cap;
    return answer;
  };
  const Report report = check({go1(18)}, append_with_one_wrong_result);
  EXPECT_EQ(report.verdict, Conformance::differs);
  EXPECT_EQ(report.diagnosis, std::nullopt);
}

TEST(Diagnosis, IsRefutedByAResultBeyondTheStoredOnes) {
  int call_count = 0;
  const auto append_with_late_failure = [&](const Question& input) {
    return ++call_count == 205'000 ? Answer{Outcome::capacity, -1}
                                   : append({go1(17)}, input).answer();
  };
  EXPECT_EQ(check({go1(18)}, append_with_late_failure, {.cases = 130'000}).diagnosis, std::nullopt);
}

TEST(Diagnosis, DoesNotMatchAnUndefinedRelease) {
  const Report report =
      check({go1(15)}, append_with_wrapping_bytes, {.max_bytes = 4096, .overflow = true});
  EXPECT_EQ(report.diagnosis, "behaves like go1.15 with a byte count that wraps unnoticed");
}

TEST(Report, ListsCapacitiesWithoutADiagnosis) {
  Mutant triples({go1(22)});
  triples.custom_formula = [](Mutant::Wide, Mutant::Wide cap, Mutant::Wide needed) {
    return std::max(3 * cap, needed);
  };
  triples.rounding = [](Mutant::Wide want) { return want; };
  triples.zero_size = [](Mutant::Wide cap, Mutant::Wide needed) {
    return std::max(3 * cap, needed);
  };
  const Report report =
      check({go1(22)}, triples, {.max_bytes = 1U << 20U, .overflow = true, .cases = 0});
  EXPECT_EQ(report.diagnosis, std::nullopt);
  EXPECT_EQ(report.counterexample.value().question, (Question{1, false, 0, 0, 1}));
  for (const char* part :
       {"it: 1 3 9 27 81 243 729 2187 6561 19683 59049 177147  (0.5 copies per element)",
        "gc: 1 2 4 8 16 32 64 128 256 512 848 1280", "it fails on:", " failed ",
        "Highest level met: amortized.\nLevel formula is missed: `append"}) {
    EXPECT_TRUE(contains(to_string(report), part));
  }
}

TEST(Check, ShrinksAFailureFoundByRandomCases) {
  const auto fail_in_size_range = [](const Question& input) {
    Answer answer = append({go1(18)}, input).answer();
    if (input.size >= 2100 && input.size <= 2999 && input.add > 6) ++answer.cap;
    return answer;
  };
  EXPECT_EQ(check({go1(18)}, fail_in_size_range).counterexample.value().question,
            (Question{2100, false, 0, 0, 7}));
}

}  // namespace
}  // namespace growcheck::test
