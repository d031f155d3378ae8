// The options of `check` and `identify` that select the implementation under test.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/plan_options.hpp"
#include "props/conformance/capacity/check.hpp"
#include "props/conformance/formats/vector_file.hpp"
#include "props/conformance/runners/adapter_client.hpp"

namespace growcheck::cli {

struct ImplementationOptions : PlanOptions {
  Arguments command;
  std::optional<std::string> file;
  std::optional<std::string> against;
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
  bool json = false;
  bool programs = false;
  bool operations = false;
  FeatureSet excluded_features;
  std::optional<std::string> source;

  bool has_campaign() const { return programs || operations; }

  /// Adds the options. With `checks_behaviour`, --programs tests more than capacities.
  void declare_options(Options& options, bool checks_behaviour);

  /// Throws std::invalid_argument unless there is exactly one source of results, and the other
  /// options suit it.
  void validate_options() const;

  /// Throws std::invalid_argument if --overflow is given for a file whose `coverage` lacks it.
  void require_overflow_results(const Coverage& coverage) const;
};

/// Opens the vector file `path`, or standard input for `-`, and passes it to `callback`. Throws
/// std::runtime_error, with `path` in its message, if the file cannot be read or is invalid.
void read_vector_file(const std::string& path, const TargetOverrides& flags,
                      const std::function<void(VectorReader&)>& callback);

}  // namespace growcheck::cli
