#include "operation.hpp"

#include <algorithm>
#include <stdexcept>

#include "../../util/text.hpp"

namespace growcheck::operations {
namespace {

struct Syntax {
  Opcode opcode;
  std::string_view name;
  std::size_t min_operand_count;
  std::size_t variable_operand_count;  ///< The leading operands that name a variable.
};

constexpr auto syntax_table = std::to_array<Syntax>({{Opcode::reset, "reset", 1, 0},
                                                     {Opcode::make, "make", 3, 1},
                                                     {Opcode::assign, "assign", 1, 2},
                                                     {Opcode::slice, "slice", 4, 2},
                                                     {Opcode::append_values, "append-values", 2, 2},
                                                     {Opcode::append_slice, "append-slice", 3, 3},
                                                     {Opcode::copy, "copy", 2, 2},
                                                     {Opcode::set, "set", 3, 1},
                                                     {Opcode::set_field, "set-field", 3, 1},
                                                     {Opcode::show, "show", 1, 1}});

std::string_view get_opcode_name(Opcode opcode) {
  return std::ranges::find(syntax_table, opcode, &Syntax::opcode)->name;
}

bool is_variable(std::int64_t number) { return static_cast<std::size_t>(number) < variable_count; }

std::optional<Operand> parse_operand(Opcode opcode, std::string_view word) {
  if (opcode == Opcode::reset) {
    const auto type = find_by_name(element_type_names, word);
    return type ? std::optional(make_reset(*type).operands[0]) : std::nullopt;
  }
  Operand operand;
  if (word.size() > 3 && word[1] == '[' && word.back() == ']' && is_variable(word[0] - '0')) {
    operand.variable = word[0] - '0';
    word = word.substr(2, word.size() - 3);
  }
  const auto number = parse_integer<std::int64_t>(word);
  if (!number || *number > 100'000) return std::nullopt;
  operand.number = *number;
  return operand;
}

std::optional<Operation> parse_operation(std::string_view line) {
  const std::vector<std::string_view> words = split_words(line);
  const auto* syntax =
      std::ranges::find(syntax_table, words.empty() ? "" : words[0], &Syntax::name);
  if (syntax == syntax_table.end()) return std::nullopt;
  Operation operation{syntax->opcode};
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (operation.opcode == Opcode::assign && i == 2 && words[i] == "nil") break;
    const auto operand = parse_operand(operation.opcode, words[i]);
    if (!operand || (i <= syntax->variable_operand_count && !is_variable(operand->number)))
      return std::nullopt;
    operation.operands.push_back(*operand);
  }
  if (operation.operands.size() < syntax->min_operand_count) return std::nullopt;
  return operation;
}

}  // namespace

std::string format_operations(std::span<const Operation> operations) {
  std::string lines;
  for (const auto& [opcode, operands] : operations) {
    lines += get_opcode_name(opcode);
    for (const auto& [number, variable] : operands) {
      lines += ' ';
      if (opcode == Opcode::reset) {
        lines += get_name(element_type_names, static_cast<ElementType>(number));
      } else {
        lines += variable ? std::to_string(*variable) + '[' + std::to_string(number) + ']'
                          : std::to_string(number);
      }
    }
    lines += opcode == Opcode::assign && operands.size() == 1 ? " nil\n" : "\n";
  }
  return lines;
}

std::string quote_operation(const Operation& operation) {
  std::string line = '`' + format_operations({&operation, 1});
  line.back() = '`';
  return line;
}

Operations parse_operations(const std::string& lines) {
  Operations operations;
  std::istringstream stream(lines);
  for (std::string line; std::getline(stream, line);) {
    const auto operation = parse_operation(line);
    if (!operation || (operations.empty() && operation->opcode != Opcode::reset))
      throw std::invalid_argument(str_cat("invalid operation ", quote_excerpt(line)));
    operations.push_back(*operation);
  }
  return operations;
}

std::string_view get_form_name(const Operation& operation) {
  const auto& [opcode, operands] = operation;
  if (opcode == Opcode::assign && operands.size() == 1) return "assign nil";
  if (opcode == Opcode::slice && operands.size() > 4) return "slice with MAX";
  if (std::ranges::any_of(operands,
                          [](const Operand& operand) { return operand.variable.has_value(); }))
    return opcode == Opcode::set ? "set with S[I]" : "append-values with S[I]";
  return get_opcode_name(opcode);
}

std::vector<std::string_view> split_words(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start < line.size();) {
    const std::size_t end = std::min(line.find(' ', start), line.size());
    if (end > start) words.push_back(line.substr(start, end - start));
    start = end + 1;
  }
  return words;
}

std::optional<std::string_view> find_syntax_error(const Operation& operation,
                                                  std::string_view response) {
  if (response == "skip" || is_panic(response)) return std::nullopt;
  if (operation.opcode == Opcode::copy) {
    if (parse_integer<std::int64_t>(response)) return std::nullopt;
    return "the number of elements copied";
  }
  if (operation.opcode != Opcode::show) {
    if (response == "ok") return std::nullopt;
    return "`ok`";
  }
  // The elements are not validated: a missing or non-numeric element, such as `undefined`, is a
  // wrong value and not a syntax error.
  const auto words = split_words(response.substr(0, 64));
  if (response == "nil" || (words.size() >= 2 && parse_integer<std::int64_t>(words[0]) &&
                            parse_integer<std::int64_t>(words[1])))
    return std::nullopt;
  return "`nil`, or the length, the capacity and the elements";
}

}  // namespace growcheck::operations
