#include "programs_identify.hpp"

#include "../../util/text.hpp"
#include "../runners/capacity_runner.hpp"
#include "stored_results.hpp"

namespace growcheck {

Identity identify_programs(GoProcessRunner& go, const Plan& plan, std::uint64_t random_case_count) {
  const auto filter_by_word_size = [&](Identity identity) {
    std::erase_if(identity.fits, [&](const auto& fit) {
      return get_port(fit.first).word_bits != go.get_word_bits();
    });
    return identity;
  };
  CapacityRunner spread(go, AppendForm::spread);
  Plan fitted_plan = spread.restrict_plan(plan, random_case_count);
  Identity spread_identity = filter_by_word_size(identify(spread, fitted_plan));
  if (spread_identity.problem) return spread_identity;

  // The forms are compared only on the inputs that the listed form supports.
  fitted_plan.overflow = false;
  const Target target{newest_release, go.get_word_bits() == 32 ? Arch::x86 : Arch::amd64};
  CapacityRunner listed(go, AppendForm::listed);
  const std::vector<TestVector> rows = listed.run_plan(target, fitted_plan);
  std::vector<Question> inputs(rows.size());
  std::ranges::transform(rows, inputs.begin(), &TestVector::question);
  spread.run_cases(inputs);
  if (listed.count_differences(spread) == 0) return spread_identity;

  StoredResults results(rows, {});
  std::string difference = str_cat(
      "The forms differ. In append(s, t...): ", to_string(spread_identity),
      "In append(s, x, y): ", to_string(filter_by_word_size(identify(results, plan.excluded))));
  difference.pop_back();
  return {.coverage = spread_identity.coverage, .form_difference = difference};
}

}  // namespace growcheck
