// Tables that map enumerators to their names in options, files and reports.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

namespace growcheck {

template <class Enum, std::size_t size>
using NameTable = std::array<std::pair<Enum, std::string_view>, size>;

/// Returns the name of `value`, which must be in `table`.
template <class Enum, std::size_t size>
std::string_view get_name(const NameTable<Enum, size>& table, Enum value) {
  return std::ranges::find(table, value, &std::pair<Enum, std::string_view>::first)->second;
}

/// Returns the enumerator that has `name` in `table`, or std::nullopt.
template <class Enum, std::size_t size>
std::optional<Enum> find_by_name(const NameTable<Enum, size>& table, std::string_view name) {
  const auto row = std::ranges::find(table, name, &std::pair<Enum, std::string_view>::second);
  return row == table.end() ? std::nullopt : std::optional(row->first);
}

}  // namespace growcheck
