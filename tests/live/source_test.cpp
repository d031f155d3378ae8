// Proofs of real runtimes, as they are released and after edits.
#include "props/util/target_names.hpp"
#include "props/util/text.hpp"
#include "support/command_test.hpp"

namespace growcheck::test {
namespace {

std::string get_goroot(Release release) {
  return str_cat("\"$(", quote_argument(source_dir / "reference/toolchains.py"), ' ',
                 format_version(release), ")\"");
}

class RealSource : public CommandTest, public testing::WithParamInterface<Target> {};

TEST_P(RealSource, IsProvedEqualToItsRelease) {
  const auto [release, arch] = GetParam();
  const auto report =
      get_json(str_cat("growcheck check --json --go ", format_version(release), " --arch ",
                       to_string(arch), " --source ", get_goroot(release)));
  EXPECT_EQ(report.at("verdict"), "conforms");
  EXPECT_EQ(report.at("evidence"), "proved");
}

std::vector<Target> get_all_targets() {
  std::vector<Target> targets;
  for (const Arch arch : distinct_archs) {
    for (const Release release : get_releases(arch)) targets.push_back({release, arch});
  }
  return targets;
}

INSTANTIATE_TEST_SUITE_P(, RealSource,
                         testing::Values(Target{go1(17)}, Target{go1(18)}, Target{newest_release},
                                         Target{newest_release, Arch::x86}));
INSTANTIATE_TEST_SUITE_P(Long, RealSource, testing::ValuesIn(get_all_targets()));

using LongReader = CommandTest;

TEST_F(LongReader, RunsOnOldestAndNewestSupportedGo) {
  const auto format_go_command = [](Release release) {
    return "PATH=" + get_goroot(release) + "/bin:$PATH growcheck ";
  };
  get_output(format_go_command(go1(18)) + "check --go 1.22 --source " + get_goroot(go1(22)));
  get_output(format_go_command(newest_release) + "check --go 1.8 --source " + get_goroot(go1(8)));
  get_output(format_go_command(newest_release) + "identify --source " + get_goroot(newest_release));
  sh.write("f.go",
           "package p\nfunc nextslicecap(n, c int) int { for range 3 { c++ }; return max(n, min(c, "
           "5)) }");
  const std::string trace = "trace --size 16 --to 6 --format csv --source f.go";
  EXPECT_TRUE(contains(get_output(format_go_command(newest_release) + trace),
                       "source,amd64,4,5,1.67,48,16\n"));
  EXPECT_TRUE(fails_with(format_go_command(go1(18)) + trace, 2, "too old"));
  EXPECT_TRUE(fails_with(format_go_command(go1(12)) + trace, 2, "too old"));
}

TEST_F(LongReader, RunsWithoutWritableHomeAndWithEmptyTmpdir) {
  sh.write("f.go", "package p\nfunc nextslicecap(n, c int) int { return 3 * n }");
  EXPECT_TRUE(contains(get_output("HOME=/dev/null XDG_CACHE_HOME= GOCACHE= TMPDIR= growcheck trace "
                                  "--size 16 --to 4 --format csv --source f.go"),
                       "source,amd64,1,3,"));
}

enum ExpectedStatus { equal = 0, differs = 1, rejected = 2 };

struct Edit {
  std::string file;
  std::string script;  ///< For sed -E.
  ExpectedStatus status;
  std::string expected_text;
  Target target = {go1(26)};
};

std::ostream& operator<<(std::ostream& out, const Edit& edit) { return out << edit.script; }

class EditedSource : public CommandTest, public testing::WithParamInterface<Edit> {};

TEST_P(EditedSource, HasExpectedVerdict) {
  const Edit& edit = GetParam();
  // The copy consists of symbolic links, and sed -i replaces one of them with a regular file.
  const std::string root = get_goroot(edit.target.release);
  get_output(str_cat("mkdir src && cp -Rs ", root, "/src/runtime ", root, "/src/internal src/"));
  get_output(str_cat("sed -i -E ", quote_argument(edit.script), " src/", edit.file));
  get_output(str_cat("cmp src/", edit.file, ' ', root, "/src/", edit.file), 1);
  const CommandResult exit =
      sh(str_cat("growcheck check --source . --go ", format_version(edit.target.release),
                 " --arch ", to_string(edit.target.arch)));
  EXPECT_EQ(exit.status, edit.status) << exit;
  EXPECT_TRUE(contains(exit.out + exit.err, edit.expected_text));
}

const std::string slice = "runtime/slice.go";
const std::string msize = "runtime/msize.go";
const std::string classes = "internal/runtime/gc/sizeclasses.go";

std::string restrict_to_function(const std::string& function, const std::string& command) {
  return str_cat("/^func ", function, "\\(/,/^}/{", command, "\n}");
}

std::string insert_before_last_return(const std::string& statements) {
  return restrict_to_function("growslice", "/^\\treturn/i " + statements);
}

const std::vector<Edit> quick_edits{
    {slice, "s/threshold = 256/threshold = 255/", differs, "append 1 0 0 256 512 "},
    {slice, insert_before_last_return("if oldCap == 1234567 { newcap-- }"), differs,
     "append 1 0 0 1234567 "},
    {slice, insert_before_last_return("go func() {}()"), rejected, "a go statement is outside"},
    {slice, "s/newcap/chosen/g", equal, "proved"},
};

const std::vector<Edit> other_edits{
    // Edits of a constant, a comparison or a table.
    {slice, "s/3\\*threshold/3*threshold+1/", differs, "append 1 0 "},
    {slice, "s/> doublecap/>= doublecap+2/", differs, "append 1 0 "},
    {slice, "s/old.cap < 1024/old.len < 1024/", differs, "append 1 0 0 1024 ", {go1(17)}},
    {slice, restrict_to_function("growslice", "s/capmem > maxAlloc/capmem >= maxAlloc/"), differs,
     "got:           panic"},
    {slice, restrict_to_function("growslice", R"(s/overflow \|\|/overflow \&\& false ||/)"),
     differs, "expected:      panic"},
    {slice, restrict_to_function("growslice", "s/len out of/length out of/"), differs,
     "length out of range"},
    {slice, restrict_to_function("growslice", "s/errorString/plainError/"), differs, "plainError("},
    {classes, "/^var SizeClassToSize/s/27264/27272/", differs, "27272"},
    {classes, "/^var SizeToSizeClass128/s/67}/66}/", differs, "append 1 0 0 0 32641 "},
    {classes, "/^var SizeToSizeClass8/s/\\{0, 1,/{0, 99,/", differs, "an index out of range"},
    {msize, "s/> gc.MinSize/>= gc.MinSize/", differs, "append 8 1 0 0 64 "},
    {"runtime/malloc.go", "s/^\\tmaxAlloc = .*/& - 8192/", differs, "got:           panic"},
    {"internal/buildcfg/zbootstrap.go",
     "/GOEXPERIMENT/s/``/`noallocheaders`/",
     differs,
     "append 8 1 ",
     {go1(22)}},
    // Edits of one case of the switch.
    {slice, R"(s/int\(capmem \/ goarch.PtrSize\)/&-1/)", differs, "append 8 0 0 0 1 "},
    {slice, "s/& 63/\\& 31/", differs, "append 4294967296 0 0 0 1 "},
    {slice, "s/> \\(maxAlloc >> shift\\)/>= (maxAlloc >> shift)/", differs, "append 2 0 0 0 "},
    {slice, "s/capmem, overflow = math/capmem, _ = math/", differs, "append 3 0 0 0 "},
    // Edits of a function that growslice calls.
    {slice, restrict_to_function("isPowerOfTwo", "s/== 0/== 0 || x == 24/"), differs,
     "append 24 0 0 0 1 "},
    {slice, restrict_to_function("isPowerOfTwo", "s/-1/>>1/"), differs, "append 5 0 0 0 "},
    {"internal/runtime/math/math.go", "s/4\\*goarch/5*goarch/", differs, "expected:      panic"},
    {"internal/abi/type.go", "/\\) Pointers\\(/s/!= 0/== 0/", differs, "append 1 0 0 0 "},
    {"internal/abi/type.go", "/\\) Pointers\\(/s/!= 0/> 8/", rejected, "PtrBytes"},
    {"internal/runtime/sys/intrinsics.go", "s/ 49, 28, 3,/ 49, 27, 3,/", differs,
     "append 268435456 "},
    {"runtime/stubs.go", restrict_to_function("divRoundUp", "s/ - 1//"), differs,
     "append 1 0 0 0 8 "},
    {"runtime/stubs.go", restrict_to_function("add", "/return/i if x == 4000 { panic(\"odd\") }"),
     rejected, "arguments that may panic"},
    {"runtime/malloc.go", R"(/^func mallocgc\(/a if size == 4096 { panic("no") })", rejected,
     "a panic in mallocgc"},
    // Edits after the allocation.
    {slice, insert_before_last_return("if et.Size_ == 1000003 { newcap++ }"), differs,
     "append 1000003 0 0 0 1 "},
    {slice, insert_before_last_return("if num == 77 { newLen-- }"), differs, "the wrong length"},
    {slice, insert_before_last_return("_ = capmem / (lenmem - 48)"), differs, "a division by zero"},
    {slice, insert_before_last_return("for oldCap == 5000 {}"), differs, "an infinite loop"},
    {slice, insert_before_last_return("if writeBarrier.enabled { newcap-- }"), rejected,
     "writeBarrier"},
    {slice, insert_before_last_return("memclrNoHeapPointers(unsafe.Pointer(\\&newcap), 1)"),
     rejected, "slice.go:"},
    {msize, "$a func init() { gc.SizeClassToSize[3] = 32 }", rejected, "may change"},
    {slice,
     insert_before_last_return("if newcap < 0 { newcap = newLen }"),
     differs,
     " -2147483648",
     {go1(26), Arch::x86}},
    // Constants that go1.19 cannot evaluate, or that depend on a computed experiment.
    {slice,
     "$a const limit int = goexperiment.RegabiArgsInt\n" +
         insert_before_last_return("if limit > 0 { newcap-- }"),
     rejected, "RegabiArgsInt"},
    // Edits of the allocation.
    {slice, restrict_to_function("growslice", "s/mallocgc\\(capmem, et/mallocgc(newlenmem, et/"),
     differs, "allocates fewer than cap*size bytes"},
    {"runtime/mcache.go",
     R"(/^func \(c \*mcache\) allocLarge\(/a if size == 40960 { panic("no") })", rejected,
     "a panic in allocLarge"},
    // Edits of the other entry points.
    {slice,
     restrict_to_function("growsliceBuf",
                          "s/return (growslice.*)/s := \\1; s.cap = newLen; return s/"),
     differs, "append 1 0 0 0 33 "},
    {slice, restrict_to_function("growsliceBuf", "s/newLen, newCap/newLen, bufLen/"), differs,
     "growsliceBuf"},
    {slice, restrict_to_function("growsliceBuf", "s/> bufLen/> bufLen+1/"), differs,
     "growsliceBuf allocates fewer"},
    {slice, restrict_to_function("moveSlice", "s/new, len, cap/new, len, len/"), differs,
     "moveSlice"},
    {slice, restrict_to_function("moveSliceNoScan", "s/uintptr\\(cap\\)/uintptr(len)/"), differs,
     "moveSliceNoScan allocates fewer"},
    {slice, restrict_to_function("moveSliceNoCap", "s/lenmem, false/lenmem, true/"), differs,
     "append 8 1 0 0 65 "},
    {slice, restrict_to_function("moveSliceNoCapNoScan", "s/return new,/return old,/"), differs,
     "moveSliceNoCapNoScan allocates fewer"},
    // Equivalent edits.
    {slice, restrict_to_function("nextslicecap", "s/newcap \\+ newcap/oldCap << 1/"), equal,
     "proved"},
    {slice, restrict_to_function("nextslicecap", "s/\\+= .*/+= newcap\\/4 + 192/"), equal,
     "proved"},
    {slice, restrict_to_function("nextslicecap", "s/<= 0/< 0/"), equal, "proved"},
    {slice, "s/case isPowerOfTwo/case false \\&\\& isPowerOfTwo/", equal, "proved"},
    {slice, insert_before_last_return("if newcap < newLen { newcap = newLen }"), equal, "proved"},
    {msize, "s/return reqSize &\\^ .*/return reqSize \\/ pageSize * pageSize/", equal, "proved"},
};

INSTANTIATE_TEST_SUITE_P(, EditedSource, testing::ValuesIn(quick_edits));
INSTANTIATE_TEST_SUITE_P(Long, EditedSource, testing::ValuesIn(other_edits));

}  // namespace
}  // namespace growcheck::test
