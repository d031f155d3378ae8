#include "library_check.hpp"

#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "../programs/printed_capacities.hpp"
#include "reproducer.hpp"

namespace growcheck::operations {

LibraryReport check_library(Backend& backend, std::int64_t element_size, Target target,
                            const OperationOptions& options) try {
  OperationRunner runner(backend, options.excluded);
  PrintedCapacityChecker checker(target, options.level, {}, options.excluded);
  programs::CampaignOptions campaign_options{
      .seed = options.seed, .program_count = options.cases, .policy = {options.excluded}};
  runner.restrict_policy(campaign_options.policy);
  campaign_options.check_growth = [&](programs::ObservedGrowth growth) {
    growth.element_size_32 = growth.element_size_64 = element_size;
    growth.may_use_stack_buffer = false;
    return checker.check_growth(growth);
  };
  programs::FuzzCampaign campaign(runner, std::move(campaign_options));
  campaign.run();

  const programs::CampaignResult result = campaign.get_result();
  const auto failures = describe_failures(backend, runner, result, options.excluded);
  std::vector<std::string> problems = add_search_problems(result);
  if (const auto& probe = runner.get_probe_failure(); probe && failures.empty())
    problems.push_back(*probe);
  LibraryReport report{!failures.empty()  ? Conformance::differs
                       : problems.empty() ? Conformance::conforms
                                          : Conformance::broken};
  report.text =
      str_cat(!failures.empty()  ? "differs: "
              : problems.empty() ? "conforms: "
                                 : "broken: ",
              result.counts.passed, " of ", result.counts.get_total(),
              " sampled programs pass, with ", result.append_count, " appends (", to_string(target),
              " at level ", get_level_name(options.level), ", seed ", options.seed,
              ")\nSkipped, and left out: ", join(runner.get_skipped(), ", "), ".\n");
  if (!options.excluded.empty())
    report.text += str_cat("Excluded: ", join(options.excluded.get_names(), ", "), ".\n");
  for (const std::string& problem : problems)
    report.text += str_cat("Incomplete: ", problem, ".\n");
  for (const OperationFailure& failure : failures) report.text += format_operation_failure(failure);
  return report;
} catch (const InfrastructureError& error) {
  return {Conformance::broken, str_cat("broken: ", error.what(), '\n')};
}

}  // namespace growcheck::operations
