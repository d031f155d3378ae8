// Computes the syntactic features of a program.
#pragma once

#include "../feature.hpp"
#include "syntax.hpp"

namespace growcheck::programs {

/// Returns the features of `statement` and of all its descendants.
FeatureSet get_syntax_features(const Statement& statement);

/// Returns the base operand of the selectors in `expression`, such as `a` in `a[:3][2].x`. These
/// selectors only observe a failure, so they do not count as features.
const Expression* skip_selectors(const Expression& expression);

/// Returns the features of a variable or value of `type`.
FeatureSet get_type_features(const Type* type);

/// Returns the features that `node` has if it is written in its alternative syntax.
FeatureSet get_alternative_syntax_features(const Expression& node);
FeatureSet get_alternative_syntax_features(const Statement& node);

}  // namespace growcheck::programs
