// The alternative syntax of the Go emitter. tests/live compiles it with real Go.
#include "props/conformance/programs/ir/go_emitter.hpp"

#include <gtest/gtest.h>

#include "props/conformance/programs/syntax_builders.hpp"
#include "support/matchers.hpp"

namespace growcheck::test::syntax {
namespace {

template <class AnyNode>
AnyNode use_alternative_syntax(AnyNode node) {
  node.has_alternative_syntax = true;
  return node;
}

std::string emit_block(Block body) { return emit_standalone_source({{std::move(body)}}); }

TEST(GoEmitter, WritesACompoundAssignmentOnlyForTheSameTarget) {
  const Expression slice = make_variable(0);
  const auto emit_update = [&](int source_index, int operand) {
    return emit_block({use_alternative_syntax(make_assignment(
        make_index(slice, 0),
        make_binary(Operator::add, make_index(slice, source_index), make_constant(operand))))});
  };
  EXPECT_TRUE(contains(emit_update(0, 1), "\ta[0]++\n"));
  EXPECT_TRUE(contains(emit_update(0, 2), "\ta[0] += 2\n"));
  EXPECT_TRUE(contains(emit_update(1, 2), "\ta[0] = a[1]+2\n"));
}

TEST(GoEmitter, ElidesElementTypesAndWritesFloatBounds) {
  const Expression rows{Composite{}, {make_literal({1})}, make_array_type(slice_type, 1)};
  const Expression row = use_alternative_syntax(make_index(use_alternative_syntax(rows), 0));
  EXPECT_TRUE(
      contains(emit_block({use_alternative_syntax(make_declaration(make_variable(0), row))}),
               "var a []int = [...][]int{{1}}[0.0]\n"));
}

TEST(GoEmitter, InitializesAPackageVariableOnlyAtItsFirstMention) {
  const Expression global{Variable{0, true}, {}, slice_type};
  const Statement assignment = use_alternative_syntax(make_assignment(global, make_literal({1})));
  const std::string source = emit_block({assignment, assignment});
  EXPECT_TRUE(contains(source, "var globalA []int = []int{1}\n"));
  EXPECT_TRUE(contains(source, "\tglobalA = []int{1}\n"));
}

}  // namespace
}  // namespace growcheck::test::syntax
