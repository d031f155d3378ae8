#include <rapidcheck.h>
#include <boost/algorithm/string/replace.hpp>

#include "props/util/text.hpp"
#include "support/transcripts.hpp"

namespace growcheck::test {
namespace {

// The second word of a type's descriptor counts the bytes that can hold pointers.
constexpr std::string_view layout_prelude = R"(package main

import ("fmt"; "unsafe")

func getPointerFlag(value interface{}) int {
	if (*[2]*[2]uintptr)(unsafe.Pointer(&value))[0][1] != 0 { return 1 }
	return 0
}
)";

// `l` and `c` are plain ints, so reporting them does not make the slice escape.
constexpr std::string_view growth_function_template = R"(
//go:noinline
func NAME() []TYPE {
	var x TYPE
	START
	for i := 0; i < 40; i++ {
		l, c := len(s), cap(s)
		s = append(s, VALUES)
		if cap(s) != c { printGrowth("ESCAPE", unsafe.Sizeof(x), getPointerFlag([1]TYPE{}), l, c, len(s)-l, cap(s)) }
	}
	return RESULT
}
)";

std::string generate_type(rc::Random& random, int depth) {
  const auto draw_below = [&](std::size_t count) { return random.next() % count; };
  const auto generate_inner_type = [&] { return generate_type(random, depth - 1); };
  const auto draw_choice = [&](const std::vector<std::string>& choices) {
    return choices[draw_below(choices.size())];
  };
  if (depth == 0 || draw_below(4) == 0) {
    return draw_choice(
        {"bool",           "byte",      "int8",        "uint8",
         "int16",          "uint16",    "int32",       "uint32",
         "rune",           "float32",   "int64",       "uint64",
         "float64",        "complex64", "complex128",  "int",
         "uint",           "uintptr",   "string",      "error",
         "unsafe.Pointer", "struct{}",  "interface{}", "interface{ M(a, b int) (int, error) }",
         "func()"});
  }
  if (draw_below(3) == 0) {
    const std::string prefix =
        draw_choice({"*", "[]", "map[string]", "chan ", "<-chan ", "func(...int) ", "[0]", "[1]",
                     "[3]", "[0x11]", "[010]", "[1<<2]"});
    // Go has no channel of an element above 64 kB.
    return prefix + (prefix.find("chan") != std::string::npos ? generate_type(random, 0)
                                                              : generate_inner_type());
  }
  std::string fields = draw_below(6) == 0 ? "int16; " : "";
  for (std::size_t i = draw_below(5); i > 0; --i) {
    fields += draw_below(5) == 0 ? str_cat('f', i, ", g", i, ' ') : str_cat('f', i, ' ');
    fields += generate_inner_type();
    fields += draw_choice({"; ", "\n", " `json:\"a,omitempty\"`\n", " // note\n"});
  }
  return "struct { " + fields + "}";
}

}  // namespace

std::string generate_types_program(std::uint64_t seed, int count) {
  rc::Random random(seed);
  std::string body;
  for (int i = 0; i < count; ++i) {
    const std::string type = generate_type(random, 1 + i % 3);
    const std::string one_line =
        boost::replace_all_copy(boost::replace_all_copy(type, "\n", "@"), "\"", "\\\"");
    body += str_cat("\t{\n\t\tvar x [1]", type,
                    "\n\t\tfmt.Println(\"type\", unsafe.Sizeof(x[0]), getPointerFlag(x), \"",
                    one_line, "\")\n\t}\n");
  }
  return str_cat(layout_prelude, "\nfunc main() {\n", body, "}\n");
}

std::string generate_escapes_program() {
  std::string functions =
      "\nfunc printGrowth(escape string, size uintptr, ptrs, l, c, add, grown int) {\n"
      "\tif l*int(size) <= 64 { fmt.Println(\"growth\", escape, size, ptrs, l, c, add, grown) "
      "}\n}\n";
  std::string calls;
  int count = 0;
  for (const std::string type : {"byte", "[3]byte", "int32", "[5]byte", "int64", "*int", "[12]byte",
                                 "string", "[32]byte", "[33]byte"}) {
    for (const std::string values : {"x", "x, x, x"}) {
      for (const auto& [escape, start] :
           std::vector<std::pair<std::string, std::string>>{{"heap", "var s []TYPE"},
                                                            {"local", "var s []TYPE"},
                                                            {"local", "s := make([]TYPE, 0, 1)"},
                                                            {"local", "s := make([]TYPE, 1)"},
                                                            {"returned", "var s []TYPE"},
                                                            {"returned", "s := []TYPE{x}"}}) {
        const std::string name = str_cat("grow", count++);
        std::string function(growth_function_template);
        if (escape == "heap") {
          function =
              str_cat("\nvar kept", name, " []TYPE\n",
                      boost::replace_all_copy(function, "\t\tif cap",
                                              str_cat("\t\tkept", name, " = s\n\t\tif cap")));
        }
        for (const auto& [placeholder, replacement] :
             std::vector<std::pair<std::string, std::string>>{
                 {"NAME", name},
                 {"START", start},
                 {"VALUES", values},
                 {"ESCAPE", escape},
                 {"RESULT", escape == "returned" ? "s" : "nil"},
                 {"TYPE", type}}) {
          boost::replace_all(function, placeholder, replacement);
        }
        functions += function;
        calls += str_cat('\t', name, "()\n");
      }
    }
  }
  return str_cat(layout_prelude, functions, "\nfunc main() {\n", calls, "}\n");
}

}  // namespace growcheck::test
