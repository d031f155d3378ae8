// Runs test cases in batches, so that requests are pipelined and memory use stays constant.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "../../util/text.hpp"
#include "implementation.hpp"

namespace growcheck {

using ResultCallback = std::function<void(const Question&, ActualResult)>;

class BatchQueue {
 public:
  /// `on_result` is called with each input and its result, in order.
  BatchQueue(Implementation& implementation, ResultCallback on_result)
      : implementation_(implementation), on_result_(std::move(on_result)) {}

  /// Queues `input`, and calls `flush_batch` if the batch is full.
  void push_input(const Question& input) {
    constexpr std::size_t batch_size = 1U << 14U;
    pending_.push_back(input);
    if (pending_.size() == batch_size) flush_batch();
  }

  /// Runs the queued inputs. If that throws InfrastructureError, the inputs remain queued.
  void flush_batch() {
    if (pending_.empty()) return;
    std::vector<ActualResult> results = implementation_.run_cases(pending_);
    if (results.size() != pending_.size()) {
      throw InfrastructureError(str_cat("the implementation returned ", results.size(),
                                        " results for ", pending_.size(), " inputs"));
    }
    for (std::size_t i = 0; i < results.size(); ++i) on_result_(pending_[i], std::move(results[i]));
    pending_.clear();
  }

  const std::vector<Question>& get_pending_inputs() const { return pending_; }

 private:
  Implementation& implementation_;
  ResultCallback on_result_;
  std::vector<Question> pending_;
};

}  // namespace growcheck
