#include "judge.hpp"

#include <array>
#include <map>
#include <utility>

#include <boost/algorithm/string/split.hpp>

#include "../../../util/ascii.hpp"
#include "../../../util/text.hpp"
#include "../failure.hpp"
#include "../ir/features.hpp"
#include "../ir/type_checker.hpp"
#include "../program_interface.hpp"

namespace growcheck::programs {
namespace {

using Guess = CapacityPath::Guess;

constexpr std::array guesses{Guess::heap, Guess::stack_buffer, Guess::exact};

/// The limit on interpreter steps, summed over all paths of one search.
constexpr int max_search_step_count = 1'000'000;

FeatureSet get_syntax_features(const Program& program) {
  FeatureSet features;
  features.add(Feature::local_slices, program.is_local);
  for (const Statement& statement : program.body)
    features |= programs::get_syntax_features(statement);
  // The set must not be empty, because the kind of a failure is one of its features.
  features.add(Feature::assignment, features.empty());
  return features;
}

struct PathSearch {
  ProgramStatus status = ProgramStatus::failed;
  CapacityPath path = {};  ///< A matching path, or the path with the longest matching prefix.
  ModelRun run{Machine()};
};

/// Searches for capacities under which `program` prints `words` and terminates with `termination`.
/// The search is best-first, by the number of matched words.
PathSearch search_paths(const Program& program, std::span<const std::string> words,
                        Termination termination) {
  PathSearch best;
  bool is_first = true;
  std::multimap<std::size_t, CapacityPath, std::greater<>> queue;
  for (const Guess guess : guesses) queue.emplace(SIZE_MAX, CapacityPath{guess});
  for (int step_count = 0; !queue.empty() && step_count < max_search_step_count;) {
    const CapacityPath path = std::move(queue.extract(queue.begin()).mapped());
    ModelRun run = run_model(program, Machine(path, words, true));
    const std::size_t word_count = run.machine.word_count;
    if (!run.mismatch && run.termination == termination && word_count == words.size())
      return {ProgramStatus::passed, path, std::move(run)};
    if (run.termination == Termination::unspecified) best.status = ProgramStatus::discarded;
    step_count += run.machine.step_count;
    // Inverting decisions of `Guess::heap` enumerates every path, so the other guesses are not
    // expanded.
    for (int i = path.inverted.empty() ? 0 : path.inverted.back() + 1;
         path.guess == Guess::heap && i < run.machine.memory.get_decision_count(); ++i)
      queue.emplace(word_count, path)->second.inverted.push_back(i);
    if (std::exchange(is_first, false) || word_count > best.run.machine.word_count)
      best = {best.status, path, std::move(run)};
  }
  if (!queue.empty()) best.status = ProgramStatus::inconclusive;
  return best;
}

Symptom classify_mismatch(const ModelRun& run, const ProgramResult& output,
                          bool is_output_exhausted) {
  if (output.is_fatal())
    return output.termination == Termination::timeout ? Symptom::timeout : Symptom::crash;
  if (!run.mismatch && run.termination == Termination::panicked &&
      (!is_output_exhausted || output.termination != run.termination))
    return Symptom::missing_panic;
  if (is_output_exhausted && output.termination == Termination::panicked)
    return Symptom::unexpected_panic;
  if (run.mismatch == Observation::length) return Symptom::wrong_length;
  return run.mismatch == Observation::capacity ? Symptom::wrong_capacity : Symptom::wrong_value;
}

/// Returns the narrowest of `features`, except for the kinds that name another symptom.
Feature select_kind(FeatureSet features, Symptom symptom) {
  // In a local program, appends usually only set up an optimiser bug, so use the essential
  // features.
  if (features.contains(Feature::local_slices) && !get_essential_features(features).empty())
    features = get_essential_features(features);
  if (symptom != Symptom::wrong_length) features = features - Feature::length;
  if (symptom != Symptom::wrong_value) features = features - Feature::contents;
  features.add(Feature::capacity, symptom == Symptom::wrong_capacity &&
                                      features.intersects({Feature::listed, Feature::spread}));
  return features.empty() ? Feature::assignment : features.get_narrowest();
}

ObservedGrowth describe_growth(const GrowthRecord& growth) {
  const Layout layout = get_layout(growth.element, 8);
  return {.element_size_64 = layout.size,
          .element_size_32 = get_layout(growth.element, 4).size,
          .has_pointers = layout.has_pointers,
          .len = growth.len,
          .cap = growth.cap,
          .add = growth.add,
          .is_spread = growth.is_spread,
          .may_use_stack_buffer = !growth.is_spread,
          .printed_capacity = growth.new_cap};
}

}  // namespace

ModelRun run_model(const Program& program, Machine machine) {
  ModelRun run{std::move(machine)};
  try {
    run.machine.run_function_body(program.body);
  } catch (const GoPanic&) {
    run.termination = Termination::panicked;
  } catch (const Unspecified&) {
    run.termination = Termination::unspecified;
  } catch (const OutputMismatch& mismatch) {
    run.mismatch = mismatch.observation;
  }
  return run;
}

std::optional<FeatureSet> validate_program(const Program& program) {
  if (!is_compilable(program)) return std::nullopt;
  // Which appends grow depends on the implementation, so this is the union over the guesses.
  FeatureSet features = get_syntax_features(program);
  std::vector<CapacityPath> paths{{Guess::heap}};
  for (std::size_t index = 0; index < paths.size(); ++index) {
    const ModelRun run = run_model(program, Machine(paths[index]));
    const Machine& machine = run.machine;
    if (run.termination == Termination::unspecified ||
        machine.open_append_count > max_open_append_count)
      return std::nullopt;
    features |= machine.memory.features;
    if (index > 0) continue;
    if (machine.memory.features.contains(Feature::growth))
      paths.insert(paths.end(), {{Guess::stack_buffer}, {Guess::exact}, {Guess::generous}});
    // The judge cannot refute an output if any path that fits it so far is unspecified.
    for (int i = 0; i < machine.memory.get_decision_count(); ++i)
      paths.push_back({Guess::heap, {i}});
  }
  return features;
}

FeatureSet get_features(const Program& program) {
  return validate_program(program).value_or(get_syntax_features(program));
}

std::vector<std::string> split_words(const ProgramResult& output) {
  std::vector<std::string> words;
  if (!output.lines.empty())
    boost::split(words, join(output.lines, " "), [](char character) { return character == ' '; });
  return words;
}

Judgement judge_program(const Program& program, const ProgramResult& output) {
  Judgement judgement{.status = ProgramStatus::failed, .features = get_syntax_features(program)};
  if (output.termination == Termination::compile_error) {
    judgement.symptom = Symptom::compile_error;
    judgement.kind = select_kind(judgement.features, judgement.symptom);
    return judgement;
  }
  const std::vector<std::string> words = split_words(output);
  const PathSearch search = search_paths(program, words, output.termination);
  const Machine& machine = search.run.machine;
  // A crash is a failure also where the output before it cannot be judged. So is a timeout, unless
  // the program goes on to more work than the model allows.
  if (!output.is_fatal()) judgement.status = search.status;
  if (output.termination == Termination::timeout &&
      search.run.termination == Termination::unspecified)
    judgement.status = ProgramStatus::inconclusive;
  judgement.append_count = static_cast<std::uint64_t>(machine.append_count);
  for (const GrowthRecord& growth : machine.growths)
    judgement.growths.push_back(describe_growth(growth));
  judgement.features |= machine.memory.features;
  if (judgement.status != ProgramStatus::failed) return judgement;

  const bool is_output_exhausted = machine.word_count == words.size();
  judgement.symptom = classify_mismatch(search.run, output, is_output_exhausted);
  if (search.run.mismatch && !is_output_exhausted) {
    const ModelRun whole = run_model(program, Machine(search.path, words));
    judgement.expected_value =
        parse_integer<std::int64_t>(split_words({whole.machine.lines}).at(machine.word_count))
            .value_or(0);
    judgement.actual_value = parse_integer<std::int64_t>(words[machine.word_count]).value_or(0);
  }
  // Remove the statements after the mismatch, unless they can affect optimisation or a crash may
  // have lost output.
  if (!program.is_local && !output.is_fatal() &&
      machine.started_statement_count < program.body.size()) {
    Program prefix = program;
    prefix.body.resize(machine.started_statement_count);
    if (!get_syntax_features(prefix).contains(Feature::defer) && validate_program(prefix))
      judgement.failing_prefix = std::move(prefix);
  }
  judgement.features = get_features(judgement.failing_prefix.value_or(program));
  // Almost any append reuses its array under some growth rule, so the kind is `room_reused` only if
  // the judged path reused an array.
  const FeatureSet unseen = FeatureSet(Feature::room_reused) - machine.memory.features;
  judgement.kind = select_kind(judgement.features - unseen, judgement.symptom);
  return judgement;
}

StandaloneProgram make_standalone(const Program& program, const ProgramResult& output,
                                  std::span<const Program> predecessors) {
  StandaloneProgram form{program};
  const std::vector<std::string> words = split_words(output);
  form.recovers =
      run_model(program, Machine(search_paths(program, words, output.termination).path, words))
          .termination == Termination::panicked;
  for (Program predecessor : predecessors) {
    const auto remove_output = [](auto& node) {
      std::erase_if(node.body, [](const Statement& statement) {
        return statement.is<Print>() || statement.is<Show>();
      });
    };
    remove_output(predecessor);
    visit_block(predecessor.body, remove_output);
    // Omit a predecessor that may panic, because it would terminate the process and falsely confirm
    // the failure.
    if (const auto features = validate_program(predecessor);
        features && !features->contains(Feature::panics))
      form.predecessors.push_back(std::move(predecessor));
  }
  return form;
}

std::optional<Reproducer> build_reproducer(const StandaloneProgram& standalone,
                                           const ProgramResult& output) {
  ProgramResult judged = output;
  if (standalone.recovers && !judged.is_fatal() && !judged.lines.empty()) {
    if (judged.lines.back() == "true") judged.termination = Termination::panicked;
    judged.lines.pop_back();
  }
  const std::vector<std::string> words = split_words(judged);
  const PathSearch search = search_paths(standalone.program, words, judged.termination);
  if (search.status != ProgramStatus::failed && !output.is_fatal()) return std::nullopt;

  ModelRun run = run_model(standalone.program, Machine(search.path, words));
  std::vector<std::string>& lines = run.machine.lines;
  for (const auto& [index, capacity] : run.machine.min_capacities) {
    if (is_all_digits(lines.at(index))) lines[index] = str_cat("at least ", capacity);
  }
  if (run.termination == Termination::unspecified) {
    lines.emplace_back("...");
  } else if (standalone.recovers) {
    lines.emplace_back(
        std::exchange(run.termination, Termination::returned) == Termination::panicked ? "true"
                                                                                       : "false");
  }
  return Reproducer{emit_standalone_source(standalone), format_output({lines, run.termination}),
                    format_output(output), output.is_fatal(), standalone};
}

}  // namespace growcheck::programs
