// The productions of types.
#include "../ir/features.hpp"
#include "program_builder.hpp"

namespace growcheck::programs {

const Type* ProgramBuilder::generate_element_type(int depth) {
  using enum Production;
  const BasicTypes& basic = get_basic_types();
  const auto generate_part = [&] {
    return depth == 0 && policy_.allows_several_types && draw_chance(percent::nested_element)
               ? generate_element_type(1)
               : basic.integer;
  };
  switch (draw_production({int_element, byte_element, number_element, string_element,
                           struct_element, array_element, pointer_element, slice_element,
                           interface_element, function_element, zero_size_element, named_element})
              .value_or(int_element)) {
    case byte_element:
      return basic.byte;
    case number_element:
      return draw_chance(percent::float_element)  ? basic.floating
             : draw_chance(percent::rune_element) ? basic.rune
                                                  : draw_element(basic.integers);
    case string_element:
      return basic.string;
    case struct_element:
      if (!policy_.allows_several_types || draw_chance(percent::single_field))
        return make_struct_type({basic.integer});
      return make_struct_type({draw_boolean() ? basic.string : generate_part(),
                               draw_boolean() ? make_array_type(basic.integer, 1) : basic.integer});
    case array_element: {
      // With 40 ints per element, even a short slice reaches the allocator's large size classes.
      const int length = draw_chance(percent::large_array) ? 40 : draw_between(1, 3);
      return make_array_type(length > 3 ? basic.integer : generate_part(), length);
    }
    case pointer_element:
      return make_pointer_type(generate_part());
    case slice_element:
      return make_slice_type(generate_part());
    case interface_element:
      return basic.interface;
    case function_element: {
      const Type* function = make_function_type({}, basic.integer);
      return draw_boolean() ? make_named_type(function) : function;
    }
    case zero_size_element:
      return draw_boolean() ? make_struct_type({}) : make_array_type(basic.integer, 0);
    case named_element:
      return make_named_type(
          draw_element(Types{basic.integer, basic.byte, basic.byte, basic.rune}));
    default:
      return basic.integer;
  }
}

void ProgramBuilder::generate_slice_types() {
  const auto add = [&](const Type* type) {
    if (!get_type_features(type).intersects(disabled_features_)) scope_.slice_types.push_back(type);
  };
  for (int attempt = 0; attempt < 5 && scope_.slice_types.empty(); ++attempt)
    add(make_slice_type(generate_element_type(0)));
  if (scope_.slice_types.empty()) return;
  const Type* primary = scope_.slice_types.front();
  if (primary->element->is(TypeKind::slice)) add(primary->element);
  if (policy_.allows_several_types && draw_chance(chances_.second_element))
    add(make_slice_type(generate_element_type(0)));
  if (!draw_chance(chances_.named_slice)) return;
  add(make_named_type(primary));
  if (draw_chance(percent::second_named_slice)) add(make_named_type(primary, "Other"));
}

const Type* ProgramBuilder::generate_array_type(const Type* element) const {
  return make_array_type(element,
                         element->cell_count > 4 ? std::min(array_length_, 4) : array_length_);
}

const Type* ProgramBuilder::generate_integer_type() {
  const BasicTypes& basic = get_basic_types();
  return is_enabled(Feature::integer_types) && draw_chance(chances_.other_integer)
             ? draw_element(basic.integers)
             : basic.integer;
}

const Type* ProgramBuilder::generate_variable_type() {
  using enum Production;
  const BasicTypes& basic = get_basic_types();
  const Type* slice = get_focus_type();
  const Type* element = slice->element;
  const auto production =
      scope_.is_in_generic
          ? draw_production(
                {slice_variable, integer_variable, element_variable, element_pointer_variable})
          : draw_production({slice_variable, integer_variable, element_variable,
                             element_pointer_variable, slice_pointer_variable, array_variable,
                             array_pointer_variable, struct_variable, map_variable,
                             interface_variable, string_variable, closure_variable});
  switch (production.value_or(slice_variable)) {
    case integer_variable:
      return generate_integer_type();
    case element_variable:
      return element;
    case element_pointer_variable: {
      const Type* part = element->is(TypeKind::structure) && !element->members.empty()
                             ? element->members.back()
                         : element->is(TypeKind::array) ? element->element
                                                        : element;
      return make_pointer_type(draw_chance(percent::pointer_to_part) ? part : element);
    }
    case slice_pointer_variable:
      return make_pointer_type(slice);
    case array_variable:
      return generate_array_type(element);
    case array_pointer_variable:
      return make_pointer_type(generate_array_type(element));
    case struct_variable:
      return make_struct_type({slice});
    case map_variable:
      return make_map_type(slice);
    case interface_variable:
      return basic.interface;
    case string_variable:
      return element->is_byte() || element->is_rune() ? basic.string : slice;
    case closure_variable:
      return make_function_type({}, draw_boolean() ? slice : basic.nothing);
    default:
      return slice;
  }
}

}  // namespace growcheck::programs
