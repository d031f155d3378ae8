// The generator reaches each common mutant, and the reducer shrinks it. tests/live runs a whole
// campaign on every mutant.
#include "props/conformance/programs/mutants.hpp"

#include <gtest/gtest.h>

#include "props/conformance/programs/confirmation.hpp"
#include "props/conformance/programs/reducer.hpp"
#include "support/settings.hpp"

namespace growcheck::test {
namespace {

void expect_short_reproducer(const ProgramMutant& mutant, const programs::FailingProgram& failing) {
  FaultInjectingInterpreter runner({mutant.bug});
  std::array reductions{programs::Reduction{failing}};
  const programs::GeneratorPolicy policy;
  programs::Reducer(runner, policy, {}).reduce_failures(reductions);
  const programs::Failure failure = confirm_standalone(runner, reductions[0].failing).value();
  SCOPED_TRACE(str_cat(mutant.name, '\n', failure.reproducer.source));
  EXPECT_LE(std::ranges::count(failure.reproducer.source, '\n'), 25);
  EXPECT_NE(failure.reproducer.expected, failure.reproducer.actual);
  EXPECT_EQ(failure.is_compile_error(), mutant.is_compile_error());
}

// A single test covers all mutants, because generating the programs takes most of the time.
TEST(CommonMutants, AreFoundAndReduced) {
  std::vector<ProgramMutant> remaining = common_mutants;
  for (std::uint64_t index = 0; index < 20'000 && !remaining.empty(); ++index) {
    const auto program = programs::generate_program(get_settings().seed, index, {}).value();
    std::erase_if(remaining, [&](const ProgramMutant& mutant) {
      const auto failing =
          find_failure(program, FaultInjectingInterpreter({mutant.bug}).run({&program, 1}).at(0));
      if (failing) expect_short_reproducer(mutant, *failing);
      return failing.has_value();
    });
  }
  for (const ProgramMutant& mutant : remaining) ADD_FAILURE() << mutant.name << " was not found";
}

}  // namespace
}  // namespace growcheck::test
