// The `check` command.
#include <iostream>

#include "cli/implementation_options.hpp"
#include "cli/programs_command.hpp"
#include "cli/source_proofs.hpp"
#include "cli/target_options.hpp"
#include "props/conformance/checks/campaign_check.hpp"
#include "props/conformance/checks/capacity_report.hpp"
#include "props/conformance/formats/vector_file_writer.hpp"
#include "props/util/target_names.hpp"

namespace growcheck::cli {
namespace {

/// Returns the pass note and the replay commands for `report`. `command` is the adapter's shell
/// command, or empty if the results come from a file.
ReportOptions build_hints(const Report& report, const std::string& command) {
  ReportOptions hints{
      .pass_note = "That covers capacities alone; `check --programs` tests the rest of append.",
      .is_command_line = true};
  if (!report.counterexample) return hints;
  const Target target = report.counterexample->target;
  const Question& input = report.counterexample->question;
  if (!command.empty())
    hints.replay_commands.push_back(str_cat("echo '", to_string(input), "' | ", command));
  hints.replay_commands.push_back(
      str_cat("growcheck cap --go ", format_version(target.release), " --arch ",
              to_string(target.arch), " --size ", input.size, input.pointers ? " --pointers" : "",
              " --len ", input.len, " --cap ", input.cap, " --add ", input.add, " --explain"));
  return hints;
}

struct CheckCommand final : Command {
  TargetOptions targets;
  ImplementationOptions subject;
  CampaignFlags campaign;
  std::optional<Level> level;
  std::optional<std::string> save;

  void declare_options(Options& options) override {
    options.set_description("Test an implementation: -- COMMAND..., --file FILE or --source PATH",
                            "  growcheck check --go 1.19 --level spec --programs -- yaegi run\n"
                            "  growcheck check --go 1.22 --operations -- python3 slices.py\n"
                            "  growcheck check --go 1.27 --source \"$(go env GOROOT)\"\n"
                            "  growcheck check --go 1.22 -- python3 adapter.py\n"
                            "  growcheck check --go 1.22 --level amortized -- ./adapter\n"
                            "  go run vectors.go 2>&1 | growcheck check --file -");
    targets.declare_options(options, "required unless a file names it");
    options.add_enum("--level", level_names, level,
                     "How closely the capacities must match gc's (default: exact)");
    subject.declare_options(options, true);
    options.add_string("--save", "FILE", save, "Write the results to a baseline file");
    options.add_string("--against", "FILE", subject.against,
                       "Rerun a baseline's test cases, and fail on any change");
    campaign.declare_options(options);
    options.set_exclusive("--file", {"--save", "--against"});
    options.set_exclusive("--save", {"--against"});
    options.set_exclusive("--source", {"--save", "--against", "--level", "--output-directory"});
  }

  Report check_capacities(Implementation& command) const {
    const Plan& plan = subject.plan;
    const Level required_level = level.value_or(Level::exact);
    Report report;
    if (subject.file) {
      read_vector_file(*subject.file, targets.get_overrides(), [&](VectorReader& file) {
        report = check(file, required_level, plan.excluded);
      });
      return report;
    }
    if (subject.against) {
      read_vector_file(*subject.against, targets.get_overrides(), [&](VectorReader& file) {
        report = check_against(file, command, level, plan.excluded);
      });
      return report;
    }
    const Target target = targets.get_single_target();
    if (!save) return check(target, command, plan, required_level);
    VectorFileWriter saved(*save);
    report = check(target, command, plan, required_level,
                   [&](const TestVector& row) { saved.add(row); });
    if (report.problem) return report;
    saved.commit(plan.probes_large_inputs ? plan.max_bytes : std::nullopt);
    std::cerr << "note: the results are saved in " << *save << '\n';
    return report;
  }

  ExitStatus run() override {
    subject.validate_options();
    campaign.validate_options(subject);
    campaign.create_output_directory();
    if (subject.source)
      return check_source(*subject.source, targets.get_single_target(), targets.go, subject.json);
    if (subject.has_campaign())
      return run_campaign_check({subject, targets, campaign, level, save});
    AdapterClient command(subject.command, subject.timeout,
                          get_adapter_memory_limit(subject.plan.max_bytes));
    Report report = check_capacities(command);
    if (report.verdict == Conformance::conforms && (subject.file || subject.against))
      subject.require_overflow_results(report.coverage);
    if (report.problem) report.problem = add_exclusion_advice(*report.problem, report.coverage);
    const CheckReport result = make_check_report(report);
    if (campaign.output_directory) {
      std::vector<CheckFailure> requests = result.failures;
      for (CheckFailure& request : requests) request.program += '\n';
      write_reproducers(*campaign.output_directory, requests, ".txt");
    }
    return print_report(result,
                        to_string(report, build_hints(report, command.format_shell_command())),
                        subject.json);
  }
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace growcheck::cli
