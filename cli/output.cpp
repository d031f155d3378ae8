#include "cli/output.hpp"

#include <iostream>

namespace growcheck::cli {

void print_json(const Json& json, int indent) { std::cout << serialize_json(json, indent) << '\n'; }

ExitStatus print_report(const CheckReport& report, const std::string& report_text, bool as_json) {
  if (as_json) print_json(build_report_json(report));
  if (report.get_verdict() == Conformance::broken) {
    std::cerr << report_text;
  } else if (!as_json) {
    std::cout << report_text;
  }
  return static_cast<ExitStatus>(report.get_exit_status());
}

}  // namespace growcheck::cli
