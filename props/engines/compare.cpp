#include "compare.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "../analysis/trace.hpp"
#include "../catalogue/catalogue.hpp"
#include "../util/text.hpp"
#include "engines.hpp"

namespace growcheck {
namespace {

/// Detects a native formula that hangs. Such a call cannot be cancelled, so it runs on a detached
/// thread, which is abandoned after `call_timeout`.
class FormulaWatchdog {
 public:
  explicit FormulaWatchdog(const Rule& rule) : rule_(rule) {
    rule_.concrete_steps.formula = [state = state_, formula = rule.concrete_steps.formula](
                                       std::int64_t len, std::int64_t cap, std::int64_t needed,
                                       std::uint64_t size) {
      const Call call(*state, len, cap, needed);
      return formula(len, cap, needed, size);
    };
  }

  Finding verify(const Property& property, const Settings& settings) {
    if (timeout_message_) return {.note = "not run, because " + *timeout_message_};
    std::packaged_task task([&] { return growcheck::verify(property, rule_, settings); });
    std::future<Finding> finding = task.get_future();
    std::thread(std::move(task)).detach();
    for (std::uint64_t seen = 0; finding.wait_for(call_timeout) != std::future_status::ready;) {
      // An odd count means that a call is in progress. If it is a new call, the failed exchange
      // updates `seen`.
      if (seen % 2 == 0) {
        seen = state_->count;
      } else if (state_->count.compare_exchange_strong(seen, abandoned)) {
        timeout_message_ = str_cat("the proposal did not return for len=", state_->inputs[0],
                                   " cap=", state_->inputs[1], " needed=", state_->inputs[2]);
        return {.note = *timeout_message_};
      }
    }
    return finding.get();
  }

 private:
  static constexpr std::chrono::seconds call_timeout{2};
  static constexpr std::uint64_t abandoned = 0;

  struct State {
    /// Incremented when the formula is entered and when it returns.
    std::atomic<std::uint64_t> count = 0;
    std::array<std::int64_t, 3> inputs = {};
  };

  struct Call {
    Call(State& shared_state, auto... inputs) : state(shared_state) {
      state.inputs = {inputs...};
      state.count.store(state.count + 1, std::memory_order_release);
    }
    /// Blocks an abandoned call forever, because the objects of its callers may be destroyed.
    ~Call() {
      if (state.count++ != abandoned) return;
      for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
    }
    State& state;
  };

  Rule rule_;
  std::shared_ptr<State> state_ = std::make_shared<State>();
  std::optional<std::string> timeout_message_;
};

/// Formats the constant with which `copies-linear` holds on `rule`, or returns "" if there is none.
std::string format_copy_constant(const Rule& rule, const Counterexample& counterexample) {
  const auto [name, value] = counterexample.inputs.front();
  // Even if the counterexample has no element size, the formula may read it for a larger count.
  const std::uint64_t size = name == get_name(Role::size) ? value : 1;
  if (const auto constant = compute_copy_constant(rule, 0)) {
    return str_cat("copying is still linear: n appends copy under ", *constant, "n elements");
  }
  const auto constant = compute_copy_constant(rule, size);
  return constant ? str_cat("for size=", size, ", n appends copy under ", *constant, "n elements")
                  : "";
}

}  // namespace

std::vector<Cell> compare(const Rule& rule, const Settings& settings,
                          std::vector<const Property*> properties) {
  const bool uses_defaults = properties.empty();
  if (uses_defaults) {
    for (const Property& property : get_catalogue()) {
      if (property.scope == Scope::any_rule) properties.push_back(&property);
    }
  }
  Settings release_settings = settings;
  release_settings.on_row_finished = {};
  const std::vector<Cell> release_cells = verify(properties, {rule.target}, release_settings);
  if (uses_defaults) {
    for (const Property& property : get_comparison_properties()) properties.push_back(&property);
  }

  std::vector<std::vector<Cell>> rows(properties.size());
  FormulaWatchdog watchdog(rule);
  Settings rule_settings = settings;
  if (rule.is_native) rule_settings.threads = 1;
  run_tasks_in_parallel(
      rows.size(), properties, rule_settings, [&](std::size_t i, const Settings& task_settings) {
        const Property& property = *properties[i];
        Cell cell{.property = &property,
                  .target = rule.target,
                  .finding = rule.is_native ? watchdog.verify(property, task_settings)
                                            : verify(property, rule, task_settings),
                  .rule = rule.name};
        if (i >= release_cells.size()) return rows[i] = {cell};
        Verdict& verdict = cell.finding.verdict;
        const Verdict on_release = release_cells[i].finding.verdict;
        const bool is_applicable = on_release != Verdict::not_applicable;
        cell.is_worse =
            verdict == Verdict::refuted && (on_release == Verdict::holds || !is_applicable);
        cell.is_better = verdict == Verdict::holds && on_release == Verdict::refuted;
        // A native formula is skipped, because it could hang beyond the counterexample.
        if (cell.is_worse && &property == &find_property("copies-linear") && !rule.is_native) {
          cell.finding.note = format_copy_constant(rule, cell.finding.counterexample.value());
        }
        if (verdict == Verdict::holds && !is_applicable) verdict = Verdict::not_applicable;
        return rows[i] = {release_cells[i], cell};
      });

  // The rows of the comparison properties come first.
  std::rotate(rows.begin(), rows.begin() + std::ssize(release_cells), rows.end());
  std::vector<Cell> cells;
  for (const std::vector<Cell>& row : rows) cells.insert(cells.end(), row.begin(), row.end());
  return cells;
}

}  // namespace growcheck
