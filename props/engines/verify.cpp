#include "verify.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <random>
#include <stdexcept>

#include "../util/parallel.hpp"
#include "../util/text.hpp"
#include "engines.hpp"

namespace growcheck {
namespace {

/// Returns the parameters of the model and the oracle that a predicate with `accessed` can observe.
auto get_observable_parameters(const Property& property, const Rule& rule,
                               AccessedParameters accessed) {
  Rules r = accessed.buffers ? rule.rules : rule.rules.get_heap_rules();
  reference::Parameters f = reference::get_parameters(rule.target);
  const auto clear_fields = [](auto&... fields) { ((fields = {}), ...); };
  if (!accessed.buffers) clear_fields(f.locals_start_on_stack, f.results_start_on_stack);
  if (!accessed.formula) {
    clear_fields(r.threshold_operand, r.threshold, r.bias, f.threshold_uses_len,
                 f.doubling_threshold, f.step_increment);
  }
  if (!accessed.rounding) {
    clear_fields(r.size_classes, r.malloc_header, f.has_24_byte_blocks, f.has_malloc_header);
  }
  if (!accessed.limits) {
    clear_fields(r.limit, r.limits_whole_elements, r.panic_text, f.max_bytes,
                 f.padding_counts_toward_limit);
  }
  return std::tuple(r, f, property.domain(rule.rules));
}

struct PropertyRun {
  Rule rule;
  AccessedParameters accessed;
  Finding finding;
};

/// Returns why an engine that `settings` requests cannot run, or std::nullopt if all can run.
std::optional<std::string> explain_skipped_engine(const Property& property, const Rule& rule,
                                                  const Settings& settings) {
  if (!property.holds.is_provable && (settings.prove || settings.exhaustive)) {
    return str_cat("no ", settings.prove ? "proof" : "enumeration",
                   " was tried: the predicate is not wrapped in provable(...)");
  }
  if (!rule.is_provable() && settings.prove) {
    return "no proof was tried: the proposal is not a generic function of `in`";
  }
  return std::nullopt;
}

PropertyRun run_engines(const Property& property, const Rule& rule, const Settings& settings) {
  if (settings.cases < 1 || settings.cases > max_cases) {
    throw std::invalid_argument(str_cat("the number of cases must be from 1 to ", max_cases));
  }
  if (settings.timeout.count() <= 0) throw std::invalid_argument("the timeout must be positive");
  std::vector<EngineResult> results{run_sampler(property, rule, settings)};
  const auto should_continue = [&] {
    return property.holds.is_provable && results.back().status != EngineStatus::fatal;
  };
  if (should_continue() && !rule.is_release())
    results.push_back(enumerate_capacities(property, rule, settings));
  if (should_continue() && settings.exhaustive)
    results.push_back(run_enumerator(property, rule, settings));
  if (should_continue() && settings.prove && rule.is_provable()) {
    results.push_back(run_prover(property, rule, settings, results[0].failure));
  }

  PropertyRun property_run{rule, {}, reconcile_results(property, rule, results)};
  for (const EngineResult& result : results) property_run.accessed |= result.accessed;
  const auto reason = explain_skipped_engine(property, rule, settings);
  if (property_run.finding.verdict == Verdict::holds && reason) property_run.finding.note = *reason;
  return property_run;
}

/// Returns `property` with the element size as its first variable.
Property quantify_over_sizes(Property property) {
  property.domain = [domain = property.domain](const Rules& rules) {
    Variables variables = domain(rules);
    variables.emplace(variables.begin(), Role::size, 1, get_max_element_size(rules));
    return variables;
  };
  return property;
}

Cell make_cell(const Property& property, Target target, Finding finding) {
  const Verdict expected = get_expected_verdict(property, target);
  if (expected == Verdict::not_applicable && finding.verdict == Verdict::holds) {
    finding.verdict = Verdict::not_applicable;
    finding.note.clear();
  }
  // The note of a refutation says how to fix the property, so an expected refutation omits it.
  if (expected == Verdict::refuted && finding.verdict == Verdict::refuted) finding.note.clear();
  if (expected == Verdict::refuted && finding.verdict == Verdict::holds &&
      finding.evidence == Evidence::sampled) {
    finding.verdict = Verdict::inconclusive;
    finding.note = "a counterexample is expected, and sampling found none";
  }
  return {&property, target, std::move(finding), expected};
}

template <class Integer>
void read_environment_integer(const char* name, Integer& number) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return;
  const std::optional<Integer> parsed = parse_integer<Integer>(value);
  if (!parsed) {
    throw std::invalid_argument(
        str_cat(name, " must be a decimal integer, not ", quote_excerpt(value)));
  }
  number = *parsed;
}

}  // namespace

Settings read_settings_from_environment() {
  Settings settings;
  read_environment_integer("GROWCHECK_CASES", settings.cases);
  auto timeout = static_cast<unsigned>(settings.timeout / std::chrono::seconds(1));
  read_environment_integer("GROWCHECK_TIMEOUT", timeout);
  settings.timeout = std::chrono::seconds(timeout);
  const char* seed = std::getenv("GROWCHECK_SEED");
  if (seed != nullptr && std::string_view(seed) == "random") {
    settings.seed = std::random_device()();
  } else {
    read_environment_integer("GROWCHECK_SEED", settings.seed);
  }
  return settings;
}

void run_tasks_in_parallel(std::size_t task_count, const std::vector<const Property*>& properties,
                           const Settings& settings, const Task& task) {
  const auto is_provable = [](const Property* property) { return property->holds.is_provable; };
  const bool is_parallel =
      task_count > 1 && !settings.exhaustive && std::ranges::all_of(properties, is_provable);
  Settings task_settings = settings;
  if (is_parallel) {
    task_settings.threads = 1;
    task_settings.progress = {};
  }
  std::mutex mutex;
  std::size_t finished_count = 0;
  run_in_parallel(task_count, is_parallel ? settings.threads : 1, [&](std::size_t i) {
    const std::vector<Cell> row = task(i, task_settings);
    const std::scoped_lock guard(mutex);
    if (settings.on_row_finished) settings.on_row_finished(row, ++finished_count, task_count);
  });
}

bool are_all_as_expected(const std::vector<Cell>& cells) {
  return std::ranges::all_of(cells, [](const Cell& cell) { return cell.is_as_expected(); });
}

Verdict get_expected_verdict(const Property& property, Target target) {
  if (property.refuted_on.contains(target)) return Verdict::refuted;
  return property.applies_to.contains(target) ? Verdict::holds : Verdict::not_applicable;
}

Finding verify(const Property& property, const Rule& rule, const Settings& settings) {
  std::atomic<bool> calls_formula = false;
  std::atomic<bool> needs_size = false;
  const auto instrument_formula = [&](auto& formula) {
    if (!formula) return;
    formula = [&, original = formula](auto... inputs) {
      if (!calls_formula) calls_formula = true;
      try {
        return original(inputs...);
      } catch (const AbsentInput&) {
        needs_size = true;
        throw;
      }
    };
  };
  Rule instrumented = rule;
  instrument_formula(instrumented.concrete_steps.formula);
  instrument_formula(instrumented.symbolic_steps.formula);

  // A run in which the formula never reads the size covers every size.
  PropertyRun run = run_engines(property, instrumented, settings);
  if (needs_size && !Space(property.domain, rule.rules).has_role(Role::size)) {
    run = run_engines(quantify_over_sizes(property), instrumented, settings);
  }
  if (run.finding.verdict != Verdict::holds) return run.finding;
  if (calls_formula && rule.formula_may_be_incomplete && rule.formula_may_be_incomplete()) {
    return {.note =
                "growslice may choose the capacity by pointers, or change it after the formula"};
  }
  if (run.accessed.buffers && rule.buffers_may_differ && rule.buffers_may_differ()) {
    return {
        .note =
            "the claim was checked with the release's stack buffers, and the source's may differ"};
  }
  return run.finding;
}

std::vector<Cell> verify(const std::vector<const Property*>& properties,
                         const std::vector<Target>& targets, const Settings& settings) {
  std::map<Arch, std::vector<std::size_t>> targets_on;
  for (std::size_t t = 0; t < targets.size(); ++t) targets_on[targets[t].arch].push_back(t);
  const std::size_t task_count = properties.size() * targets_on.size();

  // A task is one property on one architecture.
  std::vector<Cell> cells(properties.size() * targets.size());
  run_tasks_in_parallel(
      task_count, properties, settings, [&](std::size_t task, const Settings& task_settings) {
        const std::size_t row = task / targets_on.size();
        const Property& property = *properties[row];
        const auto arch = std::next(targets_on.begin(), static_cast<int>(task % targets_on.size()));
        std::vector<PropertyRun> runs;
        std::vector<Cell> row_cells;
        for (const std::size_t t : arch->second) {
          const Rule rule{targets[t]};
          const auto equivalent = std::ranges::find_if(runs, [&](const PropertyRun& earlier) {
            return get_observable_parameters(property, earlier.rule, earlier.accessed) ==
                   get_observable_parameters(property, rule, earlier.accessed);
          });
          const PropertyRun& shared =
              equivalent != runs.end()
                  ? *equivalent
                  : runs.emplace_back(run_engines(property, rule, task_settings));
          cells[row * targets.size() + t] = make_cell(property, rule.target, shared.finding);
          row_cells.push_back(cells[row * targets.size() + t]);
        }
        return row_cells;
      });
  return cells;
}

}  // namespace growcheck
