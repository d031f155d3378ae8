#include "output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "../text.hpp"

namespace growcheck {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& name)
    : path_(fs::weakly_canonical(name)),
      temp_path_(str_cat(path_.string(), ".partial", ::getpid())) {
  if (name.empty() || name == "-" || (fs::exists(name) && !fs::is_regular_file(name))) {
    throw std::runtime_error(
        str_cat(quote_excerpt(name), " cannot be written: it is not a regular file"));
  }
  stream_.open(temp_path_, std::ios::binary);
  if (!stream_) throw_write_error();
  if (fs::exists(path_)) fs::permissions(temp_path_, fs::status(path_).permissions());
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  fs::remove(temp_path_, ignored);
}

void OutputFile::commit() {
  SignalGuard::throw_if_pending();
  stream_.close();
  if (!stream_) throw_write_error();
  fs::rename(temp_path_, path_);
}

void OutputFile::throw_write_error() const {
  throw std::system_error(errno, std::generic_category(), path_.string() + " cannot be written");
}

}  // namespace growcheck
