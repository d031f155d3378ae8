#include "source.hpp"

#include <algorithm>
#include <stdexcept>

#include <growcheck/model/stack_buffer.hpp>

#include "reader.hpp"

namespace growcheck::source {

Source::Source(const std::filesystem::path& path, Arch arch, const std::string& goos)
    : int_{get_port(arch).word_bits, true},
      root_(eliminate_tail_calls(read_tree(path, arch, goos))),
      reads_pointers_(contains_op(root_, Op::pointers)) {
  // Any function with this signature is sound: a proof compares it with the model's rounding first.
  for (const char* signature :
       {".roundupsize (uintptr bool)(uintptr)", ".roundupsize (uintptr)(uintptr)",
        " (uintptr bool)(uintptr)", " (uintptr)(uintptr)"}) {
    if (is_runtime() && !roundupsize_) roundupsize_ = find_function(root_, signature);
  }
  if (!roundupsize_) return;
  split_ = split_at_formula(root_, *roundupsize_);
  until_rounding_ = stop_at_call(root_, *roundupsize_);
}

Target Source::get_nearest_release(Target fallback) const {
  if (root_.value == 0) return fallback;
  const Release declared = go1(static_cast<int>(root_.value));
  return {std::clamp(declared, get_port(fallback.arch).since, newest_release), fallback.arch};
}

std::vector<EntryPoint> Source::get_entry_points() const {
  std::vector<EntryPoint> entry_points;
  for (const Node& definition : root_.children) {
    if (definition.op == Op::entry_point)
      entry_points.push_back({definition.text, definition.get_index()});
  }
  return entry_points;
}

UnreadFunctions Source::get_unread_functions() const {
  UnreadFunctions unread;
  for (const Node& definition : root_.children) {
    if (definition.op != Op::trusted && definition.op != Op::unread) continue;
    unread.all.push_back(definition.text);
    if (definition.op == Op::trusted) {
      unread.trusted.push_back(definition.text);
    } else if (definition.value <= 1) {
      (definition.value == 0 ? unread.entry_points : unread.direct_callees)
          .push_back(definition.text);
    }
  }
  return unread;
}

Value Source::get_new_length(const AppendInput& input) const {
  return convert_integer(input.len + input.add, {int_.bits}, int_);
}

AppendResult Source::append(AppendInput& input, Target release) const try {
  if (is_runtime()) return call_entry_point({}, input);
  const Value needed = get_new_length(input);
  if (needed <= input.cap || input.size == 0) return run_model({release}, input);
  return run_model_suffix(release, input, run_formula(input.len, input.cap, needed, input.size));
} catch (const Panic& panic) {
  return {Outcome::panic, 0, panic.text};
}

AppendResult Source::call_entry_point(const EntryPoint& entry_point, AppendInput& input,
                                      const FunctionStub& growslice_stub) const {
  const EntryPoint::Kind kind = entry_point.get_kind();
  if (kind == EntryPoint::Kind::grow && !needs_growth(input)) return {Outcome::capacity, input.cap};
  RunContext context{
      .size = input.size, .pointers = input.pointers, .growslice_stub = growslice_stub};
  const Value buffer_length =
      kind == EntryPoint::Kind::grow_in_buffer ? stack_buffer_bytes / input.size : 0;
  return call_driver(root_, entry_point.driver, input, context, buffer_length);
}

AppendResult Source::call_driver(const Node& root, std::size_t driver, AppendInput& input,
                                 RunContext& context, const Value& buffer_length) const {
  AppendResult result;
  try {
    result.cap = run_function(
        root, driver, {input.len, input.cap, input.add, get_new_length(input), buffer_length},
        context);
  } catch (const Panic& panic) {
    result = {Outcome::panic, 0, panic.text};
  }
  input.size = context.size;
  return result;
}

std::optional<Value> Source::run_prefix(AppendInput& input, AppendResult& early_result) const {
  RunContext context{input.size, input.pointers};
  early_result = call_driver(split_->prefix, 0, input, context);
  return context.stop;
}

AppendResult Source::run_suffix(AppendInput& input, const Value& want,
                                const RoundFunction& round) const {
  RunContext context{input.size, input.pointers, want, round};
  return call_driver(split_->suffix, 0, input, context);
}

void Source::concretize_tabulated_size(AppendInput& input) const {
  constexpr int max_tabulated_size = 32;
  if (find_function(root_, "runtime.maxSliceCap (uintptr)(uintptr)") &&
      input.size <= max_tabulated_size) {
    input.size = concretize_value(input.size, 0, max_tabulated_size);
  }
}

bool Source::is_size_read_by_formula() const {
  if (is_runtime()) return split_ && split_->is_size_read_by_formula;
  return root_.children.front().text.ends_with(" (int int uintptr)(int)");
}

Value Source::run_formula(const Value& len, const Value& cap, const Value& needed,
                          const Value& size) const {
  const bool reads_size = is_size_read_by_formula();
  RunContext context{.size = reads_size ? size : 1};
  if (is_runtime()) {
    const std::vector<Value> arguments{len, cap, needed - len, needed};
    try {
      run_function(reads_size ? split_->prefix : until_rounding_, 0, arguments, context);
    } catch (const Panic&) {
      // A runtime may check the size limit between the formula and the rounding.
      if (!split_) throw;
      run_function(split_->prefix, 0, arguments, context);
    }
    if (!context.stop) throw Undefined("growslice returns without a call of roundupsize");
    return convert_integer(*context.stop, {int_.bits}, int_);
  }
  std::vector<Value> arguments{needed, cap};
  if (reads_size) arguments.push_back(size);
  const Value want = run_function(root_, 0, std::move(arguments), context);
  // The model's rounding requires at least one byte.
  if (want == 0) throw Undefined("nextslicecap returns 0");
  return want;
}

Value Source::run_roundupsize(const Value& bytes, bool pointers) const {
  RunContext context;
  // From go1.22 roundupsize has a second parameter, noscan. The result slot follows it.
  const Node& result = root_.children[*roundupsize_].children.at(1);
  std::vector<Value> arguments{bytes, !pointers};
  arguments.resize(result.get_index());
  return run_function(root_, *roundupsize_, arguments, context);
}

void Source::require_separable_steps() const {
  if (is_runtime() &&
      !(roundupsize_ && root_.children[*roundupsize_].text.starts_with("runtime.roundupsize "))) {
    throw std::runtime_error(
        "the formula cannot be separated from the rounding: growslice must call "
        "roundupsize(size) or roundupsize(size, noscan)");
  }
}

}  // namespace growcheck::source
