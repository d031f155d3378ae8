// The top-level declarations that programs share: types, and helper functions.
#pragma once

#include <string>

#include "../go_file.hpp"
#include "syntax.hpp"

namespace growcheck::programs {

/// Each function returns Go text, and adds the declarations that the text needs to `declarations`.
class GoHelpers {
 public:
  /// A standalone program prints with `println`, and a batch program with the runner's print
  /// functions.
  explicit GoHelpers(bool is_standalone) : is_standalone_(is_standalone) {}

  std::string emit_type(const Type* type);
  /// Returns `operand` converted to `type`.
  std::string emit_conversion(const Type* type, const std::string& operand);
  /// Returns the Constant `value` of `type`. If `is_typed_context` is true, the result may be an
  /// untyped constant.
  std::string emit_constant(const Type* type, std::int64_t value, bool is_typed_context);
  /// Returns the Go expression that implements the Decode node for `operand`, which has `type`.
  std::string emit_decode(const Type* type, const std::string& operand);
  /// Returns the statement that prints `operand`, which is a bool if `is_bool` and otherwise an
  /// int.
  std::string emit_print(const std::string& operand, bool is_bool) const;

  /// Each `declare_` function declares one Go helper function and returns its name.
  std::string declare_show(const Show& parts, const Type* slice);
  std::string declare_identity();
  std::string declare_dirty_heap();
  std::string declare_clobber_stack();
  std::string declare_call_during_collection();

  GoDeclarations declarations;

 private:
  std::string declare_function(const std::string& name, const std::string& signature,
                               const std::string& body, bool is_noinline = false);
  std::string emit_decode_body(const Type* type);

  bool is_standalone_;
};

}  // namespace growcheck::programs
