#include "support/mutants.hpp"

#include <algorithm>

#include "props/util/text.hpp"

namespace growcheck::test {
namespace {

using Wide = Mutant::Wide;

constexpr Target go1_15{go1(15)};
constexpr Target go1_17{go1(17)};
constexpr Target go1_18{go1(18)};
constexpr Target go1_22{go1(22)};
constexpr Target go1_22_386{go1(22), Arch::x86};

Wide round_up_to_power_of_two(Wide power, Wide minimum) {
  while (power < minimum) power *= 2;
  return power;
}

std::vector<MutantSpec> list_realistic_mutants() {
  const auto skip_rounding = [](Wide want) { return want; };
  return {
      {"no-rounding", go1_17, [=](Mutant& m) { m.rounding = skip_rounding; },
       "like go1.17 without size-class rounding"},
      {"old-rule-kept", go1_18, [](Mutant& m) { m = Mutant(go1_17); },
       "like go1.17 (unlike go1.18/amd64, it has the threshold at 1024)"},
      {"old-rule-and-no-rounding", go1_22,
       [=](Mutant& m) {
         m = Mutant(go1_17);
         m.rounding = skip_rounding;
       },
       "like go1.17 without size-class rounding"},
      {"old-threshold-kept", go1_18, [](Mutant& m) { m.rules.threshold = 1024; },
       "with the threshold at 1024", "monotonic"},
      {"threshold-at-777", go1_17, [](Mutant& m) { m.rules.threshold = 777; }, "threshold at 777",
       "formula-matches-oracle"},
      {"no-bias", go1_18, [](Mutant& m) { m.rules.bias = 0; }, "without the bias", "monotonic"},
      {"threshold-on-len", go1_18,
       [](Mutant& m) { m.rules.threshold_operand = ThresholdOperand::len; }, "tested on len",
       "len-independent"},
      {"threshold-on-cap", go1_15,
       [](Mutant& m) { m.rules.threshold_operand = ThresholdOperand::cap; }, "tested on cap",
       "formula-matches-oracle"},
      {"one-step", go1_18, [](Mutant& m) { m.max_steps = 1; }, "one growth step"},
      {"three-steps", go1_17, [](Mutant& m) { m.max_steps = 3; }},
      {"zero-size-doubled", go1_18,
       [](Mutant& m) {
         m.zero_size = [](Wide cap, Wide needed) { return std::max(2 * cap, needed); };
       },
       "zero-size elements doubled"},
      {"zero-size-not-grown", go1_18,
       [](Mutant& m) { m.zero_size = [](Wide cap, Wide) { return cap; }; },
       "zero-size elements not grown"},
      {"no-header", go1_22, [](Mutant& m) { m.rules.malloc_header = false; }, "no malloc header",
       "rounding-matches-oracle"},
      {"header-on-everything", go1_22, [](Mutant& m) { m.header_without_pointers = true; },
       "without pointers too"},
      {"header-of-64-bit-on-386", go1_22_386, [](Mutant& m) { m.header_start_offset = 512 - 128; },
       "header from 513 bytes"},
      {"stack-buffer", {go1(25)}, [](Mutant& m) { m.stack_buffer = true; }, "stack buffer"},
      {"no-24-byte-class", go1_18,
       [](Mutant& m) {
         m.rules.size_classes = &classes_go1_8;
         std::erase(m.classes, 24);
       },
       "without the 24-byte size class", "rounding-matches-oracle"},
      {"even-capacities", go1_18,
       [](Mutant& m) { m.rounding = [](Wide want) { return want + want % 2; }; },
       "even capacities"},
      {"powers-of-two", go1_18,
       [](Mutant& m) { m.rounding = [](Wide want) { return round_up_to_power_of_two(1, want); }; },
       "power of two"},
      {"exact-length", go1_18,
       [=](Mutant& m) {
         m.custom_formula = [](Wide, Wide, Wide needed) { return needed; };
         m.rounding = skip_rounding;
       },
       "exactly the needed length and without size-class rounding"},
      {"always-doubles", go1_18,
       [](Mutant& m) {
         m.custom_formula = [](Wide, Wide cap, Wide needed) { return std::max(2 * cap, needed); };
       },
       "doubling at every size"},
      {"no-pages", go1_18, [](Mutant& m) { m.page = 1; }, "without rounding to pages"},
      {"small-pages", go1_18, [](Mutant& m) { m.page = 4096; }, "pages of 4096 bytes"},
  };
}

std::vector<MutantSpec> list_overflow_mutants() {
  std::vector<MutantSpec> mutants{
      {"no-overflow-check", go1_18, [](Mutant& m) { m.checks_length = m.checks_bytes = false; },
       "without any overflow check"},
      {"no-length-check", go1_22_386, [](Mutant& m) { m.checks_length = false; },
       "overflow check on the length"},
      {"no-byte-check", go1_18, [](Mutant& m) { m.checks_bytes = false; },
       "overflow check on the bytes"},
      {"no-fallback", go1_22_386, [](Mutant& m) { m.rules.checks_overflow = false; }, std::nullopt,
       "covers-needed"},
      {"old-limit", go1_18, [](Mutant& m) { m.rules.limit = limit_39; },
       "limit of 549755813887 bytes", "matches-oracle"},
      {"limit-1", go1_18, [](Mutant& m) { --m.rules.limit; }, "limit of 281474976710655 bytes",
       "matches-oracle"},
      {"limit+page", go1_18, [](Mutant& m) { m.rules.limit += page_size; }, std::nullopt,
       "matches-oracle"},
      {"limit-before-the-cut",
       {go1(22), Arch::mips},
       [](Mutant& m) { m.rules.limits_whole_elements = false; },
       "like go1.19 with a malloc header",
       "matches-oracle"},
  };
  for (const int offset : {-1, 1}) {
    const std::string suffix = offset < 0 ? "-1" : "+1";
    mutants.push_back(
        {"length-limit" + suffix, go1_18, [=](Mutant& m) { m.length_limit_offset = offset; }});
    mutants.push_back({"wrap" + suffix, go1_22_386, [=](Mutant& m) { m.wrap_offset = offset; }});
    mutants.push_back(
        {"fallback" + suffix, go1_22_386, [=](Mutant& m) { m.fallback_offset = offset; }});
  }
  return mutants;
}

std::vector<MutantSpec> list_off_by_one_mutants() {
  std::vector<MutantSpec> mutants{
      // The formula is continuous at 256, so a threshold that is offset by one changes no result.
      {"new-threshold-2", go1_18, [](Mutant& m) { m.rules.threshold -= 2; }, "threshold at 254",
       "formula-matches-oracle"},
      {"new-threshold+2", go1_18, [](Mutant& m) { m.rules.threshold += 2; }, "threshold at 258",
       "formula-matches-oracle"},
      {"header-start-one-word-early", go1_22, [](Mutant& m) { m.header_start_offset = -1; },
       "header from 512 bytes"},
      {"header-start-one-word-late", go1_22, [](Mutant& m) { m.header_start_offset = 8; },
       "header from 521 bytes"},
      {"header-end-one-word-early", go1_22, [](Mutant& m) { m.header_end -= 1; },
       "header up to 32759 bytes"},
      {"header-of-16", go1_22, [](Mutant& m) { m.header = 16; }, "header of 16 bytes"},
      {"header-of-one-word", go1_22_386, [](Mutant& m) { m.header = 4; }, "header of 4 bytes"},
      {"pages-from-16384", go1_18, [](Mutant& m) { m.largest_small = 16384; },
       "size classes above 16384 bytes"},
  };
  struct Parameter {
    std::string name;
    int Mutant::*field;
    std::optional<std::string> when_lower, when_higher;  ///< The diagnoses.
  };
  const std::vector<Parameter> parameters{
      {"fits", &Mutant::fits_offset, "when the elements just fit", "when one element does not fit"},
      {"zero-size", &Mutant::zero_size_offset, {}, "one more of zero-size"},
      {"big-jump-edge",
       &Mutant::big_jump_boundary_offset,
       "big jump from twice the capacity on",
       {}},
      {"big-jump", &Mutant::big_jump_offset, {}, "more after the big jump"},
      {"doubling", &Mutant::doubling_offset, "fewer after the doubling", "more after the doubling"},
      {"loop-end", &Mutant::loop_end_offset, {}, "when the loop lands on the needed length"},
      {"divisor", &Mutant::divisor, "divides by 3", "divides by 5"},
      {"class-edge", &Mutant::class_boundary_offset, "the next size class", "one byte above it"},
      {"page", &Mutant::page, {}, {}},
      {"page-edge", &Mutant::page_boundary_offset, "one page too few", "one page more"},
      {"division", &Mutant::division_offset, {}, {}}};
  for (const int offset : {-1, 1}) {
    const std::string suffix = offset < 0 ? "-1" : "+1";
    for (const Parameter& parameter : parameters) {
      mutants.push_back({parameter.name + suffix, go1_18,
                         [=](Mutant& m) { m.*parameter.field += offset; },
                         offset < 0 ? parameter.when_lower : parameter.when_higher});
    }
    const auto move_threshold = [=](Mutant& m) { m.rules.threshold += offset; };
    mutants.push_back({"threshold" + suffix, go1_17, move_threshold,
                       str_cat("threshold at ", 1024 + offset), "formula-matches-oracle"});
    mutants.push_back({"len-threshold" + suffix, go1_15, move_threshold,
                       str_cat("threshold at ", 1024 + offset), "formula-matches-oracle"});
    mutants.push_back({"bias" + suffix, go1_18, [=](Mutant& m) { m.rules.bias += offset; },
                       str_cat("bias of ", 768 + offset), "formula-matches-oracle"});
  }
  return mutants;
}

/// Returns mutants that differ from gc on few inputs.
std::vector<MutantSpec> list_rare_mutants() {
  const auto replace_size_class = [](int right, int wrong) {
    return [=](Mutant& m) { std::replace(m.classes.begin(), m.classes.end(), right, wrong); };
  };
  return {
      {"one-table-entry", go1_18,
       [](Mutant& m) {
         m.allocator = [](Wide bytes, Wide block) {
           return (bytes - 1) / 128 == 210 ? 24576 : block;
         };
       },
       "the size class 24576, not 27264, for 26881 to 27008 bytes"},
      {"one-class-missing", go1_22, [](Mutant& m) { std::erase(m.classes, 6784); },
       "without the 6784-byte size class"},
      {"one-class-more", go1_18, [](Mutant& m) { m.classes.insert(m.classes.begin() + 4, 40); },
       "with a 40-byte size class"},
      {"one-class-larger", go1_22, replace_size_class(3200, 3328),
       "class of 3328 bytes in place of 3200"},
      {"one-class-smaller", go1_18, replace_size_class(6528, 6400),
       "class of 6400 bytes in place of 6528"},
      {"reciprocal", go1_18,
       [](Mutant& m) {
         m.divide = [](Wide bytes, Wide size) {
           return static_cast<Wide>(static_cast<double>(bytes) * (1.0 / static_cast<double>(size)));
         };
       }},
      {"no-header-for-one-size", go1_22, [](Mutant& m) { m.size_without_header = 152; }},
  };
}

std::vector<MutantSpec> list_large_array_mutants() {
  return {
      {"step-in-float32", go1_18,
       [](Mutant& m) {
         m.step = [](Wide want) { return static_cast<Wide>(static_cast<float>(want + 768) / 4); };
       }},
      {"step-in-int32", go1_18,
       [](Mutant& m) {
         m.step = [](Wide want) { return static_cast<std::int32_t>(want + 768) / 4; };
       }},
      {"page-mask-of-32-bits", go1_18,
       [](Mutant& m) { m.allocator = [](Wide, Wide block) { return block & 0xffff'ffff; }; }},
      {"no-rounding-above-1-MiB", go1_18,
       [](Mutant& m) {
         m.allocator = [](Wide bytes, Wide block) { return bytes > 1 << 20 ? bytes : block; };
       },
       "without rounding above 1048576 bytes"},
  };
}

}  // namespace

std::vector<MutantSpec> list_mutants() {
  std::vector<MutantSpec> all;
  for (const auto& group :
       {list_realistic_mutants(), list_off_by_one_mutants(), list_rare_mutants()})
    all.insert(all.end(), group.begin(), group.end());
  const std::size_t first_large = all.size();
  for (const auto& group : {list_large_array_mutants(), list_overflow_mutants()})
    all.insert(all.end(), group.begin(), group.end());
  for (std::size_t i = first_large; i < all.size(); ++i) all[i].needs_large_arrays = true;
  return all;
}

Answer append_with_wrapping_bytes(const Question& input) {
  const Growth growth = append(go1_15, input);
  if (growth.block.rounding != Rounding::product_overflows) return growth.answer();
  const auto size = static_cast<std::uint64_t>(input.size);
  const std::uint64_t bytes = static_cast<std::uint64_t>(growth.formula.want) * size;
  if (bytes > limit_48) return {Outcome::panic};
  return {Outcome::capacity, static_cast<std::int64_t>(bytes / size)};
}

}  // namespace growcheck::test
