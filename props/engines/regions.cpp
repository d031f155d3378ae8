#include "regions.hpp"

#include <algorithm>
#include <exception>

#include "../util/text.hpp"

namespace growcheck {
namespace {

// The limit allows every 32-bit byte count, with and without pointers.
constexpr double max_exhaustive_cases = 0x1p33;
constexpr double dense_cases = 0x1p26;
constexpr double cases_per_box = 0x1p22;

double get_value_count(const Variable& v) {
  if (v.max_distance_from_cap) return static_cast<double>(*v.max_distance_from_cap + 1);
  return v.min > v.max ? 0 : static_cast<double>(v.max - v.min) + 1;
}

/// Returns a close upper bound on the number of points, times 256 if there is a `count` variable.
double estimate_case_count(const Space& space) {
  double points = space.has_role(Role::count) ? 256 : 1;
  std::optional<std::uint64_t> largest_cap;
  for (Variable v : space.variables) {
    if (v.role == Role::cap) largest_cap = v.max;
    if (v.role == Role::len) v.max = std::min(v.max, largest_cap.value_or(v.max));
    points *= get_value_count(v);
  }
  return points;
}

void limit_value_count(Variable& v, std::uint64_t count) {
  if (get_value_count(v) > static_cast<double>(count)) v.max = v.min + count - 1;
}

/// Returns whether growth by one element is linear from `middle - half` to `middle + half`, up to
/// rounding errors.
bool is_linear(const Rule& rule, std::int64_t middle, std::int64_t half) {
  const auto get_grown_cap = [&](std::int64_t cap) {
    return static_cast<std::uint64_t>(rule.compute_formula(cap, cap, cap + 1).want);
  };
  constexpr std::uint64_t tolerance = 8;
  try {
    return get_grown_cap(middle - half) + get_grown_cap(middle + half) - 2 * get_grown_cap(middle) +
               tolerance <=
           2 * tolerance;
  } catch (const std::exception&) {
    return false;  // The enumerator gets the same exception, and reports it.
  }
}

/// Bisects for the capacities at which growth is not linear, and appends up to 4 to `breakpoints`.
void find_breakpoints(const Rule& rule, std::int64_t middle, std::int64_t half,
                      std::vector<std::int64_t>& breakpoints) {
  const std::size_t known = breakpoints.size();
  if (half == 0 || known == 4 || is_linear(rule, middle, half)) return;
  find_breakpoints(rule, middle - half / 2, half / 2, breakpoints);
  find_breakpoints(rule, middle + half / 2, half / 2, breakpoints);
  if (breakpoints.size() == known) breakpoints.push_back(middle);
}

}  // namespace

bool can_enumerate_all(const Space& space) {
  return estimate_case_count(space) <= max_exhaustive_cases;
}

Space get_dense_region(Space space) {
  Variable* widest = nullptr;
  for (Variable& v : space.variables) {
    if (v.role == Role::size) {
      limit_value_count(v, 17);
    } else if (v.role == Role::len && space.has_role(Role::cap)) {
      v.max_distance_from_cap = 1;
    } else if (v.role == Role::needed && space.has_role(Role::cap)) {
      v.max_distance_from_cap = 4096;
    } else if (v.role != Role::pointers && widest == nullptr) {
      widest = &v;
    } else {
      limit_value_count(v, 900);
    }
  }
  if (widest != nullptr) {
    const double others = estimate_case_count(space) / get_value_count(*widest);
    limit_value_count(*widest, static_cast<std::uint64_t>(std::max(1.0, dense_cases / others)));
  }
  return space;
}

std::vector<Space> get_capacity_regions(Space space, const Rule& rule) {
  // A rule that is not native gets fewer capacities: it may be interpreted, which is slow, and the
  // prover covers it.
  const int bits = rule.is_native && !space.has_role(Role::size) ? 20 : 13;
  Variable* cap = nullptr;
  for (Variable& v : space.variables) {
    if (v.role == Role::cap) {
      cap = &v;
    } else if (space.has_role(Role::cap) && (v.role == Role::len || v.role == Role::needed)) {
      v.max_distance_from_cap = v.role == Role::len ? 1 : 2;
    } else {
      limit_value_count(v, space.has_role(Role::cap) ? 2 : 300);
    }
  }
  if (cap == nullptr) return {space};

  const Variable all = *cap;
  limit_value_count(*cap, (1U << bits) + 1);
  std::vector<Space> regions{space};
  for (std::int64_t low = 1 << bits; low < rule.rules.get_doubling_overflow_cap(); low *= 2) {
    std::vector<std::int64_t> breakpoints;
    find_breakpoints(rule, low + low / 2, low / 2, breakpoints);
    for (const std::int64_t breakpoint : breakpoints) {
      cap->min = std::max(all.min, static_cast<std::uint64_t>(breakpoint - 4));
      cap->max = std::min(all.max, static_cast<std::uint64_t>(breakpoint + 4));
      regions.push_back(space);
    }
  }
  return regions;
}

void split_into_boxes(const Space& space, std::vector<Space>& boxes) {
  const auto open = std::find_if(space.variables.begin(), space.variables.end(),
                                 [](const Variable& v) { return v.min < v.max; });
  if (estimate_case_count(space) <= cases_per_box || open == space.variables.end() ||
      open->max_distance_from_cap) {
    boxes.push_back(space);
    return;
  }
  const auto index = static_cast<std::size_t>(open - space.variables.begin());
  Space lower = space;
  Space upper = space;
  lower.variables[index].max = open->min + (open->max - open->min) / 2;
  upper.variables[index].min = lower.variables[index].max + 1;
  split_into_boxes(lower, boxes);
  split_into_boxes(upper, boxes);
}

std::string format_region(const Space& region) {
  std::vector<std::string> parts;
  for (const Variable& v : region.variables) {
    parts.push_back(v.max_distance_from_cap
                        ? str_cat(get_name(v.role), " within ", *v.max_distance_from_cap, " of cap")
                        : str_cat(get_name(v.role), ' ', v.min, "..", v.max));
  }
  return join(parts, ", ");
}

}  // namespace growcheck
