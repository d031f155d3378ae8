#include "go_file.hpp"

#include <algorithm>
#include <utility>

#include "../../util/text.hpp"

namespace growcheck::programs {

void GoDeclarations::add(std::string_view declaration) {
  if (declaration.empty() || !present_.emplace(declaration).second) return;
  ordered_.emplace_back(declaration);
  line_count_ += 2 + static_cast<std::size_t>(std::ranges::count(declaration, '\n'));
}

std::string GoDeclarations::emit_source() const {
  std::string source;
  for (const std::string& declaration : ordered_) source.append("\n").append(declaration) += '\n';
  return source;
}

std::string emit_main(std::string_view prologue, std::vector<std::string> statements) {
  constexpr std::size_t max_statement_count = 100;
  std::string source;
  for (int part_count = 0; statements.size() > max_statement_count;) {
    std::vector<std::string> calls;
    for (std::size_t i = 0; i < statements.size(); ++i) {
      if (i % max_statement_count == 0) {
        calls.push_back(str_cat("framePart", ++part_count, "()"));
        source += str_cat(i == 0 ? "" : "}\n", "\nfunc ", calls.back(), " {\n");
      }
      source += '\t' + statements[i] + '\n';
    }
    source += "}\n";
    statements = std::move(calls);
  }
  return str_cat(source, "\nfunc main() {\n\t", prologue, "\n\t", join(statements, "\n\t"),
                 "\n}\n");
}

}  // namespace growcheck::programs
