// The productions of statements.
#include "program_builder.hpp"

namespace growcheck::programs {
namespace {

constexpr int max_range_length = 20;

/// Returns nullopt if an operand is missing, or if the assignment would do nothing.
std::optional<Statement> make_assignment(std::optional<Expression> target,
                                         std::optional<Expression> value) {
  if (!target || !value) return std::nullopt;
  if (target->is<Variable>() && value->is<Variable>() &&
      target->get<Variable>()->id == value->get<Variable>()->id)
    return std::nullopt;
  return Statement{Assign{}, make_operands(std::move(*target), std::move(*value))};
}

/// Returns nullopt unless `operand` is well typed.
std::optional<Statement> make_statement(const Action& form, std::optional<Expression> operand) {
  if (!operand || !is_well_typed(*operand)) return std::nullopt;
  return Statement{form, make_operands(std::move(*operand))};
}

}  // namespace

auto ProgramBuilder::generate_declaration(const Type* type) -> MaybeStatement {
  const bool is_global = !scope_.is_pure && type->instance == nullptr &&
                         !scope_.variables.empty() && draw_chance(chances_.global);
  Expressions operands = make_operands(create_variable(type, is_global));
  if (type->is(TypeKind::integer) && draw_chance(percent::index_initializer)) {
    const int length = scope_.focus ? try_evaluate(*scope_.focus).value_or(Cell{}).length : 2;
    // 1 << 32 is in range only for an implementation that truncates indices to 32 bits.
    const bool is_wide = type->bits == 64 && draw_chance(5 * chances_.invalid_bound);
    operands.push_back(is_wide ? make_constant(std::int64_t{1} << 32, type)
                               : generate_integer(0, length, type));
  } else if (is_global || !draw_chance(scope_.variables.empty() ? chances_.zero_start
                                                                : percent::later_zero_value)) {
    // The first slice has no variable to derive from, so it is usually a literal.
    const bool is_first = scope_.variables.empty() && type->is(TypeKind::slice) &&
                          get_weight(Production::literal) > 0 &&
                          draw_chance(percent::first_literal);
    operands.push_back(is_first ? *generate_literal(type, 1)
                                : generate_expression(type, max_depth_));
  }
  return Statement{Assign{1, !is_global}, std::move(operands)};
}

/// Declares a long slice whose length is often near one of the thresholds of gc's growth rule, and
/// returns the loop that fills it.
auto ProgramBuilder::generate_long_declaration(Block& block) -> MaybeStatement {
  const Type* type = get_focus_type();
  if (scope_.nesting > 0 || type->element->cell_count > 4) return std::nullopt;
  const int length =
      draw_one_of({draw_between(21, 254), draw_between(21, 254), draw_between(21, 254),
                   draw_between(255, 257), draw_between(511, 513), draw_between(1023, 1025), 1100});
  const Expression slice = create_variable(type);
  Expression allocation{
      Make{},
      make_operands(make_constant(length), make_constant(length + draw_one_of({0, 0, 1, 3}))),
      type};
  if (!add_statement(block,
                     Statement{Assign{1, true}, make_operands(slice, std::move(allocation))}))
    return std::nullopt;
  if (length < 255) array_length_ = length - draw_between(1, 8);

  const Expression index = create_variable(get_basic_types().integer);
  Expression value = type->element == index.type ? index
                     : type->element->is(TypeKind::integer)
                         ? Expression{Convert{}, {index}, type->element}
                         : generate_constant(type->element);
  Statement store{Assign{},
                  make_operands(Expression{Index{}, make_operands(slice, index), type->element},
                                std::move(value))};
  return Statement{Range{}, make_operands(slice, index), nullptr, {std::move(store)}};
}

auto ProgramBuilder::generate_store() -> MaybeStatement {
  const Type* element = get_focus_type()->element;
  const Type* type = element;
  if (element->is(TypeKind::structure) && !element->members.empty() &&
      draw_chance(percent::field_store))
    type = draw_element(element->members);
  if ((element->is(TypeKind::slice) || element->is(TypeKind::array) ||
       element->is(TypeKind::pointer) || element->is(TypeKind::map)) &&
      draw_boolean())
    type = element->element;
  MaybeExpression target = draw_chance(percent::temporary_store)
                               ? generate_production(Production::element_of_temporary, type, 2)
                               : generate_lvalue(type);
  Expression value = draw_chance(percent::zero_store)       ? make_constant(0, type)
                     : draw_chance(percent::constant_store) ? generate_constant(type)
                                                            : generate_expression(type, max_depth_);
  return make_assignment(std::move(target), std::move(value));
}

/// Generates an assignment of a whole array, which may overlap its source.
auto ProgramBuilder::generate_array_store() -> MaybeStatement {
  if (scope_.is_in_generic) return std::nullopt;
  const Type* slice = get_focus_type();
  const int length = try_evaluate(generate_expression(slice, 0)).value_or(Cell{}).length;
  if (length > 1) array_length_ = std::max(1, length - draw_one_of({1, 1, 2}));
  const Type* array = generate_array_type(slice->element);
  const auto generate_operand = [&] {
    MaybeExpression pointer = generate_conversion(make_pointer_type(array), 0);
    if (!pointer || !is_well_typed(*pointer) || draw_chance(percent::other_array_operand))
      return generate_expression(array, 2);
    if (draw_chance(chances_.missing_variable))
      pointer = declare_variable(pointer->type, pointer).value_or(*pointer);
    return Expression{Dereference{}, make_operands(std::move(*pointer)), array};
  };
  Expression target = generate_operand();
  Expression value = generate_operand();
  if (draw_chance(chances_.named_slice))
    value = {Convert{true}, {{Convert{}, {value}, make_named_type(array)}}, array};
  return make_assignment(std::move(target), std::move(value));
}

/// Generates `x = x op y` on an integer element.
auto ProgramBuilder::generate_accumulation() -> MaybeStatement {
  const Type* element = get_focus_type()->element;
  MaybeExpression target =
      generate_lvalue(element->is(TypeKind::integer) ? element : get_basic_types().integer);
  if (!target) return std::nullopt;
  Expression value{Binary{draw_chance(percent::increment) ? Operator::add : Operator::subtract},
                   make_operands(*target, generate_integer(1, 2, target->type)), target->type};
  return make_assignment(std::move(target), std::move(value));
}

auto ProgramBuilder::generate_assignment(Production production) -> MaybeStatement {
  using enum Production;
  if (production == store) return generate_store();
  const MaybeExpression focus = scope_.focus;
  if (production == update) {
    if (!focus) return std::nullopt;
    // The target is the slice that the value is most likely derived from.
    return make_assignment(
        focus, try_productions({reslice, append_values, append_spread, append_in_place,
                                append_tuple, library_call, call_result},
                               [&](Production source) {
                                 return generate_production(source, focus->type, max_depth_);
                               }));
  }
  const Type* type = draw_chance(percent::existing_type) ? draw_element(scope_.variables).type
                                                         : generate_variable_type();
  scope_.focus.reset();
  MaybeExpression target = generate_lvalue(type);
  scope_.focus = focus;
  if (type->is(TypeKind::array) && (!target || draw_chance(percent::dereferenced_target)))
    target = generate_production(dereference, type, 1);
  return make_assignment(std::move(target),
                         type->is(TypeKind::integer) && draw_chance(percent::small_integer)
                             ? generate_integer(0, 3, type)
                             : generate_expression(type, max_depth_));
}

/// Generates a tuple assignment from several single assignments, each generated in the current
/// state.
auto ProgramBuilder::generate_tuple_assignment() -> MaybeStatement {
  using enum Production;
  const auto count = static_cast<std::size_t>(draw_one_of({2, 2, 2, 2, 2, 3}));
  const bool is_declaration = draw_chance(percent::tuple_declaration);
  Expressions targets;
  Expressions values;
  Types types;
  while (targets.size() < count) {
    MaybeStatement single =
        try_productions({update, store, store, assign},
                        [&](Production production) { return generate_assignment(production); });
    if (!single) return std::nullopt;
    types.push_back((*single)[0].type);
    targets.push_back(is_declaration                       ? create_variable(types.back())
                      : draw_chance(percent::blank_target) ? Expression{Blank{}, {}, types.back()}
                                                           : (*single)[0]);
    values.push_back(std::move(single->operands[1]));
  }
  if (MaybeExpression tuple = draw_chance(chances_.tuple_arguments)
                                  ? generate_call(make_tuple_type(types), max_depth_)
                                  : std::nullopt)
    values = make_operands(std::move(*tuple));
  std::ranges::move(values, std::back_inserter(targets));
  return Statement{Assign{count, is_declaration}, std::move(targets)};
}

Block ProgramBuilder::generate_body() {
  Block body;
  add_statements(body, draw_one_of({1, 1, 2, 2, 2, 3, 3}));
  return body;
}

auto ProgramBuilder::generate_loop() -> MaybeStatement {
  // With a wide unsigned counter, a wrong length could wrap around and cause a timeout.
  const Type* type = generate_integer_type();
  if (!type->is_signed && type->bits != 8) type = get_basic_types().integer;
  const Expression counter = create_variable(type);
  const Expression* sequence = scope_.focus ? &*scope_.focus : nullptr;
  const int length = sequence != nullptr ? try_evaluate(*sequence).value_or(Cell{}).length : 0;
  const int count =
      length > 0 && length < 20 && draw_boolean() ? length : draw_one_of({1, 2, 2, 2, 3, 3, 4, 5});
  const bool counts_down = type->is_signed && draw_chance(percent::descending_loop);
  const int inclusive =
      draw_chance(counts_down ? percent::inclusive_lower_bound : percent::inclusive_upper_bound)
          ? 1
          : 0;
  const int high = count - (counts_down ? 1 : inclusive);
  Expression upper = generate_integer(high, high, type, sequence);
  Expression lower =
      draw_chance(percent::constant_start) ? make_constant(0, type) : generate_integer(0, 1, type);
  const Operator comparison = counts_down
                                  ? (inclusive != 0 ? Operator::greater_equal : Operator::greater)
                                  : (inclusive != 0 ? Operator::less_equal : Operator::less);
  Expression condition{Binary{comparison},
                       make_operands(counter, std::move(counts_down ? lower : upper)),
                       get_basic_types().boolean};
  const For form{(draw_chance(percent::large_step) ? draw_between(2, 3) : 1) *
                 (counts_down ? -1 : 1)};
  Statement loop{
      form, make_operands(counter, std::move(counts_down ? upper : lower), std::move(condition))};
  enter_scope([&] {
    if (!bind_variables({counter}, {loop[1]})) return;
    scope_.variables.push_back(counter);
    scope_.is_in_loop = true;
    loop.body = generate_body();
  });
  return loop.body.empty() ? std::nullopt : std::optional(std::move(loop));
}

auto ProgramBuilder::generate_range_operand(Production production) -> MaybeExpression {
  using enum Production;
  if (production == range_integer) return generate_integer(0, 4, get_basic_types().integer);
  const Type* type = production == range_string ? get_basic_types().string : get_focus_type();
  if (production == range_array && !scope_.is_in_generic) {
    type = generate_array_type(type->element);
    if (type->length > max_range_length) return std::nullopt;
    if (draw_boolean()) type = make_pointer_type(type);
  }
  const bool is_slice = type->is(TypeKind::slice);
  Expression operand = generate_expression(
      type, draw_chance(is_slice ? percent::slice_lvalue_operand : percent::other_lvalue_operand)
                ? 0
                : max_depth_);
  const auto value = try_evaluate(operand);
  // Prefer at least two elements, because only a second iteration observes changes that the body
  // makes to the slice.
  if (!value || value->length > max_range_length ||
      (is_slice && value->length < 2 && !draw_chance(chances_.keep_no_op)))
    return std::nullopt;
  return operand;
}

Expression ProgramBuilder::generate_range_target(const Type* type, bool is_declaration) {
  if (is_declaration) return create_variable(type);
  MaybeExpression target =
      type == get_basic_types().integer && draw_chance(percent::index_variable_target)
          ? generate_integer_atom(type, nullptr)
          : generate_lvalue(type);
  return target && is_addressable(*target) ? std::move(*target) : Expression{Blank{}, {}, type};
}

/// Generates the body of the Range `loop` for its first iteration, which has `first_values`.
void ProgramBuilder::generate_range_body(Statement& loop, const Expressions& first_values) {
  scope_.is_in_loop = true;
  for (std::size_t i = 0; i < first_values.size(); ++i) {
    const Expression& target = loop[i + 1];
    if (!target.is<Variable>()) continue;
    if (!target.get<Variable>()->is_global && !bind_variables({target}, {first_values[i]}))
      bind_variables({target}, {});
    scope_.variables.push_back(target);
    if (i == 1 && draw_chance(percent::printed_element)) add_observations(loop.body, target, true);
  }
  if (!has_side_effects(loop[0]) && loop[0].type->is(TypeKind::slice) && is_addressable(loop[0]))
    scope_.focus = loop[0];
  if (loop.body.empty() || draw_chance(percent::further_statements))
    std::ranges::move(generate_body(), std::back_inserter(loop.body));
}

auto ProgramBuilder::generate_range() -> MaybeStatement {
  using enum Production;
  const BasicTypes& basic = get_basic_types();
  const Production production =
      draw_production({range_slice, range_array, range_string, range_integer, range_iterator})
          .value_or(range_slice);
  const MaybeExpression operand = generate_range_operand(production);
  if (!operand) return std::nullopt;
  Range form{!draw_chance(chances_.range_assignment)};
  if (production == range_iterator)
    form.iterator = draw_boolean() ? Iterator::all : Iterator::backward;

  Expressions first_values = make_operands(make_constant(0));
  if (production != range_integer && draw_chance(percent::element_variable)) {
    first_values.push_back(production == range_string
                               ? make_constant(0, basic.rune)
                               : Expression{Index{}, make_operands(*operand, make_constant(0)),
                                            get_indexed_type(operand->type)});
  }
  Statement statement{form, {*operand}};
  for (const Expression& value : first_values)
    statement.operands.push_back(generate_range_target(value.type, form.is_declaration));
  enter_scope([&] { generate_range_body(statement, first_values); });
  return statement;
}

/// Generates `for i := range s { s[i] = v }`, an idiom that compilers rewrite.
auto ProgramBuilder::generate_fill() -> MaybeStatement {
  const Type* integer = get_basic_types().integer;
  const Type* type = draw_element(scope_.slice_types);
  MaybeExpression slice = generate_lvalue(type);
  if (!slice || should_skip_empty_slice(*slice)) return std::nullopt;
  MaybeExpression index = draw_chance(2 * chances_.range_assignment)
                              ? generate_integer_atom(integer, nullptr)
                              : std::nullopt;
  // The loop may assign a variable that its operand reads.
  if (slice->is<Index>() && (*slice)[1].type == integer && is_enabled(Feature::range_assignment) &&
      draw_boolean())
    index = (*slice)[1];
  const bool is_declaration = !index || !index->is<Variable>();
  if (is_declaration) index = create_variable(integer);
  Expression value = draw_chance(percent::zero_fill) ? make_constant(0, type->element)
                                                     : generate_constant(type->element);
  Statement store{Assign{},
                  make_operands(Expression{Index{}, make_operands(*slice, *index), type->element},
                                std::move(value))};
  return Statement{
      Range{is_declaration}, make_operands(*slice, *index), nullptr, {std::move(store)}};
}

auto ProgramBuilder::generate_copy() -> MaybeStatement {
  const Type* slice = get_focus_type();
  MaybeExpression subslice =
      draw_chance(percent::subslice_destination) ? generate_reslice(slice, 0) : std::nullopt;
  Expression destination = subslice && is_well_typed(*subslice)
                               ? std::move(*subslice)
                               : generate_expression(slice, max_depth_);
  if (should_skip_empty_slice(destination)) return std::nullopt;
  Expression count{Builtin{BuiltinName::copy},
                   make_operands(std::move(destination), generate_source(slice, max_depth_)),
                   get_basic_types().integer};
  return make_statement(scope_.is_pure || draw_boolean() ? Action(Evaluate{}) : Print{},
                        std::move(count));
}

auto ProgramBuilder::generate_guard() -> MaybeStatement {
  Statement conditional{If{}, make_operands(generate_condition())};
  enter_scope([&] { conditional.body = generate_body(); });
  return conditional.body.empty() ? std::nullopt : std::optional(std::move(conditional));
}

/// Generates a conditional `break` or `return`.
auto ProgramBuilder::generate_exit() -> MaybeStatement {
  if (scope_.nesting == 0) return std::nullopt;
  Statement jump{scope_.is_in_loop ? Action(Break{}) : Return{}};
  for (const Type* result : scope_.is_in_loop ? Types{} : scope_.result->get_values())
    jump.operands.push_back(generate_expression(result, 0));
  return Statement{If{}, make_operands(generate_condition()), nullptr, {std::move(jump)}};
}

auto ProgramBuilder::generate_statement_production(Production production, Block& block)
    -> MaybeStatement {
  using enum Production;
  const Type* nothing = get_basic_types().nothing;
  const auto apply_to_slice = [&](const Operation& form) {
    return make_statement(
        Evaluate{},
        Expression{form, make_operands(generate_expression(get_focus_type(), max_depth_)),
                   nothing});
  };
  const bool may_nest = scope_.nesting < chances_.max_nesting;
  switch (production) {
    case declare:
      return generate_declaration(generate_variable_type());
    case declare_long:
      return generate_long_declaration(block);
    case tuple_assign:
      return generate_tuple_assignment();
    case store_array:
      return generate_array_store();
    case accumulate:
      return generate_accumulation();
    case copy:
      return generate_copy();
    case clear:
      return apply_to_slice(Builtin{BuiltinName::clear});
    case reverse:
      return apply_to_slice(LibraryCall{LibraryName::reverse});
    case call:
      return make_statement(Evaluate{}, generate_call(nothing, max_depth_));
    case defer:
      return make_statement(Defer{}, generate_call(nothing, max_depth_));
    case fill:
      return may_nest ? generate_fill() : std::nullopt;
    case guard:
      return may_nest ? generate_guard() : std::nullopt;
    case loop:
      return may_nest ? generate_loop() : std::nullopt;
    case range:
      return may_nest ? generate_range() : std::nullopt;
    case print:
      return generate_print(scope_.focus && draw_chance(percent::printed_capacity)
                                ? make_builtin(BuiltinName::cap, *scope_.focus)
                                : generate_expression(get_focus_type()->element, 1));
    case exit:
      return generate_exit();
    case dirty_heap:
      return scope_.nesting == 0 ? std::optional(Statement{DirtyHeap{}}) : std::nullopt;
    case clobber_stack:
      return Statement{ClobberStack{}};
    case collect:
      return generate_call_during_collection();
    default:
      return generate_assignment(production);
  }
}

auto ProgramBuilder::generate_statement(Block& block) -> MaybeStatement {
  using enum Production;
  const auto generate = [&](Production production) {
    return generate_statement_production(production, block);
  };
  if (scope_.variables.empty()) return generate_declaration(get_focus_type());
  if (scope_.is_in_loop && draw_chance(chances_.mutates_in_loop))
    return try_productions({update, store}, generate);
  return try_productions(
      {declare, declare_long, fill,          update,  assign,      store,     tuple_assign, copy,
       clear,   reverse,      call,          defer,   guard,       loop,      range,        print,
       exit,    dirty_heap,   clobber_stack, collect, store_array, accumulate},
      generate);
}

}  // namespace growcheck::programs
