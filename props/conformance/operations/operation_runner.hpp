// Runs generated programs on a slice library.
#pragma once

#include "../programs/program_interface.hpp"
#include "lowering.hpp"

namespace growcheck::operations {

class OperationRunner final : public programs::Runner {
 public:
  /// Probes which operations `backend` skips, except those of the `excluded` features. `backend`
  /// must outlive the runner. Throws InfrastructureError if `backend` skips `show` or every element
  /// type.
  OperationRunner(Backend& backend, FeatureSet excluded);

  std::vector<programs::ProgramResult> run(std::span<const programs::Program> programs) override;
  programs::ProgramResult run_alone(const programs::StandaloneProgram& standalone) override;
  programs::RunnerDiagnostics get_diagnostics() const override {
    return backend_.get_diagnostics();
  }

  /// Restricts `policy` to the programs that this runner can run.
  void restrict_policy(programs::GeneratorPolicy& policy) const;

  /// Returns the operations of `standalone` and its predecessors, for the library's capacities.
  Operations get_operations(const programs::StandaloneProgram& standalone);

  /// Returns the element types and forms that the library skips, such as `copy` or `set on byte`.
  const std::vector<std::string>& get_skipped() const { return skipped_; }
  /// Describes the first probe that crashed, timed out or panicked. A probe that uses an excluded
  /// feature does not count.
  const std::optional<std::string>& get_probe_failure() const { return probe_failure_; }
  std::uint64_t get_operation_count() const { return operation_count_; }

 private:
  /// Probes each form that is not `disabled` after `setup`, and returns those that are skipped.
  std::vector<std::string_view> find_skipped_forms(Operations setup,
                                                   const std::set<std::string_view>& disabled);
  /// Runs the valid `operations`, and returns whether the library skips the last operation.
  bool run_probe(const Operations& operations);
  std::vector<programs::ProgramResult> run_programs(std::span<const programs::Program> programs,
                                                    std::vector<Transcript>& transcripts);

  Backend& backend_;
  FeatureSet excluded_;
  DisabledForms disabled_;
  FeatureSet skipped_features_;
  std::vector<std::string> skipped_;
  std::optional<std::string> probe_failure_;
  std::uint64_t operation_count_ = 0;
};

/// Returns the features that operations cannot express.
FeatureSet get_inexpressible_features();

}  // namespace growcheck::operations
