// The single edits that the shrinker tries. An edit may give an invalid program, which the
// validator then rejects.
#pragma once

#include <functional>
#include <map>

#include "../interpreter/memory.hpp"
#include "../ir/syntax.hpp"

namespace growcheck::programs {

/// The information about the whole program that the edits use.
struct ShrinkContext {
  /// The first value of each expression in the model's run.
  std::map<const Expression*, Cell> first_values;
  Expressions variables;  ///< The distinct variables of the program.
  int next_variable_id = 0;
};

/// Returns simpler expressions that can replace `expression`.
Expressions simplify_expression(const Expression& expression, const ShrinkContext& context);

/// Returns sequences of simpler statements that can replace `statement`.
std::vector<Block> simplify_statement(const Statement& statement, const ShrinkContext& context);

/// Returns one assignment of a slice expression that has the result of `first` and then `second`.
std::optional<Statement> merge_reslices(const Statement& first, const Statement& second,
                                        const ShrinkContext& context);

/// Returns variants of `program` in which one type is simpler throughout.
std::vector<Program> simplify_types(const Program& program);

/// Returns `first` with the listed values of `second` added, if both assign the result of a listed
/// append.
std::optional<Statement> merge_appends(const Statement& first, const Statement& second);

/// Returns simple expressions with the same length as the first value of `node`, followed by
/// expressions that also have the same capacity. The result is empty unless `node` is a slice that
/// the program evaluates.
Expressions generate_equivalent_slices(const Expression& node, const ShrinkContext& context);

}  // namespace growcheck::programs
