#include <growcheck/gtest.hpp>
#include <growcheck/model.hpp>

#include "support/matchers.hpp"

namespace growcheck::test {
namespace {

using Ints = std::vector<std::int64_t>;

template <class T, int minor>
struct HeapTraits {
  using Element = T;
  using Slice = growcheck::Slice<T>;

  static std::int64_t len(const Slice& s) { return s.len(); }
  static std::int64_t cap(const Slice& s) { return s.cap(); }
  static T& at(const Slice& s, std::int64_t index) { return s[index]; }
  static bool is_nil(const Slice& s) { return s.is_nil(); }
  Slice make(std::int64_t len, std::int64_t cap) const { return heap.make(len, cap); }
  static Slice slice(const Slice& s, auto... bounds) { return s.slice(bounds...); }
  Slice append_values(const Slice& s, const AppendedValues<T>& values) const {
    return heap.append(s, Slice(std::vector<T>(values.begin(), values.end())));
  }
  Slice append_slice(const Slice& s, const Slice& t) const { return heap.append(s, t); }
  static std::int64_t copy(const Slice& d, const Slice& s) { return growcheck::copy(d, s); }

  Heap<T> heap{rules_of({go1(minor)}), sizeof(T)};
};

// The judge is the programs' reference interpreter, which shares no slice code with the model.
TEST(Slices, PassTheOperationCheck) {
  struct Record {
    std::int64_t x;
  };
  EXPECT_TRUE((check_slice_operations<HeapTraits<Record, 17>>({go1(17)}, {.cases = 500})));
  EXPECT_TRUE((check_slice_operations<HeapTraits<std::uint8_t, 22>>({go1(22)}, {.cases = 500})));
}

TEST(Slices, MakePanicsAsGoDoes) {
  const Heap<std::int64_t> heap{rules_of({go1(18)}), 8};
  const std::int64_t too_many = (std::int64_t{1} << 45U) + 1;
  EXPECT_EQ(get_error_message([&] { heap.make(-1, 0); }), "makeslice: len out of range");
  EXPECT_EQ(get_error_message([&] { heap.make(too_many, too_many); }),
            "makeslice: len out of range");
  EXPECT_EQ(get_error_message([&] { heap.make(2, 1); }), "makeslice: cap out of range");
  EXPECT_EQ(get_error_message([&] { heap.make(0, too_many); }), "makeslice: cap out of range");
  EXPECT_EQ(heap.make(0, 5).cap(), 5);
}

TEST(Slices, AppendAcceptsElementValues) {
  const Heap<std::int64_t> heap{rules_of({go1(18)}), 8};
  const Slice s = heap.append(heap.append({}, 5), 6, 7);
  EXPECT_EQ(s.copy_elements(), (Ints{5, 6, 7}));
  EXPECT_EQ(s.cap(), 3);
  EXPECT_TRUE(heap.append({}).is_nil());
  const Heap<Slice<std::int64_t>> nested{heap.rules, 24, true};
  EXPECT_TRUE(nested.append({}, s)[0].shares_array_with(s));
}

TEST(Slices, RangeForEvaluatesTheSliceOnce) {
  static_assert(std::ranges::forward_range<Slice<int>>);
  const Heap<std::int64_t> heap{rules_of({go1(18)}), 8};
  Slice s = Slice(Ints{1, 2, 3, 4}).slice(1, 3);
  for (const std::int64_t value : s) s = heap.append(s, value, value);
  EXPECT_EQ(Ints(s.begin(), s.end()), (Ints{2, 3, 2, 2, 3, 3}));
  for (std::int64_t& value : s.slice(0, 1)) value = 9;
  EXPECT_EQ(s[0], 9);
  EXPECT_TRUE(std::ranges::empty(Slice<bool>()));
}

TEST(Slices, OverlappingCopiesReadBeforeTheyWrite) {
  const Heap<std::int64_t> heap{rules_of({go1(18)}), 8};
  const Slice s(Ints{1, 2, 3, 4});
  EXPECT_EQ(copy(s.slice(1, 4), s), 3);
  EXPECT_EQ(s.copy_elements(), (Ints{1, 1, 2, 3}));
  const Slice twice = heap.append(s.slice(1, 4), s.slice(1, 4));
  EXPECT_EQ(twice.copy_elements(), (Ints{1, 2, 3, 1, 2, 3}));
  EXPECT_EQ(heap.append(s, Slice(Ints{9})).slice(0, 8).copy_elements(),
            (Ints{1, 1, 2, 3, 9, 0, 0, 0}));
}

}  // namespace
}  // namespace growcheck::test
