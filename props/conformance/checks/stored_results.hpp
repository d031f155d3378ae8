// Capacity results that are held in memory.
#pragma once

#include <span>

#include "../capacity/results.hpp"

namespace growcheck {

class StoredResults final : public TestVectorSource {
 public:
  /// `rows` must outlive this object.
  StoredResults(std::span<const TestVector> rows, VectorMetadata origin)
      : rows_(rows), origin_(origin) {}

  const TestVector* read_next() override {
    return index_ < rows_.size() ? &rows_[index_++] : nullptr;
  }
  VectorMetadata get_metadata() const override { return origin_; }

 private:
  std::span<const TestVector> rows_;
  VectorMetadata origin_;
  std::size_t index_ = 0;
};

}  // namespace growcheck
