#include <random>

#include <benchmark/benchmark.h>

#include "benchmarks/comparison.hpp"

namespace growcheck::test {
namespace {

using std::int64_t;

/// The baseline: go1.18 on amd64 alone, without input validation or intermediate values.
[[gnu::noinline]] int64_t append_baseline(const Question& q) {
  const auto needed = static_cast<std::uint64_t>(q.len) + static_cast<std::uint64_t>(q.add);
  const auto cap = static_cast<std::uint64_t>(q.cap);
  const auto size = static_cast<std::uint64_t>(q.size);
  if (needed > INT64_MAX) return -1;
  if (needed <= cap) return q.cap;
  if (size == 0) return q.len + q.add;
  std::uint64_t want = needed > 2 * cap ? needed : cap < 256 ? 2 * cap : cap;
  while (want < needed) want += (want + 768) / 4;
  std::uint64_t bytes = 0;
  if (__builtin_mul_overflow(want, size, &bytes) || bytes > limit_48) return -1;
  bytes = bytes > 32768 ? (bytes + 8191) / 8192 * 8192
                        : static_cast<std::uint64_t>(classes_go1_16.find_class(bytes));
  return static_cast<int64_t>(bytes / size);
}

[[gnu::noinline]] int64_t append_with_model(const Rules& rules, const Question& q) {
  return append(rules, q).cap;
}

Workload generate_workload(const std::string& name, int size_bits, int byte_bits) {
  std::mt19937_64 random(name.size());
  const auto draw_below = [&](int64_t count) {
    return static_cast<int64_t>(random() >> 1U) % count;
  };
  const auto draw_with_bits = [&](int max_bits) {
    return 1 + draw_below(int64_t{1} << draw_below(max_bits + 1));
  };
  Workload load{name, std::vector<Question>(100'000)};
  for (Question& q : load.questions) {
    q.size = draw_with_bits(size_bits);
    q.pointers = q.size % 8 == 0 && draw_below(2) == 0;
    q.cap = draw_with_bits(byte_bits) / q.size;
    q.len = draw_below(2) == 0 ? q.cap : draw_below(q.cap + 1);
    q.add = q.cap - q.len + 1 + (draw_below(2) == 0 ? 0 : draw_below(2 * q.cap + 1));
  }
  return load;
}

BenchmarkBody make_call_benchmark(const Workload& load, const auto& call) {
  return [&load, call] {
    for (const Question& q : load.questions) benchmark::DoNotOptimize(call(q));
    return load.questions.size();
  };
}

}  // namespace

const std::vector<Workload>& get_workloads() {
  static const std::vector<Workload> all{generate_workload("tiny slices", 3, 7),
                                         generate_workload("mixed sizes", 7, 20)};
  return all;
}

std::vector<Comparison> make_model_comparisons() {
  static Rules rules = rules_of({go1(18)});
  benchmark::DoNotOptimize(rules);
  const auto run_model = [](const Question& q) { return append_with_model(rules, q); };
  std::vector<Comparison> all;
  for (const Workload& load : get_workloads()) {
    for (const Question& q : load.questions) {
      if (run_model(q) != append_baseline(q))
        throw std::logic_error("the baseline's result differs from the model's");
    }
    all.push_back(
        {"one model call, " + load.name, all.empty() ? "0.5" : "0.8",
         make_call_benchmark(load, run_model),
         make_call_benchmark(load, [](const Question& q) { return append_baseline(q); })});
  }
  return all;
}

}  // namespace growcheck::test
