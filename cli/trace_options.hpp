// The options that `trace` and `plot` share, and the traces that they select.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/slice_options.hpp"
#include "cli/target_options.hpp"
#include "props/analysis/trace.hpp"

namespace growcheck::cli {

/// The trace of Go source, or of the releases of one architecture that have equal traces.
struct LabelledTrace {
  Rule rule;
  std::vector<Release> releases;  ///< Empty for a trace of Go source.
  Trace trace;
  std::optional<Costs> costs;
  std::vector<Costs> costs_by_magnitude;

  /// Returns `go1.18-go1.21` or the name of the source.
  std::string format_releases() const;
  /// Returns `format_releases()` followed by the architecture.
  std::string format_label() const;
};

struct TraceOptions {
  TargetOptions targets;
  SliceOptions slice;
  Arguments source_paths;
  std::int64_t to = 4096;
  std::optional<std::int64_t> cap;
  std::int64_t add = 1;

  void declare_options(Options& options);
  /// Returns one trace for each target or, if `grouped`, for each group of releases with equal
  /// traces.
  std::vector<LabelledTrace> compute_traces(bool grouped) const;
};

}  // namespace growcheck::cli
