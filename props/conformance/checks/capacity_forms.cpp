#include "capacity_forms.hpp"

#include "../../util/text.hpp"
#include "../runners/capacity_runner.hpp"
#include "capacity_report.hpp"
#include "stored_results.hpp"

namespace growcheck {
namespace {

Feature get_form_kind(AppendForm form) {
  return form == AppendForm::spread ? Feature::spread_capacity : Feature::listed_capacity;
}

std::string_view format_call(AppendForm form) {
  return form == AppendForm::spread ? "append(s, t...)" : "append(s, x, y)";
}

struct FormResult {
  AppendForm form;
  Report report;
  std::optional<CheckFailure> failure;
};

Report check_spread_form(CapacityRunner& spread, const Plan& plan,
                         const CapacityFormsOptions& options, std::vector<TestVector>& rows) {
  if (options.baseline == nullptr) {
    return check(options.target, spread, plan, options.level.value_or(Level::exact),
                 [&](const TestVector& row) { rows.push_back(row); });
  }
  StoredResults saved(options.baseline->spread_rows, options.baseline->origin);
  return check_against(saved, spread, options.level, plan.excluded);
}

Report check_listed_form(CapacityRunner& listed, const Plan& plan,
                         const CapacityFormsOptions& options, std::vector<TestVector>& rows) {
  if (const Baseline* baseline = options.baseline) {
    for (const TestVector& row : baseline->spread_rows) {
      if (listed.supports_case(row.question))
        rows.push_back({row.target, row.question, baseline->get_listed_result(row), {}, row.line});
    }
    StoredResults saved(rows, {});
    return check_against(saved, listed, options.level, plan.excluded);
  }
  try {
    rows = listed.run_plan(options.target, plan);
  } catch (const InfrastructureError& error) {
    return {.problem = error.what()};
  }
  StoredResults results(rows, {});
  return check(results, options.level.value_or(Level::exact), plan.excluded);
}

std::optional<CheckFailure> find_form_failure(const Report& report, CapacityRunner& runner,
                                              AppendForm form,
                                              const CapacityFormsOptions& options) {
  const std::string kind(get_feature_info(get_form_kind(form)).name);
  const Rules rules = rules_of(options.target);
  // A crash is stored as a panic, which causes a mismatch. In that case the crash is reported.
  if (const auto& mismatch = report.counterexample; mismatch && !runner.get_crash()) {
    return CheckFailure{kind, emit_capacity_program(mismatch->question, form, rules.word_bits),
                        mismatch->expected, to_string(mismatch->actual)};
  }
  const auto failure = runner.get_crash() ? runner.get_crash() : runner.get_contents_failure();
  if (!failure) return std::nullopt;
  return CheckFailure{kind, failure->source, failure->expected, failure->actual};
}

/// Tests gc's size limit if the level or the baseline requires it, or if `options.is_saved`.
/// Records a failure in `result` unless it already has one. Returns whether an append above the
/// limit panicked.
bool check_size_limit(CapacityRunner& spread, const CapacityFormsOptions& options,
                      FormResult& result) {
  const bool is_required =
      !result.failure && (options.level == Level::exact ||
                          (options.baseline != nullptr && options.baseline->panics_at_size_limit));
  if (has_kind(options.plan.excluded, Kind::overflow) || (!is_required && !options.is_saved))
    return false;
  std::optional<programs::Reproducer> found;
  try {
    found = spread.check_size_limit(rules_of(options.target));
  } catch (const InfrastructureError&) {
    if (is_required) throw;
    return false;
  }
  if (found && is_required) {
    Report& report = result.report;
    report.highest_level_agreed =
        std::min(report.highest_level_agreed, std::optional(Level::formula));
    report.level_explanation =
        "Level exact is missed: an append above the size limit does not panic.\n";
    result.failure = {std::string(get_feature_info(Feature::spread_capacity).name), found->source,
                      found->expected, found->actual};
  }
  return !found;
}

/// Counts each of the `known` inputs that `runner` ran as still failing or as fixed.
void count_known_failures(const FailingInputs& known, const CapacityRunner& runner,
                          CapacityFormsReport& report) {
  for (const auto inputs : {&FailingInputs::crashes, &FailingInputs::wrong_elements}) {
    for (const Question& input : known.*inputs) {
      if (!runner.get_results().contains(input)) continue;
      ++((runner.get_failing_inputs().*inputs).contains(input) ? report.known_failure_count
                                                               : report.fixed_failure_count);
    }
  }
}

/// Adds the first crash and the first wrong element of `spread` or `listed` to `merged`, unless
/// they are already in `merged`. Either failure violates every level.
void add_behaviour_failures(const CapacityRunner& spread, const CapacityRunner& listed,
                            CapacityFormsReport& merged) {
  for (const auto get_failure :
       {&CapacityRunner::get_crash, &CapacityRunner::get_contents_failure}) {
    const auto& in_spread = (spread.*get_failure)();
    const auto& in_listed = (listed.*get_failure)();
    const auto& failure = in_spread ? in_spread : in_listed;
    if (!failure) continue;
    merged.shown.highest_level_agreed = merged.shown.highest_level_met = std::nullopt;
    if (std::ranges::count(merged.failures, failure->source, &CheckFailure::program) > 0) continue;
    const Feature kind = in_spread && in_listed
                             ? Feature::capacity
                             : get_form_kind(in_spread ? AppendForm::spread : AppendForm::listed);
    merged.failures.push_back({std::string(get_feature_info(kind).name), failure->source,
                               failure->expected, failure->actual});
  }
}

/// Sets the fields of `merged` that cover all `results`, whose forms differ on `difference_count`
/// inputs.
void merge_forms(const std::vector<FormResult>& results, std::size_t difference_count,
                 CapacityFormsReport& merged) {
  for (const FormResult& result : results) {
    merged.counts += result.report.counts;
    if (result.failure) merged.failures.push_back(*result.failure);
    if (result.report.problem)
      merged.problems.push_back(
          add_exclusion_advice(*result.report.problem, result.report.coverage));
  }
  const bool forms_agree = difference_count == 0 && merged.failures.size() != 1;
  if (forms_agree && !merged.failures.empty()) {
    merged.failures.pop_back();
    merged.failures.front().kind = get_feature_info(Feature::capacity).name;
  }

  const FormResult& shown =
      !results.front().failure && results.back().failure ? results.back() : results.front();
  Report& report = merged.shown = shown.report;
  report.highest_level_agreed = std::min(results.front().report.highest_level_agreed,
                                         results.back().report.highest_level_agreed);
  // The listed form has too few inputs to establish a level. Its results can only lower the level.
  report.highest_level_met = results.size() < 2 ? std::nullopt
                                                : std::min(results.front().report.highest_level_met,
                                                           report.highest_level_agreed);

  if (results.size() == 1 || (merged.failures.empty() && !merged.problems.empty())) {
    merged.forms = str_cat("in ", format_call(shown.form), " alone");
  } else if (forms_agree) {
    merged.forms = "alike in append(s, t...) and append(s, x, y)";
  } else {
    merged.forms =
        str_cat("in ", format_call(shown.form), ", which differs from the other form",
                difference_count == 0 ? "" : str_cat(" on ", difference_count, " inputs"));
  }
}

}  // namespace

CapacityFormsReport check_capacity_forms(GoProcessRunner& go, const CapacityFormsOptions& options) {
  const auto is_included = [&](AppendForm form) {
    return !options.excluded.intersects({Feature::capacity, get_form_kind(form)});
  };
  const ActualResult skipped{{Outcome::skip}};
  CapacityFormsReport merged{.has_run = is_included(AppendForm::spread) ||
                                        is_included(AppendForm::listed)};
  std::vector<TestVector>& spread_rows = merged.results.spread_rows;
  if (!merged.has_run) {
    // A vector file needs one row, which holds the target.
    spread_rows.push_back({options.target, {}, skipped});
    return merged;
  }

  // Each crash takes several processes to isolate, so only --save collects more than one.
  const std::size_t max_new_crash_count = options.is_saved ? 32 : 0;
  const Baseline no_baseline;
  const Baseline& known = options.level ? no_baseline : *options.baseline;
  CapacityRunner spread(go, AppendForm::spread, known.spread_failures, max_new_crash_count);
  CapacityRunner listed(go, AppendForm::listed, known.listed_failures, max_new_crash_count);
  const Plan plan = spread.restrict_plan(options.plan, options.random_case_count);
  std::vector<FormResult> results;
  if (is_included(AppendForm::spread)) {
    const Report report = check_spread_form(spread, plan, options, spread_rows);
    results.push_back({AppendForm::spread, report,
                       find_form_failure(report, spread, AppendForm::spread, options)});
    merged.results.panics_at_size_limit = check_size_limit(spread, options, results.back());
  }
  if (is_included(AppendForm::listed)) {
    std::vector<TestVector> rows;
    const Report report = check_listed_form(listed, plan, options, rows);
    results.push_back({AppendForm::listed, report,
                       find_form_failure(report, listed, AppendForm::listed, options)});
    merged.results.listed_results = listed.get_results();
    if (!is_included(AppendForm::spread)) {
      for (const TestVector& row : rows) spread_rows.push_back({row.target, row.question, skipped});
    }
  }
  merged.results.spread_failures = spread.get_failing_inputs();
  merged.results.listed_failures = listed.get_failing_inputs();
  count_known_failures(known.spread_failures, spread, merged);
  count_known_failures(known.listed_failures, listed, merged);
  merge_forms(results, listed.count_differences(spread), merged);
  add_behaviour_failures(spread, listed, merged);
  return merged;
}

}  // namespace growcheck
