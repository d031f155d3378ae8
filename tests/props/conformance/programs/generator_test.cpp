// The program generator, its policies, the shrinker and the RapidCheck generators.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <map>
#include <regex>

#include "props/conformance/programs/fault_injecting_interpreter.hpp"
#include "props/conformance/programs/generator/generators.hpp"
#include "props/conformance/programs/interpreter/judge.hpp"
#include "support/matchers.hpp"
#include "support/rapid.hpp"

namespace growcheck::test {
namespace {

using programs::GeneratorPolicy;
using programs::Program;

std::vector<Program> generate_programs(std::uint64_t count, const GeneratorPolicy& policy = {},
                                       std::uint64_t seed = get_settings().seed) {
  std::vector<Program> generated;
  for (std::uint64_t index = 0; index < count; ++index) {
    if (auto program = generate_program(seed, index, policy))
      generated.push_back(std::move(*program));
  }
  EXPECT_GE(generated.size(), count * 3 / 4);
  return generated;
}

std::string emit_sources(const std::vector<Program>& generated) {
  std::string sources;
  for (const Program& program : generated) sources += programs::emit_standalone_source({program});
  return sources;
}

TEST(GenerateProgram, ReturnsValidProgramsThatCoverEveryFeature) {
  FeatureSet missing;
  for (const FeatureInfo& row : feature_table) missing.add(row.feature);
  missing = missing - check_switches;
  for (std::uint64_t index = 0; index < 20'000 && !missing.empty(); ++index) {
    const Program program = programs::generate_program(get_settings().seed, index, {}).value();
    const std::optional<FeatureSet> features = validate_program(program);
    ASSERT_TRUE(features) << program;
    missing = missing - features.value_or(FeatureSet());
  }
  EXPECT_EQ(missing.get_names(), std::vector<std::string>{});
}

TEST(GenerateProgram, DependsOnlyOnTheSeedAndTheIndex) {
  const std::vector<Program> generated = generate_programs(50, {}, 7);
  const std::vector<Program> others = generate_programs(50, {}, 8);
  for (std::size_t index = generated.size(); index-- > 0;) {
    EXPECT_EQ(programs::generate_program(7, index, {}), generated[index]);
    EXPECT_NE(others.at(index), generated[index]);
  }
}

TEST(GenerateProgram, OmitsEachExcludedOrUnsupportedFeature) {
  for (const FeatureInfo& row : feature_table) {
    for (std::uint64_t index = 0; index < 10; ++index) {
      const GeneratorPolicy policy = index < 5 ? GeneratorPolicy{.excluded = row.feature}
                                               : GeneratorPolicy{.unsupported = row.feature};
      const Program program =
          generate_program(get_settings().seed, index, policy).value_or(Program{});
      EXPECT_FALSE(get_features(program).contains(row.feature)) << row.name << '\n' << program;
    }
  }
}

TEST(GenerateProgram, RespectsExclusionsAndAvoidsSetsAsAWhole) {
  const FeatureSet avoided{Feature::growth, Feature::ints};
  const std::vector<Program> generated = generate_programs(300, {Feature::copy, {avoided}});
  FeatureSet all_features;
  for (const Program& program : generated) {
    const FeatureSet features = get_features(program);
    EXPECT_FALSE(features.contains(avoided) || features.contains(Feature::copy));
    all_features |= features;
  }
  EXPECT_TRUE(all_features.contains(avoided));
  EXPECT_FALSE(contains(emit_sources(generated), "copy("));
}

TEST(GenerateProgram, UsesNothingNewerThanTheRelease) {
  const std::map<std::string, int> min_releases{
      {"E any]", 18}, {"clear(", 21}, {"slices.", 21}, {"slices.All(", 23}, {"slices.Repeat(", 23}};
  for (const int minor : {16, 19, 22}) {
    const std::vector<Program> generated = generate_programs(400, {.release = go1(minor)});
    for (const Program& program : generated) {
      for (const Feature feature : get_features(program).list_features())
        EXPECT_LE(get_feature_info(feature).min_release, minor) << program;
    }
    const std::string sources = emit_sources(generated);
    for (const auto& [text, min_release] : min_releases)
      EXPECT_EQ(contains(sources, text), min_release <= minor) << text << " in go1." << minor;
  }
}

TEST(GenerateShrinkCandidates, ReturnsValidSmallerProgramsInAscendingOrder) {
  for (const Program& program : generate_programs(40)) {
    const std::vector<Program> candidates = generate_shrink_candidates(program);
    EXPECT_FALSE(candidates.empty()) << program;
    EXPECT_TRUE(std::ranges::is_sorted(candidates, {}, programs::get_program_size));
    for (const Program& candidate : candidates) {
      ASSERT_TRUE(validate_program(candidate)) << candidate;
      ASSERT_LT(get_program_size(candidate), get_program_size(program)) << candidate;
      const auto output = FaultInjectingInterpreter().run({&candidate, 1}).at(0);
      ASSERT_NE(judge_program(candidate, output).status, programs::ProgramStatus::failed)
          << candidate;
    }
  }
}

TEST(SliceProgramGenerator, ReturnsValidProgramsOfItsShape) {
  EXPECT_TRUE(check_property(1, [] {
    const SliceProgram watched = *gen::watched_program();
    const SliceProgram local = *gen::local_program();
    RC_ASSERT(!watched.is_local && validate_program(watched).has_value());
    RC_ASSERT(local.is_local && validate_program(local).has_value());
  }));
}

TEST(SliceProgramGenerator, ComposesShrinksAndPrints) {
  const testing::AssertionResult result = check_property(1, [] {
    const SliceProgram program = *gen::slice_program();
    const auto output = FaultInjectingInterpreter({zeroes_the_result}).run({&program, 1}).at(0);
    RC_ASSERT(judge_program(program, output).status != programs::ProgramStatus::failed);
  });
  ASSERT_FALSE(result);
  const std::string message = result.message();
  const std::string body = message.substr(message.find("func main() {"));
  EXPECT_TRUE(std::regex_search(
      body, std::regex(R"(main\(\) \{\n\tprintln\(append\(\[\]int\(nil\), \d+\)\[0\]\)\n\})")))
      << message;
}

}  // namespace
}  // namespace growcheck::test
