// The number of paths through growslice is the product of the path counts of its formula, its
// switch on the element size, and its rounding. Proving the parts separately reduces that to their
// sum.
#pragma once

#include <array>
#include <cstdint>

#include "claim.hpp"

namespace growcheck::source {

/// Proves that roundupsize equals the model's rounding, and then that the code after the formula
/// equals the model's for every value of the formula. Where both hold, the model replaces that
/// code. If roundupsize differs, the model in the second proof calls the source's roundupsize.
class CompositionalProof {
 public:
  /// Attempts the proof for element sizes below `size_limit`, until `deadline`.
  CompositionalProof(const Source& source, Target release, Deadline deadline,
                     Wide size_limit = UINT64_MAX);

  /// Returns the same result as `Source::append`.
  AppendResult append(AppendInput& input) const;
  /// Returns whether the formula equals the release's on `input`, and the proof covers the rest.
  bool is_formula_equivalent(AppendInput& input) const;

  /// Returns the element size below which the proof holds.
  Wide get_size_limit() const { return size_limit_; }
  std::uint64_t get_path_count() const { return path_count_; }

 private:
  CaseResult check_rounding_equivalence(const Value& bytes, bool pointers) const;
  CaseResult check_suffix_equivalence(const Inputs& inputs) const;
  /// Runs the model's code after the formula. It rounds with the source's roundupsize if that
  /// differs from the model's.
  AppendResult run_equivalent_suffix(const AppendInput& input, const Value& want) const;
  Value round_with_model(const Value& bytes, bool pointers) const;
  /// Returns whether the proof of the suffix covers `want` as the value of the formula.
  bool is_in_suffix_domain(const AppendInput& input, const Value& want) const;

  const Source& source_;
  Rule release_;
  std::array<bool, 2> is_rounding_equivalent_{};  ///< Indexed by the pointer flag.
  Wide size_limit_ = 0;
  std::uint64_t path_count_ = 0;
};

}  // namespace growcheck::source
