// An interpreter of generated programs that shares no evaluation code with the judge, and has bugs
// that a test can enable. Its structs and arrays are boxed, as in the interpreters and transpilers
// that have these bugs.
#pragma once

#include <set>

#include "props/conformance/programs/failure.hpp"

namespace growcheck::test {

enum Bug {
  // Bugs that were reported for real implementations
  reads_operands_late,
  reads_struct_operands_late,
  appends_overlap_forwards,
  growth_shares_structs,
  shares_the_appended_struct,
  reallocates_a_subslice_that_fits,
  leaves_unused_structs_uninitialized,
  spreads_a_boxed_slice,
  drops_nil,
  returns_nil_for_no_values,
  makes_nil_empty_on_append,
  makes_nil_empty_on_slicing,
  widens_high_bytes,
  drops_zero_size_elements,
  ranges_over_the_variable,
  moves_an_escaping_array,
  fills_the_old_array_before_growth,
  stores_an_unreadable_nil,
  evaluates_tuple_targets_late,         // golang/go#23188
  truncates_variadic_after_fixed,       // traefik/yaegi#1065
  passes_empty_for_no_arguments,        // gopherjs/gopherjs#1147
  skips_range_over_append,              // traefik/yaegi#775
  captures_zero_for_range_element,      // open2b/scriggo#570
  panics_on_unsigned_bounds,            // traefik/yaegi#782
  rejects_two_named_types,              // open2b/scriggo, fixed in faad9487
  appends_nil_for_named_functions,      // traefik/yaegi#1592
  slices_a_nil_array_pointer,           // tinygo-org/tinygo#1575
  crashes_on_empty_make_in_gc,          // golang/go#67255
  rejects_length_above_capacity,        // golang/go#77919
  rejects_converted_multi_value,        // golang/go#22327
  rejects_string_of_named_bytes,        // golang/go#23536
  assigns_overlapping_arrays_forwards,  // golang/go#78371
  hoists_the_operand_of_a_clear_loop,   // golang/go#80519
  // Synthetic bugs
  zeroes_the_result,
  copies_overlap_forwards,
  copy_returns_the_source_length,
  ignores_the_third_index,
  make_accepts_any_capacity,
  slices_past_the_capacity,
  growth_copies_1024_at_most,
  growth_copies_unused_capacity,
  growth_clears_the_old_array,
  growth_clones_pointees,
  spreads_runes,
  spread_make_only_reslices,
  writes_past_the_length,
  grows_one_short,
  reallocates_when_exactly_full,
  drops_the_ninth_value,
  crashes_on_spread_make,
  hangs_on_overlap,
  rejects_three_indices,
  caches_the_type_of_nil,
  reuses_dirty_memory,
  growth_corrupts_8_byte_elements,
  zeroes_the_first_byte,
  crashes_on_unused_capacity,
  crashes_on_listed_values,
  spread_make_is_not_zeroed,
};

class FaultInjectingInterpreter : public programs::Runner {
 public:
  /// The new capacity is the new length, twice the old capacity, or three times the length plus 7.
  enum class Growth { exact, doubling, oversized };
  /// Two legal orders of evaluation. With `calls_first`, a statement makes all its calls before it
  /// reads its other operands, and the iterations of a loop share their variables as before go1.22.
  enum class Order { left_to_right, calls_first };

  explicit FaultInjectingInterpreter(std::set<Bug> bugs = {}, Growth growth = Growth::doubling,
                                     Order order = Order::left_to_right)
      : bugs_(std::move(bugs)), growth_(growth), order_(order) {}

  std::vector<programs::ProgramResult> run(std::span<const programs::Program> batch) override;
  programs::ProgramResult run_alone(const programs::StandaloneProgram& standalone) override;

 private:
  class Evaluator;

  std::set<Bug> bugs_;
  Growth growth_;
  Order order_;
  // The state that the programs of one file share.
  const programs::Type* cached_nil_type_ = nullptr;
  bool is_heap_dirty_ = false;
};

}  // namespace growcheck::test
