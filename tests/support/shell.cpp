#include "support/shell.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "props/util/text.hpp"

namespace growcheck::test {

const char* const source_dir_name = GROWCHECK_SOURCE_DIR;
const char* const binary_dir_name = GROWCHECK_BINARY_DIR;

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return str_cat(file.rdbuf());
}

std::string quote_argument(const std::filesystem::path& path) {
  return '\'' + boost::replace_all_copy(path.string(), "'", "'\\''") + '\'';
}

std::ostream& operator<<(std::ostream& out, const CommandResult& run) {
  return out << "status " << run.status << "\n"
             << run.out.substr(0, 4000) << run.err.substr(0, 4000);
}

Shell::Shell() {
  std::string name = (std::filesystem::temp_directory_path() / "growcheck-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  directory_ = name;
}

Shell::~Shell() {
  std::error_code ignored;
  std::filesystem::remove_all(directory_, ignored);
}

CommandResult Shell::operator()(const std::string& command, const std::string& input) const {
  write(".in", input);
  const std::string script =
      str_cat("cd ", quote_argument(directory_), " && PATH=", quote_argument(binary_dir),
              ":$PATH && (\n", command, "\n) <.in >.out 2>.err");
  const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
}

void Shell::write(const std::string& name, const std::string& content) const {
  std::ofstream(directory_ / name, std::ios::binary) << content;
}

std::string Shell::build_go(const std::string& release, const std::string& arch,
                            const std::filesystem::path& source) const {
  const CommandResult run =
      (*this)(str_cat(quote_argument(source_dir / "reference/toolchains.py"), ' ', release, ' ',
                      arch, ' ', quote_argument(source), " program"));
  if (run.status != 0)
    throw std::runtime_error(str_cat("cannot build with go", release, ": ", run));
  return boost::trim_copy(run.out);
}

}  // namespace growcheck::test
