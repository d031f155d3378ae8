// Runs operations on a C++ slice class, in process.
#pragma once

#include <functional>
#include <type_traits>

#include "operation.hpp"

namespace growcheck {

/// The listed values of an append. A value such as `s[i]` is a reference to that element, not a
/// copy.
template <class Element>
using AppendedValues = std::vector<std::reference_wrapper<const Element>>;

namespace operations {

/// docs/library.md describes `Traits`. An exception is a panic, and an operation without a
/// function is skipped.
template <class Traits>
class TraitsBackend final : public Backend {
 public:
  using Slice = typename Traits::Slice;
  using Element = typename Traits::Element;
  static constexpr bool has_nil = requires(Traits traits, Slice s) { traits.is_nil(s); };
  static constexpr ElementType element_type = std::is_class_v<Element> ? ElementType::structure
                                              : sizeof(Element) == 1   ? ElementType::byte
                                                                       : ElementType::integer;

  programs::ProgramResult run(std::span<const Operation> operations) override {
    programs::ProgramResult result;
    for (const Operation& operation : operations) result.lines.push_back(run_operation(operation));
    return result;
  }

  std::string run_operation(const Operation& operation) try {
    return apply_operation(operation);
  } catch (...) {
    return "panic";
  }

  Traits traits;

 private:
  static auto& get_number(auto& element) {
    if constexpr (std::is_class_v<Element>) {
      return element.x;
    } else {
      return element;
    }
  }

  static void set_number(Element& element, std::int64_t number) {
    get_number(element) =
        static_cast<std::remove_reference_t<decltype(get_number(element))>>(number);
  }

  Slice& get_variable(std::int64_t index) { return variables_.at(static_cast<std::size_t>(index)); }

  /// Returns the element that `operand` names, or `storage` with its number.
  const Element& evaluate_operand(const Operand& operand, Element& storage) {
    if (operand.variable) return traits.at(get_variable(*operand.variable), operand.number);
    set_number(storage, operand.number);
    return storage;
  }

  std::string show_slice(Slice& s) {
    if constexpr (has_nil) {
      if (traits.is_nil(s)) return "nil";
    }
    const auto length = static_cast<std::int64_t>(traits.len(s));
    std::string line =
        std::to_string(length) + ' ' + std::to_string(static_cast<std::int64_t>(traits.cap(s)));
    for (std::int64_t i = 0; i < length; ++i) {
      const auto number = static_cast<std::int64_t>(get_number(traits.at(s, i)));
      (line += ' ') += std::to_string(element_type == ElementType::byte ? number & 0xFF : number);
    }
    return line;
  }

  /// Assigns the result of `function` to `target` and returns `ok`, or returns `skip` if `Traits`
  /// lacks the member that `function` calls.
  std::string assign_result(Slice& target, auto function) {
    if constexpr (std::is_invocable_v<decltype(function), Traits&>) {
      target = function(traits);
      return "ok";
    }
    return "skip";
  }

  std::string apply_operation(const Operation& op) {
    if (op.opcode == Opcode::reset) {
      variables_.fill(Slice());
      return op == make_reset(element_type) ? "ok" : "skip";
    }
    Slice& d = get_variable(op[0]);
    std::vector<Element> storage(op.operands.size());
    switch (op.opcode) {
      case Opcode::make:
        return assign_result(
            d, [&](auto& t) -> decltype(t.make(0, 0)) { return t.make(op[1], op[2]); });
      case Opcode::assign:
        d = op.operands.size() == 1 ? Slice() : get_variable(op[1]);
        return "ok";
      case Opcode::slice:
        if (op.operands.size() == 4) {
          return assign_result(d, [&](auto& t) -> decltype(t.slice(d, 0, 0)) {
            return t.slice(get_variable(op[1]), op[2], op[3]);
          });
        }
        return assign_result(d, [&](auto& t) -> decltype(t.slice(d, 0, 0, 0)) {
          return t.slice(get_variable(op[1]), op[2], op[3], op[4]);
        });
      case Opcode::append_values: {
        AppendedValues<Element> values;
        for (std::size_t i = 2; i < op.operands.size(); ++i)
          values.emplace_back(evaluate_operand(op.operands[i], storage[i]));
        return assign_result(d, [&](auto& t) -> decltype(t.append_values(d, values)) {
          return t.append_values(get_variable(op[1]), values);
        });
      }
      case Opcode::append_slice:
        return assign_result(d, [&](auto& t) -> decltype(t.append_slice(d, d)) {
          return t.append_slice(get_variable(op[1]), get_variable(op[2]));
        });
      case Opcode::copy:
        if constexpr (requires { traits.copy(d, d); })
          return std::to_string(traits.copy(d, get_variable(op[1])));
        return "skip";
      case Opcode::set:
        traits.at(d, op[1]) = evaluate_operand(op.operands[2], storage[2]);
        return "ok";
      case Opcode::set_field:
        set_number(traits.at(d, op[1]), op[2]);
        return "ok";
      default:
        return show_slice(d);
    }
  }

  std::array<Slice, variable_count> variables_{};
};

}  // namespace operations
}  // namespace growcheck
