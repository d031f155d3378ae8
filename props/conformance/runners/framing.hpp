// The output protocol of generated Go files: the Go code that writes frames, and their parser.
//
// A batch file prints each frame as one string, `@gc@INDEX.CASE` KIND VALUES `#CHECKSUM;`. A
// standalone program keeps its own println calls, which become `@gc@ KIND VALUES INDEX @cg@`.
// INDEX counts frames from 1, so a frame that is lost, damaged, duplicated or reordered shows as a
// wrong INDEX. Text outside frames is the implementation's log.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "../../util/system/line_splitter.hpp"
#include "../../util/system/process_log.hpp"
#include "../programs/runner.hpp"

namespace growcheck {

enum class OutputMode {
  buffered,      ///< Many values share a frame. A crash loses those since the last frame.
  unbuffered,    ///< Each value has its own frame, which locates a crash.
  compile_only,  ///< The file returns after its start frame.
};

struct GoFile {
  std::string source;
  /// For each case, the number of the last line that declares something for it.
  std::vector<std::size_t> last_lines = {};

  /// Returns the index of the case at the first position, such as `main.go:12`, in `diagnostic`.
  std::optional<std::size_t> find_case(std::string_view diagnostic) const;
};

/// Returns a Go file that runs `cases` in order.
GoFile emit_batch_file(std::span<const programs::GoTestCase> cases, OutputMode mode);

/// Returns the Go file `source` with its println calls framed, as a file of one case.
std::string emit_standalone_file(std::string_view source, OutputMode mode);

/// The verified prefix of a process's output.
struct ParsedOutput {
  bool has_started = false;  ///< Whether the start frame arrived.
  bool is_damaged = false;   ///< Whether a frame was out of sequence. All later frames are ignored.
  bool ends_with_fragment = false;  ///< Whether part of a frame follows the last valid frame.
  std::vector<programs::ProgramResult> finished_cases = {};
  /// The output of the case after `finished_cases`.
  std::vector<std::string> unfinished_lines = {};
  ProcessLog log = {};  ///< The unframed output since the last frame.
};

class FrameParser {
 public:
  /// Parses the next `bytes` of the output. Returns whether they completed a valid frame.
  bool parse_bytes(std::string_view bytes);

  /// Parses an unterminated last line, and returns the result. Call it once, at the end.
  ParsedOutput finish_parsing();

  /// Returns the number of values since the last case finished.
  std::size_t get_unfinished_size() const { return unfinished_size_; }

 private:
  struct Frame;

  static std::optional<Frame> parse_batch_frame(std::string_view body);
  static std::optional<Frame> parse_standalone_frame(std::string_view body);
  bool parse_line(std::string_view line);
  void apply_frame(const Frame& frame);
  void end_partial_line();

  LineSplitter lines_;
  ParsedOutput output_;
  std::string partial_line_;
  std::int64_t next_index_ = 1;
  std::size_t unfinished_size_ = 0;
};

}  // namespace growcheck
