#include "term.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace growcheck {
namespace {

Term apply_operation(SymbolicContext::Operation operation, Term a, Term b) {
  return Term::create_from_id(SymbolicContext::current->apply_operation(operation, a.id(), b.id()));
}

/// Returns the largest request of each run of equal entries in the lookup table of `classes`.
const std::vector<int>& get_run_ends(const SizeClasses& classes) {
  thread_local std::map<std::vector<int>, std::vector<int>> ends_by_sizes;
  std::vector<int>& ends = ends_by_sizes[{classes.get_sizes().begin(), classes.get_sizes().end()}];
  if (!ends.empty()) return ends;
  for (std::size_t end = 1; end < largest_size_class; ++end) {
    if (classes.find_class(end) != classes.find_class(end + 1))
      ends.push_back(static_cast<int>(end));
  }
  ends.push_back(largest_size_class);
  return ends;
}

}  // namespace

Term select_if_less(Term a, Term b, Term then, Term otherwise) {
  return Term::create_from_id(
      SymbolicContext::current->select_if_less(a.id(), b.id(), then.id(), otherwise.id()));
}

Term create_unknown(Term a, Term b) {
  return apply_operation(SymbolicContext::Operation::unknown, a, b);
}

Term operator+(Term a, Term b) { return apply_operation(SymbolicContext::Operation::sum, a, b); }
Term operator-(Term a, Term b) {
  return apply_operation(SymbolicContext::Operation::difference, a, b);
}
Term operator*(Term a, Term b) {
  return apply_operation(SymbolicContext::Operation::product, a, b);
}

Term operator/(Term a, Term b) {
  const bool b_is_negative = b < 1;
  if (b_is_negative && b == 0) throw std::domain_error("division by zero");
  const bool a_is_negative = a < 0;
  const Term quotient = apply_operation(SymbolicContext::Operation::quotient,
                                        a_is_negative ? 0 - a : a, b_is_negative ? 0 - b : b);
  return a_is_negative == b_is_negative ? quotient : 0 - quotient;
}

bool operator==(Term a, Term b) {
  return SymbolicContext::current->decide_relation(SymbolicContext::Relation::equal, a.id(),
                                                   b.id());
}

bool operator<(Term a, Term b) {
  return SymbolicContext::current->decide_relation(SymbolicContext::Relation::less, a.id(), b.id());
}

Term find_lower_bound(const std::vector<int>& sorted_values, const Term& value) {
  if (!std::ranges::is_sorted(sorted_values)) throw std::logic_error("the values are not sorted");
  return Term::create_from_id(
      SymbolicContext::current->find_lower_bound(sorted_values, value.id()));
}

// Built from the lookup table that concrete execution uses, so that a proof covers that table too.
Term round_to_size_class(const SizeClasses& classes, Term bytes) {
  if (bytes < 1) return classes.find_class(0);
  const auto find_class = [&](int size) {
    return classes.find_class(static_cast<std::size_t>(size));
  };
  const std::vector<int>& ends = get_run_ends(classes);
  const auto is_class = [&](int end) { return std::cmp_equal(find_class(end), end); };
  if (std::ranges::all_of(ends, is_class)) return find_lower_bound(ends, bytes);
  Term result = classes.find_class(largest_size_class);
  for (auto end = ends.rbegin() + 1; end != ends.rend(); ++end) {
    result = select_if_less(*end, bytes, result, find_class(*end));
  }
  return result;
}

}  // namespace growcheck
