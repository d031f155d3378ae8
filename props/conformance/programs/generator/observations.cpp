// The statements that make a program's state visible in its output.
#include "program_builder.hpp"

namespace growcheck::programs {

void ProgramBuilder::observe_last_statement(Block& block) {
  if (prints_capacities_ && block.back().is<Assign>()) {
    const Operands targets = get_targets(block.back());
    for (const Expression& target : Expressions(targets.begin(), targets.end())) {
      const auto slice = target.is<Variable>() && target.type->is(TypeKind::slice)
                             ? try_evaluate(target)
                             : std::nullopt;
      if (slice && !scope_.machine.memory.get_capacity(*slice))
        add_statement(block, generate_print(make_builtin(BuiltinName::cap, target)));
    }
  }
  if (is_local_ || scope_.nesting > 0) return;
  for (const Expression& variable : Expressions(scope_.variables))
    add_observations(block, variable, false);
}

void ProgramBuilder::add_observations(Block& block, const Expression& variable, bool is_final) {
  if (scope_.is_pure) return;
  if (variable.type->is(TypeKind::slice)) return observe_slice(block, variable);
  for (const Type* slice_type : Types(scope_.slice_types)) {
    if (const auto slice = select_part(variable, slice_type)) return observe_slice(block, *slice);
  }
  if (is_final) add_statement(block, generate_print(variable));
}

void ProgramBuilder::observe_slice(Block& block, const Expression& slice) {
  if (hides_capacities_) {
    add_statement(block, Statement{Show{.length = true, .contents = true}, {slice}});
    return;
  }
  // Use the most detailed Show that the policy allows. It may exclude reading the unused capacity
  // or comparing with nil.
  for (const auto& [is_nil, unused_capacity] :
       {std::pair(true, true), {true, false}, {false, true}, {false, false}}) {
    if (is_local_ || (unused_capacity && !is_enabled(Feature::spare_room))) continue;
    if (add_statement(block, Statement{Show{true, true, is_nil, true, unused_capacity}, {slice}}))
      return;
  }
  // Passing a slice to a function changes what an optimiser may do with it.
  if (draw_chance(prints_capacities_ ? percent::show_with_capacities
                                     : percent::show_without_capacities) &&
      add_statement(block, Statement{Show{.length = true, .contents = true}, {slice}}))
    return;
  const int length = try_evaluate(slice).value_or(Cell{}).length;
  if (length == 0 || draw_chance(percent::printed_length))
    add_statement(block, Statement{Print{}, {make_builtin(BuiltinName::len, slice)}});
  for (int i = 0; i < length; i = i == 3 ? std::max(4, length - 1) : i + 1)
    add_statement(block, generate_print({Index{}, make_operands(slice, make_constant(i)),
                                         slice.type->element}));
}

void ProgramBuilder::add_escape(Block& block) {
  // An optimiser may keep a slice on the stack until the one statement that lets it escape.
  if (draw_chance(chances_.escape)) {
    const Expression& first = scope_.variables.front();
    const bool is_global = draw_boolean();
    add_statement(block, Statement{Assign{1, !is_global},
                                   make_operands(create_variable(first.type, is_global), first)});
    add_statements(block, draw_one_of({0, 0, 0, 1, 1, 2}));
  }
  for (const Expression& variable : Expressions(scope_.variables)) {
    const bool is_pointer = variable.type->is(TypeKind::pointer);
    if (!is_pointer && !variable.type->is(TypeKind::slice)) continue;
    if (!draw_chance(is_pointer ? chances_.alias_probe : chances_.alias_probe / 4)) continue;
    if (MaybeExpression target = select_part(variable, variable.type->element))
      add_statement(block,
                    Statement{Assign{}, make_operands(std::move(*target),
                                                      generate_constant(variable.type->element))});
  }
}

auto ProgramBuilder::generate_print(Expression value) const -> MaybeStatement {
  const Type* integer = get_basic_types().integer;
  if (scope_.is_pure) return std::nullopt;
  if (value.type != integer)
    value = {value.type->is(TypeKind::integer) ? Operation(Convert{}) : Decode{},
             make_operands(std::move(value)), integer};
  return is_well_typed(value) ? std::optional(Statement{Print{}, make_operands(std::move(value))})
                              : std::nullopt;
}

}  // namespace growcheck::programs
