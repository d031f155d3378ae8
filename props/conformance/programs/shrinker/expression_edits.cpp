// Simplifications of one expression, and of one type.
#include <algorithm>
#include <set>

#include "edits.hpp"

namespace growcheck::programs {
namespace {

constexpr int max_literal_length = 12;

template <class Container>
Container remove_at(Container container, std::size_t index) {
  container.erase(container.begin() + static_cast<std::ptrdiff_t>(index));
  return container;
}

void add_descendants(const Expression& node, const Type* type, Expressions& results) {
  for (const Expression& operand : node.operands) {
    if (operand.type == type) results.push_back(operand);
    if (!operand.is<Function>()) add_descendants(operand, type, results);
  }
}

/// Adds the Decode of each part of the operand of `node`.
void add_decoded_parts(const Expression& node, Expressions& results) {
  const Type* whole = node[0].type;
  const auto add = [&](Operation form, const Type* type, Expressions indices = {}) {
    indices.insert(indices.begin(), node[0]);
    Expression part{std::move(form), std::move(indices), type};
    results.push_back(
        type == node.type
            ? part
            : Expression{type->is(TypeKind::integer) ? Operation(Convert{}) : Decode{},
                         {part},
                         node.type});
  };
  if (whole->is(TypeKind::slice) || whole->is(TypeKind::string))
    add(Builtin{BuiltinName::len}, node.type);
  if (whole->is(TypeKind::interface)) add(TypeAssertion{}, node.type);
  if (whole->is(TypeKind::pointer)) add(Dereference{}, whole->element);
  for (std::size_t i = 0; i < whole->members.size(); ++i) add(Field{i}, whole->members[i]);
  if (const Type* element = get_indexed_type(whole)) {
    for (const int index : std::set{0, 1, 2, 3, std::max(0, whole->length - 1)})
      add(Index{}, element, {make_constant(index)});
  }
}

void add_function_variants(const Expression& node, Expressions& results) {
  const Function& form = *node.get<Function>();
  if (form.is_noinline) results.emplace_back(node).form = Function{form.style};
  if (form.style != FunctionStyle::generic)
    results.emplace_back(node).form = Function{FunctionStyle::declared};
  if (form.style != FunctionStyle::generic)
    results.emplace_back(node).form = Function{FunctionStyle::declared, true};
  if (form.style == FunctionStyle::generic) {
    Expression& instance = results.emplace_back(node);
    instance.form = Function{FunctionStyle::declared, form.is_noinline};
    visit_nodes(instance, [](auto& part) {
      part.type = part.type != nullptr ? part.type->get_instance() : nullptr;
    });
  }
  // Named results become local variables.
  const std::size_t parameter_count = node.type->members.size();
  if (node.operands.size() == parameter_count) return;
  const Expressions named(node.operands.begin() + static_cast<std::ptrdiff_t>(parameter_count),
                          node.operands.end());
  Expression& unnamed = results.emplace_back(node);
  unnamed.operands.resize(parameter_count);
  if (unnamed.body.back().operands.empty()) unnamed.body.back().operands = named;
  for (const Expression& result : named)
    unnamed.body.insert(unnamed.body.begin(), {Assign{1, true}, {result}});
}

/// Adds calls of a function literal that lack one parameter, or that pass a slice for the variadic
/// parameter.
void add_call_variants(const Expression& node, Expressions& results) {
  const Type* type = node[0].type;
  if (!node[0].is<Function>()) return;
  if (node[0].body.size() == 1 && node[0].body[0].operands.size() == 1)
    results.push_back(node[0].body[0][0]);
  for (std::size_t i = 0; i < type->members.size(); ++i) {
    const bool is_variadic = type->is_variadic && i + 1 == type->members.size();
    if (!is_variadic && i + 1 >= node.operands.size()) break;
    Expression call = node;
    Expression& function = call.operands[0];
    function.type = make_function_type(remove_at(type->members, i), type->element,
                                       type->is_variadic && !is_variadic);
    function.operands = remove_at(function.operands, i);
    if (!is_variadic) {
      call.operands = remove_at(call.operands, i + 1);
      results.push_back(std::move(call));
      continue;
    }
    if (i + 1 > node.operands.size()) break;
    call.form = Call{};
    call.operands.resize(i + 1);
    results.push_back(call);
    const Expressions listed(node.operands.begin() + static_cast<std::ptrdiff_t>(i + 1),
                             node.operands.end());
    call.operands[0] = node[0];
    call.operands[0].type = make_function_type(type->members, type->element);
    call.operands.push_back(node.get<Call>()->is_spread
                                ? listed[0]
                                : Expression{Composite{}, listed, type->members.back()});
    results.push_back(std::move(call));
  }
}

void add_reslice_variants(const Expression& node, Expressions& results) {
  const Reslice form = *node.get<Reslice>();
  const auto add = [&](Reslice reduced, std::size_t index) {
    results.push_back({reduced, remove_at(node.operands, index), node.type});
  };
  if (form.has_low) add({false, form.has_high, form.has_max}, 1);
  if (form.has_high) add({form.has_low, form.has_max, false}, node.operands.size() - 1);
}

void add_shorter_lists(const Expression& node, Expressions& results) {
  const auto* literal = node.get<Composite>();
  const std::size_t first = literal != nullptr ? 0 : 1;
  if (node.operands.size() > first + 3)
    results.emplace_back(node).operands.resize((node.operands.size() + first) / 2);
  for (std::size_t i = first; i < node.operands.size(); ++i) {
    Expression& shorter =
        results.emplace_back(Expression{node.form, remove_at(node.operands, i), node.type});
    if (literal != nullptr && !literal->keys.empty())
      shorter.form = Composite{remove_at(literal->keys, i)};
  }
}

/// Adds variants of `expression` with fewer or simpler operands.
void add_reduced_forms(const Expression& expression, const ShrinkContext& context,
                       Expressions& results) {
  const Type* type = expression.type;
  if (expression.has_alternative_syntax)
    results.emplace_back(expression).has_alternative_syntax = false;
  if (expression.is<Decode>()) add_decoded_parts(expression, results);
  if (expression.is<Call>()) add_call_variants(expression, results);
  if (expression.is<Reslice>()) add_reslice_variants(expression, results);
  if (expression.is<Composite>()) results.emplace_back(expression).form = Composite{};
  if (expression.is<Composite>() || expression.is<Append>() || expression.is<Call>() ||
      expression.is<LibraryCall>() || expression.is<Make>())
    add_shorter_lists(expression, results);
  if (const auto* append = expression.get<Append>(); append != nullptr && append->is_spread) {
    // Replace the spread operand with listed values, so that a bug in both forms reduces to one
    // reproducer.
    const auto source = context.first_values.find(&expression[1]);
    Expression& listed = results.emplace_back(Expression{Append{}, {expression[0]}, type});
    for (int i = 0; source != context.first_values.end() &&
                    i < std::min(source->second.length, max_literal_length);
         ++i)
      listed.operands.push_back(make_constant(110 + i, type->element));
  }
  // A string as the source of `copy` or `append` becomes a slice.
  if ((expression.is<Builtin>() || expression.is<Append>()) && expression.operands.size() == 2 &&
      expression[1].type->is(TypeKind::string)) {
    results.emplace_back(expression).operands[1] = make_constant(1, expression[0].type);
  }
  if (expression.is<Append>() && expression[0].is<Append>()) {
    Expressions& merged = results.emplace_back(expression[0]).operands;
    merged.insert(merged.end(), expression.operands.begin() + 1, expression.operands.end());
  }
  if (const auto* literal = expression.get<StringLiteral>();
      literal != nullptr && !literal->bytes.empty()) {
    results.push_back({StringLiteral{literal->bytes.substr(1)}, {}, type});
    results.push_back(
        {StringLiteral{literal->bytes.substr(0, literal->bytes.size() - 1)}, {}, type});
  }
}

/// Removes the operations that no longer apply after the type of their operand has become simpler.
void repair_expression(Expression& node) {
  for (Expression& operand : node.operands) repair_expression(operand);
  const bool is_integer = node.type->is(TypeKind::integer);
  if (is_integer &&
      (node.is<Composite>() || node.is<StringLiteral>() || node.is<Make>() || node.is<Function>()))
    node = !node.is<Function>() && !node.operands.empty() && node.operands.back().type == node.type
               ? Expression(node.operands.back())
               : make_constant(7, node.type);
  const bool is_selector = node.is<Convert>() || node.is<Decode>() || node.is<Field>() ||
                           node.is<Index>() || node.is<Dereference>() || node.is<TypeAssertion>();
  if (is_selector && node[0].type == node.type) node = Expression(node[0]);
  if (node.is<Index>() && node[0].type->is(TypeKind::structure))
    node = {Field{}, {node[0]}, node.type};
  if (node.is<Decode>() && node[0].type->is(TypeKind::integer)) node.form = Convert{};
}

}  // namespace

Expressions generate_equivalent_slices(const Expression& node, const ShrinkContext& context) {
  const auto found = context.first_values.find(&node);
  if (found == context.first_values.end() || !node.type->is(TypeKind::slice)) return {};
  const Cell& value = found->second;
  Expressions results;
  const auto make_literal = [&](std::int64_t length) {
    Expression literal{Composite{}, {}, node.type};
    for (int i = 1; i <= length; ++i)
      literal.operands.push_back(
          make_constant(node.type->instance == nullptr ? 100 + i : 0, node.type->element));
    return literal;
  };
  const std::int64_t capacity = value.is_open ? std::int64_t{2} * value.length : value.number;
  results.push_back(value.length <= max_literal_length
                        ? make_literal(value.length)
                        : Expression{Make{}, {make_constant(value.length)}, node.type});
  if (capacity == value.length) return results;
  results.push_back(
      {Make{}, make_operands(make_constant(value.length), make_constant(capacity)), node.type});
  if (capacity <= max_literal_length)
    results.push_back({Reslice{.has_high = true},
                       make_operands(make_literal(capacity), make_constant(value.length)),
                       node.type});
  return results;
}

Expressions simplify_expression(const Expression& expression, const ShrinkContext& context) {
  const Type* type = expression.type;
  Expressions results;
  if (expression.is<Function>()) {
    add_function_variants(expression, results);
    return results;
  }
  const auto value = context.first_values.find(&expression);
  const bool has_value = value != context.first_values.end();
  if (const auto* constant = expression.get<Constant>()) {
    // Distinct element values make a failure observable, so only large ints, which are sizes, are
    // reduced.
    if (type == get_basic_types().integer && constant->value > 128)
      results = {make_constant(constant->value / 2),
                 make_constant(constant->value - constant->value / 8),
                 make_constant(constant->value - 1)};
    if (constant->value == 0 && type->is_nilable()) results = {make_constant(1, type)};
    return results;
  }
  add_descendants(expression, type, results);
  for (const Expression& variable : context.variables) {
    if (variable.type == type && !expression.is<Variable>()) results.push_back(variable);
  }
  if (type->is(TypeKind::integer) && has_value) {
    results.push_back(make_constant(value->second.number, type));
    results.push_back({Identity{}, {make_constant(value->second.number)}, type});
  } else if (type->is(TypeKind::slice)) {
    results.push_back(make_constant(0, type));
    if (!expression.is<Composite>())
      std::ranges::move(generate_equivalent_slices(expression, context),
                        std::back_inserter(results));
  } else {
    results.push_back(make_constant(type->is(TypeKind::integer) ? 0 : 1, type));
  }

  add_reduced_forms(expression, context, results);
  return results;
}

std::vector<Program> simplify_types(const Program& program) {
  const Type* integer = get_basic_types().integer;
  std::vector<std::pair<const Type*, const Type*>> substitutions;
  const auto add = [&](const Type* from, const Type* to) {
    if (from != to && std::ranges::find(substitutions, std::pair(from, to)) == substitutions.end())
      substitutions.emplace_back(from, to);
  };
  visit_block(
      program.body,
      Overloaded{[](const Statement& /*statement*/) {},
                 [&](const Expression& node) {
                   const Type* type = node.type;
                   if (type->instance != nullptr) return;
                   if (type->is(TypeKind::integer)) add(type, integer);
                   if (type->underlying != nullptr && !type->is(TypeKind::structure))
                     add(type, type->underlying);
                   if (type->is(TypeKind::array) && type->length > 1)
                     add(type, make_array_type(type->element, type->length / 2));
                   if (!type->is(TypeKind::slice)) return;
                   add(type->element, integer);
                   if (type->element->is(TypeKind::structure) || type->element->is(TypeKind::array))
                     add(type->element, make_struct_type({integer}));
                 }});

  std::vector<Program> variants;
  for (const auto& substitution : substitutions) {
    Program& variant = variants.emplace_back(program);
    visit_block(variant.body, [&](auto& node) {
      if (node.type != nullptr)
        node.type = substitute_type(node.type, substitution.first, substitution.second);
    });
    visit_block(variant.body, Overloaded{[](Expression& /*node*/) {},
                                         [](Statement& statement) {
                                           std::ranges::for_each(statement.operands,
                                                                 repair_expression);
                                         }});
  }
  return variants;
}

}  // namespace growcheck::programs
