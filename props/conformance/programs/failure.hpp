// Failing programs, and the patterns that identify the bugs that cause them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "program_interface.hpp"

namespace growcheck::programs {

/// Returns the name of `symptom` in reports and baselines, such as `wrong-value`.
std::string_view get_symptom_name(Symptom symptom);

/// Returns the symptom called `name`, or nullopt if there is none.
std::optional<Symptom> find_symptom(std::string_view name);

/// Returns whether a program with `symptom` did not run to its end.
bool is_fatal(Symptom symptom);

/// Returns whether `x` and `y` can describe the same mismatch.
bool are_compatible(Symptom x, Symptom y);

struct FailingProgram {
  Program program;
  ProgramResult output;
  Judgement judgement;
};

/// Returns `program`, truncated after its first mismatch, if `output` shows that it failed.
std::optional<FailingProgram> find_failure(const Program& program, const ProgramResult& output);

/// Returns whether `x` and `y` have the same symptom, with the same diagnostic, the same wrong
/// value or the same difference from the expected value.
bool have_similar_mismatch(const FailingProgram& x, const FailingProgram& y);

/// Returns whether both reduced programs fail only while their slices do not escape, and `special`
/// has all essential features of `general`.
bool is_special_case(const FailingProgram& special, const FailingProgram& general);

/// Returns whether the reduced programs `x` and `y` are classified as the same bug: they have a
/// similar mismatch, the same kind or diagnostic, and differ only in incidental features.
bool are_duplicates(const FailingProgram& x, const FailingProgram& y);

/// The features that suffice to trigger a bug, and its symptom.
struct FailurePattern {
  FeatureSet features;
  Symptom symptom = Symptom::wrong_value;
  bool needs_same_symptom = false;

  /// Returns whether this bug explains the failure that `judgement` describes.
  bool explains(const Judgement& judgement) const {
    return judgement.features.contains(features) &&
           (needs_same_symptom ? symptom == judgement.symptom
                               : are_compatible(symptom, judgement.symptom));
  }

  friend bool operator==(const FailurePattern&, const FailurePattern&) = default;
};

/// One bug: a reduced failure that a rerun has confirmed.
struct Failure {
  Feature kind = Feature::assignment;
  Reproducer reproducer = {};
  /// The reproducer's pattern, then those of variants that fail in the same way, for example with
  /// another element type. The generator avoids all of them.
  std::vector<FailurePattern> patterns = {};
  /// False if the failure repeats only in a file of many programs, so that the reproducer passes.
  bool fails_standalone = true;

  /// Returns whether the implementation rejected the reproducer instead of running it.
  bool is_compile_error() const {
    return !patterns.empty() && patterns.front().symptom == Symptom::compile_error;
  }
};

/// Returns the lines of `output`, followed by its termination unless it returned normally.
std::string format_output(const ProgramResult& output);

/// Returns whether `output` is the correct output that `reproducer` expects.
bool matches_expected_output(const Reproducer& reproducer, const ProgramResult& output);

}  // namespace growcheck::programs
