// The parameters in which append differs between releases and architectures.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <growcheck/model/size_classes.hpp>
#include <growcheck/model/target.hpp>

namespace growcheck {

/// The operand that is compared with the threshold.
enum class ThresholdOperand { len, cap };

/// Which slices an optimised build can start in a buffer on the stack.
enum class Buffers { none, local, local_and_returned };

/// The parameters of append on one target.
struct Rules {
  ThresholdOperand threshold_operand = ThresholdOperand::cap;
  int threshold = 0;            ///< The capacity doubles if the operand is below this.
  int bias = 0;                 ///< A loop iteration adds `(want + bias) / 4`.
  bool checks_overflow = true;  ///< Checks the loop and the byte count for overflow.
  const SizeClasses* size_classes = &classes_go1_16;
  bool malloc_header = false;
  bool limits_whole_elements = false;  ///< Truncates to whole elements before the limit check.
  std::string_view panic_text = {};
  std::uint64_t limit = 0;  ///< The maximum size of an array in bytes.
  Buffers buffers = Buffers::none;
  int word_bits = 64;

  /// Returns the rules without stack buffers, which determine every capacity on the heap.
  constexpr Rules get_heap_rules() const {
    Rules rules = *this;
    rules.buffers = Buffers::none;
    return rules;
  }
  /// Returns the size of a pointer in bytes.
  constexpr int get_word_bytes() const { return word_bits / 8; }
  /// Returns the largest uintptr.
  constexpr std::uint64_t get_max_uint() const { return ~std::uint64_t{0} >> (64 - word_bits); }
  /// Returns the largest int.
  constexpr std::int64_t get_max_int() const {
    return static_cast<std::int64_t>(get_max_uint() / 2);
  }
  /// Returns the smallest capacity for which doubling overflows an int.
  constexpr std::int64_t get_doubling_overflow_cap() const { return get_max_int() / 2 + 1; }
  /// Returns the largest size in bytes whose pointer bitmap fits one word, and so needs no header.
  constexpr int get_max_headerless_bytes() const { return word_bits * get_word_bytes(); }

  friend constexpr bool operator==(const Rules&, const Rules&) = default;
};

/// A range of releases with equal rules, and those rules on amd64.
struct Era {
  Release first;
  Release last;
  Rules rules;
};

inline constexpr std::string_view cap_panic = "growslice: cap out of range";
inline constexpr std::string_view len_panic = "growslice: len out of range";
inline constexpr std::uint64_t limit_39 = (std::uint64_t{1} << 39) - 1;
inline constexpr std::uint64_t limit_48 = std::uint64_t{1} << 48;

// clang-format off
inline constexpr std::array eras{
  // first     last      operand                threshold, bias, checks, size classes, header, whole, panic,  limit,   buffers
  Era{go1(8),  go1(9),  {ThresholdOperand::len, 1024, 0,    false,  &classes_go1_8,  false, true,  cap_panic, limit_39}},
  Era{go1(10), go1(10), {ThresholdOperand::len, 1024, 0,    true,   &classes_go1_8,  false, false, cap_panic, limit_39}},
  Era{go1(11), go1(15), {ThresholdOperand::len, 1024, 0,    true,   &classes_go1_8,  false, false, cap_panic, limit_48}},
  Era{go1(16), go1(17), {ThresholdOperand::cap, 1024, 0,    true,   &classes_go1_16, false, false, cap_panic, limit_48}},
  Era{go1(18), go1(19), {ThresholdOperand::cap, 256,  768,  true,   &classes_go1_16, false, false, cap_panic, limit_48}},
  Era{go1(20), go1(21), {ThresholdOperand::cap, 256,  768,  true,   &classes_go1_16, false, true,  len_panic, limit_48}},
  Era{go1(22), go1(24), {ThresholdOperand::cap, 256,  768,  true,   &classes_go1_16, true,  true,  len_panic, limit_48}},
  Era{go1(25), go1(25), {ThresholdOperand::cap, 256,  768,  true,   &classes_go1_16, true,  true,  len_panic, limit_48, Buffers::local}},
  Era{go1(26), go1(27), {ThresholdOperand::cap, 256,  768,  true,   &classes_go1_16, true,  true,  len_panic, limit_48, Buffers::local_and_returned}},
};
// clang-format on

inline constexpr Release oldest_release = eras.front().first;
inline constexpr Release newest_release = eras.back().last;

/// An architecture, its first release, and its maximum array size in bytes under any release.
struct Port {
  Arch arch;
  std::string_view name;
  int word_bits = 64;
  Release since = oldest_release;
  std::uint64_t limit = ~std::uint64_t{0};
};

inline constexpr std::array ports{
    Port{Arch::amd64, "amd64"},
    Port{Arch::x86, "386", 32, oldest_release, 0xffff'ffff},
    Port{Arch::arm64, "arm64"},
    Port{Arch::arm, "arm", 32, oldest_release, 0xffff'ffff},
    Port{Arch::mips, "mips", 32, oldest_release, 0x7fff'ffff},
    Port{Arch::mipsle, "mipsle", 32, oldest_release, 0x7fff'ffff},
    Port{Arch::wasm, "wasm", 64, go1(11), 0x1'0000'0000},
    Port{Arch::loong64, "loong64", 64, go1(19)},
    Port{Arch::mips64, "mips64"},
    Port{Arch::mips64le, "mips64le"},
    Port{Arch::ppc64, "ppc64"},
    Port{Arch::ppc64le, "ppc64le"},
    Port{Arch::riscv64, "riscv64", 64, go1(14)},
    Port{Arch::s390x, "s390x"},
};

/// Returns the entry of `ports` for `arch`. Throws std::invalid_argument if there is none.
constexpr const Port& get_port(Arch arch) {
  for (const Port& port : ports) {
    if (port.arch == arch) return port;
  }
  throw std::invalid_argument("unknown architecture");
}

/// Returns the entry of `eras` for `release`. Throws std::invalid_argument if there is none.
constexpr const Era& get_era(Release release) {
  for (const Era& era : eras) {
    if (era.first <= release && release <= era.last) return era;
  }
  throw std::invalid_argument(to_string(release) + " is not modelled");
}

/// Returns the rules of `target`. Throws std::invalid_argument if it is not modelled.
constexpr Rules rules_of(Target target) {
  const Port& port = get_port(target.arch);
  Rules rules = get_era(target.release).rules;
  if (target.release < port.since) {
    throw std::invalid_argument(to_string(target.release) + " has no " + std::string(port.name) +
                                " port: it was added in " + to_string(port.since));
  }
  rules.word_bits = port.word_bits;
  rules.limit = std::min(rules.limit, port.limit);
  return rules;
}

}  // namespace growcheck
