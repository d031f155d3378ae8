// The operation protocol: requests to a slice library, and the backend that responds to them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "../../util/name_table.hpp"
#include "../programs/runner.hpp"

namespace growcheck::operations {

inline constexpr std::size_t variable_count = 4;

enum class ElementType { integer, byte, structure };
inline constexpr NameTable<ElementType, 3> element_type_names{{{ElementType::integer, "int"},
                                                               {ElementType::byte, "byte"},
                                                               {ElementType::structure, "struct"}}};

enum class Opcode {
  reset,
  make,
  assign,
  slice,
  append_values,
  append_slice,
  copy,
  set,
  set_field,
  show
};

/// A number, or the element at the index `number` of `variable`.
struct Operand {
  std::int64_t number = 0;
  std::optional<std::int64_t> variable = {};

  friend bool operator==(const Operand&, const Operand&) = default;
};

/// One request. `operands` are its words in order: `reset` has an ElementType, and `assign D nil`
/// has only D.
struct Operation {
  Opcode opcode = Opcode::reset;
  std::vector<Operand> operands = {};

  std::int64_t operator[](std::size_t index) const { return operands.at(index).number; }
  friend bool operator==(const Operation&, const Operation&) = default;
};
using Operations = std::vector<Operation>;

inline Operation make_reset(ElementType type) {
  return {Opcode::reset, {{static_cast<std::int64_t>(type)}}};
}

/// Returns the request lines of `operations`, each with its newline.
std::string format_operations(std::span<const Operation> operations);

/// Returns the request line of `operation` in backquotes.
std::string quote_operation(const Operation& operation);

/// Parses the result of `format_operations`. Throws std::invalid_argument on an invalid line.
Operations parse_operations(const std::string& lines);

/// Returns the name of the form of `operation`. A library supports or skips each form as a whole.
std::string_view get_form_name(const Operation& operation);

/// Returns the words of `line`.
std::vector<std::string_view> split_words(std::string_view line);

inline bool is_panic(std::string_view response) {
  return response == "panic" || response.starts_with("panic ") || response.starts_with("panic:");
}

/// Returns a description of the expected response to `operation` if `response` is malformed.
std::optional<std::string_view> find_syntax_error(const Operation& operation,
                                                  std::string_view response);

/// A library under test.
class Backend {
 public:
  virtual ~Backend() = default;

  /// Runs `operations`, which start with `reset`, and returns one well-formed line for each. If the
  /// result is fatal, the first operation without a line caused the termination. Throws
  /// InfrastructureError.
  virtual programs::ProgramResult run(std::span<const Operation> operations) = 0;

  /// Ends the current process, if there is one. The next call of `run` starts a new process.
  virtual void finish() {}

  virtual programs::RunnerDiagnostics get_diagnostics() const { return {}; }
};

}  // namespace growcheck::operations
