// Branch coverage of the model.
#pragma once

#include <growcheck/model/append.hpp>

namespace growcheck {

/// A set of the model's branches.
class BranchSet {
 public:
  constexpr BranchSet() = default;
  constexpr BranchSet(Branch branch) : bits_(1U << static_cast<unsigned>(branch)) {}
  constexpr BranchSet(Rounding rounding) : bits_(1U << 16U << static_cast<unsigned>(rounding)) {}

  constexpr BranchSet& operator|=(BranchSet other) {
    bits_ |= other.bits_;
    return *this;
  }
  constexpr bool includes(BranchSet other) const { return (other.bits_ & ~bits_) == 0; }

 private:
  unsigned bits_ = 0;
};

constexpr BranchSet operator|(BranchSet a, BranchSet b) { return a |= b; }
constexpr BranchSet operator|(Branch a, Branch b) { return BranchSet(a) | b; }
constexpr BranchSet operator|(Rounding a, Rounding b) { return BranchSet(a) | b; }

}  // namespace growcheck
