// The options --go and --arch.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <growcheck/model.hpp>

#include "cli/options.hpp"
#include "props/conformance/formats/vector_file.hpp"

namespace growcheck::cli {

struct TargetOptions {
  Arguments go;
  Arguments arch;

  void declare_options(Options& options, const std::string& go_help);

  /// Returns each --go on each --arch in the order given. `fallback` is the default for --go.
  std::vector<Target> get_targets(const std::vector<Release>& fallback) const;
  /// Returns the single target, with `fallback` as the default for --go. Throws
  /// std::invalid_argument if there is none or more than one.
  Target get_single_target(std::optional<Release> fallback = {}) const;
  /// Returns the given options as overrides for a vector file's columns.
  TargetOverrides get_overrides() const;
};

}  // namespace growcheck::cli
