#include "go_helpers.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "../../../util/text.hpp"

namespace growcheck::programs {

std::string GoHelpers::declare_function(const std::string& name, const std::string& signature,
                                        const std::string& body, bool is_noinline) {
  const bool is_one_line = body.find('\n') == std::string::npos;
  declarations.add((is_noinline ? "//go:noinline\nfunc " : "func ") + name + signature +
                   (is_one_line ? " { " + body + " }"
                                : " {\n\t" + boost::replace_all_copy(body, "\n", "\n\t") + "\n}"));
  return name;
}

std::string GoHelpers::emit_type(const Type* type) {
  if (type->element != nullptr) emit_type(type->element);
  for (const Type* member : type->members) emit_type(member);
  if (type->underlying != nullptr)
    declarations.add("type " + type->name + ' ' + type->underlying->name);
  return type->name;
}

std::string GoHelpers::emit_conversion(const Type* type, const std::string& operand) {
  const std::string name = emit_type(type);
  const bool needs_parentheses = name.starts_with('*') || name.find("func(") != std::string::npos;
  return (needs_parentheses ? '(' + name + ')' : name) + '(' + operand + ')';
}

std::string GoHelpers::emit_constant(const Type* type, std::int64_t value, bool is_typed_context) {
  const auto add_type = [&](const std::string& literal, const Type* default_type = nullptr) {
    return is_typed_context || type == default_type ? literal : emit_conversion(type, literal);
  };
  const auto emit_part = [&](const Type* part) { return emit_constant(part, value, true); };
  const std::string digits = std::to_string(value);
  if (value == 0 && type->is_nilable()) return add_type("nil");
  std::vector<std::string> parts;
  switch (type->kind) {
    case TypeKind::parameter:
      return "*new(E)";
    case TypeKind::string:
      return value == 0 ? "\"\"" : '"' + digits + '"';
    case TypeKind::function:
      return add_type(declare_function("return" + digits, "() int", "return " + digits),
                      type->get_underlying());
    case TypeKind::pointer: {
      const std::string element = emit_type(type->element);
      if (type->element->is(TypeKind::structure) || type->element->is(TypeKind::array))
        return '&' + emit_part(type->element);
      return declare_function("new" + type->element->identifier, "(v " + element + ") *" + element,
                              "return &v") +
             '(' + emit_part(type->element) + ')';
    }
    case TypeKind::slice:
      parts = {emit_part(type->element)};
      break;
    case TypeKind::map:
      parts = {"0: " + emit_part(type->element)};
      break;
    case TypeKind::array:
      if (value == 0 || type->is_zero_size()) break;
      if (type->length <= 4)
        parts.assign(static_cast<std::size_t>(type->length - 1),
                     emit_constant(type->element, 0, true));
      parts.push_back((type->length <= 4 ? "" : std::to_string(type->length - 1) + ": ") +
                      emit_part(type->element));
      break;
    case TypeKind::structure:
      for (const Type* field : value == 0 ? Types{} : type->members)
        parts.push_back(emit_part(field));
      break;
    default:
      return add_type(digits, get_basic_types().integer);
  }
  return emit_type(type) + '{' + join(parts, ", ") + '}';
}

// The emitted code must match `Machine::decode_value`.
std::string GoHelpers::emit_decode_body(const Type* type) {
  const std::string nil_case = "if v == nil {\n\treturn -1\n}\n";
  std::vector<std::string> terms;
  switch (type->kind) {
    case TypeKind::pointer:
      return nil_case + "return " + emit_decode(type->element, "*v");
    case TypeKind::map:
      return nil_case + "return " + emit_decode(type->element, "v[0]");
    case TypeKind::function:
      return nil_case + "return v()";
    case TypeKind::interface:
      return nil_case + "if n, ok := v.(int); ok {\n\treturn n\n}\nreturn -2";
    case TypeKind::structure:
      for (const Type* field : type->members)
        terms.push_back(emit_decode(field, "v." + get_field_name(terms.size())));
      return "return " + join(terms, " + ");
    default:
      return "sum := 0\nfor i := 0; i < len(v); i++ {\n\tsum = (sum*31 + " +
             emit_decode(get_indexed_type(type), "v[i]") + ") % " +
             std::to_string(checksum_modulus) + "\n}\nreturn len(v) + sum";
  }
}

std::string GoHelpers::emit_decode(const Type* type, const std::string& operand) {
  if (type->is_zero_size()) return "0";
  if (type == get_basic_types().integer) return operand;
  if (type->is(TypeKind::integer) || type->is(TypeKind::floating)) return "int(" + operand + ')';
  const std::string signature = "(v " + emit_type(type) + ") int";
  return declare_function("decode" + type->identifier, signature, emit_decode_body(type)) + '(' +
         operand + ')';
}

std::string GoHelpers::emit_print(const std::string& operand, bool is_bool) const {
  return (is_standalone_ ? "println(" : is_bool ? "printBool(" : "printInt(") + operand + ')';
}

std::string GoHelpers::declare_show(const Show& parts, const Type* slice) {
  std::string name = "show" + slice->identifier;
  const std::string signature = "(s " + emit_type(slice) + ')';
  std::string body;
  std::vector<std::string> values;
  const auto add_part = [&](bool is_shown, const char* suffix, const std::string& value) {
    if (is_shown) name += suffix;
    if (is_shown) values.push_back(value);
  };
  add_part(parts.length, "Len", "len(s)");
  add_part(parts.capacity || parts.unused_capacity, "Cap", "cap(s)");
  if (parts.contents && parts.unused_capacity)
    body = "n := len(s) + " + std::to_string(max_shown_unused) +
           "\nif n > cap(s) {\n\tn = cap(s)\n}\n";
  if (parts.contents)
    add_part(true, body.empty() ? "Sum" : "FullSum",
             emit_decode(slice, body.empty() ? "s" : "s[:n]"));
  add_part(parts.is_nil, "Nil", "s == nil");
  if (is_standalone_) values = {join(values, ", ")};
  for (std::size_t i = 0; i + 1 < values.size(); ++i) body += "printField(" + values[i] + ")\n";
  return declare_function(name, signature, body + emit_print(values.back(), parts.is_nil), true);
}

std::string GoHelpers::declare_identity() {
  return declare_function("identity", "(n int) int", "return n", true);
}

std::string GoHelpers::declare_dirty_heap() {
  declarations.add("var garbage []int");
  return declare_function("dirtyHeap", "()",
                          "for i := 0; i < 1600; i++ {\n\tgarbage = append(garbage[:i:i], -1)\n}");
}

std::string GoHelpers::declare_clobber_stack() {
  return declare_function("clobberStack", "(n int) int",
                          "if n > 0 { return clobberStack(n-1) + n }; return 0");
}

std::string GoHelpers::declare_call_during_collection() {
  declarations.add("var collected *[512]*int");
  return declare_function(
      "callDuringCollection", "(f func() int) int",
      "first := f()\nfor i := 0; i < 2500; i++ {\n\tcollected = new([512]*int)\n"
      "\tif result := f(); result != first {\n\t\treturn result\n\t}\n}\nreturn first",
      true);
}

}  // namespace growcheck::programs
