// Every bug of FaultInjectingInterpreter, with the failure that a campaign must report for it.
#pragma once

#include <ostream>

#include "props/conformance/programs/fault_injecting_interpreter.hpp"
#include "props/conformance/programs/fuzz_campaign.hpp"
#include "props/util/text.hpp"

namespace growcheck::test {

struct ProgramMutant {
  Bug bug;
  std::string_view name;
  Feature kind;
  std::size_t max_failure_count = 1;  ///< Above 1 if the bug has several symptoms.

  bool is_compile_error() const { return name.starts_with("rejects_"); }

  friend void PrintTo(const ProgramMutant& mutant, std::ostream* out) { *out << mutant.name; }
};

/// The mutants that a few thousand generated programs detect.
inline const std::vector<ProgramMutant> common_mutants{
    {reads_operands_late, "reads_operands_late", Feature::operands_first},
    {reads_struct_operands_late, "reads_struct_operands_late", Feature::operands_first},
    {appends_overlap_forwards, "appends_overlap_forwards", Feature::overlap},
    {growth_shares_structs, "growth_shares_structs", Feature::growth_detaches},
    {fills_the_old_array_before_growth, "fills_the_old_array_before_growth",
     Feature::growth_detaches},
    {stores_an_unreadable_nil, "stores_an_unreadable_nil", Feature::slices, 3},
    {shares_the_appended_struct, "shares_the_appended_struct", Feature::values_copied},
    {reallocates_a_subslice_that_fits, "reallocates_a_subslice_that_fits", Feature::room_reused, 2},
    {leaves_unused_structs_uninitialized, "leaves_unused_structs_uninitialized",
     Feature::spare_room},
    {spreads_a_boxed_slice, "spreads_a_boxed_slice", Feature::slice_as_element},
    {drops_nil, "drops_nil", Feature::nil_as_element},
    {returns_nil_for_no_values, "returns_nil_for_no_values", Feature::nothing_to_add},
    {makes_nil_empty_on_append, "makes_nil_empty_on_append", Feature::nothing_to_add},
    {makes_nil_empty_on_slicing, "makes_nil_empty_on_slicing", Feature::nil_and_empty},
    {widens_high_bytes, "widens_high_bytes", Feature::bytes},
    {drops_zero_size_elements, "drops_zero_size_elements", Feature::zero_size},
    {ranges_over_the_variable, "ranges_over_the_variable", Feature::range},
    {moves_an_escaping_array, "moves_an_escaping_array", Feature::element_address},
    {zeroes_the_result, "zeroes_the_result", Feature::contents},
    {copies_overlap_forwards, "copies_overlap_forwards", Feature::overlap},
    {copy_returns_the_source_length, "copy_returns_the_source_length", Feature::copy},
    {ignores_the_third_index, "ignores_the_third_index", Feature::three_index, 5},
    {make_accepts_any_capacity, "make_accepts_any_capacity", Feature::panics},
    {slices_past_the_capacity, "slices_past_the_capacity", Feature::panics},
    {growth_copies_1024_at_most, "growth_copies_1024_at_most", Feature::long_slices},
    {growth_copies_unused_capacity, "growth_copies_unused_capacity", Feature::spare_room},
    {growth_clears_the_old_array, "growth_clears_the_old_array", Feature::growth_detaches},
    {growth_clones_pointees, "growth_clones_pointees", Feature::growth_detaches},
    {spreads_runes, "spreads_runes", Feature::spread_string, 2},
    {writes_past_the_length, "writes_past_the_length", Feature::room_reused},
    {grows_one_short, "grows_one_short", Feature::capacity},
    {reallocates_when_exactly_full, "reallocates_when_exactly_full", Feature::room_reused, 2},
    {drops_the_ninth_value, "drops_the_ninth_value", Feature::length},
    {spread_make_is_not_zeroed, "spread_make_is_not_zeroed", Feature::spread_make},
    {crashes_on_spread_make, "crashes_on_spread_make", Feature::spread_make},
    {hangs_on_overlap, "hangs_on_overlap", Feature::overlap},
    {rejects_three_indices, "rejects_three_indices", Feature::three_index},
    {crashes_on_unused_capacity, "crashes_on_unused_capacity", Feature::spare_room},
    {zeroes_the_first_byte, "zeroes_the_first_byte", Feature::bytes},
    {growth_corrupts_8_byte_elements, "growth_corrupts_8_byte_elements", Feature::contents},
    {crashes_on_listed_values, "crashes_on_listed_values", Feature::listed},
    {evaluates_tuple_targets_late, "evaluates_tuple_targets_late", Feature::tuple_assignment},
    {truncates_variadic_after_fixed, "truncates_variadic_after_fixed", Feature::variadic},
    {passes_empty_for_no_arguments, "passes_empty_for_no_arguments", Feature::variadic},
    {skips_range_over_append, "skips_range_over_append", Feature::range},
    {panics_on_unsigned_bounds, "panics_on_unsigned_bounds", Feature::integer_types},
    {rejects_two_named_types, "rejects_two_named_types", Feature::named_type},
    {appends_nil_for_named_functions, "appends_nil_for_named_functions", Feature::named_elements},
    {rejects_converted_multi_value, "rejects_converted_multi_value", Feature::multi_value},
    {rejects_string_of_named_bytes, "rejects_string_of_named_bytes", Feature::named_elements},
};

/// The mutants that need more programs than ctest has time for, or the state of an earlier program.
inline const std::vector<ProgramMutant> rare_mutants{
    {spread_make_only_reslices, "spread_make_only_reslices", Feature::spread_make},
    {caches_the_type_of_nil, "caches_the_type_of_nil", Feature::nil_as_element},
    {reuses_dirty_memory, "reuses_dirty_memory", Feature::spare_room},
    {captures_zero_for_range_element, "captures_zero_for_range_element", Feature::closures},
    {slices_a_nil_array_pointer, "slices_a_nil_array_pointer", Feature::array_pointers},
    {crashes_on_empty_make_in_gc, "crashes_on_empty_make_in_gc", Feature::garbage_collection},
    {rejects_length_above_capacity, "rejects_length_above_capacity", Feature::make},
    {assigns_overlapping_arrays_forwards, "assigns_overlapping_arrays_forwards",
     Feature::array_pointer_conversions},
    {hoists_the_operand_of_a_clear_loop, "hoists_the_operand_of_a_clear_loop",
     Feature::range_assignment},
};

/// Returns the features beyond append, copy, make, slicing and indexing.
inline FeatureSet get_advanced_features() {
  using enum Feature;
  FeatureSet features{local_slices, long_slices, range, functions, guards, loops, dirty_heap};
  for (const auto* row = feature_table.begin(); row->feature != operands_first; ++row)
    features.add(row->feature);
  return features;
}

inline std::string format_failures(const programs::CampaignResult& result) {
  std::string description = result.first_inconclusive.value_or("");
  for (const programs::Failure& failure : result.failures) {
    description += str_cat("--- ", get_feature_info(failure.kind).name, ' ',
                           get_symptom_name(failure.patterns.at(0).symptom), ' ',
                           join(failure.patterns.at(0).features.get_names(), ","), '\n',
                           failure.reproducer.source, failure.reproducer.expected, " / ",
                           failure.reproducer.actual, '\n');
  }
  return description;
}

inline FeatureSet get_kinds(const programs::CampaignResult& result) {
  FeatureSet kinds;
  for (const programs::Failure& failure : result.failures) kinds.add(failure.kind);
  return kinds;
}

}  // namespace growcheck::test
