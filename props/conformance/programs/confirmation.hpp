// Confirms a failure by rerunning it: standalone, or after the programs that trigger it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "failure.hpp"

namespace growcheck::programs {

/// Runs `failing` standalone after `predecessors`. Returns the failure, or nullopt if it passes.
std::optional<Failure> confirm_standalone(Runner& runner, const FailingProgram& failing,
                                          std::span<const Program> predecessors = {});

/// Returns a reduced subsequence of `history`, the programs that ran before `failing`, after which
/// `failing` fails again. The programs of `passing_history` are tried first, in a standalone file.
/// Returns an empty vector if no predecessor is needed, and nullopt if the failure does not repeat.
std::optional<std::vector<Program>> find_trigger(Runner& runner, const FailingProgram& failing,
                                                 std::span<const Program> history,
                                                 std::span<const Program> passing_history);

/// Returns the failure for a program that fails after `trigger` in a batch, but in no standalone
/// form.
Failure describe_batch_failure(const FailingProgram& failing, std::span<const Program> trigger);

}  // namespace growcheck::programs
