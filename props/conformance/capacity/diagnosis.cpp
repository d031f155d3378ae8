#include "diagnosis.hpp"

#include <algorithm>
#include <cstdlib>

#include "../../util/target_names.hpp"
#include "../../util/text.hpp"

namespace growcheck {
namespace {

constexpr std::size_t max_stored_results = 200'000;
constexpr std::size_t max_mutation_count = 3;
constexpr std::size_t max_hypothesis_count = 8;

}  // namespace

void Diagnosis::record_result(const Question& question, const ActualResult& actual) {
  if (hypotheses_) {
    std::erase_if(*hypotheses_,
                  [&](const Hypothesis& s) { return !s.model.predicts_result(question, actual); });
    return;
  }
  results_.reserve(max_stored_results);  // Reallocation would raise peak memory.
  // A result beyond int64 is stored as -1, which no mutated model predicts either.
  results_.emplace_back(
      question, actual.invalid_text.empty() ? actual.answer : Answer{Outcome::capacity, -1});
  if (results_.size() == max_stored_results) search_hypotheses();
}

/// Returns one target for each distinct set of heap rules, nearest to `target_` first.
std::vector<Target> Diagnosis::get_base_targets() const {
  std::vector<Target> bases;
  const Port& expected_port = get_port(target_.arch);
  for (const auto& [last, arch] : get_distinct_targets()) {
    const bool has_same_limits = get_port(arch).word_bits == expected_port.word_bits &&
                                 get_port(arch).limit == expected_port.limit;
    const Release nearest = std::clamp(target_.release, get_era(last).first, last);
    bases.push_back(
        {nearest, has_same_limits && nearest >= expected_port.since ? expected_port.arch : arch});
  }
  std::stable_sort(bases.begin(), bases.end(), [&](Target a, Target b) {
    const auto get_distance = [&](Target t) {
      return std::pair(t.arch != target_.arch, std::abs(t.release.minor - target_.release.minor));
    };
    return get_distance(a) < get_distance(b);
  });
  std::vector<Target> distinct;
  for (const Target base : bases) {
    const auto has_same_rules = [&](Target t) {
      return rules_of(t).get_heap_rules() == rules_of(base).get_heap_rules();
    };
    if (std::ranges::none_of(distinct, has_same_rules)) distinct.push_back(base);
  }
  return distinct;
}

bool Diagnosis::predicts_all_results(const MutatedModel& model) {
  const auto refutation = std::find_if_not(
      results_.begin(), results_.end(),
      [&](const auto& result) { return model.predicts_result(result.first, {result.second}); });
  if (refutation == results_.end()) return true;
  // Move-to-front: a result that refutes one hypothesis tends to refute the next.
  const auto destination = std::min(refutation, results_.begin() + refuting_count_);
  if (destination == results_.begin() + refuting_count_) ++refuting_count_;
  std::iter_swap(destination, refutation);
  std::rotate(results_.begin(), destination, destination + 1);
  return false;
}

MismatchSummary Diagnosis::summarize_mismatches() const {
  const MutatedModel plain{rules_of(target_)};
  MismatchSummary summary;
  for (const auto& [q, answer] : results_) {
    if (find_validation_error(q, plain.rules.word_bits) || plain.predicts_result(q, {answer}))
      continue;
    if (summary.min_cap == 0 || (q.cap > 0 && q.cap < summary.min_cap)) summary.min_cap = q.cap;
    const Growth gc = append(plain.rules, q);
    const bool has_header = gc.block.rounding == Rounding::size_class_with_header;
    if ((gc.block.rounding != Rounding::size_class && !has_header) || answer.cap < 0 ||
        answer.cap > largest_size_class) {
      continue;
    }
    const auto get_bytes = [&, size = q.size](std::int64_t count) {
      return static_cast<int>(count * size) + (has_header ? malloc_header_size : 0);
    };
    const int request = get_bytes(gc.formula.want);
    summary.max_request_bytes = std::max(summary.max_request_bytes, request);
    // Large elements fill a block only in part, so the largest result gives the block size.
    if (summary.min_request_bytes == 0 ||
        std::pair(request, -get_bytes(answer.cap)) <
            std::pair(summary.min_request_bytes, -summary.actual_block_bytes)) {
      summary.min_request_bytes = request;
      summary.actual_block_bytes = get_bytes(answer.cap);
    }
  }
  return summary;
}

void Diagnosis::search_hypotheses() {
  mutations_ = generate_mutations(rules_of(target_), summarize_mismatches());
  hypotheses_.emplace();

  Combinations combinations{{}};
  for (std::size_t count = 0; count <= max_mutation_count && hypotheses_->empty(); ++count) {
    for (const Target base : get_base_targets()) {
      const MutatedModel unchanged{rules_of(base)};
      for (const auto& combination : combinations) {
        MutatedModel model = unchanged;
        for (const std::size_t index : combination) mutations_[index].apply(model);
        if (hypotheses_->size() < max_hypothesis_count && predicts_all_results(model)) {
          hypotheses_->push_back({base, combination, model});
        }
      }
    }
    if (count < max_mutation_count) combinations = extend_combinations(combinations);
  }
  results_ = decltype(results_)();
}

/// Extends each of `combinations` by each later mutation that changes a different part.
Diagnosis::Combinations Diagnosis::extend_combinations(const Combinations& combinations) const {
  Combinations longer;
  for (const auto& combination : combinations) {
    for (std::size_t next = combination.empty() ? 0 : combination.back() + 1;
         next < mutations_.size(); ++next) {
      // Point mutations are last in the list, and combine with at most one structural mutation.
      if (mutations_[next].is_point_mutation && !combination.empty() &&
          (combination.size() > 1 || mutations_[combination[0]].is_point_mutation)) {
        break;
      }
      if (std::none_of(combination.begin(), combination.end(), [&](std::size_t index) {
            return mutations_[index].part == mutations_[next].part;
          })) {
        longer.push_back(combination);
        longer.back().push_back(next);
      }
    }
  }
  return longer;
}

std::optional<std::string> Diagnosis::describe_best_hypothesis() {
  if (!hypotheses_) search_hypotheses();
  if (hypotheses_->empty()) return std::nullopt;
  const Hypothesis& best = hypotheses_->front();

  std::vector<std::string> changes;
  changes.reserve(best.mutation_indices.size());
  for (const std::size_t index : best.mutation_indices)
    changes.push_back(mutations_[index].description);
  // A difference between the base and the expected target is omitted if a mutation reverts it.
  const auto remaining = describe_differences(rules_of(target_), best.model.rules);
  auto base_differences = describe_differences(rules_of(target_), rules_of(best.base));
  std::erase_if(base_differences, [&](const std::string& difference) {
    return std::ranges::count(remaining, difference) == 0;
  });
  return str_cat("behaves like ", to_string(best.base.release),
                 best.base.arch == target_.arch ? "" : " on " + to_string(best.base.arch),
                 changes.empty() ? "" : " ", join(changes, " and "),
                 base_differences.empty() || !has_expected_target_
                     ? ""
                     : str_cat(" (unlike ", to_string(target_), ", it has ",
                               join(base_differences, " and "), ')'));
}

}  // namespace growcheck
