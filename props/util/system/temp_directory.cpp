#include "temp_directory.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

namespace growcheck {

namespace fs = std::filesystem;

TempDirectory::TempDirectory() {
  // An empty TMPDIR counts as unset, as in mktemp and Go. fs::temp_directory_path throws on it.
  const char* variable = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe)
  const std::string parent = variable != nullptr && *variable != '\0' ? variable : "/tmp";
  std::string name = (fs::absolute(parent) / "growcheck-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot create a temporary directory in TMPDIR=" + parent);
  }
  path_ = name;
}

TempDirectory::~TempDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempDirectory::write(const std::string& name, std::string_view content) const {
  fs::path file = path_ / name;
  if (!(std::ofstream(file, std::ios::binary) << content << std::flush)) {
    throw std::system_error(errno, std::generic_category(), file.string() + " cannot be written");
  }
  return file;
}

}  // namespace growcheck
