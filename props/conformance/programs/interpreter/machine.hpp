// The reference interpreter. It runs a program according to the Go specification, on one
// `CapacityPath`. Copying a `Machine` takes a snapshot of its state.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "../ir/syntax.hpp"
#include "memory.hpp"

namespace growcheck::programs {

/// The property that a printed word reports.
enum class Observation { length, capacity, is_nil, value };

/// Thrown at the first word that differs from the implementation's output.
struct OutputMismatch {
  Observation observation;
};

/// The member functions throw GoPanic, Unspecified and OutputMismatch. A machine holds pointers
/// into the statements that it has executed, so those statements must outlive it.
class Machine {
 public:
  enum class Flow { next, break_loop, return_function };

  /// `actual` holds the words that an implementation printed. If `stops_at_mismatch` is false, they
  /// are not compared and only supply the open capacities.
  explicit Machine(CapacityPath path = {}, std::span<const std::string> actual = {},
                   bool stops_at_mismatch = false)
      : memory(std::move(path)), actual_(actual), stops_at_mismatch_(stops_at_mismatch) {}

  /// Runs `body` as the rest of the current function, and then that function's deferred calls.
  void run_function_body(const Block& body);
  Flow execute_statement(const Statement& statement);
  /// Returns the value of `expression`, evaluated as a statement of its own.
  Value evaluate_alone(const Expression& expression);

  Memory memory;
  std::vector<std::string> lines;  ///< The output of the program.
  std::size_t word_count = 0;
  /// Maps an index in `lines` to the lower bound of the implementation-defined capacity on that
  /// line.
  std::map<std::size_t, std::int64_t> min_capacities;
  /// If not null, this map receives the first scalar that each expression evaluates to.
  std::map<const Expression*, Cell>* first_values = nullptr;
  /// The number of statements of the program's own body that have started.
  std::size_t started_statement_count = 0;
  std::vector<GrowthRecord> growths;
  int step_count = 0;
  int append_count = 0;
  /// The number of appends to slices of unknown capacity. Each such append can double the number of
  /// paths.
  int open_append_count = 0;

 private:
  struct Argument {
    const Type* type;
    Value value;
  };
  struct Invocation {
    Cell function;
    std::vector<Value> arguments;
  };
  struct Frame {
    const Expression* function = nullptr;
    std::vector<int> variables = {};  ///< The allocation of each variable, by id.
    std::vector<Invocation> deferred = {};
    Value result = {};
  };

  // statements.cpp
  Flow execute_block(const Block& block);
  /// Throws Unspecified if a `make` in `operands` is huge. Go may run it before another operand
  /// panics, and then run out of memory.
  void require_small_allocations(const Expressions& operands);
  void evaluate_operands(const Statement& statement, const std::function<void()>& callback);
  void declare_variable(const Expression& variable, const Value& value);
  void expire_loop_variable(const Expression& variable);
  void assign_targets(std::span<const Expression> targets, bool is_declaration,
                      const std::function<std::vector<Argument>()>& get_values);
  void print_word(Observation observation, const std::string& word, bool starts_line = true);
  void print_capacity(const Cell& slice, bool starts_line = true);
  Flow execute_form(const Assign& form, const Statement& node);
  Flow execute_form(const Evaluate& form, const Statement& node);
  Flow execute_form(const Print& form, const Statement& node);
  Flow execute_form(const Show& form, const Statement& node);
  Flow execute_form(const If& form, const Statement& node);
  Flow execute_form(const For& form, const Statement& node);
  Cell evaluate_range_operand(const Statement& node);
  Flow execute_form(const Range& form, const Statement& node);
  Flow execute_form(const Defer& form, const Statement& node);
  Flow execute_form(const Return& form, const Statement& node);
  static Flow execute_form(const Break& /*form*/, const Statement& /*node*/) {
    return Flow::break_loop;
  }
  static Flow execute_form(const DirtyHeap& /*form*/, const Statement& /*node*/) {
    return Flow::next;
  }
  static Flow execute_form(const ClobberStack& /*form*/, const Statement& /*node*/) {
    return Flow::next;
  }
  Invocation prepare_call(const Expression& call);
  Value invoke_function(const Invocation& invocation);

  // expressions.cpp
  Value evaluate_expression(const Expression& expression);
  Cell evaluate_scalar(const Expression& expression) {
    return evaluate_expression(expression).front();
  }
  /// Evaluates the arguments of a call, and adds the addresses that they read to `reads`.
  std::vector<Argument> evaluate_arguments(std::span<const Expression> expressions,
                                           std::vector<Address>* reads = nullptr);
  Value convert_implicitly(Argument argument, const Type* target);
  Address locate_variable(const Expression& expression);
  Address evaluate_address(const Expression& expression, bool is_write = false);
  Value create_constant(const Type* type, std::int64_t number);
  Cell create_slice(const Type* element, const Value& elements);
  Cell create_string(const std::string& bytes);
  std::string read_string(const Cell& string);
  std::int64_t decode_value(const Type* type, const Cell* value);
  std::int64_t decode_sequence(const Type* element, const Cell* values, int length);
  Value evaluate_form(const Constant& form, const Expression& node) {
    return create_constant(node.type, form.value);
  }
  Value evaluate_form(const StringLiteral& form, const Expression& /*node*/) {
    return {create_string(form.bytes)};
  }
  Value evaluate_form(const Variable& /*form*/, const Expression& node) {
    return load_operand(node);
  }
  Value evaluate_form(const Index& /*form*/, const Expression& node) { return load_operand(node); }
  Value evaluate_form(const Field& /*form*/, const Expression& node) { return load_operand(node); }
  Value evaluate_form(const Dereference& /*form*/, const Expression& node) {
    return load_operand(node);
  }
  static Value evaluate_form(const Blank& /*form*/, const Expression& /*node*/) {
    throw Unspecified{};
  }
  Value evaluate_form(const Identity& /*form*/, const Expression& node) {
    return evaluate_expression(node[0]);
  }
  Value evaluate_form(const Composite& form, const Expression& node);
  Value evaluate_form(const AddressOf& form, const Expression& node);
  Value evaluate_form(const TypeAssertion& form, const Expression& node);
  Value evaluate_form(const Binary& form, const Expression& node);
  Value evaluate_form(const IsNil& form, const Expression& node);
  Value evaluate_form(const Decode& form, const Expression& node);
  Value evaluate_form(const Call& form, const Expression& node);
  Value evaluate_form(const Function& form, const Expression& node);
  Value evaluate_form(const CallDuringCollection& form, const Expression& node);
  Value load_operand(const Expression& expression) {
    return memory.read_operand(evaluate_address(expression), expression.type);
  }

  // slices.cpp
  Value evaluate_form(const Make& form, const Expression& node);
  Value evaluate_form(const Reslice& form, const Expression& node);
  Value evaluate_form(const Append& form, const Expression& node);
  Value evaluate_form(const Convert& form, const Expression& node);
  Value evaluate_form(const Builtin& form, const Expression& node);
  Value evaluate_form(const LibraryCall& form, const Expression& node);
  Value read_elements(const Cell& slice, const Type* element);
  Cell append_elements(Cell slice, const Type* element, const Value& elements);
  Cell replace_elements(Cell slice, const Type* element, std::int64_t low, std::int64_t high,
                        const Value& elements);
  /// Returns the runes of `bytes`, each with its byte offset.
  static std::vector<std::pair<int, std::int64_t>> decode_utf8(const std::string& bytes);

  std::span<const std::string> actual_;
  bool stops_at_mismatch_;
  Frame frame_;
  std::vector<int> globals_;
  std::vector<Frame> closures_;
  int call_depth_ = 0;
  /// Whether a panic interrupted a statement for which Go does not specify which writes have
  /// completed.
  bool has_unordered_writes_ = false;
};

/// Returns the address of the element at `index` in `slice`.
inline Address get_element_address(const Cell& slice, const Type* element, std::int64_t index = 0) {
  return {slice.allocation, slice.offset + static_cast<int>(index) * element->cell_count};
}

}  // namespace growcheck::programs
