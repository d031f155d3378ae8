#include "catalogue.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <stdexcept>

#include <boost/algorithm/string/case_conv.hpp>

#include "../util/text.hpp"

namespace growcheck {
namespace {

/// The properties that are listed first in the table of verdicts, in this order.
constexpr std::array main_claims{"covers-needed", "monotonic", "overflow-falls-back",
                                 "factor-bounds", "matches-oracle"};

constexpr std::array sections{
    std::pair("One element more in a full slice, before rounding", &make_one_element_properties),
    std::pair("The formula: any number of elements, before rounding", &make_formula_properties),
    std::pair("Rounding up to the allocator's blocks", &make_rounding_properties),
    std::pair("The whole append", &make_append_properties),
    std::pair("Stack buffers, from go1.25", &make_stack_buffer_properties),
    std::pair("Many appends in a row", &make_sequence_properties)};

/// Returns the Levenshtein distance between `a` and `b`.
std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t changed = diagonal + (c == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({changed, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

const std::vector<Property>& get_catalogue() {
  static const std::vector<Property> all = [] {
    std::vector<Property> properties;
    std::set<std::string> names;
    for (const auto& [title, section] : sections) {
      for (Property& property : section()) {
        if (!names.insert(property.name).second) {
          throw std::logic_error(str_cat("the catalogue has two properties named ", property.name));
        }
        property.section = title;
        properties.push_back(std::move(property));
      }
    }
    auto next = properties.begin();
    for (const std::string_view name : main_claims) {
      const auto found = std::ranges::find(properties, name, &Property::name);
      found->section = "The main claims";
      std::rotate(next++, found, found + 1);
    }
    return properties;
  }();
  return all;
}

const Property& find_property(std::string_view name) {
  const std::string query = boost::to_lower_copy(std::string(name.substr(0, 100)));
  const auto get_distance = [&](const Property& property) {
    const std::string known = boost::to_lower_copy(property.name);
    // Names that contain the query rank before all others.
    return std::pair(known.find(query) == std::string::npos, compute_edit_distance(query, known));
  };
  const Property& nearest = *std::ranges::min_element(get_catalogue(), {}, get_distance);
  if (get_distance(nearest).second == 0) return nearest;
  throw std::invalid_argument(
      str_cat("no property is named ", quote_excerpt(name), "; the nearest is ", nearest.name));
}

std::vector<const Property*> select_properties(const std::vector<std::string>& names) {
  std::vector<const Property*> selected;
  for (const std::string& name : names) {
    const Property* property = &find_property(name);
    if (std::ranges::count(selected, property) == 0) selected.push_back(property);
  }
  if (names.empty()) {
    for (const Property& property : get_catalogue()) selected.push_back(&property);
  }
  return selected;
}

bool is_main_claim(const Property& property) {
  return std::ranges::count(main_claims, property.name) > 0;
}

const std::vector<Property>& get_comparison_properties() {
  static const std::vector<Property> all{
      Property{
          .name = "same-formula",
          .claim = "Before rounding, the capacity is the one that the release gives",
          .domain = formula_inputs,
          .holds = provable([](const auto& go, const Inputs auto& in) {
            return go.try_formula(in).want == go.release().try_formula(in).want;
          }),
          .section = "Where the two differ",
      },
      Property{
          .name = "same-append",
          .claim = "The whole append gives what the release gives",
          .domain = all_appends,
          .holds = provable([](const auto& go, const Inputs auto& in) {
            return go.try_append(in) == go.release().try_append(in);
          }),
          .section = "Where the two differ",
      },
  };
  return all;
}

}  // namespace growcheck
