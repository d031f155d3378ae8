// The Go types of generated programs. Types are interned, so equal types have equal addresses.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace growcheck::programs {

enum class TypeKind {
  boolean,
  integer,
  floating,
  string,
  slice,
  array,
  structure,
  pointer,
  interface,
  map,  ///< The key type is int.
  function,
  tuple,      ///< The result list of a function with zero or several results.
  parameter,  ///< The type parameter `E any`.
};

struct Type;
using Types = std::vector<const Type*>;

struct Type {
  TypeKind kind = TypeKind::tuple;
  std::string name = {};        ///< The type in Go syntax.
  std::string identifier = {};  ///< A unique identifier, used in the names of helper functions.
  /// The element type of a slice, array, pointer or map, or the result type of a function.
  const Type* element = nullptr;
  Types members = {};  ///< Struct fields, function parameters or tuple members.
  int length = 0;      ///< The length of an array type.
  int bits = 0;        ///< The width of a numeric type, or 0 for the word size.
  bool is_signed = false;
  bool is_variadic = false;
  /// The right-hand side of the declaration if this is a declared type, and otherwise null.
  const Type* underlying = nullptr;
  /// The instantiated type if this type contains a type parameter, and otherwise null.
  const Type* instance = nullptr;
  /// The number of scalars in a value. A zero-size value has one placeholder scalar.
  int cell_count = 1;

  bool is(TypeKind other) const { return kind == other; }
  bool is_array_pointer() const { return is(TypeKind::pointer) && element->is(TypeKind::array); }
  bool is_byte() const { return is(TypeKind::integer) && bits == 8 && !is_signed; }
  bool is_rune() const { return is(TypeKind::integer) && bits == 32 && is_signed; }
  bool is_zero_size() const;
  bool is_nilable() const;
  const Type* get_underlying() const { return underlying != nullptr ? underlying : this; }
  const Type* get_instance() const { return instance != nullptr ? instance : this; }
  /// Returns the members of a tuple, or else the type itself.
  Types get_values() const { return is(TypeKind::tuple) ? members : Types{this}; }
};

/// The predeclared types that programs use.
struct BasicTypes {
  const Type* boolean;
  const Type* integer;
  const Type* byte;
  const Type* rune;
  const Type* floating;
  const Type* string;
  const Type* interface;
  const Type* nothing;  ///< The empty tuple.
  Types integers;       ///< Every integer type.
};

const BasicTypes& get_basic_types();

/// Each `make_` function returns the interned type that is composed of its arguments.
const Type* make_slice_type(const Type* element);
const Type* make_array_type(const Type* element, int length);
const Type* make_pointer_type(const Type* element);
const Type* make_map_type(const Type* element);
/// Returns a struct type with `fields`. It is a declared type unless `fields` is empty.
const Type* make_struct_type(const Types& fields);
/// Returns the tuple of `members`, or the member itself if there is exactly one.
const Type* make_tuple_type(const Types& members);
const Type* make_function_type(const Types& parameters, const Type* result,
                               bool is_variadic = false);
/// Declares a type whose name is `prefix` and the identifier of `underlying`.
const Type* make_named_type(const Type* underlying, const std::string& prefix = "Named");
/// Returns `E any`, instantiated as `argument`.
const Type* make_element_parameter(const Type* argument);
/// Returns `S ~[]E`, instantiated as the slice type `argument`.
const Type* make_slice_parameter(const Type* argument);

/// Returns `type` with every occurrence of `from` replaced by `to`.
const Type* substitute_type(const Type* type, const Type* from, const Type* to);

/// Returns the name of the struct field at `index`.
std::string get_field_name(std::size_t index);

struct Layout {
  std::int64_t size = 0;
  std::int64_t alignment = 1;
  bool has_pointers = false;
};

/// Returns gc's layout of `type` on a machine whose words have `word_bytes` bytes.
Layout get_layout(const Type* type, int word_bytes);

}  // namespace growcheck::programs
