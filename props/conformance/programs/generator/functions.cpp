// The productions of functions and calls. Each function is generated for a single call site, in the
// interpreter state at that call.
#include <algorithm>

#include "program_builder.hpp"

namespace growcheck::programs {

bool ProgramBuilder::bind_parameters(const Expression& function, const Expressions& arguments,
                                     bool is_spread) {
  // The arguments are bound to temporaries first, since an argument may be a tuple.
  Expressions temporaries;
  for (const Expression& argument : arguments) {
    for (const Type* value : argument.type->get_values())
      temporaries.push_back(create_variable(value));
  }
  if (!bind_variables(temporaries, arguments)) return false;
  if (function.type->is_variadic && !is_spread) {
    const auto first = temporaries.begin() + (std::ssize(function.operands) - 1);
    Expression packed{Composite{}, {first, temporaries.end()}, function.type->members.back()};
    temporaries.erase(first, temporaries.end());
    temporaries.push_back(std::move(packed));
  }
  return bind_variables(function.operands, std::move(temporaries));
}

/// Restricts the current scope to the variables and types that are visible in the body of
/// `function`.
void ProgramBuilder::enter_function(const Expression& function) {
  const FunctionStyle style = function.get<Function>()->style;
  if (style != FunctionStyle::closure) {
    std::erase_if(scope_.variables, [&](const Expression& variable) {
      return scope_.is_pure || !variable.get<Variable>()->is_global;
    });
    std::erase_if(scope_.slice_types, [](const Type* slice) { return slice->instance != nullptr; });
    scope_.focus.reset();
  }
  if (style == FunctionStyle::generic) {
    scope_.slice_types = {function.type->members.front()};
    scope_.is_in_generic = true;
  }
  scope_.variables.insert(scope_.variables.begin(), function.operands.begin(),
                          function.operands.end());
  scope_.result = function.type->element;
  scope_.is_in_loop = false;
}

void ProgramBuilder::generate_function_body(Expression& function) {
  const Types results = function.type->element->get_values();
  // A function without a slice parameter builds a slice of its own.
  const auto is_slice = [](const Type* candidate) { return candidate->is(TypeKind::slice); };
  if (function.get<Function>()->style != FunctionStyle::closure &&
      std::ranges::none_of(function.type->members, is_slice) &&
      (results.empty() || draw_chance(percent::own_slice)))
    add_statement(function.body, generate_declaration(!results.empty() && is_slice(results[0])
                                                          ? results[0]
                                                          : get_focus_type()));
  add_statements(function.body,
                 results.empty() ? draw_one_of({0, 1, 1, 2}) : draw_one_of({0, 0, 1, 2, 3}));

  // Print parameters and variables inside the function, because their values there are not
  // observable from the caller.
  const auto [parameter_chance, other_chance] =
      results.empty() ? std::pair(percent::printed_parameter, percent::printed_variable)
                      : std::pair(percent::printed_parameter_before_result, 0);
  for (std::size_t i = 0; i < scope_.variables.size(); ++i) {
    if (draw_chance(i < function.operands.size() ? parameter_chance : other_chance))
      add_observations(function.body, Expression(scope_.variables[i]), true);
  }
  if (results.empty()) return;
  const bool is_bare =
      function.operands.size() > function.type->members.size() && draw_chance(percent::bare_return);
  Statement return_statement{Return{}};
  for (const Type* result : is_bare ? Types{} : results)
    return_statement.operands.push_back(generate_expression(result, draw_between(0, 1)));
  function.body.push_back(std::move(return_statement));
}

auto ProgramBuilder::generate_function(FunctionStyle style, const Type* type,
                                       const Expressions& arguments, bool is_spread)
    -> MaybeExpression {
  if (scope_.nesting >= chances_.max_nesting) return std::nullopt;
  Expression function{
      Function{style, style != FunctionStyle::closure && draw_chance(chances_.noinline)}, {}, type};
  for (const Type* parameter : type->members)
    function.operands.push_back(create_variable(parameter));
  bool is_bound = false;
  enter_scope([&] {
    is_bound = bind_parameters(function, arguments, is_spread);
    if (!is_bound) return;
    const bool has_named_results =
        is_enabled(Feature::named_results) && draw_chance(chances_.named_results);
    for (const Type* result : has_named_results ? type->element->get_values() : Types{})
      bind_variables({function.operands.emplace_back(create_variable(result))}, {});
    enter_function(function);
    generate_function_body(function);
  });
  return is_bound && is_well_typed(function) ? std::optional(std::move(function)) : std::nullopt;
}

/// Returns the type of a function that takes `slice`, or its elements, and returns `result`.
const Type* ProgramBuilder::generate_function_type(FunctionStyle style, const Type* slice,
                                                   const Type* result) {
  const bool is_method = style == FunctionStyle::method;
  const bool is_generic = style == FunctionStyle::generic;
  Types parameters;
  if (is_method || is_generic ||
      draw_chance(style == FunctionStyle::closure ? percent::closure_slice_parameter
                                                  : percent::function_slice_parameter))
    parameters.push_back(
        is_method && draw_chance(percent::pointer_receiver) ? make_pointer_type(slice) : slice);
  if (draw_chance(percent::extra_parameter))
    parameters.push_back(is_generic ? draw_element(Types{slice, slice->element})
                                    : generate_variable_type());
  const bool is_variadic = is_enabled(Feature::variadic) && draw_chance(chances_.variadic);
  if (is_variadic) parameters.push_back(make_slice_type(slice->element));
  return make_function_type(parameters, result, is_variadic);
}

/// Returns `function` with type parameters for its first parameter's type and that type's elements.
const Type* ProgramBuilder::generalize_function_type(const Type* function) {
  const Type* slice = function->members.front();
  const Type* element = make_element_parameter(slice->element);
  const Type* generic_slice =
      slice->underlying != nullptr || draw_chance(percent::slice_type_parameter)
          ? make_slice_parameter(slice)
          : make_slice_type(element);
  const auto generalize = [&](const Type* concrete) {
    return concrete == slice ? generic_slice : concrete == slice->element ? element : concrete;
  };
  Types parameters = function->members;
  std::ranges::transform(parameters, parameters.begin(), generalize);
  if (function->is_variadic) parameters.back() = make_slice_type(element);
  return make_function_type(parameters, generalize(function->element), function->is_variadic);
}

Expressions ProgramBuilder::generate_arguments(const Type* function, bool is_spread, int depth) {
  Types values = function->members;
  if (function->is_variadic && !is_spread) {
    values.pop_back();
    values.insert(values.end(), static_cast<std::size_t>(draw_between(0, 3)),
                  function->members.back()->element);
  }
  if (values.size() > 1 && !is_spread && depth > 0 && draw_chance(chances_.tuple_arguments)) {
    if (MaybeExpression tuple = generate_call(make_tuple_type(values), depth - 1))
      return make_operands(std::move(*tuple));
  }
  Expressions arguments;
  for (const Type* value : values)
    arguments.push_back(generate_expression(value, value->is(TypeKind::pointer) ? 1 : depth - 1));
  return arguments;
}

auto ProgramBuilder::generate_call(const Type* result, int depth) -> MaybeExpression {
  using enum Production;
  static const std::map<Production, FunctionStyle> styles{
      {closure, FunctionStyle::closure},
      {declared_function, FunctionStyle::declared},
      {method, FunctionStyle::method},
      {generic_function, FunctionStyle::generic}};
  const auto production =
      scope_.is_in_generic ? closure
                           : draw_production({closure, declared_function, method, generic_function,
                                              function_value, builtin_function});
  const Type* slice = get_focus_type();
  if (!production || (production == method && slice->underlying == nullptr)) return std::nullopt;
  if (production == builtin_function)
    return result == get_basic_types().nothing ? generate_builtin_wrapper_call(depth)
                                               : std::nullopt;
  if (production == function_value) {
    const Type* type = make_function_type({}, result);
    MaybeExpression callee = slice->element->get_underlying() == type
                                 ? generate_expression(slice->element, depth)
                                 : generate_lvalue(type);
    return callee ? std::optional(Expression{Call{}, make_operands(std::move(*callee)), result})
                  : std::nullopt;
  }
  const FunctionStyle style = styles.at(*production);
  const Type* type = generate_function_type(style, slice, result);
  const Call form{type->is_variadic && draw_chance(percent::spread_call)};
  Expressions operands = generate_arguments(type, form.is_spread, depth);
  if (style == FunctionStyle::generic) type = generalize_function_type(type);
  MaybeExpression function = generate_function(style, type, operands, form.is_spread);
  if (!function) return std::nullopt;
  // A call through a variable is resolved at run time.
  if ((style == FunctionStyle::closure || style == FunctionStyle::declared) &&
      draw_chance(chances_.missing_variable / 2))
    function = declare_variable(type, function).value_or(*function);
  operands.insert(operands.begin(), std::move(*function));
  Expression node{form, std::move(operands), result};
  return is_well_typed(node) ? std::optional(std::move(node)) : std::nullopt;
}

/// Generates a call of a wrapper around `copy` or `clear`, which is emitted as the built-in itself.
/// This covers `defer copy(a, b)` and multi-value arguments such as `copy(f())`.
auto ProgramBuilder::generate_builtin_wrapper_call(int depth) -> MaybeExpression {
  const BasicTypes& basic = get_basic_types();
  const Type* slice = get_focus_type();
  const bool is_copy = !is_enabled(Feature::clear) || draw_chance(percent::wrapped_copy);
  const Type* type = make_function_type(Types(is_copy ? 2 : 1, slice), basic.nothing);
  Expression function{Function{}, {}, type};
  for (const Type* parameter : type->members)
    function.operands.push_back(create_variable(parameter));
  function.body.push_back({Evaluate{},
                           {{Builtin{is_copy ? BuiltinName::copy : BuiltinName::clear},
                             function.operands, is_copy ? basic.integer : basic.nothing}}});
  Expressions operands = generate_arguments(type, false, depth + 1);
  operands.insert(operands.begin(), std::move(function));
  return Expression{Call{}, std::move(operands), basic.nothing, {}, true};
}

auto ProgramBuilder::generate_call_during_collection() -> MaybeStatement {
  if (scope_.nesting > 0) return std::nullopt;
  const Type* integer = get_basic_types().integer;
  Expression function{Function{FunctionStyle::declared}, {}, make_function_type({}, integer)};
  enter_scope([&] {
    // Only elements with pointers involve the collector's write barrier.
    const Type* slice = get_focus_type();
    scope_.slice_types = {get_layout(slice->element, 8).has_pointers
                              ? slice
                              : make_slice_type(make_pointer_type(integer))};
    scope_.variables.clear();
    scope_.focus.reset();
    scope_.result = integer;
    scope_.is_pure = true;
    if (!add_statement(function.body, generate_declaration(scope_.slice_types.front()))) return;
    add_statements(function.body, draw_between(3, 8));
    function.body.push_back({Return{}, {{Decode{}, {scope_.variables.front()}, integer}}});
  });
  Expression call{CallDuringCollection{}, make_operands(std::move(function)), integer};
  return is_well_typed(call[0]) && is_well_typed(call)
             ? std::optional(Statement{Print{}, make_operands(std::move(call))})
             : std::nullopt;
}

}  // namespace growcheck::programs
