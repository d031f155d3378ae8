// Mutants: incorrect implementations of append, for mutation tests of the checker.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <growcheck/model.hpp>

namespace growcheck::test {

/// An independent append with a parameter for every comparison and constant. The defaults are
/// correct. A field that ends in `_offset` is added to a boundary or a result.
struct Mutant {
  using Wide = __int128_t;

  explicit Mutant(Target target);
  Answer operator()(const Question& input) const;

  Rules rules;
  std::vector<int> classes;
  int fits_offset = 0;
  int length_limit_offset = 0;
  int zero_size_offset = 0;
  int big_jump_boundary_offset = 0;
  int big_jump_offset = 0;
  int wrap_offset = 0;
  int doubling_offset = 0;
  int loop_end_offset = 0;
  int divisor = 4;
  int max_steps = 100;
  int fallback_offset = 0;
  int class_boundary_offset = 0;
  int only_class = 0;  ///< If set, `class_boundary_offset` applies only to this size class.
  int largest_small = 32768;
  int page = 8192;
  int page_boundary_offset = 0;
  int header = 8;
  int header_start_offset = 0;
  int header_end = 32760;
  int size_without_header = 0;
  int division_offset = 0;
  bool header_without_pointers = false;
  bool checks_length = true;
  bool checks_bytes = true;
  bool stack_buffer = false;
  std::function<Wide(Wide len, Wide cap, Wide needed)> custom_formula;  ///< Replaces the formula.
  std::function<Wide(Wide want)> rounding;  ///< Replaces the size classes.
  std::function<Wide(Wide cap, Wide needed)> zero_size;
  std::function<Wide(Wide want)> step;                    ///< The increment of one iteration.
  std::function<Wide(Wide bytes, Wide block)> allocator;  ///< Replaces the block size.
  std::function<Wide(Wide bytes, Wide size)> divide;

 private:
  Wide apply_formula(Wide len, Wide cap, Wide needed) const;
  Wide get_block_size(Wide bytes, bool pointers) const;
};

struct MutantSpec {
  std::string name;
  Target target;
  std::function<void(Mutant&)> mutate;
  /// A substring of the expected diagnosis. Empty if no diagnosis is expected.
  std::optional<std::string> diagnosis = {};
  std::string violated_property =
      {};  ///< For a mutation of `rules` alone, a property that it violates.
  bool needs_large_arrays = false;

  Mutant build_mutant() const {
    Mutant result(target);
    mutate(result);
    return result;
  }
};

/// Returns every named mutant.
std::vector<MutantSpec> list_mutants();

/// Behaves like go1.15, except that `size * capacity` wraps as in go1.8.
Answer append_with_wrapping_bytes(const Question& input);

}  // namespace growcheck::test
