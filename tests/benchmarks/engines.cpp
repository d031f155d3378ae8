#include <chrono>
#include <iostream>

#include <benchmark/benchmark.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <growcheck/props.hpp>

#include "benchmarks/comparison.hpp"
#include "props/engines/engines.hpp"
#include "support/mutants.hpp"

namespace growcheck::test {
namespace {

using std::int64_t;

/// The baseline: RapidCheck with each number from `inRange`. Returns whether all cases passed.
bool run_stock_check(int word_bits, int cases, int64_t largest,
                     const std::function<bool(const Question&)>& passes) {
  const auto test_random_case = [&] {
    const auto draw_up_to = [](int64_t maximum) {
      return *rc::gen::inRange<int64_t>(0,
                                        std::max(maximum, maximum + (maximum < INT64_MAX ? 1 : 0)));
    };
    Question q{.size = draw_up_to(128), .cap = draw_up_to(largest), .add = draw_up_to(largest)};
    q.len = draw_up_to(q.cap);
    q.pointers = *rc::gen::arbitrary<bool>() && q.size > 0 && q.size % (word_bits / 8) == 0;
    RC_ASSERT(passes(q));
  };
  rc::detail::TestListenerAdapter silent;
  return rc::detail::checkProperty(rc::detail::toProperty(test_random_case), {},
                                   {.seed = 1, .maxSuccess = cases}, silent, {})
      .is<rc::detail::SuccessResult>();
}

BenchmarkBody make_sampling_baseline(int64_t largest) {
  return [=] {
    constexpr int cases = 100'000;
    const Rules rules = rules_of({newest_release});
    const reference::Oracle oracle({newest_release});
    const auto matches_oracle = [&](const Question& q) {
      return append(rules, q).answer() == oracle.answer(q);
    };
    if (!run_stock_check(64, cases, largest, matches_oracle))
      throw std::logic_error("the baseline failed");
    return std::uint64_t{cases};
  };
}

BenchmarkBody make_enumeration_benchmark(const Property& property, Target target,
                                         unsigned threads) {
  return [=] {
    const EngineResult result = run_enumerator(property, {target}, {.threads = threads});
    if (result.failure || !result.is_finished()) throw std::logic_error("the sweep failed");
    return result.cases;
  };
}

/// Every one of these appends grows, so none takes the fast path.
Property make_oracle_property(int64_t first) {
  Property property = find_property("matches-oracle");
  property.domain = [=](const Rules& rules) {
    Variables variables{{Role::size, 1, 24},
                        {Role::pointers, 0, 1},
                        {Role::cap, first, first + 1499},
                        {Role::len, 0, rules.get_max_int()},
                        {Role::add, 1, 1000}};
    variables[3].max_distance_from_cap = 0;
    return variables;
  };
  return property;
}

/// `falls-only-at-edges` for go1.18 on 386.
BenchmarkBody make_monotonic_baseline(const auto& grow) {
  return [grow] {
    std::int32_t cap = 0;
    for (; cap < INT32_MAX - 1; ++cap) {
      std::int32_t unknown = cap;
      benchmark::DoNotOptimize(unknown);
      if (grow(unknown) > grow(unknown + 1) && unknown + 1 != 256 && unknown + 1 != 1 << 30) {
        throw std::logic_error("the baseline failed");
      }
    }
    return static_cast<std::uint64_t>(cap);
  };
}

}  // namespace

std::vector<Comparison> make_engine_comparisons() {
  const Target newest{newest_release};
  const Property small = make_oracle_property(0);
  const Property large = make_oracle_property(987'654'321'987);
  const Target narrow{go1(18), Arch::x86};
  const BenchmarkBody monotonic =
      make_enumeration_benchmark(find_property("falls-only-at-edges"), narrow, 2);
  const auto grow_with_model = [rules = rules_of(narrow)](std::int32_t cap) {
    return compute_formula<Word<std::int32_t>>(rules, cap, cap, cap + 1).want;
  };
  const auto grow_in_closed_form = [](std::int32_t cap) {
    if (cap == 0 || cap >= 1 << 30) return cap + 1;
    return cap < 256 ? 2 * cap : cap + (cap + 768) / 4;
  };
  return {
      {"model against oracle, small slices", "80", make_enumeration_benchmark(small, newest, 1),
       make_sampling_baseline(1500)},
      {"model against oracle, large slices", "80", make_enumeration_benchmark(large, newest, 1),
       make_sampling_baseline(int64_t{1} << 40U)},
      {"the same on two cores", "1.8", make_enumeration_benchmark(small, newest, 2),
       make_enumeration_benchmark(small, newest, 1)},
      {"monotonic, beside a loop on the model", "1", monotonic,
       make_monotonic_baseline(grow_with_model)},
      {"monotonic, beside a closed form", "", monotonic,
       make_monotonic_baseline(grow_in_closed_form)},
  };
}

void report_mutant_detection() {
  int detected_count = 0;
  std::array<int, 2> stock_detected_counts{};
  std::chrono::duration<double> slowest{};
  for (const MutantSpec& fault : list_mutants()) {
    const Mutant mutant = fault.build_mutant();
    const auto start = std::chrono::steady_clock::now();
    const Report report = check(fault.target, mutant);
    slowest = std::max<decltype(slowest)>(slowest, std::chrono::steady_clock::now() - start);
    if (report.verdict == Conformance::differs) ++detected_count;

    const Rules rules = rules_of(fault.target);
    const auto matches_oracle = [&](const Question& q) {
      return mutant(q) == append(rules, q).answer();
    };
    const auto cases = static_cast<int>(report.coverage.all.total);
    if (!run_stock_check(rules.word_bits, cases, rules.get_max_int(), matches_oracle))
      ++stock_detected_counts[0];
    if (!run_stock_check(rules.word_bits, cases, 4096, matches_oracle)) ++stock_detected_counts[1];
  }
  std::cout << "Of " << list_mutants().size() << " mutants, check detects " << detected_count
            << ", the slowest in " << slowest.count()
            << " s. With as many cases, stock generators detect " << stock_detected_counts[0]
            << " over all lengths, and " << stock_detected_counts[1]
            << " over lengths up to 4096.\n";
}

}  // namespace growcheck::test
