#include "go_emitter.hpp"

#include <map>
#include <ostream>
#include <set>
#include <span>
#include <utility>

#include <boost/format.hpp>

#include "../../../util/text.hpp"
#include "go_helpers.hpp"

namespace growcheck::programs {
namespace {

struct OperatorSyntax {
  Operator name;
  const char* spelling;
  int precedence;
};

constexpr int comparison_precedence = 3;
constexpr int unary_precedence = 6;
constexpr int primary_precedence = 7;
constexpr auto operator_syntax = std::to_array<OperatorSyntax>({
    {Operator::add, "+", 4},
    {Operator::subtract, "-", 4},
    {Operator::multiply, "*", 5},
    {Operator::shift_right, ">>", 5},
    {Operator::divide, "/", 5},
    {Operator::remainder, "%", 5},
    {Operator::bit_and, "&", 5},
    {Operator::less, " < ", 3},
    {Operator::less_equal, " <= ", 3},
    {Operator::greater, " > ", 3},
    {Operator::greater_equal, " >= ", 3},
    {Operator::equal, " == ", 3},
    {Operator::not_equal, " != ", 3},
    {Operator::logical_and, " && ", 2},
    {Operator::logical_or, " || ", 1},
});

const std::map<BuiltinName, std::string> builtin_names{{BuiltinName::len, "len"},
                                                       {BuiltinName::cap, "cap"},
                                                       {BuiltinName::copy, "copy"},
                                                       {BuiltinName::clear, "clear"}};

const OperatorSyntax& get_syntax(Operator name) {
  return *std::ranges::find(operator_syntax, name, &OperatorSyntax::name);
}

/// Returns the letters that name variables of `type`, in order of use.
std::string_view get_name_pool(const Type* type) {
  if (type->is(TypeKind::slice)) return "abcd";
  if (type->is(TypeKind::integer)) return "ijkn";
  if (type->is(TypeKind::pointer)) return "pqr";
  return type->is(TypeKind::function) ? "fgh" : "vwuz";
}

/// Returns whether `node` can neither panic nor depend on when it is evaluated.
bool is_static(const Expression& node) {
  return (node.is<Constant>() || node.is<StringLiteral>() || node.is<Composite>() ||
          node.is<Append>() || (node.is<Convert>() && get_array_type(node.type) == nullptr)) &&
         std::ranges::all_of(node.operands, is_static);
}

/// Emits one program.
class GoEmitter {
 public:
  /// `suffix` makes the names of the program's top-level declarations unique.
  GoEmitter(GoHelpers& helpers, const Program& program, std::string suffix, UnusedVariables unused)
      : helpers_(helpers), program_(program), suffix_(std::move(suffix)) {
    std::set<const Expression*> targets;
    visit_block(program.body, Overloaded{[&](const Statement& statement) {
                                           for (const Expression& target : get_targets(statement))
                                             targets.insert(&target);
                                         },
                                         [&](const Expression& expression) {
                                           if (!expression.is<Variable>()) return;
                                           Usage& usage = usages_[expression.get<Variable>()->id];
                                           ++usage.mention_count;
                                           usage.is_read |= unused == UnusedVariables::leave ||
                                                            !targets.contains(&expression);
                                         }});
  }

  /// Returns the program's declarations. The last is the function `name`, which starts with
  /// `prologue`.
  std::string emit_declarations(const std::string& name, const std::string& prologue = "") {
    const std::string body = emit_block(program_.body, prologue);
    return std::exchange(declarations_, {}) + "func " + name + "() " + body;
  }

  bool imports_slices = false;

 private:
  struct Usage {
    std::string name;
    int mention_count = 0;
    bool is_read = false;
  };
  /// The syntactic context of an expression.
  struct Context {
    bool is_typed = false;  ///< Whether Go converts the expression implicitly to its IR type.
    int min_precedence = 0;
  };
  static constexpr Context typed{true, 0};
  static constexpr Context untyped{false, 0};
  static constexpr Context primary{false, primary_precedence};

  std::string emit_expression(const Expression& node, Context context) {
    std::string code = std::visit(
        [&](const auto& form) { return this->emit_form(form, node, context); }, node.form);
    const auto* binary = node.get<Binary>();
    const int precedence = binary != nullptr       ? get_syntax(binary->name).precedence
                           : node.is<IsNil>()      ? comparison_precedence
                           : code.starts_with('-') ? 4
                           : code.starts_with('*') || code.starts_with('&') ? unary_precedence
                                                                            : primary_precedence;
    // In the header of a statement, the brace of `T{...}` would start the body.
    const bool is_ambiguous =
        is_in_header_ && code.ends_with('}') && !code.starts_with('[') && !node.is<Function>();
    return precedence < context.min_precedence || is_ambiguous ? '(' + code + ')' : code;
  }

  std::string emit_list(Operands operands, Context context) {
    std::vector<std::string> parts;
    for (const Expression& operand : operands) parts.push_back(emit_expression(operand, context));
    return join(parts, ", ");
  }

  /// Returns `first` and then `rest`, separated by commas.
  std::string emit_arguments(const std::string& first, Operands rest, Context context,
                             bool is_spread) {
    const std::string separator = first.empty() || rest.empty() ? "" : ", ";
    return '(' + first + separator + emit_list(rest, context) + (is_spread ? "...)" : ")");
  }

  std::string emit_form(const Constant& form, const Expression& node, Context context) {
    return helpers_.emit_constant(node.type, form.value, context.is_typed);
  }
  static std::string emit_form(const StringLiteral& form, const Expression& /*node*/,
                               Context /*context*/) {
    std::string code = "\"";
    for (const char byte : form.bytes)
      code += std::isalnum(static_cast<unsigned char>(byte)) != 0
                  ? std::string{byte}
                  : (boost::format("\\x%02x") % (byte & 0xff)).str();
    return code + '"';
  }
  std::string emit_form(const Variable& form, const Expression& node, Context /*context*/) {
    std::string& name = usages_[form.id].name;
    if (!name.empty()) return name;
    const std::string_view pool = get_name_pool(node.type);
    const std::size_t count = name_counts_[pool]++;
    name = pool[count % pool.size()] +
           (count < pool.size() ? "" : std::to_string(count / pool.size()));
    if (!form.is_global) return name;
    name[0] = static_cast<char>(std::toupper(name[0]));
    name = "global" + name + suffix_;
    declarations_ += "var " + name + ' ' + helpers_.emit_type(node.type) +
                     std::exchange(initializer_, {}) + "\n\n";
    return name;
  }
  static std::string emit_form(const Blank& /*form*/, const Expression& /*node*/,
                               Context /*context*/) {
    return "_";
  }
  std::string emit_form(const Composite& form, const Expression& node, Context /*context*/) {
    std::vector<std::string> parts;
    parts.reserve(node.operands.size());
    std::string type = helpers_.emit_type(node.type);
    const bool elides_types = node.has_alternative_syntax && !node.type->is(TypeKind::structure);
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      std::string element = emit_expression(node[i], typed);
      // An element of type `*T` is written `&T{...}`, so `&T` is the prefix to elide.
      std::string prefix = node[i].type->name;
      if (prefix.starts_with('*')) prefix[0] = '&';
      if (elides_types && (node[i].is<Composite>() || node[i].is<Constant>()) &&
          element.starts_with(prefix + '{'))
        element.erase(0, prefix.size());
      parts.push_back((form.keys.empty() ? "" : std::to_string(form.keys[i]) + ": ") + element);
    }
    if (elides_types && node.type->is(TypeKind::array) && node.type->underlying == nullptr &&
        form.keys.empty() && std::ssize(parts) == node.type->length)
      type = "[...]" + node.type->element->name;
    return type + '{' + join(parts, ", ") + '}';
  }
  /// Emits the operand of `node` at `index`, which is an index, a bound or a size.
  std::string emit_bound(const Expression& node, std::size_t index) {
    const bool is_float = node.has_alternative_syntax && node[index].is<Constant>() &&
                          node[index].type == get_basic_types().integer;
    return emit_expression(node[index], untyped) + (is_float ? ".0" : "");
  }
  std::string emit_form(const Make& /*form*/, const Expression& node, Context /*context*/) {
    std::string code = "make(" + helpers_.emit_type(node.type);
    for (std::size_t i = 0; i < node.operands.size(); ++i) code += ", " + emit_bound(node, i);
    return code + ')';
  }
  std::string emit_form(const Index& /*form*/, const Expression& node, Context /*context*/) {
    const std::string base = emit_expression(node[0], primary);
    return base + '[' + emit_bound(node, 1) + ']';
  }
  std::string emit_form(const Field& form, const Expression& node, Context /*context*/) {
    return emit_expression(node[0], primary) + '.' + get_field_name(form.index);
  }
  std::string emit_form(const Dereference& /*form*/, const Expression& node, Context /*context*/) {
    return '*' + emit_expression(node[0], {false, unary_precedence});
  }
  std::string emit_form(const AddressOf& /*form*/, const Expression& node, Context /*context*/) {
    return '&' + emit_expression(node[0], {false, unary_precedence});
  }
  std::string emit_form(const Reslice& form, const Expression& node, Context /*context*/) {
    std::size_t next = 1;
    std::string code = emit_expression(node[0], primary) + '[';
    if (form.has_low) code += emit_bound(node, next++);
    code += ':';
    if (form.has_high) code += emit_bound(node, next++);
    if (form.has_max) code += ':' + emit_bound(node, next);
    return code + ']';
  }
  std::string emit_form(const Append& form, const Expression& node, Context /*context*/) {
    return "append" + emit_arguments(emit_expression(node[0], untyped),
                                     Operands(node.operands).subspan(1),
                                     form.is_spread ? untyped : typed, form.is_spread);
  }
  std::string emit_form(const Convert& form, const Expression& node, Context context) {
    const std::string operand = emit_expression(node[0], untyped);
    return form.is_implicit && context.is_typed ? operand
                                                : helpers_.emit_conversion(node.type, operand);
  }
  std::string emit_form(const TypeAssertion& /*form*/, const Expression& node,
                        Context /*context*/) {
    return emit_expression(node[0], primary) + ".(" + helpers_.emit_type(node.type) + ')';
  }
  std::string emit_form(const Builtin& form, const Expression& node, Context /*context*/) {
    return builtin_names.at(form.name) + emit_arguments("", node.operands, untyped, false);
  }
  std::string emit_form(const LibraryCall& form, const Expression& node, Context /*context*/) {
    imports_slices = true;
    return "slices." + (get_library_function(form.name).spelling +
                        emit_arguments("", node.operands, untyped, form.is_spread));
  }
  std::string emit_form(const Binary& form, const Expression& node, Context /*context*/) {
    const OperatorSyntax& syntax = get_syntax(form.name);
    const std::string left = emit_expression(node[0], {!fold_constant(node[1]), syntax.precedence});
    return left + syntax.spelling + emit_expression(node[1], {true, syntax.precedence + 1});
  }
  std::string emit_form(const IsNil& /*form*/, const Expression& node, Context /*context*/) {
    return emit_expression(node[0], untyped) + " == nil";
  }
  std::string emit_form(const Decode& /*form*/, const Expression& node, Context /*context*/) {
    return helpers_.emit_decode(node[0].type, emit_expression(node[0], untyped));
  }
  std::string emit_form(const Identity& /*form*/, const Expression& node, Context /*context*/) {
    return helpers_.declare_identity() + emit_arguments("", node.operands, typed, false);
  }
  std::string emit_form(const CallDuringCollection& /*form*/, const Expression& node,
                        Context /*context*/) {
    return helpers_.declare_call_during_collection() +
           emit_arguments("", node.operands, typed, false);
  }
  std::string emit_form(const Call& form, const Expression& node, Context /*context*/) {
    const auto* literal = node[0].get<Function>();
    const FunctionStyle style = literal != nullptr ? literal->style : FunctionStyle::closure;
    if (node.has_alternative_syntax && is_builtin_wrapper_call(node))
      return builtin_names.at(node[0].body[0][0].get<Builtin>()->name) +
             emit_arguments("", Operands(node.operands).subspan(1), untyped, false);
    // The alternative is the method expression `(T).method`, whose first argument is the receiver.
    const bool has_receiver = style == FunctionStyle::method && !node.has_alternative_syntax;
    std::string callee;
    if (has_receiver) {
      // A method takes the address of its receiver implicitly.
      callee = emit_expression(node[1].is<AddressOf>() ? node[1][0] : node[1], primary) + '.';
    } else if (style == FunctionStyle::method) {
      callee = '(' + helpers_.emit_type(node[1].type) + ").";
    }
    callee += emit_expression(node[0], primary);
    return callee + emit_arguments("", Operands(node.operands).subspan(has_receiver ? 2 : 1),
                                   style == FunctionStyle::generic ? untyped : typed,
                                   form.is_spread);
  }

  std::string emit_parameters(Operands variables, bool is_variadic) {
    std::vector<std::string> parts;
    for (const Expression& variable : variables) {
      const bool is_last = is_variadic && &variable == &variables.back();
      parts.push_back(emit_expression(variable, untyped) + (is_last ? " ..." : " ") +
                      helpers_.emit_type(is_last ? variable.type->element : variable.type));
    }
    return '(' + join(parts, ", ") + ')';
  }

  std::string emit_form(const Function& form, const Expression& node, Context /*context*/) {
    const bool is_closure = form.style == FunctionStyle::closure;
    const bool is_method = form.style == FunctionStyle::method;
    const Operands parameters = Operands(node.operands).first(node.type->members.size());
    const Operands results = Operands(node.operands).subspan(parameters.size());
    const std::string receiver = is_method ? emit_parameters(parameters.first(1), false) + ' ' : "";
    std::string code =
        emit_parameters(parameters.subspan(is_method ? 1 : 0), node.type->is_variadic);
    const std::string result =
        results.empty() ? helpers_.emit_type(node.type->element) : emit_parameters(results, false);
    code += result.empty() ? " " : ' ' + result + ' ';
    const std::string indentation = std::exchange(indentation_, is_closure ? indentation_ : "");
    code += emit_block(node.body);
    indentation_ = indentation;
    if (is_closure) return "func" + code;

    if (form.style == FunctionStyle::generic)
      code.insert(0, node[0].type->name == "S" ? "[S ~[]E, E any]" : "[E any]");
    const std::string name = str_cat(is_method ? "method" : "function", ++function_count_, suffix_);
    declarations_ +=
        (form.is_noinline ? "//go:noinline\nfunc " : "func ") + receiver + name + code + "\n\n";
    return name;
  }

  /// Returns a line `_ = x` for each of `variables` that Go would report as unused.
  std::string emit_uses(Operands variables, const std::string& indentation) {
    std::string code;
    for (const Expression& variable : variables) {
      if (variable.is<Variable>() && !usages_[variable.get<Variable>()->id].is_read)
        code += '\n' + indentation + "_ = " + emit_expression(variable, untyped);
    }
    return code;
  }

  /// Returns `block` in braces. `prologue` is inserted after the opening brace, and each of its
  /// lines starts with a newline.
  std::string emit_block(const Block& block, const std::string& prologue = "") {
    const bool was_in_header = std::exchange(is_in_header_, false);
    std::string code = '{' + prologue;
    indentation_ += '\t';
    for (const Statement& statement : block) {
      code += '\n' + indentation_;
      code += std::visit([&](const auto& form) { return this->emit_action(form, statement); },
                         statement.form);
    }
    indentation_.pop_back();
    is_in_header_ = was_in_header;
    return code + '\n' + indentation_ + '}';
  }

  std::string emit_header(const Expression& expression) {
    const bool was_in_header = std::exchange(is_in_header_, true);
    std::string code = emit_expression(expression, untyped);
    is_in_header_ = was_in_header;
    return code;
  }

  /// Returns `x op= y`, `x++` or `var x T = y`, or nullopt if the Assign `node` has no such form.
  std::optional<std::string> emit_alternative_assignment(const Statement& node) {
    if (node.operands.size() != 2 || node.get<Assign>()->target_count != 1) return std::nullopt;
    if (is_compound_assignment(node)) {
      const std::string name = get_syntax(node[1].get<Binary>()->name).spelling;
      const std::string target = emit_expression(node[0], untyped);
      const std::string operand = emit_expression(node[1][1], typed);
      return operand == "1" && (name == "+" || name == "-") ? target + name + name
                                                            : target + ' ' + name + "= " + operand;
    }
    if (node.get<Assign>()->is_declaration) {
      const std::string head =
          "var " + emit_expression(node[0], untyped) + ' ' + helpers_.emit_type(node[0].type);
      return head + " = " + emit_expression(node[1], typed) +
             emit_uses({node.operands.data(), 1}, indentation_);
    }
    // The assignment becomes a package variable's initializer if it is the first mention of the
    // variable and runs exactly once.
    if (!node[0].is<Variable>() || !usages_[node[0].get<Variable>()->id].name.empty() ||
        !std::ranges::any_of(program_.body, [&](const Statement& top) { return &top == &node; }) ||
        !is_static(node[1]))
      return std::nullopt;
    initializer_ = " = " + emit_expression(node[1], typed);
    return "// " + emit_expression(node[0], untyped) + " has its initial value.";
  }

  std::string emit_action(const Assign& form, const Statement& node) {
    if (auto code = node.has_alternative_syntax ? emit_alternative_assignment(node) : std::nullopt)
      return *code;
    const Operands targets = Operands(node.operands).first(form.target_count);
    const Operands values = Operands(node.operands).subspan(form.target_count);
    std::string code = emit_list(targets, untyped);
    // yaegi cannot assign an untyped nil in a tuple.
    const bool is_typed = !form.is_declaration && targets.size() == 1 && !targets[0].is<Blank>();
    if (!form.is_declaration) return code + " = " + emit_list(values, is_typed ? typed : untyped);
    code = values.empty() ? "var " + code + ' ' + helpers_.emit_type(node[0].type)
                          : code + " := " + emit_list(values, untyped);
    return code + emit_uses(targets, indentation_);
  }
  std::string emit_action(const Evaluate& /*form*/, const Statement& node) {
    return emit_expression(node[0], untyped);
  }
  std::string emit_action(const Print& /*form*/, const Statement& node) {
    return helpers_.emit_print(emit_expression(node[0], untyped),
                               node[0].type->is(TypeKind::boolean));
  }
  std::string emit_action(const Show& form, const Statement& node) {
    return helpers_.declare_show(form, node[0].type) +
           emit_arguments("", node.operands, untyped, false);
  }
  std::string emit_action(const If& /*form*/, const Statement& node) {
    const std::string header = "if " + emit_header(node[0]) + ' ';
    return header + emit_block(node.body);
  }
  std::string emit_action(const For& form, const Statement& node) {
    const std::string counter = emit_expression(node[0], untyped);
    std::string code = "for " + counter + " := " + emit_header(node[1]) + "; ";
    code += emit_header(node[2]) + "; " + counter;
    code += form.step == 1    ? "++ "
            : form.step == -1 ? "-- "
                              : str_cat(form.step > 0 ? " += " : " -= ", std::abs(form.step), ' ');
    return code + emit_block(node.body);
  }
  std::string emit_action(const Range& form, const Statement& node) {
    std::vector<std::string> targets;
    std::string uses;
    for (const Expression& target : Operands(node.operands).subspan(1)) {
      const bool is_unused = form.is_declaration && target.is<Variable>() &&
                             usages_[target.get<Variable>()->id].mention_count == 1;
      targets.push_back(is_unused ? "_" : emit_header(target));
      if (form.is_declaration && !is_unused) uses += emit_uses({&target, 1}, indentation_ + '\t');
    }
    while (!targets.empty() && targets.back() == "_") targets.pop_back();
    std::string source = emit_header(node[0]);
    imports_slices |= form.iterator != Iterator::none;
    if (form.iterator != Iterator::none)
      source = (form.iterator == Iterator::all ? "slices.All(" : "slices.Backward(") + source + ')';
    const std::string assignment =
        targets.empty() ? "" : join(targets, ", ") + (form.is_declaration ? " := " : " = ");
    return "for " + assignment + "range " + source + ' ' + emit_block(node.body, uses);
  }
  static std::string emit_action(const Break& /*form*/, const Statement& /*node*/) {
    return "break";
  }
  std::string emit_action(const Defer& /*form*/, const Statement& node) {
    return "defer " + emit_expression(node[0], untyped);
  }
  std::string emit_action(const Return& /*form*/, const Statement& node) {
    return node.operands.empty() ? "return" : "return " + emit_list(node.operands, typed);
  }
  std::string emit_action(const DirtyHeap& /*form*/, const Statement& /*node*/) {
    return helpers_.declare_dirty_heap() + "()";
  }
  std::string emit_action(const ClobberStack& /*form*/, const Statement& /*node*/) {
    return helpers_.declare_clobber_stack() + "(50)";
  }

  GoHelpers& helpers_;
  const Program& program_;
  std::string suffix_;
  std::map<int, Usage> usages_;
  std::map<std::string_view, std::size_t> name_counts_;
  std::string declarations_;
  std::string initializer_;  ///< The initializer of the next package variable to be declared.
  std::string indentation_;
  int function_count_ = 0;
  bool is_in_header_ = false;
};

}  // namespace

GoTestCase emit_test_case(const Program& program, UnusedVariables unused) {
  GoHelpers helpers(false);
  GoEmitter emitter(helpers, program, '_' + std::string(suffix_placeholder), unused);
  GoTestCase test_case;
  test_case.declarations = emitter.emit_declarations(test_case.entry_function);
  test_case.shared_declarations = helpers.declarations.get_all();
  if (emitter.imports_slices) test_case.imports = {"slices"};
  return test_case;
}

std::string emit_standalone_source(const StandaloneProgram& standalone, UnusedVariables unused) {
  GoHelpers helpers(true);
  std::string declarations;
  std::string prologue;
  bool imports_slices = false;
  const auto add_program = [&](const Program& program, const std::string& name,
                               const std::string& suffix, const std::string& first_lines) {
    GoEmitter emitter(helpers, program, suffix, unused);
    declarations += '\n' + emitter.emit_declarations(name, first_lines) + '\n';
    imports_slices |= emitter.imports_slices;
  };
  for (int count = 0; const Program& predecessor : standalone.predecessors) {
    const std::string suffix = std::to_string(++count);
    add_program(predecessor, "runFirst" + suffix, '_' + suffix, "");
    prologue += "\n\trunFirst" + suffix + "()";
  }
  if (standalone.recovers) prologue += "\n\tdefer func() { println(recover() != nil) }()";
  add_program(standalone.program, "main", "", prologue);
  return str_cat("package main\n", imports_slices ? "\nimport \"slices\"\n" : "",
                 helpers.declarations.emit_source(), declarations);
}

bool operator==(const Program& left, const Program& right) {
  return left.is_local == right.is_local &&
         emit_standalone_source({left}) == emit_standalone_source({right});
}

std::ostream& operator<<(std::ostream& out, const Program& program) {
  return out << emit_standalone_source({program});
}

}  // namespace growcheck::programs
