#include "identify.hpp"

#include <algorithm>

#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "criteria.hpp"
#include "diagnosis.hpp"
#include "large_input_probe.hpp"

namespace growcheck {
namespace {

struct Candidate {
  Target target;  ///< The last release of an era.
  Rules rules;
  /// Some result matches only because `target` leaves it undefined.
  bool relies_on_undefined = false;
};

/// The targets that match every result so far.
class CandidateSet final : public CandidateRules {
 public:
  explicit CandidateSet(Kinds excluded) : CandidateRules({}), excluded_(excluded) {
    for (const Target target : get_distinct_targets())
      candidates_.push_back({target, rules.emplace_back(rules_of(target))});
  }

  bool are_all_refuted() const override { return candidates_.empty(); }

  bool remove_refuted() override {
    if (are_all_refuted() || candidates_.size() == rules.size()) return false;
    rules.resize(candidates_.size());
    std::ranges::transform(candidates_, rules.begin(), &Candidate::rules);
    return true;
  }

  void accept_undefined_results() override {
    for (Candidate& candidate : candidates_) candidate.relies_on_undefined = false;
  }

  void record_result(const Question& question, const ActualResult& actual) {
    const Rules typical =
        rules_of({newest_release, !find_validation_error(question, 64) ? Arch::amd64 : Arch::x86});
    const Growth growth = append(typical, question);
    const Kinds kinds = classify_input(typical, question, growth);
    if (is_excluded(excluded_, question, kinds)) return;
    coverage.count_input(typical, question, growth, actual.is_skipped());
    if (actual.is_skipped()) return;
    diagnosis_.record_result(question, actual);
    std::erase_if(candidates_, [&](Candidate& candidate) {
      if (find_validation_error(question, candidate.rules.word_bits)) return true;
      const Growth gc = append(candidate.rules, question);
      if (gc.outcome != Outcome::undefined)
        return !get_accepted_results(Criterion::exact, candidate.rules, question, gc)
                    .includes(actual);
      candidate.relies_on_undefined |= !actual.equals(gc.answer());
      return false;
    });
  }

  Identity build_identity() {
    Identity identity{.coverage = coverage.get_coverage()};
    // Undefined behaviour matches anything, so at least one candidate must match without it.
    if (std::ranges::all_of(candidates_, &Candidate::relies_on_undefined)) {
      identity.diagnosis = diagnosis_.describe_best_hypothesis();
      return identity;
    }
    identity.problem = identity.coverage.problem;
    if (identity.problem) return identity;
    for (const Candidate& candidate : candidates_) {
      const auto [last, arch] = candidate.target;
      for (Release r = get_era(last).first; r <= last; ++r.minor) identity.fits[arch].push_back(r);
    }
    return identity;
  }

  Identity build_error_identity(const InfrastructureError& cause) const {
    return {.coverage = {coverage.get_coverage().all, {}, {}, {}, {}}, .problem = cause.what()};
  }

  CoverageCounter coverage;

 private:
  std::vector<Candidate> candidates_;
  Kinds excluded_;
  Diagnosis diagnosis_{std::nullopt};
};

/// Runs the test cases of `plan` that all `candidates` allow, and repeats while that eliminates
/// candidates.
void run_planned_rounds(BatchQueue& queue, const Plan& plan, CandidateSet& candidates) {
  do {
    for_each_test_case(candidates.get_widest(), plan, [&](const Question& input) {
      if (candidates.is_allowed_on_all(plan, input)) queue.push_input(input);
    });
    queue.flush_batch();
  } while (candidates.remove_refuted());
}

}  // namespace

Identity identify(Implementation& implementation, const Plan& plan) {
  CandidateSet candidate_set(plan.excluded);
  const ResultCallback on_result = std::bind_front(&CandidateSet::record_result, &candidate_set);
  try {
    BatchQueue queue(implementation, on_result);
    if (plan.allows(rules_of({newest_release, Arch::x86}), word_size_input))
      queue.push_input(word_size_input);
    Plan brief_plan = plan;
    if (!std::exchange(brief_plan.brief, true)) brief_plan.cases = 0;
    run_planned_rounds(queue, brief_plan, candidate_set);
    if (!plan.brief) run_planned_rounds(queue, plan, candidate_set);
    implementation.finish();
    if (!plan.brief && !candidate_set.are_all_refuted()) {
      candidate_set.coverage.set_optional_above(plan.max_bytes.value_or(0));
      LargeInputProbe(implementation, on_result).run_all(candidate_set, plan);
      implementation.finish();
    }
  } catch (const InfrastructureError& cause) {
    return candidate_set.build_error_identity(cause);
  }
  return candidate_set.build_identity();
}

Identity identify(TestVectorSource& file, Kinds excluded) {
  CandidateSet candidate_set(excluded);
  candidate_set.coverage.set_optional_above(file.get_metadata().optional_above_bytes);
  try {
    while (const TestVector* row = file.read_next())
      candidate_set.record_result(row->question, row->actual);
  } catch (const InfrastructureError& cause) {
    return candidate_set.build_error_identity(cause);
  }
  return candidate_set.build_identity();
}

std::string to_string(const Identity& identity) {
  if (identity.problem) return str_cat("broken: ", *identity.problem, '\n');
  const std::string results = str_cat(identity.coverage.all.get_result_count(), " results");
  if (identity.fits.empty()) {
    return str_cat("no release gives these ", results, '\n',
                   identity.diagnosis ? str_cat("diagnosis: ", *identity.diagnosis, '\n') : "",
                   identity.form_difference ? *identity.form_difference + '\n' : "");
  }
  std::map<std::pair<int, std::string>, std::vector<std::string>, std::greater<>> groups;
  for (const auto& [arch, releases] : identity.fits) {
    groups[{get_port(arch).word_bits, format_release_ranges(releases)}].push_back(to_string(arch));
  }
  std::string out = str_cat("These targets give the same ", results, ":\n");
  for (const auto& [group, archs] : groups) {
    out += str_cat("  ", group.second, " with ", group.first, "-bit words (", join(archs, ", "),
                   ")\n");
  }
  if (groups.begin()->first.first != groups.rbegin()->first.first) {
    out += "Only an overflow distinguishes these word sizes, and none has a result.\n";
  }
  return out;
}

}  // namespace growcheck
