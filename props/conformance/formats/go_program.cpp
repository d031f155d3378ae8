#include "go_program.hpp"

#include <algorithm>
#include <iterator>
#include <ostream>
#include <sstream>
#include <stdexcept>
#include <tuple>

#include <boost/algorithm/string/replace.hpp>

#include "../../util/target_names.hpp"
#include "../../util/text.hpp"
#include "../programs/go_file.hpp"
#include "vector_file.hpp"

namespace growcheck {
namespace {

// Each program defines recordOperands, recordCapacity and runCase. gc's println makes two system
// calls for each operand, so a row is one string.
constexpr std::string_view vector_hooks = R"(var result string

// A panic is a result only after both operands were made.
func recordOperands() { result = "panic" }

func recordCapacity(capacity int) { result = formatDecimal(capacity) }

func runCase(grow func(int, int, int), size, ptrs string, length, capacity, add int) {
	println("# append " + size + " " + ptrs + " " + formatDecimal(length) + " " + formatDecimal(capacity) + " " + formatDecimal(add))
	result = "skip"
	callAndRecover(grow, length, capacity, add)
	println(rowStart + size + "," + ptrs + "," + formatDecimal(length) + "," + formatDecimal(capacity) + "," + formatDecimal(add) + "," + result)
})";

// A line is `-1` if make panics, `0 -1` if append panics, and else `0 CAPACITY WRONG_INDEX`.
constexpr std::string_view test_case_hooks = R"(var wrongIndex int

//go:noinline
func recordOperands() { printField(0) }

//go:noinline
func recordCapacity(capacity int) { printField(capacity) }

func runCase(grow func(int, int, int), size, ptrs string, length, capacity, add int) {
	wrongIndex = -1
	callAndRecover(grow, length, capacity, add)
	printInt(wrongIndex)
})";

constexpr std::string_view call_and_recover_function =
    R"(func callAndRecover(grow func(int, int, int), length, capacity, add int) {
	defer func() { recover() }()
	grow(length, capacity, add)
})";

// The inputs are encoded in a string, which compiles much faster than a composite literal.
constexpr std::string_view run_table_function =
    R"(func runTable(grow func(int, int, int), size, ptrs, table string) {
	length := 0
	capacity := 0
	add := 0
	for i := 0; i < len(table); i++ {
		if table[i] == ';' {
			runCase(grow, size, ptrs, length, capacity, add)
			add = 0
		} else if table[i] == ' ' {
			length = capacity
			capacity = add
			add = 0
		} else {
			add = add*10 + int(table[i]-'0')
		}
	}
})";

// markNAME writes a value that depends on the index, and checkNAME verifies it, which detects moved
// elements. If the length is FULL_LENGTH they visit every element. Otherwise they sample at most
// nine, because an interpreter would take minutes for all. A panic in checkNAME leaves wrongIndex
// set.
constexpr std::string_view contents_functions = R"(//go:noinline
func markNAME(s []TYPE, offset int) {
	for i := len(s) - 1; i >= 0; i = getPreviousSample(i, len(s), FULL_LENGTH) {
		mark := (i+offset)%7 + 1
		SET_MARK
	}
}

//go:noinline
func checkNAME(s []TYPE, start, count, offset int) {
	if wrongIndex >= 0 {
		return
	}
	for j := count - 1; j >= 0; j = getPreviousSample(j, count, FULL_LENGTH) {
		i := start + j
		mark := (j+offset)%7 + 1
		wrongIndex = i
		if !(HAS_MARK) {
			return
		}
	}
	wrongIndex = -1
})";

constexpr std::string_view previous_sample_function =
    R"(func getPreviousSample(i, count, fullLength int) int {
	if count == fullLength {
		return i - 1
	}
	previous := i - count/8 - 1
	if previous < 0 && i > 0 {
		return 0
	}
	return previous
})";

/// Returns the length at which every element of `size` bytes is checked. The array exceeds 32 KiB.
std::int64_t get_full_contents_length(std::int64_t size) { return 40'000 / size + 1; }

constexpr std::string_view word_size_function = R"(func hasLongInts() bool {
	n := 1
	for i := 0; i < 31; i++ {
		n += n
	}
	return n > 0
})";

/// An element type, with Go code that stores the int `mark`, 1 to 7, in `s[i]`, and tests for it.
struct ElementSyntax {
  std::string type;
  std::string set_mark = {};
  std::string has_mark = {};
};

/// Returns the most common Go type with the element layout of `q`, because interpreters have
/// special paths for common types.
ElementSyntax get_element_syntax(const Question& q, int word_bits) {
  const auto get_number_syntax = [](const std::string& type) {
    return ElementSyntax{type, "s[i] = " + type + "(mark)", "s[i] == " + type + "(mark)"};
  };
  const auto get_pointer_syntax = [](const std::string& type, const std::string& pointer) {
    return ElementSyntax{type, str_cat(pointer, " = new(int); *", pointer, " = mark"),
                         pointer + " != nil && *" + pointer + " == mark"};
  };
  const std::int64_t word_count = q.size / (word_bits / 8);
  if (q.pointers) {
    if (word_count == 1) return get_pointer_syntax("*int", "s[i]");
    if (word_count == 2)
      return {"string", R"(s[i] = "1234567"[:mark])", R"(s[i] == "1234567"[:mark])"};
    if (word_count == 3) return {"[]int", "s[i] = make([]int, mark)", "len(s[i]) == mark"};
    return get_pointer_syntax(str_cat('[', word_count, "]*int"),
                              str_cat("s[i][", word_count - 1, ']'));
  }
  if (q.size == 0) return {"struct{}"};
  if (q.size == word_bits / 8) return get_number_syntax("int");
  if (q.size == 1 || q.size == 4 || q.size == 8)
    return get_number_syntax(q.size == 1 ? "byte" : q.size == 4 ? "int32" : "float64");
  const std::string last_byte = str_cat("s[i][", q.size - 1, ']');
  return {str_cat('[', q.size, "]byte"), last_byte + " = byte(mark)", last_byte + " == byte(mark)"};
}

std::string emit_append(const std::string& s, const std::string& t, AppendForm form,
                        std::int64_t add) {
  std::string call = s + " = append(" + s;
  for (std::int64_t i = 0; form == AppendForm::listed && i < add; ++i)
    call += str_cat(", ", t, '[', i, ']');
  return call + (form == AppendForm::spread ? ", " + t + "...)" : ")");
}

/// Returns whether the appended slice of `q` is too large to create. An attempt could exhaust
/// memory.
bool cannot_reach_append(const Question& q, int word_bits) {
  return q.size > 0 &&
         q.add > (word_bits == 32 ? INT32_MAX : static_cast<std::int64_t>(limit_39)) / q.size;
}

/// Emits one function per element type and append, and the calls that run it on a table of inputs.
struct CapacityEmitter {
  AppendForm form;
  int word_bits;
  bool checks_contents;
  programs::GoDeclarations declarations = {};

  /// Returns the statements that run `questions`, and adds their dependencies to `declarations`.
  std::vector<std::string> emit_calls(std::span<const Question> questions, std::string_view hooks) {
    constexpr std::size_t max_call_length = 2000;
    for (const std::string_view source : {call_and_recover_function, hooks, run_table_function})
      declarations.add(source);
    const auto get_function_key = [&](const Question& q) {
      return std::tuple(q.size, q.pointers, cannot_reach_append(q, word_bits),
                        form == AppendForm::listed ? q.add : 0);
    };
    std::vector<std::string> calls;
    for (auto q = questions.begin(); q != questions.end();) {
      const auto key = get_function_key(*q);
      std::string call = str_cat("runTable(", declare_grow_function(*q), ", \"", q->size, "\", \"",
                                 q->pointers, "\", \"");
      for (; q != questions.end() && get_function_key(*q) == key && call.size() < max_call_length;
           ++q) {
        call += std::to_string(q->len) + ' ' + std::to_string(q->cap) + ' ' +
                std::to_string(q->add) + ';';
      }
      calls.push_back(call + "\")");
    }
    return calls;
  }

  // The slices are package-level, which keeps them out of the stack buffers of go1.25 and later.
  std::string declare_grow_function(const Question& q) {
    if (cannot_reach_append(q, word_bits)) {
      declarations.add("func skipAppend(length, capacity, add int) {}");
      return "skipAppend";
    }
    const std::string id = str_cat(q.size, q.pointers ? "p" : "");
    const std::string s = 's' + id;
    const std::string t = 't' + id;
    const ElementSyntax element = get_element_syntax(q, word_bits);
    declarations.add(str_cat("var ", s, ", ", t, " []", element.type));
    std::string marking;
    std::string checking;
    if (checks_contents && q.size > 0) {
      std::string functions = boost::replace_all_copy(std::string(contents_functions), "NAME", id);
      boost::replace_all(functions, "TYPE", element.type);
      boost::replace_all(functions, "FULL_LENGTH",
                         std::to_string(get_full_contents_length(q.size)));
      boost::replace_all(functions, "SET_MARK", element.set_mark);
      boost::replace_all(functions, "HAS_MARK", element.has_mark);
      declarations.add(previous_sample_function);
      declarations.add(functions);
      marking = str_cat("\tmark", id, '(', s, ", 1)\n\tmark", id, '(', t, ", 2)\n");
      checking = str_cat("\tcheck", id, '(', s, ", 0, length, 1)\n\tcheck", id, '(', s,
                         ", length, add, 2)\n");
    }
    std::string name = str_cat("grow", id, form == AppendForm::listed ? str_cat("by", q.add) : "");
    declarations.add(str_cat("func ", name, "(length, capacity, add int) {\n\t", s, " = make([]",
                             element.type, ", length, capacity)\n\t", t, " = make([]", element.type,
                             ", add)\n", marking, "\trecordOperands()\n\t",
                             emit_append(s, t, form, q.add), "\n\trecordCapacity(cap(", s, "))\n",
                             checking, '\t', s, " = nil\n\t", t, " = nil\n}"));
    return name;
  }
};

/// Returns a Go file that makes the operands of `q`, runs `setup`, appends, and prints `result`.
std::string emit_capacity_reproducer(const Question& q, AppendForm form, int word_bits,
                                     const std::string& setup, const std::string& result) {
  const std::string type = "[]" + get_element_syntax(q, word_bits).type;
  return str_cat("package main\n\nvar s ", type, "\n\nfunc main() {\n\ts = make(", type, ", ",
                 q.len, ", ", q.cap, ")\n\tt := make(", type, ", ", q.add, ")\n\t", setup,
                 emit_append("s", "t", form, q.add), "\n\tprintln(", result, ")\n}\n");
}

}  // namespace

bool has_smaller_element(const Question& a, const Question& b) {
  return std::pair(a.size, a.pointers) < std::pair(b.size, b.pointers);
}

void write_go_program(Target target, Plan plan, std::ostream& out) {
  if (!plan.max_bytes) {
    throw std::invalid_argument(
        "a Go program allocates its arrays, so --max-bytes cannot be unlimited");
  }
  plan.max_element_sizes = 2000;  // Compile time grows with the number of element types.
  const Rules rules = rules_of(target);
  std::vector<Question> questions;
  VectorFilePreamble declaration{.is_program_output = true};
  for_each_test_case(rules, plan,
                     [&](const Question& q) { declaration.add(questions.emplace_back(q)); });
  std::stable_sort(questions.begin(), questions.end(), has_smaller_element);

  std::string head = format_vector_header(declaration);
  head.pop_back();
  CapacityEmitter emitter{AppendForm::spread, rules.word_bits, false};
  emitter.declarations.add(word_size_function);
  emitter.declarations.add(programs::decimal_function);
  std::vector<std::string> calls = emitter.emit_calls(questions, vector_hooks);
  out << "// Code generated by growcheck vectors. DO NOT EDIT.\n\n"
      << "// It prints what append does, as a vector file for " << to_string(target) << ":\n//\n"
      << "//\tgo run vectors.go 2>&1 | growcheck check --file -\npackage main\n\n"
      << "const wordBits = " << rules.word_bits << "\nconst head = `" << head << "`\n"
      << "const rowStart = \"" << format_row_prefix(target) << "\"\n"
      << emitter.declarations.emit_source()
      << programs::emit_main(R"(if hasLongInts() != (wordBits == 64) {
		println("these vectors are for", wordBits, "bit words: pass another --arch")
		return
	}
	println(head))",
                             std::move(calls));
}

programs::GoTestCase emit_capacity_case(std::span<const Question> questions, AppendForm form,
                                        int word_bits) {
  CapacityEmitter emitter{form, word_bits, true};
  const std::string calls = join(emitter.emit_calls(questions, test_case_hooks), "\n\t");
  return {.shared_declarations = emitter.declarations.get_all(),
          .declarations = "func capacities$ID() {\n\t" + calls + "\n}",
          .entry_function = "capacities$ID"};
}

std::optional<Question> get_full_contents_input(const Question& input, AppendForm form) {
  if (input.size == 0) return std::nullopt;
  const std::int64_t length = get_full_contents_length(input.size);
  if (input.cap < 2 * length) return std::nullopt;
  return Question{input.size, input.pointers, length, length,
                  form == AppendForm::spread ? length : 1};
}

std::optional<CapacityLine> parse_capacity_line(const std::string& line) {
  std::istringstream stream(line);
  const std::vector<std::int64_t> fields(std::istream_iterator<std::int64_t>(stream), {});
  if (fields.empty() || fields.size() > 3 || !stream.eof()) return std::nullopt;
  CapacityLine parsed{.has_operands = fields[0] == 0};
  if (fields.size() == 3) parsed.capacity = fields[1];
  if (fields.size() == 3 && fields[2] >= 0) parsed.wrong_index = fields[2];
  return parsed;
}

std::string emit_capacity_program(const Question& question, AppendForm form, int word_bits) {
  return emit_capacity_reproducer(question, form, word_bits, "", "cap(s)");
}

std::string emit_contents_reproducer(const Question& question, AppendForm form, int word_bits,
                                     std::int64_t index) {
  const ElementSyntax element = get_element_syntax(question, word_bits);
  const std::string operand =
      index < question.len ? str_cat("s[", index, ']') : str_cat("t[", index - question.len, ']');
  return emit_capacity_reproducer(
      question, form, word_bits,
      "mark := 1\n\t" + boost::replace_all_copy(element.set_mark, "s[i]", operand) + "\n\t",
      boost::replace_all_copy(element.has_mark, "s[i]", str_cat("s[", index, ']')));
}

// gc does not allocate the operand of `append(s, make(...)...)`, so the length reaches growslice.
std::string emit_size_limit_program(std::span<const Question> questions, int word_bits) {
  std::string source = "package main\n";
  std::string calls;
  for (const Question& q : questions) {
    const std::string type = "[]" + get_element_syntax(q, word_bits).type;
    source += str_cat("\nvar s", q.size, " = make(", type, ", ", q.len, ", ", q.cap,
                      ")\n\nfunc grow", q.size, "(n int) {\n\tpanicked := true\n",
                      "\tdefer func() { recover(); println(panicked) }()\n\ts", q.size,
                      " = append(s", q.size, ", make(", type, ", n)...)\n\tpanicked = false\n}\n");
    calls += str_cat("\tgrow", q.size, '(', q.add, ")\n");
  }
  return source + "\nfunc main() {\n" + calls + "}\n";
}

}  // namespace growcheck
