// A temporary directory with automatic removal.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "signal_guard.hpp"

namespace growcheck {

/// A new directory in TMPDIR. It is removed recursively, even if a signal terminates the program.
class TempDirectory {
 public:
  /// Throws std::system_error if the directory cannot be created.
  TempDirectory();
  ~TempDirectory();

  const std::filesystem::path& get_path() const { return path_; }

  /// Writes `content` to the file `name` and returns its path. Throws std::system_error on failure.
  std::filesystem::path write(const std::string& name, std::string_view content) const;

 private:
  SignalGuard signal_guard_;
  std::filesystem::path path_;
};

}  // namespace growcheck
