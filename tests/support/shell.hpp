// Runs shell commands in a temporary directory.
#pragma once

#include <filesystem>
#include <string>

namespace growcheck::test {

extern const char* const source_dir_name;
extern const char* const binary_dir_name;
inline const std::filesystem::path source_dir = source_dir_name;
inline const std::filesystem::path binary_dir = binary_dir_name;

/// Returns the content of `path`. Throws std::runtime_error if it cannot be opened.
std::string read_file(const std::filesystem::path& path);

/// Returns `path` quoted as one argument of a shell command.
std::string quote_argument(const std::filesystem::path& path);

struct CommandResult {
  int status = 0;
  std::string out;
  std::string err;
};

std::ostream& operator<<(std::ostream& out, const CommandResult& run);

/// A shell in its own temporary directory, with `growcheck` in PATH.
class Shell {
 public:
  Shell();
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell();

  /// Runs `command` with `input` on standard input.
  CommandResult operator()(const std::string& command, const std::string& input = "") const;
  void write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const { return read_file(directory_ / name); }
  const std::filesystem::path& get_directory() const { return directory_; }

  /// Builds a Go program with a real toolchain, and returns the command that runs it. Throws if the
  /// toolchain is unavailable or the build fails.
  std::string build_go(const std::string& release, const std::string& arch,
                       const std::filesystem::path& source) const;

 private:
  std::filesystem::path directory_;
};

}  // namespace growcheck::test
