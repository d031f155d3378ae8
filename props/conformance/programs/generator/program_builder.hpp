// Builds one random program. The builder executes each new statement on the reference interpreter,
// so it knows the length of every slice and can generate boundary values.
#pragma once

#include <deque>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>

#include <rapidcheck/Random.h>

#include "../interpreter/machine.hpp"
#include "../ir/type_checker.hpp"
#include "../program_interface.hpp"
#include "percent.hpp"
#include "weights.hpp"

namespace growcheck::programs {

/// Returns whether a value of type `whole` can have a part of type `part`.
bool contains_type(const Type* whole, const Type* part);

/// Returns whether `expression` may be evaluated twice, as in `s[len(s)-1]`.
inline bool is_repeatable(const Expression& expression) {
  return !has_side_effects(expression) && !expression.is<Composite>() && !expression.is<Make>();
}

/// A `generate_` function returns nullopt if its production does not apply in the current state.
class ProgramBuilder {
 public:
  /// `policy` must outlive the builder.
  ProgramBuilder(const rc::Random& random, const GeneratorPolicy& policy, const Shape& shape);

  /// Returns the program, or nullopt if it is not valid or `policy` does not allow it.
  std::optional<Program> build_program() &&;

 private:
  using MaybeExpression = std::optional<Expression>;
  using MaybeStatement = std::optional<Statement>;

  /// A block under construction, and the state at its end.
  struct Scope {
    Machine machine = Machine();
    FeatureSet features = {};  ///< The features of the program so far.
    Expressions variables = {};
    Types slice_types = {};
    Block* block = nullptr;      ///< The block that `declare_variable` appends to, or null.
    MaybeExpression focus = {};  ///< The slice that the current statement prefers as an operand.
    const Type* result = get_basic_types().nothing;
    int nesting = 0;
    bool is_in_loop = false;
    bool is_in_generic = false;
    bool is_pure = false;  ///< Whether output and package variables are forbidden.
    bool has_terminated = false;
  };

  // program_builder.cpp: random choices, and blocks
  int draw_between(std::int64_t low, std::int64_t high);
  bool draw_chance(int percentage) { return draw_between(0, 99) < percentage; }
  bool draw_boolean() { return draw_chance(50); }
  template <class Container>
  const auto& draw_element(const Container& choices) {
    return *(choices.begin() + draw_between(0, std::ssize(choices) - 1));
  }
  int draw_one_of(std::initializer_list<int> choices) { return draw_element(choices); }
  /// Returns nullopt if all of `productions` have the weight 0.
  std::optional<Production> draw_production(std::initializer_list<Production> productions);
  /// Draws productions until `generate` returns a well-typed node. Returns nullopt after 4
  /// attempts.
  template <class Generate>
  auto try_productions(std::initializer_list<Production> productions, const Generate& generate)
      -> decltype(generate(Production{}));
  bool is_enabled(Feature feature) const { return !disabled_features_.contains(feature); }
  /// Returns the first scalar of `expression` in the current state, or nullopt if it has no value.
  std::optional<Cell> try_evaluate(const Expression& expression);
  Expression create_variable(const Type* type, bool is_global = false);
  /// Runs `statement`, and appends it to `block` if it is valid and the policy allows it.
  bool add_statement(Block& block, MaybeStatement statement);
  void add_statements(Block& block, int count);
  /// Adds a declaration before the statement that is being generated, and returns its variable. The
  /// initializer is `value`, or a generated expression if `value` is nullopt.
  MaybeExpression declare_variable(const Type* type, MaybeExpression value = std::nullopt);
  /// Sets `has_alternative_syntax` on random nodes of `statement`.
  void vary_syntax(Statement& statement);
  int& get_weight(Production production) {
    return weights_.at(static_cast<std::size_t>(production));
  }
  void select_focus();
  MaybeStatement generate_first_append();
  /// Binds `variables`, which are parameters or loop variables, to `values` in the interpreter
  /// without adding a statement. Returns false if evaluating `values` fails.
  bool bind_variables(const Expressions& variables, Expressions values);
  /// Calls `generate` in a nested scope, and then restores the enclosing scope.
  void enter_scope(const std::function<void()>& generate);

  // observations.cpp
  void observe_last_statement(Block& block);
  /// Prints the slices in `variable` and, if `is_final`, any other value that it has.
  void add_observations(Block& block, const Expression& variable, bool is_final);
  void observe_slice(Block& block, const Expression& slice);
  /// Makes the first slice escape, and then writes through random pointer and slice variables to
  /// test aliasing.
  void add_escape(Block& block);
  MaybeStatement generate_print(Expression value) const;

  // types.cpp
  void generate_slice_types();
  const Type* generate_element_type(int depth);
  const Type* generate_variable_type();
  const Type* generate_array_type(const Type* element) const;
  const Type* generate_integer_type();
  const Type* get_focus_type() {
    return scope_.focus && draw_chance(chances_.focus) ? scope_.focus->type
                                                       : draw_element(scope_.slice_types);
  }

  // expressions.cpp
  Expression generate_expression(const Type* type, int depth);
  MaybeExpression generate_production(Production production, const Type* type, int depth);
  Expression generate_constant(const Type* type);
  /// Returns a variable, or a field or element of a variable, that has `type`.
  MaybeExpression generate_lvalue(const Type* type);
  MaybeExpression select_part(Expression base, const Type* type);
  MaybeExpression generate_index(Expression base);
  int draw_literal_length(const Type* type, int depth);
  MaybeExpression generate_literal(const Type* type, int depth);
  MaybeExpression generate_conversion(const Type* type, int depth);
  Reslice draw_reslice_form(const Type* type, const Type* operand);
  Expression generate_sliced_operand(const Type* type, int depth);
  MaybeExpression generate_reslice(const Type* type, int depth);
  Expression generate_source(const Type* slice, int depth);
  int draw_append_count();
  Expression generate_append(const Type* type, int depth, bool is_spread);
  MaybeExpression generate_append_in_place(const Type* type);
  MaybeExpression generate_library_call(const Type* type, int depth);

  // integers.cpp
  /// Returns an integer expression whose current value is in [`low`, `high`], or occasionally just
  /// outside. If `type` is null, any integer type is allowed. The expression may use the length of
  /// `sequence`.
  Expression generate_integer(std::int64_t low, std::int64_t high, const Type* type = nullptr,
                              const Expression* sequence = nullptr);
  struct IntegerRequest {
    std::int64_t low;
    std::int64_t high;
    std::int64_t target;  ///< The preferred value, in [`low`, `high`].
    const Type* type;
    const Expression* sequence;
  };
  MaybeExpression generate_integer_production(Production production, const IntegerRequest& request);
  MaybeExpression adjust_integer_to_range(MaybeExpression expression, const IntegerRequest& request,
                                          bool may_add);
  MaybeExpression generate_arithmetic(const IntegerRequest& request);
  MaybeExpression declare_integer(std::int64_t value, const Type* type);
  MaybeExpression generate_integer_atom(const Type* type, const Expression* sequence);
  Expression generate_condition();

  // functions.cpp
  MaybeExpression generate_call(const Type* result, int depth);
  MaybeExpression generate_function(FunctionStyle style, const Type* type,
                                    const Expressions& arguments, bool is_spread);
  const Type* generate_function_type(FunctionStyle style, const Type* slice, const Type* result);
  const Type* generalize_function_type(const Type* function);
  Expressions generate_arguments(const Type* function, bool is_spread, int depth);
  bool bind_parameters(const Expression& function, const Expressions& arguments, bool is_spread);
  void enter_function(const Expression& function);
  void generate_function_body(Expression& function);
  MaybeExpression generate_builtin_wrapper_call(int depth);
  MaybeStatement generate_call_during_collection();

  // statements.cpp
  MaybeStatement generate_statement(Block& block);
  MaybeStatement generate_statement_production(Production production, Block& block);
  MaybeStatement generate_store();
  MaybeStatement generate_array_store();
  MaybeStatement generate_accumulation();
  MaybeStatement generate_copy();
  MaybeStatement generate_guard();
  MaybeStatement generate_exit();
  MaybeStatement generate_declaration(const Type* type);
  MaybeStatement generate_long_declaration(Block& block);
  /// Returns an assignment to one target. `production` is `update`, `store` or `assign`.
  MaybeStatement generate_assignment(Production production);
  MaybeStatement generate_tuple_assignment();
  /// Returns whether to skip an operation on `slice` because the slice is empty.
  bool should_skip_empty_slice(const Expression& slice) {
    return try_evaluate(slice).value_or(Cell{}).length == 0 && !draw_chance(chances_.keep_no_op);
  }
  MaybeStatement generate_loop();
  MaybeStatement generate_range();
  MaybeExpression generate_range_operand(Production production);
  Expression generate_range_target(const Type* type, bool is_declaration);
  void generate_range_body(Statement& loop, const Expressions& first_values);
  MaybeStatement generate_fill();
  Block generate_body();

  rc::Random random_;
  const GeneratorPolicy& policy_;
  FeatureSet disabled_features_;
  bool is_local_;
  bool prints_capacities_ = false;
  bool hides_capacities_ = false;
  Chances chances_;
  std::array<int, production_table.size()> weights_ = {};
  int max_depth_ = 1;
  int expression_budget_ = 0;  ///< The remaining number of compound operands in this statement.
  Scope scope_;
  std::deque<Statement> bindings_;  ///< Owns the binding statements, which `Machine` points into.
  int variable_count_ = 0;
  int last_constant_ = 0;
  int array_length_ = 0;
};

template <class Generate>
auto ProgramBuilder::try_productions(std::initializer_list<Production> productions,
                                     const Generate& generate) -> decltype(generate(Production{})) {
  for (int attempt = 0; attempt < 4; ++attempt) {
    const auto production = draw_production(productions);
    if (!production) break;
    if (auto node = generate(*production); node && is_well_typed(*node)) return node;
  }
  return std::nullopt;
}

}  // namespace growcheck::programs
