#include "cli/source_proofs.hpp"

#include <iostream>

#include "props/conformance/checks/source_check.hpp"
#include "props/source/reader.hpp"

namespace growcheck::cli {
namespace {

ExitStatus print_source_report(const SourceReport& result, bool json) {
  std::cout << (json ? serialize_json(result.json) + '\n' : result.text);
  if (result.report.get_verdict() == Conformance::broken) {
    std::cerr << "inconclusive: " << result.report.find_problem().value() << '\n';
  }
  return static_cast<ExitStatus>(result.report.get_exit_status());
}

}  // namespace

ExitStatus check_source(const std::string& path, Target release, const Arguments& release_names,
                        bool json) {
  const source::Source source(path, release.arch, source::parse_goos(release_names));
  return print_source_report(check_source_equivalence(source, release), json);
}

ExitStatus identify_source(const std::string& path, Arch arch, bool json) {
  return print_source_report(identify_source_release({path, arch}, arch), json);
}

}  // namespace growcheck::cli
