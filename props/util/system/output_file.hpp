// Replaces a file atomically.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "signal_guard.hpp"

namespace growcheck {

/// Writes to a temporary file that `commit` renames, so that a failed run keeps the old content.
class OutputFile {
 public:
  /// Throws std::runtime_error if `name` is not a regular file or cannot be written.
  explicit OutputFile(const std::string& name);
  ~OutputFile();

  std::ostream& get_stream() { return stream_; }
  /// Replaces the file with the written content. Throws std::system_error on a write error.
  void commit();

 private:
  [[noreturn]] void throw_write_error() const;

  SignalGuard signal_guard_;
  std::filesystem::path path_;
  std::filesystem::path temp_path_;
  std::ofstream stream_;
};

}  // namespace growcheck
