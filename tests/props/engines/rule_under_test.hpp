#pragma once

#include <growcheck/props.hpp>

namespace growcheck::test {

inline const Rule rule_of_go1_18{{go1(18)}};

}  // namespace growcheck::test
