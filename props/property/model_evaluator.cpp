#include "model_evaluator.hpp"

#include <stdexcept>

#include "../util/text.hpp"
#include "domain.hpp"

namespace growcheck {
namespace {

// Conversions between the number types of an engine, a rule and the oracle.
template <class Machine, class Rep>
auto convert_to_machine_number(const Rep& n) {
  if constexpr (std::is_same_v<Rep, Term>) {
    return n;
  } else {
    return static_cast<Machine>(n);
  }
}

template <class N>
const N& convert_oracle_number(const N& n) {
  return n;  // NOLINT(bugprone-return-const-ref-from-parameter): no caller keeps it.
}
std::int64_t convert_oracle_number(Checked n) { return static_cast<std::int64_t>(n); }
std::int64_t convert_oracle_number(Wide n) {
  if (n > INT64_MAX) Checked::throw_overflow();
  return static_cast<std::int64_t>(n);
}

std::string to_string(const BigInt& bytes) { return str_cat(bytes); }

std::string to_string(const Formula<BigInt>& f) {
  return f.branch == Branch::loop_wraps ? "undefined (the loop wraps)" : str_cat(f.want);
}

std::string to_string(const BasicAnswer<BigInt>& result) {
  if (result.outcome == Outcome::capacity) return str_cat(result.cap);
  return result.outcome == Outcome::panic ? "panic" : "undefined (it wraps)";
}

/// The text of a call in the transcript, and its sort key.
struct TranscriptEntry {
  std::vector<BigInt> sort_key;
  std::string call_text;
};

TranscriptEntry make_formula_entry(const BigInt& len, const BigInt& cap, const BigInt& needed) {
  const std::string with_len = len == cap ? "" : str_cat(", len ", len);
  return {{cap, needed, len},
          len == cap && needed == cap + 1 ? str_cat(cap, " -> ")
                                          : str_cat("f(", cap, ", ", needed, with_len, ") = ")};
}

TranscriptEntry make_round_entry(const BigInt& bytes, bool pointers) {
  return {{bytes, pointers}, str_cat("round(", bytes, ") = ")};
}

TranscriptEntry make_append_entry(const BigInt& size, bool pointers, const BigInt& len,
                                  const BigInt& cap, const BigInt& add, Escape escape) {
  const char* suffix = escape == Escape::local      ? " (local)"
                       : escape == Escape::returned ? " (returned)"
                                                    : "";
  return {{cap, add, len, size, pointers, escape != Escape::heap, escape == Escape::returned},
          str_cat("append ", size, ' ', pointers, ' ', len, ' ', cap, ' ', add, suffix, " -> ")};
}

/// Returns `evaluate()`. If `call_log` records a transcript, adds the result under
/// `make_entry(inputs...)`.
template <class Rep>
auto log_call(CallLog& call_log, const std::string& source_label, const auto& evaluate,
              const auto& make_entry, const auto&... inputs) {
  if constexpr (std::is_same_v<Rep, BigInt>) {
    if (call_log.records_transcript) {
      const auto [sort_key, call_text] = make_entry(inputs...);
      std::string& line = call_log.transcript[source_label][sort_key] = call_text + "no result";
      auto result = evaluate();
      line = call_text + to_string(result);
      return result;
    }
  }
  return evaluate();
}

}  // namespace

void throw_invalid_argument(std::string_view message) {
  throw std::invalid_argument(std::string(message));
}

template <class Rep>
ModelEvaluator<Rep>::ModelEvaluator(Rule initial_rule, CallLog& initial_log, bool use_oracle,
                                    std::string source_label)
    : rule(std::move(initial_rule)),
      call_log(initial_log),
      is_model(!use_oracle && rule.is_release()),
      use_oracle_(use_oracle),
      source_label_(std::move(source_label)) {}

template <class Rep>
void ModelEvaluator<Rep>::throw_undefined() const {
  if (rules_of(rule.target).checks_overflow) throw Undefined("");
  throw UnguardedOverflow();
}

template <class Rep>
Rep ModelEvaluator<Rep>::compute_exact_formula(Argument len, Argument cap, Argument needed) {
  require_growth(len, cap, needed, max_int);
  call_log.accessed.formula = true;
  return convert_oracle_number(get_oracle_arithmetic()
                                   .compute_exact_formula(convert_oracle_number(len),
                                                          convert_oracle_number(cap),
                                                          convert_oracle_number(needed))
                                   .want);
}

template <class Rep>
ModelEvaluator<Rep>& ModelEvaluator<Rep>::get_oracle() {
  // With `use_oracle_` the roles are swapped, so this returns the model.
  if (!oracle_)
    oracle_ = std::make_unique<ModelEvaluator>(rule, call_log, !use_oracle_, "the oracle");
  return *oracle_;
}

template <class Rep>
ModelEvaluator<Rep>& ModelEvaluator<Rep>::get_release(Release release) {
  std::unique_ptr<ModelEvaluator>& other = releases_[release];
  if (!other) {
    other = std::make_unique<ModelEvaluator>(Rule{{release, rule.target.arch}}, call_log,
                                             use_oracle_, to_string(release));
  }
  return *other;
}

template <class Rep>
auto ModelEvaluator<Rep>::get_oracle_arithmetic() -> const Oracle& {
  if (!oracle_arithmetic_) create_oracle_arithmetic();
  return *oracle_arithmetic_;
}

template <class Rep>
void ModelEvaluator<Rep>::create_oracle_arithmetic() {
  oracle_arithmetic_ = std::make_unique<Oracle>(rule.target);
}

template <class Rep>
Formula<Rep> ModelEvaluator<Rep>::compute_formula(Argument len, Argument cap, Argument needed,
                                                  Argument size) {
  if (!rule.is_release() && (size < 0 || size > get_max_element_size(rule.rules))) {
    throw_invalid_argument("go.formula requires a size that fits an int64 and a uintptr");
  }
  require_growth(len, cap, needed, max_int);
  call_log.accessed.formula = true;
  const auto evaluate_call = [&]() -> Formula<Rep> {
    if (use_oracle_) {
      auto f = get_oracle_arithmetic().compute_formula(
          convert_oracle_number(len), convert_oracle_number(cap), convert_oracle_number(needed));
      return {f.branch, convert_oracle_number(f.want), f.steps};
    }
    const auto f = rule.compute_formula(convert_to_machine_number<std::int64_t>(len),
                                        convert_to_machine_number<std::int64_t>(cap),
                                        convert_to_machine_number<std::int64_t>(needed),
                                        convert_to_machine_number<std::uint64_t>(size));
    call_log.reached |= f.branch;
    return {f.branch, f.want, f.steps};
  };
  return log_call<Rep>(call_log, source_label_, evaluate_call, make_formula_entry, len, cap,
                       needed);
}

template <class Rep>
Rep ModelEvaluator<Rep>::round_bytes(Argument bytes, bool pointers) {
  // Compared in two steps, because `Checked` cannot hold the maximum 64-bit uintptr.
  if (bytes < 1 || bytes - max_int - 1 > max_int) {
    throw_invalid_argument("go.round requires 1 <= bytes <= the maximum uintptr");
  }
  call_log.accessed.rounding = true;
  const auto evaluate_call = [&]() -> Rep {
    if (use_oracle_)
      return convert_oracle_number(
          get_oracle_arithmetic().round_bytes(convert_oracle_number(bytes), pointers));
    const auto block = rule.round_bytes(convert_to_machine_number<std::uint64_t>(bytes), pointers);
    call_log.reached |= block.rounding;
    return block.bytes;
  };
  return log_call<Rep>(call_log, source_label_, evaluate_call, make_round_entry, bytes, pointers);
}

template <class Rep>
BasicAnswer<Rep> ModelEvaluator<Rep>::append(Argument size, bool pointers, Argument len,
                                             Argument cap, Argument add, Escape escape) {
  if (const auto error = find_validation_error(size, pointers, len, cap, add, rule.rules.word_bits))
    throw_invalid_argument(*error);
  call_log.accessed.formula = call_log.accessed.rounding = call_log.accessed.limits = true;
  if (escape != Escape::heap) call_log.accessed.buffers = true;
  const auto evaluate_call = [&]() -> BasicAnswer<Rep> {
    if (use_oracle_) {
      auto result = get_oracle_arithmetic().append(
          convert_oracle_number(size), pointers, convert_oracle_number(len),
          convert_oracle_number(cap), convert_oracle_number(add), escape);
      return {result.outcome, convert_oracle_number(result.cap)};
    }
    if constexpr (std::is_same_v<Rep, Checked>) {
      // Inlining this makes enumeration a third faster.
      if (is_model && escape == Escape::heap) {
        Growth growth = growcheck::append(
            rule.rules, {convert_oracle_number(size), pointers, convert_oracle_number(len),
                         convert_oracle_number(cap), convert_oracle_number(add)});
        call_log.reached |= BranchSet(growth.formula.branch) | growth.block.rounding;
        return {growth.outcome, growth.cap};
      }
    }
    const auto growth = rule.append(convert_to_machine_number<std::uint64_t>(size), pointers,
                                    convert_to_machine_number<std::int64_t>(len),
                                    convert_to_machine_number<std::int64_t>(cap),
                                    convert_to_machine_number<std::int64_t>(add), escape);
    call_log.reached |= BranchSet(growth.formula.branch) | growth.block.rounding;
    return {growth.outcome, growth.cap};
  };
  return log_call<Rep>(call_log, source_label_, evaluate_call, make_append_entry, size, pointers,
                       len, cap, add, escape);
}

template class ModelEvaluator<BigInt>;
template class ModelEvaluator<Term>;

// Instantiated member by member, so that only the calls on the hot path of enumeration are
// flattened.
template ModelEvaluator<Checked>::ModelEvaluator(Rule, CallLog&, bool, std::string);
template ModelEvaluator<Checked>& ModelEvaluator<Checked>::get_oracle();
template ModelEvaluator<Checked>& ModelEvaluator<Checked>::get_release(Release);
template void ModelEvaluator<Checked>::throw_undefined() const;
template __attribute__((flatten)) Formula<Checked> ModelEvaluator<Checked>::compute_formula(
    Checked, Checked, Checked, Checked);
template __attribute__((flatten))
Checked ModelEvaluator<Checked>::compute_exact_formula(Checked, Checked, Checked);
template __attribute__((flatten)) Checked ModelEvaluator<Checked>::round_bytes(Checked, bool);
template __attribute__((flatten)) BasicAnswer<Checked> ModelEvaluator<Checked>::append(
    Checked, bool, Checked, Checked, Checked, Escape);

}  // namespace growcheck
