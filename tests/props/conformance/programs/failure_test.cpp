// Which failures are taken for one bug.
#include "props/conformance/programs/failure.hpp"

#include <gtest/gtest.h>

#include "props/conformance/programs/syntax_builders.hpp"

namespace growcheck::test::syntax {
namespace {

FailingProgram make_rejected_program(const Type* element, const std::string& diagnostic) {
  const Type* slice = make_slice_type(element);
  const Program program{{make_declaration(make_variable(0, slice), make_literal({}, slice))}};
  return find_failure(program, {{}, Termination::compile_error, diagnostic}).value();
}

FailingProgram make_local_failure(FeatureSet features) {
  return {.program = {.is_local = true},
          .output = {},
          .judgement = {.features = features | Feature::local_slices,
                        .kind = get_essential_features(features).get_narrowest()}};
}

TEST(AreDuplicates, IgnoresTheTypesThatADiagnosticQuotes) {
  const FailingProgram ints = make_rejected_program(int_type, "4:1: cannot use []int");
  const Type* byte = get_basic_types().byte;
  EXPECT_TRUE(are_duplicates(ints, make_rejected_program(byte, "9:2: cannot use []byte")));
  EXPECT_FALSE(are_duplicates(ints, make_rejected_program(byte, "9:2: undefined: []byte")));
}

TEST(AreDuplicates, DoesNotHideAGeneralOptimiserBugBehindASpecialOne) {
  const FailingProgram loop = make_local_failure(Feature::range);
  const FailingProgram loop_and_pointer =
      make_local_failure({Feature::range, Feature::element_address});
  EXPECT_FALSE(are_duplicates(loop_and_pointer, loop));
  EXPECT_TRUE(are_duplicates(loop, loop_and_pointer));
  EXPECT_TRUE(are_duplicates(loop, make_local_failure({Feature::range, Feature::in_global})));
}

}  // namespace
}  // namespace growcheck::test::syntax
