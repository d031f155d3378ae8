// Queries on a syntax tree, and rewrites that let a part of growslice run alone.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "tree.hpp"

namespace growcheck::source {

/// Returns the index of the first function whose name and signature end with `signature`.
std::optional<std::size_t> find_function(const Node& root, std::string_view signature);

/// Returns whether any definition in `root` contains `op`.
bool contains_op(const Node& root, Op op);

/// Returns the target of each assignment in `statements`.
std::vector<Node> find_assigned_variables(std::span<const Node> statements);

/// Returns `root`, with the self tail calls of each function with one result turned into a loop.
Node eliminate_tail_calls(Node root);

/// Returns `root`, changed to stop with the first argument when `function` is called.
Node stop_at_call(Node root, std::size_t function);

/// growslice, split around the statements that compute the formula. These statements have one
/// output variable. Running growslice is equivalent to running `prefix`, and then `suffix` with the
/// result of `prefix` as `RunContext::want`.
struct FormulaSplit {
  Node prefix;
  Node suffix;                           ///< Calls `RunContext::round` instead of roundupsize.
  bool is_size_read_by_formula = false;  ///< The output may depend on the element's size.
  bool formula_reads_pointers = false;
};

/// Returns the split before the first call of the function at index `roundupsize`, if there is one.
std::optional<FormulaSplit> split_at_formula(const Node& root, std::size_t roundupsize);

}  // namespace growcheck::source
