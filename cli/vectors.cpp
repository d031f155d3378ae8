// `growcheck vectors`: writes test vectors as CSV, JSON or a Go program.
#include <iostream>
#include <stdexcept>

#include "cli/command.hpp"
#include "cli/plan_options.hpp"
#include "cli/target_options.hpp"
#include "props/conformance/formats/go_program.hpp"

namespace growcheck::cli {
namespace {

enum class VectorFormat { csv, json, go };
constexpr NameTable<VectorFormat, 3> vector_formats{
    {{VectorFormat::csv, "csv"}, {VectorFormat::json, "json"}, {VectorFormat::go, "go"}}};

struct VectorsCommand final : Command {
  TargetOptions targets;
  PlanOptions plan_options;
  std::optional<VectorFormat> format;
  bool questions_only = false;
  bool json = false;

  void declare_options(Options& options) override {
    options.set_description("Write test vectors: appends with Go's results",
                            "  growcheck vectors --go 1.22 --max-bytes unlimited > vectors.csv\n"
                            "  growcheck vectors --go 1.22 --format go > vectors.go");
    targets.declare_options(options, "required");
    options.add_enum("--format", vector_formats, format,
                     "Default: csv. go is a program that prints its own results");
    options.add_flag("--questions", questions_only, "Omit the results");
    plan_options.declare_options(
        options, {.max_bytes = "The largest array (default 1048576)",
                  .overflow = "Include inputs on which Go panics before it allocates",
                  .cases = "Random test cases (default 10000)"});
    options.add_flag("--brief", plan_options.plan.brief,
                     "Fewer test cases, on 25 element types, for a slow compiler");
    options.add_flag("--json", json, "Print JSON");
  }

  ExitStatus run() override {
    if (json && format && format != VectorFormat::json) {
      throw std::invalid_argument(str_cat("--json and --format ", get_name(vector_formats, *format),
                                          " exclude each other"));
    }
    if (questions_only && format == VectorFormat::go) {
      throw std::invalid_argument(
          "--questions and --format go exclude each other: the program computes its results");
    }
    if (format == VectorFormat::go) {
      write_go_program(targets.get_single_target(), plan_options.plan, std::cout);
    } else if (json || format == VectorFormat::json) {
      write_json_vectors(targets.get_single_target(), plan_options.plan, !questions_only,
                         std::cout);
    } else {
      write_vectors(targets.get_single_target(), plan_options.plan, !questions_only, std::cout);
    }
    return as_expected;
  }
};

}  // namespace

std::unique_ptr<Command> make_vectors_command() { return std::make_unique<VectorsCommand>(); }

}  // namespace growcheck::cli
