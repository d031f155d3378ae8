// A tokenizer for Go types and declarations. It throws std::invalid_argument on a syntax error.
#pragma once

#include <string_view>

namespace growcheck {

class GoTokens {
 public:
  explicit GoTokens(std::string_view source) : rest_(source) { consume_token(); }

  /// Returns the current token, which is empty at the end. Semicolons are inserted as in Go.
  std::string_view peek_token() const { return token_; }
  std::string_view consume_token();
  bool consume_if(std::string_view token);
  void expect_token(std::string_view token);

  bool is_at_name() const;
  bool is_at_string() const { return token_.starts_with('"') || token_.starts_with('`'); }

  [[noreturn]] void throw_syntax_error(std::string_view expected) const;

 private:
  bool skip_space();
  std::size_t get_token_length() const;

  std::string_view rest_;
  std::string_view token_;
};

}  // namespace growcheck
