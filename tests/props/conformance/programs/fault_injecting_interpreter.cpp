#include "props/conformance/programs/fault_injecting_interpreter.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include <boost/locale/utf.hpp>

namespace growcheck::test {

class FaultInjectingInterpreter::Evaluator {
  using Type = programs::Type;
  using Kind = programs::TypeKind;
  using Expression = programs::Expression;
  using Statement = programs::Statement;
  using Operands = programs::Operands;
  using Termination = programs::Termination;
  using Integer = std::int64_t;

 public:
  Evaluator(FaultInjectingInterpreter& go, const programs::Program& program)
      : go_(go), program_(program) {}

  programs::ProgramResult run_program() {
    try {
      programs::visit_block(program_.body, programs::Overloaded{[&](const Expression& node) {
                                                                  check_compilation(node);
                                                                },
                                                                [](const Statement& /*node*/) {}});
      run_function_body(program_.body);
    } catch (const Termination& termination) {
      if (termination == Termination::compile_error) return {{}, termination, "rejected"};
      output_.termination = termination;
    }
    return output_;
  }

 private:
  /// A struct, an array and a pointer to either refer to their parts through `data`.
  struct Value {
    Integer number = 0;     ///< For a function, its constant result, or 0 if it is a closure.
    Value* data = nullptr;  ///< Null for nil.
    Integer len = 0;        ///< For a closure, its index in `closures_`.
    Integer cap = 0;
    const Type* dynamic_type = nullptr;  ///< The dynamic type of an interface value.
    bool is_poisoned = false;            ///< Whether reading the value crashes the program.
  };
  using Values = std::vector<Value>;
  struct Argument {
    const Type* type;
    Value* value;
  };
  using Arguments = std::vector<Argument>;
  struct Frame {
    const Expression* function = nullptr;
    std::map<int, Value*> variables = {};
    /// Each call is a function followed by its arguments.
    std::vector<Values> deferred_calls = {};
    std::map<const Expression*, Value> hoisted_results = {};
    Values results = {};
  };
  /// An addressable expression whose operands are evaluated, and whose bounds are not yet checked.
  struct Target {
    const Expression* node;
    Value base = {};
    Integer index = 0;
  };
  enum class Flow { next, break_loop, return_function };

  static constexpr Integer map_key_count = 8;

  bool has_bug(Bug bug) const { return go_.bugs_.contains(bug); }
  static void terminate_if(bool condition, Termination termination) {
    if (condition) throw Termination{termination};
  }
  static void panic_if(bool condition) { terminate_if(condition, Termination::panicked); }
  static void crash_if(bool condition) { terminate_if(condition, Termination::crashed); }
  void count_step() { terminate_if(++step_count_ > 200'000, Termination::timeout); }

  void check_compilation(const Expression& node) const {
    const auto* reslice = node.get<programs::Reslice>();
    const auto* append = node.get<programs::Append>();
    const auto is_named = [](const Type* type) { return type->underlying != nullptr; };
    const auto needs_conversion = [&](const Type* member) {
      return member != node.type && member != node.type->element;
    };
    terminate_if((has_bug(rejects_three_indices) && reslice != nullptr && reslice->has_max) ||
                     (has_bug(rejects_two_named_types) && append != nullptr && append->is_spread &&
                      is_named(node.type) && is_named(node[1].type) && node.type != node[1].type) ||
                     (has_bug(rejects_converted_multi_value) && append != nullptr &&
                      std::ranges::any_of(node[0].type->get_values(), needs_conversion)) ||
                     (has_bug(rejects_string_of_named_bytes) && node.is<programs::Convert>() &&
                      node.type->is(Kind::string) && is_named(node[0].type->element)),
                 Termination::compile_error);
  }

  // Values

  static const Type* get_type(const Expression& node) { return node.type->get_instance(); }
  static bool is_boxed(const Type* type) {
    return type->is(Kind::array) || type->is(Kind::structure);
  }
  static Integer count_parts(const Type* type) {
    return type->is(Kind::array) ? type->length : std::ssize(type->members);
  }
  static const Type* get_part_type(const Type* type, Integer index) {
    return type->is(Kind::structure) ? type->members[static_cast<std::size_t>(index)]
                                     : type->element;
  }
  static Integer wrap_to_type(Integer number, const Type* type) {
    if (type->bits == 0 || type->bits == 64) return number;
    const Integer modulus = Integer{1} << type->bits;
    number &= modulus - 1;
    return type->is_signed && number >= modulus / 2 ? number - modulus : number;
  }

  /// Allocates `count` values, plus padding for the mutants that write out of bounds.
  Value* allocate_values(Integer count) {
    crash_if((allocated_count_ += count) > 4'000'000);
    return heap_.emplace_back(static_cast<std::size_t>(count) + 2).data();
  }
  Value* box_value(Value value) { return &cells_.emplace_back(value); }

  static void poison_value(const Type* type, Value& value) {
    value.is_poisoned = !is_boxed(type);
    for (Integer i = 0; is_boxed(type) && i < count_parts(type); ++i)
      poison_value(get_part_type(type, i), value.data[i]);
  }

  Value make_slice(const Type* element, Integer len, Integer cap) {
    const Value slice{.data = allocate_values(cap), .len = len, .cap = cap};
    if (is_boxed(element))
      std::generate_n(slice.data, cap + 1, [&] { return make_constant(element, 0); });
    for (Integer i = len; i < cap && has_bug(crashes_on_unused_capacity); ++i)
      poison_value(element, slice.data[i]);
    return slice;
  }
  Value make_slice(const Values& elements) {
    const Integer len = std::ssize(elements);
    const Value slice{.data = allocate_values(len), .len = len, .cap = len};
    std::ranges::copy(elements, slice.data);
    return slice;
  }
  Value make_string(const std::string& bytes) {
    Values elements;
    for (const char byte : bytes) elements.push_back({byte & 0xff});
    return make_slice(elements);
  }

  Value make_constant(const Type* type, Integer number) {
    if (is_boxed(type)) {
      const Integer count = count_parts(type);
      const Value aggregate{.data = allocate_values(count)};
      for (Integer i = 0; i < count; ++i)
        aggregate.data[i] = make_constant(get_part_type(type, i),
                                          type->is(Kind::array) && i + 1 < count ? 0 : number);
      return aggregate;
    }
    if (number == 0) return {};
    if (type->is(Kind::string)) return make_string(std::to_string(number));
    if (type->is(Kind::function)) return {number, box_value({})};
    if (type->is(Kind::interface))
      return {.data = box_value({number}), .dynamic_type = programs::get_basic_types().integer};
    if (type->element == nullptr) return {number};
    const Value element = make_constant(type->element, number);
    if (type->is(Kind::pointer)) return take_address(type->element, box_value(element));
    const Integer len = type->is(Kind::map) ? map_key_count : 1;
    const Value container = make_slice(type->element, len, len);
    *container.data = element;
    return container;
  }

  static Value take_address(const Type* type, Value* location) {
    return {.data = is_boxed(type) ? location->data : location};
  }

  /// Copies `from` into the existing boxes of `to`, to which pointers may refer.
  static void store_value(const Type* type, Value& to, const Value& from) {
    if (!is_boxed(type)) {
      crash_if(from.is_poisoned);
      to = from;
      return;
    }
    for (Integer i = 0; i < count_parts(type); ++i)
      store_value(get_part_type(type, i), to.data[i], from.data[i]);
  }

  Value clone_value(const Type* type, const Value& value) {
    if (!is_boxed(type)) return value;
    Value copy = make_constant(type, 0);
    store_value(type, copy, value);
    return copy;
  }

  /// Returns a copy of `argument` that is assignable to `type`.
  Value convert_implicitly(const Argument& argument, const Type* type) {
    const Value value = clone_value(argument.type, *argument.value);
    if (!type->is(Kind::interface) || argument.type->is(Kind::interface)) return value;
    return {.data = box_value(value), .dynamic_type = argument.type};
  }

  Integer decode_value(const Type* type, const Value& value) {
    if (type->is_zero_size()) return 0;
    crash_if(value.is_poisoned);
    if (type->is(Kind::integer) || type->is(Kind::floating)) return value.number;
    const bool has_length = type->is(Kind::slice) || type->is(Kind::string);
    if (!has_length && value.data == nullptr) return -1;
    if (type->is(Kind::function)) return invoke_function({value}).number;
    if (type->is(Kind::interface))
      return value.dynamic_type == programs::get_basic_types().integer ? value.data->number : -2;
    if (type->is(Kind::pointer) && is_boxed(type->element))
      return decode_value(type->element, value);
    if (type->is(Kind::pointer) || type->is(Kind::map))
      return decode_value(type->element, *value.data);
    const Integer count = has_length ? value.len : count_parts(type);
    Integer sum = 0;
    for (Integer i = 0; i < count; ++i) {
      const Integer part = type->is(Kind::string)
                               ? value.data[i].number
                               : decode_value(get_part_type(type, i), value.data[i]);
      sum = type->is(Kind::structure) ? sum + part : (sum * 31 + part) % programs::checksum_modulus;
    }
    return type->is(Kind::structure) ? sum : count + sum;
  }

  /// Returns the runes of `string`, each with its byte offset in `len`.
  static Values decode_runes(const Value& string) {
    std::string bytes;
    for (const Value& byte : get_elements(string)) bytes += static_cast<char>(byte.number);
    Values runes;
    for (auto next = bytes.begin(); next != bytes.end();) {
      const auto start = next;
      const auto code = boost::locale::utf::utf_traits<char>::decode(next, bytes.end());
      if (code > 0x10ffff) next = start + 1;
      runes.push_back({.number = code > 0x10ffff ? 0xfffd : code, .len = start - bytes.begin()});
    }
    return runes;
  }

  // Slices

  static std::span<Value> get_elements(const Value& slice) {
    return {slice.data, static_cast<std::size_t>(slice.len)};
  }
  static Arguments spread_elements(const Type* element, const Value& slice) {
    Arguments arguments;
    for (Value& value : get_elements(slice)) arguments.push_back({element, &value});
    return arguments;
  }

  /// Stores `values` consecutively at `to`. All values are read before the first store, unless
  /// `is_interleaved` is true.
  void move_elements(const Type* element, Value* to, const Arguments& values,
                     bool is_interleaved = false) {
    Values copies;
    for (const Argument& argument : values) {
      copies.push_back(convert_implicitly(argument, element));
      if (is_interleaved) store_value(element, to[copies.size() - 1], copies.back());
    }
    for (const Value& copy : copies) store_value(element, *to++, copy);
  }

  void clear_elements(const Type* element, Value* first, Integer count) {
    for (Integer i = 0; i < count; ++i) store_value(element, first[i], make_constant(element, 0));
  }

  Value grow_slice(const Type* element, const Value& old, Integer len) {
    const Integer cap = go_.growth_ == Growth::exact       ? len
                        : go_.growth_ == Growth::oversized ? 3 * len + 7
                                                           : std::max(len, 2 * old.cap);
    Value slice = make_slice(element, len, cap);
    const bool is_struct = element->is(Kind::structure);
    for (Integer i = 0; i < old.len && (i < 1024 || !has_bug(growth_copies_1024_at_most)); ++i) {
      store_value(element, slice.data[i], old.data[i]);
      if (has_bug(growth_shares_structs) && is_struct) slice.data[i] = old.data[i];
      if (has_bug(growth_clones_pointees) && element->is(Kind::pointer) &&
          old.data[i].data != nullptr)
        slice.data[i].data = is_boxed(element->element)
                                 ? clone_value(element->element, old.data[i]).data
                                 : box_value(*old.data[i].data);
    }
    if (has_bug(growth_copies_unused_capacity) && old.cap > old.len)
      store_value(element, slice.data[len], old.data[old.len]);
    if ((has_bug(leaves_unused_structs_uninitialized) && is_struct) ||
        (has_bug(reuses_dirty_memory) && go_.is_heap_dirty_))
      slice.data[len] = make_constant(element, 77);
    if (has_bug(grows_one_short) && len > 2 && len >= 2 * old.cap) slice.cap = len - 1;
    return slice;
  }

  /// Returns `slice` with the length `len`, in a new array if it does not fit.
  Value resize_slice(const Type* element, Value slice, Integer len) {
    if (len > slice.cap) return grow_slice(element, slice, len);
    slice.len = len;
    return slice;
  }

  Value append_elements(const Type* element, const Value& old, const Arguments& values,
                        const Expression& node) {
    const bool is_listed = !node.get<programs::Append>()->is_spread;
    const bool is_struct = element->is(Kind::structure);
    crash_if(is_listed && !values.empty() && has_bug(crashes_on_listed_values));
    if (values.empty() && is_listed && has_bug(returns_nil_for_no_values)) return {};
    if (values.empty() && old.data == nullptr && has_bug(makes_nil_empty_on_append))
      return make_slice({});
    if (values.empty() || (has_bug(drops_zero_size_elements) && element->is_zero_size()))
      return old;
    const auto is_in_old_array = [&](const Value* value) {
      return !std::less()(value, old.data) && std::less()(value, old.data + old.cap);
    };
    terminate_if(has_bug(hangs_on_overlap) && !is_listed && is_in_old_array(values.front().value) &&
                     old.len + std::ssize(values) <= old.cap &&
                     std::abs(old.data + old.len - values.front().value) < std::ssize(values),
                 Termination::timeout);

    const Integer len = old.len + std::ssize(values);
    const bool grows = len > old.cap ||
                       (len == old.cap && has_bug(reallocates_when_exactly_full)) ||
                       (has_bug(reallocates_a_subslice_that_fits) && subslices_.contains(old.data));
    const Value slice = grows ? grow_slice(element, old, len) : resize_slice(element, old, len);
    if (has_bug(spread_make_only_reslices) && !is_listed && node[1].is<programs::Make>())
      return slice;
    move_elements(element, slice.data + old.len, values,
                  is_listed ? has_late_read_bug(element) : has_bug(appends_overlap_forwards));
    if (has_bug(fills_the_old_array_before_growth) && is_listed && len > old.cap &&
        old.cap > old.len)
      move_elements(element, old.data + old.len,
                    {values.begin(), values.begin() + (old.cap - old.len)});

    if (has_bug(shares_the_appended_struct) && is_listed && is_struct)
      slice.data[len - 1] = *values.back().value;
    if (has_bug(growth_clears_the_old_array) && grows) clear_elements(element, old.data, old.len);
    return corrupt_result(element, slice, is_listed, grows);
  }

  /// Applies the bugs that damage the complete result `slice` of an append.
  Value corrupt_result(const Type* element, const Value& slice, bool is_listed, bool grows) {
    const Integer len = slice.len;
    Value& last = slice.data[len - 1];
    if (has_bug(stores_an_unreadable_nil) && element->is(Kind::slice) && last.data == nullptr)
      last.is_poisoned = true;
    if (has_bug(appends_nil_for_named_functions) && element->is(Kind::function) && is_listed &&
        element->underlying != nullptr)
      last = {};
    if (has_bug(growth_corrupts_8_byte_elements) && grows &&
        programs::get_layout(element, 8).size == 8)
      last = make_constant(element, 88);
    if (has_bug(zeroes_the_first_byte) && element->is_byte()) *slice.data = {};
    if (has_bug(writes_past_the_length) && len < slice.cap)
      clear_elements(element, slice.data + len, 1);
    if (has_bug(zeroes_the_result)) clear_elements(element, slice.data, len);
    return slice;
  }

  bool has_late_read_bug(const Type* element) const {
    return has_bug(reads_operands_late) ||
           (has_bug(reads_struct_operands_late) && element->is(Kind::structure));
  }

  Value evaluate_form(const programs::Append& form, const Expression& node) {
    const Type* element = get_type(node)->element;
    Arguments operands = evaluate_arguments(Operands(node.operands).first(1));
    const Value old = *operands.front().value;
    if (form.is_spread) {
      const bool is_make = node[1].is<programs::Make>();
      Value source = evaluate_expression(node[1]);
      crash_if(has_bug(crashes_on_spread_make) && is_make && source.len > 0);
      if (has_bug(spread_make_is_not_zeroed) && is_make) *source.data = make_constant(element, 66);
      crash_if(has_bug(crashes_on_empty_make_in_gc) && is_collecting_ && is_make &&
               source.len == 0 && old.len == old.cap && old.cap > 0);
      if (has_bug(spreads_runes) && node[1].type->is(Kind::string))
        source = make_slice(decode_runes(source));
      return append_elements(element, old, spread_elements(element, source), node);
    }
    return append_listed(element, old, {operands.begin() + 1, operands.end()}, node);
  }

  /// Appends the listed operands of `node` to `old`. `values` initially holds the remaining results
  /// of a multi-value first operand.
  Value append_listed(const Type* element, const Value& old, Arguments values,
                      const Expression& node) {
    for (const Expression& operand : Operands(node.operands).subspan(1)) {
      const auto* constant = operand.get<programs::Constant>();
      const bool is_nil = constant != nullptr && constant->value == 0 && operand.type->is_nilable();
      if (is_nil && has_bug(caches_the_type_of_nil)) {
        if (element->is(Kind::interface)) go_.cached_nil_type_ = element;
        panic_if(go_.cached_nil_type_ != nullptr && go_.cached_nil_type_ != element);
      }
      if ((is_nil && has_bug(drops_nil)) ||
          (&operand - node.operands.data() == 9 && has_bug(drops_the_ninth_value)))
        continue;
      const bool is_borrowed = has_late_read_bug(element) || has_bug(shares_the_appended_struct);
      values.push_back(
          {element, is_borrowed ? evaluate_address(operand) : box_value(evaluate_copy(operand))});
      const bool is_boxed_slice = element->is(Kind::interface) && operand.is<programs::Convert>() &&
                                  operand[0].type->is(Kind::slice);
      if ((is_boxed_slice && has_bug(spreads_a_boxed_slice)) ||
          (has_bug(widens_high_bytes) && element->is_byte() && values.back().value->number > 127))
        values.push_back(values.back());
    }
    return append_elements(element, old, values, node);
  }

  Value evaluate_form(const programs::Make& /*form*/, const Expression& node) {
    const Integer len = evaluate_expression(node[0]).number;
    const Integer cap = node.operands.size() > 1 ? evaluate_expression(node[1]).number : len;
    terminate_if(has_bug(rejects_length_above_capacity) && len > cap &&
                     node[0].is<programs::Constant>() && node[1].is<programs::Variable>(),
                 Termination::compile_error);
    panic_if(len < 0 || (len > cap && !has_bug(make_accepts_any_capacity)));
    return make_slice(get_type(node)->element, len, std::max(len, cap));
  }

  /// Returns the elements of `value` as a slice, if `type` is an array or a pointer to an array.
  static Value view_as_slice(const Type* type, const Value& value) {
    if (type->is(Kind::pointer)) type = type->element;
    return type->is(Kind::array) ? Value{0, value.data, type->length, type->length} : value;
  }

  Value evaluate_form(const programs::Reslice& form, const Expression& node) {
    const Type* type = get_type(node[0]);
    Value slice = view_as_slice(type, evaluate_expression(node[0]));
    if (type->is(Kind::string)) slice.cap = slice.len;
    std::size_t next = 0;
    const auto evaluate_bound = [&](bool is_present, Integer default_bound) {
      if (!is_present) return default_bound;
      panic_if(!node[++next].type->is_signed && has_bug(panics_on_unsigned_bounds));
      return evaluate_expression(node[next]).number;
    };
    const Integer low = evaluate_bound(form.has_low, 0);
    const Integer high = evaluate_bound(form.has_high, slice.len);
    Integer max = evaluate_bound(form.has_max, slice.cap);
    if (has_bug(ignores_the_third_index)) max = slice.cap;
    if (type->is(Kind::pointer) && slice.data == nullptr) {
      panic_if(!has_bug(slices_a_nil_array_pointer));
      slice = make_slice(type->element->element, slice.len, slice.cap);
    }
    if (has_bug(slices_past_the_capacity) && high > slice.cap) return slice;
    panic_if(low < 0 || low > high || high > max || max > slice.cap);
    if (slice.data == nullptr)
      return has_bug(makes_nil_empty_on_slicing) ? make_slice({}) : Value{};
    if (low > 0) subslices_.insert(slice.data + low);
    return {.data = slice.data + low, .len = high - low, .cap = max - low};
  }

  Value evaluate_form(const programs::Builtin& form, const Expression& node) {
    using enum programs::BuiltinName;
    const Type* type = get_type(node[0]);
    const Value slice = view_as_slice(type, evaluate_expression(node[0]));
    if (form.name == len || form.name == cap) return {form.name == len ? slice.len : slice.cap};
    if (form.name == clear) {
      this->clear_elements(type->element, slice.data, slice.len);
      return {};
    }
    Value source = evaluate_expression(node[1]);
    const Integer source_len = std::exchange(source.len, std::min(source.len, slice.len));
    move_elements(type->element, slice.data, spread_elements(type->element, source),
                  has_bug(copies_overlap_forwards));
    return {has_bug(copy_returns_the_source_length) ? source_len : source.len};
  }

  Value evaluate_form(const programs::LibraryCall& form, const Expression& node) {
    using enum programs::LibraryName;
    const Type* element = get_type(node[0])->element;
    const Arguments arguments = evaluate_arguments(node.operands);
    Value slice = *arguments.front().value;
    const auto get_integer = [&](std::size_t index) { return arguments[index].value->number; };
    // Replaces `old[low:high]` with `values` and the arguments from `first_argument` on.
    const auto splice = [&](Value old, Integer low, Integer high, std::size_t first_argument,
                            Arguments values = {}) {
      panic_if(low < 0 || low > high || high > old.len);
      for (const Argument& argument : std::span(arguments).subspan(first_argument)) {
        const bool is_spread = form.is_spread || form.name == concat;
        for (const Argument& value :
             is_spread ? spread_elements(element, *argument.value) : Arguments{argument})
          values.push_back(value);
      }
      for (Integer i = high; i < old.len; ++i) values.push_back({element, old.data + i});
      const Integer old_len = std::exchange(old.len, low);
      const Value result = resize_slice(element, old, low + std::ssize(values));
      move_elements(element, result.data + low, values);
      clear_elements(element, result.data + result.len, old_len - result.len);
      return result;
    };
    Arguments elements = spread_elements(element, slice);
    switch (form.name) {
      case insert:
        return splice(slice, get_integer(1), get_integer(1), 2);
      case erase:
      case replace:
        return splice(slice, get_integer(1), get_integer(2), 3);
      case concat:
        return splice({}, 0, 0, 1, elements);
      case clone:
        return splice({.data = slice.data}, 0, 0, 1, elements);
      case clip:
        return {.data = slice.data, .len = slice.len, .cap = slice.len};
      case grow: {
        panic_if(get_integer(1) < 0);
        const Integer len = std::exchange(slice.len, slice.cap);
        slice = resize_slice(element, slice, len + get_integer(1));
        slice.len = len;
        return slice;
      }
      case repeat: {
        panic_if(get_integer(1) < 0);
        const Integer len = slice.len * get_integer(1);
        const Value result = make_slice(element, len, len);
        for (Integer i = 0; i < len; ++i)
          store_value(element, result.data[i], slice.data[i % slice.len]);
        return result;
      }
      case reverse:
        std::ranges::reverse(elements);
        break;
      case compact: {
        const auto are_equal = [](const Argument& x, const Argument& y) {
          return x.value->number == y.value->number;
        };
        elements.erase(std::unique(elements.begin(), elements.end(), are_equal), elements.end());
      }
    }
    return splice(slice, 0, slice.len, 1, elements);
  }

  Value evaluate_form(const programs::Convert& /*form*/, const Expression& node) {
    const Type* from = get_type(node[0]);
    const Type* to = get_type(node);
    const Value value = evaluate_expression(node[0]);
    if (to->is(Kind::integer)) return {wrap_to_type(value.number, to)};
    if (from->kind == to->kind) return clone_value(to, value);
    if (to->is(Kind::interface)) return convert_implicitly({from, box_value(value)}, to);
    if (from->is(Kind::string)) {
      const Value source = to->element->is_byte() ? value : make_slice(decode_runes(value));
      const Value slice = grow_slice(to->element, {}, source.len);
      std::ranges::copy(get_elements(source), slice.data);
      return slice;
    }
    if (!to->is(Kind::string)) {
      panic_if(value.len < view_as_slice(to, {}).len);
      return clone_value(to, {.data = value.data});
    }
    std::string bytes;
    for (const Value& element : get_elements(value)) {
      const auto code = static_cast<std::uint32_t>(element.number);
      if (from->element->is_byte()) {
        bytes += static_cast<char>(code);
      } else {
        boost::locale::utf::utf_traits<char>::encode(
            boost::locale::utf::is_valid_codepoint(code) ? code : 0xfffd,
            std::back_inserter(bytes));
      }
    }
    return make_string(bytes);
  }

  // Expressions

  /// Returns the value of `node` without copying it, so a struct or array shares its storage with
  /// the operand.
  Value evaluate_expression(const Expression& node) {
    if (const auto hoisted = frame_.hoisted_results.extract(&node)) return hoisted.mapped();
    return std::visit([&](const auto& form) { return this->evaluate_form(form, node); }, node.form);
  }
  Value evaluate_copy(const Expression& node) {
    return clone_value(get_type(node), evaluate_expression(node));
  }

  /// Returns copies of the values of `operands`, with each tuple flattened.
  Arguments evaluate_arguments(Operands operands) {
    Arguments arguments;
    for (const Expression& operand : operands) {
      Value* value = box_value(evaluate_copy(operand));
      if (operand.type->is(Kind::tuple)) value = value->data;
      for (const Type* type : get_type(operand)->get_values()) arguments.push_back({type, value++});
    }
    return arguments;
  }

  /// Evaluates the calls in `operands` in lexical order and caches their results. Does nothing
  /// unless the order is `calls_first`.
  void hoist_calls(Operands operands) {
    for (const Expression& node : go_.order_ == Order::calls_first ? operands : Operands{}) {
      const auto* binary = node.get<programs::Binary>();
      const bool is_conditional =
          binary != nullptr && (binary->name == programs::Operator::logical_and ||
                                binary->name == programs::Operator::logical_or);
      hoist_calls(Operands(node.operands).first(is_conditional ? 1 : node.operands.size()));
      if (node.is<programs::Call>() || node.is<programs::Append>() ||
          node.is<programs::LibraryCall>() || node.is<programs::Builtin>() ||
          node.is<programs::Decode>() || node.is<programs::Identity>()) {
        const Value result = evaluate_expression(node);
        frame_.hoisted_results[&node] = result;
      }
    }
  }

  static bool is_selector(const Expression& node) {
    return node.is<programs::Index>() || node.is<programs::Field>() ||
           node.is<programs::Dereference>();
  }

  Target evaluate_target(const Expression& node) {
    if (!is_selector(node)) return {&node};
    Target target{&node, evaluate_expression(node[0])};
    if (node.is<programs::Index>()) target.index = evaluate_expression(node[1]).number;
    if (const auto* field = node.get<programs::Field>())
      target.index = static_cast<Integer>(field->index);
    return target;
  }

  Value* resolve_target(const Target& target, bool is_write) {
    const Expression& node = *target.node;
    if (const auto* variable = node.get<programs::Variable>()) {
      if (!variable->is_global) return frame_.variables.at(variable->id);
      Value*& global = globals_[variable->id];
      return global = global != nullptr ? global : box_value(make_constant(node.type, 0));
    }
    const Type* type = get_type(node[0]);
    if (type->is(Kind::map) && target.base.data == nullptr && !is_write)
      return box_value(make_constant(get_type(node), 0));
    panic_if(target.base.data == nullptr);
    panic_if(node.is<programs::Index>() &&
             (target.index < 0 || target.index >= view_as_slice(type, target.base).len));
    if (node.is<programs::Dereference>() && is_boxed(get_type(node))) return box_value(target.base);
    return target.base.data + target.index;
  }

  Value* evaluate_address(const Expression& node) {
    return is_selector(node) || node.is<programs::Variable>()
               ? resolve_target(evaluate_target(node), false)
               : box_value(evaluate_expression(node));
  }

  /// Evaluates a Variable, Index, Field or Dereference node.
  Value evaluate_form(const auto& /*form*/, const Expression& node) {
    const Value value = *evaluate_address(node);
    crash_if(value.is_poisoned);
    return value;
  }
  Value evaluate_form(const programs::Constant& form, const Expression& node) {
    return make_constant(get_type(node), form.value);
  }
  Value evaluate_form(const programs::StringLiteral& form, const Expression& /*node*/) {
    return make_string(form.bytes);
  }
  Value evaluate_form(const programs::AddressOf& /*form*/, const Expression& node) {
    return take_address(get_type(node[0]), evaluate_address(node[0]));
  }
  Value evaluate_form(const programs::IsNil& /*form*/, const Expression& node) {
    return {evaluate_expression(node[0]).data == nullptr ? 1 : 0};
  }
  Value evaluate_form(const programs::Decode& /*form*/, const Expression& node) {
    return {decode_value(node[0].type, evaluate_expression(node[0]))};
  }
  Value evaluate_form(const programs::Identity& /*form*/, const Expression& node) {
    return evaluate_expression(node[0]);
  }
  Value evaluate_form(const programs::TypeAssertion& /*form*/, const Expression& node) {
    const Value interface = evaluate_expression(node[0]);
    panic_if(interface.dynamic_type != get_type(node));
    return *interface.data;
  }

  Value evaluate_form(const programs::Composite& form, const Expression& node) {
    const Type* type = get_type(node);
    const Integer len = type->is(Kind::map) ? map_key_count
                        : form.keys.empty() ? std::ssize(node.operands)
                                            : std::ranges::max(form.keys) + 1;
    const Value value =
        is_boxed(type) ? make_constant(type, 0) : make_slice(type->element, len, len);
    for (std::size_t i = 0; i < node.operands.size(); ++i)
      value.data[form.keys.empty() ? i : static_cast<std::size_t>(form.keys[i])] =
          evaluate_copy(node[i]);
    return value;
  }

  Value evaluate_form(const programs::Binary& form, const Expression& node) {
    using enum programs::Operator;
    const Integer left = evaluate_expression(node[0]).number;
    if (form.name == logical_and || form.name == logical_or)
      return (left != 0) == (form.name == logical_or) ? Value{left} : evaluate_expression(node[1]);
    const auto apply_operator = [&](auto x, auto y) -> Value {
      const auto to_integer = [&](auto result) -> Value {
        return {wrap_to_type(static_cast<Integer>(result), node[0].type)};
      };
      if (form.name == add) return to_integer(x + y);
      if (form.name == subtract) return to_integer(x - y);
      if (form.name == multiply) return to_integer(x * y);
      if (form.name == shift_right) return to_integer(x >> y);
      if (form.name == divide) return to_integer(x / y);
      if (form.name == remainder) return to_integer(x % y);
      if (form.name == bit_and) return to_integer(x & y);
      if (x == y)
        return to_integer(form.name == equal || form.name == less_equal ||
                          form.name == greater_equal);
      const bool tests_less = form.name == less || form.name == less_equal;
      return to_integer(form.name == not_equal || (form.name != equal && tests_less == (x < y)));
    };
    const Integer right = evaluate_expression(node[1]).number;
    return node[0].type->is_signed ? apply_operator(left, right)
                                   : apply_operator(static_cast<std::uint64_t>(left),
                                                    static_cast<std::uint64_t>(right));
  }

  // Functions

  Value evaluate_form(const programs::Function& /*form*/, const Expression& node) {
    Frame& closure = closures_.emplace_back(Frame{&node, frame_.variables});
    for (const Expression* variable : range_elements_) {
      if (has_bug(captures_zero_for_range_element))
        closure.variables[variable->get<programs::Variable>()->id] =
            box_value(make_constant(get_type(*variable), 0));
    }
    return {.data = box_value({}), .len = std::ssize(closures_) - 1};
  }
  Value evaluate_form(const programs::Call& /*form*/, const Expression& node) {
    return invoke_function(bind_arguments(node));
  }
  Value evaluate_form(const programs::CallDuringCollection& /*form*/, const Expression& node) {
    is_collecting_ = true;
    const Value result = invoke_function({evaluate_expression(node[0])});
    is_collecting_ = false;
    return result;
  }

  /// Returns the function of `call`, and then one value for each of its parameters.
  Values bind_arguments(const Expression& call) {
    const Type* function = get_type(call[0]);
    const Arguments arguments = evaluate_arguments(call.operands);
    const bool is_packed = function->is_variadic && !call.get<programs::Call>()->is_spread;
    const std::size_t fixed_count = function->members.size() - (is_packed ? 1 : 0);
    Values values{*arguments.front().value};
    Values packed;
    for (std::size_t i = 0; i + 1 < arguments.size(); ++i) {
      const Type* type = i < fixed_count ? function->members[i] : function->members.back()->element;
      (i < fixed_count ? values : packed).push_back(convert_implicitly(arguments[i + 1], type));
    }
    if (has_bug(truncates_variadic_after_fixed) && fixed_count > 0 && packed.size() > 1)
      packed.resize(1);
    if (is_packed)
      values.push_back(
          packed.empty() && !has_bug(passes_empty_for_no_arguments) ? Value{} : make_slice(packed));
    return values;
  }

  Value invoke_function(const Values& call) {
    panic_if(call.front().data == nullptr);
    if (call.front().number != 0) return {call.front().number};
    crash_if(++call_depth_ > 100);
    Frame caller = std::exchange(frame_, closures_[static_cast<std::size_t>(call.front().len)]);
    const Expression& function = *frame_.function;
    for (std::size_t i = 0; i < function.operands.size(); ++i)
      declare_variable(function[i],
                       i + 1 < call.size() ? call[i + 1] : make_constant(get_type(function[i]), 0));
    try {
      run_function_body(function.body);
    } catch (const Termination&) {
      frame_ = std::move(caller);
      throw;
    }
    Values results = frame_.results;
    for (const Expression& result : get_named_results()) results.push_back(evaluate_copy(result));
    frame_ = std::move(caller);
    --call_depth_;
    return results.size() == 1 ? results.front() : make_slice(results);
  }

  Operands get_named_results() const {
    return Operands(frame_.function->operands).subspan(frame_.function->type->members.size());
  }

  void run_function_body(const programs::Block& body) {
    bool is_panicking = false;
    const auto catch_panic = [&](const auto& action) {
      try {
        action();
      } catch (const Termination& termination) {
        if (termination != Termination::panicked) throw;
        is_panicking = true;
      }
    };
    catch_panic([&] { execute_block(body); });
    const std::vector<Values> calls(frame_.deferred_calls.rbegin(), frame_.deferred_calls.rend());
    for (const Values& call : calls) catch_panic([&] { invoke_function(call); });
    panic_if(is_panicking);
  }

  // Statements

  void declare_variable(const Expression& variable, Value value) {
    frame_.variables[variable.get<programs::Variable>()->id] = box_value(value);
  }

  Flow execute_block(const programs::Block& block) {
    for (const Statement& node : block) {
      count_step();
      if (!node.is<programs::For>())
        hoist_calls(node.is<programs::Defer>()   ? Operands(node[0].operands)
                    : node.is<programs::Range>() ? Operands(node.operands).first(1)
                                                 : Operands(node.operands));
      const Flow flow =
          std::visit([&](const auto& form) { return this->execute_form(form, node); }, node.form);
      if (flow != Flow::next) return flow;
    }
    return Flow::next;
  }

  void assign_targets(Operands nodes, bool is_declaration, const auto& evaluate_values) {
    std::vector<Target> targets;
    for (const Expression& node : nodes) targets.push_back(evaluate_target(node));
    const Arguments values = evaluate_values();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (nodes[i].is<programs::Blank>()) continue;
      const Type* type = get_type(nodes[i]);
      const Value value =
          values.empty() ? make_constant(type, 0) : convert_implicitly(values[i], type);
      if (i > 0 && has_bug(evaluates_tuple_targets_late) && !programs::has_side_effects(nodes[i]))
        targets[i] = evaluate_target(nodes[i]);
      if (is_declaration) {
        declare_variable(nodes[i], value);
      } else {
        store_value(type, *resolve_target(targets[i], true), value);
      }
    }
  }

  Flow execute_form(const programs::Assign& form, const Statement& node) {
    const Operands values = Operands(node.operands).subspan(form.target_count);
    const Expression& source = node.operands.back();
    const Type* type = get_type(source);
    // Like an optimiser, this mutant moves only a slice that has not escaped yet.
    if (has_bug(moves_an_escaping_array) && program_.is_local && values.size() == 1 &&
        source.is<programs::Variable>() && type->is(Kind::slice) &&
        !std::exchange(has_escaped_, true) && evaluate_address(source)->data != nullptr) {
      Value& slice = *evaluate_address(source);
      Value* const old_data =
          std::exchange(slice.data, make_slice(type->element, 0, slice.cap).data);
      for (Integer i = 0; i < slice.cap; ++i)
        store_value(type->element, slice.data[i], old_data[i]);
    }
    if (has_bug(assigns_overlapping_arrays_forwards) && node.operands.size() == 2 &&
        node[0].is<programs::Dereference>() && type->is(Kind::array)) {
      Value& destination = *evaluate_address(node[0]);
      store_value(type, destination,
                  evaluate_expression(
                      source.is<programs::Convert>() && source[0].type->is(Kind::array) ? source[0]
                                                                                        : source));
      return Flow::next;
    }
    assign_targets(Operands(node.operands).first(form.target_count), form.is_declaration,
                   [&] { return evaluate_arguments(values); });
    return Flow::next;
  }

  Flow execute_form(const programs::Print& /*form*/, const Statement& node) {
    const Integer number = evaluate_expression(node[0]).number;
    output_.lines.push_back(!node[0].type->is(Kind::boolean) ? std::to_string(number)
                            : number != 0                    ? "true"
                                                             : "false");
    return Flow::next;
  }

  Flow execute_form(const programs::Show& form, const Statement& node) {
    Value slice = evaluate_expression(node[0]);
    std::string line;
    if (form.length) line += ' ' + std::to_string(slice.len);
    if (form.capacity || form.unused_capacity) line += ' ' + std::to_string(slice.cap);
    if (form.contents && form.unused_capacity)
      slice.len = std::min(slice.cap, slice.len + programs::max_shown_unused);
    if (form.contents) line += ' ' + std::to_string(decode_value(node[0].type, slice));
    if (form.is_nil) line += slice.data == nullptr ? " true" : " false";
    output_.lines.push_back(line.substr(1));
    return Flow::next;
  }

  Flow execute_form(const programs::For& form, const Statement& node) {
    for (declare_variable(node[0], evaluate_expression(node[1]));
         evaluate_expression(node[2]).number != 0; count_step()) {
      const Flow flow = execute_block(node.body);
      if (flow != Flow::next) return flow == Flow::break_loop ? Flow::next : flow;
      if (go_.order_ == Order::left_to_right)
        declare_variable(node[0], evaluate_expression(node[0]));
      Integer& counter = evaluate_address(node[0])->number;
      counter = wrap_to_type(counter + form.step, node[0].type);
    }
    return Flow::next;
  }

  /// Returns whether `loop` is `for k = range x[k] { x[k][k] = 0 }`, with any constant for 0.
  static bool is_self_indexed_clear_loop(const Statement& loop) {
    const auto is_indexed_by_key = [&](const Expression& node) {
      return node.is<programs::Index>() && node[1].is<programs::Variable>() &&
             node[1].get<programs::Variable>()->id == loop[1].get<programs::Variable>()->id;
    };
    if (loop.operands.size() != 2 || !loop[1].is<programs::Variable>() || loop.body.size() != 1)
      return false;
    const Statement& body = loop.body.front();
    return is_indexed_by_key(loop[0]) && body.is<programs::Assign>() && body.operands.size() == 2 &&
           is_indexed_by_key(body[0]) && is_indexed_by_key(body[0][0]) &&
           body[1].is<programs::Constant>();
  }

  Flow execute_form(const programs::Range& form, const Statement& node) {
    const Type* type = get_type(node[0]);
    Value source = view_as_slice(type, evaluate_copy(node[0]));
    if (type->is(Kind::string)) source = make_slice(decode_runes(source));
    if (has_bug(skips_range_over_append) && node[0].is<programs::Append>()) return Flow::next;
    if (has_bug(hoists_the_operand_of_a_clear_loop) && type->is(Kind::slice) &&
        is_self_indexed_clear_loop(node)) {
      for (Value& element : get_elements(source))
        element = evaluate_expression(node.body.front()[1]);
      if (source.len > 0) *evaluate_address(node[1]) = {source.len - 1};
      return Flow::next;
    }
    return execute_range_loop(form, node, source);
  }

  Flow execute_range_loop(const programs::Range& form, const Statement& node, const Value& source) {
    const programs::BasicTypes& basic = programs::get_basic_types();
    const Type* type = get_type(node[0]);
    const Operands targets = Operands(node.operands).subspan(1);
    const bool has_element = targets.size() == 2 && !targets[1].is<programs::Blank>();
    const Integer count = type->is(Kind::integer) ? source.number : source.len;
    if (has_element && form.is_declaration) range_elements_.insert(&targets[1]);
    for (Integer i = 0; i < count; ++i, count_step()) {
      const Integer index = form.iterator == programs::Iterator::backward ? count - 1 - i : i;
      Value current = source;
      if (has_bug(ranges_over_the_variable) && program_.is_local && type->is(Kind::slice) &&
          node[0].is<programs::Variable>() && evaluate_expression(node[0]).cap > index)
        current = evaluate_expression(node[0]);
      Arguments values{
          {basic.integer, box_value({type->is(Kind::string) ? source.data[index].len : index})}};
      if (has_element) {
        panic_if(source.data == nullptr);
        const Type* element = get_type(targets[1]);
        values.push_back({element, box_value(clone_value(element, current.data[index]))});
      }
      assign_targets(targets, form.is_declaration && (i == 0 || go_.order_ == Order::left_to_right),
                     [&] { return values; });
      const Flow flow = execute_block(node.body);
      if (flow != Flow::next) return flow == Flow::break_loop ? Flow::next : flow;
    }
    return Flow::next;
  }

  Flow execute_form(const programs::Return& /*form*/, const Statement& node) {
    if (node.operands.empty()) return Flow::return_function;
    Arguments values = evaluate_arguments(node.operands);
    if (!get_named_results().empty()) {
      assign_targets(get_named_results(), false, [&] { return values; });
      return Flow::return_function;
    }
    for (const Type* type : get_type(*frame_.function)->element->get_values())
      frame_.results.push_back(convert_implicitly(values[frame_.results.size()], type));
    return Flow::return_function;
  }

  Flow execute_form(const programs::If& /*form*/, const Statement& node) {
    return evaluate_expression(node[0]).number != 0 ? execute_block(node.body) : Flow::next;
  }

  /// Executes an Evaluate, Defer, Break, DirtyHeap or ClobberStack node.
  Flow execute_form(const auto& /*form*/, const Statement& node) {
    if (node.is<programs::Evaluate>()) evaluate_expression(node[0]);
    if (node.is<programs::DirtyHeap>()) go_.is_heap_dirty_ = true;
    if (node.is<programs::Defer>()) {
      Values call = bind_arguments(node[0]);
      frame_.deferred_calls.push_back(std::move(call));
    }
    return node.is<programs::Break>() ? Flow::break_loop : Flow::next;
  }

  FaultInjectingInterpreter& go_;
  const programs::Program& program_;
  programs::ProgramResult output_;
  std::deque<Values> heap_;
  std::deque<Value> cells_;
  std::deque<Frame> closures_;
  std::map<int, Value*> globals_;
  Frame frame_;
  Integer allocated_count_ = 0;
  int step_count_ = 0;
  int call_depth_ = 0;
  // The state of mutants.
  std::set<const Value*> subslices_;
  std::set<const Expression*> range_elements_;
  bool has_escaped_ = false;
  bool is_collecting_ = false;
};

std::vector<programs::ProgramResult> FaultInjectingInterpreter::run(
    std::span<const programs::Program> batch) {
  cached_nil_type_ = nullptr;
  is_heap_dirty_ = false;
  std::vector<programs::ProgramResult> outputs;
  for (const programs::Program& program : batch) {
    if (outputs.emplace_back(Evaluator(*this, program).run_program()).is_fatal()) break;
  }
  return outputs;
}

programs::ProgramResult FaultInjectingInterpreter::run_alone(
    const programs::StandaloneProgram& standalone) {
  using programs::Termination;
  std::vector<programs::Program> batch = standalone.predecessors;
  batch.push_back(standalone.program);
  programs::ProgramResult output = FaultInjectingInterpreter::run(batch).back();
  if (output.is_fatal()) return output;
  const bool has_panicked = output.termination == Termination::panicked;
  if (standalone.recovers) output.lines.emplace_back(has_panicked ? "true" : "false");
  output.termination =
      has_panicked && !standalone.recovers ? Termination::crashed : Termination::returned;
  return output;
}

}  // namespace growcheck::test
