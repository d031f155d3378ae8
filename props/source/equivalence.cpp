#include "equivalence.hpp"

#include <set>

#include "../conformance/capacity/test_cases.hpp"
#include "../util/text.hpp"
#include "compositional_proof.hpp"

namespace growcheck::source {
namespace {

constexpr int shrink_timeout_seconds = 10;

std::string format_result(const AppendResult& result) {
  return result.outcome == Outcome::panic ? "panic " + result.panic
                                          : str_cat(result.cap.get_int64());
}

/// Searches for the smallest input on which one entry point differs from the release.
class DifferenceSearch {
 public:
  DifferenceSearch(const Source& source, Target release, const EntryPoint& entry_point)
      : result{source.is_runtime() ? entry_point.name : "nextslicecap"},
        source_(source),
        release_(release),
        entry_point_(entry_point) {}

  /// Runs sampled inputs concretely. After a difference, the solver searches only smaller inputs.
  void sample_inputs() {
    const Deadline deadline(shrink_timeout_seconds);
    for_each_test_case(rules_of(release_), {.overflow = true, .cases = 3000, .brief = true},
                       [&](const Question& q) {
                         if (!deadline.has_expired())
                           confirm_difference({q.size, q.pointers, q.cap, q.len, q.add});
                       });
  }

  /// Searches symbolically over the element sizes from `low` to `high`. A short range is
  /// enumerated, which keeps products linear.
  void prove_sizes(Wide low, Wide high, const CompositionalProof* composition) {
    high = std::min(high, get_max_size());
    if (low > high) return;
    const Claim is_equal = [&](Inputs in) {
      if (in[0] < low || in[0] > high) return CaseResult::discarded;
      if (high - low <= max_enumerated_size) in[0] = concretize_value(in[0], low, high);
      if (result.difference && !(in < smallest_)) return CaseResult::discarded;
      std::optional<AppendInput> input = decode_accepted_input(in);
      return input ? compare_results(*input, input->add.is_concrete() ? nullptr : composition)
                   : CaseResult::discarded;
    };
    if (explore_claim(is_equal)) return;
    // The proof has failed, but the paths that can be executed may contain a difference.
    explore_claim([&](const Inputs& in) {
      try {
        return is_equal(in);
      } catch (const std::logic_error&) {
        return CaseResult::discarded;
      }
    });
  }

  /// Returns whether the entry point is proved correct for every result of growslice, which a stub
  /// replaces. A failure may be spurious, because the stub's result is unconstrained.
  bool prove_with_growslice_stub() {
    const Exploration found = prove_claim(
        append_input_count + 1,
        [&](const Inputs& in) {
          const Rules rules = rules_of(release_);
          std::optional<AppendInput> input = decode_accepted_input(in);
          if (!input || in.back() > rules.get_max_uint()) return CaseResult::discarded;
          const Value stub_cap = in.back() - rules.get_max_int() - 1;
          bool has_delegated = false;
          const AppendResult actual =
              source_.call_entry_point(entry_point_, *input, [&](std::span<const Value> arguments) {
                const Value needed = source_.get_new_length(*input);
                if (!std::ranges::equal(arguments.subspan(1, 3),
                                        std::array{needed, input->cap, input->add})) {
                  throw Undefined("growslice is called with other arguments");
                }
                has_delegated = true;
                return std::vector{stub_cap * input->size, needed, stub_cap};
              });
          if (has_delegated != entry_point_.delegates_to_growslice(*input))
            return CaseResult::fails;
          return holds_if(actual == (has_delegated
                                         ? AppendResult{.cap = stub_cap}
                                         : entry_point_.get_expected_result(*input, release_)));
        },
        get_deadline());
    result.path_count += found.path_count;
    return found.path_count > 0 && found.is_proved();
  }

  /// Returns the largest element size that could still give the smallest difference.
  Wide get_max_size() const {
    return result.difference ? smallest_[0].get_concrete() : Wide{1} << 64;
  }
  Deadline get_deadline() const {
    return Deadline(result.is_proved() ? proof_timeout_seconds : shrink_timeout_seconds);
  }

  EquivalenceResult result;

 private:
  std::optional<AppendInput> decode_accepted_input(const Inputs& in) const {
    const bool is_move = entry_point_.name.starts_with("move");
    std::optional<AppendInput> input =
        decode_input(in, release_, is_move || source_.reads_pointers());
    return input && entry_point_.accepts_input(*input, rules_of(release_)) ? input : std::nullopt;
  }

  AppendResult run_source(AppendInput& input) const {
    return source_.is_runtime() ? source_.call_entry_point(entry_point_, input)
                                : source_.append(input, release_);
  }

  CaseResult compare_results(AppendInput& input, const CompositionalProof* composition) const {
    if (!rules_of(release_).checks_overflow &&
        entry_point_.get_expected_result(input, release_).outcome == Outcome::undefined) {
      return CaseResult::discarded;
    }
    if (composition != nullptr && composition->is_formula_equivalent(input))
      return CaseResult::holds;
    const AppendResult actual =
        composition != nullptr ? composition->append(input) : run_source(input);
    return holds_if(actual == entry_point_.get_expected_result(input, release_));
  }

  void record_incomplete(const std::string& reason) {
    if (!result.incomplete_reason) result.incomplete_reason = reason;
  }

  /// Returns false if a path could not be executed to its end.
  bool explore_claim(const Claim& claim) {
    const Exploration found = prove_claim(append_input_count, claim, get_deadline());
    result.path_count += found.path_count;
    if (found.exception) record_incomplete(*found.exception);
    if (found.completion != Completion::complete) record_incomplete(found.incomplete_reason);
    if (found.failure && !confirm_difference({found.failure->begin(), found.failure->end()})) {
      record_incomplete(
          "spurious counterexample: the solver's input gives equal results in concrete execution");
    }
    return !found.exception;
  }

  /// Executes the whole source on `in`, and returns whether that recorded a smaller difference.
  bool confirm_difference(const Inputs& in) {
    if (result.difference && !(in < smallest_)) return false;
    std::optional<AppendInput> input = decode_accepted_input(in);
    if (!input) return false;
    const AppendResult expected = entry_point_.get_expected_result(*input, release_);
    if (expected.outcome == Outcome::undefined) return false;
    std::string actual;
    try {
      const AppendResult source_result = run_source(*input);
      if (source_result == expected) return false;
      actual = format_result(source_result);
    } catch (const Undefined& fault) {
      actual = fault.what();
    } catch (const ResourceLimitExceeded& limit) {
      record_incomplete(limit.what());
      return false;
    }
    result.difference = {{input->size.get_int64(), input->pointers, input->len.get_int64(),
                          input->cap.get_int64(), input->add.get_int64()},
                         format_result(expected),
                         actual};
    smallest_ = in;
    return true;
  }

  const Source& source_;
  Target release_;
  EntryPoint entry_point_;
  Inputs smallest_;  ///< The inputs of `result.difference`.
};

EquivalenceResult check_entry_point(const Source& source, Target release,
                                    const EntryPoint& entry_point, bool minimize) {
  DifferenceSearch search(source, release, entry_point);
  const bool is_growslice = entry_point.driver == 0;
  if (!is_growslice && search.prove_with_growslice_stub()) return search.result;
  search.sample_inputs();
  if (search.result.difference && !minimize) return search.result;
  // Most differences appear at size 1, where a compositional proof costs more than it saves.
  search.prove_sizes(0, 1, nullptr);
  const Wide max_size = search.get_max_size();
  if (max_size <= 1) return search.result;

  const CompositionalProof composition(source, release, search.get_deadline(),
                                       is_growslice ? max_size + 1 : 0);
  search.result.path_count += composition.get_path_count();
  // Two element sizes get a proof of their own: `max_size`, which is that of a known difference,
  // and `limit`, which is the first size that `composition` does not cover.
  const Wide limit = composition.get_size_limit();
  Wide low = 2;
  for (const Wide high :
       std::set<Wide>{max_enumerated_size, limit - 1, limit, max_size - 1, max_size}) {
    search.prove_sizes(low, high, is_growslice ? &composition : nullptr);
    low = std::max(low, high + 1);
  }
  return search.result;
}

}  // namespace

std::vector<EquivalenceResult> check_equivalence(const Source& source, Target release,
                                                 bool minimize) {
  std::vector<EquivalenceResult> results;
  for (const EntryPoint& entry_point :
       source.is_runtime() ? source.get_entry_points() : std::vector<EntryPoint>(1)) {
    results.push_back(check_entry_point(source, release, entry_point, minimize));
    if (results.back().difference) break;
  }
  return results;
}

bool prove_auxiliary_entry_points(const Source& source, Target release) {
  return std::ranges::all_of(source.get_entry_points(), [&](const EntryPoint& entry_point) {
    return entry_point.driver == 0 ||
           DifferenceSearch(source, release, entry_point).prove_with_growslice_stub();
  });
}

}  // namespace growcheck::source
