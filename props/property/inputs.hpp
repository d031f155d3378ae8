// Named inputs: the parameter of a predicate over several variables, and the argument of its calls
// to `go`.
#pragma once

#include "domain.hpp"
#include "number.hpp"

namespace growcheck {

template <bool mistake>
void reject_positional_call() {
  static_assert(
      !mistake,
      "inputs are passed by name: write go.append(in), go.formula({.cap = c, .needed = n}) or "
      "go.round({.bytes = b})");
}

/// Rejects positional initialisation of a struct that has this type as its first member.
struct DesignatedOnly {
  DesignatedOnly() = default;
  template <class T>
  DesignatedOnly(const T& /*first*/) {
    reject_positional_call<std::is_object_v<T>>();
  }
};

template <class Rep>
struct NamedInputs {
  using N = Number<Rep>;

  DesignatedOnly designated_only = {};
  N bytes = N::make_absent("bytes");
  N size = N::make_absent("size");
  N pointers = N::make_absent("pointers");
  N len = N::make_absent("len");
  N cap = N::make_absent("cap");
  N add = N::make_absent("add");
  N needed = N::make_absent("needed");
  N count = N::make_absent("count");

  /// Sets the field for `role`. There is no indexing, so that enumeration can keep the fields in
  /// registers.
  void set(Role role, const N& value) {
    if (role == Role::bytes) bytes = value;
    if (role == Role::size) size = value;
    if (role == Role::pointers) pointers = value;
    if (role == Role::len) len = value;
    if (role == Role::cap) cap = value;
    if (role == Role::add) add = value;
    if (role == Role::needed) needed = value;
    if (role == Role::count) count = value;
  }
};

}  // namespace growcheck
