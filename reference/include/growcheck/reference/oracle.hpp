// Go's append in unbounded integers, with each overflow written as an explicit comparison.
// It shares only the input and result types with the model.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <boost/multiprecision/cpp_int.hpp>

#include <growcheck/model/question.hpp>
#include <growcheck/model/target.hpp>
#include <growcheck/reference/history.hpp>

namespace growcheck {

/// An unbounded integer. Expression templates are off, so that `auto` deduces a value type.
using BigInt = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                             boost::multiprecision::et_off>;

namespace reference {

/// Returns the first element of `ascending` that is at least `minimum`, which must exist.
/// Solver terms have an overload that searches without forking.
template <class Integer>
Integer find_lower_bound(const std::vector<int>& ascending, const Integer& minimum) {
  return *std::lower_bound(ascending.begin(), ascending.end(), static_cast<int>(minimum));
}

/// Evaluates appends in `Integer`, which must hold 2^126.
template <class Integer>
class BasicOracle {
 public:
  /// Throws std::invalid_argument if the release of `target` is unknown.
  explicit BasicOracle(Target target)
      : parameters_(get_parameters(target)),
        size_classes_(get_size_classes(parameters_)),
        max_int_(parameters_.bits == 32 ? INT32_MAX : INT64_MAX),
        word_modulus_(2 * (max_int_ + 1)),
        max_bytes_(parameters_.max_bytes) {}

  /// Returns the capacity before rounding for `len <= cap < needed`, with an unbounded int.
  Formula<Integer> compute_exact_formula(const Integer& len, const Integer& cap,
                                         const Integer& needed) const {
    if (2 * cap < needed) return {Branch::big_jump, needed};
    if ((parameters_.threshold_uses_len ? len : cap) < parameters_.doubling_threshold) {
      return {Branch::doubling, 2 * cap};
    }
    Formula<Integer> f{Branch::loop, cap};
    for (; f.want < needed; ++f.steps) f.want = f.want + f.want / 4 + parameters_.step_increment;
    return f;
  }

  /// Returns the capacity before rounding with the target's int, which can overflow.
  Formula<Integer> compute_formula(const Integer& len, const Integer& cap,
                                   const Integer& needed) const {
    if (2 * cap > max_int_) return {Branch::big_jump, needed};
    Formula<Integer> exact = compute_exact_formula(len, cap, needed);
    if (exact.want <= max_int_) return exact;
    if (parameters_.checks_overflow) return {Branch::fallback, needed, exact.steps};
    return {Branch::loop_wraps, 0, exact.steps};
  }

  /// Returns the usable size of the block that the allocator uses for an array of `bytes`.
  Integer round_bytes(const Integer& bytes, bool pointers) const {
    if (bytes > size_classes_.back()) {
      const Integer whole_pages = ((bytes - 1) / 8192 + 1) * 8192;
      return whole_pages < word_modulus_ ? whole_pages : bytes;
    }
    const bool has_header = parameters_.has_malloc_header && pointers &&
                            bytes > (parameters_.bits == 32 ? 128 : 512) && bytes <= 32760;
    const int header = has_header ? 8 : 0;
    return find_lower_bound(size_classes_, bytes + header) - header;
  }

  /// Returns the result of appending `add` elements of `size` bytes. The arguments must be valid.
  BasicAnswer<Integer> append(const Integer& size, bool pointers, const Integer& len,
                              const Integer& cap, const Integer& add,
                              Escape escape = Escape::heap) const {
    const Integer needed = len + add;
    if (needed <= cap) return {Outcome::capacity, cap};
    if (needed > max_int_) return {Outcome::panic};
    if (size == 0) return {Outcome::capacity, needed};

    if (escape == Escape::local && parameters_.locals_start_on_stack && len == 0 &&
        needed * size <= 32) {
      return {Outcome::capacity, 32 / size};
    }
    if (escape == Escape::returned && parameters_.results_start_on_stack && needed * size <= 32) {
      return {Outcome::capacity, round_bytes(needed * size, pointers) / size};
    }

    const Formula<Integer> chosen = compute_formula(len, cap, needed);
    if (chosen.branch == Branch::loop_wraps) return {Outcome::undefined};
    const Integer request = chosen.want * size;
    if (request >= word_modulus_) {
      return {parameters_.checks_overflow ? Outcome::panic : Outcome::undefined};
    }
    const Integer block = round_bytes(request, pointers);
    const Integer elements = block / size;
    if ((parameters_.padding_counts_toward_limit ? block : elements * size) > max_bytes_) {
      return {Outcome::panic};
    }
    return {Outcome::capacity, elements > max_int_ ? elements - word_modulus_ : elements};
  }

  /// Returns the result of the append `q`. Throws std::invalid_argument if `q` is invalid.
  Answer answer(const Question& q) const {
    require_valid_input(q, parameters_.bits);
    const BasicAnswer<Integer> result = append(q.size, q.pointers, q.len, q.cap, q.add);
    return {result.outcome, static_cast<std::int64_t>(result.cap)};
  }

 private:
  Parameters parameters_;
  std::vector<int> size_classes_;
  Integer max_int_;
  Integer word_modulus_;
  Integer max_bytes_;
};

using Oracle = BasicOracle<BigInt>;

/// An oracle that does not allocate. Its largest value is `want * size`, below 2^63 * 2^63, and the
/// type throws on overflow.
using FastOracle = BasicOracle<boost::multiprecision::checked_int128_t>;

}  // namespace reference
}  // namespace growcheck
