// The oracle's own table of Go's parameters. It deliberately duplicates the model's in another
// form, so that an error in either table causes a mismatch.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include <growcheck/model/target.hpp>

namespace growcheck::reference {

struct Parameters {
  bool checks_overflow = false;
  bool threshold_uses_len = true;
  int doubling_threshold = 1024;
  int step_increment = 0;  ///< Elements that each step adds on top of a quarter.
  bool has_24_byte_blocks = false;
  bool has_malloc_header = false;
  bool padding_counts_toward_limit = false;
  bool locals_start_on_stack = false;
  bool results_start_on_stack = false;
  std::uint64_t max_bytes = 549'755'813'887;
  int bits = 64;

  friend bool operator==(const Parameters&, const Parameters&) = default;
};

/// Returns the parameters of `target`. Throws std::invalid_argument for an unknown release.
inline Parameters get_parameters(Target target) {
  const int minor = target.release.minor;
  if (minor < 8 || minor > 27) {
    throw std::invalid_argument("the oracle has no parameters for " + to_string(target.release));
  }
  Parameters parameters;
  if (minor >= 10) parameters.checks_overflow = parameters.padding_counts_toward_limit = true;
  if (minor >= 11) parameters.max_bytes = 281'474'976'710'656;
  if (minor >= 16) parameters.threshold_uses_len = false;
  if (minor >= 16) parameters.has_24_byte_blocks = true;
  if (minor >= 18) parameters.doubling_threshold = 256;
  if (minor >= 18) parameters.step_increment = 192;
  if (minor >= 20) parameters.padding_counts_toward_limit = false;
  if (minor >= 22) parameters.has_malloc_header = true;
  if (minor >= 25) parameters.locals_start_on_stack = true;
  if (minor >= 26) parameters.results_start_on_stack = true;

  if (target.arch == Arch::x86 || target.arch == Arch::arm) {
    parameters.bits = 32;
    parameters.max_bytes = 4'294'967'295;
  } else if (target.arch == Arch::mips || target.arch == Arch::mipsle) {
    parameters.bits = 32;
    parameters.max_bytes = 2'147'483'647;
  } else if (target.arch == Arch::wasm) {
    parameters.max_bytes = 4'294'967'296;
  }
  return parameters;
}

/// Returns the size classes under `parameters` in ascending order.
inline std::vector<int> get_size_classes(const Parameters& parameters) {
  std::vector<int> size_classes{8, 16};
  if (parameters.has_24_byte_blocks) size_classes.push_back(24);
  for (int size = 32; size < 256; size += 16) size_classes.push_back(size);
  for (int size = 256; size < 512; size += 32) size_classes.push_back(size);
  for (int size = 512; size < 768; size += 64) size_classes.push_back(size);
  for (const int units :
       {6,  7,  8,  9,  10, 11, 12, 14, 16,  18,  21,  24,  25,  27,  32,  38,  42,  48,  51,
        53, 54, 64, 74, 76, 80, 85, 96, 106, 112, 128, 144, 149, 160, 170, 192, 213, 224, 256}) {
    size_classes.push_back(128 * units);
  }
  return size_classes;
}

}  // namespace growcheck::reference
