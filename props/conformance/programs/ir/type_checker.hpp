// Static validation: the rules by which a Go compiler accepts a program.
#pragma once

#include "syntax.hpp"

namespace growcheck::programs {

/// Returns whether the node itself is well typed. Its operands and its body are not checked.
bool is_well_typed(const Expression& expression);
bool is_well_typed(const Statement& statement);

/// Returns whether every node of `program` is well typed, and every name is in scope.
bool is_compilable(const Program& program);

/// Returns whether a value of type `from` can be converted to `to` with `T(x)`.
bool is_convertible(const Type* from, const Type* to);

/// Returns whether a value of type `from` can be assigned to a variable of type `to`.
bool is_assignable(const Type* from, const Type* to);

}  // namespace growcheck::programs
