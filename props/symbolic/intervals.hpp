// Interval bounds on the terms of one path. They decide most overflow checks without a query.
#pragma once

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <unordered_map>
#include <utility>
#include <vector>

#include <growcheck/reference/oracle.hpp>

#include "term.hpp"

namespace growcheck {

/// Both bounds are inclusive.
struct Interval {
  BigInt low;
  BigInt high;
};

/// Returns an interval that contains `operation` of every value in `a` and in `b`.
inline Interval apply_to_intervals(SymbolicContext::Operation operation, const Interval& a,
                                   const Interval& b) {
  using Operation = SymbolicContext::Operation;
  if (operation == Operation::sum) return {a.low + b.low, a.high + b.high};
  if (operation == Operation::difference) return {a.low - b.high, a.high - b.low};
  if (operation == Operation::product) {
    const auto [low, high] =
        std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return {low, high};
  }
  if (operation != Operation::quotient) throw std::logic_error("an unknown has no interval");
  // The dividend is at least 0, and the divisor at least 1.
  return {std::max<BigInt>(a.low, 0) / std::max<BigInt>(b.high, 1),
          a.high / std::max<BigInt>(b.low, 1)};
}

/// Returns the outcome of `relation` if it is the same for every value in `a` and in `b`.
inline std::optional<bool> compare_intervals(SymbolicContext::Relation relation, const Interval& a,
                                             const Interval& b) {
  if (relation == SymbolicContext::Relation::less) {
    if (a.high < b.low) return true;
    if (a.low >= b.high) return false;
  } else {
    if (a.high < b.low || b.high < a.low) return false;
    if (a.high == b.low && b.high == a.low) return true;
  }
  return std::nullopt;
}

/// Returns `a` and `b` without the end points for which `relation` cannot have `outcome`.
inline std::pair<Interval, Interval> narrow_intervals(SymbolicContext::Relation relation,
                                                      bool outcome, Interval a, Interval b) {
  const auto assume_gap = [](Interval& lower, Interval& upper, int min_difference) {
    lower.high = std::min(lower.high, upper.high - min_difference);
    upper.low = std::max(upper.low, lower.low + min_difference);
  };
  if (relation == SymbolicContext::Relation::less) {
    outcome ? assume_gap(a, b, 1) : assume_gap(b, a, 0);
  } else if (outcome) {
    assume_gap(a, b, 0);
    assume_gap(b, a, 0);
  } else if (a.high <= b.low) {
    assume_gap(a, b, 1);
  } else if (b.high <= a.low) {
    assume_gap(b, a, 1);
  }
  return {std::move(a), std::move(b)};
}

/// The intervals of the current path, with an undo log for backtracking.
class IntervalStore {
 public:
  /// Returns null if `id` is unbounded. The pointer is valid until `id` is restricted or undone.
  const Interval* find_interval(SymbolicContext::Id id) const {
    const auto entry = intervals_.find(id);
    return entry == intervals_.end() || !entry->second ? nullptr : &*entry->second;
  }

  /// Intersects the interval of `id` with `bounds`. Throws PathPruned if the result is empty.
  void restrict_interval(SymbolicContext::Id id, Interval bounds) {
    std::optional<Interval>& current = intervals_[id];
    if (current)
      bounds = {std::max(bounds.low, current->low), std::min(bounds.high, current->high)};
    if (bounds.low > bounds.high) throw PathPruned();
    undo_log_.emplace_back(id, std::exchange(current, std::move(bounds)));
  }

  std::size_t get_change_count() const { return undo_log_.size(); }
  void undo_changes_after(std::size_t change_count) {
    for (; undo_log_.size() > change_count; undo_log_.pop_back()) {
      intervals_[undo_log_.back().first] = std::move(undo_log_.back().second);
    }
  }

 private:
  std::unordered_map<SymbolicContext::Id, std::optional<Interval>> intervals_;
  std::vector<std::pair<SymbolicContext::Id, std::optional<Interval>>> undo_log_;
};

}  // namespace growcheck
