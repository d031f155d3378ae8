// The big-integer oracle against which the model is verified.
#pragma once

#include <growcheck/reference/oracle.hpp>
