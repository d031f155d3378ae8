#include "source_rule.hpp"

#include <algorithm>
#include <future>
#include <memory>

#include "../property/number.hpp"
#include "compositional_proof.hpp"
#include "equivalence.hpp"

namespace growcheck::source {
namespace {

template <class Int, class Uint, class ToNumber>
StepOverrides<Int, Uint> make_steps(const std::shared_ptr<const Source>& source,
                                    ToNumber convert_to_number,
                                    const std::function<AppendResult(AppendInput&)>& append) {
  StepOverrides<Int, Uint> steps;
  steps.formula = [=](Int len, Int cap, Int needed, Uint size) {
    if (source->is_size_read_by_formula() && size == 0) throw_absent("size");
    return static_cast<Int>(convert_to_number(source->run_formula(len, cap, needed, size)));
  };
  if (!source->is_runtime()) return steps;
  steps.round = [=](Uint bytes, bool pointers) {
    return static_cast<Uint>(convert_to_number(source->run_roundupsize(bytes, pointers)));
  };
  steps.append = [=](Uint size, bool pointers, Int len, Int cap, Int add) {
    AppendInput input{size, pointers, len, cap, add};
    const AppendResult result = append(input);
    return BasicAnswer<Int>{result.outcome, static_cast<Int>(convert_to_number(result.cap))};
  };
  return steps;
}

/// Returns whether growslice gives `roundupsize(want * size) / size` or a panic for every element
/// type, whatever roundupsize and the formula return.
bool prove_suffix_uniform(const Source& source, Target release) {
  const Rules rules = rules_of(release);
  const Claim claim = [&](const Inputs& in) {
    const Value& want = in[append_input_count];
    const Value& rounded = in[append_input_count + 1];
    std::optional<AppendInput> input = decode_input(in, release, source.reads_pointers());
    if (!input || input->size == 0 || !needs_growth(*input) || want < input->len + input->add ||
        rounded > rules.get_max_int())
      return CaseResult::discarded;
    source.concretize_tabulated_size(*input);
    if (rounded < want * input->size) return CaseResult::discarded;
    bool has_rounded = false;
    const auto round_bytes = [&](const Value& size, const Value& bytes, bool /*pointers*/) {
      if (bytes != want * size) throw Undefined("roundupsize is called with another size");
      has_rounded = true;
      return rounded;
    };
    const AppendResult result = source.run_suffix(*input, want, round_bytes);
    return holds_if(result.outcome == Outcome::panic ||
                    (has_rounded && result.cap == rounded / input->size));
  };
  const Exploration found =
      prove_claim(append_input_count + 2, claim, Deadline(proof_timeout_seconds));
  return found.path_count > 0 && found.is_proved();
}

bool may_bypass_formula(const Source& source, Target release) {
  const std::optional<FormulaSplit>& split = source.get_split();
  return !split || split->formula_reads_pointers ||
         (can_prove() && !prove_suffix_uniform(source, release));
}

/// Returns a thread-safe function that runs `compute` on its first call.
std::function<bool()> memoize_result(std::function<bool()> compute) {
  return [result = std::async(std::launch::deferred, std::move(compute)).share()] {
    return result.get();
  };
}

}  // namespace

Rule create_source_rule(const std::filesystem::path& path, Target release, bool for_proofs,
                        const std::string& goos) {
  const auto source = std::make_shared<const Source>(path, release.arch, goos);
  source->require_separable_steps();
  Rule rule{.target = release, .name = "source"};
  rule.concrete_steps = make_steps<std::int64_t, std::uint64_t>(
      source, [](const Value& x) { return x.get_concrete(); },
      [=](AppendInput& input) { return source->append(input, release); });
  if (source->is_runtime()) {
    rule.formula_may_be_incomplete =
        memoize_result([=] { return may_bypass_formula(*source, release); });
    rule.buffers_may_differ = memoize_result(
        [=] { return can_prove() && !prove_auxiliary_entry_points(*source, release); });
  }
  if (!for_proofs) return rule;
  const auto composition = std::make_shared<const CompositionalProof>(
      *source, source->get_nearest_release(release), Deadline(proof_timeout_seconds));
  rule.symbolic_steps = make_steps<Term, Term>(
      source, [](const Value& x) { return x.get_term(); },
      [=](AppendInput& input) { return composition->append(input); });
  return rule;
}

std::vector<Rule> create_source_rules(const std::vector<std::string>& paths, Target release,
                                      bool for_proofs, const std::string& goos) {
  const auto get_file_name = [](const std::filesystem::path& path) {
    return (path.has_filename() ? path : path.parent_path()).filename().string();
  };
  std::vector<Rule> rules;
  for (const std::string& path : paths) {
    if (std::ranges::count(paths, path) > 1)
      throw std::invalid_argument("--source repeats " + path);
    rules.push_back(create_source_rule(path, release, for_proofs, goos));
    const std::string name = get_file_name(path);
    const bool is_unique = !name.empty() && std::ranges::count(paths, name, get_file_name) == 1;
    if (paths.size() > 1) rules.back().name = is_unique ? name : path;
  }
  return rules;
}

}  // namespace growcheck::source
