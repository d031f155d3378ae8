// Tests the accepted syntax. The recordings check the sizes against real Go.
#include <gtest/gtest.h>

#include "props/analysis/go_type.hpp"
#include "support/matchers.hpp"
#include "support/rapid.hpp"

namespace growcheck::test {
namespace {

std::string get_type_error(const std::string& type, Arch arch = Arch::amd64) {
  return get_error_message([&] { parse_go_type(type, arch); });
}

std::string repeat_text(const std::string& part, int count) {
  std::string all;
  while (count-- > 0) all += part;
  return all;
}

TEST(GoType, ParsesTagsCommentsAndLineEnds) {
  const std::string pasted =
      "type User struct {\r\n"
      "\tID    int64  `json:\"id\"` // the key\r\n"
      "\tAdmin bool   \"a \\\" tag\"\r\n"
      "\t/* friends */ Next, Prev *User\r\n"
      "\t*sync.Mutex\r\n"
      "\tSeen  map[string]time.Time\r\n"
      "}\r\n";
  EXPECT_EQ(parse_go_type(pasted, Arch::amd64), (Element{48, true}));
  EXPECT_EQ(parse_go_type(pasted, Arch::x86), (Element{28, true}));
  EXPECT_EQ(parse_go_type("type List[T any] struct{ next *List[T]; n int }", Arch::amd64),
            (Element{16, true}));
  EXPECT_EQ(parse_go_type("[0]*int", Arch::amd64), (Element{0, false}));
  EXPECT_EQ(parse_go_type("any", Arch::wasm), (Element{16, true}));
}

TEST(GoType, ParsesDeclarationsInAnyOrder) {
  const auto get_size = [](const std::string& type) { return parse_go_type(type, Arch::x86).size; };
  EXPECT_EQ(get_size("type ID int16; type User struct{ id ID; on bool }"), 4);
  EXPECT_EQ(get_size("type User struct{ ID; ids [N]ID }\n\ntype ID int16\nconst N = 1 << 2\n"), 10);
  EXPECT_EQ(get_size("type (\n A = int8\n B int16\n)\nA"), 1);
  EXPECT_EQ(get_size("*[N]int"), 4);
  EXPECT_EQ(get_size("[0X1_0 * 0o10 * 010 * 0b10 * 10]byte"), 16 * 8 * 8 * 2 * 10);
  EXPECT_EQ(get_size("struct{ a int32; n atomic.Int64 }"), 16);
  EXPECT_TRUE(contains(get_type_error("type A int8; type B int16"), "name the element"));
  EXPECT_TRUE(contains(get_type_error("type A struct{ a [1]A }"), "contains itself"));
}

TEST(GoType, StandardTypeSizeDependsOnTheRelease) {
  const auto get_size = [](const char* type, int minor, Arch arch) {
    return parse_go_type(type, arch, go1(minor)).size;
  };
  EXPECT_EQ(get_size("bytes.Buffer", 11, Arch::amd64), 104);
  EXPECT_EQ(get_size("bytes.Buffer", 12, Arch::amd64), 40);
  EXPECT_EQ(get_size("sync.WaitGroup", 17, Arch::amd64), 12);
  EXPECT_EQ(get_size("sync.WaitGroup", 19, Arch::x86), 12);
  EXPECT_EQ(get_size("sync.WaitGroup", 20, Arch::x86), 16);
  EXPECT_EQ(get_size("time.Time", 8, Arch::x86), 16);
}

TEST(GoType, UnknownNameErrorSuggestsTheSizeOption) {
  for (const char* type : {"User", "url.URL", "[N]int", "struct{ sync.Map }", "[2]List[int]",
                           "type T int8; type Box[K, T any] struct{ v T }; Box[int, url.URL]"}) {
    EXPECT_TRUE(contains(get_type_error(type), "--size")) << type;
  }
}

TEST(GoType, RejectsDeepNestingAndOverflow) {
  EXPECT_EQ(parse_go_type(repeat_text("[1]", 100) + "int", Arch::amd64).size, 8);
  for (const char* opener : {"[1]", "*", "(", "struct{a ", "func(", "func()", "map["}) {
    EXPECT_TRUE(contains(get_type_error(repeat_text(opener, 100'000)), "more than 100 levels"))
        << opener;
  }
  EXPECT_TRUE(contains(get_type_error(repeat_text("[1]", 101) + "int"), "more than 100 levels"));
  EXPECT_TRUE(contains(get_type_error("[1<<32][1<<32]byte"), "overflows"));
  EXPECT_TRUE(contains(get_type_error("[1<<50]byte"), "gc refuses"));
  EXPECT_TRUE(contains(get_type_error("struct{a, b [1<<49]byte}"), "gc refuses"));
  EXPECT_EQ(parse_go_type("[1<<62]struct{}", Arch::amd64).size, 0);
  EXPECT_TRUE(contains(get_type_error("[99999999999999999999]byte"), "overflows"));
  EXPECT_TRUE(
      contains(get_type_error("struct{a, b [1<<30]byte}", Arch::x86), "overflows a 32-bit int"));
}

TEST(GoType, RandomInputIsRejectedOrGivesAValidElement) {
  int accepted = 0;
  EXPECT_TRUE(check_property(100, [&] {
    const auto token = rc::gen::element<std::string>(
        "struct", "func", "map", "chan", "interface", "int", "string", "x", "{", "}", "[", "]", "(",
        ")", "*", ",", ";", ".", "<-", "<<", "7", "0x", "`", "\"", "/*", "//", "\n", " ");
    const auto piece =
        rc::gen::weightedOneOf<std::string>({{20, token}, {1, rc::gen::arbitrary<std::string>()}});
    std::string source;
    for (const auto& part :
         *rc::gen::scale(0.1, rc::gen::container<std::vector<std::string>>(piece)))
      source += part;
    try {
      const Element element = parse_go_type(source, Arch::x86);
      RC_ASSERT(!find_validation_error({element.size, element.pointers}, 32));
      ++accepted;
    } catch (const std::invalid_argument& error) {
      RC_ASSERT(std::string(error.what()).size() > 10U);
    }
  }));
  EXPECT_GT(accepted, 0);
}

std::int64_t get_size(const std::string& type) { return parse_go_type(type, Arch::amd64).size; }

TEST(GoType, InstantiatesGenericTypes) {
  const std::string box =
      "type Box[T any] struct{ v T }; type Pair[K comparable, V any] struct{ k K; Box[V] }; ";
  EXPECT_EQ(get_size(box + "struct{ Box[int32]; n [3]int8 }"), 8);
  EXPECT_EQ(get_size(box + "struct{ Box[[3]int16] `tag` }"), 6);
  EXPECT_EQ(get_size(box + "struct{ a Box[Box[int8]]; b Box[int16] }"), 4);
  EXPECT_EQ(parse_go_type(box + "Pair[int8, string]", Arch::amd64), (Element{24, true}));
  EXPECT_EQ(
      get_size("type List[T any] struct{ next *T }; type User struct{ List[url.URL]; id int }"),
      16);
  EXPECT_EQ(get_size("type T int8; type Box[K, T any] struct{ v T }; Box[int8, int]"), 8);
  EXPECT_TRUE(contains(get_type_error(box + "Box"), "type parameter \"T\""));
  EXPECT_TRUE(
      contains(get_type_error("type L[T any] struct{ L[T] }; L[int]"), "more than 100 levels"));
  EXPECT_TRUE(contains(get_type_error("type D[T any] struct{ a T; b T }; " + repeat_text("D[", 20) +
                                      "int" + repeat_text("]", 20)),
                       "instantiations"));
}

TEST(GoType, EvaluatesOnlyTheConstantsThatTheSizeNeeds) {
  const std::string constants =
      "type Colour uint8\n"
      "const (\n Red Colour = iota\n Green // a comment\n Blue\n count\n)\n"
      "const (\n _ = 1 << (2 * iota)\n Four\n Sixteen\n)\n"
      "const name, ratio, quote = \"a;b\" + `)`, -1.5e+3, '\\''\n"
      "const timeout time.Duration = 5 * time.Second\n"
      "const Mask = ^uint(0) >> 1\n"
      "const Odd = 1 | 2\n";
  EXPECT_EQ(get_size(constants + "type Pixel struct{ c [count]Colour }"), 3);
  EXPECT_EQ(get_size(constants + "[(Sixteen - 1) / Four + 7 % Four + 8 >> Green]byte"), 10);
  EXPECT_EQ(get_size(constants + "*[len(name)]byte"), 8);
  EXPECT_TRUE(contains(get_type_error(constants + "[name]byte"), "expected an array's length"));
  EXPECT_TRUE(contains(get_type_error(constants + "[Odd]byte"), "found \"|\""));
  EXPECT_TRUE(contains(get_type_error("const A = B; const B = A; [A]int"), "more than 100 levels"));
  EXPECT_TRUE(contains(get_type_error("[1 / 0]int"), "divides by zero"));
}

}  // namespace
}  // namespace growcheck::test
