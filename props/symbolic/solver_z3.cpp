// The Z3 back end. The code is rerun from its start for each path. The prefix that it shares with
// the previous path is replayed from a log, and the solver keeps that prefix's assertions.
#include <algorithm>
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "intervals.hpp"
#include "solver.hpp"
#include "z3_terms.hpp"

namespace growcheck {
namespace {

// Limits for one path. A loop that the solver cannot bound exceeds them, and the proof is
// inconclusive.
constexpr std::size_t max_decisions = 1000;
constexpr std::size_t max_symbolic_comparisons = 10'000;
constexpr std::size_t max_operations = 1'000'000;
// The resource limit of optional queries, for which the result `unknown` only causes more paths or
// a larger counterexample.
constexpr unsigned optional_query_limit = 100'000;
// An undecided query can take a second, so minimization of a variable stops after this many.
constexpr int max_unknown_probes = 3;
// An input with at most this many values is split into cases, in which its products are linear.
constexpr std::uint64_t max_split_cases = 4;

[[noreturn]] void throw_path_limit_error() {
  throw std::length_error(
      "a loop has no bound within 1000 branches, 10000 comparisons and 1000000 operations");
}

class Explorer final : public SymbolicContext {
 public:
  Explorer(WorkUnit& unit, std::size_t input_count, unsigned resource_limit,
           const CpuBudget& budget)
      : pending_(unit.pending),
        upper_bound_(unit.upper_bound),
        may_approximate_(unit.may_approximate),
        result_(unit.result),
        resource_limit_(resource_limit),
        budget_(budget) {
    solver_.set("arith.solver", 2U);  // Forks are linear, and this solver is faster on them.
    for (std::size_t i = 0; i < input_count; ++i) {
      const z3::expr input = z3_.int_const(("input" + std::to_string(i)).c_str());
      solver_.add(0 <= input && input <= z3_.int_val(UINT64_MAX));
      inputs_.push_back(input);
      arguments_.push_back(Term::create_from_id(terms_.intern_term(input)));
    }
    reset_path();
    current = this;
  }
  Explorer(const Explorer&) = delete;
  Explorer& operator=(const Explorer&) = delete;
  ~Explorer() { current = nullptr; }

  /// Cancels the running query. It may be called from another thread.
  void interrupt_query() { Z3_interrupt(z3_); }

  void explore_next_path(const SymbolicCode& code) {
    backtrack_to(pending_.back());
    pending_.pop_back();
    CaseResult result = CaseResult::fails;
    std::optional<std::string> thrown;
    try {
      result = code(arguments_);
    } catch (const PathPruned&) {
      result = CaseResult::discarded;
    } catch (const std::exception& error) {
      thrown = *error.what() != '\0' ? error.what() : "an exception";
    }
    budget_.throw_if_exhausted();
    if (result == CaseResult::discarded) return;
    const z3::check_result abstract_result = path_model_ ? z3::sat : check_path(path_model_);
    if (abstract_result == z3::unsat) return;
    ++result_.path_count;
    if (result == CaseResult::fails) return record_failure(thrown);
    if (path_model_) result_.witnesses.push_back(get_inputs(*path_model_));
  }

  Id make_constant(std::uint64_t bits, bool negative) override {
    const auto [entry, is_new] = constants_.try_emplace({bits, negative});
    if (is_new) {
      entry->second = terms_.intern_term(negative ? z3_.int_val(static_cast<std::int64_t>(bits))
                                                  : z3_.int_val(bits));
    }
    return entry->second;
  }

  Id apply_operation(Operation operation, Id left, Id right) override {
    return compute_or_replay(left, right, [&](const z3::expr& a, const z3::expr& b) {
      if (operation == Operation::unknown) {
        result_.is_approximate = true;
        return terms_.intern_term(terms_.create_abstraction_variable("unknown", a, b));
      }
      const z3::expr term = operation == Operation::sum          ? a + b
                            : operation == Operation::difference ? a - b
                            : operation == Operation::product    ? terms_.multiply_terms(a, b)
                                                                 : terms_.divide_terms(a, b);
      const Id id = terms_.intern_term(terms_.normalize_term(term));
      const Interval* x = find_interval(left);
      const Interval* y = find_interval(right);
      if (x != nullptr && y != nullptr && !is_constant(id))
        intervals_.restrict_interval(id, apply_to_intervals(operation, *x, *y));
      return id;
    });
  }

  Id select_if_less(Id left, Id right, Id then, Id otherwise) override {
    return compute_or_replay(left, right, [&](const z3::expr& a, const z3::expr& b) {
      if (a.is_numeral() && b.is_numeral())
        return terms_.normalize_term(a < b).is_true() ? then : otherwise;
      const Id id = terms_.intern_term(z3::ite(a < b, terms_[then], terms_[otherwise]));
      const Interval* x = find_interval(then);
      const Interval* y = find_interval(otherwise);
      if (x != nullptr && y != nullptr)
        intervals_.restrict_interval(id, {std::min(x->low, y->low), std::max(x->high, y->high)});
      return id;
    });
  }

  Id find_lower_bound(const std::vector<int>& values, Id x) override {
    return compute_or_replay(x, x, [&](const z3::expr& a, const z3::expr& /*b*/) {
      // Without `may_approximate_` the lookup is exact, because the search for the smallest failure
      // would have to refine most abstract paths.
      const bool is_exact = !may_approximate_ && !a.is_numeral();
      const Id id = terms_.intern_term(is_exact ? terms_.search_exactly(values, a)
                                                : terms_.search_approximately(values, a));
      intervals_.restrict_interval(id, {values.front(), values.back()});
      return id;
    });
  }

  bool decide_relation(Relation relation, Id left, Id right) override {
    const auto compare_terms = [&](const z3::expr& a, const z3::expr& b) -> bool {
      const Interval* x = find_interval(left);
      const Interval* y = find_interval(right);
      if (!(a.is_numeral() && b.is_numeral()) && ++comparison_count_ > max_symbolic_comparisons)
        throw_path_limit_error();
      const bool is_bounded = x != nullptr && y != nullptr;
      if (const auto outcome = is_bounded ? compare_intervals(relation, *x, *y) : std::nullopt)
        return *outcome;
      const z3::expr condition = terms_.normalize_term(relation == Relation::less ? a < b : a == b);
      const bool outcome = condition.is_true() || (!condition.is_false() && fork_path(condition));
      if (!is_bounded) return outcome;
      auto [new_x, new_y] = narrow_intervals(relation, outcome, *x, *y);
      intervals_.restrict_interval(left, std::move(new_x));
      intervals_.restrict_interval(right, std::move(new_y));
      return outcome;
    };
    return compute_or_replay(left, right, compare_terms) != 0;
  }

  bool is_constant(Id id) const override { return terms_[id].is_numeral(); }
  bool may_approximate() const override { return may_approximate_; }

 private:
  struct LoggedOperation {
    Id left;
    Id right;
    Id result;
  };

  /// A branch on the current path, and the log sizes before it. Each has its own solver scope.
  struct Fork {
    Id condition;
    std::size_t operation_count;
    std::size_t abstraction_count;
    std::size_t interval_change_count;
    std::size_t comparison_count;
    std::optional<z3::model> queued_model = {};  ///< Satisfies the branch that was queued.
  };

  /// Returns null if `id` is unbounded. The result depends only on the current path, so that every
  /// work unit sees the same forks on it.
  const Interval* find_interval(Id id) {
    if (!is_constant(id)) return intervals_.find_interval(id);
    const auto [entry, is_new] = numerals_.try_emplace(id);
    if (is_new) entry->second.low = entry->second.high = BigInt(terms_[id].get_decimal_string(0));
    return &entry->second;
  }

  template <class Compute>
  Id compute_or_replay(Id left, Id right, const Compute& compute) {
    budget_.throw_if_exhausted();
    if (replay_index_ == operation_log_.size()) {
      if (replay_index_ == max_operations) throw_path_limit_error();
      operation_log_.push_back({left, right, Id{compute(terms_[left], terms_[right])}});
    }
    const LoggedOperation& operands = operation_log_[replay_index_++];
    if (operands.left != left || operands.right != right) {
      throw std::logic_error("the code depends on more than its inputs");
    }
    return operands.result;
  }

  /// Clears the current path, and restricts later paths to inputs below the smallest failure.
  void reset_path() {
    solver_.pop(Z3_solver_get_num_scopes(z3_, solver_));
    if (upper_bound_) solver_.add(make_upper_bound(*upper_bound_));
    solver_.push();
    forks_.clear();
    operation_log_.clear();
    terms_.truncate_abstractions(0);
    intervals_.undo_changes_after(0);
    comparison_count_ = 0;
    for (const z3::expr& input : inputs_) intervals_.restrict_interval(input.id(), {0, UINT64_MAX});
  }

  /// Backtracks to the first decision at which `next` differs from the current path.
  void backtrack_to(const Decisions& next) {
    const auto divergence =
        std::mismatch(next.begin(), next.end(), decisions_.begin(), decisions_.end());
    const auto common_prefix = static_cast<std::size_t>(divergence.first - next.begin());
    path_model_.reset();
    if (common_prefix < forks_.size()) {
      const Fork& fork = forks_[common_prefix];
      solver_.pop(static_cast<unsigned>(forks_.size() - common_prefix));
      operation_log_.resize(fork.operation_count);
      terms_.truncate_abstractions(fork.abstraction_count);
      intervals_.undo_changes_after(fork.interval_change_count);
      comparison_count_ = fork.comparison_count;
      if (next.size() == common_prefix + 1) path_model_ = fork.queued_model;
      forks_.erase(forks_.begin() + static_cast<std::ptrdiff_t>(common_prefix), forks_.end());
    }
    decisions_ = next;
    replay_index_ = 0;
  }

  bool fork_path(const z3::expr& condition) {
    const Id id = terms_.intern_term(condition);
    for (std::size_t i = 0; i < forks_.size(); ++i) {
      if (forks_[i].condition == id) return decisions_[i].second;
    }
    if (forks_.size() == max_decisions) throw_path_limit_error();
    Fork fork{id, operation_log_.size(), terms_.get_abstraction_count(),
              intervals_.get_change_count(), comparison_count_ - 1};
    if (forks_.size() == decisions_.size()) {
      decisions_.emplace_back(fork.operation_count, choose_branch(condition, fork.queued_model));
    } else {
      push_branch(condition, decisions_[forks_.size()].second);
    }
    const auto [operation_index, outcome] = decisions_[forks_.size()];
    if (operation_index != fork.operation_count)
      result_.mark_incomplete(Completion::inconsistent,
                              "a replayed path forks at a different comparison");
    forks_.push_back(std::move(fork));
    return outcome;
  }

  void push_branch(const z3::expr& condition, bool outcome) {
    solver_.push();
    solver_.add(outcome ? condition : !condition);
  }

  /// Asserts one branch of `condition` and returns its outcome. Queues the other branch unless it
  /// is unsatisfiable. `path_model_` satisfies one branch, so most forks need only one query.
  bool choose_branch(const z3::expr& condition, std::optional<z3::model>& queued_model) {
    if (!path_model_ && check_path(path_model_) == z3::unsat) throw PathPruned();
    const bool known = path_model_ && path_model_->eval(condition, true).is_true();
    push_branch(condition, !known);
    std::optional<z3::model> model;
    if (check_path(model) == z3::unsat) {
      solver_.pop();
      push_branch(condition, known);
      return known;
    }
    pending_.push_back(decisions_);
    pending_.back().emplace_back(operation_log_.size(), known);
    queued_model = std::exchange(path_model_, model);
    return !known;
  }

  z3::check_result check_satisfiability(z3::solver& solver,
                                        std::initializer_list<z3::expr> assumptions = {}) {
    z3::expr_vector assumed(z3_);
    for (const z3::expr& assumption : assumptions) assumed.push_back(assumption);
    const z3::check_result result = solver.check(assumed);
    budget_.throw_if_exhausted();
    return result;
  }

  /// Checks the current path, and sets `model` if it is satisfiable.
  z3::check_result check_path(std::optional<z3::model>& model) {
    const z3::check_result result = check_satisfiability(solver_);
    if (result == z3::sat) model = solver_.get_model();
    return result;
  }

  Exploration::Input get_inputs(const z3::model& model) const {
    Exploration::Input values;
    for (const z3::expr& input : inputs_) {
      values.push_back(model.eval(input, true).get_numeral_uint64());
    }
    return values;
  }

  z3::expr make_upper_bound(const Exploration::Input& values) {
    z3::expr below = z3_.bool_val(false);
    for (std::size_t i = inputs_.size(); i-- > 0;) {
      const z3::expr value = z3_.int_val(values[i]);
      const z3::expr bound = inputs_[i] < value || (inputs_[i] == value && below);
      below = bound;  // A copy, because Z3 4.8 leaks on a move.
    }
    return below;
  }

  z3::solver create_solver(const z3::expr& assertions, unsigned resource_limit) {
    z3::solver solver(z3_, z3::solver::simple());
    solver.set("rlimit", std::max(std::min(resource_limit, resource_limit_), 1U));
    // The queries are small, so propagation costs more time than it saves.
    solver.set("arith.propagate_eqs", false);
    solver.set("arith.propagation_mode", 0U);
    solver.set("ctrl_c", false);  // Otherwise Z3 replaces the handler of SIGINT during each query.
    solver.add(assertions);
    return solver;
  }

  /// Records a failure if a concrete input takes the current path. Only this query decides the
  /// verdict, so only it gets the full resource limit and the definitions of the abstractions.
  void record_failure(const std::optional<std::string>& thrown) {
    const unsigned resource_limit = result_.failure ? optional_query_limit : resource_limit_;
    const z3::expr path = z3::mk_and(solver_.assertions());
    if (!path_model_) {
      z3::solver abstract_solver = create_solver(path, resource_limit);
      if (check_satisfiability(abstract_solver) == z3::unsat) return;
    }
    const z3::expr exact_path = path && terms_.get_definitions();
    Exploration::Input input;
    const z3::check_result possible = solve_exact_path(exact_path, resource_limit, input);
    if (possible != z3::unsat && result_.is_approximate) {
      result_.completion = Completion::too_approximate;
      return pending_.clear();
    }
    if (possible == z3::sat) {
      result_.failure = input;  // Reported if minimization times out.
      result_.exception = thrown;
      upper_bound_ = result_.failure = minimize_inputs(exact_path, input);
      reset_path();
    }
    if (possible == z3::unknown)
      result_.mark_incomplete(Completion::resource_limit,
                              thrown.value_or("the solver ran out of resources"));
    if (possible != z3::unsat && thrown) pending_.clear();
  }

  /// Checks `path`, and sets `input` if it is satisfiable. If the first input has few values, each
  /// gets its own query.
  z3::check_result solve_exact_path(const z3::expr& path, unsigned resource_limit,
                                    Exploration::Input& input) {
    if (path_model_ && path_model_->eval(path, true).is_true()) {
      input = get_inputs(*path_model_);
      return z3::sat;
    }
    const Interval& range = *find_interval(inputs_[0].id());
    const auto low = static_cast<std::uint64_t>(range.low);
    const auto high = std::min(static_cast<std::uint64_t>(range.high),
                               upper_bound_ ? upper_bound_->front() : UINT64_MAX);
    const bool is_split = low <= high && high - low < max_split_cases;
    z3::check_result result = z3::unsat;
    for (std::uint64_t i = 0; i <= (is_split ? high - low : 0); ++i) {
      z3::solver solver = create_solver(
          is_split ? substitute_inputs(path, std::array{low + i}) : path, resource_limit);
      const z3::check_result case_result = check_satisfiability(solver);
      if (case_result == z3::unknown) result = z3::unknown;
      if (case_result != z3::sat) continue;
      input = get_inputs(solver.get_model());
      return z3::sat;
    }
    return result;
  }

  /// Returns `path` with its leading inputs set to `values`, which makes their products linear.
  z3::expr substitute_inputs(z3::expr path, std::span<const std::uint64_t> values) {
    if (values.empty()) return path;
    z3::expr_vector inputs(z3_);
    z3::expr_vector numerals(z3_);
    z3::expr_vector constraints(z3_);
    for (std::size_t i = 0; i < values.size(); ++i) {
      inputs.push_back(inputs_[i]);
      numerals.push_back(z3_.int_val(values[i]));
      constraints.push_back(inputs_[i] == numerals.back());
    }
    constraints.push_back(path.substitute(inputs, numerals).simplify());
    return z3::mk_and(constraints);
  }

  /// Returns the smallest input that satisfies `path`, by exponential search on each variable in
  /// order.
  Exploration::Input minimize_inputs(const z3::expr& path, Exploration::Input best) {
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      z3::solver solver =
          create_solver(substitute_inputs(path, std::span(best).first(i)), optional_query_limit);
      const bool is_minimal =
          check_satisfiability(solver, {inputs_[i] < z3_.int_val(best[i])}) == z3::unsat;
      int unknown_count = 0;
      for (std::uint64_t low = 0, stride = 0; !is_minimal && low < best[i];) {
        const std::uint64_t probe = low + std::min(stride, (best[i] - low - 1) / 2);
        const z3::check_result result =
            check_satisfiability(solver, {inputs_[i] <= z3_.int_val(probe)});
        if (result == z3::unknown && ++unknown_count == max_unknown_probes) break;
        if (result == z3::sat) {
          best = get_inputs(solver.get_model());
        } else {
          low = probe + 1;
          stride = stride * 16 + 15;
        }
      }
    }
    return best;
  }

  std::vector<Decisions>& pending_;
  std::optional<Exploration::Input> upper_bound_;
  bool may_approximate_;
  Exploration& result_;
  unsigned resource_limit_;
  const CpuBudget& budget_;

  z3::context z3_;
  z3::solver solver_ = create_solver(z3_.bool_val(true), optional_query_limit);
  std::optional<z3::model> path_model_;  ///< Satisfies the current path, if it is set.
  Z3Terms terms_{solver_, path_model_};
  std::map<std::pair<std::uint64_t, bool>, Id> constants_;
  std::unordered_map<Id, Interval> numerals_;
  std::vector<z3::expr> inputs_;
  std::vector<Term> arguments_;

  // The current path.
  Decisions decisions_;
  std::vector<Fork> forks_;
  std::vector<LoggedOperation> operation_log_;
  std::size_t replay_index_ = 0;
  std::size_t comparison_count_ = 0;  ///< Excludes comparisons of two constants.
  IntervalStore intervals_;
};

}  // namespace

bool can_prove() { return true; }

void explore_work_unit(WorkUnit& unit, int max_paths, std::size_t input_count,
                       const SymbolicCode& code, unsigned resource_limit, CpuBudget& budget) try {
  budget.throw_if_exhausted();
  Explorer explorer(unit, input_count, resource_limit, budget);
  const CpuBudget::Meter meter(budget, [&] { explorer.interrupt_query(); });
  for (; max_paths > 0 && !unit.pending.empty(); --max_paths) {
    explorer.explore_next_path(code);
    budget.throw_if_exhausted();  // An interrupt may have affected any Z3 call of that path.
  }
} catch (const std::exception&) {  // After an interrupt, Z3 throws its own exceptions too.
  if (!budget.is_exhausted()) throw;
  unit.pending.clear();
  unit.result.mark_incomplete(Completion::timeout, budget.format_timeout());
}

}  // namespace growcheck
