// The shrinker generates the valid programs that are one edit smaller than a given program.
#include <algorithm>
#include <bit>
#include <set>

#include "../../../util/parallel.hpp"
#include "../interpreter/judge.hpp"
#include "../ir/features.hpp"
#include "../ir/type_checker.hpp"
#include "../program_interface.hpp"
#include "edits.hpp"

namespace growcheck::programs {
namespace {

int get_variable_id(const Expression& variable) { return variable.get<Variable>()->id; }

bool is_observation(const Statement& statement) {
  return statement.is<Show>() || statement.is<Print>();
}

/// Calls `callback` on each block of `program`, outer ones first.
template <class AnyProgram>
void visit_blocks(AnyProgram& program, const auto& callback) {
  callback(program.body);
  visit_block(program.body, [&](auto& node) {
    if (!node.body.empty()) callback(node.body);
  });
}

/// Calls `callback` on each expression of `program`, parents first.
template <class AnyProgram>
void visit_expressions(AnyProgram& program, const auto& callback) {
  visit_block(program.body, [&](auto& node) {
    if constexpr (std::is_same_v<std::decay_t<decltype(node)>, Expression>) callback(node);
  });
}

/// Returns the variables that `statement` declares in its own block.
Operands get_declared_variables(const Statement& statement) {
  const auto* assign = statement.get<Assign>();
  return assign != nullptr && assign->is_declaration ? get_targets(statement) : Operands{};
}

/// Removes the statements from `first` to `last`, and those that use a variable that they declare.
void remove_with_dependents(Block& block, std::size_t first, std::size_t last) {
  std::set<int> removed;
  Block kept;
  for (std::size_t i = 0; i < block.size(); ++i) {
    bool is_removed = i >= first && i < last;
    visit_nodes(block[i], Overloaded{[](const Statement& /*node*/) {},
                                     [&](const Expression& node) {
                                       is_removed |= node.is<Variable>() &&
                                                     removed.contains(get_variable_id(node));
                                     }});
    for (const Expression& variable : is_removed ? get_declared_variables(block[i]) : Operands{}) {
      if (variable.is<Variable>()) removed.insert(get_variable_id(variable));
    }
    if (!is_removed) kept.push_back(std::move(block[i]));
  }
  block = std::move(kept);
}

/// Removes the declarations of variables that nothing else mentions.
void remove_unused_variables(Program& program) {
  std::map<int, int> mention_counts;
  visit_expressions(program, [&](const Expression& node) {
    if (node.is<Variable>()) ++mention_counts[get_variable_id(node)];
  });
  visit_blocks(program, [&](Block& block) {
    std::erase_if(block, [&](const Statement& statement) {
      const Operands variables = get_declared_variables(statement);
      return variables.size() == 1 && variables[0].is<Variable>() &&
             mention_counts[get_variable_id(variables[0])] == 1;
    });
  });
}

/// Returns `program` with the address of each slice variable stored in a package variable. A
/// failure that remains then does not depend on escape analysis.
Program make_slices_escape(Program program, int next_variable_id) {
  program.is_local = false;
  visit_blocks(program, [&](Block& block) {
    for (std::size_t i = block.size(); i-- > 0;) {
      const Operands declared = get_declared_variables(block[i]);
      if (declared.size() != 1 || !declared[0].type->is(TypeKind::slice) ||
          declared[0].type->instance != nullptr)
        continue;
      const Type* pointer = make_pointer_type(declared[0].type);
      Statement escape{Assign{},
                       {{Variable{next_variable_id++, true}, {}, pointer},
                        {AddressOf{}, {declared[0]}, pointer}}};
      block.insert(block.begin() + static_cast<std::ptrdiff_t>(i + 1), std::move(escape));
    }
  });
  return program;
}

std::int64_t get_node_size(const Expression& node) {
  const auto* constant = node.get<Constant>();
  const auto* function = node.get<Function>();
  const auto* literal = node.get<StringLiteral>();
  std::int64_t size = node.is<Variable>() ? 6 : 10;
  if (constant != nullptr) size = 4 + std::clamp<std::int64_t>(constant->value, 128, 2000) - 128;
  if (function != nullptr) size += function->is_noinline ? 50 : 40;
  // A plain store is simpler than copy, although it has more nodes and features.
  if (node.is<Builtin>() && node.operands.size() == 2) size += 180;
  if (node.has_alternative_syntax) ++size;
  if (node.type->is(TypeKind::slice) && node.type->element != get_basic_types().integer) ++size;
  if (literal != nullptr) size += std::ssize(literal->bytes);
  if (node.is<Decode>() || node.is<Identity>() || node.is<Make>()) size += 35;
  return size + node.type->cell_count +
         (node.type == get_basic_types().integer ? 0 : std::ssize(node.type->identifier) / 4);
}

std::int64_t get_tree_size(const Expression& node) {
  std::int64_t size = get_node_size(node);
  for (const Expression& operand : node.operands) size += get_tree_size(operand);
  return size;
}

/// Returns the number of helper functions that decode a value of `type`.
std::int64_t count_decode_helpers(const Type* type) {
  std::int64_t count = type->is(TypeKind::integer) ? 0 : 1;
  if (type->element != nullptr) count += count_decode_helpers(type->element);
  for (const Type* member : type->members) count += count_decode_helpers(member);
  return count;
}

class Shrinker {
 public:
  explicit Shrinker(const Program& program) : program_(program) {
    Machine machine;
    machine.first_values = &context_.first_values;
    run_model(program, std::move(machine));
    std::set<int> seen;
    visit_expressions(program, [&](const Expression& node) {
      if (node.is<Variable>() && seen.insert(get_variable_id(node)).second)
        context_.variables.push_back(node);
    });
    context_.next_variable_id = seen.empty() ? 0 : *seen.rbegin() + 1;
  }

  std::vector<Program> generate_variants() && {
    std::size_t index = 0;
    visit_blocks(program_, [&](const Block& block) {
      merge_statements(block, index);
      replace_prefixes(block, index);
      edit_block(block, index++);
    });
    index = 0;
    visit_expressions(program_, [&](const Expression& node) { edit_expression(node, index++); });
    for (const Expression& variable : context_.variables) edit_variable(variable);
    std::ranges::move(simplify_types(program_), std::back_inserter(variants_));
    if (program_.is_local)
      variants_.push_back(make_slices_escape(program_, context_.next_variable_id));
    return std::move(variants_);
  }

 private:
  /// Adds a copy of the program, and returns its block at `index`.
  Block& copy_block(std::size_t index) {
    std::vector<Block*> blocks;
    visit_blocks(variants_.emplace_back(program_), [&](Block& block) { blocks.push_back(&block); });
    return *blocks.at(index);
  }

  void edit_block(const Block& block, std::size_t index) {
    for (std::size_t length = std::bit_floor(block.size()); length > 0; length /= 2) {
      for (std::size_t first = 0; first < block.size(); first += length)
        remove_with_dependents(copy_block(index), first, first + length);
    }
    for (std::size_t i = 0; i < block.size(); ++i) {
      // One observation is enough to show a failure, and nothing after it is needed.
      if (is_observation(block[i]) && std::ranges::count_if(block, is_observation) > 2) {
        Block& copy = copy_block(index);
        const Statement* kept = &copy[i];
        std::erase_if(copy, [&](const Statement& statement) {
          return &statement != kept && is_observation(statement);
        });
      }
      for (Block& replacement : simplify_statement(block[i], context_)) {
        Block& copy = copy_block(index);
        copy.insert(copy.erase(copy.begin() + static_cast<std::ptrdiff_t>(i)), replacement.begin(),
                    replacement.end());
      }
      // Turn an assignment into the declaration of its variable, and remove the earlier
      // declaration.
      const bool is_assignment =
          block[i].is<Assign>() && block[i].operands.size() == 2 && block[i][0].is<Variable>();
      if (is_assignment && get_declared_variables(block[i]).empty()) {
        const int id = get_variable_id(block[i][0]);
        Block& copy = copy_block(index);
        copy[i].form = Assign{1, true};
        const auto earlier = std::ranges::find_if(copy, [&](const Statement& statement) {
          const Operands declared = get_declared_variables(statement);
          return declared.size() == 1 && declared[0].is<Variable>() &&
                 get_variable_id(declared[0]) == id;
        });
        if (earlier != copy.end() && &*earlier != &copy[i]) copy.erase(earlier);
        replace_variable(variants_.back(), id, {Variable{id}, {}, block[i][0].type});
      }
    }
  }

  void merge_statements(const Block& block, std::size_t index) {
    for (std::size_t i = 1; i < block.size(); ++i) {
      auto merged = merge_reslices(block[i - 1], block[i], context_);
      if (!merged) merged = merge_appends(block[i - 1], block[i]);
      if (!merged) continue;
      Block& copy = copy_block(index);
      *copy.erase(copy.begin() + static_cast<std::ptrdiff_t>(i - 1)) = std::move(*merged);
    }
  }

  /// Replaces the statements up to an assignment with a declaration of an equivalent slice.
  void replace_prefixes(const Block& block, std::size_t index) {
    for (std::size_t i = 1; i < block.size(); ++i) {
      const Statement& last = block[i];
      if (!last.is<Assign>() || last.operands.size() != 2 || !last[0].is<Variable>()) continue;
      for (Expression& value : generate_equivalent_slices(last[1], context_)) {
        Block& copy = copy_block(index);
        *copy.erase(copy.begin(), copy.begin() + static_cast<std::ptrdiff_t>(i)) = {
            Assign{1, true}, make_operands(last[0], std::move(value))};
      }
    }
  }

  void edit_expression(const Expression& node, std::size_t index) {
    for (Expression& replacement : simplify_expression(node, context_)) {
      std::size_t count = 0;
      Expression* found = nullptr;
      visit_expressions(variants_.emplace_back(program_),
                        [&](Expression& copy) { found = count++ == index ? &copy : found; });
      *found = std::move(replacement);
    }
  }

  static void replace_variable(Program& program, int id, const Expression& replacement) {
    visit_expressions(program, [&](Expression& node) {
      if (node.is<Variable>() && get_variable_id(node) == id) node = replacement;
    });
  }

  /// Replaces `variable` throughout: with its initial value, with another variable, or, if it is a
  /// package variable, with a local variable.
  void edit_variable(const Expression& variable) {
    const int id = get_variable_id(variable);
    const auto is_its_declaration = [&](const Statement& statement) {
      const Operands declared = get_declared_variables(statement);
      return declared.size() == 1 && declared[0].is<Variable>() &&
             get_variable_id(declared[0]) == id;
    };
    Expressions replacements;
    std::ranges::copy_if(context_.variables, std::back_inserter(replacements),
                         [&](const Expression& other) {
                           return other.type == variable.type && get_variable_id(other) != id;
                         });
    const std::size_t variable_count = replacements.size();
    visit_block(program_.body,
                Overloaded{[](const Expression& /*node*/) {},
                           [&](const Statement& statement) {
                             if (is_its_declaration(statement))
                               replacements.push_back(statement.operands.size() == 2
                                                          ? statement[1]
                                                          : make_constant(0, variable.type));
                           }});
    for (std::size_t i = 0; i < replacements.size(); ++i) {
      Program& variant = variants_.emplace_back(program_);
      visit_blocks(variant, [&](Block& block) {
        for (Statement& statement : block) {
          if (i < variable_count && is_its_declaration(statement) && statement.operands.size() == 2)
            statement.form = Assign{};
        }
        std::erase_if(block, is_its_declaration);
      });
      replace_variable(variant, id, replacements[i]);
    }
    if (!variable.get<Variable>()->is_global) return;
    const Expression local{Variable{id}, {}, variable.type};
    Program& variant = variants_.emplace_back(program_);
    replace_variable(variant, id, local);
    variant.body.insert(variant.body.begin(), {Assign{1, true}, {local}});
  }

  const Program& program_;
  ShrinkContext context_;
  std::vector<Program> variants_;
};

}  // namespace

std::int64_t get_program_size(const Program& program) {
  // The escaping variant is the smallest possible step, so it is tried last.
  if (program.is_local) return get_program_size(make_slices_escape(program, 0)) + 1;
  FeatureSet features;
  for (const Statement& statement : program.body) features |= get_syntax_features(statement);
  // Observations have a low weight in the size. Otherwise an early step would narrow the
  // observation to one element, and rule out every later edit that moves the wrong element.
  std::int64_t size = 60 * static_cast<std::int64_t>(features.size());
  std::int64_t observation_size = 0;
  const auto add_statement = [&](const Statement& node) {
    size += node.has_alternative_syntax ? 21 : 20;
    const auto* show = node.get<Show>();
    if (show != nullptr && show->unused_capacity) size += 40;
    if (show != nullptr)
      observation_size += 200 + 20 * (int{show->length} + int{show->capacity} + int{show->is_nil} +
                                      int{show->unused_capacity});
    if (show != nullptr && show->contents)
      observation_size += 60 * count_decode_helpers(node[0].type);
    if (!node.is<Print>()) return;
    if (node[0].is<Decode>()) observation_size += 60 * count_decode_helpers(node[0][0].type);
    const std::int64_t selector_size =
        get_tree_size(node[0]) - get_tree_size(*skip_selectors(node[0]));
    size -= selector_size;
    observation_size += 1 + selector_size;
  };
  visit_block(program.body, Overloaded{[&](const Expression& node) { size += get_node_size(node); },
                                       add_statement});
  return 1000 * size + observation_size;
}

std::vector<Program> generate_shrink_candidates(const Program& program) {
  std::vector<Program> variants = Shrinker(program).generate_variants();
  for (std::size_t i = 0, count = variants.size(); i < count; ++i) {
    Program pruned = variants[i];
    remove_unused_variables(pruned);
    if (pruned.body.size() != variants[i].body.size()) variants.push_back(std::move(pruned));
  }
  const std::int64_t original_size = get_program_size(program);
  // The size and the source of each valid variant that is smaller.
  std::vector<std::optional<std::pair<std::int64_t, std::string>>> keys(variants.size());
  run_in_parallel(variants.size(), 0, [&](std::size_t i) {
    const Program& variant = variants[i];
    if (variant.body.empty() || !is_compilable(variant)) return;
    if (const std::int64_t size = get_program_size(variant);
        size < original_size && validate_program(variant))
      keys[i] = {size, (variant.is_local ? "local" : "") + emit_standalone_source({variant})};
  });
  std::multimap<std::int64_t, std::size_t> by_size;
  for (std::size_t i = 0; const auto& key : keys) {
    if (key) by_size.emplace(key->first, i);
    ++i;
  }
  std::vector<Program> candidates;
  std::set<std::string> sources;
  for (const auto& [size, index] : by_size) {
    if (sources.insert(keys[index].value().second).second)
      candidates.push_back(std::move(variants[index]));
  }
  return candidates;
}

}  // namespace growcheck::programs
