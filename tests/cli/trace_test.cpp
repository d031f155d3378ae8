#include "support/command_test.hpp"

namespace growcheck::test {
namespace {

using Tracing = CommandTest;
using Plot = CommandTest;

TEST_F(Tracing, ListsEachReallocationWithTotals) {
  EXPECT_EQ(get_output("growcheck trace --go 1.26 --elem int --to 5 --escape local --format csv"),
            "go,arch,len,cap,factor,bytes_copied,bytes_spare\n"
            "go1.26,amd64,1,4,,0,24\n"
            "go1.26,amd64,5,8,2.00,32,24\n");
  const auto totals =
      get_json("growcheck trace --go 1.17 --elem int --to 1025 --json").at(0).at("totals");
  EXPECT_EQ(totals.at("cap"), "1280");
  EXPECT_EQ(totals.at("bytes_copied"), std::to_string(2047 * 8));
  EXPECT_EQ(totals.at("bytes_spare"), std::to_string(255 * 8));
}

TEST_F(Tracing, SupportsInitialCapacityAndBulkAppends) {
  EXPECT_EQ(
      get_output("growcheck trace --go 1.22 --elem byte --cap 100 --add 30 --to 200 --format csv"),
      "go,arch,len,cap,factor,bytes_copied,bytes_spare\n"
      "go1.22,amd64,120,208,2.08,90,88\n"
      "go1.22,amd64,210,416,2.00,180,206\n");
  EXPECT_TRUE(fails_with("growcheck trace --elem int --cap 9223372036854775807", 2, "make panics"));
}

TEST_F(Tracing, CostsDoNotDependOnTheFinalLength) {
  const auto get_costs = [&](const std::string& to) {
    return get_json("growcheck trace --json --go 1.17 --size 8192 --to " + to).at(0).at("costs");
  };
  EXPECT_EQ(get_costs("5"), get_costs("99999"));
  // Growth by a quarter leaves at most a fifth spare, 1 - 0.2 / ln 1.25 on average, and copies
  // each element 1 / ln 1.25 times.
  EXPECT_NEAR(get_costs("5").at("worst_spare").get<double>(), 0.2, 0.001);
  EXPECT_NEAR(get_costs("5").at("mean_spare").get<double>(), 0.1037, 0.002);
  EXPECT_NEAR(get_costs("5").at("copies_per_element").get<double>(), 4.2, 0.3);
}

TEST_F(Tracing, AlignsRowsByLength) {
  const std::string table = get_output("growcheck trace --go 1.17 --go 1.18 --elem int --to 1200");
  EXPECT_TRUE(contains(table, "\n 849" + std::string(47, ' ') + "1280    1.51")) << table;
}

TEST_F(Tracing, GroupsEqualReleasesOnlyInTheTable) {
  const std::string trace = "growcheck trace --go all --elem int --to 1";
  EXPECT_TRUE(contains(get_output(trace), "go1.18-go1.27/amd64"));
  EXPECT_TRUE(contains(get_output(trace + " --format csv"), "go1.19,amd64,1,1"));
}

TEST_F(Tracing, NotesAStackBufferOnlyIfItChangesTheResult) {
  EXPECT_TRUE(contains(sh("growcheck trace --go 1.25 --elem int").err, "--escape"));
  EXPECT_EQ(sh("growcheck trace --go 1.24 --elem int").err, "");
  EXPECT_EQ(sh("growcheck trace --go 1.25 --size 40").err, "");
}

TEST_F(Tracing, TerminatesForAnyLengthAndReportsTheStopReason) {
  const auto get_stop_cause = [&](const std::string& options) {
    return get_json("growcheck trace --json " + options).at(0).at("stopped_by");
  };
  EXPECT_EQ(get_stop_cause("--size 0 --to 9223372036854775807"), nullptr);
  EXPECT_EQ(get_stop_cause("--size 1 --to 9223372036854775807"),
            "panic growslice: len out of range");
}

TEST_F(Plot, DrawsEachFormat) {
  const std::string plot = "growcheck plot --go 1.17 --go 1.18 --elem int ";
  EXPECT_TRUE(contains(get_output(plot), "go1.18/amd64, formula"));
  get_output(plot + "-o a.png && " + plot + "--show capacity -o a.SVG");
  EXPECT_TRUE(sh.read("a.png").starts_with("\x89PNG"));
  EXPECT_TRUE(contains(sh.read("a.SVG"), "</svg>"));
}

TEST_F(Plot, TitleAndFileNameAreNotInterpreted) {
  const std::string words = R"(`touch ran` "; system('touch ran'); " @x a_b^2 \n)";
  get_output("growcheck plot --elem int --title " + quote_argument(words) + " -o " +
             quote_argument("|touch ran.svg"));
  EXPECT_TRUE(contains(sh.read("|touch ran.svg"), words));
  EXPECT_EQ(get_output("ls"), "|touch ran.svg\n");
}

TEST_F(Plot, MissingGnuplotIsReportedAndKeepsTheOutputFile) {
  sh.write("a.svg", "old");
  EXPECT_TRUE(
      fails_with("PATH=" + quote_argument(binary_dir) + " growcheck plot --elem int -o a.svg", 2,
                 "gnuplot-nox"));
  EXPECT_EQ(sh.read("a.svg"), "old");
}

TEST_F(Plot, SvgTitleIsValidXml) {
  const auto render_plot = [&](const std::string& options) {
    return get_output("growcheck plot --format svg " + options);
  };
  EXPECT_TRUE(contains(render_plot("--elem int --title 'a[b[0]]>1 &#x0 <b>'"),
                       ">a[b[0]]&gt;1 &amp;#x0 &lt;b&gt;<"));
  EXPECT_TRUE(contains(render_plot(R"x(--elem int --title "$(printf 'a\377b\001c\357\277\277')")x"),
                       ">a\uFFFDb c\uFFFD<"));
  EXPECT_TRUE(contains(render_plot("--elem 'int /* ]]> */'"), "[]int /* ]]&gt; */<"));
}

}  // namespace
}  // namespace growcheck::test
