// The size classes of Go's allocator.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace growcheck {

inline constexpr int largest_size_class = 32768;
inline constexpr int page_size = 8192;
inline constexpr int malloc_header_size = 8;

/// A lookup table from a byte count to its size class.
class SizeClasses {
 public:
  /// `sizes` are ascending multiples of 8 up to `largest_size_class`, and must outlive this object.
  constexpr explicit SizeClasses(std::span<const int> sizes) : sizes_(sizes) {
    std::size_t index = 1;
    for (const int size : sizes) {
      for (; index * 8 <= static_cast<std::size_t>(size); ++index) {
        class_by_size_div8_.at(index) = static_cast<std::uint16_t>(size);
      }
    }
  }

  /// Returns the size classes in ascending order.
  constexpr std::span<const int> get_sizes() const { return sizes_; }

  /// Returns the smallest size class that holds `bytes`, or 0 if `bytes` is 0. `bytes` must not
  /// exceed `largest_size_class`.
  constexpr int find_class(std::size_t bytes) const { return class_by_size_div8_[(bytes + 7) / 8]; }

 private:
  std::span<const int> sizes_;
  std::array<std::uint16_t, largest_size_class / 8 + 1> class_by_size_div8_{};
};

inline constexpr std::array sizes_go1_16{
    8,     16,    24,    32,    48,    64,    80,    96,    112,   128,   144,  160,   176,   192,
    208,   224,   240,   256,   288,   320,   352,   384,   416,   448,   480,  512,   576,   640,
    704,   768,   896,   1024,  1152,  1280,  1408,  1536,  1792,  2048,  2304, 2688,  3072,  3200,
    3456,  4096,  4864,  5376,  6144,  6528,  6784,  6912,  8192,  9472,  9728, 10240, 10880, 12288,
    13568, 14336, 16384, 18432, 19072, 20480, 21760, 24576, 27264, 28672, 32768};

inline constexpr auto sizes_go1_8 = [] {
  std::array<int, sizes_go1_16.size() - 1> sizes{};
  std::size_t count = 0;
  for (const int size : sizes_go1_16) {
    if (size != 24) sizes.at(count++) = size;
  }
  return sizes;
}();

inline constexpr SizeClasses classes_go1_8{sizes_go1_8};
inline constexpr SizeClasses classes_go1_16{sizes_go1_16};

}  // namespace growcheck
