// The interface to generated programs for the campaign, the reducer and the baseline. These treat
// Program and StandaloneProgram as opaque values, so the IR can change behind this header.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <growcheck/model/rules.hpp>

#include "feature.hpp"
#include "ir/go_emitter.hpp"  // Defines Program and StandaloneProgram.
#include "runner.hpp"

namespace growcheck::programs {

struct Shape;

/// Restrictions that apply before generation.
struct GeneratorPolicy {
  FeatureSet excluded = {};              ///< Features that no program may have.
  std::vector<FeatureSet> avoided = {};  ///< Feature combinations that no program may have.
  Release release = newest_release;      ///< The newest Go release that programs may require.
  FeatureSet unsupported = {};           ///< The language features that the implementation lacks.
  int max_expression_depth = 3;
  bool allows_several_types =
      true;  ///< If false, each program has a single element type that holds one integer.
  /// Whether a bug explains only failures with the same symptom. Without this, one bug would hide
  /// most others if programs have few features.
  bool distinguishes_symptoms = false;
  const Shape* shape = nullptr;  ///< If not null, the shape of every program.
  /// An optional predicate: whether the runner can run a program whose body is, or starts with, the
  /// given block.
  std::function<bool(const Block&)> is_runnable = {};

  /// Returns the features that no program may have, for any reason.
  FeatureSet get_disabled_features() const {
    FeatureSet disabled = (excluded - check_switches) | unsupported;
    for (const FeatureInfo& row : feature_table)
      disabled.add(row.feature, row.min_release > release.minor);
    return disabled;
  }

  /// Returns whether a program with `features` may be generated.
  bool allows(FeatureSet features) const {
    return !features.intersects(excluded) &&
           std::ranges::none_of(avoided, [&](FeatureSet set) { return features.contains(set); });
  }
};

enum class Symptom {
  wrong_value,
  wrong_length,  ///< Also reported for a wrong comparison with nil.
  wrong_capacity,
  missing_panic,
  unexpected_panic,
  crash,
  timeout,
  compile_error,
};

/// An append that grew a slice of known capacity, and the capacity that the program printed.
struct ObservedGrowth {
  std::int64_t element_size_64 = 0;  ///< The element size in bytes with 64-bit words.
  std::int64_t element_size_32 = 0;  ///< The element size in bytes with 32-bit words.
  bool has_pointers = false;
  std::int64_t len = 0;
  std::int64_t cap = 0;
  std::int64_t add = 0;
  bool is_spread = false;
  /// Whether the result may use a stack buffer, provided that the release has stack buffers and the
  /// elements fit.
  bool may_use_stack_buffer = false;
  std::int64_t printed_capacity = 0;

  friend bool operator==(const ObservedGrowth&, const ObservedGrowth&) = default;
};

enum class ProgramStatus {
  passed,
  failed,
  discarded,  ///< No mismatch, but the model cannot evaluate the program to its end.
  /// The program timed out where the model cannot evaluate it, or the path search reached its step
  /// limit.
  inconclusive,
};

struct Judgement {
  ProgramStatus status = ProgramStatus::discarded;
  /// The features of the program, up to the first mismatch if it failed. They must then be a
  /// non-empty subset of `get_features(program)`, so that avoiding them prevents this program.
  FeatureSet features = {};
  std::uint64_t append_count = 0;            ///< The number of appends before the first mismatch.
  std::vector<ObservedGrowth> growths = {};  ///< The growths before the first mismatch.

  // The remaining fields are set only if the program failed.
  Symptom symptom = Symptom::wrong_value;
  Feature kind = Feature::assignment;  ///< The narrowest feature involved in the first mismatch.
  /// The numbers that differ in a `wrong_value` failure. They are used to detect duplicate
  /// failures.
  std::int64_t expected_value = 0;
  std::int64_t actual_value = 0;
  /// The program without the statements after the mismatch, if there are any.
  std::optional<Program> failing_prefix = {};
};

/// A whole Go file that shows a failure. The outputs are in the format of `format_output`.
struct Reproducer {
  std::string source = {};
  /// A line `at least N` stands for any integer from N, and a last line `...` for any further
  /// lines.
  std::string expected = {};
  std::string actual = {};
  bool is_fatal = false;  ///< Whether `actual` ends in a crash, a timeout or a compile error.
  StandaloneProgram standalone = {};  ///< The IR of `source`. A baseline does not store it.
};

/// Returns the program at `index` in the sequence of `seed`, or nullopt if no attempt satisfies
/// `policy`.
std::optional<Program> generate_program(std::uint64_t seed, std::uint64_t index,
                                        const GeneratorPolicy& policy);

/// Compares `output`, which is a result or a compile error, with the model's run of `program`.
Judgement judge_program(const Program& program, const ProgramResult& output);

/// Returns valid programs that are one step smaller than `program`, smallest first.
std::vector<Program> generate_shrink_candidates(const Program& program);

/// Returns the measure that every shrink candidate decreases.
std::int64_t get_program_size(const Program& program);

/// Returns the features that `program` may involve, independently of the implementation.
FeatureSet get_features(const Program& program);

/// Returns the standalone form of `program`, which failed with `output`. It runs `predecessors`
/// first.
StandaloneProgram make_standalone(const Program& program, const ProgramResult& output,
                                  std::span<const Program> predecessors);

/// Returns the reproducer for `standalone`, or nullopt if its `output` has no mismatch.
std::optional<Reproducer> build_reproducer(const StandaloneProgram& standalone,
                                           const ProgramResult& output);

}  // namespace growcheck::programs
