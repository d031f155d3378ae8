#include <algorithm>
#include <array>
#include <sstream>

#include <growcheck/model.hpp>

#include "props/analysis/go_type.hpp"
#include "props/util/text.hpp"
#include "support/transcripts.hpp"

namespace growcheck::test {
namespace {

/// The variables of a recording of slice operations: four of []int, and four of [][]int.
struct RecordedVariables {
  std::array<Slice<std::int64_t>, 4> flat;
  std::array<Slice<Slice<std::int64_t>>, 4> nested;
};

std::string format_value(std::int64_t value) { return str_cat(value); }

template <class T>
std::string format_value(const Slice<T>& s) {
  if (s.is_nil()) return "nil";
  std::vector<std::string> elements;
  for (const T& element : s.slice(0, s.cap())) elements.push_back(format_value(element));
  return str_cat(s.len(), '[', join(elements, " "), ']');
}

/// The eight numbers that follow `op` in a recording.
using RecordedFields = std::array<std::int64_t, 8>;

/// Returns the result of a `copy`, or else 0. `element` is stored, appended or loaded into.
template <class T>
std::int64_t apply_recorded_line(const RecordedFields& fields, const Heap<T>& heap,
                                 std::array<Slice<T>, 4>& variables, T& element) {
  enum Kind { clear, make, slice2, slice3, store, load, append_values, append_slice };
  const auto [kind, is_nested, to, from, other, a, b, c] = fields;
  Slice<T>& target = variables.at(static_cast<std::size_t>(to));
  const Slice<T> first = variables.at(static_cast<std::size_t>(from));
  const Slice<T> second = variables.at(static_cast<std::size_t>(other));
  if (kind == clear) target = {};
  if (kind == make) target = heap.make(a, b);
  if (kind == slice2) target = first.slice(a, b);
  if (kind == slice3) target = first.slice(a, b, c);
  if (kind == store) first[a] = element;
  if (kind == load) element = first[a];
  if (kind == append_values)
    target = heap.append(first, Slice(std::vector<T>(static_cast<std::size_t>(a), element)));
  if (kind == append_slice) target = heap.append(first, second);
  if constexpr (std::is_integral_v<T>) {
    if (kind == load) return element;
  }
  return kind > append_slice ? copy(first, second) : 0;
}

/// Returns the operation, its result or `panic`, and every variable up to its capacity.
std::string predict_operation_line(Target target, RecordedVariables& variables,
                                   std::istream& line) {
  std::string out = "op";
  RecordedFields fields{};
  for (std::int64_t& field : fields) {
    line >> field;
    out += str_cat(' ', field);
  }
  const Rules rules = rules_of(target);
  const std::int64_t word = rules.get_word_bytes();
  auto& [flat, nested] = variables;
  try {
    std::int64_t value = fields[7];
    out += str_cat(' ', fields[1] != 0 ? apply_recorded_line<Slice<std::int64_t>>(
                                             fields, {rules, 3 * word, true}, nested,
                                             flat.at(static_cast<std::size_t>(fields[4])))
                                       : apply_recorded_line<std::int64_t>(fields, {rules, word},
                                                                           flat, value));
  } catch (const Panic&) {
    out += " panic";
  }
  for (const auto& s : flat) out += ' ' + format_value(s);
  for (const auto& s : nested) out += ' ' + format_value(s);
  return out;
}

std::string predict_type_line(Target target, std::istream& line) {
  std::string source;
  std::getline(line >> source >> source >> std::ws, source);
  std::string multiline_source = source;
  std::replace(multiline_source.begin(), multiline_source.end(), '@', '\n');
  const Element element = parse_go_type(multiline_source, target.arch);
  return str_cat("type ", element.size, ' ', element.pointers, ' ', source);
}

std::string predict_growth_line(Target target, std::istream& line) {
  std::string name;
  Question q;
  line >> name >> q.size >> q.pointers >> q.len >> q.cap >> q.add;
  const Escape escape = name == "local"      ? Escape::local
                        : name == "returned" ? Escape::returned
                                             : Escape::heap;
  return str_cat("growth ", name, ' ', q.size, ' ', q.pointers, ' ', q.len, ' ', q.cap, ' ', q.add,
                 ' ', get_stack_buffer_cap(target, escape, q).value_or(append(target, q).cap));
}

}  // namespace

ReplayResult replay_transcript(Target target, const std::string& transcript) {
  ReplayResult result;
  RecordedVariables variables;
  std::istringstream lines(transcript);
  for (std::string actual; std::getline(lines, actual);) {
    if (actual.starts_with('#')) continue;
    std::istringstream line(actual);
    std::string kind;
    std::string expected = "a line of a known kind";
    line >> kind;
    if (kind == "program") {
      variables = {};
      expected = kind;
    } else if (kind == "op") {
      expected = predict_operation_line(target, variables, line);
    } else if (kind == "type") {
      expected = predict_type_line(target, line);
    } else if (kind == "growth") {
      expected = predict_growth_line(target, line);
    }
    if (expected != actual) {
      result.first_mismatch = str_cat("\n   Go: ", actual, "\nmodel: ", expected);
      break;
    }
    if (kind != "op") ++result.match_count;
  }
  return result;
}

}  // namespace growcheck::test
