// Checks the capacities that generated programs print against a conformance level.
#pragma once

#include <optional>
#include <string>

#include "../capacity/check.hpp"
#include "program_interface.hpp"

namespace growcheck {

/// Returns the model input that describes `growth` on `target`.
Question get_growth_input(Target target, const programs::ObservedGrowth& growth);

class PrintedCapacityChecker {
 public:
  /// Appends of `excluded_kinds` and of the forms in `excluded_features` never fail.
  PrintedCapacityChecker(Target target, Level level, Kinds excluded_kinds = {},
                         FeatureSet excluded_features = {})
      : target_(target),
        rules_(rules_of(target)),
        level_(level),
        excluded_kinds_(excluded_kinds),
        excluded_features_(excluded_features) {}

  /// Returns the expected capacity as text if `growth` fails the level.
  std::optional<std::string> check_growth(const programs::ObservedGrowth& growth);

  /// Returns the highest level that all checked growths meet, including growths of
  /// `excluded_kinds`.
  Level get_highest_level() const { return highest_level_; }

 private:
  std::optional<std::string> find_violation(Level level,
                                            const programs::ObservedGrowth& growth) const;

  Target target_;
  Rules rules_;
  Level level_;
  Kinds excluded_kinds_;
  FeatureSet excluded_features_;
  Level highest_level_ = Level::exact;
};

}  // namespace growcheck
