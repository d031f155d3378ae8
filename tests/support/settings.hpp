// The seed and case count of the test suite.
#pragma once

#include "props/engines/verify.hpp"

namespace growcheck::test {

inline Settings get_settings() { return read_settings_from_environment(); }

}  // namespace growcheck::test
