#include "trace.hpp"

#include <algorithm>
#include <cmath>

#include <growcheck/model.hpp>

#include "../conformance/capacity/results.hpp"
#include "../util/text.hpp"

namespace growcheck {
namespace {

constexpr std::size_t max_reallocations = 1'000'000;

/// Returns the reallocation of a slice of `len` and `cap`. Throws Undefined if the result is not a
/// valid slice.
Reallocation compute_reallocation(const Rule& rule, const AppendPattern& pattern, std::int64_t len,
                                  std::int64_t cap) {
  const auto [size, pointers] = pattern.element;
  // A slice from `make` is never moved out of a buffer.
  const bool is_made_and_returned = pattern.initial_cap && pattern.escape == Escape::returned;
  const Escape escape = is_made_and_returned ? Escape::heap : pattern.escape;
  const Growth growth =
      rule.append(static_cast<std::uint64_t>(size), pointers, len, cap, pattern.add, escape);
  const std::string result = format_response(rule.rules, growth);
  if (growth.outcome != Outcome::capacity) throw Undefined(result);
  if (growth.cap < 0) throw Undefined("the negative capacity " + result);
  if (growth.cap - len < pattern.add) throw Undefined("the capacity " + result + ", too small");
  std::int64_t bytes = 0;
  if (__builtin_mul_overflow(growth.cap, size, &bytes)) {
    throw Undefined("the capacity " + result + ", whose size in bytes overflows");
  }
  const bool in_place = len == 0 || get_stack_buffer_cap(rule.target, escape,
                                                         {size, pointers, len, cap, pattern.add});
  const std::int64_t new_len = len + pattern.add;
  return {new_len, cap, growth.cap, in_place ? 0 : len * size, bytes - new_len * size};
}

/// Returns the costs of `trace` from `min_length` to `max_length`, which `trace.len` must reach.
Costs measure_costs(const Trace& trace, const AppendPattern& pattern, std::int64_t min_length,
                    std::int64_t max_length) {
  const auto compute_ratio = [](auto part, auto total) {
    return static_cast<double>(part) / static_cast<double>(total);
  };
  constexpr int samples = 4001;
  Costs costs{min_length, max_length};
  std::int64_t cap = pattern.initial_cap.value_or(0);
  std::int64_t copied = 0;
  const auto update_maxima = [&](std::int64_t len) {
    costs.max_unused = std::max(costs.max_unused, compute_ratio(cap - len, cap));
    costs.max_copies_per_element =
        std::max(costs.max_copies_per_element, compute_ratio(copied, len));
  };
  auto next = trace.reallocations.begin();
  for (int i = 0; i < samples; ++i) {
    const double multiplier =
        std::pow(compute_ratio(max_length, min_length), compute_ratio(i, samples - 1));
    const std::int64_t len =
        pattern.round_up_length(std::llround(static_cast<double>(min_length) * multiplier));
    for (; next != trace.reallocations.end() && next->len <= len; ++next) {
      cap = next->cap;
      copied += next->bytes_copied / pattern.element.size;
      if (i > 0) update_maxima(next->len);
    }
    update_maxima(len);
    costs.mean_unused += compute_ratio(cap - len, cap) / samples;
    costs.copies_per_element += compute_ratio(copied, len) / samples;
  }
  return costs;
}

}  // namespace

Trace compute_trace(const Rule& rule, const AppendPattern& pattern, std::int64_t length) {
  const auto [size, pointers] = pattern.element;
  Trace t{.cap = pattern.initial_cap.value_or(0)};
  require_valid_input({size, pointers, 0, t.cap, std::max(length, pattern.add)},
                      rule.rules.word_bits);
  if (size > 0 && t.cap > static_cast<std::int64_t>(rule.rules.limit) / size) {
    throw std::invalid_argument(
        str_cat("make panics: an array holds at most ", rule.rules.limit, " bytes"));
  }
  const auto get_full_length = [&](std::int64_t cap) { return cap - cap % pattern.add; };
  // Zero-size elements never allocate, and their capacity follows their length.
  const std::int64_t max_len = get_full_length(rule.rules.get_max_int());
  if (size == 0) t.cap = std::max(t.cap, pattern.round_up_length(std::min(length, max_len)));
  try {
    while (get_full_length(t.cap) < length) {
      if (t.reallocations.size() == max_reallocations) {
        throw Undefined(str_cat("more than ", max_reallocations, " reallocations"));
      }
      t.reallocations.push_back(compute_reallocation(rule, pattern, get_full_length(t.cap), t.cap));
      t.bytes_copied += t.reallocations.back().bytes_copied;
      t.cap = t.reallocations.back().cap;
    }
  } catch (const Undefined& result) {
    t.stop_reason = result.what();
  }
  t.len = pattern.round_up_length(std::min(length, get_full_length(t.cap)));
  t.bytes_unused = (t.cap - t.len) * size;
  return t;
}

std::optional<Costs> compute_costs(const Rule& rule, const AppendPattern& pattern) {
  constexpr std::int64_t max_length = 10'000'000;
  const Trace trace = compute_trace(rule, pattern, max_length);
  if (trace.stop_reason || pattern.element.size == 0) return std::nullopt;
  return measure_costs(trace, pattern, 1000, max_length);
}

std::vector<Costs> compute_costs_by_magnitude(const Rule& rule, const AppendPattern& pattern) {
  constexpr std::int64_t max_length = 1'000'000'000;
  const Trace trace = compute_trace(rule, pattern, max_length);
  std::vector<Costs> costs;
  if (pattern.element.size == 0) return costs;
  for (std::int64_t length = 10; length <= std::min(trace.len, max_length); length *= 10) {
    costs.push_back(measure_costs(trace, pattern, length / 10, length));
  }
  return costs;
}

std::optional<std::int64_t> compute_copy_constant(const Rule& rule, std::uint64_t size) try {
  __extension__ __int128 copied = 0;
  std::int64_t constant = 1;
  std::int64_t cap = 0;
  for (int count = 0; cap < rule.rules.get_doubling_overflow_cap(); ++count) {
    copied += cap;
    constant = std::max(constant, static_cast<std::int64_t>(copied / (cap + 1)) + 1);
    const std::int64_t next = rule.compute_formula(cap, cap, cap + 1, size).want;
    if (next <= cap || count == 10'000) return std::nullopt;
    cap = next;
  }
  return constant;
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace growcheck
