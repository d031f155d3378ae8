// The entry point: runs a subcommand and reports usage errors.
#include <algorithm>
#include <exception>
#include <iostream>

#include <boost/algorithm/string/case_conv.hpp>

#include "cli/command.hpp"
#include "cli/output.hpp"

namespace growcheck::cli {
namespace {

/// Returns whether `arguments` select JSON output. This works even if parsing `arguments` fails.
bool is_json_requested(const Arguments& arguments) {
  const auto end = std::find(arguments.begin(), arguments.end(), "--");
  for (auto argument = arguments.begin(); argument != end; ++argument) {
    std::string option = *argument;
    if (option == "--format" && argument + 1 != end) option += '=' + argument[1];
    boost::to_lower(option);
    if (option == "--json" || option == "--json=true" || option == "--format=json") return true;
  }
  return false;
}

ExitStatus run_main(const Arguments& arguments) {
  try {
    const ExitStatus status = dispatch_command(arguments);
    if (std::cout.flush()) return status;
    std::cerr << "growcheck: standard output cannot be written\n";
  } catch (const std::exception& error) {
    if (is_json_requested(arguments))
      std::cout << serialize_json({{"problem", error.what()}}) << '\n';
    std::cerr << "growcheck: " << error.what() << '\n';
  }
  return usage_error;
}

}  // namespace
}  // namespace growcheck::cli

int main(int argc, char** argv) try {
  std::ios::sync_with_stdio(false);
  return growcheck::cli::run_main({argv + 1, argv + argc});
} catch (...) {  // The stack unwinds for `Interrupted` only if a handler exists.
  return growcheck::cli::inconclusive;
}
