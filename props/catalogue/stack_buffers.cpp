// Properties of local and returned slices, which may start in a 32-byte stack buffer.
#include "catalogue.hpp"

namespace growcheck {
namespace {

/// Returns the appends with size, cap, len and add up to 40, which exceeds the 32-byte buffer.
Variables get_small_appends(const Rules& /*rules*/) {
  return {{Role::size, 0, 40},
          {Role::pointers, 0, 1},
          {Role::cap, 0, 40},
          {Role::len, 0, 40},
          {Role::add, 0, 40}};
}

bool holds_for_both_escapes(const auto& claim) {
  return claim(Escape::local) && claim(Escape::returned);
}

}  // namespace

std::vector<Property> make_stack_buffer_properties() {
  const Targets has_local_buffers = since(go1(25));
  const Targets has_returned_buffers = since(go1(26));
  return {
      Property{
          .name = "buffer-matches-oracle",
          .claim = "A small local or returned slice gets what the big-integer oracle gives",
          .domain = get_small_appends,
          .holds = provable([](const auto& go, Inputs auto in) {
            return holds_for_both_escapes([&](Escape escape) {
              return go.append(in, escape) == go.oracle().append(in, escape);
            });
          }),
          .applies_to = has_local_buffers,
      },
      Property{
          .name = "buffer-holds-elements",
          .claim = "A capacity that differs from the heap's covers the new length, within 32 bytes",
          .domain = get_small_appends,
          .holds = provable([](const auto& go, Inputs auto in) {
            const auto on_heap = go.append(in).cap;
            return holds_for_both_escapes([&](Escape escape) {
              const auto cap = go.append(in, escape).cap;
              return cap == on_heap || (cap >= in.len + in.add && cap * in.size <= 32);
            });
          }),
          .applies_to = has_local_buffers,
      },
      Property{
          .name = "buffer-survives-move",
          .claim = "The capacity of a returned slice within 32 bytes is one that the heap has too",
          .domain =
              [](const Rules&) {
                return Variables{{Role::size, 1, 32}, {Role::pointers, 0, 1}, {Role::add, 1, 32}};
              },
          .holds = provable([](const auto& go, Inputs auto in) {
            if (in.add * in.size > 32) return CaseResult::discarded;
            in.len = in.cap = 0;
            in.add = go.append(in, Escape::returned).cap;
            return holds_if(go.append(in).cap == in.add);
          }),
          .applies_to = has_returned_buffers,
      },
      Property{
          .name = "local-grows-as-heap",
          .claim = "A slice that stays in its function gets the capacity of one on the heap",
          .domain = get_small_appends,
          .holds = provable([](const auto& go, Inputs auto in) {
            return go.append(in, Escape::local) == go.append(in);
          }),
          .refuted_on = has_local_buffers,
          .applies_to = has_local_buffers,
      },
      Property{
          .name = "returned-grows-as-heap",
          .claim = "A slice that is built and then returned gets the capacity of one on the heap",
          .domain = get_small_appends,
          .holds = provable([](const auto& go, Inputs auto in) {
            return go.append(in, Escape::returned) == go.append(in);
          }),
          .refuted_on = has_returned_buffers,
          .applies_to = has_returned_buffers,
      },
  };
}

}  // namespace growcheck
