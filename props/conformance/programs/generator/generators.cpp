#include "generators.hpp"

#include <rapidcheck.h>

#include "program_builder.hpp"

namespace growcheck::programs {
namespace {

/// The shapes of consecutive programs. Short and plain programs are the cheapest to compile, and an
/// optimiser's bugs are rarer than an interpreter's.
constexpr std::array shape_cycle{&core_shape,  &plain_shape, &short_shape, &watched_shape,
                                 &plain_shape, &short_shape, &plain_shape, &short_shape,
                                 &local_shape, &plain_shape, &short_shape, &core_shape,
                                 &plain_shape, &short_shape, &plain_shape, &short_shape};

rc::Gen<Program> make_generator(const Shape& shape) {
  return [&shape](rc::Random random, int /*size*/) {
    const GeneratorPolicy policy;
    std::optional<Program> program;
    while (!program) program = ProgramBuilder(random.split(), policy, shape).build_program();
    // Shrinking the random choices would give an unrelated program.
    return rc::shrinkable::shrinkRecur(std::move(*program), [](const Program& larger) {
      return rc::seq::fromContainer(generate_shrink_candidates(larger));
    });
  };
}

}  // namespace

std::optional<Program> generate_program(std::uint64_t seed, std::uint64_t index,
                                        const GeneratorPolicy& policy) {
  const Shape& shape = policy.shape != nullptr ? *policy.shape
                       : policy.allows(Feature::local_slices)
                           ? *shape_cycle.at(index % shape_cycle.size())
                           : watched_shape;
  for (std::uint64_t attempt = 0; attempt < 4; ++attempt) {
    if (auto program =
            ProgramBuilder(rc::Random({seed, index, attempt, 0}), policy, shape).build_program())
      return program;
  }
  return std::nullopt;
}

}  // namespace growcheck::programs

namespace growcheck::gen {

rc::Gen<SliceProgram> watched_program() {
  return rc::gen::oneOf(programs::make_generator(programs::watched_shape),
                        programs::make_generator(programs::core_shape),
                        programs::make_generator(programs::short_shape));
}
rc::Gen<SliceProgram> local_program() {
  return rc::gen::oneOf(programs::make_generator(programs::local_shape),
                        programs::make_generator(programs::plain_shape));
}
rc::Gen<SliceProgram> slice_program() { return rc::gen::oneOf(watched_program(), local_program()); }

}  // namespace growcheck::gen
