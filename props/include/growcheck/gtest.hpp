// One-line GoogleTest assertions. Including this needs GoogleTest; the library itself does not.
#pragma once

#include <algorithm>
#include <iostream>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <growcheck/detail/conformance/capacity/check.hpp>
#include <growcheck/detail/conformance/operations/library_check.hpp>
#include <growcheck/detail/engines/verify.hpp>
#include <growcheck/detail/property/property.hpp>
#include <growcheck/detail/util/target_names.hpp>

namespace growcheck {

/// Returns whether the capacities of `implementation` match `target` at `level` on the test cases
/// of `plan`, with the report as its message. Throws std::invalid_argument if `plan` has no test
/// case. Example: `EXPECT_TRUE(growcheck::conforms({growcheck::go1(18)}, my_append));`
template <class F>
testing::AssertionResult conforms(Target target, F implementation, const Plan& plan = {},
                                  Level level = Level::exact) {
  const Report report = check(target, std::move(implementation), plan, level);
  return testing::AssertionResult(report.verdict == Conformance::conforms) << to_string(report);
}

/// Returns whether the slice class of `Traits` behaves like `target` on the programs that `options`
/// selects, with the report as its message. An exception from the class counts as a panic.
/// Example: `EXPECT_TRUE(growcheck::check_slice_operations<MyTraits>({growcheck::go1(22)}));`
template <class Traits>
testing::AssertionResult check_slice_operations(Target target,
                                                const OperationOptions& options = {}) {
  const operations::LibraryReport report = operations::check_traits<Traits>(target, options);
  return testing::AssertionResult(report.verdict == Conformance::conforms) << report.text;
}

/// Samples `property` on `targets` (default: every release on amd64 and 386), and proves it if the
/// library has Z3. Prints the table, and fails the current test unless every verdict is as
/// expected.
inline void expect_property(const Property& property, std::vector<Target> targets = {}) {
  if (targets.empty()) {
    for (const Arch arch : {Arch::amd64, Arch::x86}) {
      for (const Release release : get_releases(arch)) targets.push_back({release, arch});
    }
  }
  Settings settings = read_settings_from_environment();
  settings.prove = can_prove();
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::vector<Cell> cells = verify({&property}, targets, settings);
  std::cout << format_tables(cells);
  const auto unexpected = std::ranges::find(cells, false, &Cell::is_as_expected);
  ASSERT_TRUE(unexpected == cells.end())
      << format_cell_report(*unexpected) << "  replay: GROWCHECK_SEED=" << settings.seed
      << " GROWCHECK_CASES=" << settings.cases << " '" << testing::internal::GetArgvs().at(0)
      << "' --gtest_filter=" << test.test_suite_name() << '.' << test.name();
  if (property.holds.is_provable && !settings.prove) {
    GTEST_SKIP() << "sampled, but not proved: growcheck was built without Z3";
  }
}

/// `GROWCHECK_PROPERTY(Suite, Name, property)`, on every release for amd64 and 386. A list of
/// targets may follow the property.
#define GROWCHECK_PROPERTY(suite, name, ...) \
  TEST(suite, name) { ::growcheck::expect_property(__VA_ARGS__); }

}  // namespace growcheck
