// Writes the results of a run to a vector file, for --save.
#pragma once

#include <fstream>
#include <optional>
#include <string>

#include "../../util/system/output_file.hpp"
#include "vector_file.hpp"

namespace growcheck {

/// Writes a vector file row by row.
class VectorFileWriter {
 public:
  /// Throws std::runtime_error if `name` cannot be written, or exists and is not a vector file.
  explicit VectorFileWriter(const std::string& name);

  void add(const TestVector& row);
  /// Writes the metadata and all added rows, and replaces the file atomically.
  void commit(std::optional<std::uint64_t> optional_above_bytes,
              std::vector<std::string> remarks = {});

 private:
  OutputFile file_;
  std::fstream rows_;  ///< A temporary file, because the header needs the row count.
  VectorFilePreamble metadata_;
};

}  // namespace growcheck
