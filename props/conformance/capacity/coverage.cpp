#include "coverage.hpp"

#include <algorithm>
#include <bit>

#include "../../util/text.hpp"
#include "results.hpp"

namespace growcheck {
namespace {

/// Bounds the memory use, since the number of random element sizes is unbounded.
constexpr std::size_t max_tracked_types = 50'000;

}  // namespace

void CoverageCounter::ResultSummary::add_result(const Question& input, std::uint64_t bytes) {
  if (bytes > max_bytes) std::tie(largest_input, max_bytes) = std::tie(input, bytes);
  max_fields.len = std::max(max_fields.len, input.len);
  max_fields.cap = std::max(max_fields.cap, input.cap);
  max_fields.add = std::max(max_fields.add, input.add);
}

void CoverageCounter::SkipSummary::update_smallest(const Question& input, std::uint64_t bytes,
                                                   bool is_required) {
  if (bytes >= min_bytes) return;
  smallest_input = input;
  min_bytes = bytes;
  is_smallest_required = is_required || bytes <= max_probe_bytes;
}

// An adapter may limit len, cap, add, or the total size of up to three arrays: hence the factor 3.
bool CoverageCounter::SkipSummary::is_selective(const ResultSummary& results) const {
  const Question& max = results.max_fields;
  return is_smallest_required && min_bytes < results.max_bytes / 3 &&
         smallest_input.len <= max.len && smallest_input.cap <= max.cap &&
         smallest_input.add <= max.add;
}

void CoverageCounter::count_input(const Rules& rules, const Question& input, const Growth& gc,
                                  bool skipped) {
  const Kinds kinds = classify_input(rules, input, gc);
  const bool overflows = has_kind(kinds, Kind::overflow);
  const bool length_overflows = gc.formula.branch == Branch::length_overflows;
  const bool fits = has_kind(kinds, Kind::fits);
  const std::uint64_t bytes = get_array_bytes(input, gc);
  const bool is_required = !optional_above_ || (!overflows && bytes <= *optional_above_);
  counts_.all.count_case(skipped);
  for (unsigned long bits = kinds.to_ulong(); bits != 0; bits &= bits - 1) {
    const auto kind = static_cast<Kind>(std::countr_zero(bits));
    counts_.by_kind[kind].count_case(skipped);
    if (is_required) required_by_kind_[kind].count_case(skipped);
  }
  if (length_overflows) {
    if (is_required) required_length_overflows_.count_case(skipped);
    counts_.bounds.length_overflow |= !skipped;
  } else if (gc.outcome == Outcome::panic) {
    has_size_limit_result_ |= !skipped;
  }
  // On 386, go1.8 is undefined on every input that exceeds its size limit.
  has_size_limit_result_ |= !rules.checks_overflow && rules.limit == rules.get_max_uint();

  const TypeKey key(input.size, input.pointers, fits);
  if (!skipped) {
    if (overflows) return;
    if (!fits && input.size > 0) ++counts_.growth_count;
    if (results_.size() >= max_tracked_types && !results_.contains(key)) return;
    ResultSummary& results = results_[key];
    results.add_result(input, bytes);
    results.reaches_max_length |= input.add == rules.get_max_int() - input.len;
  } else if (skips_.size() < max_tracked_types || skips_.contains(key) || results_.contains(key)) {
    SkipSummary& skips = skips_[key];
    skips.kinds |= kinds;
    skips.has_length_overflow |= length_overflows;
    skips.has_small_slice_overflow |= length_overflows && input.cap <= 1;
    if (!overflows) skips.update_smallest(input, bytes, is_required);
  }
}

// A skipped input can be an error only if the implementation supports its element type.
void CoverageCounter::check_skipped_kinds(Coverage& coverage) const {
  Kinds kinds_with_skips;
  bool skips_length_overflow = false;
  for (const auto& [key, skips] : skips_) {
    const auto& [size, pointers, fits] = key;
    if (!results_.contains(key) && !results_.contains({size, pointers, !fits})) continue;
    kinds_with_skips |= skips.kinds;
    skips_length_overflow |= skips.has_length_overflow;
  }
  for (const auto& [kind, name] : kind_names) {
    if (required_by_kind_[kind].are_all_skipped())
      (has_kind(kinds_with_skips, kind) ? coverage.skipped_kinds : coverage.unsupported_kinds) |=
          only(kind);
  }
  if (coverage.skipped_kinds.any()) {
    coverage.problem = "the implementation skipped every test case of the kind " +
                       join(get_kind_names(coverage.skipped_kinds), ", ");
  } else if (skips_length_overflow && required_length_overflows_.are_all_skipped()) {
    coverage.skipped_kinds = only(Kind::overflow);
    coverage.problem = "the implementation skipped every test case whose length overflows";
  }
}

void CoverageCounter::check_skipped_sizes(Coverage& coverage) const {
  bool covers_all_overflow = coverage.bounds.length_overflow && has_size_limit_result_;
  for (const auto& [key, skips] : skips_) {
    const auto results = results_.find(key);
    if (results == results_.end()) continue;
    coverage.bounds.bytes = std::min(coverage.bounds.bytes, skips.min_bytes - 1);
    coverage.has_size_skips |= skips.smallest_input.size > 0;
    if (has_kind(skips.kinds, Kind::overflow)) covers_all_overflow = false;
    if (coverage.problem) continue;
    if (skips.has_small_slice_overflow && results->second.reaches_max_length) {
      coverage.skipped_kinds = only(Kind::overflow);
      coverage.problem =
          "the implementation supports the maximum length, but skipped a test case whose length "
          "overflows, where `panic` is expected";
    } else if (skips.is_selective(results->second)) {
      coverage.problem = str_cat(
          "the implementation skipped `", to_string(skips.smallest_input),
          "` but returned a result for the larger `", to_string(results->second.largest_input),
          "`; return a result for both, or skip that whole element type or all inputs above a "
          "size");
    }
  }
  if (coverage.by_kind[Kind::overflow].get_result_count() > 0)
    coverage.bounds.overflow = covers_all_overflow ? OverflowCoverage::all : OverflowCoverage::part;
}

Coverage CoverageCounter::get_coverage() const {
  constexpr std::size_t max_listed_types = 8;
  Coverage coverage = counts_;
  std::vector<Element> types;
  for (const auto& [key, results] : results_) {
    const auto& [size, pointers, fits] = key;
    if (fits) continue;
    ++coverage.bounds.element_types;
    if (size == 0) continue;
    coverage.bounds.bytes = std::max(coverage.bounds.bytes, results.max_bytes);
    types.push_back({size, pointers});
  }
  if (types.size() <= max_listed_types) {
    std::ranges::sort(types);
    coverage.few_element_types = std::move(types);
  }
  if (counts_.all.total == 0) {
    coverage.problem = "there is no test case to check";
  } else if (counts_.all.are_all_skipped()) {
    coverage.problem =
        "the implementation skipped every test case; return results for at least one element type";
  } else {
    check_skipped_kinds(coverage);
  }
  check_skipped_sizes(coverage);
  return coverage;
}

std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes == 1) return "1 byte";
  std::size_t unit = 0;
  for (; bytes >= 10'240 || (bytes > 0 && bytes % 1024 == 0); ++unit) bytes /= 1024;
  return str_cat(bytes, ' ', units.at(unit));
}

}  // namespace growcheck
