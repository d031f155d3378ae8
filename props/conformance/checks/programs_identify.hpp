// `identify --programs`.
#pragma once

#include "../capacity/identify.hpp"
#include "../runners/go_runner.hpp"

namespace growcheck {

/// Returns the targets that match both forms of the call on `go`, with `random_case_count` random
/// inputs. If the forms differ, none matches. May throw InfrastructureError.
Identity identify_programs(GoProcessRunner& go, const Plan& plan, std::uint64_t random_case_count);

}  // namespace growcheck
