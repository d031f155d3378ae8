// The fixture for tests that run the growcheck command.
#pragma once

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "support/matchers.hpp"
#include "support/shell.hpp"

namespace growcheck::test {

class CommandTest : public testing::Test {
 protected:
  /// Runs `command`, expects it to exit with `status`, and returns its standard output.
  std::string get_output(const std::string& command, int status = 0) const {
    const CommandResult exit = sh(command);
    EXPECT_EQ(exit.status, status) << command << '\n' << exit;
    return exit.out;
  }

  nlohmann::json get_json(const std::string& command, int status = 0) const {
    return nlohmann::json::parse(get_output(command, status));
  }

  /// Succeeds if `command` exits with `status`, with no output and `cause` on standard error.
  testing::AssertionResult fails_with(const std::string& command, int status,
                                      std::string_view cause) const {
    const CommandResult exit = sh(command);
    if (exit.status == status && exit.out.empty()) return contains(exit.err, cause);
    return testing::AssertionFailure() << command << '\n' << exit;
  }

  Shell sh;
};

}  // namespace growcheck::test
