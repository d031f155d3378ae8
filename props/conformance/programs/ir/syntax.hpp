// The typed IR of a generated Go program. Each node has a form, operands and a body. The comments
// call the operands A, B, C and D, and the node's type T.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "type.hpp"

namespace growcheck::programs {

/// The value of type T that encodes `value`, such as `5`, `"5"` or `[]int{5}`. 0 is the zero value.
struct Constant {
  std::int64_t value = 0;
};
struct StringLiteral {
  std::string bytes;
};
/// Every variable of a program has its own `id`.
struct Variable {
  int id = 0;
  bool is_global = false;
};
/// `_`, as the target of an assignment.
struct Blank {};
/// `T{A, B}`, or `T{keys[0]: A, keys[1]: B}`.
struct Composite {
  std::vector<int> keys = {};
};
/// `make(T, A)` or `make(T, A, B)`.
struct Make {};
/// `A[B]`
struct Index {};
/// A field of the struct A, or of the struct that A points to.
struct Field {
  std::size_t index = 0;
};
struct Dereference {};
struct AddressOf {};
/// `A[B:C:D]`. Only the bounds that are present are operands.
struct Reslice {
  bool has_low = false;
  bool has_high = false;
  bool has_max = false;
};
/// `append(A, B, C)` or `append(A, B...)`. A tuple as the only operand supplies all arguments.
struct Append {
  bool is_spread = false;
};
/// `T(A)`. If `is_implicit` and the context has the type T, only `A` is emitted.
struct Convert {
  bool is_implicit = false;
};
/// `A.(T)`
struct TypeAssertion {};
enum class BuiltinName { len, cap, copy, clear };
struct Builtin {
  BuiltinName name;
};
enum class LibraryName {
  insert,
  erase,
  replace,
  grow,
  clip,
  clone,
  concat,
  repeat,
  reverse,
  compact
};
/// A call of a function in package slices.
struct LibraryCall {
  LibraryName name;
  bool is_spread = false;
};
enum class Operator {
  add,
  subtract,
  multiply,
  shift_right,
  divide,
  remainder,
  bit_and,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  logical_and,
  logical_or
};
struct Binary {
  Operator name;
};
/// `A == nil`
struct IsNil {};
/// The int that A encodes. For a composite value, this is a checksum of its parts.
struct Decode {};
/// Checksums are taken modulo this prime, so that they fit a 32-bit int.
inline constexpr std::int64_t checksum_modulus = 1'000'003;
/// The int A, passed through a function, so that it is not a constant expression.
struct Identity {};
/// `A(B, C)` or `A(B, C...)`. A tuple as the only argument supplies all arguments.
struct Call {
  bool is_spread = false;
};
enum class FunctionStyle { closure, declared, method, generic };
/// A function, defined where it is used. The operands are its parameters, and then its named
/// results if it has any. Only a closure can use the local variables of the enclosing function.
struct Function {
  FunctionStyle style = FunctionStyle::closure;
  bool is_noinline = false;
};
/// The result of A, a `func() int` without side effects, called repeatedly while the garbage
/// collector runs.
struct CallDuringCollection {};

using Operation = std::variant<Constant, StringLiteral, Variable, Blank, Composite, Make, Index,
                               Field, Dereference, AddressOf, Reslice, Append, Convert,
                               TypeAssertion, Builtin, LibraryCall, Binary, IsNil, Decode, Identity,
                               Call, Function, CallDuringCollection>;

/// `A, B = C, D`, or a declaration. A declaration without values gives zero values.
struct Assign {
  std::size_t target_count = 1;
  bool is_declaration = false;
};
/// A call as a statement.
struct Evaluate {};
/// Prints the int or bool A.
struct Print {};
/// Prints the selected properties of the slice A, in this order.
struct Show {
  bool length = false;
  bool capacity = false;
  bool is_nil = false;
  bool contents = false;
  /// Whether the contents include up to `max_shown_unused` elements past the length.
  bool unused_capacity = false;
};
inline constexpr int max_shown_unused = 16;
struct If {};
/// `for A := B; C; A += step`
struct For {
  int step = 1;
};
enum class Iterator { none, all, backward };
/// `for B, C := range A`, with B and C optional, or `range slices.All(A)` and the like.
struct Range {
  bool is_declaration = true;
  Iterator iterator = Iterator::none;
};
struct Break {};
struct Defer {};
struct Return {};
/// Fills megabytes of heap memory with non-zero garbage.
struct DirtyHeap {};
/// Overwrites the dead part of the stack.
struct ClobberStack {};

using Action = std::variant<Assign, Evaluate, Print, Show, If, For, Range, Break, Defer, Return,
                            DirtyHeap, ClobberStack>;

template <class Variant>
struct Node;
using Statement = Node<Action>;
using Block = std::vector<Statement>;
using Expression = Node<Operation>;
using Expressions = std::vector<Expression>;
using Operands = std::span<const Expression>;

template <class Variant>
struct Node {
  Variant form;
  Expressions operands = {};
  const Type* type = nullptr;  ///< The type of an expression. Null for a statement.
  Block body = {};
  /// Whether the emitter uses the node's equivalent alternative syntax, such as `x++` for
  /// `x = x + 1`.
  bool has_alternative_syntax = false;

  template <class Form>
  const Form* get() const {
    return std::get_if<Form>(&form);
  }
  template <class Form>
  bool is() const {
    return std::holds_alternative<Form>(form);
  }
  const Expression& operator[](std::size_t index) const { return operands.at(index); }
};

/// The body of one Go function.
struct Program {
  Block body = {};
  /// Whether the program prints little until it ends, so that a compiler can keep its slices on the
  /// stack.
  bool is_local = false;

  /// Programs are equal if they have the same `is_local` and emit the same Go source.
  friend bool operator==(const Program& left, const Program& right);
};

/// Calls `callback` on `node` and on every expression and statement below it, parents first.
template <class AnyNode>
void visit_nodes(AnyNode& node, const auto& callback) {
  callback(node);
  for (auto& operand : node.operands) visit_nodes(operand, callback);
  for (auto& statement : node.body) visit_nodes(statement, callback);
}

/// Calls `callback` on every expression and statement of `block`, parents first.
template <class AnyBlock>
void visit_block(AnyBlock& block, const auto& callback) {
  for (auto& statement : block) visit_nodes(statement, callback);
}

/// Combines lambdas into one visitor.
template <class... Callables>
struct Overloaded : Callables... {
  using Callables::operator()...;
};
template <class... Callables>
Overloaded(Callables...) -> Overloaded<Callables...>;

inline Expression make_constant(std::int64_t value, const Type* type = get_basic_types().integer) {
  return {Constant{value}, {}, type};
}

/// Moves `operands` into a vector, which an initializer list would copy.
template <class... Operands>
Expressions make_operands(Operands&&... operands) {
  Expressions list;
  list.reserve(sizeof...(operands));
  (list.push_back(std::forward<Operands>(operands)), ...);
  return list;
}

inline Expression make_builtin(BuiltinName name, Expression operand) {
  return {Builtin{name}, make_operands(std::move(operand)), get_basic_types().integer};
}

struct LibraryFunction {
  LibraryName name;
  const char* spelling;
  int min_release;    ///< The first minor version of Go with the current behaviour.
  int integer_count;  ///< The number of int parameters after the slice.
  bool has_elements;  ///< Whether the last parameter is `...E`.
};

/// The functions of package slices that move or grow elements.
inline constexpr auto library_functions = std::to_array<LibraryFunction>({

    {LibraryName::insert, "Insert", 22, 1, true},
    {LibraryName::erase, "Delete", 22, 2, false},
    {LibraryName::replace, "Replace", 23, 2, true},
    {LibraryName::grow, "Grow", 21, 1, false},
    {LibraryName::clip, "Clip", 21, 0, false},
    {LibraryName::clone, "Clone", 21, 0, false},
    {LibraryName::concat, "Concat", 22, 0, false},
    {LibraryName::repeat, "Repeat", 23, 1, false},
    {LibraryName::reverse, "Reverse", 21, 0, false},
    {LibraryName::compact, "Compact", 22, 0, false},
});

const LibraryFunction& get_library_function(LibraryName name);

/// Returns the value of `expression` if Go treats it as an integer constant.
std::optional<std::int64_t> fold_constant(const Expression& expression);

/// Returns `value` wrapped to the integer type `type`. A word is taken to have 64 bits.
std::int64_t wrap_integer(std::int64_t value, const Type* type);

/// Returns the operands that `statement` assigns to or declares.
Operands get_targets(const Statement& statement);

/// Returns whether `statement` is `A = A op B`, without side effects.
bool is_compound_assignment(const Statement& statement);

/// Returns whether `call` only passes its arguments on to `copy` or `clear`.
bool is_builtin_wrapper_call(const Expression& call);

/// Returns whether `&expression` is valid Go.
bool is_addressable(const Expression& expression);

/// Returns whether evaluating `expression` may write to memory that exists already.
bool has_side_effects(const Expression& expression);

/// Returns the type of the elements that indexing a value of `type` gives, or null.
const Type* get_indexed_type(const Type* type);

/// Returns the array type of an array or of a pointer to an array, or null.
const Type* get_array_type(const Type* type);

}  // namespace growcheck::programs
