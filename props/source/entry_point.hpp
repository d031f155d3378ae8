// The runtime functions through which compiled code grows a slice or moves it to the heap.
#pragma once

#include <cstddef>
#include <string>

#include "append_input.hpp"

namespace growcheck::source {

struct EntryPoint {
  enum class Kind {
    grow,            ///< growslice and growsliceNoAlias.
    grow_in_buffer,  ///< growsliceBuf and growsliceBufNoAlias.
    move,            ///< Moves an array to the heap and keeps `cap`. `add` is 0.
    move_and_round,  ///< Moves `add` elements to the heap and rounds up. `len` and `cap` are 0.
  };

  std::string name = "growslice";
  std::size_t driver = 0;  ///< The index of the definition that calls the entry point.

  Kind get_kind() const;
  /// Returns whether the compiler can call the entry point with `input` on a target with `rules`.
  /// Makes `input.size` concrete if the size of the stack buffer bounds it.
  bool accepts_input(AppendInput& input, const Rules& rules) const;
  /// Returns whether the entry point's result for an accepted `input` must be that of growslice.
  bool delegates_to_growslice(const AppendInput& input) const;
  /// Returns the model's result for an accepted `input`.
  AppendResult get_expected_result(const AppendInput& input, Target release) const;
};

}  // namespace growcheck::source
