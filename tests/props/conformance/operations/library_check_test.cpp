// Mutation tests of the operation check: each mutant of a correct library must be found.
#include <regex>

#include <growcheck/gtest.hpp>
#include <growcheck/model.hpp>

#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

enum class LibraryFault {
  none,
  forward_append,
  forward_copy,
  lazy_operands,
  dirty_unused_capacity,
  growth_copies_unused,
  growth_ignores_offset,
  growth_copies_256_elements,
  grows_when_exactly_full,
  empty_append_allocates,
  copy_uses_capacity,
  max_is_ignored,
  slicing_stops_at_length,
  slicing_copies,
  no_bounds_check,
  index_checks_capacity,
  panic_changes_slice,
  doubles_capacity,
};

LibraryFault library_fault = LibraryFault::none;

bool has_fault(LibraryFault fault) { return library_fault == fault; }

struct MutantTraits {
  using Element = std::int64_t;
  struct Slice {
    std::shared_ptr<std::vector<Element>> array;
    std::int64_t offset = 0;
    std::int64_t len = 0;
    std::int64_t cap = 0;

    Element& operator[](std::int64_t i) const {
      if (!array) throw Panic("nil array");
      return array->at(static_cast<std::size_t>(offset + i));
    }
  };
  using enum LibraryFault;

  static std::int64_t len(const Slice& s) { return s.len; }
  static std::int64_t cap(const Slice& s) { return s.cap; }
  static bool is_nil(const Slice& s) { return !s.array; }
  static Element& at(const Slice& s, std::int64_t i) {
    if (i < 0 || i >= (has_fault(index_checks_capacity) ? s.cap : s.len)) throw Panic("index");
    return s[i];
  }
  static Slice make(std::int64_t len, std::int64_t cap) {
    if (len < 0 || len > cap) throw Panic("size");
    return {std::make_shared<std::vector<Element>>(cap), 0, len, cap};
  }
  static Slice slice(Slice& s, std::int64_t low, std::int64_t high) {
    return slice(s, low, high, s.cap);
  }
  static Slice slice(Slice& s, std::int64_t low, std::int64_t high, std::int64_t max) {
    const bool is_valid = 0 <= low && low <= high && high <= max && max <= s.cap;
    if (!is_valid && has_fault(panic_changes_slice)) s.len = 0;
    if ((!is_valid && !has_fault(no_bounds_check)) ||
        (high > s.len && has_fault(slicing_stops_at_length)))
      throw Panic("bounds");
    Slice result{s.array, s.offset + low, high - low,
                 (has_fault(max_is_ignored) ? s.cap : max) - low};
    if (s.array && has_fault(slicing_copies))
      result.array = std::make_shared<std::vector<Element>>(*s.array);
    return result;
  }
  static Slice append_values(Slice s, const AppendedValues<Element>& values,
                             bool is_lazy = has_fault(lazy_operands)) {
    const std::vector<Element> copies(values.begin(), values.end());
    const std::int64_t needed = s.len + std::ssize(values);
    if (needed > s.cap ||
        (needed == s.cap && needed > s.len && has_fault(grows_when_exactly_full)) ||
        (!s.array && has_fault(empty_append_allocates))) {
      const std::int64_t exact =
          append(Target{go1(22)}, {8, false, s.len, s.cap, needed - s.len}).cap;
      const Slice grown =
          make(s.len, has_fault(doubles_capacity) ? std::max(needed, 2 * s.cap) : exact);
      if (has_fault(dirty_unused_capacity)) std::ranges::fill(*grown.array, 77);
      if (has_fault(growth_ignores_offset)) s.offset = 0;
      for (std::int64_t i = 0; i < s.len; ++i)
        grown[i] = i >= 256 && has_fault(growth_copies_256_elements) ? 0 : s[i];
      if (has_fault(growth_copies_unused) && s.array)
        std::copy(s.array->begin() + s.offset + s.len,
                  s.array->begin() + std::min(std::ssize(*s.array), s.offset + grown.cap),
                  grown.array->begin() + s.len);
      s = grown;
    }
    for (std::size_t i = 0; i < values.size(); ++i)
      s[s.len++] = is_lazy ? values[i].get() : copies[i];
    return s;
  }
  static Slice append_slice(const Slice& s, const Slice& t) {
    AppendedValues<Element> values;
    for (std::int64_t i = 0; i < t.len; ++i) values.emplace_back(t[i]);
    return append_values(s, values, has_fault(forward_append));
  }
  static std::int64_t copy(const Slice& d, const Slice& s) {
    const std::int64_t count = std::min(has_fault(copy_uses_capacity) ? d.cap : d.len, s.len);
    const bool is_forward = d.offset < s.offset || has_fault(forward_copy);
    for (std::int64_t i = 0; i < count; ++i)
      d[is_forward ? i : count - 1 - i] = s[is_forward ? i : count - 1 - i];
    return count;
  }
};

operations::LibraryReport check_mutant(LibraryFault fault,
                                       OperationOptions options = {.cases = 300}) {
  library_fault = fault;
  return operations::check_traits<MutantTraits>({go1(22)}, options);
}

struct LibraryMutant {
  LibraryFault fault;
  std::string kind;
  std::uint64_t cases = 300;
};

std::ostream& operator<<(std::ostream& out, const LibraryMutant& mutant) {
  return out << static_cast<int>(mutant.fault) << '_' << mutant.kind;
}

class MutantLibrary : public testing::TestWithParam<LibraryMutant> {};

TEST_P(MutantLibrary, IsReducedToSixOperationsAfterTheReset) {
  const auto report = check_mutant(GetParam().fault, {.cases = GetParam().cases});
  EXPECT_EQ(report.verdict, Conformance::differs) << report.text;
  const std::regex reproducer("--- " + GetParam().kind +
                              ": .*\n\nreset int\n(.+\n){1,6}\nexpected: ");
  EXPECT_TRUE(std::regex_search(report.text, reproducer)) << report.text;
}

INSTANTIATE_TEST_SUITE_P(, MutantLibrary,
                         testing::ValuesIn(std::vector<LibraryMutant>{
                             {LibraryFault::forward_append, "overlap", 2000},
                             {LibraryFault::forward_copy, "overlap"},
                             {LibraryFault::lazy_operands, "operands-first", 2000},
                             {LibraryFault::dirty_unused_capacity, "spare-room"},
                             {LibraryFault::growth_copies_unused, "spare-room", 6000},
                             {LibraryFault::growth_ignores_offset, "slicing"},
                             {LibraryFault::growth_copies_256_elements, "[a-z-]+", 2000},
                             {LibraryFault::grows_when_exactly_full, "room-reused"},
                             {LibraryFault::empty_append_allocates, "nothing-to-add"},
                             {LibraryFault::copy_uses_capacity, "copy"},
                             {LibraryFault::max_is_ignored, "three-index"},
                             {LibraryFault::slicing_stops_at_length, "(slicing|spare-room)"},
                             {LibraryFault::slicing_copies, "[a-z-]+"},
                             {LibraryFault::no_bounds_check, "panics"},
                             {LibraryFault::index_checks_capacity, "panics"},
                             {LibraryFault::panic_changes_slice, "panics"},
                             {LibraryFault::doubles_capacity, "capacity"}}));

TEST(LibraryCheck, PassesWithoutAFault) {
  library_fault = LibraryFault::none;
  EXPECT_TRUE(check_slice_operations<MutantTraits>({go1(22)}, {.cases = 300}));
}

TEST(LibraryCheck, ExcludesOnlyTheIntendedDifference) {
  for (const auto& [fault, feature] :
       {std::pair(LibraryFault::empty_append_allocates, Feature::nil_and_empty),
        {LibraryFault::no_bounds_check, Feature::panics},
        {LibraryFault::max_is_ignored, Feature::three_index},
        {LibraryFault::dirty_unused_capacity, Feature::spare_room},
        {LibraryFault::slicing_copies, Feature::slicing}}) {
    const auto report = check_mutant(fault, {.excluded = feature, .cases = 300});
    EXPECT_EQ(report.verdict, Conformance::conforms) << report.text;
  }
  const FeatureSet all{Feature::nil_and_empty, Feature::panics, Feature::three_index,
                       Feature::spare_room, Feature::slicing};
  EXPECT_EQ(check_mutant(LibraryFault::copy_uses_capacity, {.excluded = all, .cases = 300}).verdict,
            Conformance::differs);
}

TEST(LibraryCheck, ChecksCapacitiesAtTheGivenLevel) {
  EXPECT_EQ(check_mutant(LibraryFault::doubles_capacity, {.level = Level::amortized, .cases = 300})
                .verdict,
            Conformance::conforms);
}

TEST(LibraryCheck, DoesNotPassWithoutAppends) {
  struct NoAppends : MutantTraits {
    void append_values() = delete;
    void append_slice() = delete;
  };
  library_fault = LibraryFault::none;
  const auto report = operations::check_traits<NoAppends>({go1(22)}, {.cases = 100});
  EXPECT_EQ(report.verdict, Conformance::broken);
  EXPECT_TRUE(contains(report.text, "insufficient coverage"));
  EXPECT_TRUE(contains(report.text, "append-slice, append-values"));
}

}  // namespace
}  // namespace growcheck::test
