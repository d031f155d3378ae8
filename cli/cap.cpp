// `growcheck cap`: the capacity after one append.
#include <iostream>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/slice_options.hpp"
#include "cli/target_options.hpp"
#include "props/conformance/capacity/explain.hpp"
#include "props/util/target_names.hpp"
#include "props/util/text.hpp"

namespace growcheck::cli {
namespace {

std::string format_result(Target target, Escape escape, const Question& question) {
  if (const auto cap = get_stack_buffer_cap(target, escape, question)) return std::to_string(*cap);
  const Rules rules = rules_of(target);
  return format_response(rules, append(rules, question));
}

Rows explain_steps(Target target, Escape escape, const Question& question) {
  Rows rows = explain_append(rules_of(target), question);
  const auto cap = get_stack_buffer_cap(target, escape, question);
  if (!cap) {
    const bool has_buffers = rules_of(target).buffers != Buffers::none;
    if (escape == Escape::local && has_buffers && question.len + question.add > question.cap) {
      rows.push_back(
          {"stack buffer", str_cat("unused: it takes only an empty slice that grows to at most ",
                                   stack_buffer_bytes, " bytes")});
    }
    return rows;
  }
  rows.resize(1);
  rows.push_back({"stack buffer", str_cat("that fits the compiler's buffer of ", stack_buffer_bytes,
                                          " bytes, so nothing is allocated")});
  rows.push_back(
      {"capacity",
       escape == Escape::local
           ? str_cat("a local slice gets the whole buffer: ", stack_buffer_bytes, " / ",
                     question.size, " = ", *cap)
           : str_cat("a returned slice gets its length, rounded to a size class: ", *cap)});
  rows.push_back({"unless", str_cat(escape == Escape::local
                                        ? "the variable has used its buffer before"
                                        : "it is the function's only append and in no loop",
                                    "; it is append(s, t...); or the build has -race or -N")});
  return rows;
}

void print_stack_buffer_note(Target target, const Question& question) {
  const std::string on_heap = format_result(target, Escape::heap, question);
  std::vector<std::string> others;
  for (const auto& [escape, name] :
       {std::pair(Escape::local, "local"), std::pair(Escape::returned, "returned")}) {
    if (const std::string other = format_result(target, escape, question); other != on_heap) {
      others.push_back(str_cat(other, " with --escape ", name));
    }
  }
  if (others.empty()) return;
  std::cerr << "note: that is the result of " << to_string(target)
            << " on the heap; its stack buffer gives " << join(others, " and ") << '\n';
}

struct CapCommand final : Command {
  TargetOptions targets;
  SliceOptions slice;
  std::int64_t len = 0;
  std::optional<std::int64_t> cap;
  std::int64_t add = 1;
  bool show_steps = false;
  bool json = false;

  void declare_options(Options& options) override {
    options.set_description(
        "Print the capacity after one append",
        "  growcheck cap --go 1.17 --elem int --len 1024\n"
        "  growcheck cap --go 1.22 --elem string --len 32 --explain\n"
        "  growcheck cap --arch 386 --size 12 --pointers --len 3 --cap 4 --add 20");
    targets.declare_options(options, "default: the newest");
    slice.declare_options(options);
    options.add_integer<std::int64_t>("--len", len, "The length before (default 0)");
    options.add_integer<std::int64_t>("--cap", cap, "The capacity before (default: --len)");
    options.add_integer<std::int64_t>("--add", add, "How many elements are appended (default 1)");
    options.add_flag("--explain", show_steps, "Show each step");
    options.add_flag("--json", json, "Print JSON");
  }

  Question make_question(Target target) const {
    const Element element = slice.get_element(target);
    return {element.size, element.pointers, len, cap.value_or(len), add};
  }

  std::string format_other_releases(Target target, Escape escape) const {
    const auto format_short_result = [&](Release release) {
      const Target other{release, target.arch};
      const std::string line = format_result(other, escape, make_question(other));
      return line.substr(0, line.find(' '));
    };
    std::string others;
    for (const std::vector<Release>& group :
         group_releases_by(get_releases(target.arch), format_short_result)) {
      const std::string other = format_short_result(group.front());
      if (other != format_short_result(target.release))
        others += str_cat("  ", other, " on ", format_release_ranges(group), '\n');
    }
    return others.empty()
               ? str_cat("Every modelled release gives the same on ", to_string(target.arch), ".\n")
               : "Other releases differ:\n" + others;
  }

  std::string format_other_word_size(Target target, Escape escape) const try {
    const Target other{target.release,
                       get_port(target.arch).word_bits == 64 ? Arch::x86 : Arch::amd64};
    const std::string other_result = format_result(other, escape, make_question(other));
    if (other_result == format_result(target, escape, make_question(target))) return "";
    return str_cat("On ", to_string(other.arch), ", ", to_string(other.release), " gives ",
                   other_result, ".\n");
  } catch (const std::invalid_argument&) {
    return "";  // The input is invalid for that word size.
  }

  ExitStatus run() override;
};

ExitStatus CapCommand::run() {
  const Target target = targets.get_single_target(newest_release);
  const Question question = make_question(target);
  const Escape escape = slice.escape.value_or(Escape::heap);
  const std::string result = format_result(target, escape, question);
  if (json) {
    Json fields = build_input_json(target, question);
    fields["result"] = result;
    if (show_steps) fields["explanation"] = format_columns(explain_steps(target, escape, question));
    print_json(fields, -1);
  } else if (show_steps) {
    std::cout << to_string(target) << ": " << describe_input(question) << "\n\n"
              << format_columns(explain_steps(target, escape, question)) << '\n'
              << format_other_releases(target, escape) << format_other_word_size(target, escape);
  } else {
    std::cout << result << '\n';
    if (targets.go.empty())
      std::cerr << "note: for " << to_string(target) << "; --go picks another release\n";
  }
  slice.warn_if_element_is_a_slice();
  if (!slice.escape) print_stack_buffer_note(target, question);
  return as_expected;
}

}  // namespace

std::unique_ptr<Command> make_cap_command() { return std::make_unique<CapCommand>(); }

}  // namespace growcheck::cli
