#include "entry_point.hpp"

#include <growcheck/model/stack_buffer.hpp>

namespace growcheck::source {
namespace {

/// Only arrays on the stack are moved, and gc puts no variable above 10 MiB there.
constexpr std::int64_t max_moved_bytes = std::int64_t{16} << 20;

}  // namespace

EntryPoint::Kind EntryPoint::get_kind() const {
  if (name.starts_with("moveSliceNoCap")) return Kind::move_and_round;
  if (name.starts_with("moveSlice")) return Kind::move;
  return name.starts_with("growsliceBuf") ? Kind::grow_in_buffer : Kind::grow;
}

bool EntryPoint::accepts_input(AppendInput& input, const Rules& rules) const {
  const Kind kind = get_kind();
  if (kind == Kind::grow) return true;
  if (input.size == 0) return false;
  if (kind == Kind::grow_in_buffer) {
    if (input.size > stack_buffer_bytes || !needs_growth(input) ||
        input.len + input.add > rules.get_max_int())
      return false;
    input.size = concretize_value(input.size, 1, stack_buffer_bytes);
    return true;
  }
  if (input.pointers == name.ends_with("NoScan") || input.size > max_moved_bytes) return false;
  if (kind == Kind::move) return input.add == 0 && input.cap * input.size <= max_moved_bytes;
  return input.cap == 0 && input.add * input.size <= max_moved_bytes;
}

bool EntryPoint::delegates_to_growslice(const AppendInput& input) const {
  if (get_kind() == Kind::grow) return needs_growth(input);
  return get_kind() == Kind::grow_in_buffer &&
         !fits_stack_buffer(input.size, input.len, input.cap, input.add);
}

AppendResult EntryPoint::get_expected_result(const AppendInput& input, Target release) const {
  Rule rule{release};
  if (get_kind() != Kind::grow_in_buffer) return run_model(rule, input);
  // These functions are checked against the go1.26 buffer rule, whatever `release` is.
  rule.rules.buffers = Buffers::local_and_returned;
  return run_model(rule, input, Escape::returned);
}

}  // namespace growcheck::source
