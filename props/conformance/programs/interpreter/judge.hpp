// Runs whole programs on the reference interpreter: to validate them, and to judge an output.
#pragma once

#include <optional>

#include "../runner.hpp"
#include "machine.hpp"

namespace growcheck::programs {

/// Bounds the number of paths that the judge may have to search.
inline constexpr int max_open_append_count = 11;

/// One run of a program, on one path through the open capacities.
struct ModelRun {
  Machine machine;
  /// `returned`, `panicked` or `unspecified`. A run that stops at a mismatch has `returned`.
  Termination termination = Termination::returned;
  std::optional<Observation> mismatch = {};
};

/// Runs `program` to its end on `machine`. `program` must outlive the result.
ModelRun run_model(const Program& program, Machine machine = Machine());

/// Returns the features of `program` if it compiles and the specification determines its output
/// once the capacities are chosen. Returns nullopt otherwise.
std::optional<FeatureSet> validate_program(const Program& program);

/// Returns the lines of `output`, split at spaces.
std::vector<std::string> split_words(const ProgramResult& output);

}  // namespace growcheck::programs
