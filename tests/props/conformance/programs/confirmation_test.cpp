// The rerun that confirms a failure.
#include "props/conformance/programs/confirmation.hpp"

#include <gtest/gtest.h>

#include "props/conformance/programs/fault_injecting_interpreter.hpp"
#include "props/conformance/programs/syntax_builders.hpp"

namespace growcheck::test::syntax {
namespace {

TEST(ConfirmStandalone, IgnoresACrashInAPredecessor) {
  const Program correct{{make_print(make_constant(1))}};
  const FailingProgram failing = find_failure(correct, {{"2"}}).value();
  const std::array predecessors{
      Program{{make_declaration(make_variable(0), make_append(make_literal({1}), 2))}}};
  FaultInjectingInterpreter runner({crashes_on_listed_values});
  ASSERT_TRUE(runner.run(predecessors).at(0).is_fatal());
  EXPECT_FALSE(confirm_standalone(runner, failing, predecessors));
}

}  // namespace
}  // namespace growcheck::test::syntax
