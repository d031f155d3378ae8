#include "syntax.hpp"

#include <algorithm>

namespace growcheck::programs {
namespace {

/// Returns whether `x` and `y` are the same variable, constant or selector.
bool are_same_operand(const Expression& x, const Expression& y) {
  const auto are_same = Overloaded{
      [](const Variable& left, const Variable& right) { return left.id == right.id; },
      [](const Constant& left, const Constant& right) { return left.value == right.value; },
      [](const Field& left, const Field& right) { return left.index == right.index; },
      [](const Builtin& left, const Builtin& right) { return left.name == right.name; },
      [](const Binary& left, const Binary& right) { return left.name == right.name; },
      []<class Form>(const Form& /*left*/, const Form& /*right*/) {
        return std::is_empty_v<Form>;
      }};
  return x.type == y.type && x.form.index() == y.form.index() &&
         std::visit([&]<class Form>(const Form& left) { return are_same(left, *y.get<Form>()); },
                    x.form) &&
         std::ranges::equal(x.operands, y.operands, are_same_operand);
}

}  // namespace

const LibraryFunction& get_library_function(LibraryName name) {
  return *std::ranges::find(library_functions, name, &LibraryFunction::name);
}

std::optional<std::int64_t> fold_constant(const Expression& expression) {
  if (!expression.type->is(TypeKind::integer)) return std::nullopt;
  if (const auto* constant = expression.get<Constant>()) return constant->value;
  if (expression.is<Convert>()) return fold_constant(expression[0]);
  if (const auto* builtin = expression.get<Builtin>();
      builtin != nullptr && builtin->name != BuiltinName::copy) {
    const Type* array = get_array_type(expression[0].type);
    return array != nullptr ? std::optional(array->length) : std::nullopt;
  }
  const auto* binary = expression.get<Binary>();
  if (binary == nullptr) return std::nullopt;
  const auto left = fold_constant(expression[0]);
  const auto right = fold_constant(expression[1]);
  if (!left || !right) return std::nullopt;
  // The validator allows no other operator between two constants.
  return binary->name == Operator::add ? *left + *right : *left - *right;
}

std::int64_t wrap_integer(std::int64_t value, const Type* type) {
  const int shift = type->bits == 0 ? 0 : 64 - type->bits;
  const std::uint64_t shifted = static_cast<std::uint64_t>(value) << shift;
  return type->is_signed ? static_cast<std::int64_t>(shifted) >> shift
                         : static_cast<std::int64_t>(shifted >> shift);
}

Operands get_targets(const Statement& statement) {
  const Operands operands = statement.operands;
  if (const auto* assign = statement.get<Assign>())
    return operands.first(std::min(assign->target_count, operands.size()));
  return statement.is<Range>() ? operands.subspan(1) : Operands{};
}

bool is_compound_assignment(const Statement& statement) {
  return statement.is<Assign>() && statement.operands.size() == 2 && statement[1].is<Binary>() &&
         !has_side_effects(statement[1]) && are_same_operand(statement[0], statement[1][0]);
}

bool is_builtin_wrapper_call(const Expression& call) {
  const Expression& function = call[0];
  return function.is<Function>() && !function.type->is_variadic && function.body.size() == 1 &&
         function.body[0].is<Evaluate>() && function.body[0][0].is<Builtin>() &&
         std::ranges::equal(function.body[0][0].operands, function.operands, are_same_operand);
}

bool is_addressable(const Expression& expression) {
  if (!expression.is<Index>() && !expression.is<Field>())
    return expression.is<Variable>() || expression.is<Dereference>();
  const Type* base = expression[0].type;
  if (base->is(TypeKind::array) || base->is(TypeKind::structure))
    return is_addressable(expression[0]);
  return base->is(TypeKind::slice) || base->is(TypeKind::pointer);
}

bool has_side_effects(const Expression& expression) {
  const auto* builtin = expression.get<Builtin>();
  return expression.is<Call>() || expression.is<Append>() || expression.is<LibraryCall>() ||
         (builtin != nullptr &&
          (builtin->name == BuiltinName::copy || builtin->name == BuiltinName::clear)) ||
         std::ranges::any_of(expression.operands, has_side_effects);
}

const Type* get_indexed_type(const Type* type) {
  if (type->is(TypeKind::string)) return get_basic_types().byte;
  if (const Type* array = get_array_type(type)) return array->element;
  return type->is(TypeKind::slice) || type->is(TypeKind::map) ? type->element : nullptr;
}

const Type* get_array_type(const Type* type) {
  return type->is(TypeKind::array) ? type : type->is_array_pointer() ? type->element : nullptr;
}

}  // namespace growcheck::programs
