// Computes the size and pointer flag of a Go type from its source text.
#pragma once

#include <string_view>

#include <growcheck/model.hpp>

namespace growcheck {

/// Returns the layout on `arch` and `release` of `source`: a type, declarations of types and
/// constants, or declarations followed by a type. Throws std::invalid_argument on a syntax error,
/// an unknown name whose size is needed, nesting deeper than 100 levels, or a size that gc rejects.
Element parse_go_type(std::string_view source, Arch arch, Release release = newest_release);

}  // namespace growcheck
