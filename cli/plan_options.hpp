// The options that select the test cases of check, identify and vectors.
#pragma once

#include "cli/options.hpp"
#include "props/conformance/capacity/test_cases.hpp"
#include "props/conformance/programs/feature.hpp"

namespace growcheck::cli {

struct PlanOptions {
  Plan plan{.max_bytes = 1U << 20U, .probes_large_inputs = true};

  std::optional<std::uint64_t> cases_given;  ///< The value of --cases, if it was given.

  struct Help {
    std::string max_bytes;
    std::string overflow;
    std::string cases;
  };

  /// Adds the options to `options`. If `features` is not null, --exclude also accepts the failure
  /// kinds of --programs, and stores the excluded kinds in `*features`.
  void declare_options(Options& options, const Help& help, FeatureSet* features = nullptr);
};

}  // namespace growcheck::cli
