// Aligns text in columns.
#pragma once

#include <string>
#include <vector>

namespace growcheck {

using Rows = std::vector<std::vector<std::string>>;

/// Returns one line for each of `rows`, with the cells padded to the width of their column.
std::string format_columns(const Rows& rows, bool right_aligned = false);

}  // namespace growcheck
