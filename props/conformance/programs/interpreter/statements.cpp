// Statements, function calls and output.
#include <algorithm>
#include <utility>

#include "../../../util/text.hpp"
#include "machine.hpp"

namespace growcheck::programs {
namespace {

constexpr int max_step_count = 20'000;
constexpr int max_call_depth = 20;

/// Returns the number of calls that evaluating `operands` makes directly.
int count_calls(const Expressions& operands) {
  int count = 0;
  for (const Expression& operand : operands)
    count += (operand.is<Call>() ? 1 : 0) + count_calls(operand.operands);
  return count;
}

}  // namespace

Machine::Flow Machine::execute_statement(const Statement& statement) {
  if (++step_count > max_step_count) throw Unspecified{};
  return std::visit([&](const auto& form) { return this->execute_form(form, statement); },
                    statement.form);
}

Machine::Flow Machine::execute_block(const Block& block) {
  for (const Statement& statement : block) {
    if (const Flow flow = execute_statement(statement); flow != Flow::next) return flow;
  }
  return Flow::next;
}

void Machine::require_small_allocations(const Expressions& operands) {
  for (const Expression& operand : operands) {
    require_small_allocations(operand.operands);
    if (!operand.is<Make>() || has_side_effects(operand.operands.back())) continue;
    try {
      if (evaluate_scalar(operand.operands.back()).number > Memory::max_length) throw Unspecified{};
    } catch (const GoPanic&) {
      continue;  // The allocation is not reached.
    }
  }
}

void Machine::evaluate_operands(const Statement& statement, const std::function<void()>& callback) {
  memory.evaluation.start_time = memory.get_time();
  memory.evaluation.pending_reads.clear();
  try {
    callback();
  } catch (const GoPanic&) {
    // Go does not order a panic in one operand with the calls in another.
    const bool is_plain_call = statement.is<Evaluate>() && statement[0].is<Call>();
    if (count_calls(statement.operands) > (is_plain_call ? 1 : 0)) throw Unspecified{};
    require_small_allocations(statement.operands);
    const auto* assignment = statement.get<Assign>();
    has_unordered_writes_ |=
        std::ranges::any_of(is_plain_call ? statement[0].operands : statement.operands,
                            has_side_effects) ||
        statement.is<Range>() || (assignment != nullptr && assignment->target_count > 1);
    memory.features.add(Feature::panics);
    throw;
  }
  memory.complete_reads(0);
}

void Machine::declare_variable(const Expression& variable, const Value& value) {
  const auto id = static_cast<std::size_t>(variable.get<Variable>()->id);
  frame_.variables.resize(std::max(frame_.variables.size(), id + 1));
  frame_.variables[id] = memory.allocate_cells(variable.type, value);
}

void Machine::expire_loop_variable(const Expression& variable) {
  if (variable.is<Variable>())
    memory.get_allocation(evaluate_address(variable).allocation).is_expired = true;
}

void Machine::assign_targets(std::span<const Expression> targets, bool is_declaration,
                             const std::function<std::vector<Argument>()>& get_values) {
  std::vector<Address> addresses;
  for (const Expression& target : targets)
    addresses.push_back(is_declaration || target.is<Blank>() ? Address{}
                                                             : evaluate_address(target, true));
  std::vector<Argument> values = get_values();
  memory.complete_reads(0);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (targets[i].is<Blank>()) continue;
    const Value value =
        values.empty() ? Value{} : convert_implicitly(std::move(values[i]), targets[i].type);
    if (is_declaration) {
      declare_variable(targets[i], value);
    } else {
      memory.features.add(Feature::growth_detaches,
                          memory.get_allocation(addresses[i].allocation).was_copied_by_growth);
      memory.write_cells(addresses[i], targets[i].type, value);
    }
  }
}

void Machine::print_word(Observation observation, const std::string& word, bool starts_line) {
  if (stops_at_mismatch_ && (word_count >= actual_.size() || actual_[word_count] != word))
    throw OutputMismatch{observation};
  ++word_count;
  (starts_line ? lines.emplace_back() : lines.back() += ' ') += word;
}

void Machine::print_capacity(const Cell& slice, bool starts_line) {
  const auto actual =
      word_count < actual_.size() ? parse_integer<std::int64_t>(actual_[word_count]) : std::nullopt;
  if (!memory.get_capacity(slice))
    min_capacities[lines.size() - (starts_line ? 0 : 1)] = memory.get_min_capacity(slice);
  if (slice.is_open) memory.resolve_capacity(slice, actual.value_or(memory.guess_capacity(slice)));
  print_word(Observation::capacity, std::to_string(memory.guess_capacity(slice)), starts_line);
  Memory::Allocation& array = memory.get_allocation(slice.allocation);
  if (slice.is_open && array.growth && !array.has_decision) {
    array.growth->new_cap = array.min_capacity;
    growths.push_back(*std::exchange(array.growth, std::nullopt));
  }
}

Machine::Flow Machine::execute_form(const Assign& form, const Statement& node) {
  const std::span<const Expression> operands = node.operands;
  evaluate_operands(node, [&] {
    assign_targets(operands.first(form.target_count), form.is_declaration,
                   [&] { return evaluate_arguments(operands.subspan(form.target_count)); });
  });
  return Flow::next;
}

Machine::Flow Machine::execute_form(const Evaluate& /*form*/, const Statement& node) {
  evaluate_operands(node, [&] { evaluate_expression(node[0]); });
  return Flow::next;
}

Machine::Flow Machine::execute_form(const Print& /*form*/, const Statement& node) {
  const auto* builtin = node[0].get<Builtin>();
  const bool is_capacity =
      builtin != nullptr && builtin->name == BuiltinName::cap && !fold_constant(node[0]);
  Cell value;
  evaluate_operands(node, [&] { value = evaluate_scalar(is_capacity ? node[0][0] : node[0]); });
  if (is_capacity) {
    print_capacity(value);
  } else if (node[0].type->is(TypeKind::boolean)) {
    print_word(node[0].is<IsNil>() ? Observation::is_nil : Observation::value,
               value.number != 0 ? "true" : "false");
  } else {
    print_word(builtin != nullptr && builtin->name == BuiltinName::len ? Observation::length
                                                                       : Observation::value,
               std::to_string(value.number));
  }
  return Flow::next;
}

Machine::Flow Machine::execute_form(const Show& form, const Statement& node) {
  Cell slice;
  evaluate_operands(node, [&] { slice = evaluate_scalar(node[0]); });
  memory.evaluation.start_time = memory.get_time();
  const std::size_t first_word = word_count;
  if (form.length) print_word(Observation::length, std::to_string(slice.length));
  if (form.capacity || form.unused_capacity) print_capacity(slice, word_count == first_word);
  if (form.contents) {
    Cell shown = slice;
    // A grown array may have unused elements, even if the guessed capacity equals the length.
    memory.features.add(Feature::spare_room, form.unused_capacity && slice.is_open);
    if (form.unused_capacity)
      shown.length = static_cast<int>(
          std::min<std::int64_t>(memory.guess_capacity(slice), slice.length + max_shown_unused));
    print_word(Observation::value, std::to_string(decode_value(node[0].type, &shown)),
               word_count == first_word);
  }
  if (form.is_nil)
    print_word(Observation::is_nil, slice.allocation == 0 ? "true" : "false",
               word_count == first_word);
  return Flow::next;
}

Machine::Flow Machine::execute_form(const If& /*form*/, const Statement& node) {
  bool is_true = false;
  evaluate_operands(node, [&] { is_true = evaluate_scalar(node[0]).number != 0; });
  return is_true ? execute_block(node.body) : Flow::next;
}

Machine::Flow Machine::execute_form(const For& form, const Statement& node) {
  const Type* type = node[0].type;
  Cell counter;
  evaluate_operands(node, [&] { counter = evaluate_scalar(node[1]); });
  for (;;) {
    if (++step_count > max_step_count) throw Unspecified{};
    declare_variable(node[0], {counter});
    bool is_true = false;
    evaluate_operands(node, [&] { is_true = evaluate_scalar(node[2]).number != 0; });
    const Flow flow = is_true ? execute_block(node.body) : Flow::break_loop;
    counter.number = wrap_integer(
        memory.read_cells(evaluate_address(node[0]), type).front().number + form.step, type);
    expire_loop_variable(node[0]);
    if (flow != Flow::next) return flow == Flow::break_loop ? Flow::next : flow;
  }
}

/// Evaluates the operand of the Range `node`. An array is copied, and its length is in the result.
Cell Machine::evaluate_range_operand(const Statement& node) {
  const Type* array = get_array_type(node[0].type);
  Value source;
  try {
    evaluate_operands(node, [&] { source = evaluate_expression(node[0]); });
  } catch (const GoPanic&) {
    // Without an element variable, an array operand may not be evaluated at all.
    if (array != nullptr && (node.operands.size() < 3 || node[2].is<Blank>())) throw Unspecified{};
    throw;
  }
  Cell sequence = node[0].type == array ? Cell{.allocation = memory.allocate_cells(array, source)}
                                        : source.front();
  if (array == nullptr) return sequence;
  if (sequence.allocation == 0 && node.operands.size() == 3) throw Unspecified{};
  sequence.length = array->length;
  return sequence;
}

Machine::Flow Machine::execute_form(const Range& form, const Statement& node) {
  const Type* type = node[0].type;
  const Operands targets = get_targets(node);
  const Cell sequence = evaluate_range_operand(node);
  const auto runes = decode_utf8(type->is(TypeKind::string) ? read_string(sequence) : "");
  std::int64_t count = type->is(TypeKind::integer) ? sequence.number : sequence.length;
  if (!runes.empty()) count = std::ssize(runes);
  for (std::int64_t i = 0; i < count; ++i) {
    if (++step_count > max_step_count) throw Unspecified{};
    const std::int64_t index = form.iterator == Iterator::backward ? count - 1 - i : i;
    std::vector<Argument> values{{get_basic_types().integer, {{index}}},
                                 {get_basic_types().rune, {}}};
    if (!runes.empty()) {
      values[0].value = {{runes[static_cast<std::size_t>(i)].first}};
      values[1].value = {{runes[static_cast<std::size_t>(i)].second}};
    } else if (targets.size() == 2 && !targets[1].is<Blank>()) {
      const Type* element = targets[1].type;
      values[1] = {element,
                   memory.read_cells(get_element_address(sequence, element, index), element)};
    }
    evaluate_operands(
        node, [&] { assign_targets(targets, form.is_declaration, [&] { return values; }); });
    const Flow flow = execute_block(node.body);
    if (form.is_declaration)
      std::ranges::for_each(targets,
                            [&](const Expression& target) { expire_loop_variable(target); });
    if (flow == Flow::return_function) return flow;
    if (flow == Flow::break_loop) break;
  }
  return Flow::next;
}

Machine::Flow Machine::execute_form(const Defer& /*form*/, const Statement& node) {
  evaluate_operands(node, [&] {
    Invocation invocation = prepare_call(node[0]);
    frame_.deferred.push_back(std::move(invocation));
  });
  return Flow::next;
}

Machine::Flow Machine::execute_form(const Return& /*form*/, const Statement& node) {
  std::vector<Argument> values;
  evaluate_operands(node, [&] { values = evaluate_arguments(node.operands); });
  frame_.result.clear();
  for (std::size_t i = 0; i < values.size() && frame_.function != nullptr; ++i) {
    const Expression& function = *frame_.function;
    const Type* type = function.type->element->get_values()[i];
    const Value value = convert_implicitly(std::move(values[i]), type);
    const std::size_t named_result = function.type->members.size() + i;
    if (named_result < function.operands.size()) {
      memory.write_cells(evaluate_address(function[named_result]), type, value);
    } else {
      frame_.result.insert(frame_.result.end(), value.begin(), value.end());
    }
  }
  return Flow::return_function;
}

Machine::Invocation Machine::prepare_call(const Expression& call) {
  const Type* function = call[0].type;
  std::vector<Argument> arguments = evaluate_arguments(call.operands);
  Invocation invocation{arguments[0].value.front(), {}};
  const bool packs_arguments = function->is_variadic && !call.get<Call>()->is_spread;
  const std::size_t fixed_count = function->members.size() - (packs_arguments ? 1 : 0);
  for (std::size_t i = 0; i < fixed_count; ++i)
    invocation.arguments.push_back(
        convert_implicitly(std::move(arguments[i + 1]), function->members[i]));
  if (!packs_arguments) return invocation;
  const Type* element = function->members.back()->element;
  Value packed;
  for (Argument& argument : std::span(arguments).subspan(fixed_count + 1))
    std::ranges::copy(convert_implicitly(std::move(argument), element), std::back_inserter(packed));
  invocation.arguments.push_back({packed.empty() ? Cell{} : create_slice(element, packed)});
  return invocation;
}

Value Machine::invoke_function(const Invocation& invocation) {
  const std::int64_t number = invocation.function.number;
  if (number == 0) throw GoPanic{};
  if (number < 0) return {{-number}};
  if (++call_depth_ > max_call_depth) throw Unspecified{};
  Frame caller = std::exchange(frame_, closures_[static_cast<std::size_t>(number - 1)]);
  Memory::Evaluation evaluation = std::exchange(memory.evaluation, {});
  const Expression& function = *frame_.function;
  for (std::size_t i = 0; i < function.operands.size(); ++i)
    declare_variable(function[i],
                     i < invocation.arguments.size() ? invocation.arguments[i] : Value{});
  try {
    run_function_body(function.body);
  } catch (const GoPanic&) {
    frame_ = std::move(caller);
    throw;
  }
  Value result = std::move(frame_.result);
  for (const Expression& named : std::span(function.operands).subspan(invocation.arguments.size()))
    std::ranges::copy(memory.read_cells(evaluate_address(named), named.type),
                      std::back_inserter(result));
  frame_ = std::move(caller);
  memory.evaluation = std::move(evaluation);
  --call_depth_;
  return result;
}

void Machine::run_function_body(const Block& body) {
  bool is_panicking = false;
  try {
    for (const Statement& statement : body) {
      started_statement_count += frame_.function == nullptr ? 1U : 0U;
      if (execute_statement(statement) != Flow::next) break;
    }
  } catch (const GoPanic&) {
    is_panicking = true;
  }
  while (!frame_.deferred.empty()) {
    if (has_unordered_writes_) throw Unspecified{};
    const Invocation invocation = std::move(frame_.deferred.back());
    frame_.deferred.pop_back();
    try {
      invoke_function(invocation);
    } catch (const GoPanic&) {
      is_panicking = true;
    }
  }
  if (is_panicking) throw GoPanic{};
}

}  // namespace growcheck::programs
