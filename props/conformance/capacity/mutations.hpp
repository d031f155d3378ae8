// The mutations that a diagnosis combines: each is one change to the model, with a description.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mutated_model.hpp"

namespace growcheck {

struct Mutation {
  enum class Part {
    formula,
    threshold,
    bias,
    threshold_operand,
    rounding,
    classes,
    header,
    zero_size,
    other
  };

  Part part;  ///< A diagnosis changes each part at most once.
  std::string description;
  std::function<void(MutatedModel&)> apply;
  bool is_point_mutation = false;  ///< Whether it changes a single constant or comparison.
};

/// A summary of the results that differ from a release's. A field is 0 if no result determines it.
struct MismatchSummary {
  std::int64_t min_cap = 0;
  int min_request_bytes = 0;   ///< The smallest request that is rounded to a size class.
  int max_request_bytes = 0;   ///< The largest request that is rounded to a size class.
  int actual_block_bytes = 0;  ///< The actual block size for `min_request_bytes`.
};

/// Returns the mutations of `expected`, most likely first. `mismatches` supplies some constants.
std::vector<Mutation> generate_mutations(const Rules& expected, const MismatchSummary& mismatches);

/// Returns how `other` differs from `rules`, in phrases such as `no malloc header`.
std::vector<std::string> describe_differences(const Rules& rules, const Rules& other);

}  // namespace growcheck
