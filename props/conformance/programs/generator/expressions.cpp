// The productions of expressions. Each can be used wherever an expression of its type is required.
#include <algorithm>

#include "program_builder.hpp"

namespace growcheck::programs {
namespace {

Expression make_node(Operation form, Expression operand, const Type* type) {
  return {std::move(form), make_operands(std::move(operand)), type};
}

}  // namespace

bool contains_type(const Type* whole, const Type* part) {
  if (whole == part) return true;
  if (whole->is(TypeKind::interface)) return part->is(TypeKind::slice) && part->instance == nullptr;
  if (whole->is(TypeKind::structure))
    return std::ranges::any_of(whole->members,
                               [&](const Type* field) { return contains_type(field, part); });
  return !whole->is(TypeKind::function) && whole->element != nullptr &&
         contains_type(whole->element, part);
}

Expression ProgramBuilder::generate_constant(const Type* type) {
  if (type->is(TypeKind::string) && draw_chance(percent::text_literal)) {
    // The last two are a rune of two bytes and a byte that is not UTF-8.
    static const std::vector<std::string> pieces{"a", "b", "go", "xyz", "\xc3\xa9", "\xff"};
    StringLiteral literal;
    for (int count = draw_between(0, 3); count > 0; --count) literal.bytes += draw_element(pieces);
    return {literal, {}, type};
  }
  // Consecutive constants differ, so that a wrong element identifies its source.
  last_constant_ = last_constant_ % 99 + 1;
  Expression constant = make_constant(
      type->is_byte() && draw_chance(percent::high_byte) ? 256 - last_constant_ : last_constant_,
      type);
  const bool is_zero =
      type->is(TypeKind::slice) || draw_chance(chances_.zero_value * (type->is_nilable() ? 2 : 1));
  return is_zero || !is_well_typed(constant) ? make_constant(0, type) : constant;
}

auto ProgramBuilder::generate_index(Expression base) -> MaybeExpression {
  const auto value = try_evaluate(base);
  if (!value) return std::nullopt;
  const Type* array = get_array_type(base.type);
  const int length = array != nullptr               ? array->length
                     : base.type->is(TypeKind::map) ? 2
                                                    : value->length;
  if (length == 0 && !draw_chance(chances_.invalid_bound)) return std::nullopt;
  const bool is_map = base.type->is(TypeKind::map);
  Expression index = is_map ? make_constant(draw_one_of({0, 0, 0, 1}))
                            : generate_integer(0, length - 1, nullptr, &base);
  const Type* element = get_indexed_type(base.type);
  Expression result{Index{}, make_operands(std::move(base), std::move(index)), element};
  return is_well_typed(result) ? std::optional(std::move(result)) : std::nullopt;
}

auto ProgramBuilder::select_part(Expression base, const Type* type) -> MaybeExpression {
  const Type* whole = base.type;
  if (whole == type) return base;
  if (!contains_type(whole, type)) return std::nullopt;
  if (whole->is(TypeKind::interface)) {
    // `try_evaluate` runs side effects on a copy of the machine, whose allocations this one lacks.
    const auto box = has_side_effects(base) ? std::nullopt : try_evaluate(base);
    if (!box || scope_.machine.memory.get_allocation(box->allocation).type != type)
      return std::nullopt;
    return make_node(TypeAssertion{}, std::move(base), type);
  }
  if (whole->is(TypeKind::pointer)) {
    if (try_evaluate(base).value_or(Cell{}).allocation == 0 && !draw_chance(chances_.invalid_bound))
      return std::nullopt;
    // Go selects a field or an element through a pointer without an explicit dereference.
    whole = whole->element;
    const bool is_implicit =
        whole != type && (whole->is(TypeKind::structure) || whole->is(TypeKind::array));
    if (!is_implicit) return select_part(make_node(Dereference{}, std::move(base), whole), type);
  }
  if (whole->is(TypeKind::structure)) {
    auto index = static_cast<std::size_t>(draw_between(0, std::ssize(whole->members) - 1));
    while (!contains_type(whole->members[index], type)) index = (index + 1) % whole->members.size();
    return select_part(make_node(Field{index}, std::move(base), whole->members[index]), type);
  }
  MaybeExpression element = generate_index(std::move(base));
  return element ? select_part(std::move(*element), type) : std::nullopt;
}

auto ProgramBuilder::generate_lvalue(const Type* type) -> MaybeExpression {
  if (scope_.focus && contains_type(scope_.focus->type, type) && draw_chance(chances_.focus)) {
    // Unset the focus during `select_part`, because an index expression may request an lvalue
    // recursively.
    Expression focus = *std::exchange(scope_.focus, std::nullopt);
    MaybeExpression part = select_part(focus, type);
    scope_.focus = std::move(focus);
    if (part) return part;
  }
  std::vector<const Expression*> candidates;
  for (const Expression& variable : scope_.variables) {
    if (contains_type(variable.type, type)) candidates.push_back(&variable);
  }
  if (!candidates.empty()) return select_part(*draw_element(candidates), type);
  return scope_.block != nullptr && draw_chance(chances_.missing_variable) ? declare_variable(type)
                                                                           : std::nullopt;
}

/// Returns a random element count for a literal of `type`. A negative `depth` means that the
/// literal is nested in another literal.
int ProgramBuilder::draw_literal_length(const Type* type, int depth) {
  if (type->is(TypeKind::map)) return draw_between(0, 2);
  if (type->is(TypeKind::array)) return std::min(type->length, 4);
  if (depth < 0) return draw_one_of({0, 1, 2, 2, 2, 3});
  return is_local_ || chances_.max_statement_count == 1
             ? draw_one_of({0, 1, 2, 2, 3, 4, 4})
             : draw_one_of({0, 1, 2, 3, 3, 4, 4, 5, 5, 6, draw_between(6, 10)});
}

auto ProgramBuilder::generate_literal(const Type* type, int depth) -> MaybeExpression {
  Composite literal;
  Expressions elements;
  const auto add_element = [&](const Type* element) {
    elements.push_back(element->is(TypeKind::slice) && draw_chance(percent::nested_literal)
                           ? *generate_literal(element, -1)
                       : draw_chance(type->is(TypeKind::structure) ? percent::constant_field
                                                                   : percent::constant_element)
                           ? generate_constant(element)
                           : generate_expression(element, depth - 1));
  };
  if (type->is(TypeKind::structure)) {
    for (const Type* field : type->members) add_element(field);
    return Expression{literal, std::move(elements), type};
  }
  const bool is_map = type->is(TypeKind::map);
  if (!is_map && !type->is(TypeKind::slice) && !type->is(TypeKind::array)) return std::nullopt;
  const int length = draw_literal_length(type, depth);
  const bool is_keyed =
      is_map || (is_enabled(Feature::keyed_literals) && draw_chance(chances_.keyed_literal));
  for (int i = 0; i < length; ++i) {
    if (is_keyed && !is_map && draw_chance(percent::skipped_key)) continue;
    if (is_keyed)
      literal.keys.insert(literal.keys.begin() + draw_between(0, std::ssize(literal.keys)), i);
    add_element(type->element);
  }
  return Expression{literal, std::move(elements), type};
}

auto ProgramBuilder::generate_conversion(const Type* type, int depth) -> MaybeExpression {
  const BasicTypes& basic = get_basic_types();
  Types sources = scope_.slice_types;
  if (!scope_.is_in_generic) sources.push_back(basic.string);
  if (type->is(TypeKind::array))
    sources.push_back(type->underlying != nullptr ? type->underlying : make_named_type(type));
  if (type == basic.interface)
    sources = {get_focus_type(), draw_element(scope_.slice_types), basic.integer, basic.string};
  std::erase_if(
      sources, [&](const Type* source) { return source == type || !is_convertible(source, type); });
  if (sources.empty()) return std::nullopt;
  const Type* source = draw_element(sources);
  // A conversion usually keeps `depth`. The occasional decrement makes the recursion terminate.
  Expression operand =
      generate_expression(source, draw_chance(percent::conversion_keeps_depth) ? depth : depth - 1);
  if (const Type* array = get_array_type(type); array != nullptr && source->is(TypeKind::slice)) {
    const int excess = try_evaluate(operand).value_or(Cell{}).length - array->length;
    if (excess < 0 && !draw_chance(4 * chances_.invalid_bound)) return std::nullopt;
    if (excess > 0 && draw_boolean())
      operand = {Reslice{.has_low = true},
                 make_operands(std::move(operand), generate_integer(1, excess)), source};
    if (!is_well_typed(operand)) return std::nullopt;
  }
  return make_node(
      Convert{is_assignable(source, type) && draw_chance(percent::implicit_conversion)},
      std::move(operand), type);
}

Reslice ProgramBuilder::draw_reslice_form(const Type* type, const Type* operand) {
  Reslice form{.has_low = draw_chance(percent::low_bound),
               .has_high = draw_chance(percent::high_bound)};
  form.has_low |= !form.has_high && operand == type && draw_chance(percent::avoids_full_slice);
  form.has_max = form.has_high && type->is(TypeKind::slice) && is_enabled(Feature::three_index) &&
                 draw_chance(chances_.three_index);
  return form;
}

Expression ProgramBuilder::generate_sliced_operand(const Type* type, int depth) {
  MaybeExpression base;
  if (type->is(TypeKind::slice) && type->underlying == nullptr && !scope_.is_in_generic &&
      draw_boolean()) {
    const Type* array = generate_array_type(type->element);
    base = draw_boolean() ? generate_lvalue(array)
           : draw_chance(percent::array_pointer_lvalue)
               ? generate_lvalue(make_pointer_type(array))
               : generate_expression(make_pointer_type(array), depth - 1);
  }
  return base ? std::move(*base)
              : generate_expression(type, draw_chance(percent::sliced_lvalue) ? 0 : depth - 1);
}

auto ProgramBuilder::generate_reslice(const Type* type, int depth) -> MaybeExpression {
  const MaybeExpression base = generate_sliced_operand(type, depth);
  const auto value = try_evaluate(*base);
  if (!value || (base->type == type && !value->is_open && value->number == 0 &&
                 should_skip_empty_slice(*base)))
    return std::nullopt;
  const Type* array = get_array_type(base->type);
  const int length = array != nullptr ? array->length : value->length;
  const bool may_extend = base->type->is(TypeKind::slice) && draw_chance(chances_.beyond_length);
  // An open capacity is implementation-defined, so a bound can refer to it only through `cap`.
  const int limit = may_extend && !value->is_open ? static_cast<int>(value->number) : length;
  const bool may_use_capacity = may_extend && is_repeatable(*base) &&
                                !type->element->is_zero_size() &&
                                scope_.machine.memory.get_capacity(*value);

  const Reslice form = draw_reslice_form(type, base->type);
  Expressions operands = make_operands(*base);
  std::int64_t previous = 0;
  const auto add_bound = [&](std::int64_t high, bool is_capacity) {
    Expression bound = is_capacity ? make_builtin(BuiltinName::cap, *base)
                                   : generate_integer(previous, high, nullptr, &*base);
    if (is_capacity && draw_chance(5 * chances_.invalid_bound))
      bound = {Binary{Operator::add}, make_operands(bound, make_constant(1)), bound.type};
    previous = try_evaluate(bound).value_or(Cell{}).number;
    operands.push_back(std::move(bound));
  };
  // Uniformly distributed bounds would produce an empty slice too often.
  const bool is_wide = length > 1 && draw_chance(percent::wide_subslice);
  if (form.has_low) add_bound(is_wide ? length / 2 : length, false);
  if (is_wide && form.has_high)
    previous = std::min<std::int64_t>(previous + draw_between(1, 2), length);
  if (form.has_high)
    add_bound(limit, may_use_capacity && !form.has_max && draw_chance(percent::capacity_as_bound));
  if (form.has_max) add_bound(limit, may_use_capacity);
  return Expression{form, std::move(operands), type};
}

/// Returns the second operand of `copy` or of a spread `append`, whose first operand has the type
/// `slice`.
Expression ProgramBuilder::generate_source(const Type* slice, int depth) {
  const BasicTypes& basic = get_basic_types();
  if (slice->element == basic.byte && is_enabled(Feature::spread_string) &&
      draw_chance(percent::string_source))
    return generate_expression(basic.string, depth);
  if (policy_.max_expression_depth > 1 && draw_chance(percent::compound_source)) {
    MaybeExpression source = draw_chance(percent::subslice_source)
                                 ? generate_reslice(slice, 0)
                                 : generate_production(Production::make, slice, 0);
    if (source && is_well_typed(*source)) return std::move(*source);
  }
  const Type* other = draw_element(scope_.slice_types);
  return generate_expression(other->element == slice->element ? other : slice,
                             std::max(depth, draw_chance(percent::nested_source) ? 1 : 0));
}

int ProgramBuilder::draw_append_count() {
  if (draw_chance(percent::empty_append)) return 0;
  const int count = is_local_ ? draw_one_of({1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4, draw_between(5, 10)})
                              : draw_one_of({1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, draw_between(5, 10)});
  return count > chances_.max_append_count ? 2 : count;
}

Expression ProgramBuilder::generate_append(const Type* type, int depth, bool is_spread) {
  MaybeExpression base;
  if (depth == max_depth_ && policy_.max_expression_depth > 1 &&
      draw_chance(chances_.compound_base))
    base = draw_chance(percent::subslice_base) ? generate_reslice(type, 0)
                                               : generate_expression(type, std::max(depth - 1, 1));
  if (!base || !is_well_typed(*base)) base = generate_expression(type, 0);
  Expressions operands = make_operands(std::move(*base));
  if (is_spread) {
    operands.push_back(generate_source(type, depth - 1));
    return {Append{true}, std::move(operands), type};
  }
  const int value_depth = std::max(depth - 1, type->element->is_nilable() ? 1 : 0);
  for (int count = draw_append_count(); count > 0; --count)
    operands.push_back(draw_chance(chances_.constant_value)
                           ? generate_constant(type->element)
                           : generate_expression(type->element, value_depth));
  return {Append{}, std::move(operands), type};
}

/// Generates `append(s[:i], ...)` with operands from `s` near index `i`, so that the append
/// overwrites its own operands.
auto ProgramBuilder::generate_append_in_place(const Type* type) -> MaybeExpression {
  const MaybeExpression slice = generate_lvalue(type);
  const int length =
      slice && is_repeatable(*slice) ? try_evaluate(*slice).value_or(Cell{}).length : 0;
  if (!slice || length < 2) return std::nullopt;
  const auto generate_bound = [&](int low, int high) {
    return generate_integer(std::max(low, 0), std::min(high, length), nullptr, &*slice);
  };
  const int end = draw_between(0, length - 2);
  Expression node{Append{draw_boolean()}, {}, type};
  node.operands.push_back({Reslice{.has_high = true}, {*slice, generate_bound(end, end)}, type});
  if (node.get<Append>()->is_spread) {
    const int low = std::max(0, end + draw_one_of({-2, -1, -1, 1}));
    node.operands.push_back(
        {Reslice{true, true},
         {*slice, generate_bound(low, low), generate_bound(std::min(low + 2, length), low + 3)},
         type});
  }
  for (int count = node.operands.size() == 1 ? draw_between(2, 3) : 0; count > 0; --count)
    node.operands.push_back(
        draw_chance(percent::constant_among_elements)
            ? generate_constant(type->element)
            : Expression{Index{}, {*slice, generate_bound(end, end + 1)}, type->element});
  const auto is_valid = [](const Expression& operand) { return is_well_typed(operand); };
  return std::ranges::all_of(node.operands, is_valid) ? std::optional(node) : std::nullopt;
}

auto ProgramBuilder::generate_library_call(const Type* type, int depth) -> MaybeExpression {
  const LibraryFunction& function = draw_element(library_functions);
  if (function.min_release > policy_.release.minor) return std::nullopt;
  LibraryCall call{function.name, function.has_elements && draw_boolean()};
  Expressions operands = make_operands(generate_expression(type, depth - 1));
  const bool is_count = function.name == LibraryName::grow || function.name == LibraryName::repeat;
  const int high = is_count ? 3 : try_evaluate(operands[0]).value_or(Cell{}).length;
  for (std::int64_t i = 0, previous = 0; i < function.integer_count; ++i) {
    operands.push_back(generate_integer(previous, high, get_basic_types().integer));
    previous = try_evaluate(operands.back()).value_or(Cell{}).number;
  }
  const Type* repeated = call.is_spread                         ? make_slice_type(type->element)
                         : function.has_elements                ? type->element
                         : function.name == LibraryName::concat ? type
                                                                : nullptr;
  for (int count = repeated == nullptr ? 0
                   : call.is_spread    ? 1
                                       : draw_between(0, 2);
       count > 0; --count)
    operands.push_back(generate_expression(repeated, depth - 1));
  return Expression{call, std::move(operands), type};
}

auto ProgramBuilder::generate_production(Production production, const Type* type, int depth)
    -> MaybeExpression {
  using enum Production;
  switch (production) {
    case lvalue:
      return generate_lvalue(type);
    case literal:
      return generate_literal(type, depth);
    case call_result:
      return generate_call(type, depth);
    case conversion:
      return generate_conversion(type, depth);
    case reslice:
      return generate_reslice(type, depth);
    case library_call:
      return generate_library_call(type, depth);
    case element_of_temporary: {
      const Type* slice = get_focus_type();
      return contains_type(slice, type) && slice != type
                 ? select_part(generate_expression(slice, depth - 1), type)
                 : std::nullopt;
    }
    case dereference:
      if (!type->is(TypeKind::array)) return std::nullopt;
      return make_node(Dereference{}, generate_expression(make_pointer_type(type), depth), type);
    case address: {
      MaybeExpression operand = generate_lvalue(type->element);
      return operand ? std::optional(make_node(AddressOf{}, std::move(*operand), type))
                     : std::nullopt;
    }
    case make: {
      Expressions sizes = make_operands(generate_integer(0, draw_one_of({0, 2, 4, 6})));
      const std::int64_t length = try_evaluate(sizes[0]).value_or(Cell{}).number;
      if (draw_chance(percent::make_capacity))
        sizes.push_back(generate_integer(length, length + 4));
      return Expression{Make{}, std::move(sizes), type};
    }
    case append_values:
    case append_spread:
      return generate_append(type, depth, production == append_spread);
    case append_in_place:
      return generate_append_in_place(type);
    case append_tuple: {
      Types values{type};
      for (int count = draw_between(1, 2); count > 0; --count)
        values.push_back(type->element->is(TypeKind::interface) &&
                                 draw_chance(percent::converted_tuple_member)
                             ? generate_element_type(1)
                             : type->element);
      MaybeExpression call = generate_call(make_tuple_type(values), depth);
      return call ? std::optional(make_node(Append{}, std::move(*call), type)) : std::nullopt;
    }
    default:
      return generate_constant(type);
  }
}

Expression ProgramBuilder::generate_expression(const Type* type, int depth) {
  using enum Production;
  const auto generate = [&](Production production) {
    return generate_production(production, type, depth);
  };
  MaybeExpression result;
  if (--expression_budget_ < 0) depth = 0;
  if (type->is(TypeKind::function) && type->members.empty() &&
      type->element != get_basic_types().integer) {
    result = generate_function(
        draw_chance(percent::closure_value) ? FunctionStyle::closure : FunctionStyle::declared,
        type, {}, false);
  } else if (depth <= 0) {
    result = generate_lvalue(type);
    if (!result && type->is(TypeKind::slice)) result = generate_literal(type, 0);
  } else if (type->is(TypeKind::slice)) {
    result = try_productions(
        {lvalue, constant, literal, call_result, element_of_temporary, conversion, make, reslice,
         append_values, append_spread, append_in_place, append_tuple, library_call},
        generate);
  } else if (type->is(TypeKind::string)) {
    result =
        try_productions({lvalue, constant, conversion, conversion, conversion, reslice}, generate);
  } else if (type->is_array_pointer()) {
    result = try_productions(
        {lvalue, constant, address, conversion, conversion, conversion, conversion}, generate);
  } else if (type->is(TypeKind::pointer)) {
    result = try_productions({lvalue, constant, address, call_result}, generate);
  } else if (type->is(TypeKind::interface)) {
    result = try_productions({lvalue, constant, call_result, conversion, conversion, conversion,
                              conversion, conversion, conversion},
                             generate);
  } else if (type->is(TypeKind::array)) {
    result = try_productions(
        {lvalue, constant, literal, call_result, dereference, dereference, conversion, conversion},
        generate);
  } else {
    result =
        try_productions({lvalue, constant, literal, call_result, element_of_temporary}, generate);
  }
  return result ? std::move(*result) : generate_constant(type);
}

}  // namespace growcheck::programs
