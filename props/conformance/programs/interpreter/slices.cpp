// The semantics of slices: make, slicing, append, copy, conversions and package slices.
#include <algorithm>
#include <iterator>

#include <boost/locale/utf.hpp>

#include "machine.hpp"

namespace growcheck::programs {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

constexpr boost::locale::utf::code_point replacement_character = 0xFFFD;
constexpr int long_slice_length = 256;

int count_elements(const Value& elements, const Type* element) {
  return static_cast<int>(elements.size()) / element->cell_count;
}

bool has_overlap(const Cell& source, Address destination, const Type* element, int count) {
  return source.allocation == destination.allocation && count > 0 &&
         std::abs(source.offset - destination.offset) < count * element->cell_count;
}

/// Returns the string that `elements`, which are bytes or runes of the type `element`, convert to.
std::string encode_text(const Value& elements, const Type* element) {
  std::string bytes;
  for (const Cell& cell : elements) {
    const auto code = static_cast<boost::locale::utf::code_point>(cell.number);
    if (element->is_byte()) {
      bytes += static_cast<char>(code);
    } else {
      Utf8::encode(boost::locale::utf::is_valid_codepoint(code) ? code : replacement_character,
                   std::back_inserter(bytes));
    }
  }
  return bytes;
}

void concatenate_values(Value& destination, const Value& source) {
  destination.insert(destination.end(), source.begin(), source.end());
}

}  // namespace

std::vector<std::pair<int, std::int64_t>> Machine::decode_utf8(const std::string& bytes) {
  std::vector<std::pair<int, std::int64_t>> runes;
  for (auto first = bytes.begin(); first != bytes.end();) {
    auto next = first;
    const auto rune = Utf8::decode(next, bytes.end());
    const bool is_valid = boost::locale::utf::is_valid_codepoint(rune);
    runes.emplace_back(first - bytes.begin(), is_valid ? rune : replacement_character);
    first = is_valid ? next : first + 1;
  }
  return runes;
}

Value Machine::read_elements(const Cell& slice, const Type* element) {
  return memory.read_cells(get_element_address(slice, element), element, slice.length);
}

Value Machine::evaluate_form(const Make& /*form*/, const Expression& node) {
  const std::int64_t length = evaluate_scalar(node[0]).number;
  const std::int64_t capacity = node.operands.size() > 1 ? evaluate_scalar(node[1]).number : length;
  if (length < 0 || length > capacity) throw GoPanic{};
  if (capacity > Memory::max_length) throw Unspecified{};
  const int array = memory.allocate_cells(node.type->element);
  memory.get_allocation(array).unused_offset = length * node.type->element->cell_count;
  memory.features.add(Feature::long_slices, length >= long_slice_length);
  return {{.number = capacity, .allocation = array, .length = static_cast<int>(length)}};
}

Value Machine::evaluate_form(const Reslice& form, const Expression& node) {
  const Type* array = get_array_type(node[0].type);
  Cell slice;
  if (node[0].type->is(TypeKind::array)) {
    const Address address = evaluate_address(node[0]);
    slice = {.allocation = address.allocation, .offset = address.offset};
  } else {
    slice = evaluate_scalar(node[0]);
  }
  if (array != nullptr) slice.length = array->length;
  if (!node[0].type->is(TypeKind::slice)) slice.number = slice.length;

  std::size_t next = 1;
  const std::int64_t low = form.has_low ? evaluate_scalar(node[next++]).number : 0;
  const std::int64_t high = form.has_high ? evaluate_scalar(node[next++]).number : slice.length;
  const std::int64_t max = form.has_max ? evaluate_scalar(node[next]).number : high;
  if ((array != nullptr && slice.allocation == 0) || low < 0 || low > high || high > max ||
      !memory.has_capacity(slice, max))
    throw GoPanic{};
  if (high > Memory::max_length) throw Unspecified{};
  slice.offset = get_element_address(slice, get_indexed_type(node.type), low).offset;
  slice.length = static_cast<int>(high - low);
  slice.number = (form.has_max ? max : slice.number) - low;
  slice.is_open = slice.is_open && !form.has_max;
  return {slice};
}

Cell Machine::append_elements(Cell slice, const Type* element, const Value& elements) {
  const int old_length = slice.length;
  const int count = count_elements(elements, element);
  open_append_count += count > 0 && !memory.get_capacity(slice) ? 1 : 0;
  if (memory.has_capacity(slice, old_length + count)) {
    memory.features.add(Feature::room_reused, count > 0);
    slice.length += count;
  } else {
    memory.features.add(Feature::growth);
    const Cell grown =
        memory.allocate_open_array(element, old_length + count, memory.guess_capacity(slice));
    memory.write_cells({grown.allocation}, element, read_elements(slice, element));
    for (const int array : {slice.allocation, grown.allocation})
      memory.get_allocation(array).was_copied_by_growth |= slice.allocation != 0;
    slice = grown;
  }
  memory.write_cells(get_element_address(slice, element, old_length), element, elements);
  memory.features.add(Feature::long_slices, slice.length >= long_slice_length);
  return slice;
}

Value Machine::evaluate_form(const Append& form, const Expression& node) {
  const Type* element = node.type->element;
  std::vector<Address> operand_reads;
  std::vector<Argument> arguments = evaluate_arguments(node.operands, &operand_reads);
  const Cell slice = arguments[0].value.front();
  Value elements;
  for (const Argument& argument : std::span(arguments).subspan(1))
    concatenate_values(elements, form.is_spread ? read_elements(argument.value.front(), element)
                                                : convert_implicitly(argument, element));

  const int count = count_elements(elements, element);
  const std::optional<std::int64_t> old_capacity = memory.get_capacity(slice);
  const Cell result = append_elements(slice, element, elements);
  if (result.allocation != slice.allocation && old_capacity &&
      !memory.get_allocation(slice.allocation).has_decision)
    memory.get_allocation(result.allocation).growth = {element, slice.length, *old_capacity, count,
                                                       form.is_spread};
  ++append_count;

  const Address destination = get_element_address(result, element, slice.length);
  memory.features.add(Feature::nothing_to_add, count == 0);
  memory.features.add(Feature::overlap, form.is_spread && has_overlap(arguments[1].value.front(),
                                                                      destination, element, count));
  memory.features.add(
      Feature::operands_first, std::ranges::any_of(operand_reads, [&](const Address& read) {
        return read.allocation == destination.allocation && read.offset >= destination.offset &&
               read.offset < destination.offset + std::ssize(elements);
      }));
  return {result};
}

Value Machine::evaluate_form(const Convert& /*form*/, const Expression& node) {
  const Type* from = node[0].type;
  const Type* to = node.type;
  const std::int64_t start_time = memory.get_time();
  Value value = evaluate_expression(node[0]);
  const Cell cell = value.front();
  if (to->is(TypeKind::integer)) {
    // The result would depend on the word size.
    const bool is_word_wrapped =
        from->bits == 0 && !from->is_signed && cell.number < 0 && to->bits == 64;
    if (is_word_wrapped || (to->bits == 0 && std::abs(cell.number) > 1 << 24)) throw Unspecified{};
    return {{wrap_integer(cell.number, to)}};
  }
  if (from->is(TypeKind::string) && to->is(TypeKind::slice)) {
    Value elements = read_elements(cell, get_basic_types().byte);
    if (to->element->is_rune()) {
      elements.clear();
      for (const auto& [offset, rune] : decode_utf8(read_string(cell))) elements.push_back({rune});
    }
    const Cell slice =
        memory.allocate_open_array(to->element, count_elements(elements, to->element), 0);
    memory.write_cells({slice.allocation}, to->element, elements);
    return {slice};
  }
  if (!from->is(TypeKind::slice) || to->is(TypeKind::slice) || to->is(TypeKind::interface))
    return convert_implicitly({from, std::move(value)}, to);

  const Address start{cell.allocation, cell.offset, start_time};
  if (const Type* array = get_array_type(to)) {
    if (cell.length < array->length) throw GoPanic{};
    if (to == array) return memory.read_operand(start, array);
    return {{.allocation = cell.allocation, .offset = cell.offset}};
  }
  return {create_string(
      encode_text(memory.read_operand(start, from->element, cell.length), from->element))};
}

Value Machine::evaluate_form(const Builtin& form, const Expression& node) {
  if (const auto constant = fold_constant(node)) return {{*constant}};
  if (form.name == BuiltinName::len) return {{evaluate_scalar(node[0]).length}};
  if (form.name == BuiltinName::cap) {
    const auto capacity = memory.get_capacity(evaluate_scalar(node[0]));
    if (!capacity || *capacity > Memory::max_length) throw Unspecified{};
    return {{*capacity}};
  }
  const Type* element = node[0].type->element;
  const std::vector<Argument> arguments = evaluate_arguments(node.operands);
  const Cell destination = arguments[0].value.front();
  const Address start = get_element_address(destination, element);
  if (form.name == BuiltinName::clear) {
    memory.write_cells(start, element,
                       Value(static_cast<std::size_t>(destination.length * element->cell_count)));
    return {};
  }
  Cell source = arguments[1].value.front();
  source.length = std::min(source.length, destination.length);
  memory.features.add(Feature::overlap, has_overlap(source, start, element, source.length));
  memory.write_cells(start, element, read_elements(source, element));
  return {{source.length}};
}

/// Implements `slices.Replace`. Insert, Delete and Compact use it too.
Cell Machine::replace_elements(Cell slice, const Type* element, std::int64_t low, std::int64_t high,
                               const Value& elements) {
  if (low < 0 || low > high) throw GoPanic{};
  if (high > slice.length) throw Unspecified{};  // Go releases differ if len < high <= cap.
  const Value old = read_elements(slice, element);
  Value tail = elements;
  tail.insert(tail.end(), old.begin() + high * element->cell_count, old.end());
  slice.length = static_cast<int>(low);
  slice = append_elements(slice, element, tail);
  const auto cleared_count = std::max<std::ptrdiff_t>(
      0, std::ssize(old) - std::ptrdiff_t{slice.length} * element->cell_count);
  memory.write_cells(get_element_address(slice, element, slice.length), element,
                     Value(static_cast<std::size_t>(cleared_count)));
  return slice;
}

Value Machine::evaluate_form(const LibraryCall& form, const Expression& node) {
  const Type* element = node[0].type->element;
  const std::vector<Argument> arguments = evaluate_arguments(node.operands);
  const auto integer_count =
      static_cast<std::size_t>(get_library_function(form.name).integer_count);
  const std::int64_t first = integer_count > 0 ? arguments[1].value.front().number : 0;
  const std::int64_t last = integer_count > 0 ? arguments[integer_count].value.front().number : 0;
  Cell slice = arguments[0].value.front();
  Value elements = read_elements(slice, element);
  Value added;
  for (const Argument& argument : std::span(arguments).subspan(1 + integer_count))
    concatenate_values(added, argument.type == element
                                  ? argument.value
                                  : read_elements(argument.value.front(), element));
  if (first < 0) throw GoPanic{};

  switch (form.name) {
    case LibraryName::insert:
    case LibraryName::erase:
    case LibraryName::replace:
      return {replace_elements(slice, element, first, last, added)};
    case LibraryName::grow: {
      if (memory.has_capacity(slice, slice.length + first)) return {slice};
      // The unused capacity is copied too, which the documentation does not promise.
      if (memory.has_capacity(slice, slice.length + 1)) throw Unspecified{};
      Cell grown = append_elements(slice, element,
                                   Value(static_cast<std::size_t>(first * element->cell_count)));
      grown.length = slice.length;
      return {grown};
    }
    case LibraryName::clip:
      slice.number = slice.length;
      slice.is_open = false;
      return {slice};
    case LibraryName::clone:
      if (slice.length == 0) return {slice.allocation == 0 ? Cell{} : create_slice(element, {})};
      return {append_elements({}, element, elements)};
    case LibraryName::concat:
      concatenate_values(elements, added);
      return {append_elements({}, element, elements)};
    case LibraryName::repeat:
      if (first * slice.length > Memory::max_length) throw Unspecified{};
      for (std::int64_t i = 0; i < first; ++i) concatenate_values(added, elements);
      return {create_slice(element, added)};
    case LibraryName::reverse:
      for (auto end = elements.end(); end != elements.begin(); end -= element->cell_count)
        added.insert(added.end(), end - element->cell_count, end);
      memory.write_cells(get_element_address(slice, element), element, added);
      return {};
    case LibraryName::compact:
      break;
  }
  const auto are_equal = [](const Cell& left, const Cell& right) {
    return left.number == right.number;
  };
  elements.erase(std::unique(elements.begin(), elements.end(), are_equal), elements.end());
  return {replace_elements(slice, element, 0, slice.length, elements)};
}

}  // namespace growcheck::programs
