#include "operation_runner.hpp"

#include <map>

#include "../../util/text.hpp"
#include "../capacity/implementation.hpp"
#include "../programs/generator/weights.hpp"

namespace growcheck::operations {
namespace {

/// Returns the features of the probes with `opcode`. Such a probe may fail if any of these features
/// is excluded.
FeatureSet get_probe_features(Opcode opcode) {
  using enum Feature;
  switch (opcode) {
    case Opcode::make:
      return make;
    case Opcode::assign:
      return {assignment, nil_and_empty};
    case Opcode::append_values:
      return {listed, indexing, room_reused};
    case Opcode::append_slice:
      return spread;
    case Opcode::copy:
      return {copy, overlap};
    case Opcode::set:
    case Opcode::set_field:
      return indexing;
    case Opcode::reset:
    case Opcode::slice:
    case Opcode::show:
      break;
  }
  return {};
}

using programs::Program;
using programs::ProgramResult;
using programs::Termination;

Feature get_element_feature(ElementType type) {
  if (type == ElementType::integer) return Feature::ints;
  return type == ElementType::byte ? Feature::bytes : Feature::structs;
}

constexpr auto operation_weights = [] {
  using enum programs::Production;
  return std::to_array<std::pair<programs::Production, int>>({{int_element, 40},
                                                              {byte_element, 25},
                                                              {struct_element, 35},
                                                              {slice_variable, 1},
                                                              {declare, 50},
                                                              {declare_long, 6},
                                                              {update, 90},
                                                              {assign, 50},
                                                              {store, 60},
                                                              {copy, 45},
                                                              {lvalue, 30},
                                                              {constant, 6},
                                                              {make, 25},
                                                              {reslice, 70},
                                                              {append_values, 50},
                                                              {append_spread, 45},
                                                              {append_in_place, 25},
                                                              {integer_constant, 1}});
}();

/// The shape of operation programs. Compared with Go programs, they have more statements, invalid
/// bounds and element operands, and less nesting.
constexpr programs::Shape operation_shape{false,
                                          &programs::ProductionInfo::watched_weight,
                                          {.focus = 70,
                                           .global = 0,
                                           .second_element = 0,
                                           .named_slice = 0,
                                           .other_integer = 0,
                                           .invalid_bound = 3,
                                           .keep_panic = 50,
                                           .keep_no_op = 25,
                                           .three_index = 25,
                                           .beyond_length = 35,
                                           .compound_base = 40,
                                           .constant_value = 70,
                                           .max_depth = 2,
                                           .min_statement_count = 4,
                                           .max_statement_count = 9,
                                           .hides_capacities = 25},
                                          operation_weights};

}  // namespace

FeatureSet get_inexpressible_features() {
  using enum Feature;
  FeatureSet all;
  for (const FeatureInfo& row : feature_table) all.add(row.feature);
  return all -
         FeatureSet{arithmetic,     assignment,      bytes,       contents,      copy,
                    growth,         growth_detaches, indexing,    ints,          length,
                    listed,         long_slices,     make,        nil_and_empty, nothing_to_add,
                    operands_first, overlap,         panics,      room_reused,   slicing,
                    spare_room,     spread,          spread_make, structs,       three_index};
}

OperationRunner::OperationRunner(Backend& backend, FeatureSet excluded)
    : backend_(backend), excluded_(excluded) {
  std::map<std::string_view, std::vector<std::string>> skipping_types;
  std::size_t type_count = 0;
  for (const auto& [type, type_name] : element_type_names) {
    auto& disabled = disabled_.at(static_cast<std::size_t>(type));
    // Showing the unused capacity needs `slice`, although the program has no slice expression.
    if (excluded.contains(Feature::slicing)) disabled = {"slice", "slice with MAX"};
    // Whether `s[:cap(s)]` has unused elements depends on the library's capacities.
    if (excluded.contains(Feature::spare_room)) disabled.insert(capacity_bound);
    if (excluded.contains(Feature::three_index)) disabled.insert("slice with MAX");
    if (type != ElementType::structure) disabled.insert("set-field");
    const Operations setup{make_reset(type)};
    if (excluded.contains(get_element_feature(type)) || run_probe(setup)) {
      if (!excluded.contains(get_element_feature(type)))
        skipped_.push_back(str_cat("reset ", type_name));
      skipped_features_.add(get_element_feature(type));
      disabled.insert("reset");
      continue;
    }
    ++type_count;
    for (const std::string_view form : find_skipped_forms(setup, disabled)) {
      disabled.insert(form);
      skipping_types[form].emplace_back(type_name);
    }
  }
  if (type_count == 0) throw InfrastructureError("every element type is skipped or excluded");
  for (const auto& [form, types] : skipping_types)
    skipped_.push_back(
        str_cat(form, types.size() == type_count ? "" : " on " + join(types, " and ")));
}

std::vector<std::string_view> OperationRunner::find_skipped_forms(
    Operations setup, const std::set<std::string_view>& disabled) {
  // `probes` has one request of each form. `make` and the first `append-values` also make variable
  // 0 non-empty for the later probes.
  static const Operations probes = parse_operations(
      "reset int\nmake 0 2 4\nappend-values 0 0 1\nappend-values 1 0 0[0]\nappend-slice 1 1 0\n"
      "assign 1 0\nassign 1 nil\nslice 1 0 0 1\nslice 1 0 0 1 1\ncopy 1 0\n"
      "set 0 0 1\nset 0 0 0[0]\nset-field 0 0 1\nshow 0\n");
  std::vector<std::string_view> forms;
  for (const Operation& probe : std::span(probes).subspan(1)) {
    if (disabled.contains(get_form_name(probe))) continue;
    setup.push_back(probe);
    const bool skips = run_probe(setup);
    if (skips || &probe > &probes[2]) setup.pop_back();
    if (!skips) continue;
    if (probe.opcode == Opcode::show)
      throw InfrastructureError("the library skips `show`, so no result can be checked");
    forms.push_back(get_form_name(probe));
  }
  return forms;
}

bool OperationRunner::run_probe(const Operations& operations) {
  const ProgramResult result = backend_.run(operations);
  if (!result.is_fatal() && !is_panic(result.lines.back())) return result.lines.back() == "skip";
  if (excluded_.intersects(get_probe_features(operations.back().opcode))) return false;
  std::vector<std::string> requests;
  std::ranges::transform(operations, std::back_inserter(requests), quote_operation);
  probe_failure_ = probe_failure_.value_or(
      str_cat(result.is_fatal() ? result.cause : "the library panicked", " on the valid requests ",
              join(requests, ", "), ", and no generated program reproduced that"));
  return false;
}

void OperationRunner::restrict_policy(programs::GeneratorPolicy& policy) const {
  policy.unsupported = get_inexpressible_features() | skipped_features_;
  policy.allows_several_types = false;
  policy.distinguishes_symptoms = true;
  policy.shape = &operation_shape;
  policy.is_runnable = [disabled = disabled_](const programs::Block& body) {
    return is_lowerable(body, disabled);
  };
}

std::vector<ProgramResult> OperationRunner::run_programs(std::span<const Program> programs,
                                                         std::vector<Transcript>& transcripts) {
  constexpr int max_pass_count = 40;
  std::vector<ProgramResult> results(programs.size());
  transcripts.assign(programs.size(), {});
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < programs.size(); ++i) {
    // A program may not be lowerable, because `reduce_trigger` does not apply the generator policy.
    if (is_lowerable(programs[i].body, disabled_)) pending.push_back(i);
  }
  for (int pass = 0; !pending.empty(); ++pass) {
    Operations batch;
    std::erase_if(pending, [&](std::size_t i) {
      LoweredProgram lowered = lower_program(programs[i].body, transcripts[i]);
      results[i] = std::move(lowered.output);
      transcripts[i] = {std::move(lowered.operations)};
      if (!lowered.is_complete)
        std::ranges::copy(transcripts[i].operations, std::back_inserter(batch));
      return lowered.is_complete;
    });
    if (pending.empty()) break;
    if (pass == max_pass_count) {
      results.resize(pending.front() + 1);
      results.back() = {
          {}, Termination::transport_error, "its lengths or capacities differ on every rerun"};
      break;
    }
    ProgramResult responses = backend_.run(batch);
    operation_count_ += responses.lines.size();
    if (const auto skip = std::ranges::find(responses.lines, "skip");
        skip != responses.lines.end()) {
      throw InfrastructureError(str_cat(
          "the library skipped ",
          quote_operation(batch[static_cast<std::size_t>(skip - responses.lines.begin())]),
          ", but not another request of that form: it must skip a form every time or never"));
    }
    auto line = std::make_move_iterator(responses.lines.begin());
    for (std::size_t k = 0; k < pending.size(); ++k) {
      Transcript& transcript = transcripts[pending[k]];
      const auto count =
          std::min(std::ssize(transcript.operations), responses.lines.end() - line.base());
      transcript.responses.assign(line, line + count);
      line += count;
      if (count == std::ssize(transcript.operations)) continue;
      results.resize(pending[k] + 1);
      results.back() = {lower_program(programs[pending[k]].body, transcript).output.lines,
                        responses.termination, responses.cause};
      pending.resize(k);
    }
  }
  return results;
}

std::vector<ProgramResult> OperationRunner::run(std::span<const Program> programs) {
  constexpr std::size_t max_batch_size = 128;
  std::vector<Transcript> transcripts;
  return run_programs(programs.first(std::min(programs.size(), max_batch_size)), transcripts);
}

ProgramResult OperationRunner::run_alone(const programs::StandaloneProgram& standalone) {
  backend_.finish();
  std::vector<Program> programs = standalone.predecessors;
  programs.push_back(standalone.program);
  std::vector<Transcript> transcripts;
  ProgramResult result = run_programs(programs, transcripts).back();
  if (standalone.recovers && !result.is_fatal()) {
    const bool has_panicked =
        std::exchange(result.termination, Termination::returned) == Termination::panicked;
    result.lines.emplace_back(has_panicked ? "true" : "false");
  }
  return result;
}

Operations OperationRunner::get_operations(const programs::StandaloneProgram& standalone) {
  std::vector<Program> programs = standalone.predecessors;
  programs.push_back(standalone.program);
  std::vector<Transcript> transcripts;
  run_programs(programs, transcripts);
  Operations operations;
  for (const Transcript& transcript : transcripts)
    std::ranges::copy(transcript.operations, std::back_inserter(operations));
  return operations;
}

}  // namespace growcheck::operations
