// Go source that can be executed: a runtime, or one file's formula combined with a release.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "entry_point.hpp"
#include "interpreter.hpp"
#include "tree_transforms.hpp"

namespace growcheck::source {

/// The functions that take part in growing a slice and were not read. Each list is sorted.
struct UnreadFunctions {
  std::vector<std::string> trusted;         ///< Called by the code that was read.
  std::vector<std::string> direct_callees;  ///< Called by those in `trusted`.
  std::vector<std::string> entry_points;    ///< Other functions that grow or move a slice.
  std::vector<std::string> all;  ///< All of the above, and everything else that `trusted` reaches.
};

/// The members that execute the source throw as `run_function` does, except that a panic of
/// growslice is a result. They make `input.size` concrete if the path determines it.
class Source {
 public:
  /// Reads `path` with `read_tree`, and throws as that does.
  Source(const std::filesystem::path& path, Arch arch, const std::string& goos = {});

  bool is_runtime() const { return root_.op == Op::runtime; }
  bool reads_pointers() const { return reads_pointers_; }
  /// Returns the modelled release nearest to the version that a runtime declares, or `fallback`.
  Target get_nearest_release(Target fallback) const;
  /// Returns the GOOS, GOEXPERIMENT and GOFLAGS that a runtime was read with.
  const std::string& get_build_settings() const { return root_.text; }
  /// Returns the entry points of a runtime, growslice first. A single file has none.
  std::vector<EntryPoint> get_entry_points() const;
  UnreadFunctions get_unread_functions() const;

  /// Returns `input.len + input.add`, wrapped to an int.
  Value get_new_length(const AppendInput& input) const;
  /// Returns the result of an append. A single file uses the rounding and limits of `release`.
  AppendResult append(AppendInput& input, Target release) const;
  /// Returns the result of `entry_point` of a runtime, with `growslice_stub` instead of growslice
  /// if set.
  AppendResult call_entry_point(const EntryPoint& entry_point, AppendInput& input,
                                const FunctionStub& growslice_stub = {}) const;

  /// Returns the split of growslice. `run_prefix` and `run_suffix` require a split, and an input
  /// that exceeds its capacity.
  const std::optional<FormulaSplit>& get_split() const { return split_; }
  /// Returns the value of the formula. If growslice ends before the formula, sets `early_result`
  /// and returns nullopt.
  std::optional<Value> run_prefix(AppendInput& input, AppendResult& early_result) const;
  /// Returns the result of growslice with `want` as its formula and `round` as its roundupsize.
  AppendResult run_suffix(AppendInput& input, const Value& want, const RoundFunction& round) const;
  /// Forks on each small `input.size` if the runtime has a table of limits by size, as up to
  /// go1.10.
  void concretize_tabulated_size(AppendInput& input) const;

  /// Returns whether the value of the formula may depend on the element size.
  bool is_size_read_by_formula() const;
  /// Returns the value of the formula for elements of `size` bytes without pointers. For a runtime
  /// whose formula does not read the size, that is the argument of roundupsize at size 1.
  Value run_formula(const Value& len, const Value& cap, const Value& needed,
                    const Value& size) const;
  /// Returns the result of a runtime's roundupsize.
  Value run_roundupsize(const Value& bytes, bool pointers) const;
  /// Throws std::runtime_error unless `run_formula` and `run_roundupsize` can be called.
  void require_separable_steps() const;

 private:
  AppendResult call_driver(const Node& root, std::size_t driver, AppendInput& input,
                           RunContext& context, const Value& buffer_length = 0) const;

  IntType int_;
  Node root_;
  bool reads_pointers_;
  std::optional<FormulaSplit> split_;
  std::optional<std::size_t> roundupsize_;
  Node until_rounding_;
};

}  // namespace growcheck::source
