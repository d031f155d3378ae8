#include "interpreter.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "../util/text.hpp"
#include "tree_transforms.hpp"

namespace growcheck::source {
namespace {

// Growing by a quarter overflows 64 bits in 200 iterations. Symbolically, each iteration is a path.
constexpr int max_iterations = 100'000;
constexpr int max_symbolic_iterations = 400;
// The loop of a release ends within this many iterations, so it is never summarized.
constexpr unsigned exact_iterations = 4;
constexpr int max_call_depth = 100;
constexpr int max_call_count = 1'000'000;

/// The label of the block that is being exited, or 0.
using Label = std::size_t;
/// `Op::stop` exits every block. An exception would take five times as long as the run itself.
constexpr Label all_blocks = ~Label{0};

class Interpreter {
 public:
  Interpreter(const Node& root, std::vector<Value> arguments, RunContext& context)
      : definitions_(root.children),
        context_(context),
        stack_(std::move(arguments)),
        is_symbolic_(!std::ranges::all_of(stack_, &Value::is_concrete) ||
                     !context_.size.is_concrete()) {}

  Value run_function(std::size_t function) {
    call_function(definitions_[function], 0);
    return stack_.front();
  }

 private:
  /// Replaces the arguments, which are on the stack from `first` on, with the results.
  void call_function(const Node& function, std::size_t first) {
    if (context_.growslice_stub && &function == &definitions_[growslice_index]) {
      const std::vector<Value> results = context_.growslice_stub(std::span(stack_).subspan(first));
      stack_.resize(first);
      stack_.insert(stack_.end(), results.begin(), results.end());
      return;
    }
    if (++depth_ > max_call_depth || ++call_count_ > max_call_count) {
      throw ResourceLimitExceeded(str_cat("a call of ",
                                          function.text.substr(0, function.text.find(' ')),
                                          " exceeds the interpreter's limit of ", max_call_depth,
                                          " nested calls or ", max_call_count, " calls in total"));
    }
    const std::size_t caller = std::exchange(frame_, first);
    stack_.resize(first + function.get_index());
    execute_statement(function.children.front());
    for (std::size_t i = 1; i < function.children.size(); ++i) {
      stack_[first + i - 1] = get_variable(function.children[i]);
    }
    stack_.resize(first + function.children.size() - 1);
    frame_ = caller;
    --depth_;
  }

  Value& get_variable(const Node& node) { return stack_[frame_ + node.get_index()]; }

  /// Evaluates `nodes` onto the stack. A call pushes all of its results.
  void push_values(std::span<const Node> nodes) {
    for (const Node& node : nodes) {
      if (node.op == Op::call) {
        const std::size_t first = stack_.size();
        push_values(node.children);
        call_function(definitions_[node.get_index()], first);
      } else {
        const Value value = evaluate_expression(node);
        stack_.push_back(value);
      }
    }
  }

  Label execute_statement(const Node& node) {
    if (context_.stop) return all_blocks;
    switch (node.op) {
      case Op::block:
        for (const Node& child : node.children) {
          if (const Label label = execute_statement(child); label != 0)
            return label == node.get_index() ? 0 : label;
        }
        return 0;
      case Op::break_block:
        return node.get_index();
      case Op::if_else:
        return execute_statement(select_branch(node));
      case Op::loop:
        return execute_loop(node);
      case Op::assign:
        execute_assignment(node);
        return 0;
      case Op::panic:
        throw Panic(node.text);
      case Op::stop:
        context_.stop = evaluate_expression(node.children[0]);
        return all_blocks;
      default:
        throw Undefined(node.text);
    }
  }

  const Node& select_branch(const Node& node) {
    return node.children[evaluate_expression(node.children[0]) == 0 ? 2 : 1];
  }

  /// Executes the loop `node`. Throws Undefined if Brent's algorithm detects a repeated frame.
  Label execute_loop(const Node& node) {
    const int limit = is_symbolic_ ? max_symbolic_iterations : max_iterations;
    constexpr unsigned first_snapshot = 16;  // Shorter loops avoid copying the frame.
    std::vector<Value> snapshot;
    for (unsigned iteration = 1; ++iteration_count_ <= limit; ++iteration) {
      std::vector<Value> before;
      if (iteration > exact_iterations && can_summarize())
        before.assign(stack_.begin() + static_cast<std::ptrdiff_t>(frame_), stack_.end());
      if (const Label label = execute_statement(node.children[0]); label != 0) return label;
      if (const Label label = before.empty() ? 0 : summarize_loop(node, before); label != 0)
        return label;
      const std::span frame = std::span(stack_).subspan(frame_);
      if (iteration > first_snapshot && std::ranges::equal(frame, snapshot, &Value::is_identical)) {
        throw Undefined("an infinite loop at " + node.text);
      }
      if (iteration >= first_snapshot && std::has_single_bit(iteration))
        snapshot.assign(frame.begin(), frame.end());
    }
    throw ResourceLimitExceeded(str_cat(
        "the loop at ", node.text, " exceeds the interpreter's limit of ", limit, " iterations"));
  }

  bool can_summarize() const {
    const SymbolicContext* solver = SymbolicContext::current;
    return is_symbolic_ && solver->may_approximate() &&
           std::ranges::any_of(std::span(stack_).subspan(frame_), [&](const Value& value) {
             return !value.is_concrete() && !solver->is_constant(value.get_term().id());
           });
  }

  /// Over-approximates the remaining iterations of `loop` by induction. `before` is the frame at
  /// the start of the previous iteration. The ranking function is a variable that the iteration
  /// increased, and the invariant is that the variable is at least its value in `before`. One
  /// iteration is executed, without exiting, from an arbitrary frame that satisfies the invariant.
  /// If it increases the variable, the invariant is preserved, so only the paths that exit
  /// in the next iteration remain to be explored. Otherwise, as after an overflow, the loop must
  /// exit within a few iterations. Returns the label of the exit, or 0 if there is no ranking
  /// function.
  Label summarize_loop(const Node& loop, const std::vector<Value>& before) {
    std::vector<Node> assigned = find_assigned_variables(loop.children);
    std::ranges::sort(assigned, {}, &Node::value);
    if (std::ranges::any_of(assigned, [](const Node& v) { return v.type.bits == 0; })) return 0;
    const auto rank = std::ranges::find_if(
        assigned, [&](const Node& v) { return get_variable(v) > before[v.get_index()]; });
    if (rank == assigned.end()) return 0;

    // Each unknown is keyed on the loop's inputs, so calls with equal inputs get equal results.
    Term key = reinterpret_cast<std::uintptr_t>(&loop);
    for (const Value& value : before) key = create_unknown(key, value.get_term());
    for (const Value& value : {context_.size, Value(context_.pointers), context_.want})
      key = create_unknown(key, value.get_term());
    for (const Node& variable : assigned) {
      const Value value = get_variable(variable) = create_unknown(key, variable.get_index());
      if (value < variable.type.get_min() || value > variable.type.get_max()) throw PathPruned();
    }
    const Value first = get_variable(*rank);
    if (first < before[rank->get_index()] || execute_statement(loop.children[0]) != 0)
      throw PathPruned();
    const bool has_increased = get_variable(*rank) > first;
    for (unsigned count = 0; count < 2 * exact_iterations; ++count) {
      if (const Label label = execute_statement(loop.children[0]); label != 0) return label;
      if (has_increased) throw PathPruned();
    }
    throw Undefined("the ranking function does not increase in the loop at " + loop.text);
  }

  void execute_assignment(const Node& node) {
    const std::size_t first = stack_.size();
    push_values(std::span(node.children).subspan(node.get_index()));
    for (std::size_t i = 0; i < node.get_index(); ++i)
      get_variable(node.children[i]) = stack_[first + i];
    stack_.resize(first);
  }

  Value evaluate_expression(const Node& node) {
    switch (node.op) {
      case Op::constant:
        return node.value;
      case Op::variable:
        return get_variable(node);
      case Op::size:
        return context_.size;
      case Op::pointers:
        return context_.pointers;
      case Op::formula_result:
        return context_.want;
      case Op::if_else:
        return evaluate_expression(select_branch(node));
      case Op::call: {
        push_values({&node, 1});
        const Value result = stack_.back();
        stack_.pop_back();
        return context_.stop ? 0 : result;
      }
      default:
        const Value first = evaluate_expression(node.children[0]);
        if (node.children.size() == 1) return context_.stop ? 0 : evaluate_unary(node, first);
        const Value second = evaluate_expression(node.children[1]);
        return context_.stop ? 0 : evaluate_binary(node, first, second);
    }
  }

  Value evaluate_unary(const Node& node, const Value& x) {
    const IntType type = node.children[0].type;
    if (node.op == Op::convert) return convert_integer(x, type, node.type);
    if (node.op == Op::lookup) return evaluate_lookup(node, x);
    if (node.op == Op::is_zero_or_power_of_two) {
      const std::optional<Wide> concrete = concretize_if_power_of_two(x, type);
      if (concrete) substitute_term(x, *concrete);
      return concrete.has_value();
    }
    int zeros = 0;
    while (zeros < type.bits && x % (Wide{2} << zeros) == 0) ++zeros;
    return zeros;
  }

  Value evaluate_binary(const Node& node, const Value& a, const Value& b) {
    if (node.op == Op::rounding_result) return context_.round(context_.size, a, b == 0);
    if (node.op == Op::fits) return a * context_.size <= b;
    if (node.op == Op::less) return a < b;
    if (node.op == Op::greater) return a > b;
    if (node.op == Op::equal) {
      if (a != b) return false;
      if (b.is_concrete()) substitute_term(a, b.get_concrete());
      if (a.is_concrete()) substitute_term(b, a.get_concrete());
      return true;
    }
    if (node.op != Op::shift_left && node.op != Op::shift_right) return apply_operator(node, a, b);
    if (b < 0) throw Undefined("a negative shift count at " + node.text);
    const int width = node.type.bits;
    return apply_operator(
        node, a, b >= width ? width : substitute_term(b, concretize_value(b, 0, width - 1)));
  }

  Value evaluate_lookup(const Node& node, const Value& index) {
    const std::vector<Node>& table = definitions_[node.get_index()].children;
    if (index < 0 || index >= table.size())
      throw Undefined("an index out of range at " + node.text);
    return look_up_entry(table, index);
  }

  /// Replaces `term` with `concrete`, which it equals on this path, so that products stay linear.
  Wide substitute_term(const Value& term, Wide concrete) {
    if (term.is_concrete()) return concrete;
    for (Value& value : stack_) {
      if (value.is_identical(term)) value = concrete;
    }
    if (context_.size.is_identical(term)) context_.size = concrete;
    return concrete;
  }

  const std::vector<Node>& definitions_;
  RunContext& context_;
  std::vector<Value> stack_;
  bool is_symbolic_;
  std::size_t frame_ = 0;
  int depth_ = 0;
  int call_count_ = 0;
  int iteration_count_ = 0;
};

}  // namespace

Value run_function(const Node& root, std::size_t function, std::vector<Value> arguments,
                   RunContext& context) {
  return Interpreter(root, std::move(arguments), context).run_function(function);
}

}  // namespace growcheck::source
