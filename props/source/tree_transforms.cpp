#include "tree_transforms.hpp"

#include <algorithm>
#include <functional>
#include <set>
#include <span>

namespace growcheck::source {
namespace {

using Nodes = std::span<const Node>;

template <class Test>
bool has_node(Nodes nodes, const Test& test) {
  return std::ranges::any_of(nodes,
                             [&](const Node& n) { return test(n) || has_node(n.children, test); });
}

bool mentions_variable(Nodes nodes, const Node& variable) {
  return has_node(nodes,
                  [&](const Node& n) { return n.op == Op::variable && n.value == variable.value; });
}

Node make_stop(const Node& value) { return {.op = Op::stop, .children = {value}}; }

/// Returns the only variable that `statements` assign and `later` mentions, if it is a signed
/// integer.
std::optional<Node> find_sole_output(Nodes statements, Nodes later) {
  std::optional<Node> result;
  for (const Node& variable : find_assigned_variables(statements)) {
    if (!mentions_variable(later, variable)) continue;
    if (!variable.type.is_signed || (result && result->value != variable.value)) return {};
    result = variable;
  }
  return result;
}

/// Returns whether any node in `nodes`, or in a function that they call, satisfies `test`.
bool has_reachable_node(const Node& root, Nodes nodes,
                        const std::function<bool(const Node&)>& test) {
  std::set<std::size_t> visited;
  const std::function<bool(const Node&)> visit = [&](const Node& n) {
    return test(n) || (n.op == Op::call && visited.insert(n.get_index()).second &&
                       has_node(root.children[n.get_index()].children, visit));
  };
  return has_node(nodes, visit);
}

bool reads_variable(Nodes nodes, const Node& variable) {
  return std::ranges::any_of(nodes, [&](const Node& n) {
    return (n.op == Op::variable && n.value == variable.value) ||
           reads_variable(Nodes(n.children).subspan(n.op == Op::assign ? n.get_index() : 0),
                          variable);
  });
}

/// Returns whether the element's attribute `op` can influence `want`, which `prefix` computes from
/// index `first` on.
bool depends_on_element(const Node& root, Nodes prefix, std::size_t first, const Node& want,
                        Op op) {
  const auto is_element = [=](const Node& n) { return n.op == op; };
  for (std::size_t i = 0; i < prefix.size(); ++i) {
    if (!has_reachable_node(root, prefix.subspan(i, 1), is_element)) continue;
    const auto is_input = [&](const Node& variable) {
      return variable.value == want.value || reads_variable(prefix.subspan(i + 1), variable);
    };
    if (i >= first || std::ranges::any_of(find_assigned_variables(prefix.subspan(i, 1)), is_input))
      return true;
  }
  return false;
}

/// Replaces each `return f(...)` in `block`, where `f` is the function at `index`, with an
/// assignment of its parameters and a break to `label`. Returns whether it replaced a call.
bool replace_tail_calls(Node& block, const Node& function, std::size_t index, Wide label) {
  bool is_replaced = false;
  for (Node& child : block.children)
    is_replaced |= replace_tail_calls(child, function, index, label);
  if (block.op != Op::block || block.children.size() != 2) return is_replaced;
  const Node& assignment = block.children[0];
  Node& exit = block.children[1];
  const Node& result = function.children[1];
  if (exit.op != Op::break_block || exit.value != function.children[0].value ||
      assignment.op != Op::assign || assignment.children.size() != 2 ||
      assignment.children[0].value != result.value)
    return is_replaced;
  const Node& call = assignment.children[1];
  if (call.op != Op::call || call.get_index() != index ||
      call.children.size() != result.get_index())
    return is_replaced;

  Node replacement{.op = Op::assign, .children = {result}};
  std::vector<Node> values{{Op::constant, result.type, 0}};
  for (std::size_t slot = 0; slot < call.children.size(); ++slot) {
    const Node& argument = call.children[slot];
    if (argument.op == Op::variable && argument.get_index() == slot) continue;
    Node parameter{Op::variable, {}, slot};
    has_node(function.children, [&](const Node& n) {
      if (n.op == Op::variable && n.value == parameter.value) parameter.type = n.type;
      return false;
    });
    replacement.children.push_back(parameter);
    values.push_back(argument);
  }
  replacement.value = values.size();
  std::ranges::move(values, std::back_inserter(replacement.children));
  block.children[0] = std::move(replacement);
  exit.value = label;
  return true;
}

}  // namespace

std::vector<Node> find_assigned_variables(Nodes statements) {
  std::vector<Node> variables;
  has_node(statements, [&](const Node& n) {
    if (n.op == Op::assign)
      std::copy_n(n.children.begin(), n.get_index(), std::back_inserter(variables));
    return false;
  });
  return variables;
}

Node eliminate_tail_calls(Node root) {
  constexpr Wide iteration_label = Wide{1} << 32;  // Exceeds every label that the reader emits.
  for (std::size_t index = 0; index < root.children.size(); ++index) {
    Node& function = root.children[index];
    if (function.op != Op::function || function.children.size() != 2) continue;
    Node iteration = function.children[0];
    if (!replace_tail_calls(iteration, function, index, iteration_label)) continue;
    iteration.children.push_back({.op = Op::break_block, .value = iteration.value});
    iteration.value = iteration_label;
    function.children[0].children = {
        {.op = Op::loop,
         .children = {iteration},
         .text = "the tail call of " + function.text.substr(0, function.text.find(' '))}};
  }
  return root;
}

// Any split is sound. This selects the longest sequence of statements before the rounding, which
// shortens the proof most.
std::optional<FormulaSplit> split_at_formula(const Node& root, std::size_t roundupsize) {
  const Node& function = root.children[growslice_index];
  const Nodes body = function.children.front().children;
  const auto is_rounding = [&](const Node& n) {
    return n.op == Op::call && n.get_index() == roundupsize;
  };
  std::size_t last = 0;
  while (last < body.size() && !has_reachable_node(root, body.subspan(last, 1), is_rounding))
    ++last;

  for (; last > 0; --last) {
    std::vector<Node> later(function.children.begin() + 1, function.children.end());
    std::ranges::copy(body.subspan(last), std::back_inserter(later));
    const std::optional<Node> want = find_sole_output(body.subspan(last - 1, 1), later);
    if (!want || want->type.bits != root.children.front().children.back().type.bits) continue;
    std::size_t first = last - 1;
    for (std::size_t i = first; i-- > 0;) {
      if (!find_sole_output(body.subspan(i, last - i), later)) break;
      if (find_sole_output(body.subspan(i, 1), later)) first = i;
    }
    FormulaSplit split{root, root,
                       depends_on_element(root, body.first(last), first, *want, Op::size),
                       depends_on_element(root, body.first(last), first, *want, Op::pointers)};
    std::vector<Node>& prefix = split.prefix.children[growslice_index].children.front().children;
    prefix.resize(last);
    prefix.push_back(make_stop(*want));
    std::vector<Node>& suffix = split.suffix.children[growslice_index].children.front().children;
    for (std::size_t i = first; i < last; ++i) suffix[i] = {};
    suffix[first] = {.op = Op::assign, .value = 1, .children = {*want, {Op::formula_result}}};
    std::vector<Node>& rounding = split.suffix.children[roundupsize].children;
    const Node rounded{.op = Op::rounding_result,
                       .children = {{Op::variable, {}, 0}, {Op::variable, {}, 1}}};
    rounding[0] = {.op = Op::assign, .value = 1, .children = {rounding[1], rounded}};
    return split;
  }
  return {};
}

bool contains_op(const Node& root, Op op) {
  return has_node(root.children, [&](const Node& n) { return n.op == op; });
}

std::optional<std::size_t> find_function(const Node& root, std::string_view signature) {
  for (std::size_t i = 0; i < root.children.size(); ++i) {
    if (root.children[i].op == Op::function && root.children[i].text.ends_with(signature)) return i;
  }
  return {};
}

Node stop_at_call(Node root, std::size_t function) {
  root.children[function].children.front() = make_stop({Op::variable});
  return root;
}

}  // namespace growcheck::source
