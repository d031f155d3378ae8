#include <sstream>

#include <gtest/gtest.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "props/conformance/capacity/check.hpp"
#include "props/conformance/formats/vector_file.hpp"
#include "props/util/system/line_splitter.hpp"
#include "props/util/system/process_log.hpp"
#include "props/util/target_names.hpp"
#include "props/util/text.hpp"
#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

using boost::replace_all_copy;

const std::string metadata_line = "# growcheck-vectors version=1 rows=2\n";
const std::string header = "go,arch,size,ptrs,len,cap,add,result\n";
const std::string first_row = "go1.20,386,8,1,0,0,2147483647,panic growslice: len out of range\n";
const std::string last_row = "go1.17,amd64,8,0,1024,1024,1,1280\n";
const std::string canonical = metadata_line + header + first_row + last_row;

std::string parse_rows(const std::string& file, const TargetOverrides& flags = {}) {
  std::istringstream in(file);
  VectorReader reader(in, flags);
  std::string rows;
  while (const TestVector* row = reader.read_next())
    rows +=
        format_vector_row(format_row_prefix(row->target), row->question, to_string(row->actual));
  return rows;
}

std::string get_parse_error(const std::string& file) {
  return get_error_message([&] { parse_rows(file); });
}

std::string encode_utf16(const std::string& ascii, bool big_endian) {
  std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) wide += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return wide;
}

// Released versions wrote this format, so it must stay readable.
TEST(VectorFile, Version1IsWrittenAndRead) {
  EXPECT_EQ(format_vector_header({2}), metadata_line + header);
  EXPECT_EQ(parse_rows(canonical), "go1.20,386,8,1,0,0,2147483647,panic\n" + last_row);
}

TEST(VectorFile, AcceptsEncodingsSeparatorsAndColumnOrders) {
  const std::string reordered =
      "result,note,add,cap,len,ptrs,size,arch,go\n"
      "panic,\"two\nlines, \"\"quoted\"\"\",2147483647,0,0,TRUE,8,i386,1.20\n"
      "1280.0,,1,1024.00,1024,false,8,x86_64,1.17.8\n";
  const std::vector<std::string> saved{
      "\xEF\xBB\xBF" + canonical,
      replace_all_copy(canonical, "\n", "\r\n"),
      replace_all_copy(canonical, "\n", "\r"),
      replace_all_copy(canonical, ",", ";"),
      replace_all_copy(canonical, ",", "\t"),
      replace_all_copy(canonical, ",", " , "),
      replace_all_copy(canonical, "\n", ",,\n"),
      replace_all_copy(canonical, "\n", "\n\n,,,,,,,\n"),
      '"' + replace_all_copy(replace_all_copy(canonical, ",", "\",\""), "\n", "\"\n\"") + '"',
      boost::to_upper_copy(canonical),
      encode_utf16(replace_all_copy(canonical, ",", "\t"), false),
      encode_utf16(canonical, true),
      "Capacities, as measured\n\n" + canonical,
      header + first_row + last_row,
      canonical.substr(0, canonical.size() - 1),
      reordered,
      "note," + header + "\"first\" append," + first_row + "5\" wide," + last_row,
  };
  for (const std::string& file : saved) EXPECT_EQ(parse_rows(file), parse_rows(canonical)) << file;
}

TEST(VectorFile, FlagsOverrideColumns) {
  const TargetOverrides flags{go1(17), Arch::amd64};
  EXPECT_EQ(parse_rows(header + "go1.22,386,8,0,1024,1024,1,1280\n", flags), last_row);
  EXPECT_EQ(parse_rows("size,ptrs,len,cap,add,result\n8,0,1024,1024,1,1280\n", flags), last_row);
}

TEST(VectorFile, AcceptsAliasesAndConsistentExtraColumns) {
  EXPECT_EQ(
      parse_rows("Go version,GOARCH,size,pointers,len,cap,add,result\ngo1.22,386,8,1,16,16,1,32\n"),
      "go1.22,386,8,1,16,16,1,32\n");
  EXPECT_EQ(
      parse_rows("id,ms,actual,expected,cpu," + header + "1100,3,1280,1536,x86_64," + last_row),
      last_row);
}

TEST(VectorFile, SkipsProgramLogAndReportsCrashingInput) {
  const std::string start =
      format_vector_header(
          {.row_count = 2, .is_program_output = true, .remarks = {"1,2,3,4,5,6"}}) +
      "# append 8 1 0 0 2147483647\nvectors.go:9:2: panic \"\n" + first_row +
      "# append 8 0 1024 1024 1\n";
  EXPECT_EQ(parse_rows(start + last_row + "exit 0\n"), parse_rows(canonical));
  std::istringstream in(start +
                        "fatal error: out of memory\n\ngoroutine 1 [running]:\nmain.main()\n");
  VectorReader reader(in, {});
  EXPECT_EQ(reader.get_remarks(), std::vector<std::string>{"1,2,3,4,5,6"});
  EXPECT_EQ(check(reader).problem,
            "the program stopped after 1 of its 2 results, at `append 8 0 1024 1024 1`\n"
            "From its output:\nfatal error: out of memory");
}

TEST(ProcessLog, ExtractsCauseBeforeLongStackTrace) {
  ProcessLog log;
  log.append_text("starting\nmain.go:10:2: panic\nrun: reflect.Set\ngoroutine 1 [running]:\n");
  for (int frame = 0; frame < 1000; ++frame) log.append_text("\treflect/value.go:3145 +0x2a5\n");
  EXPECT_EQ(log.find_cause(), "main.go:10:2: panic; run: reflect.Set");
}

// The checksum is part of the format.
TEST(VectorFile, ChecksumIsStable) {
  VectorFilePreamble metadata;
  metadata.add({8, true, 1, 2, 3});
  EXPECT_EQ(metadata.checksum, 7721078189674220006U);
}

TEST(VectorFile, RejectsTruncationAtEveryOffset) {
  for (std::size_t size = 0; size + 1 < canonical.size(); ++size) {
    EXPECT_TRUE(get_parse_error(canonical.substr(0, size)).starts_with("line "))
        << canonical.substr(0, size);
  }
}

TEST(VectorFile, ErrorNamesLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> invalid_files{
      {"", "line 1: the file is empty"},
      {header, "line 1: the file has a header but no rows"},
      {last_row + last_row, "line 1: there is a row with no header"},
      {"go,arch,size,ptrs,len,cap,add\n", "line 1: the header has no `result` column"},
      {"size,ptrs,len,cap,add,result\n", "name the release with --go"},
      {"cap," + header, "two `cap` columns"},
      {metadata_line + header + last_row, "line 3: the file is truncated"},
      {canonical + last_row, "line 5: the file declares 2 rows"},
      {replace_all_copy(canonical, "version=1", "version=2"),
       "line 1: the file has format version 2"},
      {header + "1.18,amd64,1,0,0,0,2.81E+14,panic\n",
       "line 2: add is \"2.81E+14\": a spreadsheet rounded it"},
      {header + "1.18,amd64,1,0,0,0,1,\"2,81E+14\"\n", "a spreadsheet rounded it"},
      {header + "1.18,amd64,1,0,0,0,1.000,1024\n", "thousands separators"},
      {header + "1.18,amd64,8,0,0,0,1024,1,024\n", "line 2: the row has 9 cells"},
      {header + "1.2,amd64,8,0,0,0,1,1\n", "write go1.20"},
      {header + "1.18,amd64,8,0,0,0,1,\n", "line 2: the row has no result"},
      {header + "1.18,amd64,8,0,2,1,1,2\n", "len is greater than cap"},
      {header + last_row + "exit status 2\n", "line 3: the row has no size"},
      {header + "\"" + last_row + last_row, "line 2: a quote is opened and never closed"},
      {"go1.17,amd64,8.0,FALSE,3.0,3.0,1.0,7.0\n" + header + last_row,
       "line 1: there is a row with no header"},
      {"size,ptrs,len,cap,add,result,go,note\n8,0,3,3,1,6,1.18,\"\n8,0,3,3,1,7,1.18,\"\n",
       "line 2: a quoted cell that starts here contains a row"},
      {header + "go1.18-go1.26,amd64,8,0,0,0,1,1\n", "is not a Go release"},
      {"actual," + header + "1281," + last_row,
       "line 2: the column \"actual\" appears to contain results"},
      {"tinygo," + header + "2048," + last_row, "the column \"tinygo\" appears to contain results"},
      {"platform," + header + "linux/386," + last_row,
       "\"platform\" appears to contain another target"},
      {"toolchain," + header + "go1.22.5," + last_row,
       "\"toolchain\" appears to contain another target"},
      {header + "1.18,amd64,8,0,0,0,\"1\"2,1\n", "line 2: add is"},
      {std::string(1'000'000, ',') + '\n' + canonical,
       "line 1: the line has more than 16384 cells"},
      {header + std::string(LineSplitter::max_line_length + 1, '1'),
       "line 2: the line is longer than 1 MiB"},
  };
  for (const auto& [file, cause] : invalid_files)
    EXPECT_TRUE(contains(get_parse_error(file), cause));
}

}  // namespace
}  // namespace growcheck::test
