// The `identify` command.
#include <iostream>

#include "cli/implementation_options.hpp"
#include "cli/programs_command.hpp"
#include "cli/source_proofs.hpp"
#include "props/conformance/checks/capacity_report.hpp"
#include "props/util/target_names.hpp"

namespace growcheck::cli {
namespace {

struct IdentifyCommand final : Command {
  ImplementationOptions subject;
  std::optional<std::string> arch;

  void declare_options(Options& options) override {
    options.set_description("Name the releases that an implementation behaves like",
                            "  growcheck identify -- ./adapter\n"
                            "  growcheck identify --programs -- go run\n"
                            "  growcheck identify --file results.csv");
    subject.declare_options(options, false);
    options.add_string("--arch", "GOARCH", arch, "With --source: the architecture (default amd64)");
  }

  ExitStatus run() override {
    subject.validate_options();
    if (subject.source)
      return identify_source(*subject.source, parse_arch(arch.value_or("amd64")), subject.json);
    if (arch)
      throw std::invalid_argument(
          "--arch goes with --source; otherwise the architecture is identified too");
    AdapterClient command(subject.command, subject.timeout,
                          get_adapter_memory_limit(subject.plan.max_bytes));
    Identity identity;

    if (subject.programs) {
      identity = identify_programs(subject);
    } else if (subject.file) {
      read_vector_file(*subject.file, {.unknown = true}, [&](VectorReader& file) {
        identity = identify(file, subject.plan.excluded);
      });
    } else {
      identity = identify(command, subject.plan);
    }
    if (identity.problem)
      identity.problem = add_exclusion_advice(*identity.problem, identity.coverage);
    Json json = build_identity_json(identity);
    if (subject.programs)
      json["forms"] = build_nullable_json(identity.form_difference.value_or(""));
    const std::string report_text = to_string(identity);
    if (subject.file && !identity.fits.empty()) subject.require_overflow_results(identity.coverage);
    if (subject.json) print_json(json);
    if (identity.problem) {
      std::cerr << report_text;
      return inconclusive;
    }
    if (!subject.json) std::cout << report_text;
    return identity.fits.empty() ? unexpected : as_expected;
  }
};

}  // namespace

std::unique_ptr<Command> make_identify_command() { return std::make_unique<IdentifyCommand>(); }

}  // namespace growcheck::cli
