// Generated functions of the subset, run by real Go and by the interpreter.
#include "props/source/interpreter.hpp"

#include <sstream>

#include <rapidcheck/Random.h>

#include "props/source/claim.hpp"
#include "props/source/reader.hpp"
#include "props/source/tree_transforms.hpp"
#include "props/util/text.hpp"
#include "support/needs_go.hpp"
#include "support/settings.hpp"

namespace growcheck::test {
namespace {

using Strings = std::vector<std::string>;

const Strings types{"int",    "uint",  "int8",   "uint8",  "int16",
                    "uint16", "int32", "uint32", "uintptr"};

constexpr std::string_view prelude = R"(package main

import "math/bits"

type pair struct{ x, y int }

var table = [8]uint16{3, 0, 65535, 2, 2, 7}

const letters = "\x00\x05\xff"

func swapped(p pair) (q pair, odd bool) { q.x, q.y = p.y, p.x; odd = p.x&1 != 0; return }
func (p pair) sum() int                 { return p.x + p.y }
func length(n uint) int                 { return bits.Len(n) }
func same(n int) int                    { return n }

func show(f func(int, int) int, a, b int) {
	defer func() {
		if recover() != nil {
			println("panic")
		}
	}()
	println(f(a, b))
}
)";

/// Generates a `func(a, b int) int`. A linear one combines two variables only by sums and
/// comparisons.
class FunctionGenerator {
 public:
  explicit FunctionGenerator(std::uint64_t seed) : random_(seed) {}

  std::string generate_function(const std::string& name, bool linear) {
    linear_ = linear;
    return str_cat("func ", name, "(a, b int) int {\nc, p := a, pair{y: b}\n",
                   generate_statements(2), "return ", generate_integer("int", 2),
                   " + c + p.sum()\n}\n");
  }

  std::int64_t generate_input() {
    const std::uint64_t power_of_two = std::uint64_t{1} << draw_below(64);
    const std::uint64_t bits =
        draw_below(3) == 0 ? random_.next() : power_of_two + draw_below(3) - 1;
    return static_cast<std::int64_t>(draw_below(4) == 0 ? 0 - bits : bits);
  }

 private:
  std::size_t draw_below(std::size_t n) { return random_.next() % n; }
  std::string choose_one(const Strings& choices) { return choices[draw_below(choices.size())]; }

  /// The result is never a constant expression, whose overflow would be a compile error.
  std::string generate_integer(const std::string& type, int depth) {
    if (depth == 0) return str_cat(type, '(', choose_one({"a", "b", "c", "p.x", "p.y"}), ')');
    const std::string x = generate_integer(type, depth - 1);
    const std::string literal = choose_one({"1", "2", "3", "7", "24", "85", "127"});
    switch (draw_below(9)) {
      case 0:
        return str_cat(type, '(', generate_integer(choose_one(types), depth - 1), ')');
      case 1:
        return str_cat('(', choose_one({"-", "^", "+"}), x, ')');
      case 2:
        return str_cat('(', x, choose_one({" + ", " - "}), generate_integer(type, depth - 1), ')');
      case 3:
        return str_cat('(', x, choose_one({" << ", " >> "}),
                       choose_one({literal, "(c % 70)", "uint8(b)"}), ')');
      case 4:
        return str_cat(type, '(',
                       choose_one({"table[a&7]", "table[uint(c)%9]", "letters[b&3]",
                                   "length(uint(c))", "table[table[b&1]]"}),
                       ')');
      default:
        const std::string op = choose_one({" * ", " / ", " % ", " & ", " | ", " ^ ", " &^ "});
        return str_cat('(', x, op,
                       linear_ || draw_below(2) == 0 ? literal : generate_integer(type, depth - 1),
                       ')');
    }
  }

  std::string generate_condition(int depth) {
    const std::string type = choose_one(types);
    const std::string x = generate_integer(type, 1);
    const std::string u = generate_integer("uint32", 0);
    switch (draw_below(depth == 0 ? 3 : 6)) {
      case 0:
        return choose_one(
            {str_cat(u, "&(", u, "-1) == 0"), str_cat(u, "|uint32(c) < 1<<", draw_below(32))});
      case 3:
        return str_cat("!(", generate_condition(0), ')');
      case 4:
        return str_cat('(', generate_condition(0), choose_one({" && ", " || "}),
                       generate_condition(0), ')');
      default:
        return x + choose_one({" < ", " <= ", " > ", " >= ", " == ", " != "}) +
               generate_integer(type, 1);
    }
  }

  std::string generate_statements(int depth) {
    std::string all;
    for (std::size_t count = 1 + draw_below(linear_ ? 2 : 3); count > 0; --count)
      all += generate_statement(depth) + '\n';
    return all;
  }

  std::string generate_statement(int depth) {
    const std::string target = choose_one({"a", "b", "c", "p.x"});
    const auto generate_body = [&] { return generate_statements(depth - 1); };
    const auto generate_jump = [&](const Strings& jumps) {
      return str_cat("if ", generate_condition(0), " { ", choose_one(jumps), " }\n");
    };
    switch (draw_below(depth == 0 ? 5 : 10)) {
      case 0:
        return choose_one(
            {"a, b = b, a", "c++", "p.y--", "p, _ = swapped(p)", "c /= -1", "b %= -7"});
      case 1:
        // The variable is dead, but its initializer can panic.
        return str_cat("{ unread := ", generate_integer("int", 1), "; _ = unread }");
      case 2:
        return str_cat("{ var c int; c += same(", generate_integer("int", 1), "); b -= c }");
      case 5:
        return str_cat("if ", generate_condition(1), " {\n", generate_body(), "} else {\n",
                       generate_body(), generate_jump({"return c"}), '}');
      case 6:
        return str_cat("for i := 0; i < 3; i++ {\n", generate_jump({"break", "continue"}),
                       generate_body(), "c += i\n}");
      case 7:
        return str_cat("switch ", target, " & 3 {\ncase 0, 1:\n", generate_body(),
                       choose_one({"", "fallthrough\n"}), "default:\n", generate_jump({"break"}),
                       generate_body(), choose_one({"", "fallthrough\n"}), "case 2:\nc--\n}");
      case 8:
        ++label_count_;
        return str_cat(
            "label", label_count_, ":\nfor i, v := range table {\nswitch {\ncase i > c&7:\n",
            choose_one({"break", "continue"}), " label", label_count_, "\n}\na += int(v)\n}");
      default:
        return str_cat(target, choose_one({" = ", " += ", " -= "}), generate_integer("int", 2));
    }
  }

  rc::Random random_;
  bool linear_ = false;
  int label_count_ = 0;
};

/// Returns whether `function` has the result that Go printed as `go_output`.
bool returns_expected(const source::Node& root, std::size_t function,
                      const source::Inputs& arguments, const std::string& go_output) try {
  source::RunContext context;
  const source::Value result = run_function(root, function, arguments, context);
  return go_output != "panic" && result == std::stoll(go_output);
} catch (const Undefined&) {
  return go_output == "panic";
}

using Interpreter = NeedsGo;

TEST_F(Interpreter, MatchesGoRunConcretelyAndSymbolically) {
  constexpr int function_count = 300;
  constexpr int linear_function_count = 40;
  constexpr int calls_per_function = 10;
  FunctionGenerator generator(get_settings().seed);
  std::string program(prelude);
  std::string call_sum;
  std::string calls;
  std::vector<std::array<std::int64_t, 2>> inputs;
  for (int f = 0; f < function_count; ++f) {
    program += generator.generate_function(str_cat('f', f), f < linear_function_count);
    call_sum += str_cat(" + f", f, "(a, b)");
    for (int i = 0; i < calls_per_function; ++i) {
      const auto [a, b] =
          inputs.emplace_back(std::array{generator.generate_input(), generator.generate_input()});
      calls += str_cat("show(f", f, ", ", a, ", ", b, ")\n");
    }
  }
  sh.write("main.go", str_cat(program, "func nextslicecap(a, b int) int { return 0", call_sum,
                              " }\nfunc main() {\n", calls, "}\n"));
  std::istringstream go_output(get_output("go run -gcflags='-N -l' main.go 2>&1"));
  const source::Node root = source::read_tree(sh.get_directory() / "main.go", Arch::amd64);

  int panic_count = 0;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::string name = str_cat("main.f", i / calls_per_function);
    const std::size_t function = find_function(root, name + " (int int)(int)").value();
    const source::Inputs arguments{inputs[i][0], inputs[i][1]};
    std::string line;
    ASSERT_TRUE(std::getline(go_output, line));
    panic_count += line == "panic" ? 1 : 0;
    const std::string call =
        str_cat(name, '(', inputs[i][0], ", ", inputs[i][1], ") returns ", line);
    ASSERT_TRUE(returns_expected(root, function, arguments, line)) << call;
    if (i / calls_per_function >= linear_function_count || i % calls_per_function > 1) continue;

    const Exploration on_terms = explore_paths(2, [&](std::span<const Term> unknowns) {
      const source::Inputs terms{unknowns[0] + INT64_MIN, unknowns[1] + INT64_MIN};
      if (terms != arguments) return CaseResult::discarded;
      return holds_if(returns_expected(root, function, terms, line));
    });
    ASSERT_FALSE(on_terms.failure)
        << call << ", but not on terms " << on_terms.exception.value_or("");
    ASSERT_GT(on_terms.path_count, 0U) << call;
  }
  EXPECT_GT(panic_count, 100);
  EXPECT_LT(panic_count, function_count * calls_per_function * 2 / 3);
}

}  // namespace
}  // namespace growcheck::test
