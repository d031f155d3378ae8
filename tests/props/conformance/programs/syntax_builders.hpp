// Functions that build the IR of a handwritten test program.
#pragma once

#include "props/conformance/programs/ir/syntax.hpp"

namespace growcheck::test::syntax {

using namespace programs;
using programs::Block;

inline const Type* const int_type = get_basic_types().integer;
inline const Type* const slice_type = make_slice_type(int_type);

inline Expression make_variable(int id, const Type* type = slice_type) {
  return {Variable{id}, {}, type};
}

inline Expression make_literal(const std::vector<int>& values, const Type* type = slice_type) {
  Expression literal{Composite{}, {}, type};
  for (const int value : values) literal.operands.push_back(make_constant(value, type->element));
  return literal;
}

inline Expression make_index(const Expression& base, const Expression& index) {
  return {Index{}, {base, index}, get_indexed_type(base.type)};
}

inline Expression make_index(const Expression& base, int index) {
  return make_index(base, make_constant(index));
}

inline Expression make_reslice(const Expression& base, int low, int high) {
  return {Reslice{true, true}, {base, make_constant(low), make_constant(high)}, slice_type};
}

inline Expression make_append(const Expression& base, const Expression& value) {
  return {Append{}, {base, value}, base.type};
}

inline Expression make_append(const Expression& base, int value) {
  return make_append(base, make_constant(value));
}

inline Expression make_binary(Operator name, const Expression& left, const Expression& right) {
  return {Binary{name}, {left, right}, left.type};
}

/// Returns a function without parameters that runs `body` and returns `result`.
inline Expression make_function(Block body, const Expression& result,
                                FunctionStyle style = FunctionStyle::closure) {
  body.push_back({Return{}, {result}});
  return {Function{style}, {}, make_function_type({}, result.type), std::move(body)};
}

inline Expression make_call(const Expression& function) {
  return {Call{}, {function}, function.type->element};
}

inline Statement make_declaration(const Expression& variable, const Expression& value) {
  return {Assign{1, true}, {variable, value}};
}

inline Statement make_assignment(const Expression& target, const Expression& value) {
  return {Assign{}, {target, value}};
}

inline Statement make_print(const Expression& value) { return {Print{}, {value}}; }

}  // namespace growcheck::test::syntax
