// The fixture for tests that need a Go toolchain and Z3.
#pragma once

#include "props/symbolic/explore.hpp"
#include "support/command_test.hpp"

namespace growcheck::test {

class NeedsGo : public CommandTest {
 protected:
  void SetUp() override {
    if (sh("command -v go").status != 0) GTEST_SKIP() << "there is no go in PATH";
    if (!can_prove()) GTEST_SKIP() << "this build has no Z3";
  }
};

}  // namespace growcheck::test
