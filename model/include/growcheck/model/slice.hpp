// Slices over shared backing arrays. The arrays are allocated, so they must fit in memory.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <growcheck/model/append.hpp>

namespace growcheck {

/// A Go run-time panic.
struct Panic : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A slice header. Copies share the backing array, and a default-constructed slice is nil.
template <class T>
class Slice {
 public:
  /// Shares ownership of the array, so a loop may reassign the slice that it ranges over, as in Go.
  struct Iterator {
    using iterator_category = std::forward_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;

    std::shared_ptr<std::vector<T>> array;
    std::size_t index = 0;

    typename std::vector<T>::reference operator*() const { return (*array)[index]; }
    Iterator& operator++() {
      ++index;
      return *this;
    }
    Iterator operator++(int) { return {array, index++}; }
    bool operator==(const Iterator&) const = default;
  };

  Slice() = default;
  /// `[]T{elements...}`
  explicit Slice(std::vector<T> elements)
      : array_(std::make_shared<std::vector<T>>(std::move(elements))),
        len_(std::ssize(*array_)),
        cap_(len_) {}

  /// Returns `make([]T, count)`.
  static Slice make_zeroed(std::int64_t count) {
    return Slice(std::vector<T>(static_cast<std::size_t>(count)));
  }

  // Go's `s == nil`, `len(s)`, `cap(s)` and `range s`.
  bool is_nil() const { return array_ == nullptr; }
  std::int64_t len() const { return len_; }
  std::int64_t cap() const { return cap_; }
  Iterator begin() const { return {array_, static_cast<std::size_t>(offset_)}; }
  Iterator end() const { return {array_, static_cast<std::size_t>(offset_ + len_)}; }
  /// Returns whether this slice and `other` have the same backing array.
  bool shares_array_with(const Slice& other) const { return !is_nil() && array_ == other.array_; }

  /// Returns the element at `index`. Throws Panic if `index` is out of range.
  typename std::vector<T>::reference operator[](std::int64_t index) const {
    if (index < 0 || index >= len_) throw Panic("index out of range");
    return (*array_)[static_cast<std::size_t>(offset_ + index)];
  }

  /// Returns `s[low:high:max]`. Throws Panic if a bound is out of range.
  Slice slice(std::int64_t low, std::int64_t high, std::int64_t max) const {
    if (low < 0 || low > high || high > max || max > cap_) throw Panic("slice bounds out of range");
    Slice subslice = *this;
    subslice.offset_ += low;
    subslice.len_ = high - low;
    subslice.cap_ = max - low;
    return subslice;
  }

  /// Returns `s[low:high]`. Throws Panic if a bound is out of range.
  Slice slice(std::int64_t low, std::int64_t high) const { return slice(low, high, cap_); }

  /// Returns a copy of the `len()` elements.
  std::vector<T> copy_elements() const {
    if (is_nil()) return {};
    return std::vector<T>(array_->begin() + offset_, array_->begin() + offset_ + len_);
  }

 private:
  std::shared_ptr<std::vector<T>> array_;
  std::int64_t offset_ = 0;
  std::int64_t len_ = 0;
  std::int64_t cap_ = 0;
};

/// Go's `copy(destination, source)`: returns the number of elements copied. The slices may overlap.
template <class T>
std::int64_t copy(const Slice<T>& destination, const Slice<T>& source) {
  const std::int64_t count = std::min(destination.len(), source.len());
  std::int64_t index = 0;
  for (const T& element : source.slice(0, count).copy_elements()) destination[index++] = element;
  return count;
}

/// Returns `append(s, appended...)` as the specification defines it. If the elements do not fit,
/// the new array has the capacity `new_cap`. Throws Panic if `new_cap` is too small.
template <class T>
Slice<T> append_with_cap(const Slice<T>& s, const Slice<T>& appended, std::int64_t new_cap) {
  const std::int64_t needed = s.len() + appended.len();
  const bool fits = needed <= s.cap();
  Slice<T> result = (fits ? s : Slice<T>::make_zeroed(new_cap)).slice(0, needed);
  if (!fits) copy(result, s);
  copy(result.slice(s.len(), needed), appended);
  return result;
}

/// Allocates slices of a Go type of `size` bytes, whose values are modelled by `T`.
template <class T>
struct Heap {
  Rules rules;
  std::int64_t size = 0;
  bool pointers = false;

  /// Returns `make([]T, len, cap)`. Throws Panic if `len` or `cap` is out of range, and
  /// std::invalid_argument if `size` is invalid.
  Slice<T> make(std::int64_t len, std::int64_t cap) const {
    require_valid_input({size, pointers}, rules.word_bits);
    if (is_out_of_range(len)) throw Panic("makeslice: len out of range");
    if (cap < len || is_out_of_range(cap)) throw Panic("makeslice: cap out of range");
    return Slice<T>::make_zeroed(cap).slice(0, len);
  }

  /// Returns `append(s, appended...)`. Throws Panic where Go panics, and std::domain_error if Go's
  /// result is undefined or has a negative capacity.
  Slice<T> append(const Slice<T>& s, const Slice<T>& appended) const {
    const Growth growth =
        growcheck::append(rules, {size, pointers, s.len(), s.cap(), appended.len()});
    if (growth.outcome == Outcome::panic) throw Panic(std::string(rules.panic_text));
    if (growth.outcome == Outcome::undefined || growth.cap < 0) {
      throw std::domain_error(
          "append overflows: Go's result is undefined or has a negative capacity");
    }
    return append_with_cap(s, appended, growth.cap);
  }

  /// Returns `append(s, x, y)` with `values` as the elements. Throws as the overload above does.
  Slice<T> append(const Slice<T>& s, const std::convertible_to<T> auto&... values) const {
    return append(s, Slice<T>(std::vector<T>{static_cast<T>(values)...}));
  }

 private:
  bool is_out_of_range(std::int64_t count) const {
    return count < 0 || count > rules.get_max_int() ||
           (size > 0 &&
            static_cast<std::uint64_t>(count) > rules.limit / static_cast<std::uint64_t>(size));
  }
};

}  // namespace growcheck
