#include "program_builder.hpp"

#include <utility>

#include "../interpreter/judge.hpp"
#include "../ir/features.hpp"

namespace growcheck::programs {

ProgramBuilder::ProgramBuilder(const rc::Random& random, const GeneratorPolicy& policy,
                               const Shape& shape)
    : random_(random),
      policy_(policy),
      disabled_features_(policy.get_disabled_features()),
      is_local_(shape.is_local),
      chances_(shape.chances) {
  for (const auto& [production, weight] : shape.custom_weights) get_weight(production) = weight;
  for (const Feature feature : shape.omitted_features) disabled_features_.add(feature);
  for (const ProductionInfo& row : production_table) {
    if (shape.custom_weights.empty()) get_weight(row.production) = row.*shape.weight;
    if (row.feature && !is_enabled(*row.feature)) get_weight(row.production) = 0;
  }
  for (int i = 0; i < chances_.boosted_count; ++i) {
    const Production production = draw_element(production_table).production;
    // `dirty_heap` and `collect` take milliseconds to run, so their weights are never boosted.
    if (production != Production::dirty_heap && production != Production::collect)
      get_weight(production) *= chances_.boost_factor;
  }
  max_depth_ = std::min({std::max(chances_.min_depth, draw_one_of({1, 1, 2, 2, 3})),
                         chances_.max_depth, policy.max_expression_depth});
  prints_capacities_ = is_local_ && draw_chance(chances_.prints_capacities);
  hides_capacities_ = chances_.hides_capacities > 0 && draw_chance(chances_.hides_capacities);
  array_length_ = draw_one_of({0, 1, 2, 2, 3, 3, 4});
  chances_.invalid_bound *= draw_one_of({0, 1, 1, 6});
  expression_budget_ = chances_.max_expression_count;
  scope_.features.add(Feature::local_slices, is_local_);
}

int ProgramBuilder::draw_between(std::int64_t low, std::int64_t high) {
  return static_cast<int>(low) +
         (high <= low
              ? 0
              : static_cast<int>(random_.next() % static_cast<std::uint64_t>(high - low + 1)));
}

std::optional<Production> ProgramBuilder::draw_production(
    std::initializer_list<Production> productions) {
  int total = 0;
  for (const Production production : productions) total += get_weight(production);
  int remaining = draw_between(0, total - 1);
  for (const Production production : productions) {
    remaining -= get_weight(production);
    if (remaining < 0) return production;
  }
  return std::nullopt;
}

std::optional<Cell> ProgramBuilder::try_evaluate(const Expression& expression) {
  try {
    return (has_side_effects(expression) ? Machine(scope_.machine).evaluate_alone(expression)
                                         : scope_.machine.evaluate_alone(expression))
        .front();
  } catch (const GoPanic&) {
    return std::nullopt;
  } catch (const Unspecified&) {
    return std::nullopt;
  }
}

Expression ProgramBuilder::create_variable(const Type* type, bool is_global) {
  return {Variable{variable_count_++, is_global}, {}, type};
}

bool ProgramBuilder::add_statement(Block& block, MaybeStatement statement) {
  if (!statement || scope_.has_terminated || !is_well_typed(*statement)) return false;
  const auto is_allowed = [&](FeatureSet features) {
    return !features.intersects(disabled_features_) && policy_.allows(features);
  };
  if (chances_.alternative_syntax > 0) vary_syntax(*statement);
  FeatureSet features = scope_.features | get_syntax_features(*statement);
  if (!is_allowed(features)) return false;
  if (policy_.is_runnable) {
    block.push_back(std::move(*statement));
    const bool is_runnable = policy_.is_runnable(block);
    statement = std::move(block.back());
    block.pop_back();
    if (!is_runnable) return false;
  }
  Machine machine = scope_.machine;
  machine.memory.features = {};
  bool terminates = false;
  try {
    terminates = machine.execute_statement(*statement) != Machine::Flow::next;
  } catch (const GoPanic&) {
    // A nested panic is kept here. The top-level block executes the enclosing statement again and
    // decides whether to keep it.
    if (scope_.nesting == 0 && !draw_chance(chances_.keep_panic)) return false;
    terminates = true;
  } catch (const Unspecified&) {
    return false;
  }
  features |= machine.memory.features;
  if (!is_allowed(features) || machine.open_append_count > max_open_append_count) return false;

  machine.lines.clear();
  scope_.machine = std::move(machine);
  scope_.features = features;
  scope_.has_terminated = terminates;
  if (const auto* assign = statement->get<Assign>()) {
    for (const Expression& target : Operands(statement->operands).first(assign->target_count)) {
      const auto is_target = [&](const Expression& known) {
        return known.get<Variable>()->id == target.get<Variable>()->id;
      };
      if (target.is<Variable>() && std::ranges::none_of(scope_.variables, is_target))
        scope_.variables.push_back(target);
    }
  }
  block.push_back(std::move(*statement));
  return true;
}

auto ProgramBuilder::declare_variable(const Type* type, MaybeExpression value) -> MaybeExpression {
  Block* const block = std::exchange(scope_.block, nullptr);
  if (block == nullptr) return std::nullopt;
  MaybeStatement declaration =
      value ? Statement{Assign{1, true}, make_operands(create_variable(type), std::move(*value))}
            : generate_declaration(type);
  // The declaration must have no side effects, because the operands generated so far assume the
  // current state.
  const bool is_added = std::ranges::none_of(declaration->operands, has_side_effects) &&
                        add_statement(*block, std::move(declaration));
  scope_.block = block;
  return is_added ? MaybeExpression(block->back()[0]) : std::nullopt;
}

void ProgramBuilder::vary_syntax(Statement& statement) {
  const auto vary = [&](auto& node, int weight) {
    const bool was_set = std::exchange(node.has_alternative_syntax, true);
    node.has_alternative_syntax =
        was_set || (draw_chance(weight * chances_.alternative_syntax) &&
                    !get_alternative_syntax_features(node).intersects(disabled_features_));
  };
  if (is_compound_assignment(statement)) {
    vary(statement, 10);
  } else if (statement.is<Assign>() && statement.operands.size() == 2 &&
             statement[0].is<Variable>() &&
             (statement.get<Assign>()->is_declaration || statement[0].get<Variable>()->is_global)) {
    vary(statement, statement.get<Assign>()->is_declaration ? 1 : 4);
  }
  const auto vary_expression = [&](Expression& node) {
    const Type* element = node.is<Composite>() ? node.type->element : nullptr;
    if (element != nullptr && (node.type->is(TypeKind::array) || element->element != nullptr ||
                               element->is(TypeKind::structure)))
      vary(node, 3);
    const bool has_bounds = node.is<Make>() || node.is<Reslice>() || node.is<Index>();
    if (has_bounds && node.operands.back().is<Constant>() && draw_chance(percent::float_constant))
      vary(node, 1);
    if (node.is<Call>() && node[0].is<Function>() &&
        node[0].get<Function>()->style == FunctionStyle::method)
      vary(node, 2);
  };
  for (Expression& operand : statement.operands)
    visit_nodes(operand, Overloaded{vary_expression, [](Statement& /*nested*/) {}});
}

void ProgramBuilder::select_focus() {
  if (scope_.nesting > 0 && scope_.focus && draw_chance(chances_.focus)) return;
  // A local program usually operates on its first slice, so that an optimiser can analyse that
  // variable.
  const bool keeps_first = is_local_ && !scope_.variables.empty() &&
                           scope_.variables.front().type->is(TypeKind::slice) &&
                           draw_chance(chances_.focus);
  scope_.focus.reset();
  scope_.focus =
      keeps_first ? scope_.variables.front() : generate_lvalue(draw_element(scope_.slice_types));
}

/// Appends to the focus if it is empty, since most statements do nothing to an empty slice.
auto ProgramBuilder::generate_first_append() -> MaybeStatement {
  if (!scope_.focus || scope_.nesting > 0 || !should_skip_empty_slice(*scope_.focus) ||
      !draw_chance(percent::first_append))
    return std::nullopt;
  Expression append = generate_append(scope_.focus->type, 1, false);
  return Statement{Assign{}, make_operands(*scope_.focus, std::move(append))};
}

void ProgramBuilder::add_statements(Block& block, int count) {
  for (int attempts = 3 * count + 1; count > 0 && attempts > 0 && !scope_.has_terminated;
       --attempts) {
    if (scope_.nesting == 0) expression_budget_ = chances_.max_expression_count;
    if (expression_budget_ < 0) return;
    select_focus();
    MaybeStatement first_append = generate_first_append();
    const bool is_counted = !first_append || !is_local_;
    scope_.block = &block;
    MaybeStatement statement = first_append ? std::move(first_append) : generate_statement(block);
    scope_.block = nullptr;
    if (!add_statement(block, std::move(statement))) continue;
    if (is_counted) --count;
    observe_last_statement(block);
  }
}

std::optional<Program> ProgramBuilder::build_program() && {
  generate_slice_types();
  if (scope_.slice_types.empty()) return std::nullopt;
  Program program{.is_local = is_local_};
  for (int attempt = 0; attempt < 5 && program.body.empty(); ++attempt)
    add_statement(program.body, generate_declaration(draw_chance(percent::primary_type)
                                                         ? scope_.slice_types.front()
                                                         : draw_element(scope_.slice_types)));
  if (program.body.empty()) return std::nullopt;
  if (!is_local_ && chances_.max_statement_count > 1) observe_last_statement(program.body);
  add_statements(program.body,
                 draw_between(chances_.min_statement_count, chances_.max_statement_count));
  if (is_local_) add_escape(program.body);
  for (const Expression& variable : Expressions(scope_.variables)) {
    // A watched program has already printed every slice after its last statement.
    const auto has_slice = [&](const Type* slice) { return contains_type(variable.type, slice); };
    if (is_local_ || std::ranges::none_of(scope_.slice_types, has_slice) ||
        variable.type->is(TypeKind::interface))
      add_observations(program.body, variable, true);
  }
  if (is_enabled(Feature::panics) && draw_chance(chances_.final_panic)) {
    chances_.invalid_bound = 45;
    chances_.keep_panic = 100;
    get_weight(Production::make) *= 4;
    add_statements(program.body, 2);
  }
  const auto features = validate_program(program);
  if (!features || features->intersects(disabled_features_) || !policy_.allows(*features))
    return std::nullopt;
  return program;
}

bool ProgramBuilder::bind_variables(const Expressions& variables, Expressions values) {
  if (variables.empty()) return true;
  values.insert(values.begin(), variables.begin(), variables.end());
  try {
    scope_.machine.execute_statement(
        bindings_.emplace_back(Statement{Assign{variables.size(), true}, std::move(values)}));
  } catch (const GoPanic&) {
    return false;
  } catch (const Unspecified&) {
    return false;
  }
  return true;
}

void ProgramBuilder::enter_scope(const std::function<void()>& generate) {
  Scope outer = scope_;
  ++scope_.nesting;
  scope_.block = nullptr;
  generate();
  scope_ = std::move(outer);
}

}  // namespace growcheck::programs
