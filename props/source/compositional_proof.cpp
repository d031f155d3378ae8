#include "compositional_proof.hpp"

namespace growcheck::source {

CompositionalProof::CompositionalProof(const Source& source, Target release, Deadline deadline,
                                       Wide size_limit)
    : source_(source), release_{release} {
  if (!source.get_split() || size_limit == 0) return;
  for (const bool pointers : {false, true}) {
    const Exploration found = prove_claim(
        1, [&](const Inputs& in) { return check_rounding_equivalence(in[0], pointers); }, deadline);
    path_count_ += found.path_count;
    is_rounding_equivalent_.at(pointers ? 1 : 0) = found.is_proved();
  }
  // A counterexample need not be minimal, so the sizes below it are proved again.
  size_limit_ = size_limit;
  for (int attempts = 3; size_limit_ > 0; --attempts) {
    const Exploration found = prove_claim(
        append_input_count + 2, [&](const Inputs& in) { return check_suffix_equivalence(in); },
        deadline);
    path_count_ += found.path_count;
    if (found.is_proved()) return;
    size_limit_ = found.failure && attempts > 1 ? found.failure->front() : 0;
  }
}

AppendResult CompositionalProof::append(AppendInput& input) const {
  if (input.size < size_limit_ && needs_growth(input)) {
    AppendResult early_result;
    const std::optional<Value> want = source_.run_prefix(input, early_result);
    if (!want) return early_result;
    if (is_in_suffix_domain(input, *want)) return run_equivalent_suffix(input, *want);
  }
  return source_.append(input, release_.target);
}

bool CompositionalProof::is_formula_equivalent(AppendInput& input) const {
  const Value needed = source_.get_new_length(input);
  if (input.size == 0 || needed <= input.cap) return false;
  AppendResult early_result;
  std::optional<Value> want;
  if (!source_.is_runtime()) {
    want = source_.run_formula(input.len, input.cap, needed, input.size);
  } else if (input.size < size_limit_ && is_rounding_equivalent_.at(input.pointers ? 1 : 0)) {
    want = source_.run_prefix(input, early_result);
  }
  return want && is_in_suffix_domain(input, *want) &&
         *want ==
             release_.compute_formula(input.len.get_term(), input.cap.get_term(), needed.get_term())
                 .want;
}

AppendResult CompositionalProof::run_equivalent_suffix(const AppendInput& input,
                                                       const Value& want) const {
  if (is_rounding_equivalent_.at(input.pointers ? 1 : 0))
    return run_model_suffix(release_.target, input, want);
  return run_model_suffix(release_.target, input, want, [&](const Value& bytes, bool pointers) {
    return source_.run_roundupsize(bytes, pointers);
  });
}

Value CompositionalProof::round_with_model(const Value& bytes, bool pointers) const {
  if (!bytes.is_concrete()) return release_.round_bytes(bytes.get_term(), pointers).bytes;
  return release_.round_bytes(static_cast<std::uint64_t>(bytes.get_concrete()), pointers).bytes;
}

CaseResult CompositionalProof::check_rounding_equivalence(const Value& bytes, bool pointers) const {
  if (bytes > release_.rules.get_max_uint()) return CaseResult::discarded;
  const Value actual = source_.run_roundupsize(bytes, pointers);
  return holds_if(bytes == 0 || actual == round_with_model(bytes, pointers));
}

bool CompositionalProof::is_in_suffix_domain(const AppendInput& input, const Value& want) const {
  const Value needed = source_.get_new_length(input);
  if (needed < 0) return true;
  return want >= needed &&
         (release_.rules.checks_overflow || want * input.size <= release_.rules.get_max_uint());
}

CaseResult CompositionalProof::check_suffix_equivalence(const Inputs& in) const {
  const Rules& rules = release_.rules;
  const Value& unconstrained_bytes = in[append_input_count + 1];
  if (in[0] >= size_limit_ || in[append_input_count] > rules.get_max_uint() ||
      unconstrained_bytes > rules.get_max_uint()) {
    return CaseResult::discarded;
  }
  const Value want = in[append_input_count] - rules.get_max_int() - 1;
  std::optional<AppendInput> input = decode_input(in, release_.target, source_.reads_pointers());
  if (!input || !needs_growth(*input)) return CaseResult::discarded;
  source_.concretize_tabulated_size(*input);
  if (!is_in_suffix_domain(*input, want)) return CaseResult::discarded;

  // After an overflow, growslice must panic for any result of roundupsize. Leaving the result of
  // one call unconstrained gives one path instead of five.
  bool is_first_call = true;
  const auto round_bytes = [&](const Value& size, const Value& bytes, bool pointers) {
    if (std::exchange(is_first_call, false) &&
        (source_.get_new_length(*input) < 0 || want * size > rules.get_max_uint())) {
      return unconstrained_bytes;
    }
    if (!is_rounding_equivalent_.at(pointers ? 1 : 0))
      return source_.run_roundupsize(bytes, pointers);
    return bytes == 0 ? source_.run_roundupsize(0, pointers) : round_with_model(bytes, pointers);
  };
  const AppendResult actual = source_.run_suffix(*input, want, round_bytes);
  return holds_if(actual == run_equivalent_suffix(*input, want));
}

}  // namespace growcheck::source
