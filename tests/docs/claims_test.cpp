// Checks the releases that docs/growth.md lists for each common claim.
#include <sstream>

#include <gtest/gtest.h>

#include <growcheck/props.hpp>

#include "props/analysis/go_type.hpp"
#include "support/shell.hpp"

namespace growcheck::test {
namespace {

using Int = std::int64_t;
using Ints = std::vector<Int>;

/// Evaluates the model of one target for a claim.
struct TargetModel {
  Target target;
  Rules rules = rules_of(target);
  Heap<Int> heap{rules, rules.get_word_bytes()};

  Growth grow_ints(Int len, Int cap, Int add) const {
    return append(rules, {heap.size, false, len, cap, add});
  }
  Int get_unrounded_cap(Int cap) const { return grow_ints(cap, cap, 1).formula.want; }
  Slice<Int> append_values(const Slice<Int>& s, Ints more) const {
    return heap.append(s, Slice(std::move(more)));
  }

  bool holds_for_all_capacities(const std::function<bool(Int, Int)>& holds) const {
    Int cap = 1;
    while (cap < 100'000 && holds(cap, get_unrounded_cap(cap))) ++cap;
    return cap == 100'000;
  }

  bool has_growth_factors(const Ints& hundredths) const {
    Ints factors;
    for (Int cap = 256; cap <= 4096; cap *= 2)
      factors.push_back((100 * get_unrounded_cap(cap) + cap / 2) / cap);
    return factors == hundredths;
  }
};

struct Tree {
  Int value;
  std::vector<Tree> children = {};
};

void find_paths(const TargetModel& go, const Tree& node, Slice<Int> path, Int rest,
                std::vector<Slice<Int>>& found) {
  path = go.append_values(path, {node.value});
  if (node.children.empty() && rest == node.value) found.push_back(path);
  for (const Tree& child : node.children) find_paths(go, child, path, rest - node.value, found);
}

bool has_second_path(const TargetModel& go, const Ints& second) {
  const Tree left{4, {{11, {{7}, {2}}}}};
  const Tree right{8, {{13}, {4, {{5}, {1}}}}};
  std::vector<Slice<Int>> found;
  find_paths(go, {5, {left, right}}, {}, 22, found);
  return found.size() == 2 && found[0].copy_elements() == Ints{5, 4, 11, 2} &&
         found[1].copy_elements() == second;
}

bool can_four_slices_share_array(const TargetModel& go) {
  const Slice<Int> s = go.heap.make(0, 4);
  const Slice<Int> a = go.append_values(s, {1, 2, 3, 4});
  const Slice<Int> b = go.append_values(s, {5});
  const Slice<Int> c = a.slice(1, 3);
  c[0] = 6;
  return a.copy_elements() == Ints{5, 6, 3, 4} && b.copy_elements() == Ints{5} &&
         c.copy_elements() == Ints{6, 3} && c.cap() == 3;
}

bool do_two_appends_lose_one(const TargetModel& go) {
  const Slice<Int> with_unused_capacity = go.heap.make(1, 4);
  const Slice<Int> first = go.append_values(with_unused_capacity, {1});
  go.append_values(with_unused_capacity, {2});
  const Slice<Int> full = go.heap.make(1, 1);
  const Slice<Int> dropped = go.append_values(full, {1});
  return first.copy_elements() == Ints{0, 2} &&
         go.append_values(full, {2}).copy_elements() == Ints{0, 2} &&
         dropped.copy_elements() == Ints{0, 1};
}

bool does_growth_copy_inner_slices(const TargetModel& go) {
  const Heap<Slice<Int>> heap{go.rules, 3 * go.heap.size, true};
  const Slice<Slice<Int>> outer(std::vector<Slice<Int>>(1, Slice(Ints{1})));
  const Slice<Slice<Int>> grown = heap.append(outer, outer);
  grown[0][0] = 9;
  return grown.shares_array_with(outer) || outer[0][0] == 1;
}

bool does_nil_grow_like_empty(const TargetModel& go) {
  const Slice<Int> empty = go.heap.make(0, 0);
  const std::array<Ints, 3> additions{{{}, {1}, {1, 2, 3, 4, 5}}};
  return std::all_of(additions.begin(), additions.end(), [&](const Ints& more) {
    const Slice<Int> a = go.append_values({}, more);
    const Slice<Int> b = go.append_values(empty, more);
    return a.copy_elements() == b.copy_elements() && a.cap() == b.cap();
  });
}

/// A slice from `make` never uses the buffer of a returned slice.
bool does_returned_nil_grow_like_made(const TargetModel& go) {
  const Int on_heap = go.grow_ints(4 - go.heap.size / 4, 4 - go.heap.size / 4, 1).cap;
  const Question q{go.heap.size, false, 4 - go.heap.size / 4, 4 - go.heap.size / 4, 1};
  return get_stack_buffer_cap(go.target, Escape::returned, q).value_or(on_heap) == on_heap;
}

struct Claim {
  std::string row_prefix;  ///< The prefix of its table row.
  std::function<bool(const TargetModel&)> is_true;
};

std::vector<Claim> get_claims() {
  return {
      {"Before rounding, 1000 grows to 2000 and 1024 to 1280",
       [](auto go) {
         return go.get_unrounded_cap(1000) == 2000 && go.get_unrounded_cap(1024) == 1280;
       }},
      {"A `[]int` of 1000 grows to 2000",
       [](auto go) { return go.grow_ints(1000, 1000, 1).cap == 2000; }},
      {"A `[]int` of 1000 grows to 2048, and one of 1024 to 1280",
       [](auto go) {
         return go.grow_ints(1000, 1000, 1).cap == 2048 && go.grow_ints(1024, 1024, 1).cap == 1280;
       }},
      {"Before rounding, the factor is 2.0, 1.63, 1.44, 1.35, 1.30",
       [](auto go) {
         return go.has_growth_factors({200, 163, 144, 135, 130});
       }},
      {"Before rounding, the factor is 2.0, 1.63, 1.44, 1.34, 1.30",
       [](auto go) {
         return go.has_growth_factors({200, 163, 144, 134, 130});
       }},
      {"A `[]int` of 512 grows to 848",
       [](auto go) { return go.grow_ints(512, 512, 1).cap == 848; }},
      {"Before rounding, a slice grows by a factor between 1.25 and 2",
       [](auto go) {
         return go.holds_for_all_capacities(
             [](Int cap, Int want) { return 5 * cap <= 4 * want && want <= 2 * cap; });
       }},
      {"Before rounding, a slice grows to between `1.25*cap`, rounded down, and `2*cap`",
       [](auto go) {
         return go.holds_for_all_capacities(
             [](Int cap, Int want) { return 5 * cap / 4 <= want && want <= 2 * cap; });
       }},
      {"After rounding, a slice grows by a factor of at most 2",
       [](auto go) {
         return go.holds_for_all_capacities(
             [&](Int cap, Int) { return go.grow_ints(cap, cap, 1).cap <= 2 * cap; });
       }},
      {"Whether a slice doubles depends on its length",
       [](auto go) { return go.grow_ints(1023, 1024, 2).cap != go.grow_ints(1024, 1024, 1).cap; }},
      {"`[]int{1,2}` plus three more has capacity 6",
       [](auto go) {
         return go.append_values(Slice(Ints{1, 2}), {3, 4, 5}).cap() == 6;
       }},
      {"A full `[]int` of 3 gets capacity 6 with one more element, and 8 with four more",
       [](auto go) { return go.grow_ints(3, 3, 1).cap == 6 && go.grow_ints(3, 3, 4).cap == 8; }},
      {"A big jump rounds to the next even number",
       [](auto go) { return go.grow_ints(0, 0, 33).cap == 34; }},
      {"Three ints appended to nil give capacity 3",
       [](auto go) { return go.grow_ints(0, 0, 3).cap == 3; }},
      {"A slice header is 24 bytes",
       [](auto go) { return parse_go_type("[]int", go.target.arch).size == 24; }},
      {"On the heap, nil and an empty slice of capacity 0", does_nil_grow_like_empty},
      {"A slice that is built in a loop and returned", does_returned_nil_grow_like_made},
      {"With `a` an array of five, `a[2:4]` has len 2 and cap 3",
       [](auto go) {
         const auto s = go.heap.make(5, 5).slice(2, 4);
         return s.len() == 2 && s.cap() == 3;
       }},
      {"From `s = make([]int,0,4)`", can_four_slices_share_array},
      {"Two appends to the same slice value can lose an element", do_two_appends_lose_one},
      {"Growing a `[][]int` copies the elements of the inner slices",
       does_growth_copy_inner_slices},
      {"A depth-first search can keep",
       [](auto go) {
         return has_second_path(go, {5, 8, 4, 5});
       }},
      {"A search that keeps uncopied paths",
       [](auto go) {
         return has_second_path(go, {5, 8, 4, 1});
       }},
  };
}

std::string format_matching_releases(const Claim& claim, Arch arch) {
  std::vector<Release> releases = get_releases(arch);
  std::erase_if(releases, [&](Release release) { return !claim.is_true({{release, arch}}); });
  return releases.empty()                 ? "none"
         : releases == get_releases(arch) ? "all"
                                          : format_release_ranges(releases);
}

TEST(Claims, HoldOnDocumentedReleases) {
  const std::string page = read_file(source_dir / "docs/growth.md");
  std::istringstream table(page.substr(page.find("| Claim |")));
  std::vector<std::string> rows;
  for (std::string line; std::getline(table, line) && !line.empty();) {
    if (line.starts_with("| ") && !line.starts_with("| Claim")) rows.push_back(line);
  }
  const std::vector<Claim> all = get_claims();
  ASSERT_EQ(rows.size(), all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::string cells = " | " + format_matching_releases(all[i], Arch::amd64) + " | " +
                              format_matching_releases(all[i], Arch::x86) + " |";
    EXPECT_TRUE(rows[i].starts_with("| " + all[i].row_prefix) &&
                rows[i].find(cells) != std::string::npos)
        << rows[i] << "\nshould have" << cells;
  }
}

}  // namespace
}  // namespace growcheck::test
