#include "type_checker.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <span>

namespace growcheck::programs {
namespace {

bool is_int(const Expression& expression) { return expression.type == get_basic_types().integer; }
bool is_slice(const Expression& expression) { return expression.type->is(TypeKind::slice); }

bool is_local_variable(const Expression& expression) {
  return expression.is<Variable>() && !expression.get<Variable>()->is_global;
}

bool is_representable(std::int64_t value, const Type* type) {
  if (value < 0 && !type->is_signed) return false;
  return type->bits == 0 ? value == static_cast<std::int32_t>(value)
                         : wrap_integer(value, type) == value;
}

/// Returns whether Constant and Decode are defined for `type`.
bool has_encoding(const Type* type) {
  if (type->instance != nullptr || type->is(TypeKind::tuple) || type->is(TypeKind::boolean))
    return false;
  if (type->is(TypeKind::function))
    return type->members.empty() && type->element == get_basic_types().integer;
  return (type->element == nullptr || has_encoding(type->element)) &&
         std::ranges::all_of(type->members, has_encoding);
}

/// Returns whether all `bounds` are integers, and the constant bounds are non-decreasing and in [0,
/// `limit`].
bool are_valid_bounds(Operands bounds,
                      std::int64_t limit = std::numeric_limits<std::int32_t>::max()) {
  std::int64_t previous = 0;
  return std::ranges::all_of(bounds, [&](const Expression& bound) {
    const std::int64_t value = fold_constant(bound).value_or(previous);
    return bound.type->is(TypeKind::integer) && std::exchange(previous, value) <= value &&
           value <= limit;
  });
}

/// Returns the length of `base` that the compiler knows, or else the largest constant index.
std::int64_t get_static_length(const Expression& base) {
  if (const Type* array = get_array_type(base.type)) return array->length;
  if (const auto* literal = base.get<StringLiteral>()) return std::ssize(literal->bytes);
  return std::numeric_limits<std::int32_t>::max();
}

/// Returns whether the emitter writes `expression` as a Go string constant.
bool is_string_constant(const Expression& expression) {
  return expression.type->is(TypeKind::string) &&
         (expression.is<Constant>() || expression.is<StringLiteral>());
}

/// Returns whether `source` can follow the slice type `destination` in `copy` or a spread `append`.
bool is_source_for(const Type* destination, const Type* source) {
  if (source->is(TypeKind::string)) return destination->element == get_basic_types().byte;
  return source->is(TypeKind::slice) && source->element == destination->element;
}

/// Returns whether `values`, or the one tuple in it, can be assigned to variables of `targets`.
/// If `repeated` is not null, any number of values of that type may follow.
bool are_values_for(Operands values, const Types& targets, const Type* repeated = nullptr) {
  const bool is_tuple = values.size() == 1 && values[0].type->members.size() > 1 &&
                        values[0].type->is(TypeKind::tuple);
  const std::size_t count = is_tuple ? values[0].type->members.size() : values.size();
  if (count < targets.size() || (count > targets.size() && repeated == nullptr)) return false;
  for (std::size_t i = 0; i < count; ++i) {
    const Type* target = i < targets.size() ? targets[i] : repeated;
    if (is_tuple ? !is_assignable(values[0].type->members[i], target) : values[i].type != target)
      return false;
  }
  return true;
}

Types get_types(Operands expressions) {
  Types types;
  for (const Expression& expression : expressions) types.push_back(expression.type);
  return types;
}

bool is_target(const Expression& target, bool is_declaration) {
  if (target.is<Blank>()) return true;
  if (is_declaration) return is_local_variable(target);
  return is_addressable(target) || (target.is<Index>() && target[0].type->is(TypeKind::map));
}

/// Returns whether the body of `loop` may change `counter`. Such a loop is rejected: it is
/// unrelated to slices, and each miscompiled instance would cost a timeout.
bool changes_counter(const Statement& loop, const Expression& counter) {
  bool is_changed = false;
  const auto check = [&](Operands targets) {
    for (const Expression& target : targets)
      is_changed |= counter.is<Variable>() && target.is<Variable>() &&
                    target.get<Variable>()->id == counter.get<Variable>()->id;
  };
  visit_block(loop.body, Overloaded{[&](const Expression& node) {
                                      check(node.is<AddressOf>() ? node.operands : Operands{});
                                    },
                                    [&](const Statement& node) { check(get_targets(node)); }});
  return is_changed;
}

/// The type rules of expressions. `type` is the type that the node claims.
struct ExpressionRules {
  const Expression& node;
  const Type* type = node.type;
  Operands operands = node.operands;
  const BasicTypes& basic = get_basic_types();

  bool operator()(const Constant& constant) const {
    if (type->is(TypeKind::integer)) return is_representable(constant.value, type);
    if (type->is(TypeKind::tuple) || type->is(TypeKind::boolean)) return false;
    return constant.value == 0 ||
           (has_encoding(type) && constant.value > 0 && constant.value < 128);
  }
  bool operator()(const StringLiteral& /*literal*/) const { return type == basic.string; }
  bool operator()(const Variable& variable) const {
    return !type->is(TypeKind::tuple) && (!variable.is_global || type->instance == nullptr);
  }
  bool operator()(const Blank& /*blank*/) const { return true; }
  bool operator()(const Composite& literal) const {
    if (type->is(TypeKind::structure)) return get_types(operands) == type->members;
    const std::set keys(literal.keys.begin(), literal.keys.end());
    const auto count = keys.empty() ? std::ssize(operands) : *keys.rbegin() + 1;
    const bool fits = type->is(TypeKind::array) ? count <= type->length
                      : type->is(TypeKind::map) ? keys.size() == operands.size()
                                                : type->is(TypeKind::slice);
    return fits &&
           (literal.keys.empty() ||
            (keys.size() == operands.size() && keys.size() == literal.keys.size())) &&
           std::ranges::all_of(
               operands, [&](const Expression& operand) { return operand.type == type->element; });
  }
  bool operator()(const Make& /*make*/) const {
    return type->is(TypeKind::slice) && !operands.empty() && are_valid_bounds(operands);
  }
  bool operator()(const Index& /*index*/) const {
    if (operands.size() != 2 || type != get_indexed_type(node[0].type) ||
        is_string_constant(node[0]))
      return false;
    if (node[0].type->is(TypeKind::map)) return is_int(node[1]);
    return get_static_length(node[0]) > 0 &&
           are_valid_bounds(operands.subspan(1), get_static_length(node[0]) - 1);
  }
  bool operator()(const Field& field) const {
    const Type* base = node[0].type->is(TypeKind::pointer) ? node[0].type->element : node[0].type;
    return base->is(TypeKind::structure) && field.index < base->members.size() &&
           base->members[field.index] == type;
  }
  bool operator()(const Dereference& /*operation*/) const {
    return node[0].type->is(TypeKind::pointer) && node[0].type->element == type;
  }
  bool operator()(const AddressOf& /*operation*/) const {
    return type == make_pointer_type(node[0].type) && is_addressable(node[0]);
  }
  bool operator()(const Reslice& bounds) const {
    const Type* base = node[0].type;
    const Type* array = get_array_type(base);
    if (base->is(TypeKind::string) ? bounds.has_max || node[0].is<Constant>()
                                   : array == nullptr && !is_slice(node[0]))
      return false;
    if (base->is(TypeKind::array) && !is_addressable(node[0])) return false;
    return type == (array != nullptr ? make_slice_type(array->element) : base) &&
           (bounds.has_high || !bounds.has_max) &&
           std::ssize(operands) ==
               1 + int{bounds.has_low} + int{bounds.has_high} + int{bounds.has_max} &&
           are_valid_bounds(operands.subspan(1), get_static_length(node[0]));
  }
  bool operator()(const Append& append) const {
    if (!type->is(TypeKind::slice) || operands.empty() ||
        node[0].type->get_values().front() != type)
      return false;
    if (append.is_spread)
      return operands.size() == 2 && node[0].type == type && is_source_for(type, node[1].type);
    return are_values_for(operands, {type}, type->element);
  }
  bool operator()(const Convert& convert) const {
    if (node[0].type == type || (type->is(TypeKind::string) && is_string_constant(node[0])))
      return false;
    return convert.is_implicit ? is_assignable(node[0].type, type)
                               : is_convertible(node[0].type, type);
  }
  bool operator()(const TypeAssertion& /*operation*/) const {
    return node[0].type == basic.interface && type != basic.interface &&
           is_assignable(type, basic.interface);
  }
  bool operator()(const Builtin& builtin) const {
    if (builtin.name == BuiltinName::clear) return operands.size() == 1 && is_slice(node[0]);
    if (type != basic.integer) return false;
    if (builtin.name == BuiltinName::copy)
      return operands.size() == 2 && is_slice(node[0]) && is_source_for(node[0].type, node[1].type);
    // Go may not evaluate an array operand of `len` or `cap`, so only a variable is allowed.
    if (get_array_type(node[0].type) != nullptr) return node[0].is<Variable>();
    return is_slice(node[0]) ||
           (builtin.name == BuiltinName::len && node[0].type->is(TypeKind::string) &&
            !is_string_constant(node[0]));
  }
  bool operator()(const LibraryCall& call) const {
    if (operands.empty() || !is_slice(node[0])) return false;
    const Type* slice = node[0].type;
    if (type != (call.name == LibraryName::reverse ? basic.nothing : slice)) return false;
    if (call.name == LibraryName::compact && !slice->element->is(TypeKind::integer)) return false;
    const LibraryFunction& function = get_library_function(call.name);
    Types parameters(static_cast<std::size_t>(function.integer_count) + 1, basic.integer);
    parameters.front() = slice;
    if (call.is_spread) parameters.push_back(make_slice_type(slice->element));
    const Type* repeated = call.name == LibraryName::concat ? slice
                           : function.has_elements          ? slice->element
                                                            : nullptr;
    return are_values_for(operands, parameters, call.is_spread ? nullptr : repeated);
  }
  bool operator()(const Binary& binary) const {
    if (operands.size() != 2 || node[0].type != node[1].type) return false;
    if (binary.name == Operator::logical_and || binary.name == Operator::logical_or)
      return type == basic.boolean && node[0].type == type;
    if (!node[0].type->is(TypeKind::integer)) return false;
    switch (binary.name) {
      case Operator::shift_right:  // Before go1.13, a count with a type must be unsigned.
        return type == node[0].type && !fold_constant(node[0]) && node[1].is<Constant>() &&
               fold_constant(node[1]) > 0 && fold_constant(node[1]) < 8;
      case Operator::multiply:
      case Operator::divide:
      case Operator::remainder:
      case Operator::bit_and:
        return type == node[0].type && !fold_constant(node[0]) &&
               fold_constant(node[1]).value_or(0) > 0;
      case Operator::add:
      case Operator::subtract:
        return type == node[0].type;
      default:
        return type == basic.boolean;
    }
  }
  bool operator()(const IsNil& /*operation*/) const { return node[0].type->is_nilable(); }
  bool operator()(const Decode& /*operation*/) const {
    return type == basic.integer && has_encoding(node[0].type) && !node[0].is<Constant>() &&
           !node[0].type->is_zero_size() && !node[0].type->is(TypeKind::integer);
  }
  bool operator()(const Identity& /*operation*/) const {
    return type == basic.integer && is_int(node[0]);
  }
  bool operator()(const Call& call) const {
    const auto* literal = node[0].get<Function>();
    const bool is_generic = literal != nullptr && literal->style == FunctionStyle::generic;
    const Type* function = is_generic ? node[0].type->get_instance() : node[0].type;
    if (!function->is(TypeKind::function) || function->element != type) return false;
    Types parameters = function->members;
    const bool has_receiver =
        is_generic || (literal != nullptr && literal->style == FunctionStyle::method);
    if (has_receiver &&
        (operands.size() < 2 || parameters.empty() || node[1].type != parameters[0]))
      return false;
    if (call.is_spread)
      return function->is_variadic && get_types(operands.subspan(1)) == parameters;
    if (!function->is_variadic) return are_values_for(operands.subspan(1), parameters);
    parameters.pop_back();
    return are_values_for(operands.subspan(1), parameters, function->members.back()->element);
  }
  bool operator()(const Function& function) const {
    if (!type->is(TypeKind::function) || type->underlying != nullptr) return false;
    const Types results = type->element->get_values();
    Types variables = type->members;
    if (operands.size() > variables.size())
      variables.insert(variables.end(), results.begin(), results.end());
    if (get_types(operands) != variables || !std::ranges::all_of(operands, is_local_variable))
      return false;
    if (!results.empty() && (node.body.empty() || !node.body.back().is<Return>())) return false;
    if (function.style == FunctionStyle::closure || function.style == FunctionStyle::declared)
      return true;
    if (type->members.size() <= (type->is_variadic ? 1 : 0)) return false;
    const Type* first = type->members.front();
    if (function.style == FunctionStyle::generic)
      return first->is(TypeKind::slice) && first->instance != nullptr;
    const Type* receiver =
        first->is(TypeKind::pointer) && first->underlying == nullptr ? first->element : first;
    return receiver->underlying != nullptr && !receiver->is(TypeKind::pointer) &&
           !receiver->is(TypeKind::interface);
  }
  bool operator()(const CallDuringCollection& /*operation*/) const {
    bool is_pure =
        node[0].is<Function>() && node[0].get<Function>()->style == FunctionStyle::declared;
    visit_nodes(node[0], Overloaded{[&](const Expression& part) {
                                      is_pure &=
                                          !part.is<Variable>() || !part.get<Variable>()->is_global;
                                    },
                                    [&](const Statement& part) {
                                      is_pure &= !part.is<Print>() && !part.is<Show>() &&
                                                 !part.is<DirtyHeap>();
                                    }});
    return is_pure && type == basic.integer && node[0].type == make_function_type({}, type);
  }
};

/// The type rules of statements. `ScopeChecker` has those that depend on the enclosing function.
struct StatementRules {
  const Statement& node;
  Operands operands = node.operands;
  const BasicTypes& basic = get_basic_types();

  bool operator()(const Assign& assign) const {
    if (assign.target_count == 0 || operands.size() < assign.target_count) return false;
    const Operands targets = operands.first(assign.target_count);
    const Operands values = operands.subspan(assign.target_count);
    if (!std::ranges::all_of(targets, [&](const Expression& target) {
          return is_target(target, assign.is_declaration);
        }))
      return false;
    if (!assign.is_declaration) return are_values_for(values, get_types(targets));
    if (values.empty()) return targets.size() == 1 && targets[0].is<Variable>();
    return std::ranges::any_of(targets, &Expression::is<Variable>) &&
           get_types(targets) ==
               (values.size() == 1 ? values[0].type->get_values() : get_types(values));
  }
  bool operator()(const Evaluate& /*action*/) const {
    const auto* builtin = node[0].get<Builtin>();
    return node[0].is<Call>() || node[0].type == basic.nothing ||
           (builtin != nullptr && builtin->name == BuiltinName::copy);
  }
  bool operator()(const Print& /*action*/) const {
    bool has_call = false;  // A call could print in the middle of the line.
    visit_nodes(node[0], Overloaded{[&](const Expression& part) { has_call |= part.is<Call>(); },
                                    [](const Statement& /*part*/) {}});
    return !has_call && (is_int(node[0]) || node[0].type == basic.boolean);
  }
  bool operator()(const Show& /*action*/) const {
    return is_slice(node[0]) && has_encoding(node[0].type);
  }
  bool operator()(const If& /*action*/) const { return node[0].type == basic.boolean; }
  bool operator()(const For& /*action*/) const {
    return is_local_variable(node[0]) && !changes_counter(node, node[0]) &&
           node[0].type->is(TypeKind::integer) && node[1].type == node[0].type &&
           node[2].type == basic.boolean;
  }
  bool operator()(const Range& range) const {
    const Type* source = node[0].type;
    const Type* element = source->is(TypeKind::string) ? basic.rune : get_indexed_type(source);
    if (source->is(TypeKind::map) || (element == nullptr && !is_int(node[0]))) return false;
    if (range.iterator != Iterator::none && !is_slice(node[0])) return false;
    const Operands targets = operands.subspan(1);
    return std::ranges::all_of(
               targets,
               [&](const Expression& target) { return is_target(target, range.is_declaration); }) &&
           (targets.empty() || (is_int(targets[0]) && !changes_counter(node, targets[0]))) &&
           (targets.size() < 2 || targets[1].type == element);
  }
  bool operator()(const Defer& /*action*/) const { return node[0].is<Call>(); }
  bool operator()(const Break& /*action*/) const { return true; }
  bool operator()(const Return& /*action*/) const { return true; }
  bool operator()(const DirtyHeap& /*action*/) const { return true; }
  bool operator()(const ClobberStack& /*action*/) const { return true; }
};

/// Checks the types and scopes of a syntax tree. Each nested scope uses a copy of the checker.
struct ScopeChecker {
  std::multiset<int>* declared_ids;  ///< The ids of all variables that the program declares.
  std::vector<const Expression*> variables = {};
  const Expression* function = nullptr;
  const Type* generic_slice = nullptr;  ///< The first parameter's type, in a generic function.
  bool is_in_loop = false;

  void declare_variables(Operands targets) {
    for (const Expression& target : targets) {
      if (!target.is<Variable>()) continue;
      variables.push_back(&target);
      declared_ids->insert(target.get<Variable>()->id);
    }
  }

  bool is_in_scope(const Type* type) const {
    if (type->instance == nullptr) return true;
    if (generic_slice == nullptr) return false;
    if (type->name == "S" || type->name == "E")
      return type == generic_slice || type == generic_slice->element;
    return (type->element == nullptr || is_in_scope(type->element)) &&
           type->underlying == nullptr &&
           std::ranges::all_of(type->members,
                               [&](const Type* member) { return is_in_scope(member); });
  }

  bool check_function(const Expression& literal, bool is_callee) const {
    const FunctionStyle style = literal.get<Function>()->style;
    if (!is_callee && (style == FunctionStyle::method || style == FunctionStyle::generic))
      return false;
    ScopeChecker inner = style == FunctionStyle::closure ? *this : ScopeChecker{declared_ids};
    if (style == FunctionStyle::generic) inner.generic_slice = literal[0].type;
    inner.function = &literal;
    inner.is_in_loop = false;
    inner.declare_variables(literal.operands);
    return inner.is_in_scope(literal.type) && inner.check_block(literal.body);
  }

  bool check_expression(const Expression& expression, bool is_callee = false) const {
    if (!is_well_typed(expression) || expression.is<Blank>()) return false;
    if (expression.is<Function>()) return check_function(expression, is_callee);
    if (const auto* variable = expression.get<Variable>();
        variable != nullptr && !variable->is_global) {
      return std::ranges::any_of(variables, [&](const Expression* declared) {
        return declared->get<Variable>()->id == variable->id && declared->type == expression.type;
      });
    }
    return is_in_scope(expression.type) &&
           std::ranges::all_of(expression.operands, [&](const Expression& operand) {
             return check_expression(
                 operand, expression.is<Call>() && &operand == expression.operands.data());
           });
  }

  bool check_operands(Operands operands, bool allows_blank = false) const {
    return std::ranges::all_of(operands, [&](const Expression& operand) {
      return (allows_blank && operand.is<Blank>()) || check_expression(operand);
    });
  }

  bool check_targets(Operands targets, bool is_declaration) {
    if (is_declaration) declare_variables(targets);
    return check_operands(targets, true) &&
           std::ranges::all_of(targets,
                               [&](const Expression& target) { return is_in_scope(target.type); });
  }

  bool check_statement(const Statement& statement) {
    if (!is_well_typed(statement)) return false;
    const Operands operands = statement.operands;
    if (const auto* assign = statement.get<Assign>()) {
      return check_operands(operands.subspan(assign->target_count)) &&
             check_targets(operands.first(assign->target_count), assign->is_declaration);
    }
    if (statement.is<Break>()) return is_in_loop;
    if (statement.is<Return>()) {
      const bool has_named_results =
          function != nullptr && function->operands.size() > function->type->members.size();
      const Types results = function != nullptr ? function->type->element->get_values() : Types{};
      if (!(has_named_results && operands.empty()) && !are_values_for(operands, results))
        return false;
    }
    if (!statement.is<For>() && !statement.is<Range>())
      return check_operands(operands) &&
             (statement.body.empty() || ScopeChecker(*this).check_block(statement.body));
    ScopeChecker loop = *this;
    loop.is_in_loop = true;
    const bool is_header_valid =
        statement.is<For>()
            ? check_expression(statement[1]) && loop.check_targets(operands.first(1), true) &&
                  loop.check_expression(statement[2])
            : check_expression(statement[0]) &&
                  loop.check_targets(operands.subspan(1), statement.get<Range>()->is_declaration);
    return is_header_valid && loop.check_block(statement.body);
  }

  bool check_block(const Block& block) {
    return std::ranges::all_of(
        block, [&](const Statement& statement) { return check_statement(statement); });
  }
};

}  // namespace

bool is_assignable(const Type* from, const Type* to) {
  if (from == to) return true;
  if (from->is(TypeKind::tuple) || from->instance != nullptr || to->instance != nullptr)
    return false;
  if (to == get_basic_types().interface) return !from->is(TypeKind::boolean);
  const bool is_predeclared =
      from->is(TypeKind::integer) || from->is(TypeKind::floating) || from->is(TypeKind::string);
  return !is_predeclared && (from->underlying == to || to->underlying == from);
}

bool is_convertible(const Type* from, const Type* to) {
  const auto is_text = [](const Type* type) {
    return type->is(TypeKind::slice) && (type->element->is_byte() || type->element->is_rune());
  };
  if (is_assignable(from, to) || from->get_underlying() == to->get_underlying()) return true;
  if (from->is(TypeKind::slice)) {
    if (to->is(TypeKind::slice) || to->is(TypeKind::array)) return from->element == to->element;
    return to->is_array_pointer() ? from->element == to->element->element
                                  : to->is(TypeKind::string) && is_text(from);
  }
  return from->is(TypeKind::string) ? is_text(to)
                                    : from->is(TypeKind::integer) && to->is(TypeKind::integer);
}

bool is_well_typed(const Expression& expression) {
  // Substituting a type can leave a variadic parameter that is not a slice.
  if (expression.type->is_variadic && !expression.type->members.back()->is(TypeKind::slice))
    return false;
  if (!std::visit(ExpressionRules{expression}, expression.form)) return false;
  const auto constant = fold_constant(expression);
  return !constant || is_representable(*constant, expression.type);
}

bool is_well_typed(const Statement& statement) {
  return std::visit(StatementRules{statement}, statement.form);
}

bool is_compilable(const Program& program) {
  std::multiset<int> ids;
  return ScopeChecker{&ids}.check_block(program.body) &&
         std::adjacent_find(ids.begin(), ids.end()) == ids.end();
}

}  // namespace growcheck::programs
