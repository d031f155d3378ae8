// The probabilities, in percent, of the Boolean choices that are the same for every program shape,
// grouped by the file that uses them. weights.hpp has the probabilities that depend on the shape.
#pragma once

namespace growcheck::programs::percent {

// expressions.cpp
inline constexpr int text_literal = 60;
inline constexpr int high_byte = 30;
inline constexpr int nested_literal = 70;
inline constexpr int constant_field = 30;
inline constexpr int constant_element = 88;
inline constexpr int skipped_key = 40;
inline constexpr int conversion_keeps_depth = 70;
inline constexpr int implicit_conversion = 70;
inline constexpr int low_bound = 55;
inline constexpr int high_bound = 70;
inline constexpr int avoids_full_slice = 85;
inline constexpr int array_pointer_lvalue = 85;
inline constexpr int sliced_lvalue = 75;
inline constexpr int wide_subslice = 65;
inline constexpr int capacity_as_bound = 60;
inline constexpr int string_source = 35;
inline constexpr int compound_source = 35;
inline constexpr int subslice_source = 75;
inline constexpr int nested_source = 60;
inline constexpr int empty_append = 4;
inline constexpr int subslice_base = 65;
inline constexpr int constant_among_elements = 25;
inline constexpr int make_capacity = 55;
inline constexpr int converted_tuple_member = 70;
inline constexpr int closure_value = 80;

// functions.cpp
inline constexpr int own_slice = 70;
inline constexpr int bare_return = 40;
inline constexpr int closure_slice_parameter = 40;
inline constexpr int function_slice_parameter = 75;
inline constexpr int pointer_receiver = 40;
inline constexpr int extra_parameter = 30;
inline constexpr int slice_type_parameter = 40;
inline constexpr int spread_call = 35;
inline constexpr int wrapped_copy = 80;
inline constexpr int printed_parameter = 80;
inline constexpr int printed_variable = 50;
inline constexpr int printed_parameter_before_result = 30;

// integers.cpp
inline constexpr int variable_atom = 55;
inline constexpr int own_length = 80;
inline constexpr int variable_bound = 80;
inline constexpr int converted_length = 20;
inline constexpr int typed_constant = 10;
inline constexpr int below_positive_bound = 60;
inline constexpr int below_zero = 25;
inline constexpr int middle_of_range = 30;
inline constexpr int nil_comparison = 8;
inline constexpr int converted_comparison = 20;
inline constexpr int length_comparison = 30;
inline constexpr int compound_condition = 25;
inline constexpr int conjunction = 70;
inline constexpr int false_condition = 30;

// observations.cpp
inline constexpr int show_with_capacities = 90;
inline constexpr int show_without_capacities = 25;
inline constexpr int printed_length = 20;

// program_builder.cpp
inline constexpr int float_constant = 30;
inline constexpr int first_append = 80;
inline constexpr int primary_type = 70;

// statements.cpp
inline constexpr int index_initializer = 75;
inline constexpr int later_zero_value = 8;
inline constexpr int first_literal = 60;
inline constexpr int field_store = 60;
inline constexpr int temporary_store = 5;
inline constexpr int zero_store = 15;
inline constexpr int constant_store = 70;
inline constexpr int other_array_operand = 20;
inline constexpr int increment = 70;
inline constexpr int existing_type = 60;
inline constexpr int dereferenced_target = 30;
inline constexpr int small_integer = 70;
inline constexpr int tuple_declaration = 8;
inline constexpr int blank_target = 3;
inline constexpr int descending_loop = 20;
inline constexpr int inclusive_lower_bound = 75;
inline constexpr int inclusive_upper_bound = 20;
inline constexpr int constant_start = 80;
inline constexpr int large_step = 8;
inline constexpr int slice_lvalue_operand = 80;
inline constexpr int other_lvalue_operand = 40;
inline constexpr int index_variable_target = 70;
inline constexpr int printed_element = 90;
inline constexpr int further_statements = 80;
inline constexpr int element_variable = 75;
inline constexpr int zero_fill = 60;
inline constexpr int subslice_destination = 40;
inline constexpr int printed_capacity = 40;

// types.cpp
inline constexpr int nested_element = 20;
inline constexpr int float_element = 25;
inline constexpr int rune_element = 40;
inline constexpr int single_field = 60;
inline constexpr int large_array = 8;
inline constexpr int second_named_slice = 40;
inline constexpr int pointer_to_part = 70;

}  // namespace growcheck::programs::percent
