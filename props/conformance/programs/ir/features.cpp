#include "features.hpp"

#include <algorithm>
#include <span>

namespace growcheck::programs {
namespace {

Feature get_element_feature(const Type* element) {
  if (element->is_zero_size()) return Feature::zero_size;
  switch (element->kind) {
    case TypeKind::integer:
      return element->is_byte()                                       ? Feature::bytes
             : element->get_underlying() == get_basic_types().integer ? Feature::ints
                                                                      : Feature::numbers;
    case TypeKind::string:
      return Feature::strings;
    case TypeKind::slice:
      return Feature::slices;
    case TypeKind::array:
      return Feature::arrays;
    case TypeKind::structure:
      return Feature::structs;
    case TypeKind::pointer:
    case TypeKind::map:
      return Feature::pointers;
    case TypeKind::interface:
      return Feature::interfaces;
    case TypeKind::function:
      return Feature::function_elements;
    case TypeKind::parameter:
      return get_element_feature(element->instance);
    default:
      return Feature::numbers;
  }
}

/// Adds the features of one node to `features`.
struct FeatureVisitor {
  FeatureSet& features;
  const Expressions& operands;
  const Type* type;

  void add_feature(Feature feature, bool condition = true) const {
    features.add(feature, condition);
  }
  const Type* get_operand_type() const { return operands.front().type; }
  bool has_slice_type() const { return type->is(TypeKind::slice); }

  void add_integer_types(std::span<const Expression> integers) const {
    for (const Expression& integer : integers)
      add_feature(Feature::integer_types, integer.type != get_basic_types().integer);
  }

  void operator()(const Constant& /*form*/) const {}
  void operator()(const StringLiteral& /*form*/) const {}
  void operator()(const Blank& /*form*/) const {}
  void operator()(const Decode& /*form*/) const {}
  void operator()(const Identity& /*form*/) const {}
  void operator()(const Variable& form) const {
    add_feature(Feature::in_global, form.is_global && has_slice_type());
    add_feature(Feature::values_copied, type->is(TypeKind::structure) || type->is(TypeKind::array));
  }
  void operator()(const Composite& form) const {
    add_feature(Feature::keyed_literals, !form.keys.empty() && !type->is(TypeKind::map));
  }
  void operator()(const Make& /*form*/) const {
    add_feature(Feature::make);
    add_integer_types(operands);
  }
  void operator()(const Index& /*form*/) const {
    add_feature(Feature::indexing);
    add_integer_types(std::span(operands).subspan(1));
  }
  void operator()(const Field& /*form*/) const { add_feature(Feature::in_field, has_slice_type()); }
  void operator()(const Dereference& /*form*/) const {
    add_feature(Feature::slice_pointers, has_slice_type());
  }
  void operator()(const AddressOf& /*form*/) const {
    add_feature(Feature::slice_pointers, get_operand_type()->is(TypeKind::slice));
    add_feature(Feature::element_address, !operands.front().is<Variable>());
  }
  void operator()(const Reslice& form) const {
    add_feature(Feature::slicing);
    add_feature(Feature::three_index, form.has_max);
    add_feature(Feature::array_slicing, get_array_type(get_operand_type()) != nullptr);
    add_feature(Feature::string_slicing, !has_slice_type());
    add_integer_types(std::span(operands).subspan(1));
  }
  void operator()(const Append& form) const {
    features |=
        {Feature::length, Feature::contents, form.is_spread ? Feature::spread : Feature::listed};
    for (const Expression& operand : std::span(operands).subspan(1)) {
      const auto* constant = operand.get<Constant>();
      add_feature(Feature::spread_make, form.is_spread && operand.is<Make>());
      add_feature(Feature::spread_string, form.is_spread && operand.type->is(TypeKind::string));
      add_feature(Feature::nil_as_element, !form.is_spread && constant != nullptr &&
                                               constant->value == 0 && operand.type->is_nilable());
      add_feature(Feature::slice_as_element, operand.is<Convert>() &&
                                                 operand.type->is(TypeKind::interface) &&
                                                 operand[0].type->is(TypeKind::slice));
    }
  }
  void operator()(const Convert& /*form*/) const {
    const Type* from = get_operand_type();
    const bool is_from_slice = from->is(TypeKind::slice);
    add_feature(Feature::string_conversions,
                type->is(TypeKind::string) || (from->is(TypeKind::string) && has_slice_type()));
    add_feature(Feature::array_conversions, is_from_slice && type->is(TypeKind::array));
    add_feature(Feature::array_pointer_conversions, is_from_slice && type->is_array_pointer());
    add_feature(Feature::in_interface, is_from_slice && type->is(TypeKind::interface));
    add_feature(Feature::conversions, from->kind == type->kind && !type->is(TypeKind::integer));
  }
  void operator()(const TypeAssertion& /*form*/) const {
    add_feature(Feature::in_interface, has_slice_type());
  }
  void operator()(const Builtin& form) const {
    add_feature(Feature::copy, form.name == BuiltinName::copy);
    add_feature(Feature::spread_string,
                form.name == BuiltinName::copy && operands[1].type->is(TypeKind::string));
    add_feature(Feature::clear, form.name == BuiltinName::clear);
  }
  void operator()(const LibraryCall& /*form*/) const { add_feature(Feature::slices_package); }
  void operator()(const Binary& /*form*/) const {
    add_feature(Feature::arithmetic, type->is(TypeKind::integer));
    add_integer_types(std::span(operands).first(get_operand_type()->is(TypeKind::integer) ? 1 : 0));
  }
  void operator()(const IsNil& /*form*/) const { add_feature(Feature::nil_and_empty); }
  void operator()(const Call& /*form*/) const {
    add_feature(Feature::variadic, get_operand_type()->is_variadic);
  }
  void operator()(const Function& form) const {
    add_feature(Feature::functions);
    add_feature(Feature::closures, form.style == FunctionStyle::closure);
    add_feature(Feature::methods, form.style == FunctionStyle::method);
    add_feature(Feature::generics, form.style == FunctionStyle::generic);
    add_feature(Feature::named_results, operands.size() > type->members.size());
    add_feature(Feature::multi_value, type->element->get_values().size() > 1);
  }
  void operator()(const CallDuringCollection& /*form*/) const {
    add_feature(Feature::garbage_collection);
  }

  void operator()(const Assign& form) const {
    add_feature(Feature::tuple_assignment, form.target_count > 1);
    for (const Expression& value : std::span(operands).subspan(form.target_count))
      add_feature(Feature::assignment, value.is<Variable>() && value.type->is(TypeKind::slice));
  }
  void operator()(const Show& form) const { add_feature(Feature::nil_and_empty, form.is_nil); }
  void operator()(const If& /*form*/) const { add_feature(Feature::guards); }
  void operator()(const For& /*form*/) const { add_feature(Feature::loops); }
  void operator()(const Range& form) const {
    add_feature(Feature::range);
    add_feature(Feature::range_assignment, !form.is_declaration);
    add_feature(Feature::range_array, get_array_type(get_operand_type()) != nullptr);
    add_feature(Feature::range_string, get_operand_type()->is(TypeKind::string));
    add_feature(Feature::range_integer, get_operand_type()->is(TypeKind::integer));
    if (form.iterator != Iterator::none)
      features |= {Feature::range_function, Feature::slices_package};
  }
  void operator()(const Defer& /*form*/) const { add_feature(Feature::defer); }
  void operator()(const DirtyHeap& /*form*/) const { add_feature(Feature::dirty_heap); }
  void operator()(const ClobberStack& /*form*/) const { add_feature(Feature::clobber_stack); }
  void operator()(const Evaluate& /*form*/) const {}
  void operator()(const Print& /*form*/) const {}
  void operator()(const Break& /*form*/) const {}
  void operator()(const Return& /*form*/) const {}
};

template <class Variant>
void add_features(const Node<Variant>& node, FeatureSet& features) {
  std::visit(FeatureVisitor{features, node.operands, node.type}, node.form);
  if (node.has_alternative_syntax) features |= get_alternative_syntax_features(node);
  bool is_print = false;
  if constexpr (std::is_same_v<Variant, Action>) {
    is_print = node.template is<Print>();
  } else {
    features |= get_type_features(node.type);
  }
  for (const Expression& operand : node.operands)
    add_features(is_print ? *skip_selectors(operand) : operand, features);
  for (const Statement& statement : node.body) add_features(statement, features);
}

}  // namespace

FeatureSet get_alternative_syntax_features(const Expression& node) {
  if (node.is<Composite>()) return Feature::elided_types;
  return node.is<Call>() ? FeatureSet() : Feature::float_constants;
}

FeatureSet get_alternative_syntax_features(const Statement& node) {
  return is_compound_assignment(node) ? Feature::compound_assignment : Feature::var_initializers;
}

const Expression* skip_selectors(const Expression& expression) {
  const bool is_constant_index = expression.is<Index>() && expression[1].is<Constant>();
  if (is_constant_index && expression[0].is<Reslice>() && expression[0].operands.size() == 2 &&
      expression[0].get<Reslice>()->has_high && expression[0][1].is<Constant>() &&
      expression[0].type == expression[0][0].type)
    return &expression[0][0];
  const bool is_selector = is_constant_index || expression.is<Decode>() ||
                           (expression.is<Field>() && !expression.type->is(TypeKind::slice)) ||
                           ((expression.is<Dereference>() || expression.is<TypeAssertion>() ||
                             expression.is<Convert>()) &&
                            expression.type->is(TypeKind::integer));
  return is_selector ? skip_selectors(expression[0]) : &expression;
}

FeatureSet get_type_features(const Type* type) {
  FeatureSet features;
  features.add(Feature::array_pointers, type->is_array_pointer());
  features.add(Feature::structs, type->is(TypeKind::structure) && !type->is_zero_size());
  features.add(Feature::in_map, type->is(TypeKind::map));
  if (type->is(TypeKind::slice)) {
    features.add(get_element_feature(type->element));
    features.add(Feature::named_type, type->underlying != nullptr);
    features.add(Feature::named_elements,
                 type->element->underlying != nullptr && !type->element->is(TypeKind::structure));
  }
  return features;
}

FeatureSet get_syntax_features(const Statement& statement) {
  FeatureSet features;
  add_features(statement, features);
  return features;
}

}  // namespace growcheck::programs
