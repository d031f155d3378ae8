// The enumerator: tests every input of a region, on all cores.
#include <algorithm>
#include <atomic>
#include <mutex>

#include "../util/parallel.hpp"
#include "../util/target_names.hpp"
#include "../util/text.hpp"
#include "evaluator.hpp"
#include "regions.hpp"

namespace growcheck {
namespace {

/// Enumerates a box (a range for each variable) in ascending order, up to the first failure.
class BoxEnumerator {
 public:
  BoxEnumerator(const Property& property, const Rule& rule, const Space& box)
      : property_(property),
        box_(box),
        evaluate_(property, rule),
        model_(rule, call_log_),
        row_{.last = box.variables.back().role} {}

  EngineResult run() {
    const bool passed = enumerate_from(0);
    result_.cases += row_.cases + (passed ? 0 : 1);
    result_.reached |= row_.reached;
    result_.accessed |= call_log_.accessed;
    if (!passed) result_.failure = point_;
    if (last_evaluation_.threw)
      evaluate_.record_exception(point_, last_evaluation_.message, result_);
    return result_;
  }

 private:
  bool enumerate_from(std::size_t index) {
    const auto [low, high] = box_.get_range(index, point_);
    point_[index] = low;
    if (low > high) return true;
    if (high >= INT64_MAX) {
      last_evaluation_ = {CaseResult::fails, true,
                          "the inputs do not fit the 64 bits of --exhaustive"};
      return false;
    }
    if (index + 1 == box_.variables.size()) {
      row_.next = static_cast<std::int64_t>(low);
      row_.high = static_cast<std::int64_t>(high);
      return enumerate_row(point_[index]);
    }
    for (; point_[index] <= high; ++point_[index]) {
      row_.in.set(box_.variables[index].role, point_[index]);
      if (!enumerate_from(index + 1)) return false;
    }
    return true;
  }

  bool enumerate_row(std::uint64_t& last) {
    for (; row_.next <= row_.high; ++row_.next) {
      try {
        property_.holds.code->enumerate_row(model_, row_);
        break;
      } catch (...) {
        last_evaluation_ = classify_current_exception(property_);
      }
      last = static_cast<std::uint64_t>(row_.next);
      // After a 64-bit overflow, retry the input in big integers. That is slow, so the retries are
      // limited.
      if (last_evaluation_.threw && ++retries_ < 100'000) {
        last_evaluation_ = evaluate_(point_, result_);
      } else if (last_evaluation_.outcome == CaseResult::holds) {
        ++row_.cases;
      }
      if (last_evaluation_.outcome == CaseResult::fails) break;
    }
    last = static_cast<std::uint64_t>(row_.next);
    return row_.next > row_.high;
  }

  const Property& property_;
  const Space& box_;
  Evaluator evaluate_;
  CallLog call_log_;
  ModelEvaluator<Checked> model_;
  InputRow row_;
  Point point_{};
  Evaluation last_evaluation_;
  EngineResult result_;
  int retries_ = 0;
};

EngineResult enumerate_box(const Property& property, const Rule& rule, const Space& box) {
  // Long rows are faster, so the short `len` loop is moved outward. A failure is searched again in
  // the original order, to find the smallest.
  Space reordered = box;
  if (auto last = reordered.variables.rbegin();
      reordered.variables.size() > 2 && last[0].role == Role::len && last[1].role == Role::needed) {
    std::swap(last[0], last[1]);
    EngineResult result = BoxEnumerator(property, rule, reordered).run();
    if (!result.failure && result.is_finished()) return result;
  }
  return BoxEnumerator(property, rule, box).run();
}

EngineResult enumerate_regions(const Property& property, const Rule& rule, const Settings& settings,
                               const std::vector<Space>& regions) {
  std::vector<Space> boxes;
  for (const Space& region : regions) split_into_boxes(region, boxes);

  std::vector<EngineResult> box_results(boxes.size());
  std::atomic<std::size_t> last_relevant_index = boxes.size() - 1;
  std::mutex mutex;
  std::size_t done = 0;
  const std::string label = str_cat(property.name, " on ", to_string(rule.target));
  run_in_parallel(boxes.size(), rule.is_native ? 1 : settings.threads, [&](std::size_t i) {
    if (i > last_relevant_index) return;
    box_results[i] = enumerate_box(property, rule, boxes[i]);
    const std::scoped_lock guard(mutex);
    if (box_results[i].failure || !box_results[i].is_finished()) {
      last_relevant_index = std::min(i, last_relevant_index.load());
    }
    if (settings.progress) {
      settings.progress(label, static_cast<double>(++done) / static_cast<double>(boxes.size()));
    }
  });

  EngineResult result = box_results[last_relevant_index];
  for (std::size_t i = 0; i < last_relevant_index; ++i) {
    result.cases += box_results[i].cases;
    result.reached |= box_results[i].reached;
    result.accessed |= box_results[i].accessed;
  }
  return result;
}

}  // namespace

EngineResult run_enumerator(const Property& property, const Rule& rule, const Settings& settings) {
  const Space domain(property.domain, rule.rules);
  const bool is_exhaustive = can_enumerate_all(domain);
  const Space region = is_exhaustive ? domain : get_dense_region(domain);
  EngineResult result = enumerate_regions(property, rule, settings, {region});
  if (is_exhaustive) result.evidence = Evidence::exhaustive;
  if (!is_exhaustive) result.region = format_region(region);
  return result;
}

EngineResult enumerate_capacities(const Property& property, const Rule& rule,
                                  const Settings& settings) {
  return enumerate_regions(property, rule, settings,
                           get_capacity_regions(Space(property.domain, rule.rules), rule));
}

}  // namespace growcheck
