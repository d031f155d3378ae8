// Checks the behaviour of a C++ slice class, in process.
#pragma once

#include "../capacity/check.hpp"
#include "../programs/feature.hpp"
#include "traits_backend.hpp"

namespace growcheck {

struct OperationOptions {
  Level level = Level::exact;  ///< The conformance level that capacities must meet.
  FeatureSet excluded = {};    ///< The features in which the class intentionally differs from Go.
  std::uint64_t seed = 1;
  std::uint64_t cases = 2000;  ///< The number of generated programs.
};

namespace operations {

struct LibraryReport {
  Conformance verdict = Conformance::broken;
  std::string text = {};
};

/// Checks `backend`, whose elements have `element_size` bytes, against `target`.
LibraryReport check_library(Backend& backend, std::int64_t element_size, Target target,
                            const OperationOptions& options);

template <class Traits>
LibraryReport check_traits(Target target, OperationOptions options) {
  TraitsBackend<Traits> backend;
  options.excluded.add(Feature::nil_and_empty, !backend.has_nil);
  return check_library(backend, sizeof(typename Traits::Element), target, options);
}

}  // namespace operations
}  // namespace growcheck
