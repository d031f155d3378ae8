// Simplifications of one statement.
#include <algorithm>
#include <set>

#include "edits.hpp"

namespace growcheck::programs {
namespace {

Statement make_declaration(const Expression& variable, Expression value) {
  return {Assign{1, true}, make_operands(variable, std::move(value))};
}

Block concatenate_blocks(Block first, const Block& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

int get_first_length(const Expression& sequence, const ShrinkContext& context) {
  const auto value = context.first_values.find(&sequence);
  return value == context.first_values.end() ? 0 : value->second.length;
}

/// Adds statements that print one of the values that the Show `node` prints.
void add_single_prints(const Statement& node, const ShrinkContext& context,
                       std::vector<Block>& results) {
  const Show form = *node.get<Show>();
  const BasicTypes& basic = get_basic_types();
  const Expression& slice = node[0];
  const auto print = [&](Expression value) {
    results.push_back({{Print{}, make_operands(std::move(value))}});
  };
  if (form.length) print(make_builtin(BuiltinName::len, slice));
  if (form.capacity) print(make_builtin(BuiltinName::cap, slice));
  if (form.is_nil) print({IsNil{}, {slice}, basic.boolean});
  if (!form.contents) return;
  results.push_back({{Show{.contents = true}, {slice}}});
  results.push_back({{Show{.contents = true, .unused_capacity = form.unused_capacity}, {slice}}});

  const Type* type = slice.type->element;
  const int length = get_first_length(slice, context);
  for (const int index : std::set{0, 1, 2, 3, 4, 5, 6, 7, 8, std::max(0, length - 2),
                                  std::max(0, length - 1), length, length + 1}) {
    if (index >= length + (form.unused_capacity ? 4 : 0)) break;
    const Expression base =
        index < length ? slice
                       : Expression{Reslice{.has_high = true},
                                    make_operands(slice, make_constant(index + 1)), slice.type};
    Expression element{Index{}, make_operands(base, make_constant(index)), type};
    print(type == basic.integer
              ? element
              : Expression{type->is(TypeKind::integer) ? Operation(Convert{}) : Decode{},
                           {element},
                           basic.integer});
    // Whether an index past the length is valid depends on the capacity.
    if (index >= length) {
      Block with_capacity = results.back();
      with_capacity.insert(with_capacity.begin(),
                           {Print{}, {make_builtin(BuiltinName::cap, slice)}});
      results.push_back(std::move(with_capacity));
    }
  }
}

/// Adds single iterations of the Range `node`, and the loop with fewer or simpler variables.
void add_range_variants(const Statement& node, const ShrinkContext& context,
                        std::vector<Block>& results) {
  const Range form = *node.get<Range>();
  for (const int index : std::set{0, 1, std::max(0, get_first_length(node[0], context) - 1)}) {
    Block iteration;
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
      Expression value =
          i == 1 ? make_constant(index)
                 : Expression{Index{}, make_operands(node[0], make_constant(index)), node[i].type};
      if (!node[i].is<Blank>())
        iteration.push_back(
            {Assign{1, form.is_declaration}, make_operands(node[i], std::move(value))});
    }
    results.push_back(concatenate_blocks(std::move(iteration), node.body));
  }
  results.emplace_back(Block{node})[0].form = Range{true, form.iterator};
  results.emplace_back(Block{node})[0].form = Range{form.is_declaration};
  if (node.operands.size() > 1) results.emplace_back(Block{node})[0].operands.pop_back();
  if (node.operands.size() > 2) results.emplace_back(Block{node})[0].operands[1].form = Blank{};
}

/// Adds the iterations of the For `node` as straight-line code.
void add_unrolled_loops(const Statement& node, std::vector<Block>& results) {
  for (int value = 0; value < 4; ++value)
    results.push_back(concatenate_blocks(
        {make_declaration(node[0], make_constant(value, node[0].type))}, node.body));
  for (Block unrolled = node.body; unrolled.size() < 4 * node.body.size();)
    results.push_back(unrolled = concatenate_blocks(unrolled, node.body));
  if (const auto bound = node[2].is<Binary>() ? fold_constant(node[2][1]) : std::nullopt)
    results.emplace_back(Block{node})[0].operands[2].operands[1] =
        make_constant(*bound - 1, node[2][1].type);
}

/// Adds a block in which the call that is the last operand of `node` is inlined.
void add_inlined_calls(const Statement& node, std::vector<Block>& results) {
  if (node.operands.empty() || !node.operands.back().is<Call>() ||
      !node.operands.back()[0].is<Function>())
    return;
  const Expression& call = node.operands.back();
  const Expression& function = call[0];
  const std::size_t parameter_count = function.type->members.size();
  if (call.operands.size() != parameter_count + 1) return;
  Block block;
  for (std::size_t i = 0; i < function.operands.size(); ++i)
    block.push_back(i < parameter_count ? make_declaration(function[i], call[i + 1])
                                        : Statement{Assign{1, true}, {function[i]}});
  block = concatenate_blocks(std::move(block), function.body);
  if (!block.empty() && block.back().is<Return>()) {
    Expressions values = std::move(block.back().operands);
    if (values.empty())
      values.assign(function.operands.begin() + static_cast<std::ptrdiff_t>(parameter_count),
                    function.operands.end());
    block.back() = node;
    block.back().operands.pop_back();
    std::ranges::move(values, std::back_inserter(block.back().operands));
    if (!node.is<Assign>()) block.pop_back();
  }
  results.push_back(std::move(block));
}

/// Adds a declaration of each slice that `operands` compute, since that subexpression alone may
/// reproduce the failure.
void add_hoisted_slices(Operands operands, const ShrinkContext& context,
                        std::vector<Block>& results) {
  for (const Expression& operand : operands) {
    if (operand.is<Function>() || operand.operands.empty()) continue;
    if (operand.type->is(TypeKind::slice)) {
      const Expression variable{Variable{context.next_variable_id}, {}, operand.type};
      results.push_back({make_declaration(variable, operand)});
      results.push_back({make_declaration(variable, operand),
                         {Show{.length = true, .contents = true}, {variable}}});
    }
    add_hoisted_slices(operand.operands, context, results);
  }
}

void add_assignment_variants(const Statement& node, std::vector<Block>& results) {
  const Assign form = *node.get<Assign>();
  const std::size_t count = form.target_count;
  if (node.operands.size() != 2 * count) return;
  if (count == 1 && form.is_declaration) results.push_back({{form, {node[0]}}});
  // Replace `append(s[:i], v)` with the simpler store `s[i] = v`.
  const Expression& value = node[count];
  if (count == 1 && value.is<Append>() && value.operands.size() == 2 && value[0].is<Reslice>() &&
      value[0].operands.size() == 2)
    results.push_back({{Assign{}, {{Index{}, value[0].operands, value.type->element}, value[1]}}});
  if (count == 1) return;
  Block sequence;
  for (std::size_t i = 0; i < count; ++i) {
    sequence.push_back({Assign{1, form.is_declaration}, make_operands(node[i], node[count + i])});
    Statement shorter{Assign{count - 1, form.is_declaration}};
    for (std::size_t j = 0; j < 2 * count; ++j) {
      if (j % count != i) shorter.operands.push_back(node[j]);
    }
    results.push_back({std::move(shorter)});
  }
  results.push_back(sequence);
  results.emplace_back(sequence.rbegin(), sequence.rend());
}

}  // namespace

std::optional<Statement> merge_reslices(const Statement& first, const Statement& second,
                                        const ShrinkContext& context) {
  const auto is_reslice = [&](const Statement& statement) {
    return statement.is<Assign>() && statement.operands.size() == 2 && statement[1].is<Reslice>() &&
           statement[1][0].type->is(TypeKind::slice) &&
           context.first_values.contains(&statement[1]);
  };
  if (!is_reslice(first) || !is_reslice(second)) return std::nullopt;
  const Cell base = context.first_values.at(&first[1][0]);
  const Cell result = context.first_values.at(&second[1]);
  if (base.allocation != result.allocation) return std::nullopt;
  const int low = (result.offset - base.offset) / first[1][0].type->element->cell_count;
  Expressions operands =
      make_operands(first[1][0], make_constant(low), make_constant(low + result.length));
  if (!result.is_open) operands.push_back(make_constant(low + result.number));
  return Statement{second.form,
                   {second[0], {Reslice{true, true, !result.is_open}, operands, second[1].type}}};
}

std::optional<Statement> merge_appends(const Statement& first, const Statement& second) {
  const auto is_listed_append = [](const Statement& statement) {
    return statement.is<Assign>() && statement.operands.size() == 2 && statement[1].is<Append>() &&
           !statement[1].get<Append>()->is_spread;
  };
  if (!is_listed_append(first) || !is_listed_append(second)) return std::nullopt;
  Statement merged = first;
  std::ranges::copy(Operands(second[1].operands).subspan(1),
                    std::back_inserter(merged.operands[1].operands));
  return merged;
}

std::vector<Block> simplify_statement(const Statement& statement, const ShrinkContext& context) {
  std::vector<Block> results;
  if (!statement.body.empty()) results.push_back(statement.body);
  if (statement.has_alternative_syntax)
    results.emplace_back(Block{statement})[0].has_alternative_syntax = false;
  if (statement.is<Show>()) add_single_prints(statement, context, results);
  if (statement.is<Range>()) add_range_variants(statement, context, results);
  if (statement.is<For>()) add_unrolled_loops(statement, results);
  if (statement.is<Assign>()) add_assignment_variants(statement, results);
  if (statement.is<Defer>() || statement.is<Print>())
    results.push_back({{Evaluate{}, statement.operands}});
  add_inlined_calls(statement, results);
  if (statement.is<Print>() && statement[0].is<CallDuringCollection>())
    results.emplace_back(statement[0][0].body).back().form = Print{};
  if (statement.is<Evaluate>() && statement[0].is<Builtin>()) {
    // Replace `copy` or `clear` with a store to the first element of the destination.
    const Type* element = statement[0][0].type->element;
    const auto select_first = [&](const Expression& slice) {
      const Expression first{Index{}, {slice, make_constant(0)}, element};
      const bool has_field = element->is(TypeKind::structure) && !element->members.empty();
      return has_field ? Expression{Field{}, {first}, element->members.front()} : first;
    };
    const Expression target = select_first(statement[0][0]);
    const bool is_copy = statement[0].operands.size() == 2;
    results.push_back(
        {{Assign{},
          {target, is_copy ? select_first(statement[0][1]) : make_constant(0, target.type)}}});
  }
  if (!statement.is<Show>()) add_hoisted_slices(statement.operands, context, results);
  return results;
}

}  // namespace growcheck::programs
