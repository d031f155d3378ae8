// Generates Go programs that test more than one append, and compares their output with the model.
// Each output line includes its input, so a recording stays valid when its generator changes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <growcheck/model/target.hpp>

namespace growcheck::test {

/// Returns a Go file that prints the size and pointer flag of `count` random types.
std::string generate_types_program(std::uint64_t seed, int count);
/// Returns a Go file that grows heap, local and returned slices of several types.
std::string generate_escapes_program();

struct ReplayResult {
  int match_count = 0;  ///< The number of matching programs, types or appends.
  std::optional<std::string> first_mismatch;
};

/// Compares `transcript`, the output of one of these programs or a recording of slice operations,
/// with the model of `target`.
ReplayResult replay_transcript(Target target, const std::string& transcript);

}  // namespace growcheck::test
