// Describes an append and the steps of its evaluation, for `cap --explain` and reports.
#pragma once

#include <string>

#include <growcheck/model.hpp>

#include "../../util/columns.hpp"

namespace growcheck {

/// Returns a phrase such as `add 1 to len 32, cap 32, with 16-byte elements that hold pointers`.
std::string describe_input(const Question& question);

/// Returns the name and description of each step that evaluates `question` under `rules`.
Rows explain_append(const Rules& rules, const Question& question);

/// Returns the row of a report that states `question` as a request and as a phrase.
std::vector<std::string> build_input_row(const Question& question);

/// Adds the steps of `question` on `target` to `rows`, labelled with the name of `target`.
void add_explanation_rows(Target target, const Question& question, Rows& rows);

}  // namespace growcheck
