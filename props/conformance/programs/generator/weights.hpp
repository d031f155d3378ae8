// The shapes of generated programs, with the weights and probabilities in which they differ.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <utility>

#include "../feature.hpp"

namespace growcheck::programs {

/// The alternatives at each choice point. An alternative is drawn in proportion to its weight.
enum class Production {
  // Element types
  int_element,
  byte_element,
  number_element,
  string_element,
  struct_element,
  array_element,
  pointer_element,
  slice_element,
  interface_element,
  function_element,
  zero_size_element,
  named_element,
  // Types of variables
  slice_variable,
  integer_variable,
  element_variable,
  element_pointer_variable,
  slice_pointer_variable,
  array_variable,
  array_pointer_variable,
  struct_variable,
  map_variable,
  interface_variable,
  string_variable,
  closure_variable,
  // Statements
  declare,
  declare_long,
  fill,
  update,
  assign,
  store,
  store_array,
  accumulate,
  tuple_assign,
  copy,
  clear,
  reverse,
  call,
  defer,
  guard,
  loop,
  range,
  print,
  exit,
  dirty_heap,
  clobber_stack,
  collect,
  // Expressions of any type
  lvalue,
  constant,
  literal,
  call_result,
  element_of_temporary,
  dereference,
  conversion,
  // Slices
  make,
  reslice,
  append_values,
  append_spread,
  append_in_place,
  append_tuple,
  library_call,
  // Pointers
  address,
  // Integers
  integer_constant,
  integer_lvalue,
  new_integer,
  length_offset,
  arithmetic,
  identity,
  // Operands of range statements
  range_slice,
  range_array,
  range_string,
  range_integer,
  range_iterator,
  // Functions
  closure,
  declared_function,
  method,
  generic_function,
  function_value,
  builtin_function,
};

struct ProductionInfo {
  Production production;
  int watched_weight;
  int local_weight;
  int plain_weight;
  int short_weight;
  /// The production has the weight 0 if the policy excludes this feature. This is only an
  /// optimisation: the builder checks the features of every statement.
  std::optional<Feature> feature = {};
};

// clang-format off
inline constexpr auto production_table = [] {
  using enum Production;
  return std::to_array<ProductionInfo>({
    {int_element,              30, 60,  55,  30, Feature::ints},
    {byte_element,             16,  8,   4,  20, Feature::bytes},
    {number_element,            7,  3,   0,   7, Feature::numbers},
    {string_element,            5,  2,   0,   6, Feature::strings},
    {struct_element,           14, 12,  28,  12, Feature::structs},
    {array_element,             6,  3,   6,   6, Feature::arrays},
    {pointer_element,           6,  3,   2,   8, Feature::pointers},
    {slice_element,             8,  6,   5,  16, Feature::slices},
    {interface_element,        10,  2,   0,  12, Feature::interfaces},
    {function_element,          3,  1,   0,   4, Feature::function_elements},
    {zero_size_element,         3,  1,   0,   4, Feature::zero_size},
    {named_element,             3,  1,   0,   8, Feature::named_elements},

    {slice_variable,           50, 50,  30,  30},
    {integer_variable,         14, 10,  12,   2},
    {element_variable,          8,  3,   0,   6},
    {element_pointer_variable,  6, 16,  50,   3, Feature::element_address},
    {slice_pointer_variable,    2,  2,   0,   2, Feature::slice_pointers},
    {array_variable,            5,  3,   0,   8, Feature::values_copied},
    {array_pointer_variable,    4,  2,   0,   5, Feature::array_pointers},
    {struct_variable,           4,  2,   0,   4, Feature::in_field},
    {map_variable,              2,  1,   0,   3, Feature::in_map},
    {interface_variable,        2,  1,   0,   5, Feature::in_interface},
    {string_variable,           8,  3,   0,  14, Feature::string_conversions},
    {closure_variable,          2,  2,   0,   2, Feature::closures},

    {declare,                  60, 60,  65,  90},
    {declare_long,              9,  2,   0,   2, Feature::make},
    {fill,                     10, 14,  10,  40, Feature::range},
    {update,                  140, 200, 120,  90},
    {assign,                   70, 50,  15,  25},
    {store,                    60, 60,  60,  20, Feature::indexing},
    {store_array,               3,  3,   0,  25, Feature::values_copied},
    {accumulate,                6,  6,   0,  12, Feature::arithmetic},
    {tuple_assign,             25, 30,  55,  35, Feature::tuple_assignment},
    {copy,                     25, 12,   8,  20, Feature::copy},
    {clear,                     6,  6,   5,   5, Feature::clear},
    {reverse,                   1,  1,   0,   1, Feature::slices_package},
    {call,                     20, 20,  15,  55},
    {defer,                     8, 20,  15,  12, Feature::defer},
    {guard,                    16, 16,  10,  25, Feature::guards},
    {loop,                     16, 40,  25,  15, Feature::loops},
    {range,                    30, 50, 190,  45, Feature::range},
    {print,                    10, 12,   5,  10},
    {exit,                      6,  6,   3,   6},
    {dirty_heap,                2,  0,   0,   0, Feature::dirty_heap},
    {clobber_stack,             0,  4,   3,   0, Feature::clobber_stack},
    {collect,                   2,  0,   0,   3, Feature::garbage_collection},

    {lvalue,                    60, 60,  60,  30},
    {constant,                 12, 12,  10,   8},
    {literal,                  16, 10,  10,  20},
    {call_result,               8,  5,   4,  16},
    {element_of_temporary,      3,  1,   0,   5, Feature::indexing},
    {dereference,               6,  3,   0,  15},
    {conversion,               14,  6,   0,  25},

    {make,                     12,  6,   3,  30, Feature::make},
    {reslice,                  50, 45,  70,  50, Feature::slicing},
    {append_values,            55, 90, 100,  40, Feature::listed},
    {append_spread,            35, 16,   6,  35, Feature::spread},
    {append_in_place,          30,  8,   0,  25, Feature::slicing},
    {append_tuple,              2,  1,   0,  12, Feature::multi_value},
    {library_call,              5,  1,   0,   8, Feature::slices_package},

    {address,                 120, 200, 400, 100},

    {integer_constant,         60, 60,  80,  60},
    {integer_lvalue,            40, 40,  50,  40},
    {new_integer,               2,  2,   0,  40},
    {length_offset,            14, 14,  10,  20},
    {arithmetic,                8,  8,   0,  20, Feature::arithmetic},
    {identity,                  4,  4,   2,   6},

    {range_slice,              70, 80,   1,  60},
    {range_array,              14,  8,   0,  25, Feature::range_array},
    {range_string,              8,  2,   0,  12, Feature::range_string},
    {range_integer,             5,  5,   0,   4, Feature::range_integer},
    {range_iterator,            2,  1,   0,   2, Feature::range_function},

    {closure,                  30, 30,  30,  50, Feature::closures},
    {declared_function,        45, 60,  60,  40, Feature::functions},
    {method,                   20, 10,   0,  30, Feature::methods},
    {generic_function,         14,  6,   0,  16, Feature::generics},
    {function_value,           40, 40,   0,  20},
    {builtin_function,          8,  4,   0,  25, Feature::closures},
  });
}();
// clang-format on

/// The probabilities, in percent, and the limits that depend on the program shape.
struct Chances {
  int focus = 55;           ///< An lvalue is taken from the statement's focus slice.
  int global = 12;          ///< A new variable is a package variable.
  int second_element = 15;  ///< The program has two element types.
  int named_slice = 20;     ///< The program has a named slice type.
  int other_integer = 25;   ///< A new integer has a type other than int.
  int invalid_bound = 2;    ///< A bound or size is out of range.
  int keep_panic = 35;      ///< A statement that panics is kept, and ends the program.
  int keep_no_op = 15;      ///< An operation on an empty slice is kept.
  int zero_value = 10;
  int keyed_literal = 12;
  int three_index = 20;
  int beyond_length = 20;  ///< A slice expression may extend into the unused capacity.
  int variadic = 30;
  int named_results = 25;
  int tuple_arguments = 8;
  int noinline = 40;
  int range_assignment = 20;
  int zero_start = 8;          ///< A function's first slice starts as nil.
  int compound_base = 55;      ///< The first operand of `append` is a compound expression.
  int constant_value = 50;     ///< An appended value is a constant.
  int prints_capacities = 60;  ///< A local program prints the capacity after an append.
  int escape = 70;       ///< A local program ends by assigning its first slice to another variable.
  int alias_probe = 70;  ///< A local program then writes through a pointer to test aliasing.
  int mutates_in_loop = 30;   ///< A statement in a loop modifies the focus slice.
  int max_append_count = 10;  ///< The maximum number of listed values in one append.
  int final_panic = 25;       ///< The program ends with a statement whose bounds are often invalid.
  int min_depth = 1;
  int max_depth = 3;  ///< The maximum nesting depth of expressions.
  /// The number of random productions whose weight is multiplied by `boost_factor` in each program,
  /// so that rare productions occur together.
  int boosted_count = 3;
  int boost_factor = 8;
  int min_statement_count = 3;
  int max_statement_count = 6;
  int max_nesting = 2;
  /// The maximum number of compound operands in one top-level statement.
  int max_expression_count = 14;
  /// A watched program prints only lengths and contents, so a wrong capacity hides no other bug.
  int hides_capacities = 0;
  int alternative_syntax = 0;  ///< A node is emitted in its alternative syntax.
  int missing_variable = 0;    ///< A variable is declared because no lvalue has the required type.
};

/// A kind of program, with its own weights.
struct Shape {
  bool is_local;
  int ProductionInfo::*weight;
  Chances chances;
  /// If not empty, these weights replace the column `weight`, and unlisted productions have the
  /// weight 0.
  std::span<const std::pair<Production, int>> custom_weights = {};
  std::span<const Feature> omitted_features = {};
};

/// A watched program prints every slice after every statement, which locates an interpreter's bug.
inline constexpr Shape watched_shape{
    false, &ProductionInfo::watched_weight, {.alternative_syntax = 8, .missing_variable = 5}};

/// A watched program of one or two statements, in which the rare productions are common. Most
/// reported bugs have such a reproducer, and it is the cheapest to compile.
inline constexpr Shape short_shape{false,
                                   &ProductionInfo::short_weight,
                                   {.second_element = 5,
                                    .named_slice = 30,
                                    .other_integer = 35,
                                    .invalid_bound = 4,
                                    .keep_panic = 70,
                                    .keep_no_op = 25,
                                    .variadic = 40,
                                    .tuple_arguments = 15,
                                    .range_assignment = 30,
                                    .compound_base = 30,
                                    .max_append_count = 4,
                                    .final_panic = 0,
                                    .max_depth = 2,
                                    .boost_factor = 5,
                                    .min_statement_count = 1,
                                    .max_statement_count = 1,
                                    .max_expression_count = 10,
                                    .alternative_syntax = 15,
                                    .missing_variable = 40}};

inline constexpr std::array non_core_features{
    Feature::functions,     Feature::tuple_assignment, Feature::guards,
    Feature::loops,         Feature::range_assignment, Feature::range_array,
    Feature::range_string,  Feature::range_integer,    Feature::arithmetic,
    Feature::integer_types, Feature::slices_package,   Feature::array_pointers,
    Feature::in_map,        Feature::slice_pointers,   Feature::garbage_collection};

/// A watched program restricted to `append`, `copy`, `make`, slicing and stores on overlapping
/// slices. These combinations are too rare in the other shapes.
inline constexpr Shape core_shape{.is_local = false,
                                  .weight = &ProductionInfo::watched_weight,
                                  .chances = {.focus = 75,
                                              .second_element = 0,
                                              .invalid_bound = 1,
                                              .compound_base = 60,
                                              .min_depth = 2,
                                              .min_statement_count = 4,
                                              .max_statement_count = 7},
                                  .omitted_features = non_core_features};

/// A local program prints little until it ends, so that a compiler can keep its slices on the
/// stack.
inline constexpr Shape local_shape{true,
                                   &ProductionInfo::local_weight,
                                   {.focus = 75,
                                    .second_element = 4,
                                    .named_slice = 6,
                                    .keep_panic = 12,
                                    .zero_start = 40,
                                    .compound_base = 20,
                                    .constant_value = 80,
                                    .max_depth = 2,
                                    .min_statement_count = 2,
                                    .max_statement_count = 5,
                                    .alternative_syntax = 8,
                                    .missing_variable = 5}};

/// A local program of a few short slices and the commonest operations. An optimiser skips a
/// variable that has any use it cannot analyse, so only such programs trigger its slice
/// optimisations.
inline constexpr Shape plain_shape{true,
                                   &ProductionInfo::plain_weight,
                                   {.focus = 92,
                                    .second_element = 0,
                                    .named_slice = 0,
                                    .other_integer = 0,
                                    .invalid_bound = 0,
                                    .keep_panic = 0,
                                    .keyed_literal = 0,
                                    .three_index = 4,
                                    .variadic = 5,
                                    .tuple_arguments = 0,
                                    .range_assignment = 10,
                                    .zero_start = 85,
                                    .compound_base = 3,
                                    .constant_value = 90,
                                    .escape = 90,
                                    .mutates_in_loop = 80,
                                    .max_append_count = 2,
                                    .final_panic = 0,
                                    .max_depth = 1,
                                    .boost_factor = 3,
                                    .min_statement_count = 1,
                                    .max_statement_count = 4,
                                    .max_nesting = 1}};

}  // namespace growcheck::programs
