#include "json.hpp"

#include "../../util/target_names.hpp"

namespace growcheck {

Json build_nullable_json(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json build_input_json(Target target, const Question& input) {
  return {{"go", format_version(target.release)}, {"arch", to_string(target.arch)},
          {"size", std::to_string(input.size)},   {"ptrs", input.pointers ? "1" : "0"},
          {"len", std::to_string(input.len)},     {"cap", std::to_string(input.cap)},
          {"add", std::to_string(input.add)}};
}

Json build_releases_json(Arch arch, const std::vector<Release>& releases) {
  Json versions = Json::array();
  for (const Release release : releases) versions.push_back(format_version(release));
  return {{"arch", to_string(arch)}, {"word_bits", get_port(arch).word_bits}, {"go", versions}};
}

std::string serialize_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace growcheck
