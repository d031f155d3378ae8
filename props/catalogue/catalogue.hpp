// The built-in properties of Go's slice growth.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../property/property.hpp"

namespace growcheck {

/// Returns all built-in properties, with the main claims first.
const std::vector<Property>& get_catalogue();

/// Returns the built-in property called `name`, ignoring case. Throws std::invalid_argument, which
/// suggests the nearest name, if there is none.
const Property& find_property(std::string_view name);

/// Returns the built-in properties called `names`, each once, or all of them if `names` is empty.
/// Throws as `find_property` does.
std::vector<const Property*> select_properties(const std::vector<std::string>& names);

/// Returns whether `property` is a main claim, which a summary always shows.
bool is_main_claim(const Property& property);

/// Returns `same-formula` and `same-append`, which compare a rule with its base release.
const std::vector<Property>& get_comparison_properties();

// The sections of the catalogue. To add a property, add it to the list in one of their files.
std::vector<Property> make_one_element_properties();
std::vector<Property> make_formula_properties();
std::vector<Property> make_rounding_properties();
std::vector<Property> make_append_properties();
std::vector<Property> make_stack_buffer_properties();
std::vector<Property> make_sequence_properties();

}  // namespace growcheck
