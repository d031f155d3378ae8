// Prints one of the Go programs whose output is recorded: write_go_program KIND RELEASE ARCH
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "props/util/target_names.hpp"
#include "support/transcripts.hpp"

int main(int argc, char** argv) try {
  using namespace growcheck;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const Target target{parse_release(arguments.at(1)), parse_arch(arguments.at(2))};
  const auto seed = static_cast<std::uint64_t>(100 * target.release.minor) +
                    static_cast<std::uint64_t>(target.arch);
  std::cout << (arguments[0] == "types" ? test::generate_types_program(seed, 150)
                                        : test::generate_escapes_program());
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
