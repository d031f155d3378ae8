#include "cli/implementation_options.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>
#include <tuple>

namespace growcheck::cli {

void ImplementationOptions::declare_options(Options& options, bool checks_behaviour) {
  PlanOptions::declare_options(
      options,
      {.max_bytes = "The size limit of an array (default: 1 MiB, with probes up to 64 MiB; 128 KiB "
                    "with --programs)",
       .overflow = "Require results for overflow inputs",
       .cases = checks_behaviour ? "Random test cases (default 10000), or with --programs and "
                                   "--operations, programs (6000)"
                                 : "Random test cases (default 10000; 500 with --programs)"},
      checks_behaviour ? &excluded_features : nullptr);
  options.add_flag("--programs", programs,
                   "The command runs Go files. A file's path replaces {}, or is the last argument");
  if (checks_behaviour)
    options.add_flag("--operations", operations,
                     "The command is an adapter of a slice library, for the operation protocol");
  options.add_string("--source", "PATH", source,
                     "A GOROOT, or a Go file with a nextslicecap: prove the result for all inputs");
  options.add_duration("--timeout", timeout, "The maximum wait for one result (default 30)");
  options.add_flag("--json", json, "Print JSON");
  options.add_string("--file", "FILE", file,
                     "Read the results from a vector file; - is standard input");
  options.set_exclusive("--programs", {"--file"});
  options.set_exclusive("--source", {"--programs", "--file", "--max-bytes", "--exclude", "--seed",
                                     "--cases", "--timeout"});
  if (checks_behaviour)
    options.set_exclusive("--operations",
                          {"--programs", "--file", "--source", "--max-bytes", "--overflow"});
  options.bind_subject(command);
}

void ImplementationOptions::validate_options() const {
  if ((file || source) != command.empty()) {
    throw std::invalid_argument(
        "give either a command after `--`, or --file FILE, or --source PATH");
  }
  if (programs && !plan.max_bytes) {
    throw std::invalid_argument(
        "programs allocate their arrays, so --max-bytes cannot be unlimited");
  }
  for (const std::string& name : excluded_features.get_names()) {
    if (!has_campaign() && !find_by_name(kind_names, name)) {
      throw std::invalid_argument(
          str_cat("--exclude takes ", name, " only with --programs or --operations"));
    }
  }
  const auto get_sampling_options = [&](const Plan& sampling) {
    return std::tuple(programs ? std::nullopt : sampling.max_bytes, sampling.seed, sampling.cases);
  };
  if ((file || against) && get_sampling_options(plan) != get_sampling_options(PlanOptions().plan)) {
    std::cerr << "note: the file holds the test cases, so --max-bytes, --seed and --cases have no "
                 "effect\n";
  }
}

void ImplementationOptions::require_overflow_results(const Coverage& coverage) const {
  if (plan.overflow && !has_kind(plan.excluded, Kind::overflow) &&
      coverage.bounds.overflow == OverflowCoverage::none) {
    throw std::invalid_argument(
        "the file has no result of the kind overflow: write it again with --overflow");
  }
}

void read_vector_file(const std::string& path, const TargetOverrides& flags,
                      const std::function<void(VectorReader&)>& callback) {
  if (path != "-" && std::filesystem::is_directory(path))
    throw std::runtime_error(path + " is a directory, and cannot be read");
  std::ifstream file;
  if (path != "-") file.open(path, std::ios::binary);
  if (!file) throw std::system_error(errno, std::generic_category(), path);
  try {
    VectorReader reader(path == "-" ? std::cin : file, flags);
    callback(reader);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error((path == "-" ? "standard input" : path) + ": " + error.what());
  }
}

}  // namespace growcheck::cli
