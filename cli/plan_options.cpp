#include "cli/plan_options.hpp"

#include "props/engines/verify.hpp"

namespace growcheck::cli {

void PlanOptions::declare_options(Options& options, const Help& help, FeatureSet* features) {
  options.add_value(
      "--max-bytes", "N|unlimited", help.max_bytes, [this](const std::string& argument) {
        plan.probes_large_inputs = false;
        plan.max_bytes.reset();
        if (argument != "unlimited")
          plan.max_bytes = parse_integer_option<std::uint64_t>("--max-bytes", argument, 1);
      });
  options.add_flag("--overflow", plan.overflow, help.overflow);
  Arguments names = get_kind_names(~Kinds());
  for (const FeatureInfo& kind : feature_table) {
    if (features != nullptr && !find_by_name(kind_names, kind.name)) names.emplace_back(kind.name);
  }
  options.add_choice(
      "--exclude", names,
      str_cat("Kinds to exclude: ", join(get_kind_names(~Kinds()), ", "),
              features != nullptr ? ", or a feature or failure kind that --programs names" : ""),
      true, [=, this](const std::string& name) {
        if (const auto kind = find_by_name(kind_names, name)) plan.excluded |= only(*kind);
        if (const auto kind = find_feature(name); kind && features != nullptr) features->add(*kind);
      });
  options.add_integer<std::uint64_t>("--seed", plan.seed,
                                     "Seed of the random test cases (default 1)");
  options.add_value("--cases", "N", help.cases, [this](const std::string& argument) {
    cases_given = plan.cases =
        parse_integer_option<std::uint64_t>("--cases", argument, 0, max_cases);
  });
}

}  // namespace growcheck::cli
