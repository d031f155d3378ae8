// The syntax tree that the reader emits: typed, with constants folded and every name resolved.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace growcheck::source {

/// Holds any of Go's integers.
__extension__ using Wide = __int128;

/// A Go integer type. A bool is an unsigned integer of one bit.
struct IntType {
  int bits = 0;
  bool is_signed = false;

  Wide get_modulus() const { return Wide{1} << bits; }
  Wide get_min() const { return is_signed ? -get_modulus() / 2 : 0; }
  Wide get_max() const { return get_min() + get_modulus() - 1; }
};

// clang-format off
enum class Op : std::uint8_t {
  // Roots. Their children are definitions, which other nodes refer to by index.
  runtime,  ///< `value` is the minor version or 0, and `text` the build settings. Definition 0 is
            ///< the driver of growslice, and definition 1 is growslice.
  formula,  ///< Definition 0 is nextslicecap.
  error,    ///< `text` says why the source cannot be read.

  // Definitions.
  function,     ///< Has `value` variables, parameters first. Children: the body, then the results.
                ///< `text` is its name and signature.
  table,
  entry_point,  ///< The function at index `value` is the driver of the one named `text`.
  trusted,      ///< `text` names a function that translated code calls and that was not read.
  unread,       ///< `text` names a function that is `value` calls away from a trusted one; or, if
                ///< `value` is 0, an untranslated function that grows or moves a slice.

  // Statements.
  block,        ///< `value` is its label, or 0.
  break_block,  ///< Exits the block with the label `value`.
  loop,         ///< Repeats its child until a break.
  assign,       ///< Children: `value` variables, then their new values.
  if_else,      ///< Children: condition, then, else. It is also an expression.
  panic,
  fault,        ///< A failed assertion of a driver.

  // Expressions. The value of a pointer is the number of bytes allocated for it.
  constant,
  variable,
  size,      ///< The element size.
  pointers,  ///< Whether the element type contains pointers.
  call,      ///< Calls the definition at index `value`.
  lookup,    ///< Indexes the table at index `value`.
  fits,      ///< Whether `children[0]` elements fit in `children[1]` bytes.
  convert, is_zero_or_power_of_two, trailing_zeros,
  add, subtract, multiply, divide, remainder, shift_left, shift_right, bit_and, bit_or, bit_xor,
  min, max, equal, less, greater,

  // Only tree_transforms.hpp creates these.
  stop,             ///< Ends the run with the value of its child.
  formula_result,   ///< Reads `RunContext::want`.
  rounding_result,  ///< Calls `RunContext::round`.
};
// clang-format on

/// The index of growslice among the definitions of a runtime.
inline constexpr std::size_t growslice_index = 1;

struct Node {
  Op op = Op::block;
  IntType type = {};
  Wide value = 0;
  std::vector<Node> children = {};
  std::string text = {};  ///< A name, a message, or the position of an operation that can fail.

  std::size_t get_index() const { return static_cast<std::size_t>(value); }
};

}  // namespace growcheck::source
