#include "failure.hpp"

#include <cctype>
#include <sstream>

#include "../../util/text.hpp"

namespace growcheck::programs {
namespace {

using SymptomName = std::pair<Symptom, std::string_view>;
constexpr auto symptom_names = std::to_array<SymptomName>({
    {Symptom::wrong_value, "wrong-value"},
    {Symptom::wrong_length, "wrong-length"},
    {Symptom::wrong_capacity, "wrong-capacity"},
    {Symptom::missing_panic, "missing-panic"},
    {Symptom::unexpected_panic, "unexpected-panic"},
    {Symptom::crash, "crash"},
    {Symptom::timeout, "timeout"},
    {Symptom::compile_error, "compile-error"},
});

bool matches_expected_line(std::string_view expected, const std::string& actual) {
  constexpr std::string_view bound_prefix = "at least ";
  if (!expected.starts_with(bound_prefix)) return expected == actual;
  const auto bound = parse_integer<std::int64_t>(expected.substr(bound_prefix.size()));
  return bound && parse_integer<std::int64_t>(actual) >= bound;
}

/// Returns the words of `message` that contain no digit, as addresses and line numbers do, and do
/// not occur in `source`.
std::string remove_variable_words(const std::string& message, const std::string& source) {
  std::string result;
  std::string word;
  for (const char character : message + ' ') {
    if (std::isalnum(static_cast<unsigned char>(character)) != 0) {
      word += character;
      continue;
    }
    if (word.find_first_of("0123456789") == std::string::npos &&
        source.find(word) == std::string::npos)
      result += word;
    word.clear();
  }
  return result;
}

}  // namespace

std::string_view get_symptom_name(Symptom symptom) {
  return std::ranges::find(symptom_names, symptom, &SymptomName::first)->second;
}

std::optional<Symptom> find_symptom(std::string_view name) {
  const auto* row = std::ranges::find(symptom_names, name, &SymptomName::second);
  return row == symptom_names.end() ? std::nullopt : std::optional(row->first);
}

bool is_fatal(Symptom symptom) {
  return symptom == Symptom::crash || symptom == Symptom::timeout ||
         symptom == Symptom::compile_error;
}

bool are_compatible(Symptom x, Symptom y) {
  // One wrong slice shows as a wrong length, value or panic, depending on what reads it first.
  return x == y || (!is_fatal(x) && !is_fatal(y));
}

std::optional<FailingProgram> find_failure(const Program& program, const ProgramResult& output) {
  if (!output.can_be_judged()) return std::nullopt;
  Judgement judgement = judge_program(program, output);
  if (judgement.status != ProgramStatus::failed) return std::nullopt;
  Program prefix = std::exchange(judgement.failing_prefix, std::nullopt).value_or(program);
  return FailingProgram{std::move(prefix), output, std::move(judgement)};
}

bool have_similar_mismatch(const FailingProgram& x, const FailingProgram& y) {
  const Judgement& first = x.judgement;
  const Judgement& second = y.judgement;
  // A wrong length often shows first as a wrong capacity.
  const auto is_wrong_size = [](Symptom symptom) {
    return symptom == Symptom::wrong_length || symptom == Symptom::wrong_capacity;
  };
  if (first.symptom != second.symptom)
    return is_wrong_size(first.symptom) && is_wrong_size(second.symptom);
  if (is_fatal(first.symptom)) {
    // A compiler's diagnostic quotes the types and the expressions of the program.
    const std::string source =
        first.symptom == Symptom::compile_error ? str_cat(x.program, y.program) : "";
    return remove_variable_words(x.output.cause, source) ==
           remove_variable_words(y.output.cause, source);
  }
  if (first.symptom != Symptom::wrong_value) return true;
  const auto get_error = [](const Judgement& judgement) {
    return static_cast<std::uint64_t>(judgement.actual_value) -
           static_cast<std::uint64_t>(judgement.expected_value);
  };
  return first.actual_value == second.actual_value || get_error(first) == get_error(second);
}

bool is_special_case(const FailingProgram& special, const FailingProgram& general) {
  // An optimiser bug can produce many different wrong values, so only features and symptoms are
  // compared.
  const FeatureSet cause = get_essential_features(general.judgement.features);
  return special.program.is_local && general.program.is_local && !cause.empty() &&
         are_compatible(special.judgement.symptom, general.judgement.symptom) &&
         special.judgement.features.contains(cause);
}

bool are_duplicates(const FailingProgram& x, const FailingProgram& y) {
  const Judgement& first = x.judgement;
  const Judgement& second = y.judgement;
  const FeatureSet first_essential = get_essential_features(first.features);
  const FeatureSet second_essential = get_essential_features(second.features);
  const bool have_same_kind = first.kind == second.kind;
  // Fatal failures are compared by their diagnostics and essential features.
  if (is_fatal(first.symptom)) {
    const bool is_same_rejection = have_same_kind && first.symptom == Symptom::compile_error &&
                                   second.symptom == Symptom::compile_error;
    // A compiler's diagnostic names the types, so it may differ for one bug.
    if (is_same_rejection && !first_essential.empty() && first_essential == second_essential)
      return true;
    return have_similar_mismatch(x, y) &&
           (is_same_rejection || first_essential == second_essential);
  }
  if (is_fatal(second.symptom)) return false;
  if (is_special_case(y, x)) return true;
  // An operation that panics on several element types has one bug, although the kinds differ.
  if (!have_same_kind) {
    return first.symptom == Symptom::unexpected_panic && second.symptom == first.symptom &&
           !first_essential.empty() && first_essential == second_essential;
  }
  return first_essential == second_essential &&
         (first.symptom == second.symptom || have_similar_mismatch(x, y) ||
          !first_essential.empty());
}

std::string format_output(const ProgramResult& output) {
  std::vector<std::string> lines = output.lines;
  const std::string cause = output.cause.empty() ? "" : ": " + output.cause;
  switch (output.termination) {
    case Termination::returned:
    case Termination::unspecified:
      break;
    case Termination::panicked:
      lines.emplace_back("panic");
      break;
    case Termination::crashed:
      lines.push_back("crash" + cause);
      break;
    case Termination::timeout:
      lines.emplace_back("timeout");
      break;
    case Termination::memory_limit:
      lines.push_back("memory limit exceeded" + cause);
      break;
    case Termination::compile_error:
      lines.push_back("compile error" + cause);
      break;
    case Termination::transport_error:
    case Termination::unexplained_crash:
    case Termination::cancelled:
      lines.push_back("no result" + cause);
      break;
  }
  return lines.empty() ? "no output" : join(lines, "\n");
}

bool matches_expected_output(const Reproducer& reproducer, const ProgramResult& output) {
  if (output.is_fatal()) return false;
  std::istringstream expected_lines(reproducer.expected);
  std::istringstream actual_lines(format_output(output));
  std::string actual;
  for (std::string expected; std::getline(expected_lines, expected);) {
    if (expected == "...") return true;
    if (!std::getline(actual_lines, actual) || !matches_expected_line(expected, actual))
      return false;
  }
  return !std::getline(actual_lines, actual);
}

}  // namespace growcheck::programs
