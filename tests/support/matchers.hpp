// GoogleTest printers and assertion helpers.
#pragma once

#include <exception>
#include <ostream>
#include <string>

#include <gtest/gtest.h>

#include "props/conformance/capacity/results.hpp"
#include "props/util/target_names.hpp"

namespace growcheck {

inline void PrintTo(const Question& question, std::ostream* out) { *out << to_string(question); }
inline void PrintTo(Target target, std::ostream* out) { *out << to_string(target); }
inline void PrintTo(const Answer& answer, std::ostream* out) {
  *out << to_string(ActualResult{answer});
}

namespace test {

inline testing::AssertionResult contains(const std::string& whole, std::string_view part) {
  return testing::AssertionResult(whole.find(part) != std::string::npos)
         << "looking for \"" << part << "\" in:\n"
         << whole.substr(0, 4000);
}

/// Calls `action` and returns the message of its exception.
std::string get_error_message(const auto& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace test
}  // namespace growcheck
