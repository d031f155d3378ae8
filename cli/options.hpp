// Declares a subcommand's options. This wrapper keeps CLI11, which is slow to compile, in one file.
#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "props/util/name_table.hpp"
#include "props/util/text.hpp"

namespace CLI {
class App;
}

namespace growcheck::cli {

using Arguments = std::vector<std::string>;

/// Parses `argument` as a decimal from `min` to `max`, or throws std::invalid_argument naming
/// `option`. CLI11 would parse 010 as octal, and -1 as a large unsigned number.
template <class Number>
Number parse_integer_option(const std::string& option, const std::string& argument, Number min = 0,
                            Number max = std::numeric_limits<Number>::max()) {
  const auto value = parse_integer<Number>(argument);
  if (value && min <= *value && *value <= max) return *value;
  throw std::invalid_argument(str_cat(option, " takes an integer from ", min, " to ", max, ", not ",
                                      argument.starts_with('-') ? "the negative " : "",
                                      quote_excerpt(argument)));
}

/// Each `add_` function declares the option `name`, whose parsed value is stored in `destination`
/// or passed to `callback`. `type` is the value's placeholder in the help.
class Options {
 public:
  explicit Options(CLI::App& app) : app_(app) {}

  void set_description(const std::string& description, const std::string& examples);

  void add_flag(const std::string& name, bool& destination, const std::string& help);
  void add_value(const std::string& name, const std::string& type, const std::string& help,
                 const std::function<void(const std::string&)>& callback);
  void add_string(const std::string& name, const std::string& type,
                  std::optional<std::string>& destination, const std::string& help);
  /// Adds a repeatable option or, if `name` has no dashes, the positional arguments.
  void add_list(const std::string& name, const std::string& type, Arguments& destination,
                const std::string& help);
  void add_duration(const std::string& name, std::chrono::milliseconds& destination,
                    const std::string& help);

  template <class Number, class Destination>
  void add_integer(const std::string& name, Destination& destination, const std::string& help,
                   Number min = 0, Number max = std::numeric_limits<Number>::max()) {
    add_value(name, "N", help, [=, &destination](const std::string& argument) {
      destination = parse_integer_option(name, argument, min, max);
    });
  }

  /// Adds an option that accepts one of the names in the NameTable `table`.
  void add_enum(const std::string& name, const auto& table, auto& destination,
                const std::string& help) {
    Arguments choices;
    for (const auto& row : table) choices.emplace_back(row.second);
    add_choice(name, choices, help, false, [table, &destination](const std::string& choice) {
      for (const auto& row : table) {
        if (row.second == choice) destination = row.first;
      }
    });
  }
  /// Adds an option that accepts one of `choices`, or a list of them if `allows_multiple`.
  void add_choice(const std::string& name, const Arguments& choices, const std::string& help,
                  bool allows_multiple, const std::function<void(const std::string&)>& callback);

  /// Makes `name` mutually exclusive with each of `others`.
  void set_exclusive(const std::string& name, const Arguments& others);

  /// Stores the arguments after `--` in `destination`.
  void bind_subject(Arguments& destination) { subject_ = &destination; }
  Arguments* get_subject() const { return subject_; }

 private:
  CLI::App& app_;
  Arguments* subject_ = nullptr;
};

}  // namespace growcheck::cli
