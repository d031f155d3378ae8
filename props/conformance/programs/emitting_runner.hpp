// Runs generated programs on an implementation of Go, after probing which language features it has.
#pragma once

#include <span>
#include <vector>

#include <growcheck/model/target.hpp>

#include "feature.hpp"
#include "ir/go_emitter.hpp"
#include "runner.hpp"

namespace growcheck::programs {

class EmittingRunner final : public Runner {
 public:
  /// Probes the helpers, and the language features of `release`, on `go`, which must outlive this.
  EmittingRunner(GoRunner& go, Release release);

  std::vector<ProgramResult> run(std::span<const Program> programs) override;
  ProgramResult run_alone(const StandaloneProgram& standalone) override;
  RunnerDiagnostics get_diagnostics() const override;

  /// Returns the features that do not compile, or whose helper fails. Programs must omit them.
  FeatureSet get_unsupported_features() const { return unsupported_features_; }

 private:
  GoRunner& go_;
  FeatureSet unsupported_features_;
  std::vector<UnsupportedHelper> unsupported_helpers_;
  UnusedVariables unused_variables_ = UnusedVariables::assign_to_blank;
};

}  // namespace growcheck::programs
