#include "reproducer.hpp"

#include <growcheck/model/slice.hpp>

#include "../../util/text.hpp"
#include "traits_backend.hpp"

namespace growcheck::operations {
namespace {

/// The model's slices, which grow to `next_capacity`. One `Element` models every ElementType.
struct ModelTraits {
  struct Element {
    std::int64_t x = 0;
  };
  using Slice = growcheck::Slice<Element>;

  static Slice make(std::int64_t len, std::int64_t cap) {
    return Slice::make_zeroed(std::max<std::int64_t>(cap, 0)).slice(0, len, cap);
  }
  static Slice slice(const Slice& s, std::int64_t low, std::int64_t high) {
    return s.slice(low, high);
  }
  static Slice slice(const Slice& s, std::int64_t low, std::int64_t high, std::int64_t max) {
    return s.slice(low, high, max);
  }
  Slice append_slice(const Slice& s, const Slice& t) const {
    return append_with_cap(s, t, std::max(next_capacity, s.len() + t.len()));
  }
  Slice append_values(const Slice& s, const AppendedValues<Element>& values) const {
    return append_slice(s, Slice({values.begin(), values.end()}));
  }
  static std::int64_t copy(const Slice& d, const Slice& s) { return growcheck::copy(d, s); }
  static Element& at(const Slice& s, std::int64_t index) { return s[index]; }
  static std::int64_t len(const Slice& s) { return s.len(); }
  static std::int64_t cap(const Slice& s) { return s.cap(); }
  static bool is_nil(const Slice& s) { return s.is_nil(); }

  std::int64_t next_capacity = 0;
};

/// Returns the capacity that `backend` gives the result of each append, by index in `operations`.
std::vector<std::int64_t> read_capacities(Backend& backend, std::span<const Operation> operations) {
  constexpr std::int64_t max_capacity = 1 << 24;
  Operations probes;
  std::vector<std::size_t> response_indices;
  for (const Operation& operation : operations) {
    probes.push_back(operation);
    if (operation.opcode == Opcode::append_values || operation.opcode == Opcode::append_slice)
      probes.push_back({Opcode::show, {{operation[0]}}});
    response_indices.push_back(probes.size() - 1);
  }
  std::vector<std::string> responses = backend.run(probes).lines;
  responses.resize(probes.size());
  std::vector<std::int64_t> capacities;
  for (const std::size_t index : response_indices) {
    const auto words = split_words(responses[index]);
    capacities.push_back(std::min(
        max_capacity, parse_integer<std::int64_t>(words.size() > 1 ? words[1] : "").value_or(0)));
  }
  return capacities;
}

/// Returns the words of `response` that `symptom` concerns, or all words if it is std::nullopt.
std::vector<std::string_view> select_words(std::string_view response,
                                           std::optional<programs::Symptom> symptom,
                                           bool compares_nil) {
  using enum programs::Symptom;
  auto words = split_words(is_panic(response) ? "panic" : response == "nil" ? "0 0" : response);
  if (!symptom || symptom == wrong_length) {
    words.resize(symptom == wrong_length ? 1 : words.size());
    if (compares_nil && response == "nil") words.emplace_back("nil");
    return words;
  }
  if (symptom == wrong_capacity && words.size() > 1) return {words[1]};
  if (symptom == wrong_value) return {words.begin() + (words.size() > 1 ? 2 : 0), words.end()};
  if ((symptom == missing_panic || symptom == unexpected_panic) && is_panic(response)) return words;
  return {};
}

/// Removes each operation from `mismatch` whose removal leaves `first_difference` unchanged.
void remove_unneeded_operations(Backend& backend, ResponseMismatch& mismatch,
                                const programs::FailurePattern& pattern, FeatureSet excluded) {
  constexpr std::size_t max_operation_count = 200;
  if (mismatch.operations.size() > max_operation_count) return;
  for (std::size_t i = mismatch.operations.size(); i-- > 1;) {
    if (i + 1 >= mismatch.operations.size()) continue;
    Operations candidate = mismatch.operations;
    candidate.erase(candidate.begin() + static_cast<std::ptrdiff_t>(i));
    auto smaller = find_response_mismatch(backend, candidate, pattern, excluded);
    if (smaller && smaller->operations == candidate &&
        smaller->first_difference == mismatch.first_difference)
      mismatch = std::move(*smaller);
  }
}

/// Returns the operations of `mismatch` with every element value set to 0, followed by the index of
/// the first wrong word of the last response.
std::string get_mismatch_signature(ResponseMismatch mismatch) {
  for (auto& [opcode, operands] : mismatch.operations) {
    if (opcode != Opcode::append_values && opcode != Opcode::set && opcode != Opcode::set_field)
      continue;
    for (Operand& value : std::span(operands).subspan(2))
      value.number = value.variable ? value.number : 0;
  }
  const std::string response = format_output(mismatch.actual);
  const auto actual = split_words(response);
  const auto wrong_word = std::ranges::mismatch(actual, split_words(mismatch.expected)).in1;
  return str_cat(format_operations(mismatch.operations), wrong_word - actual.begin(),
                 mismatch.actual.is_fatal() ? response : "");
}

/// Restates `failure` as operations, and adds its signature to `signatures`, the set that detects
/// duplicates.
OperationFailure describe_failure(Backend& backend, OperationRunner& runner,
                                  const programs::Failure& failure, FeatureSet excluded,
                                  std::set<std::string>& signatures) {
  OperationFailure described{failure.kind, failure.reproducer, failure.reproducer.source};
  const Operations operations = runner.get_operations(failure.reproducer.standalone);
  auto mismatch = find_response_mismatch(backend, operations, failure.patterns.front(), excluded);
  described.reproducer.source = format_operations(operations);
  described.is_repeatable = mismatch.has_value();
  if (!mismatch) return described;
  remove_unneeded_operations(backend, *mismatch, failure.patterns.front(), excluded);
  described.is_duplicate = !signatures.insert(get_mismatch_signature(*mismatch)).second;
  described.reproducer = {format_operations(mismatch->operations), mismatch->expected,
                          format_output(mismatch->actual), mismatch->actual.is_fatal()};
  return described;
}

/// Restates `violation` as a single append to a new slice, or as the original program if that
/// append does not reproduce it.
OperationFailure describe_violation(OperationRunner& runner,
                                    const programs::CapacityViolation& violation) {
  using namespace programs;
  const ObservedGrowth& growth = violation.growth;
  const Type* type = violation.program.body.front()[0].type;
  const auto make_slice = [&](std::int64_t len, std::int64_t cap) {
    return Expression{Make{}, {make_constant(len), make_constant(cap)}, type};
  };
  Expression append{Append{growth.is_spread}, {make_slice(growth.len, growth.cap)}, type};
  append.operands.resize(
      growth.is_spread ? 2 : 1 + static_cast<std::size_t>(growth.add),
      growth.is_spread ? make_slice(growth.add, growth.add) : make_constant(1, type->element));
  const Program single{{{Print{}, {make_builtin(BuiltinName::cap, append)}}}};
  const std::string actual = std::to_string(growth.printed_capacity);
  const bool is_reduced = runner.run_alone({single}).lines == std::vector{actual};
  return {Feature::capacity,
          {format_operations(runner.get_operations({is_reduced ? single : violation.program})),
           str_cat("the capacity ", violation.expected, " after appending ", growth.add, " to len ",
                   growth.len, " and cap ", growth.cap),
           actual},
          is_reduced ? emit_standalone_source({single}) : violation.source};
}

/// Returns the word at `position`, or an empty string at the end of `words`.
std::string get_word(const auto& words, auto position) {
  return std::string(position == words.end() ? "" : *position);
}

}  // namespace

std::optional<ResponseMismatch> find_response_mismatch(Backend& backend,
                                                       const Operations& operations,
                                                       const programs::FailurePattern& pattern,
                                                       FeatureSet excluded) {
  const programs::ProgramResult actual = backend.run(operations);
  const auto capacities = read_capacities(
      backend, std::span(operations).first(std::max<std::size_t>(actual.lines.size(), 1)));
  std::optional<ResponseMismatch> first;
  std::optional<ResponseMismatch> last_with_symptom;
  TraitsBackend<ModelTraits> model;
  for (std::size_t i = 0; i < operations.size(); ++i) {
    model.traits.next_capacity = i < capacities.size() ? capacities[i] : 0;
    const std::string expected = model.run_operation(
        operations[i].opcode == Opcode::reset ? make_reset(ElementType::structure) : operations[i]);
    const auto prefix = std::span(operations).first(i + 1);
    if (i == actual.lines.size()) {
      if (!is_fatal(pattern.symptom) && first) break;
      return ResponseMismatch{{prefix.begin(), prefix.end()},
                              expected,
                              {{}, actual.termination, actual.cause},
                              {is_panic(expected) ? "panic" : "", "fatal"}};
    }
    const auto compare_responses = [&](std::optional<programs::Symptom> symptom, bool compares_nil,
                                       std::optional<ResponseMismatch>& result) {
      const auto left = select_words(expected, symptom, compares_nil);
      const auto right = select_words(actual.lines[i], symptom, compares_nil);
      if (left == right) return;
      const auto [x, y] = std::ranges::mismatch(left, right);
      result = {{prefix.begin(), prefix.end()},
                expected,
                {{actual.lines[i]}},
                {get_word(left, x), get_word(right, y)}};
    };
    if (!first) compare_responses(std::nullopt, !excluded.contains(Feature::nil_and_empty), first);
    compare_responses(pattern.symptom, pattern.features.contains(Feature::nil_and_empty),
                      last_with_symptom);
  }
  return last_with_symptom ? last_with_symptom : first;
}

std::vector<OperationFailure> describe_failures(Backend& backend, OperationRunner& runner,
                                                const programs::CampaignResult& result,
                                                FeatureSet excluded) {
  std::vector<OperationFailure> failures;
  std::set<std::string> signatures;
  failures.reserve(result.failures.size() + 1);
  for (const programs::Failure& failure : result.failures)
    failures.push_back(describe_failure(backend, runner, failure, excluded, signatures));
  if (result.capacity_violation)
    failures.push_back(describe_violation(runner, *result.capacity_violation));
  return failures;
}

std::string format_operation_failure(const OperationFailure& failure) {
  if (failure.is_duplicate) return "";
  const FeatureInfo& kind = get_feature_info(failure.kind);
  const programs::Reproducer& reproducer = failure.reproducer;
  return str_cat(
      "\n--- ", kind.name, ": ", kind.rule, "\n\n", reproducer.source,
      failure.is_repeatable
          ? ""
          : "\nIt does not fail on every run. The outputs are those of the Go program.\n",
      "\nexpected: ", reproducer.expected, "\ngot:      ", reproducer.actual, "\n\nAs Go:\n\n",
      failure.go_source);
}

}  // namespace growcheck::operations
