#include "domain.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace growcheck {

std::string_view get_name(Role role) {
  switch (role) {
    case Role::size:
      return "size";
    case Role::pointers:
      return "ptrs";
    case Role::cap:
      return "cap";
    case Role::needed:
      return "needed";
    case Role::len:
      return "len";
    case Role::add:
      return "add";
    case Role::bytes:
      return "bytes";
    case Role::count:
      return "count";
  }
  throw std::logic_error("invalid Role");
}

Space::Space(const Domain& domain, const Rules& rules)
    : variables(domain(rules)), word_bits(rules.word_bits) {
  if (variables.empty() || variables.size() > max_variables) {
    throw std::invalid_argument("a domain must have 1 to 6 variables");
  }
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (find_value(variables[i].role, Point{}, i) != nullptr) {
      throw std::invalid_argument("a domain may use each role once, but it repeats " +
                                  std::string(get_name(variables[i].role)));
    }
  }
}

bool Space::contains(const Point& point) const {
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const auto [low, high] = get_range(i, point);
    if (point[i] < low || point[i] > high) return false;
  }
  return true;
}

std::int64_t get_max_element_size(const Rules& rules) {
  constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
  return static_cast<std::int64_t>(std::min(rules.get_max_uint(), largest));
}

Variables capacities_below_the_wrap(const Rules& rules) {
  return {{Role::cap, 0, rules.get_doubling_overflow_cap() - 2}};
}

Variables all_capacities(const Rules& rules) { return {{Role::cap, 0, rules.get_max_int() - 2}}; }

Variables full_slices(const Rules& rules) {
  return {{Role::cap, 0, rules.get_max_int() - 1}, {Role::needed, 0, rules.get_max_int()}};
}

Variables formula_inputs(const Rules& rules) {
  Variables variables = full_slices(rules);
  variables.emplace_back(Role::len, 0, rules.get_max_int());
  return variables;
}

Variables byte_counts(const Rules& rules) {
  return {{Role::pointers, 0, 1}, {Role::bytes, 1, rules.get_max_uint()}};
}

Variables all_appends(const Rules& rules) {
  return {{Role::size, 0, get_max_element_size(rules)},
          {Role::pointers, 0, 1},
          {Role::cap, 0, rules.get_max_int()},
          {Role::len, 0, rules.get_max_int()},
          {Role::add, 0, rules.get_max_int()}};
}

}  // namespace growcheck
