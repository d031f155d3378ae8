// The report of every `check` command, with its verdict policy and its JSON form.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "../verdict.hpp"
#include "json.hpp"

namespace growcheck {

enum class CheckEvidence { sampled, proved };

/// A reduced failing test case.
struct CheckFailure {
  std::string kind;
  std::string program;  ///< The reproducer: a Go file, a list of operations or an adapter request.
  std::string expected;
  std::string actual;
  bool ran = true;  ///< False if the implementation rejected `program` without running it.
  Json details = Json::object();  ///< Additional fields of this failure's JSON object.
};

/// The observations of a check. The verdict is derived from them, and cannot be set.
struct CheckReport {
  CheckEvidence evidence = CheckEvidence::sampled;
  CaseCounts counts = {};
  std::uint64_t min_passed = 1;  ///< A pass needs this many passed cases, and always at least one.
  std::vector<CheckFailure> failures = {};
  /// Errors that prevent a pass, such as an abnormal termination or insufficient coverage.
  std::vector<std::string> problems = {};
  Json details = Json::object();  ///< The top-level JSON fields specific to this kind of check.

  /// Returns `differs` if a case ran and failed, else `broken` if `find_problem` returns a value,
  /// else `conforms`.
  Conformance get_verdict() const;

  /// Returns the first reason, other than a wrong result, why the check cannot pass: an entry of
  /// `problems`, a rejected program, a case that was not run, or too few passed cases.
  std::optional<std::string> find_problem() const;

  /// Returns 0 for `conforms`, 1 for `differs` and 3 for `broken`.
  int get_exit_status() const;
};

/// Returns `verdict`, `evidence`, `problem`, `counts` and `failures`, followed by the other fields
/// of `report.details`. An unfinished proof has the verdict `inconclusive` and null evidence.
Json build_report_json(const CheckReport& report);

}  // namespace growcheck
