// The productions of indices, bounds, sizes and conditions.
#include <boost/range/adaptor/reversed.hpp>

#include "program_builder.hpp"

namespace growcheck::programs {
namespace {

Expression convert_integer(Expression integer, const Type* type) {
  return type == nullptr || type == integer.type
             ? integer
             : Expression{Convert{}, make_operands(std::move(integer)), type};
}

Expression make_binary(Operator name, Expression left, Expression right,
                       const Type* result = nullptr) {
  const Type* type = result != nullptr ? result : left.type;
  return {Binary{name}, make_operands(std::move(left), std::move(right)), type};
}

}  // namespace

/// Declares a variable of `type` with `value`, initialized with either a constant or a non-constant
/// expression.
auto ProgramBuilder::declare_integer(std::int64_t value, const Type* type) -> MaybeExpression {
  return declare_variable(
      type,
      draw_boolean()
          ? make_constant(value, type)
          : convert_integer({Identity{}, {make_constant(value)}, get_basic_types().integer}, type));
}

/// Returns an integer variable, or the length of `sequence` or of some slice.
auto ProgramBuilder::generate_integer_atom(const Type* type, const Expression* sequence)
    -> MaybeExpression {
  for (const Expression& variable : boost::adaptors::reverse(scope_.variables)) {
    if (variable.type->is(TypeKind::integer) && draw_chance(percent::variable_atom))
      return convert_integer(variable, type);
  }
  MaybeExpression slice =
      sequence != nullptr && is_repeatable(*sequence) && draw_chance(percent::own_length)
          ? *sequence
          : generate_lvalue(get_focus_type());
  if (!slice) return std::nullopt;
  Expression length = make_builtin(BuiltinName::len, std::move(*slice));
  if (!is_well_typed(length)) return std::nullopt;
  return convert_integer(std::move(length), type);
}

/// Returns `expression` if its value is in the range of `request`. If `may_add` is true, it may add
/// a constant so that the value equals `request.target`. Returns nullopt otherwise.
auto ProgramBuilder::adjust_integer_to_range(MaybeExpression expression,
                                             const IntegerRequest& request, bool may_add)
    -> MaybeExpression {
  const auto value =
      expression && is_well_typed(*expression) ? try_evaluate(*expression) : std::nullopt;
  if (!value) return std::nullopt;
  const std::int64_t offset = request.target - value->number;
  if (value->number >= request.low && value->number <= request.high &&
      (!may_add || offset == 0 || draw_boolean()))
    return expression;
  if (!may_add || !is_enabled(Feature::arithmetic) || std::abs(offset) > 100) return std::nullopt;
  Expression constant = make_constant(std::abs(offset), expression->type);
  return make_binary(offset > 0 ? Operator::add : Operator::subtract, std::move(*expression),
                     std::move(constant));
}

auto ProgramBuilder::generate_arithmetic(const IntegerRequest& request) -> MaybeExpression {
  MaybeExpression left = generate_integer_atom(request.type, request.sequence);
  if (!left) return std::nullopt;
  const Operator name = draw_element(std::array{Operator::add, Operator::subtract, Operator::divide,
                                                Operator::remainder, Operator::bit_and,
                                                Operator::multiply, Operator::shift_right});
  MaybeExpression right = name == Operator::add || name == Operator::subtract
                              ? generate_integer_atom(left->type, request.sequence)
                              : make_constant(draw_one_of({1, 2, 2, 3, 4, 7}), left->type);
  if (!right) return std::nullopt;
  return make_binary(name, std::move(*left), std::move(*right));
}

auto ProgramBuilder::generate_integer_production(Production production,
                                                 const IntegerRequest& request) -> MaybeExpression {
  const auto draw_type = [&](int chance, const Type* fallback) {
    if (request.type != nullptr) return request.type;
    return draw_chance(chance) ? generate_integer_type() : fallback;
  };
  const Type* integer = get_basic_types().integer;
  switch (production) {
    case Production::integer_lvalue:
      for (const Expression& variable : boost::adaptors::reverse(scope_.variables)) {
        if (!variable.type->is(TypeKind::integer) || !draw_chance(percent::variable_bound))
          continue;
        Expression integer_variable = convert_integer(variable, request.type);
        // Sometimes skip the range check: an enclosing condition on the variable may cause a
        // compiler to eliminate the bounds check wrongly.
        if (scope_.nesting > 0 && is_enabled(Feature::panics) &&
            draw_chance(5 * chances_.invalid_bound))
          return integer_variable;
        if (auto in_range = adjust_integer_to_range(std::move(integer_variable), request, false))
          return in_range;
      }
      return std::nullopt;
    case Production::new_integer:
      return declare_integer(request.target, draw_type(100, integer));
    case Production::length_offset:
      return adjust_integer_to_range(
          generate_integer_atom(draw_type(percent::converted_length, nullptr), request.sequence),
          request, true);
    case Production::arithmetic:
      return adjust_integer_to_range(generate_arithmetic(request), request, true);
    case Production::identity:
      return convert_integer({Identity{}, {make_constant(request.target)}, integer},
                             draw_type(100, integer));
    default:
      if (request.target < 0) return std::nullopt;
      return make_constant(request.target, draw_type(percent::typed_constant, integer));
  }
}

Expression ProgramBuilder::generate_integer(std::int64_t low, std::int64_t high, const Type* type,
                                            const Expression* sequence) {
  using enum Production;
  if (high < low || (is_enabled(Feature::panics) && draw_chance(chances_.invalid_bound)))
    low = high = draw_chance(low > 0 ? percent::below_positive_bound : percent::below_zero)
                     ? low - 1
                     : high + 1;
  // Prefer values near `low` and `high` in a long range. Draw uniformly from a short range.
  const int target = high - low <= 8 || draw_chance(percent::middle_of_range)
                         ? draw_between(low, high)
                     : draw_boolean() ? draw_between(low, low + 2)
                                      : draw_between(high - 2, high);
  const IntegerRequest request{low, high, target, type, sequence};
  auto result = try_productions(
      {integer_constant, integer_lvalue, new_integer, length_offset, arithmetic, identity},
      [&](Production production) { return generate_integer_production(production, request); });
  return result ? std::move(*result)
                : convert_integer({Identity{}, {make_constant(target)}, get_basic_types().integer},
                                  type);
}

Expression ProgramBuilder::generate_condition() {
  const BasicTypes& basic = get_basic_types();
  const auto generate_comparison = [&]() -> Expression {
    if (MaybeExpression slice =
            draw_chance(percent::nil_comparison) ? generate_lvalue(get_focus_type()) : std::nullopt)
      return {IsNil{}, make_operands(std::move(*slice)), basic.boolean};
    const Type* type =
        draw_chance(percent::converted_comparison) ? generate_integer_type() : nullptr;
    const Expression* sequence = scope_.focus ? &*scope_.focus : nullptr;
    if (sequence != nullptr && draw_chance(2 * chances_.missing_variable)) {
      const int length = try_evaluate(*sequence).value_or(Cell{}).length;
      declare_integer(draw_one_of({-1, 0, 1, length - 1, length, length + 1}),
                      generate_integer_type());
    }
    Expression left = generate_integer_atom(type, nullptr).value_or(make_constant(0));
    // Compare with a value within 1 of `left`, to expose off-by-one errors in bounds-check
    // elimination.
    const std::int64_t value =
        std::clamp<std::int64_t>(try_evaluate(left).value_or(Cell{}).number, -100, 100);
    Expression right = generate_integer(value - 1, value + 1, left.type);
    if (sequence != nullptr && draw_chance(percent::length_comparison))
      right = convert_integer(make_builtin(BuiltinName::len, *sequence), left.type);
    const Operator name = draw_element(
        std::array{Operator::less, Operator::less, Operator::less_equal, Operator::greater,
                   Operator::greater_equal, Operator::equal, Operator::equal, Operator::not_equal});
    return make_binary(name, std::move(left), std::move(right), basic.boolean);
  };
  for (;;) {
    Expression condition = generate_comparison();
    if (draw_chance(percent::compound_condition)) {
      const Operator name =
          draw_chance(percent::conjunction) ? Operator::logical_and : Operator::logical_or;
      condition = make_binary(name, std::move(condition), generate_comparison());
    }
    if (try_evaluate(condition).value_or(Cell{}).number != 0 ||
        draw_chance(percent::false_condition))
      return condition;
  }
}

}  // namespace growcheck::programs
