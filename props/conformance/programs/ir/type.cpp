#include "type.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "../../../util/text.hpp"

namespace growcheck::programs {
namespace {

const Type* intern_type(const Type& type) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, const Type*>, Type> types;
  std::pair key(type.identifier, type.instance);
  const std::scoped_lock lock(mutex);
  return &types.try_emplace(std::move(key), type).first->second;
}

std::string join_members(const Types& types, std::string Type::*member, const char* separator) {
  std::vector<std::string> words;
  for (const Type* type : types) words.push_back(type->*member);
  return join(words, separator);
}

int count_cells(const Types& types) {
  int count = 0;
  for (const Type* type : types) count += type->cell_count;
  return count;
}

bool has_type_parameter(const Types& types) {
  return std::ranges::any_of(types, [](const Type* type) { return type->instance != nullptr; });
}

Types get_instances(Types types) {
  for (const Type*& type : types) type = type->get_instance();
  return types;
}

const Type* make_basic_type(TypeKind kind, const std::string& name, int bits = 0) {
  std::string identifier = name.substr(0, name.find('{'));
  identifier[0] = static_cast<char>(std::toupper(identifier[0]));
  return intern_type({.kind = kind,
                      .name = name,
                      .identifier = identifier,
                      .bits = bits,
                      .is_signed = name.starts_with("int") || name == "rune"});
}

}  // namespace

bool Type::is_zero_size() const {
  if (is(TypeKind::parameter)) return instance->is_zero_size();
  if (is(TypeKind::array)) return length == 0 || element->is_zero_size();
  return is(TypeKind::structure) && std::ranges::all_of(members, &Type::is_zero_size);
}

bool Type::is_nilable() const {
  using enum TypeKind;
  return is(slice) || is(pointer) || is(interface) || is(map) || is(function);
}

const BasicTypes& get_basic_types() {
  const auto make_integer = [](const char* name, int bits) {
    return make_basic_type(TypeKind::integer, name, bits);
  };
  static const BasicTypes types{
      make_basic_type(TypeKind::boolean, "bool", 8),
      make_integer("int", 0),
      make_integer("byte", 8),
      make_integer("rune", 32),
      make_basic_type(TypeKind::floating, "float64", 64),
      make_basic_type(TypeKind::string, "string"),
      make_basic_type(TypeKind::interface, "interface{}"),
      make_tuple_type({}),
      {make_integer("int", 0), make_integer("int8", 8), make_integer("int16", 16),
       make_integer("rune", 32), make_integer("int64", 64), make_integer("uint", 0),
       make_integer("byte", 8), make_integer("uint16", 16), make_integer("uint32", 32),
       make_integer("uint64", 64), make_integer("uintptr", 0)}};
  return types;
}

const Type* make_slice_type(const Type* element) {
  return intern_type(
      {.kind = TypeKind::slice,
       .name = "[]" + element->name,
       .identifier = element->identifier + "Slice",
       .element = element,
       .instance = element->instance != nullptr ? make_slice_type(element->instance) : nullptr});
}

const Type* make_array_type(const Type* element, int length) {
  const std::string digits = std::to_string(length);
  return intern_type({.kind = TypeKind::array,
                      .name = '[' + digits + ']' + element->name,
                      .identifier = element->identifier + "Array" + digits,
                      .element = element,
                      .length = length,
                      .cell_count = std::max(1, length * element->cell_count)});
}

const Type* make_pointer_type(const Type* element) {
  return intern_type(
      {.kind = TypeKind::pointer,
       .name = '*' + element->name,
       .identifier = element->identifier + "Pointer",
       .element = element,
       .instance = element->instance != nullptr ? make_pointer_type(element->instance) : nullptr});
}

const Type* make_map_type(const Type* element) {
  return intern_type({.kind = TypeKind::map,
                      .name = "map[int]" + element->name,
                      .identifier = element->identifier + "Map",
                      .element = element});
}

const Type* make_struct_type(const Types& fields) {
  std::vector<std::string> declarations;
  for (const Type* field : fields)
    declarations.push_back(get_field_name(declarations.size()) + ' ' + field->name);
  const std::string identifier = join_members(fields, &Type::identifier, "And") +
                                 (fields.size() > 1 ? str_cat("Struct", fields.size()) : "Struct");
  Type type{.kind = TypeKind::structure,
            .name = fields.empty() ? "struct{}" : "struct{ " + join(declarations, "; ") + " }",
            .identifier = "Unnamed" + identifier,
            .members = fields,
            .cell_count = std::max(1, count_cells(fields))};
  type.underlying = intern_type(type);
  if (fields.empty()) return type.underlying;
  type.name = type.identifier = identifier;
  return intern_type(type);
}

const Type* make_tuple_type(const Types& members) {
  if (members.size() == 1) return members.front();
  return intern_type(
      {.name = members.empty() ? "" : '(' + join_members(members, &Type::name, ", ") + ')',
       .identifier = "Tuple" + join_members(members, &Type::identifier, "And") + "End",
       .members = members,
       .instance = has_type_parameter(members) ? make_tuple_type(get_instances(members)) : nullptr,
       .cell_count = count_cells(members)});
}

const Type* make_function_type(const Types& parameters, const Type* result, bool is_variadic) {
  std::string list = join_members(parameters, &Type::name, ", ");
  if (is_variadic) list.replace(list.size() - parameters.back()->name.size(), 2, "...");
  const bool is_generic = has_type_parameter(parameters) || result->instance != nullptr;
  return intern_type({.kind = TypeKind::function,
                      .name = "func(" + list + (result->name.empty() ? ")" : ") " + result->name),
                      .identifier = (is_variadic ? "Variadic" : "Func") +
                                    join_members(parameters, &Type::identifier, "And") + "To" +
                                    result->identifier + "Func",
                      .element = result,
                      .members = parameters,
                      .is_variadic = is_variadic,
                      .instance = is_generic
                                      ? make_function_type(get_instances(parameters),
                                                           result->get_instance(), is_variadic)
                                      : nullptr});
}

const Type* make_named_type(const Type* underlying, const std::string& prefix) {
  Type type = *underlying;
  type.name = type.identifier = prefix + underlying->identifier + "Type";
  type.underlying = underlying->get_underlying();
  return intern_type(type);
}

const Type* make_element_parameter(const Type* argument) {
  return intern_type({.kind = TypeKind::parameter,
                      .name = "E",
                      .identifier = "E",
                      .instance = argument,
                      .cell_count = argument->cell_count});
}

const Type* make_slice_parameter(const Type* argument) {
  return intern_type({.kind = TypeKind::slice,
                      .name = "S",
                      .identifier = "S",
                      .element = make_element_parameter(argument->element),
                      .instance = argument});
}

const Type* substitute_type(const Type* type, const Type* from, const Type* to) {
  if (type == from) return to;
  const auto substitute = [&](const Type* part) { return substitute_type(part, from, to); };
  if (type->name == "E") return make_element_parameter(substitute(type->instance));
  if (type->name == "S") {
    const Type* argument = substitute(type->instance);
    return argument->is(TypeKind::slice) ? make_slice_parameter(argument) : argument;
  }
  if (type->underlying != nullptr && !type->is(TypeKind::structure)) {
    const std::string prefix = type->name.substr(0, type->name.rfind(type->underlying->identifier));
    return make_named_type(substitute(type->underlying), prefix);
  }
  Types members = type->members;
  for (const Type*& member : members) member = substitute(member);
  switch (type->kind) {
    case TypeKind::slice:
      return make_slice_type(substitute(type->element));
    case TypeKind::array:
      return make_array_type(substitute(type->element), type->length);
    case TypeKind::pointer:
      return make_pointer_type(substitute(type->element));
    case TypeKind::map:
      return make_map_type(substitute(type->element));
    case TypeKind::structure:
      return make_struct_type(members);
    case TypeKind::tuple:
      return make_tuple_type(members);
    case TypeKind::function:
      return make_function_type(members, substitute(type->element), type->is_variadic);
    default:
      return type;
  }
}

std::string get_field_name(std::size_t index) { return {static_cast<char>('x' + index)}; }

Layout get_layout(const Type* type, int word_bytes) {
  const std::int64_t word = word_bytes;
  switch (type->kind) {
    case TypeKind::boolean:
    case TypeKind::integer:
    case TypeKind::floating: {
      const std::int64_t size = type->bits == 0 ? word : type->bits / 8;
      return {size, std::min(size, word), false};
    }
    case TypeKind::pointer:
    case TypeKind::map:
    case TypeKind::function:
      return {word, word, true};
    case TypeKind::string:
    case TypeKind::interface:
      return {2 * word, word, true};
    case TypeKind::slice:
      return {3 * word, word, true};
    case TypeKind::parameter:
      return get_layout(type->instance, word_bytes);
    case TypeKind::array: {
      const Layout element = get_layout(type->element, word_bytes);
      return {element.size * type->length, element.alignment,
              element.has_pointers && type->length > 0};
    }
    case TypeKind::structure:
    case TypeKind::tuple:
      break;
  }
  const auto align = [](std::int64_t size, std::int64_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
  };
  Layout layout;
  for (const Type* member : type->members) {
    const Layout field = get_layout(member, word_bytes);
    layout = {align(layout.size, field.alignment) + field.size,
              std::max(layout.alignment, field.alignment),
              layout.has_pointers || field.has_pointers};
  }
  // gc pads a trailing zero-size field, so that its address stays inside the struct.
  if (layout.size > 0 && type->members.back()->is_zero_size()) ++layout.size;
  layout.size = align(layout.size, layout.alignment);
  return layout;
}

}  // namespace growcheck::programs
