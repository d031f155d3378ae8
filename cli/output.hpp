// Writes JSON and check reports to the standard streams.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "props/conformance/checks/check_report.hpp"

namespace growcheck::cli {

/// Writes `json` and a newline to standard output, on one line if `indent` is -1.
void print_json(const Json& json, int indent = 2);

/// Prints `report` as JSON if `as_json` is set, else `report_text`, and returns the exit status.
/// The text of an inconclusive check goes to standard error, in both formats.
ExitStatus print_report(const CheckReport& report, const std::string& report_text, bool as_json);

}  // namespace growcheck::cli
