// Lowers generated programs to operations, and the responses back to the programs' output.
#pragma once

#include <array>
#include <set>

#include "../programs/ir/syntax.hpp"
#include "operation.hpp"

namespace growcheck::operations {

/// For each ElementType, the names of the forms that must not be requested. `reset` disables all.
using DisabledForms = std::array<std::set<std::string_view>, element_type_names.size()>;
/// The entry of DisabledForms that disables `cap(s)` as a bound.
inline constexpr std::string_view capacity_bound = "cap";

/// Operations, and the responses to a prefix of them.
struct Transcript {
  Operations operations = {};
  std::vector<std::string> responses = {};
};

struct LoweredProgram {
  Operations operations = {};
  programs::ProgramResult output = {};  ///< The output that the responses so far determine.
  bool is_complete = true;              ///< Whether each of `operations` had a response.
};

/// Returns whether `body` can be lowered to the four variables without a form in `disabled`.
bool is_lowerable(const programs::Block& body, const DisabledForms& disabled);

/// Lowers `body` with the responses in `previous`. Requests are batched, and some depend on a
/// capacity that the library chooses, so the caller runs the operations and lowers again until the
/// result is complete. Requires `is_lowerable`.
LoweredProgram lower_program(const programs::Block& body, const Transcript& previous);

}  // namespace growcheck::operations
