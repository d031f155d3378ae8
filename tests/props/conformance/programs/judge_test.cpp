// judge_program accepts exactly the outputs that some legal sequence of capacities explains.
#include <gtest/gtest.h>

#include "props/conformance/programs/fault_injecting_interpreter.hpp"
#include "props/conformance/programs/syntax_builders.hpp"
#include "support/settings.hpp"

namespace growcheck::test::syntax {
namespace {

class JudgeProgram : public testing::Test {
 protected:
  /// Judges `a := append([]int{1, 2}, 3)` and then `body`.
  Judgement judge_output(Block body, const std::vector<std::string>& lines,
                         Termination termination = Termination::returned) const {
    body.insert(body.begin(), make_declaration(a, make_append(make_literal({1, 2}), 3)));
    return judge_program({std::move(body)}, {lines, termination});
  }

  bool accepts_output(const Block& body, const std::vector<std::string>& lines,
                      Termination termination = Termination::returned) const {
    const ProgramStatus status = judge_output(body, lines, termination).status;
    EXPECT_TRUE(status == ProgramStatus::passed || status == ProgramStatus::failed);
    return status == ProgramStatus::passed;
  }

  const Expression a = make_variable(0);
  const Expression b = make_variable(1);
  const Statement print_capacity = make_print(make_builtin(BuiltinName::cap, a));
  /// This block prints 9 if the capacity of `a` is at least 4, and otherwise 1.
  const Block alias_test{make_declaration(b, make_append(a, 4)),
                         make_assignment(make_index(b, 0), make_constant(9)),
                         make_print(make_index(a, 0))};
};

TEST_F(JudgeProgram, AcceptsEveryCapacityFromTheLength) {
  for (int capacity = -1; capacity < 70; ++capacity)
    EXPECT_EQ(accepts_output({print_capacity}, {std::to_string(capacity)}), capacity >= 3)
        << capacity;
  EXPECT_EQ(judge_output({print_capacity}, {"2"}).symptom, Symptom::wrong_capacity);
  for (const char* word : {"", "04", "+4", "4.0", "true", "99999999999999999999"})
    EXPECT_FALSE(accepts_output({print_capacity}, {word})) << word;
}

TEST_F(JudgeProgram, RejectsACapacityThatChanges) {
  const Block body{print_capacity, make_assignment(a, make_reslice(a, 1, 2)), print_capacity};
  EXPECT_TRUE(accepts_output(body, {"7", "6"}));
  EXPECT_FALSE(accepts_output(body, {"7", "7"}));
}

TEST_F(JudgeProgram, AcceptsBothOutcomesOfAnUnprintedCapacityAndNoOther) {
  for (int value = 0; value < 12; ++value)
    EXPECT_EQ(accepts_output(alias_test, {std::to_string(value)}), value == 1 || value == 9)
        << value;
}

TEST_F(JudgeProgram, RequiresAliasingToAgreeWithAnEarlierOrLaterCapacity) {
  Block earlier = alias_test;
  earlier.insert(earlier.begin(), print_capacity);
  Block later = alias_test;
  later.push_back(print_capacity);
  for (const int capacity : {3, 4, 5, 100}) {
    for (const std::string value : {"1", "9"}) {
      const bool is_legal = (capacity > 3) == (value == "9");
      EXPECT_EQ(accepts_output(earlier, {std::to_string(capacity), value}), is_legal);
      EXPECT_EQ(accepts_output(later, {value, std::to_string(capacity)}), is_legal);
    }
  }
}

TEST_F(JudgeProgram, RequiresABoundsCheckToAgreeWithEarlierAliasing) {
  Block body = alias_test;
  body.push_back(make_assignment(b, make_reslice(a, 0, 4)));
  EXPECT_TRUE(accepts_output(body, {"9"}));
  EXPECT_TRUE(accepts_output(body, {"1"}, Termination::panicked));
  EXPECT_EQ(judge_output(body, {"1"}).status, ProgramStatus::failed);
  EXPECT_EQ(judge_output(body, {"9"}, Termination::panicked).status, ProgramStatus::failed);
}

TEST_F(JudgeProgram, ReportsAHugeCapacityAndFailsOnACrashAfterIt) {
  const Block body{print_capacity, {Show{true, true, true, true, true}, {a}}};
  const std::vector<std::string> lines{"1073741832"};
  EXPECT_EQ(judge_output({print_capacity}, lines).growths.at(0).printed_capacity, 1073741832);
  EXPECT_EQ(judge_output(body, lines, Termination::crashed).status, ProgramStatus::failed);
  // The model cannot evaluate the rest, so the program is discarded, but a crash is still a
  // failure.
  const Block unbounded{print_capacity,
                        make_declaration(b, {Make{}, {print_capacity[0]}, slice_type})};
  EXPECT_EQ(judge_output(unbounded, lines).status, ProgramStatus::discarded);
  EXPECT_EQ(judge_output(unbounded, lines, Termination::crashed).status, ProgramStatus::failed);
  EXPECT_EQ(judge_output(unbounded, lines, Termination::timeout).status,
            ProgramStatus::inconclusive);
}

TEST_F(JudgeProgram, WrongOutputThatExhaustsTheStepLimitIsInconclusive) {
  Block body(10, make_assignment(a, make_append(a, 4)));
  const Expression counter = make_variable(2, int_type);
  Expression condition = make_binary(Operator::less, counter, make_constant(5000));
  condition.type = get_basic_types().boolean;
  body.push_back({For{}, {counter, make_constant(0), condition}});
  body.push_back(make_print(make_index(a, 0)));
  EXPECT_TRUE(accepts_output(body, {"1"}));
  EXPECT_EQ(judge_output(body, {"2"}).status, ProgramStatus::inconclusive);
}

TEST_F(JudgeProgram, AcceptsTheIndependentInterpreterUnderEveryGrowthRuleAndOrder) {
  using enum FaultInjectingInterpreter::Growth;
  using enum FaultInjectingInterpreter::Order;
  int discarded_count = 0;
  for (std::uint64_t index = 0; index < 1000; ++index) {
    const Program program = generate_program(get_settings().seed, index, {}).value();
    for (const auto growth : {exact, doubling, oversized}) {
      for (const auto order : {left_to_right, calls_first}) {
        const ProgramResult output =
            FaultInjectingInterpreter({}, growth, order).run({&program, 1}).at(0);
        const ProgramStatus status = judge_program(program, output).status;
        ASSERT_NE(status, ProgramStatus::failed) << program << format_output(output);
        discarded_count += status == ProgramStatus::passed ? 0 : 1;
      }
    }
  }
  EXPECT_LE(discarded_count, 60);
}

TEST_F(JudgeProgram, FailsOnMissingOrExtraOutputAndOnEveryFatalTermination) {
  int checked_count = 0;
  for (std::uint64_t index = 0; index < 200; ++index) {
    const Program program = generate_program(get_settings().seed, index, {}).value();
    const ProgramResult correct = FaultInjectingInterpreter().run({&program, 1}).at(0);
    if (correct.lines.empty() || judge_program(program, correct).status != ProgramStatus::passed)
      continue;
    std::vector<ProgramResult> outputs(3, correct);
    outputs[0].lines.pop_back();
    outputs[1].lines.emplace_back("7");
    outputs[2].lines.back() += "x";
    for (const Termination termination : {Termination::crashed, Termination::timeout})
      outputs.push_back({correct.lines, termination});
    for (const ProgramResult& output : outputs) {
      EXPECT_EQ(judge_program(program, output).status, ProgramStatus::failed)
          << program << format_output(output);
    }
    ++checked_count;
  }
  EXPECT_GE(checked_count, 180);
}

}  // namespace
}  // namespace growcheck::test::syntax
