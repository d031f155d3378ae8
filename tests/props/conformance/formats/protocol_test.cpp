#include <gtest/gtest.h>
#include <boost/algorithm/string/replace.hpp>

#include "props/conformance/capacity/test_cases.hpp"
#include "props/conformance/formats/protocol.hpp"
#include "props/util/system/line_splitter.hpp"
#include "support/matchers.hpp"
#include "support/rapid.hpp"

namespace growcheck::test {
namespace {

std::string get_response(std::string_view line, Target target = {go1(17)}) {
  std::string out;
  handle_request(rules_of(target), line, out);
  return out;
}

TEST(Protocol, EveryInputRoundTrips) {
  const Rules rules = rules_of({go1(17)});
  for_each_test_case(rules, {}, [&](const Question& q) {
    ASSERT_EQ(get_response(to_string(q)), format_response(rules, append(rules, q)) + '\n');
  });
}

TEST(Protocol, AcceptsLenientWhitespaceAndUnknownVerbs) {
  EXPECT_EQ(get_response("\xEF\xBB\xBF append\t8  0 1024 01024 1 "), "1280\n");
  EXPECT_EQ(get_response("make 8 0 1 1"), "skip\n");
  EXPECT_EQ(get_response("append 1073741832 0 0 0 4", {go1(8), Arch::x86}),
            "undefined the byte count wraps\n");
}

TEST(Protocol, InvalidRequestReturnsError) {
  const std::vector<std::pair<std::string, std::string>> bad{
      {"", "error expected `append"},
      {"append 8 0 1 1", "error expected `append"},
      {"append 8 0 1 1 1 1", "error expected `append"},
      {"append 8 0 1 1 0x1", "error expected `append"},
      {"append 8 0 1 1 1.5", "error expected `append"},
      {"append8 0 1 1 1", "error expected `append"},
      {"append 8 2 1 1 1", "error PTRS must be 0 or 1"},
      {"append 8 0 2 1 1", "error len is greater than cap"},
      {"append 8 0 1 1 -1", "cannot be negative"},
      {"append 8 0 1 1 9223372036854775808", "does not fit"},
      {"append 8 0 1 1 18446744073709551617", "does not fit"},
  };
  for (const auto& [line, cause] : bad) EXPECT_TRUE(contains(get_response(line), cause)) << line;
}

TEST(Protocol, ParsesResponsesStrictly) {
  EXPECT_TRUE(parse_response(" -2147483648 ").value().equals({Outcome::capacity, INT32_MIN}));
  EXPECT_TRUE(parse_response("panic: runtime error").value().equals({Outcome::panic}));
  EXPECT_FALSE(parse_response("18446744073709551616").value().equals({Outcome::capacity, 0}));
  for (const char* invalid : {"", "-", "4 4", "4.0", "1e3", "0x10", "panicked", "error"}) {
    EXPECT_FALSE(parse_response(invalid)) << invalid;
  }
}

TEST(LineSplitter, LinesAreIndependentOfChunkBoundaries) {
  EXPECT_TRUE(check_property(20, [] {
    const auto piece = rc::gen::container<std::string>(rc::gen::element('a', 'b', '\r', '\n'));
    std::string sent;
    std::string received;
    LineSplitter lines;
    for (const std::string& bytes :
         *rc::gen::resize(8, rc::gen::container<std::vector<std::string>>(piece))) {
      sent += bytes;
      lines.append_bytes(bytes);
      while (const auto line = lines.read_line()) received.append(*line) += '\n';
    }
    boost::replace_all(sent, "\r\n", "\n");
    RC_ASSERT(received.append(lines.get_partial_line()) ==
              boost::replace_all_copy(sent, "\r", "\n"));
  }));
}

}  // namespace
}  // namespace growcheck::test
