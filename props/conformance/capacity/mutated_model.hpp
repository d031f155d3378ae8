// A mutated model: the rules of a release, with some steps replaced.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "results.hpp"

namespace growcheck {

struct MutatedModel {
  using Value = std::uint64_t;  ///< Large enough for `2 * cap`.

  /// The inputs of the growth formula, and the unmodified formula's result.
  struct FormulaInput {
    Rules rules;
    Value len, cap, needed;
    Value unrounded_cap;
    Branch branch;
  };

  /// An allocation request, and the block that the unmodified rounding gives it.
  struct AllocationRequest {
    Rules rules;
    Value count, size;
    bool pointers;
    Block<Value> block;

    Value get_bytes() const { return count * size; }
    Value get_header_bytes() const {
      return block.rounding == Rounding::size_class_with_header ? malloc_header_size : 0;
    }
  };

  /// Returns whether the special case predicts the actual result, or std::nullopt if it does not
  /// apply to the input.
  using SpecialCase = std::function<std::optional<bool>(const MutatedModel&, const Question&,
                                                        const Growth& gc, const ActualResult&)>;

  Rules rules;
  std::function<Value(const FormulaInput&)> formula = {};  ///< Returns the unrounded capacity.
  std::function<Value(const AllocationRequest&)> rounding = {};  ///< Returns the block's size.
  std::vector<SpecialCase> special_cases = {};

  /// Returns the capacity before rounding. `question` must grow the slice.
  Value compute_unrounded_cap(const Question& question) const;

  /// Returns whether `actual` is a possible result of `question`. If a replaced step applies near a
  /// size limit, every result is possible, since it depends on the implementation's integer types.
  bool predicts_result(const Question& question, const ActualResult& actual) const;
};

}  // namespace growcheck
