// The only file that includes CLI11.
#include "cli/options.hpp"

#include <algorithm>
#include <list>

#include <CLI/CLI.hpp>

#include "cli/command.hpp"

namespace growcheck::cli {

void Options::set_description(const std::string& description, const std::string& examples) {
  app_.description(description)->footer("Examples:\n" + examples);
}

void Options::add_flag(const std::string& name, bool& destination, const std::string& help) {
  app_.add_flag_callback(
      name, [&destination] { destination = true; }, help);
}

void Options::add_value(const std::string& name, const std::string& type, const std::string& help,
                        const std::function<void(const std::string&)>& callback) {
  app_.add_option_function<std::string>(name, callback, help)->type_name(type);
}

void Options::add_string(const std::string& name, const std::string& type,
                         std::optional<std::string>& destination, const std::string& help) {
  add_value(name, type, help, [name, type, &destination](const std::string& argument) {
    // CLI11 consumes any next argument, so `--save --json` would name a file.
    if (argument.starts_with("--") && type != "TEXT") {
      throw std::invalid_argument(str_cat(name, " takes a ", type, ", not the option ", argument));
    }
    destination = argument;
  });
}

void Options::add_list(const std::string& name, const std::string& type, Arguments& destination,
                       const std::string& help) {
  app_.add_option(name, destination, help)
      ->type_name(type)
      ->allow_extra_args(!name.starts_with('-'));
}

void Options::add_duration(const std::string& name, std::chrono::milliseconds& destination,
                           const std::string& help) {
  add_value(name, "SECONDS", help, [name, &destination](const std::string& argument) {
    double count = 0;
    const bool valid =
        CLI::detail::lexical_cast(argument, count) && 0.001 <= count && count <= 86400;
    if (!valid) {
      throw std::invalid_argument(
          str_cat(name, " takes a number from 0.001 to 86400, not ", quote_excerpt(argument)));
    }
    destination =
        std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(count));
  });
}

void Options::add_choice(const std::string& name, const Arguments& choices, const std::string& help,
                         bool allows_multiple,
                         const std::function<void(const std::string&)>& callback) {
  const auto remove_hyphens = [](std::string argument) {
    std::erase(argument, '-');
    return argument;
  };
  app_.add_option(name)
      ->description(help)
      ->type_name(allows_multiple ? "KIND,..." : join(choices, "|"))
      ->each(callback)
      ->transform(CLI::IsMember(choices, CLI::ignore_case, CLI::ignore_space,
                                CLI::ignore_underscore, remove_hyphens)
                      .description(""))
      ->delimiter(allows_multiple ? ',' : '\0')
      ->allow_extra_args(allows_multiple)
      ->multi_option_policy(allows_multiple ? CLI::MultiOptionPolicy::TakeAll
                                            : CLI::MultiOptionPolicy::Throw);
}

void Options::set_exclusive(const std::string& name, const Arguments& others) {
  for (const std::string& other : others) app_.get_option(name)->excludes(other);
}

/// Omits exclusions and repetition from the help, since each option's description states them.
struct HelpFormatter final : CLI::Formatter {
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_size() == 0 ? "" : ' ' + option->get_type_name();
  }
};

ExitStatus dispatch_command(Arguments arguments) {
  CLI::App app("Verifies how Go grows slices, and tests other implementations of append.",
               "growcheck");
  app.set_version_flag("--version", "growcheck " GROWCHECK_VERSION);
  app.formatter(std::make_shared<HelpFormatter>());
  app.require_subcommand(0, 1);
  app.footer(
      "Examples:\n"
      "  # Learn what is true of slice growth.\n"
      "  growcheck verify\n"
      "  growcheck cap --go 1.22 --elem string --len 32 --explain\n"
      "  # Review a new growth formula.\n"
      "  growcheck verify --prove --source proposal.go\n"
      "  # Test an implementation of append.\n"
      "  growcheck check --go 1.19 --level spec --programs -- yaegi run\n"
      "  growcheck check --go 1.22 -- ./adapter\n\n"
      "`growcheck COMMAND --help` has the options. Exit status: 0 as expected, 1 a mismatch or an\n"
      "unexpected verdict, 2 a usage error or unreadable input, 3 inconclusive.");

  std::list<std::unique_ptr<Command>> commands;
  Command* selected = nullptr;
  Arguments* subject_command = nullptr;
  for (const auto& [name, make] : list_commands()) {
    Options options(*app.add_subcommand(name));
    commands.emplace_back(make())->declare_options(options);
    if (arguments.empty() || arguments.front() != name) continue;
    selected = commands.back().get();
    subject_command = options.get_subject();
  }

  if (const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
      subject_command != nullptr && dashes != arguments.end()) {
    subject_command->assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  std::reverse(arguments.begin(), arguments.end());  // CLI11 expects reverse order.
  try {
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return as_expected;
  } catch (const CLI::ExtrasError&) {
    throw std::invalid_argument(str_cat("unexpected arguments: ", join(app.remaining(true), " "),
                                        subject_command != nullptr && subject_command->empty()
                                            ? "; a command to test goes after `--`"
                                            : "",
                                        " (see --help)"));
  } catch (const CLI::ParseError& error) {
    throw std::invalid_argument(str_cat(error.what(), " (see --help)"));
  }
  if (selected == nullptr) throw std::invalid_argument("name a command\n\n" + app.help());
  return selected->run();
}

}  // namespace growcheck::cli
