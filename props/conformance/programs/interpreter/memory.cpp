#include "memory.hpp"

#include <algorithm>

#include <growcheck/model.hpp>

namespace growcheck::programs {

int Memory::allocate_cells(const Type* type, const Value& value) {
  Allocation& allocation = allocations_.emplace_back(Allocation{type});
  allocation.slots.reserve(value.size());
  for (const Cell& cell : value) allocation.slots.push_back({cell, 0});
  return static_cast<int>(allocations_.size()) - 1;
}

Memory::Slot& Memory::get_slot(Address address, int index) {
  Allocation& allocation = get_allocation(address.allocation);
  if (allocation.is_expired) throw Unspecified{};
  const auto offset = static_cast<std::size_t>(address.offset) + static_cast<std::size_t>(index);
  if (offset >= allocation.slots.size()) allocation.slots.resize(offset + 1);
  return allocation.slots[offset];
}

Value Memory::read_cells(Address address, const Type* type, int count) {
  Value value(static_cast<std::size_t>(count) * static_cast<std::size_t>(type->cell_count));
  if (type->is_zero_size()) return value;
  const std::int64_t unused_offset = get_allocation(address.allocation).unused_offset;
  for (int i = 0; Cell & cell : value) {
    const Slot& slot = get_slot(address, i);
    if (slot.write_time == 0 && address.offset + i >= unused_offset)
      features.add(Feature::spare_room);
    cell = slot.cell;
    ++i;
  }
  return value;
}

Value Memory::read_operand(Address address, const Type* type, int count) {
  for (int i = 0; i < count * type->cell_count && !type->is_zero_size(); ++i) {
    const std::int64_t write_time = get_slot(address, i).write_time;
    if (write_time > evaluation.start_time && write_time <= address.depends_after)
      throw Unspecified{};
    evaluation.pending_reads.push_back({{address.allocation, address.offset + i}, time_});
  }
  return read_cells(address, type, count);
}

void Memory::write_cells(Address address, const Type* type, const Value& value) {
  if (type->is_zero_size()) return;
  ++time_;
  for (int i = 0; const Cell& cell : value) get_slot(address, i++) = {cell, time_};
}

void Memory::complete_reads(std::size_t first) {
  std::vector<Evaluation::Read>& reads = evaluation.pending_reads;
  for (; reads.size() > first; reads.pop_back()) {
    if (get_slot(reads.back().address, 0).write_time > reads.back().time) throw Unspecified{};
  }
}

Cell Memory::allocate_open_array(const Type* element, int length, std::int64_t old_capacity) {
  if (length > max_length) throw Unspecified{};
  const int index = allocate_cells(element);
  Allocation& array = get_allocation(index);
  array.unused_offset = std::int64_t{length} * element->cell_count;
  array.min_capacity = length;
  array.max_capacity = std::numeric_limits<std::int64_t>::max();
  // The guess only orders the search for a path: a wrong guess costs time, and changes no verdict.
  array.guessed_capacity =
      path_.guess == CapacityPath::Guess::generous ? std::int64_t{4} * length : length;
  const bool follows_gc =
      path_.guess == CapacityPath::Guess::heap || path_.guess == CapacityPath::Guess::stack_buffer;
  if (follows_gc && old_capacity < length) {
    static const Rules rules = rules_of({newest_release});
    const Layout layout = get_layout(element, 8);
    array.guessed_capacity = append(rules, {layout.size, layout.has_pointers, old_capacity,
                                            old_capacity, length - old_capacity})
                                 .cap;
    if (path_.guess == CapacityPath::Guess::stack_buffer && layout.size > 0)
      array.guessed_capacity = std::max(array.guessed_capacity, stack_buffer_bytes / layout.size);
  }
  return {.allocation = index, .length = length, .is_open = true};
}

std::int64_t Memory::get_element_offset(const Cell& slice) {
  return slice.offset / get_allocation(slice.allocation).type->cell_count;
}

bool Memory::has_capacity(const Cell& slice, std::int64_t count) {
  if (!slice.is_open) return count <= slice.number;
  Allocation& array = get_allocation(slice.allocation);
  const std::int64_t needed = get_element_offset(slice) + count;
  if (needed <= array.min_capacity || needed > array.max_capacity)
    return needed <= array.min_capacity;
  array.has_decision = true;
  const bool fits = (needed <= array.guessed_capacity) !=
                    std::ranges::binary_search(path_.inverted, decision_count_++);
  (fits ? array.min_capacity : array.max_capacity) = fits ? needed : needed - 1;
  array.guessed_capacity =
      std::clamp(array.guessed_capacity, array.min_capacity, array.max_capacity);
  return fits;
}

std::optional<std::int64_t> Memory::get_capacity(const Cell& slice) {
  const Allocation& array = get_allocation(slice.allocation);
  if (slice.is_open && array.min_capacity < array.max_capacity) return std::nullopt;
  return guess_capacity(slice);
}

std::int64_t Memory::guess_capacity(const Cell& slice) {
  if (!slice.is_open) return slice.number;
  return get_allocation(slice.allocation).guessed_capacity - get_element_offset(slice);
}

void Memory::resolve_capacity(const Cell& slice, std::int64_t capacity) {
  Allocation& array = get_allocation(slice.allocation);
  const std::int64_t offset = get_element_offset(slice);
  array.min_capacity = array.max_capacity = array.guessed_capacity =
      offset + std::clamp(capacity, array.min_capacity - offset, array.max_capacity - offset);
}

}  // namespace growcheck::programs
