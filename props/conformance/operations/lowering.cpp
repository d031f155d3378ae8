#include "lowering.hpp"

#include <algorithm>
#include <bitset>
#include <map>

#include "../../util/text.hpp"

namespace growcheck::operations {
namespace {

namespace ir = programs;
using ir::Expression;
using ir::Statement;

/// A response to `show`.
struct ShownSlice {
  bool is_nil = false;
  std::int64_t length = 0;
  std::int64_t capacity = 0;
  std::vector<std::int64_t> elements = {};
};

/// The value of an element that is missing, or is not a number from 0 to 255.
constexpr std::int64_t invalid_element = 256;

ShownSlice parse_shown_slice(std::string_view response) {
  const std::vector<std::string_view> words = split_words(response);
  if (words.size() < 2) return {.is_nil = true};
  ShownSlice slice{false, parse_integer<std::int64_t>(words[0]).value_or(0),
                   parse_integer<std::int64_t>(words[1]).value_or(0)};
  for (const std::string_view word : std::span(words).subspan(2)) {
    const auto element = parse_integer<std::uint8_t>(word);
    slice.elements.push_back(element ? *element : invalid_element);
  }
  return slice;
}

/// Returns the checksum that `Show` prints. An element count other than the length changes it.
std::int64_t compute_checksum(const ShownSlice& slice) {
  std::int64_t checksum = std::ssize(slice.elements) == slice.length ? 0 : invalid_element;
  for (const std::int64_t element : slice.elements)
    checksum = (checksum * 31 + element) % ir::checksum_modulus;
  return std::ssize(slice.elements) + checksum;
}

class Lowerer {
 public:
  /// If `disabled` is not null, the lowerer only checks whether the program can be lowered.
  Lowerer(const Transcript& previous, const DisabledForms* disabled)
      : previous_(previous), disabled_(disabled) {}

  /// Returns whether `body` can be lowered.
  bool lower_body(const ir::Block& body) {
    for (const Statement& statement : body) {
      if (!is_valid_ || has_stopped_) break;
      is_temporary_.reset();
      lower_statement(statement);
    }
    return is_valid_ && slice_type_ != nullptr;
  }

  LoweredProgram result;

 private:
  /// Marks the program as not lowerable unless `condition` is true, and returns `condition`.
  bool require_condition(bool condition) {
    is_valid_ &= condition;
    return condition;
  }

  bool is_disabled(std::string_view form) const {
    return disabled_ != nullptr &&
           disabled_->at(static_cast<std::size_t>(element_type_)).contains(form);
  }

  /// Adds `operation`, and returns its response in the previous run, or null.
  const std::string* add_operation(Operation operation) {
    if (has_stopped_) return nullptr;
    if (disabled_ != nullptr) {
      require_condition(!is_disabled(get_form_name(operation)));
      return nullptr;
    }
    const bool is_known = is_previous(cursor_, operation);
    result.operations.push_back(std::move(operation));
    result.is_complete &= is_known;
    return is_known ? &previous_.responses[cursor_++] : nullptr;
  }

  bool is_previous(std::size_t index, const Operation& operation) const {
    return index < previous_.responses.size() && previous_.operations[index] == operation;
  }

  void stop_with_panic() {
    if (!std::exchange(has_stopped_, true)) result.output.termination = ir::Termination::panicked;
  }

  /// Adds `operation`, which writes to the variable in its first operand. If the operation panicked
  /// in the previous run, it is placed between two `show` requests, and a change of that variable
  /// is printed as an unexpected line.
  const std::string* add_write(Operation operation) {
    const std::int64_t target = operation[0];
    is_written_.set(static_cast<std::size_t>(target));
    const std::size_t index = is_previous(cursor_, operation) ? cursor_ : cursor_ + 1;
    if (!is_previous(index, operation) || !is_panic(previous_.responses[index]))
      return add_operation(std::move(operation));
    const std::string* before = add_operation({Opcode::show, {{target}}});
    add_operation(std::move(operation));
    const std::string* after = add_operation({Opcode::show, {{target}}});
    if (before != nullptr && after != nullptr && *before != *after) print_line("changed");
    stop_with_panic();
    return nullptr;
  }

  std::optional<ShownSlice> show_variable(std::int64_t variable) {
    const std::string* response = add_operation({Opcode::show, {{variable}}});
    if (response == nullptr) return std::nullopt;
    if (!is_panic(*response)) return parse_shown_slice(*response);
    stop_with_panic();
    return std::nullopt;
  }

  void print_line(std::string line) {
    if (result.is_complete && !has_stopped_) result.output.lines.push_back(std::move(line));
  }

  /// Returns whether `type` is the program's only slice type. The first call sets that type and
  /// adds the `reset` operation.
  bool require_slice_type(const ir::Type* type) {
    if (slice_type_ != nullptr) return require_condition(type == slice_type_);
    const ir::BasicTypes& basic = ir::get_basic_types();
    static const std::map<const ir::Type*, ElementType> element_types{
        {ir::make_slice_type(basic.integer), ElementType::integer},
        {ir::make_slice_type(basic.byte), ElementType::byte},
        {ir::make_slice_type(ir::make_struct_type({basic.integer})), ElementType::structure}};
    if (!require_condition(element_types.contains(type))) return false;
    slice_type_ = type;
    element_type_ = element_types.at(type);
    const std::string* response = add_operation(make_reset(element_type_));
    if (response != nullptr && is_panic(*response)) stop_with_panic();
    return true;
  }

  /// Returns the protocol's variable for `variable`. At least one protocol variable is reserved for
  /// temporaries.
  std::int64_t bind_variable(const Expression& variable) {
    const auto [id, is_global] = *variable.get<ir::Variable>();
    const auto index = std::ranges::find(variable_ids_, id) - variable_ids_.begin();
    if (index == std::ssize(variable_ids_)) variable_ids_.push_back(id);
    return require_condition(!is_global && variable_ids_.size() < variable_count) ? index : 0;
  }

  std::int64_t allocate_temporary() {
    std::size_t index = variable_count - 1;
    while (index > 0 && is_temporary_[index]) --index;
    require_condition(index >= variable_ids_.size() && !is_temporary_[index]);
    is_temporary_.set(index);
    return static_cast<std::int64_t>(index);
  }

  std::int64_t lower_integer(const Expression& node) {
    if (const auto* constant = node.get<ir::Constant>()) return constant->value;
    if (node.is<ir::Identity>()) return lower_integer(node[0]);
    if (const auto* binary = node.get<ir::Binary>();
        binary != nullptr && binary->name == ir::Operator::add)
      return lower_integer(node[0]) + lower_integer(node[1]);
    const auto* builtin = node.get<ir::Builtin>();
    if (!require_condition(builtin != nullptr && builtin->name == ir::BuiltinName::cap &&
                           !is_disabled(capacity_bound)))
      return 0;
    const auto temporaries = is_temporary_;
    const auto shown = show_variable(lower_slice(node[0]));
    is_temporary_ = temporaries;
    return get_size(shown, &ShownSlice::capacity);
  }

  /// Returns the length or capacity in `shown`. Stops the lowering if `shown` is nullopt.
  std::int64_t get_size(const std::optional<ShownSlice>& shown, std::int64_t ShownSlice::*size) {
    constexpr std::int64_t max_size = 99'999;
    has_stopped_ |= !shown && disabled_ == nullptr;
    return shown ? std::clamp<std::int64_t>((*shown).*size, 0, max_size) : 0;
  }

  Operand lower_element(const Expression& node) {
    if (node.is<ir::Index>()) {
      const std::int64_t variable = lower_slice(node[0]);
      return {lower_integer(node[1]), variable};
    }
    const auto* constant = node.get<ir::Constant>();
    require_condition(constant != nullptr && constant->value >= 0 &&
                      constant->value < invalid_element);
    return {constant != nullptr ? constant->value : 0};
  }

  /// Returns the operation that computes `node`, with 0 for its destination.
  Operation lower_slice_operation(const Expression& node) {
    if (node.is<ir::Variable>()) return {Opcode::assign, {{}, {bind_variable(node)}}};
    if (node.is<ir::Make>()) {
      const std::int64_t length = lower_integer(node[0]);
      return {Opcode::make,
              {{}, {length}, {node.operands.size() > 1 ? lower_integer(node[1]) : length}}};
    }
    if (const auto* form = node.get<ir::Reslice>()) {
      const std::int64_t base = lower_slice(node[0]);
      Operation slice{Opcode::slice, {{}, {base}}};
      if (!form->has_low) slice.operands.push_back({0});
      for (const Expression& bound : std::span(node.operands).subspan(1))
        slice.operands.push_back({lower_integer(bound)});
      if (!form->has_high)
        slice.operands.push_back({get_size(show_variable(base), &ShownSlice::length)});
      return slice;
    }
    if (const auto* form = node.get<ir::Append>()) {
      Operation append{form->is_spread ? Opcode::append_slice : Opcode::append_values,
                       {{}, {lower_slice(node[0])}}};
      for (const Expression& operand : std::span(node.operands).subspan(1))
        append.operands.push_back(form->is_spread ? Operand{lower_slice(operand)}
                                                  : lower_element(operand));
      return append;
    }
    require_condition(node.is<ir::Constant>() && node.get<ir::Constant>()->value == 0);
    return {Opcode::assign, {{}}};
  }

  /// Evaluates `node` into `target` or else into a temporary, and returns that variable.
  std::int64_t lower_slice(const Expression& node, const Expression* target = nullptr) {
    if (!require_slice_type(node.type)) return 0;
    if (node.is<ir::Variable>() && target == nullptr) return bind_variable(node);
    const auto temporaries = is_temporary_;
    Operation operation = lower_slice_operation(node);
    is_temporary_ = temporaries;
    const std::int64_t variable = target != nullptr ? bind_variable(*target) : allocate_temporary();
    operation.operands[0].number = variable;
    // Omit `assign D nil` if D is still nil from `reset`, because a library may not support that
    // form.
    if (operation.operands.size() > 1 || is_written_[static_cast<std::size_t>(variable)])
      add_write(std::move(operation));
    return variable;
  }

  void lower_assignment(const Statement& node) {
    const Expression& target = node[0];
    if (target.is<ir::Variable>()) {
      lower_slice(node.operands.size() > 1 ? node[1] : ir::make_constant(0, target.type), &target);
      return;
    }
    const bool is_field = target.is<ir::Field>();
    const Expression& element = is_field ? target[0] : target;
    if (!require_condition(element.is<ir::Index>() && (!is_field || node[1].is<ir::Constant>())))
      return;
    add_write({is_field ? Opcode::set_field : Opcode::set,
               {{lower_slice(element[0])}, {lower_integer(element[1])}, lower_element(node[1])}});
  }

  void lower_show(const ir::Show& form, const Expression& node) {
    // Optimisation: a variable can always be shown if `slice` is enabled, so skip the check.
    if (disabled_ != nullptr && node.is<ir::Variable>() && !is_disabled("slice")) return;
    const std::int64_t variable = lower_slice(node);
    const std::optional<ShownSlice> shown = show_variable(variable);
    const ShownSlice slice = shown.value_or(ShownSlice{});
    std::int64_t checksum = compute_checksum(slice);
    const bool has_unused =
        slice.capacity > slice.length && std::ssize(slice.elements) == slice.length;
    if (form.unused_capacity && (has_unused || disabled_ != nullptr)) {
      const std::int64_t temporary = allocate_temporary();
      add_write({Opcode::slice,
                 {{temporary},
                  {variable},
                  {0},
                  {std::min(slice.capacity, slice.length + ir::max_shown_unused)}}});
      ShownSlice extended = show_variable(temporary).value_or(ShownSlice{});
      // `extended` must start with the elements of `slice`. Any difference must change the
      // checksum.
      const bool agrees =
          std::ranges::mismatch(slice.elements, extended.elements).in1 == slice.elements.end();
      if (!agrees) extended.elements.push_back(invalid_element);
      checksum = compute_checksum(extended);
    }
    std::vector<std::string> words;
    if (form.length) words.push_back(std::to_string(slice.length));
    if (form.capacity || form.unused_capacity) words.push_back(std::to_string(slice.capacity));
    if (form.contents) words.push_back(std::to_string(checksum));
    if (form.is_nil) words.emplace_back(slice.is_nil ? "true" : "false");
    print_line(join(words, " "));
  }

  void lower_print(const Expression& node) {
    if (node.is<ir::Decode>() || node.is<ir::Convert>() || node.is<ir::Field>())
      return lower_print(node[0]);
    if (node.is<ir::IsNil>()) return lower_show({.is_nil = true}, node[0]);
    if (const auto* builtin = node.get<ir::Builtin>()) {
      if (builtin->name != ir::BuiltinName::copy)
        return lower_show(
            {builtin->name == ir::BuiltinName::len, builtin->name == ir::BuiltinName::cap},
            node[0]);
      if (const std::string* count =
              add_write({Opcode::copy, {{lower_slice(node[0])}, {lower_slice(node[1])}}}))
        print_line(*count);
      return;
    }
    if (!require_condition(node.is<ir::Index>() && node[1].is<ir::Constant>())) return;
    const auto index = static_cast<std::size_t>(lower_integer(node[1]));
    const auto slice = show_variable(lower_slice(node[0]));
    if (!slice) return;
    if (index >= static_cast<std::size_t>(slice->length)) return stop_with_panic();
    print_line(
        std::to_string(index < slice->elements.size() ? slice->elements[index] : invalid_element));
  }

  void lower_statement(const Statement& node) {
    if (const auto* assign = node.get<ir::Assign>(); assign != nullptr && assign->target_count == 1)
      return lower_assignment(node);
    if (const auto* show = node.get<ir::Show>()) return lower_show(*show, node[0]);
    if (node.is<ir::Print>()) return lower_print(node[0]);
    const auto* builtin = node.is<ir::Evaluate>() ? node[0].get<ir::Builtin>() : nullptr;
    if (require_condition(builtin != nullptr && builtin->name == ir::BuiltinName::copy))
      add_write({Opcode::copy, {{lower_slice(node[0][0])}, {lower_slice(node[0][1])}}});
  }

  const Transcript& previous_;
  const DisabledForms* disabled_;
  std::size_t cursor_ = 0;  ///< The index in `previous_` of the next operation to match.
  bool is_valid_ = true;
  bool has_stopped_ = false;
  const ir::Type* slice_type_ = nullptr;
  ElementType element_type_ = ElementType::integer;
  std::vector<int> variable_ids_;
  std::bitset<variable_count> is_temporary_;
  std::bitset<variable_count> is_written_;
};

}  // namespace

bool is_lowerable(const programs::Block& body, const DisabledForms& disabled) {
  return Lowerer({}, &disabled).lower_body(body);
}

LoweredProgram lower_program(const programs::Block& body, const Transcript& previous) {
  Lowerer lowerer(previous, nullptr);
  lowerer.lower_body(body);
  return std::move(lowerer.result);
}

}  // namespace growcheck::operations
