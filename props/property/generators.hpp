// RapidCheck generators that target the boundary values of a rule. Boundaries are computed from the
// rule's parameters, so no known counterexample is hard-coded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <vector>

#include <rapidcheck/Gen.h>
#include <rapidcheck/Random.h>

#include <growcheck/model/question.hpp>

#include "domain.hpp"

namespace growcheck {

/// Returns `point` with the variables from index `first` on redrawn. `max_bytes` limits `cap *
/// size` and `add * size`. If a variable's range is empty, the result is outside `space`.
Point draw_point(const Rules& rules, const Space& space, rc::Random& random,
                 std::optional<std::uint64_t> max_bytes = {}, Point point = {},
                 std::size_t first = 0);

/// Returns a generator of points in `space`, which shrinks with `generate_smaller_points`.
rc::Gen<Point> make_point_generator(const Rules& rules, const Space& space,
                                    std::optional<std::uint64_t> max_bytes = {});

inline constexpr int default_redraws = 400;

/// Returns the shrink candidates of `point` in ascending order, with `redraws` random candidates
/// for each variable. Some may be outside `space`.
std::vector<Point> generate_smaller_points(const Rules& rules, const Space& space,
                                           const Point& point,
                                           std::optional<std::uint64_t> max_bytes = {},
                                           int redraws = default_redraws);

/// These two functions convert between a `Question` and a point. `space` must have the variables of
/// `all_appends`.
Question convert_to_question(const Space& space, const Point& point);
Point convert_to_point(const Space& space, const Question& question);

/// RapidCheck's customisation point for printing a `Question`.
void showValue(const Question& question, std::ostream& out);

namespace gen {

/// Generates any valid `Question` for `target`. `max_bytes` limits the size of both slices.
rc::Gen<Question> question(Target target, std::optional<std::uint64_t> max_bytes = {});

/// Generates any capacity that can still grow on `target`.
rc::Gen<std::int64_t> capacity(Target target);

}  // namespace gen

}  // namespace growcheck
