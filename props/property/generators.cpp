#include "generators.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>
#include <ostream>
#include <random>

#include <rapidcheck.h>

#include <growcheck/model/append.hpp>

#include "boundaries.hpp"

namespace growcheck {
namespace {

// A value outside the variable's range is redrawn.
using Value = Boundaries::Value;

/// A point needs dozens of random numbers, and RapidCheck's generator is slow, so it only seeds
/// this engine. Only the high 32 bits of each output have good quality.
using RandomEngine =
    std::linear_congruential_engine<Value, 6364136223846793005U, 1442695040888963407U, 0>;

/// The values of the variables that precede the one being generated.
struct PrecedingValues {
  Value size = 1;  ///< At least 1, because it is used as a divisor.
  Value cap = 0;
  Value len = 0;
};

class ValueGenerator {
 public:
  ValueGenerator(const Rules& rules, RandomEngine& random, PrecedingValues preceding)
      : rules_(rules), boundaries_(rules), random_(random), preceding_(preceding) {}

  Value generate_value(Role role, Range<Value> range) {
    if (range.low >= range.high) return range.low;
    if (role == Role::pointers) return pick_below(2);
    if (role == Role::len && pick_below(2) == 0) return range.high;
    for (int attempt = 0; attempt < 4 && pick_below(5) != 0; ++attempt) {
      const Value boundary =
          pick_below(10) == 0 ? pick_either(range.low, range.high) : generate_boundary(role);
      // Most element sizes are multiples of the word size, so they are perturbed less often.
      const Value value =
          role == Role::size && pick_below(4) != 0 ? boundary : perturb_boundary(boundary);
      if (range.low <= value && value <= range.high) return value;
    }
    return range.low + generate_log_uniform(range.high - range.low);
  }

 private:
  Value pick_below(Value count) { return (random_() >> 32U) % count; }
  Value pick_either(Value a, Value b) { return pick_below(2) == 0 ? a : b; }
  Value generate_power_of_two() {
    return Value{1} << pick_below(static_cast<Value>(rules_.word_bits));
  }

  /// Returns a value up to `max_value`, with a uniformly distributed bit length.
  Value generate_log_uniform(Value max_value) {
    const Value low_half = random_() >> 32U;
    const Value bits = 1 + pick_below(static_cast<Value>(std::bit_width(max_value)));
    const Value value = (random_() ^ low_half) >> (64 - bits);
    return value <= max_value ? value : value - max_value;
  }

  Value perturb_boundary(Value boundary) {
    const Value kind = pick_below(5);
    const Value distance = kind < 2 ? 0 : kind < 4 ? 1 : 2 + pick_below(15);
    return pick_either(boundary + distance, boundary - distance);
  }

  Value pick_one(const auto& values) {
    return static_cast<Value>(values[pick_below(values.size())]);
  }
  Value pick_size_class() { return pick_one(boundaries_.size_classes); }

  Value generate_bytes() {
    switch (pick_below(11)) {
      case 0:
      case 1:
      case 2:
        return pick_size_class();
      case 3:
        return pick_size_class() - malloc_header_size;
      case 4:
        return pick_one(boundaries_.header);
      case 5:
        return page_size * generate_log_uniform(rules_.get_max_uint() / page_size);
      case 6:
      case 7:
      case 8:
        return pick_one(boundaries_.limits);
      case 9:
        return pick_one(Boundaries::lookup_buckets);
      default:
        return generate_power_of_two();
    }
  }

  Value generate_size() {
    const auto word = static_cast<Value>(rules_.get_word_bytes());
    switch (pick_below(8)) {
      case 0:
        return pick_either(1, pick_below(2));
      case 1:
        return Value{1} << pick_below(5);
      case 2:
      case 3:
        return word * (1 + pick_below(4));
      case 4:
        return word * (1 + pick_below(16));
      case 5:
        return 1 + pick_below(64);
      case 6:
        return pick_size_class();
      default:
        return generate_bytes() / (1 + pick_below(4));
    }
  }

  Value generate_cap() {
    const Value elements_at_boundary = generate_bytes() / preceding_.size;
    switch (pick_below(8)) {
      case 0:
      case 1:
        return static_cast<Value>(rules_.threshold);
      case 2:
        return static_cast<Value>(rules_.get_doubling_overflow_cap());
      case 3:
        return generate_power_of_two();
      case 4:
        return elements_at_boundary;
      case 5:
        return elements_at_boundary / 2;
      case 6:
        return boundaries_.invert_loop_step(elements_at_boundary);
      default:  // A capacity at which the loop can overflow, but doubling does not.
        return static_cast<Value>(rules_.get_doubling_overflow_cap()) -
               generate_log_uniform(static_cast<Value>(rules_.get_doubling_overflow_cap()) / 4);
    }
  }

  Value generate_needed() {
    switch (pick_below(4)) {
      case 0:
        return preceding_.cap + 1;
      case 1:
        return 2 * preceding_.cap;
      case 2:
        return pick_below(8) == 0 ? static_cast<Value>(rules_.get_max_int())
                                  : generate_bytes() / preceding_.size;
      default:
        Value grown_cap = preceding_.cap;
        for (Value steps = 1 + pick_below(3); steps > 0; --steps)
          grown_cap = apply_loop_step(rules_, Word<Value>(grown_cap)).value();
        return grown_cap;
    }
  }

  Value generate_boundary(Role role) {
    switch (role) {
      case Role::size:
        return generate_size();
      case Role::bytes:
        return generate_bytes();
      case Role::needed:
        return generate_needed();
      case Role::add:
        return generate_needed() - preceding_.len;
      case Role::len:
        return pick_either(static_cast<Value>(rules_.threshold), pick_either(0, preceding_.cap));
      default:
        return generate_cap();
    }
  }

  const Rules& rules_;
  Boundaries boundaries_;
  RandomEngine& random_;
  PrecedingValues preceding_;
};

}  // namespace

// Bisection alone reaches a local minimum if failures are sparse, so each variable is also redrawn
// below its value, together with the variables after it.
std::vector<Point> generate_smaller_points(const Rules& rules, const Space& space,
                                           const Point& point,
                                           std::optional<std::uint64_t> max_bytes, int redraws) {
  std::vector<Point> smaller;
  rc::Random random(std::accumulate(point.begin(), point.end(), Value{0}));
  for (std::size_t i = 0; i < space.variables.size(); ++i) {
    const Value low = space.get_range(i, point).low;
    if (point[i] <= low) continue;
    Point halved = point;
    auto values = rc::shrink::towards(point[i], low);
    while (const auto value = values.next()) {
      halved[i] = *value;
      smaller.push_back(halved);
      smaller.push_back(draw_point(rules, space, random, max_bytes, halved, i + 1));
    }
    Space below = space;
    below.variables[i].max = point[i] - 1;
    for (int n = 0; n < redraws; ++n) {
      smaller.push_back(draw_point(rules, below, random, max_bytes, point, i));
    }
  }
  std::sort(smaller.begin(), smaller.end());
  smaller.erase(std::unique(smaller.begin(), smaller.end()), smaller.end());
  return smaller;
}

Point draw_point(const Rules& rules, const Space& space, rc::Random& random,
                 std::optional<std::uint64_t> max_bytes, Point point, std::size_t first) {
  RandomEngine bits(random.next());
  for (std::size_t i = first; i < space.variables.size(); ++i) {
    const auto get_preceding = [&](Role role, Value fallback) {
      const Value* value = space.find_value(role, point, i);
      return value != nullptr ? *value : fallback;
    };
    const PrecedingValues preceding{std::max<Value>(get_preceding(Role::size, 1), 1),
                                    get_preceding(Role::cap, 0),
                                    get_preceding(Role::len, get_preceding(Role::cap, 0))};
    const Role role = space.variables[i].role;
    Range<Value> range = space.get_range(i, point);
    if (max_bytes && role != Role::pointers) {
      range.high = std::min(range.high, *max_bytes / preceding.size);
    }
    point[i] = ValueGenerator(rules, bits, preceding).generate_value(role, range);
  }
  return point;
}

rc::Gen<Point> make_point_generator(const Rules& rules, const Space& space,
                                    std::optional<std::uint64_t> max_bytes) {
  const auto shared = std::make_shared<const std::pair<Rules, Space>>(rules, space);
  const auto generate_shrinks = [=](const Point& point) {
    // Redrawing dominates the cost, so it is tried only after all bisection candidates pass.
    return rc::seq::mapcat(rc::seq::just(0, default_redraws), [=](int redraws) {
      return rc::seq::fromContainer(
          generate_smaller_points(shared->first, shared->second, point, max_bytes, redraws));
    });
  };
  return [=](rc::Random random, int /*size*/) {
    return rc::shrinkable::shrinkRecur(draw_point(shared->first, shared->second, random, max_bytes),
                                       generate_shrinks);
  };
}

Question convert_to_question(const Space& space, const Point& point) {
  const auto get_field = [&](Role role) {
    return static_cast<std::int64_t>(*space.find_value(role, point, space.variables.size()));
  };
  return {get_field(Role::size), get_field(Role::pointers) == 1, get_field(Role::len),
          get_field(Role::cap), get_field(Role::add)};
}

Point convert_to_point(const Space& space, const Question& q) {
  Point point{};
  const auto set_value = [&](Role role, auto value) {
    const auto index = space.find_value(role, point, space.variables.size()) - point.data();
    point.begin()[index] = static_cast<Value>(value);
  };
  set_value(Role::size, q.size);
  set_value(Role::pointers, q.pointers);
  set_value(Role::len, q.len);
  set_value(Role::cap, q.cap);
  set_value(Role::add, q.add);
  return point;
}

void showValue(const Question& q, std::ostream& out) {
  out << "{.size = " << q.size << ", .pointers = " << (q.pointers ? "true" : "false")
      << ", .len = " << q.len << ", .cap = " << q.cap << ", .add = " << q.add << '}';
}

rc::Gen<Question> gen::question(Target target, std::optional<std::uint64_t> max_bytes) {
  const Rules rules = rules_of(target);
  const Space space(all_appends, rules);
  return rc::gen::map(rc::gen::suchThat(make_point_generator(rules, space, max_bytes),
                                        [=](const Point& point) { return space.contains(point); }),
                      [=](const Point& point) { return convert_to_question(space, point); });
}

rc::Gen<std::int64_t> gen::capacity(Target target) {
  const Rules rules = rules_of(target);
  return rc::gen::map(make_point_generator(rules, Space(all_capacities, rules)),
                      [](const Point& point) { return static_cast<std::int64_t>(point[0]); });
}

}  // namespace growcheck
