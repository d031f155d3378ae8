// check --source and identify --source.
#pragma once

#include <string>

#include <growcheck/model/target.hpp>

#include "cli/command.hpp"

namespace growcheck::cli {

/// Both functions print the report on `path`, as JSON if `json`, and return the exit status.
/// They throw std::runtime_error if the source cannot be read.
ExitStatus check_source(const std::string& path, Target release, const Arguments& release_names,
                        bool json);
ExitStatus identify_source(const std::string& path, Arch arch, bool json);

}  // namespace growcheck::cli
