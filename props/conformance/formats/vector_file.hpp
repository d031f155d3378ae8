// Reads and writes vector files: inputs and results as CSV. docs/formats.md has the format.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "../capacity/results.hpp"
#include "../capacity/test_cases.hpp"

namespace growcheck {

inline constexpr int vector_format_version = 1;
inline constexpr std::string_view remark_prefix = "# growcheck-programs ";

/// The metadata in the comment lines before the header.
struct VectorFilePreamble {
  std::uint64_t row_count = 0;
  std::optional<std::uint64_t> checksum = {};  ///< An order-independent hash of the inputs.
  std::optional<std::uint64_t> optional_above_bytes = {};  ///< As in `VectorMetadata`.
  bool is_program_output = false;  ///< A program prints the file, and its runtime may log or crash.
  std::vector<std::string> remarks = {};  ///< Comment lines that store program results.

  /// Adds `question` to the row count and the checksum.
  void add(const Question& question);
};

/// Overrides for a file's `go` and `arch` columns.
struct TargetOverrides {
  std::optional<Release> release = {};
  std::optional<Arch> arch = {};
  bool unknown = false;  ///< Rows have no target, and must be valid for some word size.
};

/// Streams the rows of a file. Invalid content throws std::runtime_error with the line number,
/// and the truncated output of a program throws `InfrastructureError`.
class VectorReader final : public TestVectorSource {
 public:
  VectorReader(std::istream& in, const TargetOverrides& flags);
  ~VectorReader() override;

  const TestVector* read_next() override;
  VectorMetadata get_metadata() const override;
  const std::vector<std::string>& get_remarks() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Both functions write the inputs of `plan` to `out` as CSV or as a JSON array, with results if
/// `with_results`.
void write_vectors(Target target, const Plan& plan, bool with_results, std::ostream& out);
void write_json_vectors(Target target, const Plan& plan, bool with_results, std::ostream& out);

/// Returns the metadata lines and the header line.
std::string format_vector_header(const VectorFilePreamble& metadata, bool with_results = true);

/// Returns the `go` and `arch` cells of `target`, each followed by a comma.
std::string format_row_prefix(Target target);

/// Returns `prefix`, the cells of `question`, `result` unless it is empty, and a newline.
std::string format_vector_row(std::string_view prefix, const Question& question,
                              std::string_view result);

}  // namespace growcheck
