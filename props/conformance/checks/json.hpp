// JSON output. Counts are numbers; inputs and capacities are strings, because they can exceed 2^53.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <growcheck/model.hpp>

namespace growcheck {

using Json = nlohmann::ordered_json;

/// Returns `text` as a JSON string, or null if it is empty.
Json build_nullable_json(const std::string& text);

/// Returns an object with the fields `go`, `arch`, `size`, `ptrs`, `len`, `cap` and `add`.
Json build_input_json(Target target, const Question& input);

/// Returns an object with the fields `arch`, `word_bits` and `go`, which lists `releases`.
Json build_releases_json(Arch arch, const std::vector<Release>& releases);

/// Serializes `json`, on one line if `indent` is -1. Invalid UTF-8 is replaced with U+FFFD.
std::string serialize_json(const Json& json, int indent = 2);

}  // namespace growcheck
