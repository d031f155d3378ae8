// `growcheck serve`: the model as an adapter.
#include <unistd.h>

#include <array>
#include <cerrno>
#include <iostream>
#include <system_error>

#include "cli/command.hpp"
#include "cli/target_options.hpp"
#include "props/conformance/formats/protocol.hpp"
#include "props/util/system/line_splitter.hpp"

namespace growcheck::cli {
namespace {

struct ServeCommand final : Command {
  TargetOptions targets;

  void declare_options(Options& options) override {
    options.set_description("Serve the model over the adapter protocol",
                            "  echo 'append 8 0 1024 1024 1' | growcheck serve --go 1.17");
    targets.declare_options(options, "required");
  }

  ExitStatus run() override;
};

ExitStatus ServeCommand::run() {
  const Rules rules = rules_of(targets.get_single_target());
  LineSplitter lines;
  std::string responses;
  std::array<char, 1U << 16U> input{};
  while (std::cout) {
    // An istream would block until its buffer is full, while the client waits for responses.
    const ssize_t count = ::read(STDIN_FILENO, input.data(), input.size());
    if (count < 0) throw std::system_error(errno, std::generic_category(), "standard input");
    lines.append_bytes({input.data(), static_cast<std::size_t>(count)});
    responses.clear();
    while (const auto line = lines.read_line()) handle_request(rules, *line, responses);
    if (count == 0 && !lines.get_partial_line().empty())
      handle_request(rules, lines.get_partial_line(), responses);
    std::cout << responses << std::flush;
    if (count == 0) break;
  }
  return as_expected;
}

}  // namespace

std::unique_ptr<Command> make_serve_command() { return std::make_unique<ServeCommand>(); }

}  // namespace growcheck::cli
