// Checks the documented library calls, standard types and stack buffers on real toolchains.
#include <map>
#include <sstream>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "props/analysis/go_type.hpp"
#include "props/util/target_names.hpp"
#include "props/util/text.hpp"
#include "support/command_test.hpp"

namespace growcheck::test {
namespace {

using Strings = std::vector<std::string>;

class DocumentedBehaviour : public CommandTest {
 protected:
  /// Runs `code`, with imports for the packages that it uses, and returns its output.
  std::string run_go_code(const std::string& code, Target target) const {
    std::string program = "package main\n";
    for (const std::string path :
         {"bytes", "context", "database/sql", "encoding/json", "fmt", "io", "math/big", "net",
          "net/netip", "reflect", "slices", "strings", "sync", "sync/atomic", "time", "unsafe"}) {
      if (code.find(path.substr(path.rfind('/') + 1) + '.') != std::string::npos) {
        program += str_cat("import \"", path, "\"\n");
      }
    }
    sh.write("main.go", program + code);
    return get_output(
        sh.build_go(format_version(target.release), to_string(target.arch), "main.go") + " 2>&1");
  }
};

using LongDocumentedBehaviour = DocumentedBehaviour;

/// Returns the table rows of `text` that start with code, without the backquotes around a cell.
std::vector<Strings> parse_table_rows(const std::string& text) {
  std::vector<Strings> rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("| `")) continue;
    for (std::string& cell :
         boost::split(rows.emplace_back(), line.substr(1), boost::is_any_of("|"))) {
      boost::trim_if(cell, boost::is_any_of(" `"));
    }
  }
  return rows;
}

TEST_F(LongDocumentedBehaviour, CallsReturnDocumentedCapacities) {
  std::map<std::string, std::pair<std::string, std::string>> calls_and_results;
  const std::string page = read_file(source_dir / "docs/growth.md");
  for (const Strings& row : parse_table_rows(page.substr(page.find("## Other calls")))) {
    const std::size_t last = row[0].rfind(';') + 1;
    auto& [calls, results] = calls_and_results[row[1]];
    calls += str_cat("{ ", row[0].substr(0, last), "println(", row[0].substr(last), ") }\n");
    results += row[2] + '\n';
    if (row[3].starts_with("--")) {
      EXPECT_EQ(get_output(str_cat("growcheck cap --go ", row[1], ' ', row[3])), row[2] + '\n')
          << row[0];
    }
  }
  EXPECT_GE(calls_and_results.size(), 5U);
  for (const auto& [release, both] : calls_and_results) {
    const std::string code =
        str_cat("var kept []int\nvar keptBytes []byte\nvar hello = \"hello\"\n", "func main() {\n",
                both.first, "}\n");
    EXPECT_EQ(run_go_code(code, {parse_release(release)}), both.second) << release << code;
  }
}

TEST_F(LongDocumentedBehaviour, StandardTypeLayoutsMatchParser) {
  const Strings types{"atomic.Bool",     "atomic.Int32",    "atomic.Int64", "atomic.Pointer[int]",
                      "atomic.Uint32",   "atomic.Uint64",   "atomic.Value", "big.Int",
                      "bytes.Buffer",    "context.Context", "io.Reader",    "io.Writer",
                      "json.RawMessage", "net.IP",          "netip.Addr",   "sql.NullString",
                      "strings.Builder", "sync.Mutex",      "sync.Once",    "sync.RWMutex",
                      "sync.WaitGroup",  "time.Duration",   "time.Time"};
  for (const Arch arch : {Arch::amd64, Arch::x86}) {
    // The second word of a type's descriptor counts its bytes up to the last pointer.
    std::string code =
        "func show(x any) { t := *(**[2]uintptr)(unsafe.Pointer(&x)); println(t[0], t[1] != 0) }\n"
        "func main() {\n";
    std::string expected;
    for (const std::string& type : types) {
      const std::string padded = str_cat("struct{ a bool; b ", type, "; c bool }");
      const Element element = parse_go_type(padded, arch);
      code += str_cat("print(\"", type, " \"); show(", padded, "{})\n");
      expected += str_cat(type, ' ', element.size, ' ', std::boolalpha, element.pointers, '\n');
    }
    EXPECT_EQ(run_go_code(code + "}\n", {newest_release, arch}), expected);
  }
}

TEST_F(DocumentedBehaviour, StackBuffersApplyToDocumentedSlices) {
  const std::string append_five =
      "for i := 0; i < 5; i++ { s = append(s, i); print(cap(s), \" \") }; ";
  const std::string local = "4 4 4 4 8 ";
  const std::string returned = "1 2 3 4 8 ";
  const std::string heap = "1 2 4 4 8 ";
  const std::vector<std::pair<std::string, std::string>> bodies{
      {append_five, local},
      {append_five + "return s", returned},
      {append_five + "global = s", returned},
      {append_five + "t := s; n = len(t)", returned},
      {append_five + "if s == nil { n++ }; return s", heap},
      {append_five + "copy(global, s); return s", heap},
      {append_five + "p := &s[0]; n = *p; return s", heap},
      {append_five + "fmt.Sprint(s)", heap},
      {append_five + "where = &s", heap},
      {"for j := 0; j < 2; j++ { s = nil; " + append_five + "}", local + heap},
      {"s = []int{1, 2}; s = append(s, 3); print(cap(s), \" \"); return s", "4 "},
      {"_ = s; var t struct{ s []int; n int }; " +
           boost::replace_all_copy(boost::replace_all_copy(append_five, "(s", "(t.s"), "{ s",
                                   "{ t.s"),
       local},
      {"s = make([]int, 0); " + append_five + "return s", heap},
      {"_ = s; for j := 0; j < 2; j++ { var s []int; " + append_five + "}", local + heap},
      {"for i := 0; i < 5; i++ { s = append(s, one...); print(cap(s), \" \") }", heap}};
  std::string code = "var global, one = []int{}, []int{1}\nvar where *[]int\nvar n int\n";
  std::string calls;
  std::string expected;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    code += str_cat("//go:noinline\nfunc f", i, "() []int { var s []int; ", bodies[i].first,
                    bodies[i].first.ends_with("return s") ? "" : "\nreturn nil", " }\n");
    calls += str_cat("f", i, "(); println(", i, ")\n");
    expected += str_cat(bodies[i].second, i, '\n');
  }
  EXPECT_EQ(run_go_code(str_cat(code, "func main() {\n", calls, "}\n"), {newest_release}),
            expected);
}

}  // namespace
}  // namespace growcheck::test
