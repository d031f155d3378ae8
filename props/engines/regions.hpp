// Selects the regions of a domain that the enumerator tests.
#pragma once

#include <string>
#include <vector>

#include "../property/domain.hpp"
#include "../property/rule.hpp"

namespace growcheck {

/// Returns whether `space` has at most 2^33 cases.
bool can_enumerate_all(const Space& space);

/// Returns `space` with each variable limited to its smallest values. The ranges still include
/// every release's threshold.
Space get_dense_region(Space space);

/// Returns regions that are wide in `cap` and narrow in the other variables: first the small
/// capacities, and then those around each breakpoint of the formula of `rule`.
std::vector<Space> get_capacity_regions(Space space, const Rule& rule);

/// Splits `space` and appends the parts to `boxes`, in ascending order.
void split_into_boxes(const Space& space, std::vector<Space>& boxes);

/// Returns a text such as `cap 0..1023, len within 1 of cap`.
std::string format_region(const Space& region);

}  // namespace growcheck
