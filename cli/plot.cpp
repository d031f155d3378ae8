// `growcheck plot`: growth factors or capacities, drawn by gnuplot.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <set>
#include <stdexcept>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/trace_options.hpp"
#include "props/util/system/output_file.hpp"
#include "props/util/system/process.hpp"
#include "props/util/target_names.hpp"
#include "props/util/text.hpp"

namespace growcheck::cli {
namespace {

/// Quotes `content` with every byte as an octal escape, so that gnuplot interprets no quote,
/// backquote or macro in it.
std::string quote_for_gnuplot(std::string_view content) {
  std::string out = "\"";
  for (const char character : content) {
    const auto byte = static_cast<unsigned char>(character);
    out += str_cat('\\', std::oct, std::setfill('0'), std::setw(3), int{byte});
  }
  return out + '"';
}

/// Returns `title` as valid UTF-8, without the characters that XML forbids.
std::string sanitize_title(const std::string& title) {
  using nlohmann::json;
  std::string valid = json::parse(json(title).dump(-1, ' ', false, json::error_handler_t::replace));
  std::ranges::replace_if(
      valid, [](unsigned char c) { return c < ' '; }, ' ');
  for (const char* noncharacter : {"\uFFFE", "\uFFFF"})
    boost::replace_all(valid, noncharacter, "\uFFFD");
  return valid;
}

std::string escape_xml(std::string content) {
  boost::replace_all(content, "&", "&amp;");
  boost::replace_all(content, "<", "&lt;");
  boost::replace_all(content, ">", "&gt;");
  return content;
}

enum class Show { factor, capacity };
constexpr NameTable<Show, 2> show_names{{{Show::factor, "factor"}, {Show::capacity, "capacity"}}};
enum class PlotFormat { text, svg, png };
constexpr NameTable<PlotFormat, 3> plot_formats{
    {{PlotFormat::text, "text"}, {PlotFormat::svg, "svg"}, {PlotFormat::png, "png"}}};

struct PlotCommand final : Command {
  TraceOptions traced;
  Show show = Show::factor;
  std::optional<PlotFormat> format;
  std::optional<std::string> title;
  std::optional<std::string> output;

  void declare_options(Options& options) override {
    options.set_description("Plot the reallocations, with gnuplot",
                            "  growcheck plot --go 1.17 --go 1.18 --elem int --to 16384\n"
                            "  growcheck plot --elem string --show capacity --output strings.svg");
    traced.declare_options(options);
    options.add_enum("--show", show_names, show, "Default: factor");
    options.add_string("--title", "TEXT", title, "The title");
    options.add_string("--output,-o", "FILE", output, "Default: standard output");
    options.add_enum("--format", plot_formats, format, "Default: by the file's name, or text");
  }

  ExitStatus run() override;
};

PlotFormat select_format(const PlotCommand& command) {
  if (command.format || !command.output) return command.format.value_or(PlotFormat::text);
  const std::string extension =
      boost::to_lower_copy(std::filesystem::path(*command.output).extension().string()).erase(0, 1);
  if (const auto format = find_by_name(plot_formats, extension == "txt" ? "text" : extension))
    return *format;
  throw std::invalid_argument(
      "--output must end in .svg, .png or .txt, or --format must name the format");
}

constexpr NameTable<PlotFormat, 3> gnuplot_terminals{
    {{PlotFormat::text, "dumb size 100,30 nofeed"},
     {PlotFormat::svg, "svg size 900,480 font 'sans,14' background 'white'"},
     {PlotFormat::png, "pngcairo size 900,480 font 'sans,11'"}}};

/// Returns gnuplot data: the formula's growth factor for full slices, at logarithmically spaced
/// capacities up to `max_cap`.
std::string sample_formula_curve(const Rule& rule, std::int64_t max_cap, std::int64_t add,
                                 std::int64_t size) {
  constexpr int samples = 400;
  std::set<std::int64_t> caps;
  // Formulas change at powers of two.
  for (std::int64_t power = 1; power <= max_cap / 2; power *= 2)
    caps.insert({2 * power - 1, 2 * power});
  for (int i = 0; i <= samples; ++i)
    caps.insert(std::llround(std::pow(static_cast<double>(max_cap), 1.0 * i / samples)));
  std::string data;
  for (const std::int64_t cap : caps) {
    if (cap < add || cap > max_cap || cap > rule.rules.get_max_int() - add) continue;
    try {
      const Reallocation unrounded{
          .old_cap = cap,
          .cap = rule.compute_formula(cap, cap, cap + add, static_cast<std::uint64_t>(size)).want};
      data += str_cat(cap, ' ', unrounded.get_factor(), '\n');
    } catch (const Undefined&) {
      data += '\n';  // A gap in the line.
    }
  }
  return data;
}

std::string make_title(const PlotCommand& command) {
  const TraceOptions& options = command.traced;
  const std::string element = options.slice.elem
                                  ? "[]" + *options.slice.elem
                                  : str_cat(options.slice.size.value(), "-byte elements");
  const std::string step = options.add == 1 ? "one element" : str_cat(options.add, " elements");
  return sanitize_title(
      command.title.value_or(str_cat("Appending ", step, " at a time: ", element)));
}

std::string make_script(const PlotCommand& command, const std::string& plot_title,
                        const std::vector<LabelledTrace>& traces) {
  std::vector<std::string> plots;
  std::string data;
  const auto add_series = [&](const std::string& style, const std::string& title,
                              const std::string& points) {
    if (points.empty()) return;
    plots.push_back(str_cat("'-' with ", style, " title ", quote_for_gnuplot(title)));
    data += points + "e\n";
  };
  int colour = 0;
  for (const LabelledTrace& traced : traces) {
    const Trace& t = traced.trace;
    if (t.reallocations.empty()) {
      throw std::invalid_argument("there is nothing to plot: the slice never allocates on " +
                                  traced.format_label());
    }
    const std::string name = traced.format_label();
    const std::string line = str_cat(" linetype ", ++colour, " linewidth 2");
    std::string points;
    for (const Reallocation& r : t.reallocations) {
      if (command.show == Show::capacity) {
        points += str_cat(r.len, ' ', r.cap, '\n');
      } else if (r.old_cap > 0) {
        points += str_cat(r.old_cap, ' ', r.get_factor(), '\n');
      }
    }
    if (command.show == Show::capacity) {
      add_series("steps" + line, name, points + str_cat(t.len, ' ', t.cap, '\n'));
    } else {
      add_series("lines" + line, name + ", formula",
                 sample_formula_curve(traced.rule, t.len, command.traced.add,
                                      command.traced.slice.get_element(traced.rule.target).size));
      add_series(
          str_cat("points linetype ", colour, " pointtype ", 2 + 2 * colour, " pointsize 1.3"),
          name + ", after rounding", points);
    }
  }

  return str_cat(
      "set encoding utf8\nset format xy '%.10g'\nset terminal ",
      get_name(gnuplot_terminals, select_format(command)), " noenhanced\nset title ",
      quote_for_gnuplot(plot_title), '\n',
      command.show == Show::capacity
          ? "set xlabel 'length'\nset ylabel 'capacity'\nset key left top Left reverse\n"
          : "set xlabel 'old capacity'\nset ylabel 'factor'\nset logscale x 2\nset yrange [1:*]\n"
            "set offsets 0, 0, 0.1, 0\nset key left bottom Left reverse\n",
      "plot ", join(plots, ", "), '\n', data);
}

std::string run_gnuplot(const std::string& commands) {
  std::optional<Process> gnuplot;
  try {
    gnuplot.emplace(std::vector<std::string>{"gnuplot", "--default-settings"});
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        str_cat(error.what(), "; plots need it (on Debian and Ubuntu, gnuplot-nox)"));
  }
  gnuplot->queue_input(commands);
  std::string image = gnuplot->read_all_output(std::chrono::minutes(2));
  if (!gnuplot->get_termination().is_success())
    throw std::runtime_error("gnuplot failed: " + gnuplot->get_log().get_excerpt());
  return image;
}

ExitStatus PlotCommand::run() {
  const std::vector<LabelledTrace> traces = traced.compute_traces(true);
  // gnuplot does not escape `]]>` or `&#x` in SVG, so there the title replaces a placeholder.
  const bool is_svg = select_format(*this) == PlotFormat::svg;
  const std::string placeholder = "GROWCHECK_TITLE";
  std::string image =
      run_gnuplot(make_script(*this, is_svg ? placeholder : make_title(*this), traces));
  if (is_svg) boost::replace_all(image, placeholder, escape_xml(make_title(*this)));
  if (!output) {
    std::cout << image;
    return as_expected;
  }
  OutputFile file(*output);
  file.get_stream() << image;
  file.commit();
  return as_expected;
}

}  // namespace

std::unique_ptr<Command> make_plot_command() { return std::make_unique<PlotCommand>(); }

}  // namespace growcheck::cli
