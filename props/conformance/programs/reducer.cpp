#include "reducer.hpp"

#include <functional>
#include <numeric>

namespace growcheck::programs {
namespace {

constexpr int max_round_count = 60;
constexpr int max_timeout_round_count = 8;  // Each successful round waits for a timeout.
constexpr std::size_t max_candidate_count = 150;
constexpr std::size_t max_known_candidate_count = 6;

using AcceptCandidate = std::function<bool(std::size_t group_index, FailingProgram& candidate)>;

/// Runs all `groups` in shared batches, and passes each failing program to `accept`. Once `accept`
/// returns true, the rest of the group is skipped.
void run_until_accepted(Runner& runner, std::span<const Program> predecessors,
                        std::vector<std::vector<Program>> groups, const AcceptCandidate& accept) {
  std::vector<Program> programs;
  std::vector<std::size_t> group_indices;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    std::ranges::move(groups[i], std::back_inserter(programs));
    group_indices.resize(programs.size(), i);
  }
  std::optional<std::size_t> accepted_group;
  for (std::size_t i = 0; i < programs.size();) {
    if (accepted_group == group_indices[i]) {
      ++i;
      continue;
    }
    std::span<const Program> batch = std::span(programs).subspan(i);
    std::vector<Program> prefixed(predecessors.begin(), predecessors.end());
    if (!prefixed.empty()) {
      prefixed.insert(prefixed.end(), batch.begin(), batch.end());
      batch = prefixed;
    }
    const std::vector<ProgramResult> outputs = runner.run(batch);
    if (outputs.size() <= predecessors.size() ||
        outputs.back().termination == Termination::cancelled)
      return;
    for (const ProgramResult& output : std::span(outputs).subspan(predecessors.size())) {
      if (accepted_group != group_indices[i]) {
        auto failing = find_failure(programs[i], output);
        if (failing && accept(group_indices[i], *failing)) accepted_group = group_indices[i];
      }
      ++i;
    }
  }
}

std::vector<Program> generate_runnable_candidates(const Program& program,
                                                  const GeneratorPolicy& policy) {
  std::vector<Program> candidates = generate_shrink_candidates(program);
  if (policy.is_runnable)
    std::erase_if(candidates,
                  [&](const Program& candidate) { return !policy.is_runnable(candidate.body); });
  return candidates;
}

}  // namespace

bool is_explained(std::span<const Failure> failures, const Judgement& judgement) {
  return std::ranges::any_of(failures, [&](const Failure& failure) {
    return std::ranges::any_of(failure.patterns, [&](const FailurePattern& pattern) {
      return pattern.explains(judgement);
    });
  });
}

/// Returns the allowed candidates, limited to the smallest and the largest ones.
std::vector<Program> Reducer::select_candidates(const Program& program) const {
  // The program may have an avoided feature set already, with another symptom.
  GeneratorPolicy policy = policy_;
  const FeatureSet features = get_features(program);
  std::erase_if(policy.avoided, [&](FeatureSet set) { return features.contains(set); });
  const bool is_restricted = !policy.avoided.empty() || !policy.excluded.empty();

  std::vector<Program> candidates = generate_runnable_candidates(program, policy_);
  std::vector<Program> smallest;
  std::vector<Program> largest;
  for (auto begin = candidates.begin(), end = candidates.end();
       begin != end && smallest.size() + largest.size() < max_candidate_count;) {
    const bool takes_smallest = smallest.size() < max_candidate_count / 2;
    Program& candidate = takes_smallest ? *begin++ : *--end;
    if (!is_restricted || policy.allows(get_features(candidate)))
      (takes_smallest ? smallest : largest).push_back(std::move(candidate));
  }
  std::move(largest.rbegin(), largest.rend(), std::back_inserter(smallest));
  return smallest;
}

void Reducer::reduce_failures(std::span<Reduction> reductions) const {
  std::vector<Judgement> originals;
  for (const Reduction& reduction : reductions) originals.push_back(reduction.failing.judgement);
  std::vector<std::size_t> active(reductions.size());
  std::iota(active.begin(), active.end(), 0);

  for (int round = 1; !active.empty() && round <= max_round_count; ++round) {
    std::vector<std::vector<Program>> groups;
    groups.reserve(active.size());
    for (const std::size_t index : active)
      groups.push_back(select_candidates(reductions[index].failing.program));
    std::vector<std::size_t> improved;
    run_until_accepted(runner_, predecessors_, std::move(groups),
                       [&](std::size_t group, FailingProgram& candidate) {
                         const std::size_t index = active[group];
                         Reduction& reduction = reductions[index];
                         const Judgement& judgement = candidate.judgement;
                         if (!are_compatible(judgement.symptom, originals[index].symptom) ||
                             is_explained(known_failures_, judgement) ||
                             (reduction.forbids_new_features &&
                              !originals[index].features.contains(judgement.features)))
                           return false;
                         // If several reductions reach the same program, only the first continues.
                         const bool is_duplicate =
                             std::ranges::any_of(improved, [&](std::size_t other) {
                               return reductions[other].failing.program == candidate.program;
                             });
                         if (!is_duplicate && (judgement.symptom != Symptom::timeout ||
                                               round < max_timeout_round_count))
                           improved.push_back(index);
                         reduction.failing = std::move(candidate);
                         return true;
                       });
    active = std::move(improved);
  }
}

/// Returns the largest shrink candidates of `failing` that match a known pattern which `failing`
/// itself does not match.
std::vector<Program> Reducer::select_known_candidates(const FailingProgram& failing) const {
  const FeatureSet features = get_features(failing.program);
  GeneratorPolicy known;
  for (const Failure& failure : known_failures_) {
    for (const FailurePattern& pattern : failure.patterns) {
      if (are_compatible(pattern.symptom, failing.judgement.symptom) &&
          !features.contains(pattern.features))
        known.avoided.push_back(pattern.features);
    }
  }
  std::vector<Program> selected;
  if (known.avoided.empty()) return selected;
  std::vector<Program> candidates = generate_runnable_candidates(failing.program, policy_);
  for (auto candidate = candidates.rbegin();
       candidate != candidates.rend() && selected.size() < max_known_candidate_count; ++candidate) {
    if (!known.allows(get_features(*candidate))) selected.push_back(std::move(*candidate));
  }
  return selected;
}

std::vector<std::optional<Variant>> Reducer::find_variants(
    std::span<const FailingProgram* const> failing) const {
  std::vector<std::vector<Program>> groups;
  groups.reserve(failing.size());
  for (const FailingProgram* original : failing)
    groups.push_back(select_known_candidates(*original));
  std::vector<std::optional<Variant>> variants(failing.size());
  run_until_accepted(
      runner_, predecessors_, std::move(groups),
      [&](std::size_t index, const FailingProgram& candidate) {
        if (!have_similar_mismatch(*failing[index], candidate)) return false;
        const Judgement& original = failing[index]->judgement;
        // The variant is the known pattern with the features that the shrink step replaced.
        const FeatureSet replaced = original.features - candidate.judgement.features;
        for (std::size_t i = 0; i < known_failures_.size() && !replaced.empty(); ++i) {
          for (const FailurePattern& pattern : known_failures_[i].patterns) {
            if (!pattern.explains(candidate.judgement)) continue;
            variants[index] = {
                i, {(pattern.features & original.features) | replaced, original.symptom}};
            return true;
          }
        }
        return false;
      });
  return variants;
}

}  // namespace growcheck::programs
