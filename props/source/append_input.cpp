#include "append_input.hpp"

namespace growcheck::source {

AppendResult run_model(const Rule& rule, const AppendInput& input, Escape escape) {
  const auto convert_to_result = [&](const auto& growth) {
    const bool panics = growth.outcome == Outcome::panic;
    return AppendResult{growth.outcome, growth.cap,
                        std::string(panics ? rule.rules.panic_text : "")};
  };
  if (input.add.is_concrete()) {
    return convert_to_result(rule.append(static_cast<std::uint64_t>(input.size.get_concrete()),
                                         input.pointers, input.len.get_int64(),
                                         input.cap.get_int64(), input.add.get_int64(), escape));
  }
  return convert_to_result(rule.append(input.size.get_term(), input.pointers, input.len.get_term(),
                                       input.cap.get_term(), input.add.get_term(), escape));
}

AppendResult run_model_suffix(
    Target release, const AppendInput& input, const Value& want,
    const std::function<Value(const Value& bytes, bool pointers)>& round) {
  Rule rule{release};
  rule.concrete_steps.formula = [&](auto... /*inputs*/) { return want.get_int64(); };
  rule.symbolic_steps.formula = [&](auto... /*inputs*/) { return want.get_term(); };
  if (round) {
    rule.concrete_steps.round = [&](std::uint64_t bytes, bool pointers) {
      return static_cast<std::uint64_t>(round(bytes, pointers).get_concrete());
    };
    rule.symbolic_steps.round = [&](Term bytes, bool pointers) {
      return round(bytes, pointers).get_term();
    };
  }
  return run_model(rule, input);
}

}  // namespace growcheck::source
