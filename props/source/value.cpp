#include "value.hpp"

#include <bit>
#include <stdexcept>
#include <vector>

#include "../property/rule.hpp"

namespace growcheck::source {
namespace {

Wide make_power_of_two(Wide exponent) { return Wide{1} << exponent; }

std::uint64_t get_low_bits(const Value& concrete) {
  return static_cast<std::uint64_t>(concrete.get_concrete());
}

/// Wraps a value that is out of range by at most one modulus. Forking keeps the term linear.
Value wrap_once(const Value& exact, IntType type) {
  if (exact > type.get_max()) return exact - type.get_modulus();
  return exact < type.get_min() ? exact + type.get_modulus() : exact;
}

Value shift_right(const Value& x, Wide count) {
  if (x.is_concrete()) return x.get_concrete() >> count;
  return x < 0 ? -1 - (-1 - x) / make_power_of_two(count) : x / make_power_of_two(count);
}

Value wrap_to_type(const Value& exact, IntType type) {
  if (exact <= type.get_max() && exact >= type.get_min()) return exact;
  return exact - shift_right(exact - type.get_min(), type.bits) * type.get_modulus();
}

Value multiply_wrapping(const Value& a, const Value& b, IntType type) {
  return wrap_to_type(
      a.is_concrete() && b.is_concrete() ? get_low_bits(a) * get_low_bits(b) : a * b, type);
}

/// Returns `x & mask`. Each run of ones in `mask` selects the difference of two remainders.
Value apply_mask(const Value& x, std::uint64_t mask, IntType type) {
  const IntType unsigned_type{type.bits};
  const Value bits = convert_integer(x, type, unsigned_type);
  const auto get_bits_below = [&](int bit) {
    return bit >= type.bits ? bits : bits % make_power_of_two(bit);
  };
  Value selected;
  for (int low = std::countr_zero(mask); low < type.bits;) {
    const int high = low + std::countr_one(mask >> low);
    selected = selected + get_bits_below(high) - (low == 0 ? 0 : get_bits_below(low));
    low = high == 64 ? high : high + std::countr_zero(mask >> high);
  }
  return convert_integer(selected, unsigned_type, type);
}

Value apply_bitwise_and(const Node& operation, const Value& a, const Value& b) {
  if (a.is_concrete() && b.is_concrete()) return a.get_concrete() & b.get_concrete();
  if (a.is_concrete()) return apply_mask(b, get_low_bits(a), operation.type);
  if (b.is_concrete()) return apply_mask(a, get_low_bits(b), operation.type);
  throw std::domain_error(operation.text +
                          ": a proof cannot encode a bitwise operation on two symbolic values");
}

}  // namespace

Term Value::get_term() const {
  if (term_) return *term_;
  if (concrete_ < INT64_MIN || concrete_ > UINT64_MAX) {
    const Term half = Value(concrete_ / 2).get_term();
    return half + half + static_cast<int>(concrete_ % 2);
  }
  return concrete_ < 0 ? Term(static_cast<std::int64_t>(concrete_)) : Term(get_low_bits(*this));
}

Value convert_integer(const Value& x, IntType from, IntType to) {
  if (to.get_min() <= from.get_min() && from.get_max() <= to.get_max()) return x;
  return from.bits <= to.bits ? wrap_once(x, to) : wrap_to_type(x, to);
}

Value apply_operator(const Node& operation, const Value& a, const Value& b) {
  const IntType type = operation.type;
  const Op op = operation.op;
  if ((op == Op::divide || op == Op::remainder) && b == 0) {
    throw Undefined("a division by zero at " + operation.text);
  }
  switch (op) {
    case Op::add:
      return wrap_once(a + b, type);
    case Op::subtract:
      return wrap_once(a - b, type);
    case Op::multiply:
      return multiply_wrapping(a, b, type);
    case Op::divide:
      return type.is_signed && b < 0 ? wrap_once(a / b, type) : a / b;
    case Op::remainder:
      return a % b;
    case Op::shift_left:
      return b >= type.bits ? 0 : multiply_wrapping(a, make_power_of_two(b.get_concrete()), type);
    case Op::shift_right:
      return shift_right(a, b.get_concrete());
    case Op::bit_and:
      return apply_bitwise_and(operation, a, b);
    case Op::bit_or:
      return a + b - apply_bitwise_and(operation, a, b);
    case Op::bit_xor:
      return a + b - apply_bitwise_and(operation, a, b) * 2;
    case Op::min:
      return b < a ? b : a;
    case Op::max:
      return b > a ? b : a;
    default:
      throw std::logic_error("the node is not a binary operator");
  }
}

Wide concretize_value(const Value& x, Wide low, Wide high) {
  if (x.is_concrete()) return x.get_concrete();
  while (low < high) {
    const Wide middle = (low + high + 1) / 2;
    if (x < middle) {
      high = middle - 1;
    } else {
      low = middle;
    }
  }
  return low;
}

std::optional<Wide> concretize_if_power_of_two(const Value& x, IntType type) {
  if (x.is_concrete())
    return std::popcount(get_low_bits(x)) < 2 ? std::optional(x.get_concrete()) : std::nullopt;
  // One if-then-else term, so that all other values of `x` share one path.
  Term highest_bit = 0;
  for (int bit = 0; bit < type.bits; ++bit) {
    const Term single = Value(make_power_of_two(bit)).get_term();
    highest_bit = select_if_less(x.get_term(), single, highest_bit, single);
  }
  if (x > highest_bit) return std::nullopt;
  int length = 0;
  for (int step = type.bits; step > 0; step /= 2) {
    if (length + step <= type.bits && x >= make_power_of_two(length + step - 1)) length += step;
  }
  return length == 0 ? 0 : make_power_of_two(length - 1);
}

Value look_up_entry(std::span<const Node> table, const Value& index) {
  if (index.is_concrete()) return table[get_low_bits(index)].value;
  std::vector<std::size_t> changes;
  for (std::size_t i = 1; i < table.size(); ++i) {
    if (table[i].value != table[i - 1].value) changes.push_back(i);
  }
  // Up to this many runs of equal entries get a path each. A longer table becomes one term.
  constexpr std::size_t max_forks = 16;
  Value entry = table.back().value;
  for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
    const Value before = table[*change - 1].value;
    if (changes.size() > max_forks) {
      const Term below = before.get_term();
      entry = select_if_less(index.get_term(), *change, below, entry.get_term());
    } else if (index < *change) {
      entry = before;
    }
  }
  return entry;
}

}  // namespace growcheck::source
