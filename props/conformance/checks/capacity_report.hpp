// Converts the report of a capacity check to the report that all checks share.
#pragma once

#include "../capacity/identify.hpp"
#include "check_report.hpp"

namespace growcheck {

/// Returns the name of `level` as a JSON string, or null.
Json build_level_json(std::optional<Level> level);

/// Returns the JSON output of `identify`.
Json build_identity_json(const Identity& identity);

/// Returns `problem`, followed by the --exclude option that removes it if `coverage` has one.
std::string add_exclusion_advice(const std::string& problem, const Coverage& coverage);

/// Returns the counts, failure and problem of `report`, with its other fields in `details`.
CheckReport make_check_report(const Report& report);

}  // namespace growcheck
