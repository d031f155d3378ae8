// The adapter protocol: the request `append SIZE PTRS LEN CAP ADD`, and its responses.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "../capacity/results.hpp"

namespace growcheck {

/// Parses an integer, `panic`, `skip` or `undefined`. Returns std::nullopt for any other `line`.
std::optional<ActualResult> parse_response(std::string_view line);

/// Appends to `out` the model's response to `line` and a newline: `error ...` if `line` is invalid.
void handle_request(const Rules& rules, std::string_view line, std::string& out);

}  // namespace growcheck
