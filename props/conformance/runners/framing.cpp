#include "framing.hpp"

#include <cctype>
#include <set>
#include <utility>

#include <boost/algorithm/string/replace.hpp>

#include "../../util/ascii.hpp"
#include "../../util/text.hpp"
#include "../programs/go_file.hpp"

namespace growcheck {
namespace {

constexpr std::string_view frame_marker = "@gc@";
constexpr std::string_view standalone_terminator = " @cg@";
constexpr std::size_t npos = std::string_view::npos;

// The Go code that writes frames. It uses no slice, so that a bug in append cannot damage the
// frames. gc's println makes two system calls per operand, so a frame is one operand. `run` does
// not test the result of recover, which is nil after a run-time panic in some interpreters.
constexpr std::string_view framing_source = R"(
var frameText string
var frameSum int
var frameIndex int
var frameCase int
var frameReturned bool
var frameNumbers [128]string

func frameFlush(kind string) {
	frameIndex++
	frameSum = (frameSum*31 + frameIndex%65521 + int(kind[0])) % 65521
	println("@gc@" + formatDecimal(frameIndex) + "." + formatDecimal(frameCase) + kind + frameText + "#" + formatDecimal(frameSum) + ";")
	frameText = ""
	frameSum = 1
}

func frameStart() {
	for i := 0; i < 128; i++ {
		frameNumbers[i] = formatDecimal(i)
	}
	frameSum = 1
	frameFlush("s")
}

//go:noinline
func printInt(n int) {
	if n >= 0 && n < 128 {
		frameText = frameText + frameNumbers[n] + ","
	} else {
		frameText = frameText + formatDecimal(n) + ","
	}
	frameSum = (frameSum*31 + n%65521) % 65521
	if len(frameText) > frameLimit {
		frameFlush("v")
	}
}

//go:noinline
func printField(n int) {
	if n >= 0 && n < 128 {
		frameText = frameText + frameNumbers[n] + ":"
	} else {
		frameText = frameText + formatDecimal(n) + ":"
	}
	frameSum = (frameSum*37 + n%65521) % 65521
	if len(frameText) > frameLimit {
		frameFlush("v")
	}
}

//go:noinline
func printBool(b bool) {
	if b {
		frameText = frameText + "T,"
		frameSum = (frameSum*41 + 1) % 65521
	} else {
		frameText = frameText + "F,"
		frameSum = frameSum * 41 % 65521
	}
	if len(frameText) > frameLimit {
		frameFlush("v")
	}
}

//go:noinline
func run(program func()) {
	frameCase++
	frameReturned = false
	defer func() {
		recover()
		if frameReturned {
			frameFlush("r")
		} else {
			frameFlush("p")
		}
	}()
	program()
	frameReturned = true
}
)";

constexpr std::int64_t checksum_modulus = 65521;

/// Updates `sum` as the Go print functions do. Returns nullopt if they cannot print `token`.
std::optional<std::int64_t> add_to_checksum(std::int64_t sum, std::string_view token,
                                            bool ends_line) {
  if (ends_line && (token == "T" || token == "F"))
    return (sum * 41 + (token == "T" ? 1 : 0)) % checksum_modulus;
  const auto number = parse_integer<std::int64_t>(token);
  // A leading zero would change the text but not the checksum.
  if (!number || token != std::to_string(*number)) return std::nullopt;
  return (sum * (ends_line ? 31 : 37) + *number % checksum_modulus) % checksum_modulus;
}

/// Returns the early return for `compile_only` mode. Its condition is not constant, so the code
/// after it is still compiled.
std::string_view emit_early_return(OutputMode mode) {
  return mode == OutputMode::compile_only ? "\n\tif frameIndex > 0 {\n\t\treturn\n\t}" : "";
}

/// Returns the index after the comment, literal, word or single character at `index`.
std::size_t skip_go_token(std::string_view source, std::size_t index) {
  const auto skip_past = [&](std::string_view end, std::size_t from) {
    const std::size_t found = source.find(end, from);
    return found == npos ? source.size() : found + end.size();
  };
  const auto is_word_character = [&](std::size_t i) {
    return std::isalnum(static_cast<unsigned char>(source[i])) != 0 || source[i] == '_';
  };
  const char first = source[index];
  if (source.substr(index).starts_with("//")) return skip_past("\n", index);
  if (source.substr(index).starts_with("/*")) return skip_past("*/", index + 2);
  if (first == '`') return skip_past("`", index + 1);
  std::size_t end = index + 1;
  if (first == '"' || first == '\'') {
    while (end < source.size() && source[end] != first) end += source[end] == '\\' ? 2U : 1U;
    return std::min(end + 1, source.size());
  }
  while (is_word_character(index) && end < source.size() && is_word_character(end)) ++end;
  return end;
}

/// Returns the index of the parenthesis that closes the one at `index`, or npos.
std::size_t find_closing_parenthesis(std::string_view source, std::size_t index) {
  for (int depth = 0; index < source.size(); index = skip_go_token(source, index)) {
    if (source[index] == '(') ++depth;
    if (source[index] == ')' && --depth == 0) return index;
  }
  return npos;
}

std::string frame_println_calls(std::string_view source) {
  std::string framed;
  for (std::size_t index = 0; index < source.size();) {
    const std::size_t end = skip_go_token(source, index);
    const std::size_t close =
        source.substr(index).starts_with("println(") ? find_closing_parenthesis(source, end) : npos;
    if (close == npos) {
      framed += source.substr(index, end - index);
      index = end;
      continue;
    }
    // A deferred call evaluates its operands early, so it has the index 0, which is not checked.
    const bool is_deferred = trim_blanks(framed).ends_with("defer");
    const std::string operands = frame_println_calls(source.substr(end + 1, close - end - 1));
    framed +=
        str_cat(R"(println("@gc@", "v", )", operands, trim_blanks(operands).empty() ? "" : ", ",
                is_deferred ? R"(0, "@cg@"))" : R"(frameIndex, "@cg@"); frameIndex++)");
    index = close + 1;
  }
  return framed;
}

}  // namespace

std::optional<std::size_t> GoFile::find_case(std::string_view diagnostic) const {
  constexpr std::string_view prefix = ".go:";
  const std::size_t position = diagnostic.find(prefix);
  if (position == npos) return std::nullopt;
  const std::string_view rest = diagnostic.substr(position + prefix.size());
  const auto line =
      parse_integer<std::size_t>(rest.substr(0, rest.find_first_not_of("0123456789")));
  const auto found = line ? std::ranges::lower_bound(last_lines, *line) : last_lines.end();
  if (found == last_lines.end()) return std::nullopt;
  return static_cast<std::size_t>(found - last_lines.begin());
}

GoFile emit_batch_file(std::span<const programs::GoTestCase> cases, OutputMode mode) {
  std::set<std::string> imports;
  for (const programs::GoTestCase& test_case : cases)
    imports.insert(test_case.imports.begin(), test_case.imports.end());
  GoFile file{"package main\n"};
  for (const std::string& path : imports) file.source += str_cat("\nimport \"", path, "\"\n");
  file.source += str_cat("\nconst frameLimit = ", mode == OutputMode::unbuffered ? 0 : 200, "\n\n",
                         programs::decimal_function, '\n', framing_source);
  programs::GoDeclarations declarations;
  std::vector<std::string> calls;
  const auto header_line_count = static_cast<std::size_t>(std::ranges::count(file.source, '\n'));
  for (const programs::GoTestCase& test_case : cases) {
    const auto add_suffix = [suffix = std::to_string(calls.size())](const std::string& code) {
      return boost::replace_all_copy(code, programs::suffix_placeholder, suffix);
    };
    for (const std::string& shared : test_case.shared_declarations) declarations.add(shared);
    declarations.add(add_suffix(test_case.declarations));
    file.last_lines.push_back(header_line_count + declarations.get_line_count());
    calls.push_back("run(" + add_suffix(test_case.entry_function) + ')');
  }
  file.source += declarations.emit_source();
  file.source +=
      programs::emit_main(str_cat("frameStart()", emit_early_return(mode)), std::move(calls));
  return file;
}

std::string emit_standalone_file(std::string_view source, OutputMode mode) {
  std::string framed = frame_println_calls(source);
  boost::replace_first(framed, "\nfunc main(", "\nfunc frameMain(");
  // The counter goes after the imports and before its first use. If it can fill a blank line, the
  // line numbers in a diagnostic stay those of `source`.
  const std::size_t index = std::min(
      {framed.find("\nfunc "), framed.find("\nvar "), framed.find("\n//go:"), framed.size()});
  framed.insert(index, index > 0 && framed[index - 1] == '\n' ? "var frameIndex int"
                                                              : "\nvar frameIndex int");
  return str_cat(framed, "\nfunc main() {\n\tprintln(\"@gc@ s 1 @cg@\")\n\tframeIndex = 2",
                 emit_early_return(mode),
                 "\n\tframeMain()\n\tprintln(\"@gc@\", \"r\", frameIndex, \"@cg@\")\n}\n");
}

struct FrameParser::Frame {
  enum class Kind : char { start = 's', values = 'v', returned = 'r', panicked = 'p' };
  struct Value {
    std::string_view token;
    bool ends_line = true;
  };

  Kind kind = Kind::start;
  std::int64_t index = 0;
  std::size_t case_number = 0;  ///< The 1-based case number, or 0 for the start frame.
  std::vector<Value> values = {};
};

std::optional<FrameParser::Frame> FrameParser::parse_batch_frame(std::string_view body) {
  const std::size_t dot = body.find('.');
  const std::size_t kind = body.find_first_of("svrp");
  const std::size_t hash = body.find('#');
  const std::size_t end = body.find(';');
  if (dot >= kind || kind >= hash || hash >= end || end == npos) return std::nullopt;
  const auto index = parse_integer<std::int64_t>(body.substr(0, dot));
  const auto case_number = parse_integer<std::size_t>(body.substr(dot + 1, kind - dot - 1));
  if (!index || *index < 1 || !case_number) return std::nullopt;

  Frame frame{static_cast<Frame::Kind>(body[kind]), *index, *case_number};
  std::int64_t sum = 1;
  for (std::size_t start = kind + 1; start < hash;) {
    const std::size_t separator = body.find_first_of(",:", start);
    if (separator > hash) return std::nullopt;
    Frame::Value value{body.substr(start, separator - start), body[separator] == ','};
    const auto next_sum = add_to_checksum(sum, value.token, value.ends_line);
    if (!next_sum) return std::nullopt;
    sum = *next_sum;
    if (value.token == "T") value.token = "true";
    if (value.token == "F") value.token = "false";
    frame.values.push_back(value);
    start = separator + 1;
  }
  sum = (sum * 31 + *index % checksum_modulus + body[kind]) % checksum_modulus;
  if (parse_integer<std::int64_t>(body.substr(hash + 1, end - hash - 1)) != sum)
    return std::nullopt;
  return frame;
}

std::optional<FrameParser::Frame> FrameParser::parse_standalone_frame(std::string_view body) {
  const std::size_t end = body.find(standalone_terminator);
  if (end == npos || end < 4 || body[2] != ' ' || std::string_view("svr").find(body[1]) == npos)
    return std::nullopt;
  const std::size_t last_space = body.rfind(' ', end - 1);
  const auto index = parse_integer<std::int64_t>(body.substr(last_space + 1, end - last_space - 1));
  if (!index) return std::nullopt;
  Frame frame{static_cast<Frame::Kind>(body[1]), *index, body[1] == 's' ? 0U : 1U};
  if (frame.kind == Frame::Kind::values)
    frame.values.push_back({trim_blanks(body.substr(2, last_space - 2))});
  return frame;
}

bool FrameParser::parse_bytes(std::string_view bytes) {
  lines_.append_bytes(bytes);
  bool has_frame = false;
  while (const auto line = lines_.read_line()) has_frame = parse_line(*line) || has_frame;
  return has_frame;
}

ParsedOutput FrameParser::finish_parsing() {
  // A proper prefix of the marker is a truncated frame, not a log line.
  if (!frame_marker.starts_with(lines_.get_partial_line())) parse_line(lines_.get_partial_line());
  end_partial_line();
  return std::move(output_);
}

bool FrameParser::parse_line(std::string_view line) {
  const auto contains = [&](std::string_view part) { return line.find(part) != npos; };
  // A quoted marker is in a diagnostic that shows the source.
  std::size_t marker = contains("\"@gc@\"") ? npos : line.find(frame_marker);
  if (marker == npos) output_.log.append_text(std::string(line) + '\n');
  output_.ends_with_fragment |= marker != npos || contains(standalone_terminator) ||
                                (contains("@") && contains("#") && line.ends_with(';'));
  bool has_frame = false;
  while (marker != npos) {
    const std::size_t start = marker + frame_marker.size();
    marker = line.find(frame_marker, start);
    const std::string_view body = line.substr(start, marker - start);
    if (const auto frame =
            body.starts_with(' ') ? parse_standalone_frame(body) : parse_batch_frame(body)) {
      apply_frame(*frame);
      has_frame = true;
    }
  }
  return has_frame;
}

void FrameParser::apply_frame(const Frame& frame) {
  const bool is_last = frame.kind == Frame::Kind::returned || frame.kind == Frame::Kind::panicked;
  unfinished_size_ = is_last ? 0 : unfinished_size_ + std::max<std::size_t>(frame.values.size(), 1);
  output_.log = {};
  output_.ends_with_fragment = false;
  const std::size_t expected_case = output_.has_started ? output_.finished_cases.size() + 1 : 0;
  const bool is_unnumbered = frame.index == 0 && frame.kind == Frame::Kind::values;
  if ((!is_unnumbered && frame.index != next_index_++) || frame.case_number != expected_case)
    output_.is_damaged = true;
  if (output_.is_damaged) return;

  output_.has_started = true;
  for (const Frame::Value& value : frame.values) {
    partial_line_ += value.token;
    if (value.ends_line) {
      output_.unfinished_lines.push_back(std::exchange(partial_line_, {}));
    } else {
      partial_line_ += ' ';
    }
  }
  if (!is_last) return;
  end_partial_line();
  output_.finished_cases.push_back(
      {std::exchange(output_.unfinished_lines, {}), frame.kind == Frame::Kind::returned
                                                        ? programs::Termination::returned
                                                        : programs::Termination::panicked});
}

void FrameParser::end_partial_line() {
  if (!partial_line_.empty()) output_.unfinished_lines.emplace_back(trim_blanks(partial_line_));
  partial_line_.clear();
}

}  // namespace growcheck
