// Restates the failures of a campaign as operations, with the expected and the actual response.
#pragma once

#include "../programs/fuzz_campaign.hpp"
#include "operation_runner.hpp"

namespace growcheck::operations {

/// Operations whose last response differs from the model's.
struct ResponseMismatch {
  Operations operations;
  std::string expected;
  programs::ProgramResult actual;  ///< The last response, or a fatal termination.
  std::pair<std::string, std::string> first_difference;  ///< The expected and the actual word.
};

/// Runs `operations` on `backend`, and on the model with the capacities that `backend` chooses.
/// Returns the operations up to the last mismatch that has the symptom of `pattern`, or up to the
/// first mismatch if none has that symptom. Returns nullopt if all responses match.
std::optional<ResponseMismatch> find_response_mismatch(Backend& backend,
                                                       const Operations& operations,
                                                       const programs::FailurePattern& pattern,
                                                       FeatureSet excluded);

struct OperationFailure {
  Feature kind;
  /// `source` holds the operations, and `expected` and `actual` hold responses.
  programs::Reproducer reproducer;
  std::string go_source = {};
  bool is_repeatable = true;  ///< Whether the operations of `reproducer` show the failure.
  /// Whether an earlier failure has the same operations, apart from element values, and the same
  /// symptom.
  bool is_duplicate = false;
};

/// Returns the failures of `result` in order, followed by its capacity violation. The campaign
/// distinguishes failures by their Go programs, so several may reduce to the same operations.
std::vector<OperationFailure> describe_failures(Backend& backend, OperationRunner& runner,
                                                const programs::CampaignResult& result,
                                                FeatureSet excluded);

/// Returns the kind of `failure`, its operations, its responses and its Go program, or an empty
/// string for a duplicate.
std::string format_operation_failure(const OperationFailure& failure);

}  // namespace growcheck::operations
