// Runs an adapter that implements the operation protocol.
#pragma once

#include "../operations/operation.hpp"
#include "adapter_process.hpp"

namespace growcheck {

class OperationAdapter final : public operations::Backend {
 public:
  /// `timeout` applies to each response and to the exit. The first request starts `command`.
  OperationAdapter(std::vector<std::string> command, std::chrono::milliseconds timeout)
      : adapter_(std::move(command), probe_memory_limit), timeout_(timeout) {}

  programs::ProgramResult run(std::span<const operations::Operation> requests) override;
  void finish() override;
  programs::RunnerDiagnostics get_diagnostics() const override { return diagnostics_; }

 private:
  bool exchange_lines(std::span<const operations::Operation> requests,
                      std::vector<std::string>& responses);

  AdapterProcess adapter_;
  std::chrono::milliseconds timeout_;
  bool has_timed_out_ = false;
  programs::RunnerDiagnostics diagnostics_;
};

}  // namespace growcheck
