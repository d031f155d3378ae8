// validate_program on pairs of programs that differ in one detail, of which only one is valid.
#include <gtest/gtest.h>

#include "props/conformance/programs/interpreter/judge.hpp"
#include "props/conformance/programs/ir/go_emitter.hpp"
#include "props/conformance/programs/ir/type_checker.hpp"
#include "props/conformance/programs/syntax_builders.hpp"

namespace growcheck::test::syntax {
namespace {

class ValidateProgram : public testing::Test {
 protected:
  /// Returns `body` after `a := []int{1, 2, 3}; b := []int{4, 5, 6}; i := 0; v := [2]int{7, 8}`.
  Program add_prologue(const Block& body) const {
    Program program{{make_declaration(a, make_literal({1, 2, 3})),
                     make_declaration(b, make_literal({4, 5, 6})), make_declaration(i, zero),
                     make_declaration(array, make_literal({7, 8}, array.type))}};
    program.body.insert(program.body.end(), body.begin(), body.end());
    return program;
  }

  void expect_unspecified(const Block& invalid, const Block& valid) const {
    EXPECT_TRUE(is_compilable(add_prologue(invalid))) << add_prologue(invalid);
    EXPECT_FALSE(validate_program(add_prologue(invalid))) << add_prologue(invalid);
    EXPECT_TRUE(validate_program(add_prologue(valid))) << add_prologue(valid);
  }

  void expect_compile_error(const Block& invalid, const Block& valid) const {
    EXPECT_FALSE(is_compilable(add_prologue(invalid))) << "near " << add_prologue(valid);
    EXPECT_FALSE(validate_program(add_prologue(invalid)));
    EXPECT_TRUE(validate_program(add_prologue(valid))) << add_prologue(valid);
  }

  /// Returns `x := value`.
  static Block make_evaluation(const Expression& value) {
    return {make_declaration(make_variable(9, value.type), value)};
  }

  /// Returns `func() int { target = value; return 1 }()`.
  Expression make_writing_call(const Expression& target, const Expression& value) const {
    return make_call(make_function({make_assignment(target, value)}, one));
  }

  static Expression make_list(const Expressions& values) {
    return {Composite{}, values, make_slice_type(values.front().type)};
  }

  const Expression a = make_variable(0);
  const Expression b = make_variable(1);
  const Expression i = make_variable(2, int_type);
  const Expression array = make_variable(3, make_array_type(int_type, 2));
  const Expression zero = make_constant(0);
  const Expression one = make_constant(1);
};

TEST_F(ValidateProgram, RejectsAHugeMakeBesideAnOperandThatPanics) {
  const auto make_store = [&](int length) {
    const Expression size{Identity{}, {make_constant(length)}, int_type};
    return Block{make_assignment(make_index(a, 5), make_index({Make{}, {size}, slice_type}, 0))};
  };
  expect_unspecified(make_store(1 << 30), make_store(1));
}

TEST_F(ValidateProgram, RejectsAReadThatIsUnorderedWithAWritingCall) {
  const Expression call = make_writing_call(i, one);
  const Expression ordered_read = make_call(make_function({}, i));
  expect_unspecified(make_evaluation(make_list({i, call})),
                     make_evaluation(make_list({ordered_read, call})));
  expect_unspecified(make_evaluation(make_list({call, i})),
                     make_evaluation(make_list({call, ordered_read})));
}

TEST_F(ValidateProgram, RejectsAReadThatIsUnorderedWithAnAppendOrCopy) {
  const Expression length = make_builtin(BuiltinName::len, make_append(make_reslice(a, 0, 1), 9));
  expect_unspecified(make_evaluation(make_list({make_index(a, 1), length})),
                     make_evaluation(make_list({make_index(a, 2), length})));
  const Expression copy{Builtin{BuiltinName::copy}, {a, b}, int_type};
  expect_unspecified(make_evaluation(make_list({copy, make_index(a, 0)})),
                     make_evaluation(make_list({copy, make_index(b, 0)})));
}

TEST_F(ValidateProgram, RejectsATargetWhoseOperandACallWrites) {
  expect_unspecified({make_assignment(make_index(a, i), make_writing_call(i, one))},
                     {make_assignment(i, make_writing_call(i, one))});
  expect_unspecified({make_assignment(make_index(a, 0), make_writing_call(a, b))},
                     {make_assignment(make_index(a, 0), make_writing_call(make_index(a, 0), one))});
}

TEST_F(ValidateProgram, RejectsAnAppendWhoseFirstOperandACallWrites) {
  expect_unspecified(make_evaluation(make_append(a, make_writing_call(a, b))),
                     make_evaluation(make_append(a, make_writing_call(make_index(a, 0), one))));
}

TEST_F(ValidateProgram, RejectsAPanicThatIsUnorderedWithACall) {
  const Expression call = make_call(make_function({make_print(i)}, one));
  expect_unspecified(make_evaluation(make_list({make_index(a, 3), call})),
                     make_evaluation(make_list({make_index(a, 3), one})));
}

TEST_F(ValidateProgram, RejectsADeferredCallAfterAPanicInATupleAssignment) {
  const Statement defer{Defer{}, {make_call(make_function({make_print(i)}, one))}};
  const Statement assignment{Assign{2}, {i, make_index(a, 3), one, one}};
  expect_unspecified({defer, assignment}, {defer, make_assignment(make_index(a, 3), one)});
}

TEST_F(ValidateProgram, RejectsArithmeticOnAnUnprintedCapacity) {
  const Statement growth = make_assignment(a, make_append(a, 4));
  const Expression capacity = make_builtin(BuiltinName::cap, a);
  expect_unspecified({growth, make_assignment(i, capacity)},
                     {growth, make_print(capacity), make_assignment(i, capacity)});
}

TEST_F(ValidateProgram, RejectsALoopVariableThatOutlivesItsIteration) {
  const Expression element = make_variable(4, int_type);
  const Expression pointer = make_variable(5, make_pointer_type(int_type));
  const auto make_loop = [&](const Expression& pointee) -> Block {
    return {make_declaration(pointer, make_constant(0, pointer.type)),
            {Range{},
             {a, {Blank{}, {}, int_type}, element},
             nullptr,
             {make_assignment(pointer, {AddressOf{}, {pointee}, pointer.type})}},
            make_print({Dereference{}, {pointer}, int_type})};
  };
  expect_unspecified(make_loop(element), make_loop(i));
}

TEST_F(ValidateProgram, RejectsARangeOperandThatPanicsAndMayNotBeEvaluated) {
  const Expression nil = make_constant(0, make_pointer_type(array.type));
  const Expression operand{Dereference{}, {nil}, array.type};
  expect_unspecified({{Range{false}, {operand, i}}}, {{Range{false}, {operand, i, i}}});
}

TEST_F(ValidateProgram, RejectsAResultThatDependsOnTheWordSize) {
  const Expression large = make_constant(INT32_MAX);
  const Expression sum = make_binary(Operator::add, i, one);
  expect_unspecified({make_assignment(i, large), make_print(sum)}, {make_print(sum)});
}

TEST_F(ValidateProgram, RejectsALoopThatDoesNotTerminate) {
  const Expression counter = make_variable(4, int_type);
  const Expression condition{Binary{Operator::less}, {counter, one}, get_basic_types().boolean};
  expect_unspecified({{For{-1}, {counter, zero, condition}}},
                     {{For{1}, {counter, zero, condition}}});
}

TEST_F(ValidateProgram, RejectsInvalidConstantBounds) {
  expect_compile_error(make_evaluation(make_index(a, -1)), make_evaluation(make_index(a, 3)));
  expect_compile_error(make_evaluation(make_index(array, 2)),
                       make_evaluation(make_index(array, 1)));
  expect_compile_error(make_evaluation(make_reslice(a, 2, 1)),
                       make_evaluation(make_reslice(a, 2, 2)));
  expect_compile_error(make_evaluation(make_reslice(array, 0, 3)),
                       make_evaluation(make_reslice(array, 0, 2)));
  expect_compile_error(make_evaluation({Make{}, {one, zero}, slice_type}),
                       make_evaluation({Make{}, {one, i}, slice_type}));
  expect_compile_error(make_evaluation(make_index(array, make_builtin(BuiltinName::len, array))),
                       make_evaluation(make_index(array, make_builtin(BuiltinName::len, a))));
}

TEST_F(ValidateProgram, RejectsInvalidConstantArithmetic) {
  const Type* byte = get_basic_types().byte;
  expect_compile_error(make_evaluation(make_constant(256, byte)),
                       make_evaluation(make_constant(255, byte)));
  expect_compile_error(make_evaluation({Convert{}, {make_constant(-1)}, byte}),
                       make_evaluation({Convert{}, {i}, byte}));
  expect_compile_error(make_evaluation(make_binary(Operator::divide, i, zero)),
                       make_evaluation(make_binary(Operator::divide, i, one)));
}

TEST_F(ValidateProgram, RejectsInvalidLiterals) {
  expect_compile_error(make_evaluation({Composite{{1, 1}}, {one, one}, slice_type}),
                       make_evaluation({Composite{{1, 0}}, {one, one}, slice_type}));
  expect_compile_error(make_evaluation(make_literal({1, 2, 3}, array.type)),
                       make_evaluation(make_literal({1}, array.type)));
}

TEST_F(ValidateProgram, RejectsOperandsThatAreNotAddressable) {
  const Expression literal = make_literal({1, 2}, array.type);
  expect_compile_error(make_evaluation(make_reslice(literal, 0, 1)),
                       make_evaluation(make_reslice(array, 0, 1)));
  expect_compile_error({make_assignment(make_index(literal, 0), one)},
                       {make_assignment(make_index(make_literal({1}), 0), one)});
  const Expression entry = make_index(make_constant(1, make_map_type(int_type)), 0);
  expect_compile_error(make_evaluation({AddressOf{}, {entry}, make_pointer_type(int_type)}),
                       {make_assignment(entry, one)});
}

TEST_F(ValidateProgram, RejectsMismatchedTypesAndCounts) {
  expect_compile_error(make_evaluation(make_append(a, b)),
                       make_evaluation({Append{true}, {a, b}, slice_type}));
  expect_compile_error({make_assignment(a, array)}, {make_assignment(a, b)});
  expect_compile_error({{Assign{2}, {a, b, b}}}, {{Assign{2}, {a, b, b, a}}});
  expect_compile_error(make_evaluation({Convert{}, {a}, get_basic_types().string}),
                       make_evaluation({Convert{}, {a}, array.type}));
  const Expression named = make_literal({1}, make_named_type(slice_type));
  const Type* other = make_named_type(slice_type, "Other");
  expect_compile_error(make_evaluation({Convert{true}, {named}, other}),
                       make_evaluation({Convert{false}, {named}, other}));
}

TEST_F(ValidateProgram, RejectsNamesOutOfScope) {
  const Expression inner = make_variable(4, int_type);
  const Statement loop{Range{}, {a, inner}, nullptr, {make_print(inner)}};
  expect_compile_error({loop, make_print(inner)}, {loop});
  expect_compile_error({make_declaration(i, one)}, {make_declaration(inner, one)});
  expect_compile_error(make_evaluation(make_call(make_function({}, i, FunctionStyle::declared))),
                       make_evaluation(make_call(make_function({}, i))));
}

TEST_F(ValidateProgram, RejectsMisplacedStatements) {
  expect_compile_error({{Break{}}}, {{Range{}, {a}, nullptr, {{Break{}}}}});
  expect_compile_error({{Return{}, {one}}}, {{Return{}}});
  expect_compile_error({{Evaluate{}, {make_append(a, 1)}}},
                       {{Evaluate{}, {{Builtin{BuiltinName::copy}, {a, b}, int_type}}}});
  Expression without_return = make_function({make_print(i)}, one);
  without_return.body.pop_back();
  expect_compile_error(make_evaluation(without_return),
                       make_evaluation(make_function({make_print(i)}, one)));
}

}  // namespace
}  // namespace growcheck::test::syntax
