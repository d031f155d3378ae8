// The commands with --source, on a test runtime and on the runtime of the go in PATH.
#include "support/needs_go.hpp"

namespace growcheck::test {
namespace {

class GoSource : public NeedsGo {
 protected:
  /// Writes the test runtime to `root`, with `statements` after its allocation and extra
  /// `declarations`.
  void write_runtime(const std::string& statements = "",
                     const std::string& declarations = "") const {
    std::string code = read_file(source_dir / "tests/props/source/goroot/src/runtime/grow.go");
    const std::string_view mark = "// Tests insert statements here.";
    code.replace(code.find(mark), mark.size(), statements);
    get_output("mkdir -p root/src/runtime");
    sh.write("root/src/runtime/grow.go", code + declarations);
  }

  void write_formula(const std::string& body) const {
    sh.write("f.go", "package p\nfunc nextslicecap(newLen, oldCap int) int {\n" + body + "\n}\n");
  }

  /// Returns the counterexample's size, len, cap and add, and the source's result.
  std::string get_counterexample(const std::string& options) const {
    const auto found = get_json("growcheck check --json " + options, 1).at("counterexample");
    std::string fields;
    for (const char* field : {"size", "len", "cap", "add", "got"}) {
      fields += found.at(field).get<std::string>() + ' ';
    }
    return fields;
  }

  /// Replaces the first occurrence of `from` in the test runtime.
  void edit_runtime(const std::string& from, const std::string& to) const {
    std::string code = read_file(sh.get_directory() / "root/src/runtime/grow.go");
    sh.write("root/src/runtime/grow.go", code.replace(code.find(from), from.size(), to));
  }

  const std::string check_runtime = "growcheck check --go 1.22 --source root";
};

TEST_F(GoSource, RuntimeInPathEqualsItsRelease) {
  const auto report =
      get_json(R"sh(growcheck check --json --go "$(go version)" --source "$(go env GOROOT)")sh");
  EXPECT_EQ(report.at("verdict"), "conforms");
  EXPECT_EQ(report.at("evidence"), "proved");
  EXPECT_TRUE(contains(report.at("trusted").dump(), "mallocgc"));
}

TEST_F(GoSource, IdentifiesEquivalentRuntime) {
  write_runtime();
  EXPECT_TRUE(
      contains(get_output("growcheck identify --source root"), "proved equal to go1.22-go1.27"));
}

TEST_F(GoSource, FindsDifferenceAtOneCapacityAndSize) {
  write_runtime("if capacity == 70001 && d.size == 40 { count-- }");
  EXPECT_EQ(get_counterexample("--go 1.22 --source root"), "40 0 70001 70002 87858 ");
}

TEST_F(GoSource, RuntimeErrorsAndInfiniteLoopsAreDifferences) {
  write_formula("return newLen + 1/(oldCap-oldCap)");
  EXPECT_EQ(get_counterexample("--go 1.22 --source f.go"), "1 0 0 1 a division by zero at f.go:3 ");
  write_formula("steps := [...]int{0, 0}\nreturn newLen + steps[oldCap]");
  EXPECT_EQ(get_counterexample("--go 1.22 --source f.go"),
            "1 0 2 3 an index out of range at f.go:4 ");
  write_formula("for oldCap == 3 {\n}\nreturn newLen");
  EXPECT_TRUE(
      get_counterexample("--go 1.22 --source f.go").starts_with("1 0 3 4 an infinite loop"));
}

TEST_F(GoSource, IncompleteProofIsInconclusive) {
  write_runtime("if needed&capacity == 12345 { count-- }");
  EXPECT_TRUE(fails_with(check_runtime, 3, "grow.go:77: a proof cannot"));
}

TEST_F(GoSource, RejectsUnsupportedConstructs) {
  const std::vector<std::array<std::string, 3>> cases{
      {"defer func() {}()", "", "grow.go:77: a defer statement is outside"},
      {"count = uintptr(float64(count))", "", "grow.go:77: computing with the type float64"},
      {"clear(unsafe.Pointer(&count))", "func clear(unsafe.Pointer)", "which has no body"},
      {"d.size++", "", "grow.go:77: an assignment to d.size"},
      {"var e *descriptor; _ = e.size", "", "grow.go:77: a nil pointer"},
      {"count -= d.pointerBytes", "", "grow.go:77: d.pointerBytes, which is neither"},
      {"", "func init() { sizeClasses[2]++ }", "grow.go:81 may change"},
      {"count -= n", "var n uintptr = 0\nvar p = &n", "grow.go:82 may change"},
      {"count -= n", "//go:linkname n\nvar n uintptr = 0", "n, which has a go:linkname"},
      {"if data == nil { count-- }", "", "computing with the type unsafe.Pointer"},
      {"grown.data = unsafe.Add(grown.data, 8)", "", "a call of unsafe.Add"},
  };
  for (const auto& [statements, declarations, cause] : cases) {
    write_runtime(statements, declarations);
    EXPECT_TRUE(fails_with(check_runtime, 2, cause));
  }
}

TEST_F(GoSource, RejectsConstantsThatDependOnATypeError) {
  for (const char* declarations :
       {"const base int = missing\nconst bound = base + 1",
        "const (\nfirst int = missing + iota\nbound\n)",
        "type T struct{ x missing }\nconst bound = unsafe.Sizeof(T{})"}) {
    write_runtime("if bound > 100 { count-- }", declarations);
    EXPECT_TRUE(fails_with(check_runtime, 2, "missing"));
  }
}

TEST_F(GoSource, RejectsVariablesWrittenOutsideTheRuntimeGoFiles) {
  write_runtime("count -= slack", "var slack uintptr = 0");
  sh.write("root/src/runtime/set.s", "MOVQ $1, ·slack(SB)\n");
  EXPECT_TRUE(fails_with(check_runtime, 2, "set.s may change"));
  get_output("rm root/src/runtime/set.s && mkdir root/src/os");
  sh.write("root/src/os/set.go", "package os\n//go:linkname n runtime.slack\nvar n uintptr\n");
  EXPECT_TRUE(fails_with(check_runtime, 2, "go:linkname in root/src/os/set.go"));
}

TEST_F(GoSource, SizeofIncludesTrailingPadding) {
  write_formula(
      "return newLen * int(unsafe.Sizeof(struct{ uintptr; bool }{}) + unsafe.Sizeof(struct{ a "
      "int32; b [0]byte }{}))");
  get_output(R"(sed -i '1a import "unsafe"' f.go)");
  EXPECT_EQ(get_counterexample("--go 1.22 --source f.go"), "1 0 0 1 24 ");
  EXPECT_EQ(get_counterexample("--go 1.22 --arch 386 --source f.go"), "1 0 0 1 16 ");
}

TEST_F(GoSource, StructLiteralOperandsRunInSourceOrder) {
  write_runtime("if capacity == 3 { _ = header{capacity: fail(1), length: fail(2)} }",
                R"(func fail(n int) int { if n == 1 { panic("first") }; panic("second") })");
  EXPECT_TRUE(contains(get_counterexample("--go 1.22 --source root"), "first"));
}

TEST_F(GoSource, BuildSettingsSelectFiles) {
  write_runtime("count -= slack");
  get_output("mkdir -p root/src/internal/buildcfg");
  sh.write("root/src/internal/buildcfg/exp.go",
           "package buildcfg\nvar baseline = goexperiment.Flags{Exact: true, Computed: f()}\n");
  const auto write_variants = [&](const std::string& constraint) {
    sh.write("root/src/runtime/a.go",
             "//go:build " + constraint + "\n\npackage runtime\nconst slack = 1\n");
    sh.write("root/src/runtime/b.go",
             "//go:build !(" + constraint + ")\n\npackage runtime\nconst slack = 0\n");
  };
  const auto reports_difference = [&](const std::string& command) {
    return contains(get_output(command, 1), "got:           7\n");
  };
  write_variants("!goexperiment.exact || custom || darwin");
  EXPECT_TRUE(contains(get_output(check_runtime), "Read with: GOOS=linux\n"));
  EXPECT_TRUE(reports_difference("GOEXPERIMENT=noexact " + check_runtime));
  EXPECT_TRUE(reports_difference("GOFLAGS=-tags=other,custom " + check_runtime));
  EXPECT_TRUE(
      reports_difference("growcheck check --source root --go 'go version go1.22.1 darwin/amd64'"));
  sh.write("root/go.env", "GOEXPERIMENT=noexact\n");
  EXPECT_TRUE(reports_difference(check_runtime));
  EXPECT_TRUE(
      fails_with("GOFLAGS=-overlay=o.json " + check_runtime, 2, "GOFLAGS contains -overlay"));
  for (const char* constraint : {"386.sse2", "goexperiment.computed && !cgo"}) {
    write_variants(constraint);
    EXPECT_TRUE(
        fails_with(check_runtime + " --arch 386", 2, "depends on an undetermined build tag"));
  }
}

TEST_F(GoSource, AllocationMustCoverTheCapacity) {
  write_runtime();
  edit_runtime("mallocgc(count*", "mallocgc(uintptr(needed)*");
  EXPECT_TRUE(get_counterexample("--go 1.22 --source root")
                  .starts_with("1 0 0 1 growslice allocates fewer than cap*size bytes"));
}

TEST_F(GoSource, ProvesTheOtherEntryPoints) {
  write_runtime("", R"(
func growsliceNoAlias(data unsafe.Pointer, needed, capacity, added int, d *descriptor) header {
	grown := growslice(data, needed, capacity, added, d)
	if capacity == 777 { grown.capacity = needed }
	return grown
})");
  const auto counterexample = get_json(check_runtime + " --json", 1).at("counterexample");
  EXPECT_EQ(counterexample.at("function"), "growsliceNoAlias");
  EXPECT_EQ(counterexample.at("cap"), "777");
  EXPECT_TRUE(contains(get_output("growcheck verify buffer-holds-elements --source root", 1),
                       "the source's may differ"));
}

TEST_F(GoSource, ListsUnreadFunctionsAndRejectsTheirPanics) {
  write_runtime("", "func growsliceFast() {}\nfunc refill()\n");
  edit_runtime("bool) unsafe.Pointer\n", "bool) unsafe.Pointer { return allocate() }\n");
  sh.write("root/src/runtime/heap.go",
           "package runtime\nimport \"unsafe\"\nfunc allocate() unsafe.Pointer { refill(); return "
           "nil }\n");
  EXPECT_EQ(get_json(check_runtime + " --json").at("unread").dump(),
            R"(["allocate","growsliceFast","mallocgc","refill"])");
  get_output("sed -i 's/refill()/panic(1)/' root/src/runtime/heap.go");
  EXPECT_TRUE(fails_with(check_runtime, 2, "heap.go:3: a panic in allocate"));
}

TEST_F(GoSource, ClaimsCoverEverySizeThatARuntimeReads) {
  const std::string verify =
      "growcheck verify copies-linear --prove --cases 100 --json --source root";
  const auto write_variant = [&](const std::string& statement) {
    write_runtime();
    edit_runtime("\tif uintptr(want)", statement + "\n\tif uintptr(want)");
  };
  write_variant("if d.size == 1000003 { want = needed }");
  EXPECT_EQ(get_json(verify, 1).at(1).at("counterexample").at("size"), "1000003");
  write_variant("if d.size >= 128 && needed == 1 { want = 2 }");
  EXPECT_EQ(get_json(verify).at(1).at("verdict"), "holds");
  write_variant("if d.pointerBytes != 0 { want = needed }");
  EXPECT_EQ(get_json(verify, 1).at(1).at("verdict"), "inconclusive");
  write_runtime("if d.size == 1000003 { count = uintptr(needed) }");
  EXPECT_EQ(get_json(verify, 1).at(1).at("verdict"), "inconclusive");
}

TEST_F(GoSource, FormulaCanTakeTheElementSize) {
  sh.write("f.go", R"(package p
func nextslicecap(newLen, oldCap int, elemSize uintptr) int {
	if elemSize == 70001 { return newLen }
	if newLen > 2*oldCap { return newLen }
	return 2 * oldCap
})");
  const auto cells = get_json(
      "growcheck verify factor-bounds copies-linear-any-size covers-needed --prove --json --source "
      "f.go",
      1);
  EXPECT_EQ(cells.at(1).at("counterexample").dump(), R"({"cap":"8","size":"70001"})");
  EXPECT_EQ(cells.at(3).at("counterexample").at("size"), "70001");
  EXPECT_EQ(cells.at(5).at("verdict"), "holds");
  EXPECT_EQ(get_json("growcheck trace --json --size 70001 --to 5 --source f.go")
                .at(1)
                .at("totals")
                .at("cap"),
            "5");
}

TEST_F(GoSource, LoopSummaryProvesOnlyTrueClaims) {
  const auto get_verdict = [&](const std::string& body, int status) {
    write_formula(body);
    return get_json("growcheck verify covers-needed --prove --cases 100 --json --source f.go",
                    status)
        .at(1)
        .at("verdict");
  };
  const auto make_loop = [](const std::string& statement) {
    return "c := oldCap\nfor c < newLen {\n" + statement +
           "\nif c += c/4 + 1; c < 0 { return newLen }\n}\nreturn c";
  };
  EXPECT_EQ(get_verdict(make_loop(""), 0), "holds");
  EXPECT_EQ(
      get_verdict(
          "if oldCap >= newLen { return oldCap }\nif oldCap+oldCap/4+1 < 0 { return newLen }\n"
          "return nextslicecap(newLen, oldCap+oldCap/4+1)",
          0),
      "holds");
  // From oldCap=5, the ninth iteration starts at 43. `guard` keeps the exact search short.
  const std::string guard = "if oldCap != 5 || newLen > 99999 { return newLen }\n";
  const std::string is_ninth = "newLen == 54321 && c == 43";
  EXPECT_EQ(get_verdict(guard + make_loop("if " + is_ninth + " { return c }"), 1), "refuted");
  EXPECT_EQ(get_verdict(guard + make_loop("if " + is_ninth + " { continue }"), 1), "refuted");
}

TEST_F(GoSource, SeveralSourcesAreNamedAfterTheirFiles) {
  for (const std::string factor : {"2", "3", "4"}) {
    write_formula("if newLen > 1<<40 { return newLen }\nreturn " + factor + " * newLen");
    get_output("mv f.go times" + factor + ".go");
  }
  for (const std::string command : {"trace --elem int --to 100000000", "verify --cases 100"}) {
    const std::string out =
        sh("growcheck " + command + " --source times2.go --source times3.go --source times4.go")
            .out;
    EXPECT_TRUE(contains(out, "times2.go") && contains(out, "times4.go")) << out;
    std::istringstream lines(out);
    for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 100U) << line;
  }
  EXPECT_TRUE(fails_with("growcheck verify --source times2.go --source times2.go", 2, "repeats"));
}

TEST_F(GoSource, InterpreterLimitsAreInconclusive) {
  write_formula(
      "return newLen + depth(120)\n}\nfunc depth(n int) int {\nif n == 0 { return 0 }\nreturn "
      "depth(n - 1) + 1");
  EXPECT_EQ(get_json("growcheck verify covers-needed --json --source f.go", 1).at(1).at("verdict"),
            "inconclusive");
  write_formula("if oldCap == 3 { for i := 0; i < 200000; i++ { newLen += 0 } }\nreturn newLen");
  EXPECT_EQ(get_json("growcheck verify covers-needed --json --source f.go", 1).at(1).at("verdict"),
            "inconclusive");
}

TEST_F(GoSource, UsageErrorsNameTheirCause) {
  const std::string check = "growcheck check --go 1.22 --source ";
  EXPECT_TRUE(fails_with(check + "nowhere", 2, "does not exist"));
  EXPECT_TRUE(fails_with(check + ".", 2, "is no GOROOT"));
  write_formula("return newlen");
  EXPECT_TRUE(fails_with(check + "f.go", 2, "f.go:3: "));
  write_formula("steps := [...]struct{ n int }{{1}}\nreturn newLen + steps[0].n");
  EXPECT_TRUE(fails_with(check + "f.go", 2, "f.go:3: a table of the type [1]struct"));
  EXPECT_TRUE(
      fails_with("PATH=" + quote_argument(binary_dir) + ' ' + check + "f.go", 2, "golang-go"));
  write_runtime("count = the future");
  sh.write("root/VERSION", "go1.99.0\n");
  EXPECT_TRUE(fails_with(check + "root", 2, "is too old for this source of go1.99"));
}

TEST_F(GoSource, TraceAndPlotShowSourceAndRelease) {
  write_runtime();
  const auto traces = get_json("growcheck trace --json --elem string --to 99999 --source root");
  EXPECT_EQ(traces.at(1).at("go"), "source");
  EXPECT_EQ(traces.at(1).at("reallocations"), traces.at(0).at("reallocations"));
  write_formula("return 3 * newLen");
  EXPECT_TRUE(contains(get_output("growcheck trace --format csv --size 16 --to 4 --source f.go"),
                       "source,amd64,1,3,,0,32\nsource,amd64,4,12,4.00,48,128\n"));
  EXPECT_TRUE(
      contains(get_output("growcheck plot --elem int --source f.go"), "source/amd64, formula"));
}

}  // namespace
}  // namespace growcheck::test
