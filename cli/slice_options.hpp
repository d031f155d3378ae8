// The options of cap, trace and plot that describe the element type and the slice's escape
// behaviour.
#pragma once

#include <optional>
#include <string>

#include <growcheck/model/question.hpp>

#include "cli/options.hpp"
#include "props/analysis/go_type.hpp"

namespace growcheck::cli {

struct SliceOptions {
  std::optional<std::string> elem;
  std::optional<std::int64_t> size;
  bool pointers = false;
  std::optional<Escape> escape;

  void declare_options(Options& options);
  /// Returns the element on `target`. Throws std::invalid_argument if it is missing or invalid.
  Element get_element(Target target) const;
  /// Prints a note if --elem is a slice type, which is often passed by mistake for its element
  /// type.
  void warn_if_element_is_a_slice() const;
};

}  // namespace growcheck::cli
