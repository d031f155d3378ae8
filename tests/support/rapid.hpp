// Runs RapidCheck with the suite's seed, for tests outside the catalogue.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "support/settings.hpp"

namespace growcheck::test {

/// Runs `testable` on `percent` percent of the configured case count. Fails unless all cases pass.
template <class Testable>
testing::AssertionResult check_property(int percent, const Testable& testable) {
  const Settings chosen = get_settings();
  const int cases = std::max(chosen.cases / 100 * percent, min_cases);
  rc::detail::TestListenerAdapter silent;
  const auto result = rc::detail::checkProperty(
      rc::detail::toProperty(testable), {}, {.seed = chosen.seed, .maxSuccess = cases}, silent, {});
  rc::detail::SuccessResult success;
  if (result.match(success) && success.numSuccess == cases) return testing::AssertionSuccess();
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  return testing::AssertionFailure()
         << message.str() << "\nReplay with GROWCHECK_SEED=" << chosen.seed;
}

}  // namespace growcheck::test
