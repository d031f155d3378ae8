#include <stdexcept>

#include "solver.hpp"

namespace growcheck {

bool can_prove() { return false; }

void explore_work_unit(WorkUnit& /*unit*/, int /*max_paths*/, std::size_t /*input_count*/,
                       const SymbolicCode& /*code*/, unsigned /*resource_limit*/,
                       CpuBudget& /*budget*/) {
  throw std::runtime_error(
      "this growcheck was built without Z3, which proofs need: install it (on Debian and Ubuntu, "
      "libz3-dev) and build again");
}

}  // namespace growcheck
