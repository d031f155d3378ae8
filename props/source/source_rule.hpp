// Go source as a Rule, on which properties and traces can run.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "../property/rule.hpp"

namespace growcheck::source {

/// Returns the GOROOT or Go file at `path`, read for `goos`, as a rule based on `release`. The rule
/// supports symbolic execution only if `for_proofs`, which first runs a CompositionalProof. Throws
/// as `read_tree` does.
Rule create_source_rule(const std::filesystem::path& path, Target release, bool for_proofs = false,
                        const std::string& goos = {});

/// Calls `create_source_rule` on each of `paths`. Several rules are named after their files, or
/// after their paths if two files have one name. Throws std::invalid_argument for a repeated path.
std::vector<Rule> create_source_rules(const std::vector<std::string>& paths, Target release,
                                      bool for_proofs, const std::string& goos);

}  // namespace growcheck::source
