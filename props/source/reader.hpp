// Runs the Go program in reader/, which translates Go source into a syntax tree.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <growcheck/model/target.hpp>

#include "tree.hpp"

namespace growcheck::source {

/// Translates the GOROOT or Go file at `path` for `arch`, using the `go` in PATH. An empty `goos`
/// selects the go command's GOOS setting, or else linux. Throws std::runtime_error if the reader
/// cannot run, or if the source is outside the supported subset.
Node read_tree(const std::filesystem::path& path, Arch arch, const std::string& goos = {});

/// Returns the GOOS that the outputs of `go version` among `release_names` contain, or "".
/// Throws std::invalid_argument if `release_names` contain two different GOOS values.
std::string parse_goos(const std::vector<std::string>& release_names);

}  // namespace growcheck::source
