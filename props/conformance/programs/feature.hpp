// The features of generated programs. A feature's name is also a failure kind and an --exclude
// value.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace growcheck {

/// The order of the enumerators has no meaning: `feature_table` defines precedence.
enum class Feature {
  arithmetic,
  array_conversions,
  array_pointer_conversions,
  array_pointers,
  array_slicing,
  arrays,
  assignment,
  bytes,
  capacity,
  clear,
  clobber_stack,
  closures,
  compound_assignment,
  contents,
  conversions,
  copy,
  defer,
  dirty_heap,
  element_address,
  elided_types,
  float_constants,
  function_elements,
  functions,
  garbage_collection,
  generics,
  growth,
  growth_detaches,
  guards,
  in_field,
  in_global,
  in_interface,
  in_map,
  indexing,
  integer_types,
  interfaces,
  ints,
  keyed_literals,
  length,
  listed,
  listed_capacity,
  local_slices,
  long_slices,
  loops,
  make,
  many_programs,
  methods,
  multi_value,
  named_elements,
  named_results,
  named_type,
  nil_and_empty,
  nil_as_element,
  nothing_to_add,
  numbers,
  operands_first,
  overlap,
  panics,
  pointers,
  range,
  range_array,
  range_assignment,
  range_function,
  range_integer,
  range_string,
  room_reused,
  slice_as_element,
  slice_pointers,
  slices,
  slices_package,
  slicing,
  spare_room,
  spread,
  spread_capacity,
  spread_make,
  spread_string,
  string_conversions,
  string_slicing,
  strings,
  structs,
  three_index,
  tuple_assignment,
  values_copied,
  var_initializers,
  variadic,
  zero_size,
};

struct FeatureInfo {
  Feature feature;
  std::string_view name;
  std::string_view rule;  ///< The rule that a failure of this kind violates.
  int min_release = 0;    ///< The minor version of the first Go release with the feature.
};

/// All features, ordered from most to least specific. The kind of a failure is the first feature in
/// this table that the failure involves.
inline constexpr auto feature_table = std::to_array<FeatureInfo>({
    {Feature::garbage_collection, "garbage-collection",
     "slices grow correctly while the garbage collector runs"},
    {Feature::slices_package, "slices-package",
     "the functions of package slices move elements as documented", 21},
    {Feature::range_function, "range-function",
     "range over slices.All and slices.Backward yields each index and element", 23},
    {Feature::generics, "generics", "a slice of a type parameter behaves like any other", 18},
    {Feature::methods, "methods", "a method's receiver is passed like any other argument"},
    {Feature::multi_value, "multi-value",
     "the results of one call can be all the operands of another"},
    {Feature::variadic, "variadic",
     "listed arguments make a new slice, none make nil, and a spread slice is passed as it is"},
    {Feature::defer, "defer",
     "a deferred call gets the arguments that it had at the defer statement"},
    {Feature::named_results, "named-results",
     "a named result is a variable that holds the returned value"},
    {Feature::closures, "closures", "a closure shares the variables that it captures"},
    {Feature::tuple_assignment, "tuple-assignment",
     "a tuple assignment evaluates all operands before it assigns any"},
    {Feature::range_assignment, "range-assignment",
     "range assigns to existing variables as a tuple assignment does"},
    {Feature::range_integer, "range-integer",
     "range over an integer counts up to the value that it had at the start", 22},
    {Feature::range_string, "range-string", "range over a string yields its runes"},
    {Feature::range_array, "range-array", "range copies an array, and follows a pointer to one"},
    {Feature::array_conversions, "array-conversions",
     "converting a slice to an array copies its first elements", 20},
    {Feature::array_pointer_conversions, "array-pointer-conversions",
     "converting a slice to an array pointer shares its array", 17},
    {Feature::named_elements, "named-elements",
     "slices of a named element type behave like any others"},
    {Feature::string_conversions, "string-conversions",
     "converting between a string and a slice copies the bytes or runes"},
    {Feature::string_slicing, "string-slicing", "slicing a string selects its bytes"},
    {Feature::array_pointers, "array-pointers",
     "indexing and slicing follow a pointer to an array"},
    {Feature::array_slicing, "array-slicing", "a slice of an array shares that array"},
    {Feature::conversions, "conversions",
     "converting between slice or array types changes nothing but the type"},
    {Feature::function_elements, "function-elements", "slices of functions behave like any others"},
    {Feature::clear, "clear", "clear zeroes the elements up to the length", 21},
    {Feature::keyed_literals, "keyed-literals", "a key in a literal sets the index of its element"},
    {Feature::elided_types, "elided-types",
     "a literal may omit the type of its elements, and the length of an array"},
    {Feature::float_constants, "float-constants",
     "a bound or a size may be a constant such as 2.0"},
    {Feature::compound_assignment, "compound-assignment",
     "s[i] += x and s[i]++ update one element"},
    {Feature::var_initializers, "var-initializers",
     "a var declaration, also at package level, initializes like an assignment"},
    {Feature::integer_types, "integer-types", "a bound or a size may have any integer type"},
    {Feature::in_map, "in-map", "a slice in a map behaves like one in a local variable"},
    {Feature::slice_as_element, "slice-as-element", "a slice that is not spread is one element"},
    {Feature::in_interface, "in-interface",
     "a slice in an interface behaves like one in a local variable"},
    {Feature::slice_pointers, "slice-pointers",
     "a pointer to a slice variable shares that variable"},
    {Feature::zero_size, "zero-size", "slices of zero-size elements behave like any others"},
    {Feature::in_field, "in-field",
     "a slice in a struct's field behaves like one in a local variable"},
    {Feature::in_global, "in-global",
     "a slice in a package variable behaves like one in a local variable"},
    {Feature::operands_first, "operands-first", "append reads all its operands before it writes"},
    {Feature::overlap, "overlap", "the source of append or copy may overlap the destination"},
    {Feature::nil_as_element, "nil-as-element", "nil is one element"},
    {Feature::nothing_to_add, "nothing-to-add", "appending no elements returns the same slice"},
    {Feature::spread_string, "spread-string",
     "append and copy accept a string as a source of bytes"},
    {Feature::spread_make, "spread-make", "a spread make appends zeros"},
    {Feature::growth_detaches, "growth-detaches",
     "a slice that grows shares nothing with the old array"},
    {Feature::values_copied, "values-copied",
     "an element is a copy of the value that was appended or stored"},
    {Feature::spare_room, "spare-room", "unused capacity holds zeros, as in gc"},
    {Feature::room_reused, "room-reused", "slices share an array for as long as the elements fit"},
    {Feature::nil_and_empty, "nil-and-empty",
     "a nil slice stays nil, and an empty one does not become nil"},
    {Feature::panics, "panics", "a bound or a size that is out of range panics"},
    {Feature::three_index, "three-index", "a third index sets the capacity"},
    {Feature::long_slices, "long-slices", "slices of 256 elements and more behave like short ones"},
    {Feature::range, "range", "range evaluates its operand once, before the loop"},
    {Feature::element_address, "element-address",
     "a pointer to an element points into the slice's array"},
    {Feature::functions, "functions",
     "a call passes and returns a slice without copying its elements"},
    {Feature::guards, "guards", "a condition does not change the bounds that are checked under it"},
    {Feature::loops, "loops", "a loop behaves like its iterations in sequence"},
    {Feature::arithmetic, "arithmetic", "a computed bound behaves like its value"},
    {Feature::dirty_heap, "dirty-heap",
     "a new array holds zeros also in memory that was used before"},
    {Feature::clobber_stack, "clobber-stack", "a slice survives the reuse of the stack"},
    {Feature::local_slices, "local-slices", "a slice behaves the same whether or not it escapes"},
    {Feature::bytes, "bytes", "slices of bytes behave like any others"},
    {Feature::numbers, "numbers", "slices of rune, int64 and float64 behave like any others"},
    {Feature::strings, "strings", "slices of strings behave like any others"},
    {Feature::pointers, "pointers", "slices of pointers behave like any others"},
    {Feature::structs, "structs", "slices of structs behave like any others"},
    {Feature::arrays, "arrays", "slices of arrays behave like any others"},
    {Feature::interfaces, "interfaces", "slices of interfaces behave like any others"},
    {Feature::slices, "slices", "slices of slices behave like any others"},
    {Feature::named_type, "named-type", "a slice of a named type behaves like any other"},
    {Feature::copy, "copy", "copy moves as many elements as the shorter slice has"},
    {Feature::make, "make", "make returns zeros, with the requested length and capacity"},
    {Feature::slicing, "slicing", "a slice expression shares the array of its operand"},
    {Feature::indexing, "indexing", "an index reads or writes one element"},
    {Feature::length, "length", "append adds the number of new elements to the length"},
    {Feature::capacity, "capacity", "append returns a capacity that the level allows"},
    {Feature::contents, "contents", "append returns the old elements followed by the new ones"},
    {Feature::spread, "spread", "append accepts a spread slice"},
    {Feature::listed, "listed", "append accepts listed values"},
    {Feature::assignment, "assignment", "a slice can be assigned"},
    {Feature::growth, "growth",
     "append allocates a new array when the elements exceed the capacity"},
    {Feature::ints, "ints", "slices of int behave as specified"},
    {Feature::many_programs, "many-programs",
     "programs that pass alone also terminate normally in one file"},
    {Feature::listed_capacity, "listed-capacity",
     "append(s, x, y) returns a capacity that the level allows"},
    {Feature::spread_capacity, "spread-capacity",
     "append(s, t...) returns a capacity that the level allows"},
});

/// Returns the row of `feature_table` for `feature`.
constexpr const FeatureInfo& get_feature_info(Feature feature) {
  return *std::ranges::find(feature_table, feature, &FeatureInfo::feature);
}

/// Returns the feature called `name`, or nullopt if there is none.
constexpr std::optional<Feature> find_feature(std::string_view name) {
  const auto* row = std::ranges::find(feature_table, name, &FeatureInfo::name);
  return row == feature_table.end() ? std::nullopt : std::optional(row->feature);
}

/// A set of features. `|` is union, `&` is intersection and `-` is difference.
class FeatureSet {
 public:
  FeatureSet() = default;
  FeatureSet(Feature feature) { add(feature); }
  FeatureSet(std::initializer_list<Feature> features) {
    for (const Feature feature : features) add(feature);
  }

  /// Adds `feature` if `condition` is true.
  void add(Feature feature, bool condition = true) {
    if (condition) bits_.set(static_cast<std::size_t>(feature));
  }

  bool empty() const { return bits_.none(); }
  std::size_t size() const { return bits_.count(); }
  /// Returns whether `subset` is a subset of this set.
  bool contains(FeatureSet subset) const { return (subset - *this).empty(); }
  bool intersects(FeatureSet other) const { return !(*this & other).empty(); }

  /// Returns the elements in the order of `feature_table`.
  std::vector<Feature> list_features() const {
    std::vector<Feature> features;
    for (const FeatureInfo& row : feature_table) {
      if (contains(row.feature)) features.push_back(row.feature);
    }
    return features;
  }

  /// Returns the names of the elements in the order of `feature_table`.
  std::vector<std::string> get_names() const {
    std::vector<std::string> names;
    for (const Feature feature : list_features())
      names.emplace_back(get_feature_info(feature).name);
    return names;
  }

  /// Returns the element that is first in `feature_table`. Throws std::out_of_range if empty.
  Feature get_narrowest() const { return list_features().at(0); }

  FeatureSet& operator|=(FeatureSet other) { return *this = *this | other; }
  friend FeatureSet operator|(FeatureSet x, FeatureSet y) { return FeatureSet(x.bits_ | y.bits_); }
  friend FeatureSet operator&(FeatureSet x, FeatureSet y) { return FeatureSet(x.bits_ & y.bits_); }
  friend FeatureSet operator-(FeatureSet x, FeatureSet y) { return FeatureSet(x.bits_ & ~y.bits_); }
  friend bool operator==(const FeatureSet&, const FeatureSet&) = default;

 private:
  using Bits = std::bitset<feature_table.size()>;
  explicit FeatureSet(Bits bits) : bits_(bits) {}

  Bits bits_;
};

/// Features in which the reproducers of one bug commonly differ, so they do not distinguish two
/// bugs.
inline const FeatureSet incidental_features{
    Feature::ints,           Feature::bytes,          Feature::numbers,
    Feature::strings,        Feature::pointers,       Feature::structs,
    Feature::arrays,         Feature::interfaces,     Feature::slices,
    Feature::zero_size,      Feature::named_type,     Feature::listed,
    Feature::spread,         Feature::growth,         Feature::growth_detaches,
    Feature::room_reused,    Feature::values_copied,  Feature::nil_and_empty,
    Feature::nothing_to_add, Feature::overlap,        Feature::panics,
    Feature::contents,       Feature::length,         Feature::make,
    Feature::slicing,        Feature::indexing,       Feature::assignment,
    Feature::arithmetic,     Feature::loops,          Feature::guards,
    Feature::local_slices,   Feature::named_elements, Feature::function_elements};

/// Returns the subset of `features` that distinguishes one bug from another. For a local program,
/// the features that merely make a slice escape are also removed, unless no other feature remains.
inline FeatureSet get_essential_features(FeatureSet features) {
  using enum Feature;
  const FeatureSet essential = features - incidental_features;
  const FeatureSet cause =
      essential - FeatureSet{in_global,     functions,     defer,      closures,
                             named_results, clobber_stack, spare_room, array_pointers};
  return features.contains(local_slices) && !cause.empty() ? cause : essential;
}

/// Names that --exclude accepts and that disable a check instead of restricting the generator.
inline const FeatureSet check_switches{Feature::capacity, Feature::listed_capacity,
                                       Feature::spread_capacity, Feature::many_programs};

}  // namespace growcheck
