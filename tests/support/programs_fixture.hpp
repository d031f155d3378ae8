// The fixture for check --programs on Debian's go and yaegi.
#pragma once

#include "props/conformance/programs/mutants.hpp"
#include "support/command_test.hpp"

namespace growcheck::test {

using KindNames = std::set<std::string>;

inline KindNames get_failure_kinds(const nlohmann::json& report) {
  KindNames kinds;
  for (const auto& failure : report.at("failures"))
    kinds.insert(failure.at("kind").get<std::string>());
  return kinds;
}

/// Excludes the features in which yaegi has too many bugs to reduce within the time of a test.
inline const std::string basic_features_only =
    " --exclude " + join(get_advanced_features().get_names(), ",") + ' ';

class Programs : public CommandTest {
 protected:
  void SetUp() override {
    for (const std::string tool : {"go", "yaegi"}) {
      if (sh("command -v " + tool).status != 0) GTEST_SKIP() << tool << " is not installed";
    }
  }

  static std::string check(const std::string& options) {
    return "growcheck check --go \"$(go version)\" --programs --cases 300 " + options;
  }

  /// yaegi starts faster than go. With its bugs excluded, it serves as a correct implementation.
  std::string format_script_command(const std::string& script,
                                    const std::string& options = "") const {
    sh.write("run.sh", script + "\nexec yaegi run \"$1\"");
    return check(
        options + basic_features_only +
        " --level spec --exclude operands-first,slice-as-element,nil-as-element -- sh run.sh");
  }
};

}  // namespace growcheck::test
