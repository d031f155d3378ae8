// Variables, constants, operators and calls.
#include <cstdlib>

#include "machine.hpp"

namespace growcheck::programs {
namespace {

constexpr int max_map_key = 7;

/// Returns `number`. Throws Unspecified if its magnitude exceeds 2^24, because arithmetic on it
/// could overflow a 32-bit int.
std::int64_t require_portable(std::int64_t number) {
  if (number < -(1 << 24) || number > 1 << 24) throw Unspecified{};
  return number;
}

bool is_nil_cell(const Type* type, const Cell& cell) {
  return type->is(TypeKind::function) ? cell.number == 0 : cell.allocation == 0;
}

/// Throws unless `index` is in range for `base`, which has `type`.
void check_index(const Type* type, const Cell& base, std::int64_t index) {
  if (type->is(TypeKind::map)) {
    if (index < 0 || index > max_map_key) throw Unspecified{};
    return;
  }
  const Type* array = get_array_type(type);
  if (index < 0 || index >= (array != nullptr ? array->length : base.length)) throw GoPanic{};
}

int get_field_offset(const Type* structure, std::size_t index) {
  int offset = 0;
  for (const Type* field : std::span(structure->members).first(index)) offset += field->cell_count;
  return offset;
}

}  // namespace

Value Machine::evaluate_expression(const Expression& expression) {
  Value value = std::visit([&](const auto& form) { return this->evaluate_form(form, expression); },
                           expression.form);
  if (first_values != nullptr && !value.empty())
    first_values->try_emplace(&expression, value.front());
  return value;
}

Value Machine::evaluate_alone(const Expression& expression) {
  memory.evaluation = {memory.get_time()};
  return evaluate_expression(expression);
}

std::vector<Machine::Argument> Machine::evaluate_arguments(std::span<const Expression> expressions,
                                                           std::vector<Address>* reads) {
  const std::size_t first_read = memory.evaluation.pending_reads.size();
  std::vector<Argument> arguments;
  for (const Expression& expression : expressions) {
    Value value = evaluate_expression(expression);
    if (!expression.type->is(TypeKind::tuple)) {
      arguments.push_back({expression.type, std::move(value)});
      continue;
    }
    for (auto first = value.begin(); const Type* member : expression.type->members) {
      arguments.push_back({member, {first, first + member->cell_count}});
      first += member->cell_count;
    }
  }
  for (std::size_t i = first_read; reads != nullptr && i < memory.evaluation.pending_reads.size();
       ++i)
    reads->push_back(memory.evaluation.pending_reads[i].address);
  memory.complete_reads(first_read);
  return arguments;
}

Value Machine::convert_implicitly(Argument argument, const Type* target) {
  if (!target->is(TypeKind::interface) || argument.type->get_instance()->is(TypeKind::interface))
    return std::move(argument.value);
  return {{.allocation = memory.allocate_cells(argument.type, argument.value)}};
}

Address Machine::locate_variable(const Expression& expression) {
  const auto* variable = expression.get<Variable>();
  std::vector<int>& allocations = variable->is_global ? globals_ : frame_.variables;
  const auto id = static_cast<std::size_t>(variable->id);
  if (id >= allocations.size()) allocations.resize(id + 1);
  if (allocations[id] == 0) allocations[id] = memory.allocate_cells(expression.type);
  return {allocations[id]};
}

Address Machine::evaluate_address(const Expression& expression, bool is_write) {
  if (expression.is<Variable>()) return locate_variable(expression);
  if (!expression.is<Index>() && !expression.is<Field>() && !expression.is<Dereference>())
    return {memory.allocate_cells(expression.type, evaluate_expression(expression))};

  const Type* base_type = expression[0].type;
  const bool is_direct = base_type->is(TypeKind::array) || base_type->is(TypeKind::structure);
  const std::int64_t start_time = memory.get_time();
  const Cell base = is_direct ? Cell{} : evaluate_scalar(expression[0]);
  Address address = is_direct ? evaluate_address(expression[0])
                              : Address{base.allocation, base.offset, start_time};
  const std::int64_t index_time = memory.get_time();
  const std::int64_t index = expression.is<Index>() ? evaluate_scalar(expression[1]).number : 0;
  if (is_direct && memory.get_time() != index_time) address.depends_after = memory.get_time();

  if (expression.is<Index>()) check_index(base_type, base, index);
  if (base_type->is(TypeKind::map) && address.allocation == 0 && !is_write)
    return {memory.allocate_cells(expression.type)};
  if (address.allocation == 0) throw GoPanic{};
  if (const auto* field = expression.get<Field>())
    address.offset += get_field_offset(is_direct ? base_type : base_type->element, field->index);
  address.offset += static_cast<int>(index) * expression.type->cell_count;
  return address;
}

Cell Machine::create_slice(const Type* element, const Value& elements) {
  const int length = static_cast<int>(elements.size()) / element->cell_count;
  return {
      .number = length, .allocation = memory.allocate_cells(element, elements), .length = length};
}

Cell Machine::create_string(const std::string& bytes) {
  Value cells;
  for (const char byte : bytes) cells.push_back({static_cast<unsigned char>(byte)});
  return create_slice(get_basic_types().byte, cells);
}

std::string Machine::read_string(const Cell& string) {
  std::string bytes;
  for (const Cell& cell : read_elements(string, get_basic_types().byte))
    bytes += static_cast<char>(cell.number);
  return bytes;
}

Value Machine::create_constant(const Type* type, std::int64_t number) {
  Value value(static_cast<std::size_t>(type->cell_count));
  if (number == 0 || type->is_zero_size()) return value;
  switch (type->kind) {
    case TypeKind::string:
      return {create_string(std::to_string(number))};
    case TypeKind::slice:
      return {create_slice(type->element, create_constant(type->element, number))};
    case TypeKind::pointer:
    case TypeKind::map:
      return {{.allocation =
                   memory.allocate_cells(type->element, create_constant(type->element, number))}};
    case TypeKind::interface:
      return convert_implicitly({get_basic_types().integer, {{number}}}, type);
    case TypeKind::function:
      return {{-number}};  // Closures have positive numbers.
    case TypeKind::array: {
      const Value last = create_constant(type->element, number);
      std::ranges::copy_backward(last, value.end());
      return value;
    }
    case TypeKind::structure:
      value.clear();
      for (const Type* field : type->members)
        std::ranges::copy(create_constant(field, number), std::back_inserter(value));
      return value;
    default:
      return {{number}};
  }
}

std::int64_t Machine::decode_sequence(const Type* element, const Cell* values, int length) {
  std::int64_t checksum = 0;
  for (int i = 0; i < length; ++i, values += element->cell_count)
    checksum = (checksum * 31 + decode_value(element, values)) % checksum_modulus;
  return length + checksum;
}

// This must match the Go code that `GoHelpers::emit_decode_body` emits.
std::int64_t Machine::decode_value(const Type* type, const Cell* value) {
  const Cell& cell = *value;
  const BasicTypes& basic = get_basic_types();
  if (type->is_zero_size()) return 0;
  if (type->is_nilable() && !type->is(TypeKind::slice) && is_nil_cell(type, cell)) return -1;
  switch (type->kind) {
    case TypeKind::string:
    case TypeKind::slice: {
      const Type* element = get_indexed_type(type);
      const Value elements =
          memory.read_operand(get_element_address(cell, element), element, cell.length);
      return decode_sequence(element, elements.data(), cell.length);
    }
    case TypeKind::array:
      return decode_sequence(type->element, value, type->length);
    case TypeKind::pointer:
    case TypeKind::map:
      return decode_value(
          type->element, memory.read_operand({cell.allocation, cell.offset}, type->element).data());
    case TypeKind::structure: {
      std::int64_t sum = 0;
      for (std::size_t i = 0; i < type->members.size(); ++i)
        sum += decode_value(type->members[i], value + get_field_offset(type, i));
      return sum;
    }
    case TypeKind::interface:
      if (memory.get_allocation(cell.allocation).type != basic.integer) return -2;
      return memory.read_cells({cell.allocation}, basic.integer).front().number;
    case TypeKind::function:
      if (cell.number > 0) throw Unspecified{};  // Calling a closure could have side effects.
      return -cell.number;
    default:
      return require_portable(cell.number);
  }
}

Value Machine::evaluate_form(const Composite& form, const Expression& node) {
  const bool is_struct = node.type->is(TypeKind::structure);
  Value value(node.type->is(TypeKind::array) ? static_cast<std::size_t>(node.type->cell_count) : 0);
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    const Value element = evaluate_expression(node[i]);
    const std::size_t offset =
        is_struct
            ? value.size()
            : element.size() * (form.keys.empty() ? i : static_cast<std::size_t>(form.keys[i]));
    value.resize(std::max(value.size(), offset + element.size()));
    std::ranges::copy(element, value.begin() + static_cast<std::ptrdiff_t>(offset));
  }
  if (node.type->is_nilable()) return {create_slice(node.type->element, value)};
  value.resize(static_cast<std::size_t>(node.type->cell_count));
  return value;
}

Value Machine::evaluate_form(const AddressOf& /*form*/, const Expression& node) {
  const Address address = evaluate_address(node[0]);
  return {{.allocation = address.allocation, .offset = address.offset}};
}

Value Machine::evaluate_form(const TypeAssertion& /*form*/, const Expression& node) {
  const int box = evaluate_scalar(node[0]).allocation;
  if (memory.get_allocation(box).type != node.type) throw GoPanic{};
  return memory.read_cells({box}, node.type);
}

Value Machine::evaluate_form(const Binary& form, const Expression& node) {
  const std::int64_t left = evaluate_scalar(node[0]).number;
  if (form.name == Operator::logical_and && left == 0) return {Cell{}};
  if (form.name == Operator::logical_or && left != 0) return {{1}};
  const std::int64_t right = evaluate_scalar(node[1]).number;
  const Type* type = node[0].type;
  const auto order = type->is_signed
                         ? left <=> right
                         : static_cast<std::uint64_t>(left) <=> static_cast<std::uint64_t>(right);
  const auto wrap = [&](std::int64_t result) -> Value {
    if (std::abs(result) > std::int64_t{1} << 40) throw Unspecified{};
    return {{type->bits == 0 ? require_portable(result) : wrap_integer(result, type)}};
  };
  const auto to_bool = [](bool result) -> Value { return {{result ? 1 : 0}}; };
  switch (form.name) {
    case Operator::add:
      return wrap(left + right);
    case Operator::subtract:
      return wrap(left - right);
    case Operator::bit_and:
      return wrap(left & right);
    case Operator::multiply:
      return wrap(require_portable(left) * require_portable(right));
    case Operator::shift_right:
    case Operator::divide:
    case Operator::remainder:
      if (left < 0 && !type->is_signed) throw Unspecified{};
      if (form.name == Operator::shift_right) return wrap(left >> right);
      return wrap(form.name == Operator::divide ? left / right : left % right);
    case Operator::less:
      return to_bool(std::is_lt(order));
    case Operator::less_equal:
      return to_bool(std::is_lteq(order));
    case Operator::greater:
      return to_bool(std::is_gt(order));
    case Operator::greater_equal:
      return to_bool(std::is_gteq(order));
    case Operator::equal:
      return to_bool(left == right);
    case Operator::not_equal:
      return to_bool(left != right);
    case Operator::logical_and:
    case Operator::logical_or:
      break;
  }
  return to_bool(right != 0);
}

Value Machine::evaluate_form(const IsNil& /*form*/, const Expression& node) {
  return {{is_nil_cell(node[0].type, evaluate_scalar(node[0])) ? 1 : 0}};
}

Value Machine::evaluate_form(const Decode& /*form*/, const Expression& node) {
  return {{require_portable(decode_value(node[0].type, evaluate_expression(node[0]).data()))}};
}

Value Machine::evaluate_form(const Call& /*form*/, const Expression& node) {
  return invoke_function(prepare_call(node));
}

Value Machine::evaluate_form(const Function& /*form*/, const Expression& node) {
  closures_.push_back({&node, frame_.variables});
  return {{std::ssize(closures_)}};
}

Value Machine::evaluate_form(const CallDuringCollection& /*form*/, const Expression& node) {
  return invoke_function({evaluate_scalar(node[0]), {}});
}

}  // namespace growcheck::programs
