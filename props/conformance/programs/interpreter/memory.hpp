// The memory of the reference interpreter. It detects accesses whose order Go leaves unspecified,
// and leaves the capacity of a grown array undetermined ("open") until the program depends on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "../feature.hpp"
#include "../ir/type.hpp"

namespace growcheck::programs {

/// Thrown where the program panics.
struct GoPanic {};
/// Thrown where the specification allows several results, or the program exceeds a limit.
struct Unspecified {};

/// One scalar value. A default-constructed cell is the zero value of every type.
struct Cell {
  std::int64_t number = 0;  ///< An integer, a function, or a slice's capacity unless `is_open`.
  int allocation = 0;       ///< The index of the referenced allocation, or 0 for nil.
  int offset = 0;           ///< The offset into the allocation, in cells.
  int length = 0;           ///< The length of a slice or a string.
  bool is_open = false;     ///< Whether the capacity extends to the end of a grown array.
};

/// A value of any type, as the sequence of its scalars.
using Value = std::vector<Cell>;

struct Address {
  int allocation = 0;
  int offset = 0;
  /// The address depends on the writes after this time, so a read through it is ordered after those
  /// writes.
  std::int64_t depends_after = std::numeric_limits<std::int64_t>::max();
};

/// An append that allocated, with the capacity that the implementation printed for its result.
struct GrowthRecord {
  const Type* element = nullptr;
  std::int64_t len = 0;
  std::int64_t cap = 0;
  std::int64_t add = 0;
  bool is_spread = false;
  std::int64_t new_cap = 0;
};

/// One resolution of the open capacities. Each capacity comparison (a decision) uses the guessed
/// capacity, except that the decisions in `inverted` have the opposite result.
struct CapacityPath {
  enum class Guess { heap, stack_buffer, exact, generous };
  Guess guess = Guess::heap;
  std::vector<int> inverted = {};  ///< Ascending indices of decisions.
};

class Memory {
 public:
  /// The largest length, and the largest index into an array, that a program may use.
  static constexpr std::int64_t max_length = 5000;

  struct Slot {
    Cell cell;
    std::int64_t write_time = 0;
  };

  struct Allocation {
    const Type* type = nullptr;    ///< The element type, or the dynamic type of an interface value.
    std::vector<Slot> slots = {};  ///< Cells past the end of this vector are zero.
    /// The cells from this offset on started as unused capacity.
    std::int64_t unused_offset = std::numeric_limits<std::int64_t>::max();
    std::int64_t min_capacity = 0;
    std::int64_t max_capacity = 0;
    std::int64_t guessed_capacity = 0;
    std::optional<GrowthRecord> growth = {};
    /// Whether a decision has constrained the capacity. If so, a printed capacity may not result
    /// from `growth`.
    bool has_decision = false;
    bool was_copied_by_growth = false;
    /// Whether this is the loop variable of a finished iteration. Accessing it behaves differently
    /// from go1.22 on.
    bool is_expired = false;
  };

  /// The evaluation of one statement's operands.
  struct Evaluation {
    std::int64_t start_time = 0;
    struct Read {
      Address address;
      std::int64_t time;
    };
    /// The reads that are unordered with later calls in the statement.
    std::vector<Read> pending_reads = {};
  };

  explicit Memory(CapacityPath path) : path_(std::move(path)) {}

  /// Returns the index of a new allocation that starts with `value`.
  int allocate_cells(const Type* type, const Value& value = {});
  Allocation& get_allocation(int index) { return allocations_[static_cast<std::size_t>(index)]; }

  /// Reads `count` values of `type` as an operand. Throws Unspecified if a call in the same
  /// statement wrote to those cells and is not ordered with the read.
  Value read_operand(Address address, const Type* type, int count = 1);
  /// Reads `count` values of `type` inside a built-in function, where the order is fixed.
  Value read_cells(Address address, const Type* type, int count = 1);
  void write_cells(Address address, const Type* type, const Value& value);

  /// Removes the reads from index `first` on from `evaluation.pending_reads`. Throws Unspecified if
  /// a call has since overwritten a cell that was read.
  void complete_reads(std::size_t first);
  std::int64_t get_time() const { return time_; }

  /// Returns a slice of a new array whose capacity is unknown, and at least `length`.
  Cell allocate_open_array(const Type* element, int length, std::int64_t old_capacity);
  /// Returns whether the capacity of `slice` is at least `count`. An open capacity is constrained
  /// to agree with the result.
  bool has_capacity(const Cell& slice, std::int64_t count);
  /// Returns the capacity of `slice`, if it is known.
  std::optional<std::int64_t> get_capacity(const Cell& slice);
  /// Returns the capacity of `slice`, or the guessed capacity if it is open.
  std::int64_t guess_capacity(const Cell& slice);
  /// Returns the smallest capacity that the open slice `slice` can still have.
  std::int64_t get_min_capacity(const Cell& slice) {
    return get_allocation(slice.allocation).min_capacity - get_element_offset(slice);
  }
  /// Fixes the open capacity of `slice` to the legal value that is closest to `capacity`.
  void resolve_capacity(const Cell& slice, std::int64_t capacity);

  int get_decision_count() const { return decision_count_; }

  Evaluation evaluation;
  FeatureSet features;  ///< The features that depend on run-time values, not on syntax.

 private:
  Slot& get_slot(Address address, int index);
  std::int64_t get_element_offset(const Cell& slice);

  std::vector<Allocation> allocations_{1};
  std::int64_t time_ = 0;
  CapacityPath path_;
  int decision_count_ = 0;
};

}  // namespace growcheck::programs
