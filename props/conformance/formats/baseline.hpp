// The baseline that `check --programs --save` writes. It is a vector file whose rows are the
// results of the spread form, and whose remarks hold everything else.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "../capacity/check.hpp"
#include "../programs/failure.hpp"
#include "vector_file.hpp"

namespace growcheck {

using ResultsByInput = std::map<Question, ActualResult, SmallestFirst>;

/// The inputs of one form of the call on which append crashes or leaves a wrong element.
struct FailingInputs {
  std::set<Question, SmallestFirst> crashes = {};
  std::set<Question, SmallestFirst> wrong_elements = {};
};

/// The settings and the known failures of a fuzzing campaign.
struct CampaignBaseline {
  std::uint64_t seed = 1;
  std::uint64_t program_count = 0;
  FeatureSet excluded = {};     ///< The value of --exclude.
  FeatureSet unsupported = {};  ///< The language features that the implementation lacked.
  /// Version 0.2.0 stored only the kind of each failure, so these kinds are excluded entirely.
  FeatureSet known_kinds = {};
  FeatureSet untested = {};  ///< The features that were added after this baseline was saved.
  /// The highest level that all printed capacities met.
  Level printed_capacity_level = Level::spec;
  std::vector<programs::Failure> failures = {};
  std::set<std::string> skipped = {};  ///< The operations that a slice library skips.
};

struct Baseline {
  std::vector<TestVector> spread_rows = {};  ///< Not empty, and all for one target.
  ResultsByInput listed_results = {};        ///< May omit a result that equals the spread form's.
  FailingInputs spread_failures = {};
  FailingInputs listed_failures = {};
  bool panics_at_size_limit = false;  ///< An append above gc's size limit panicked.
  VectorMetadata origin = {};
  std::optional<CampaignBaseline> campaign = {};  ///< Absent in a file saved from an adapter.

  /// Returns the listed form's result for the input of `row`.
  const ActualResult& get_listed_result(const TestVector& row) const;
};

/// Reads all of `file`. Throws std::runtime_error on an invalid remark or a second target.
Baseline read_baseline(VectorReader& file);

/// Returns the remarks of the vector file for `baseline`.
std::vector<std::string> format_baseline_remarks(const Baseline& baseline);

}  // namespace growcheck
