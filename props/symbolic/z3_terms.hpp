// Terms as Z3 expressions, in a form that keeps its queries linear.
// Z3 4.8 leaks the target of a move assignment, which makes deleting its context slow. So
// expressions are collected in vectors here, and not reassigned.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <z3++.h>

#include "term.hpp"

namespace growcheck {

/// Builds the terms of one path, and asserts the facts that define them.
class Z3Terms {
 public:
  /// `model` satisfies the assertions of `solver`, if it is set. It is extended with each new
  /// variable, and reset if it then violates a fact.
  Z3Terms(z3::solver& solver, std::optional<z3::model>& model)
      : solver_(solver), model_(model), z3_(solver.ctx()), normal_form_(z3_) {
    normal_form_.set("som", true);
    normal_form_.set("sort_sums", true);
  }

  /// Returns the id of `term`, and retains the term so that Z3 cannot reuse the id.
  SymbolicContext::Id intern_term(const z3::expr& term) {
    return interned_.try_emplace(term.id(), term).first->first;
  }
  const z3::expr& operator[](SymbolicContext::Id id) const { return interned_.at(id); }

  /// Returns the normal form of `term`. Equal sums become one term, which the model and the oracle
  /// then share.
  z3::expr normalize_term(const z3::expr& term) {
    const auto [entry, is_new] = normalized_.try_emplace(intern_term(term));
    if (is_new) entry->second = intern_term(term.simplify(normal_form_));
    return interned_.at(entry->second);
  }

  /// Returns `a * b`. A product of two unknowns is abstracted by a variable, so that forks see only
  /// linear facts. That is an over-approximation, and so it is sound.
  z3::expr multiply_terms(const z3::expr& a, const z3::expr& b) {
    if (a.is_numeral() || b.is_numeral()) return a * b;
    z3::expr p = create_abstraction_variable("product", a, b);
    if (is_defined(p)) return p;

    extend_model(p, a * b);
    z3::expr_vector lemmas(z3_);
    for (const auto& [x, s] : {std::pair(a, b), std::pair(b, a)}) {
      add_product_lemmas(lemmas, x, p, z3_.int_val(0), z3_.int_val(0), s);
      add_product_lemmas(lemmas, x, p, z3_.int_val(1), s, s);
      for (const Abstraction& other : abstractions_) {
        if (other.kind != Kind::product) continue;
        if (z3::eq(other.b, s)) add_product_lemmas(lemmas, x, p, other.a, other.value, s);
        if (z3::eq(other.a, s)) add_product_lemmas(lemmas, x, p, other.b, other.value, s);
      }
    }
    assert_fact(z3::mk_and(lemmas));
    abstractions_.push_back({Kind::product, a, b, p});
    return p;
  }

  /// Returns the first of the ascending `values` that is at least `x`, or else the last.
  z3::expr search_exactly(const std::vector<int>& values, const z3::expr& x) const {
    std::vector<z3::expr> suffixes{z3_.int_val(values.back())};
    for (auto value = values.rbegin() + 1; value != values.rend(); ++value) {
      suffixes.push_back(z3::ite(*value < x, suffixes.back(), z3_.int_val(*value)));
    }
    return suffixes.back();
  }

  /// Returns an abstraction variable for `search_exactly(values, x)`, whose exact term would slow
  /// down every query.
  z3::expr search_approximately(const std::vector<int>& values, const z3::expr& x) {
    const auto search_constant = [&](const z3::expr& numeral) {
      std::int64_t constant = INT64_MAX;
      numeral.is_numeral_i64(constant);
      return z3_.int_val(*std::lower_bound(values.begin(), values.end() - 1, constant));
    };
    if (std::int64_t constant = 0; x.is_numeral_i64(constant)) return search_constant(x);
    const auto table = tables_.try_emplace(values, tables_.size()).first;
    z3::expr r = create_abstraction_variable("entry", x, z3_.int_val(std::uint64_t{table->second}));
    if (is_defined(r)) return r;

    if (model_) extend_model(r, search_constant(model_->eval(x, true)));
    std::int64_t max_excess = 0;  // The maximum of 4 * r - 5 * x, for x > values.front().
    for (std::size_t i = 1; i < values.size(); ++i) {
      max_excess =
          std::max(max_excess, std::int64_t{4} * values[i] - 5 * (values[i - 1] + std::int64_t{1}));
    }
    assert_fact(values.front() <= r && r <= values.back() && (x <= r || r == values.back()));
    assert_fact(r <= values.front() ||
                (x > values.front() && 4 * r <= 5 * x + z3_.int_val(max_excess)));
    for (const Abstraction& other : abstractions_) {
      if (other.table != &table->first) continue;
      assert_fact(z3::implies(x <= other.value, r <= other.value));
      assert_fact(z3::implies(other.a <= r, other.value <= r));
    }
    abstractions_.push_back({Kind::table_entry, x, x, r, &table->first});
    return r;
  }

  /// Returns `a / b`, rounded down. `b` must be positive.
  z3::expr divide_terms(const z3::expr& a, const z3::expr& b) {
    if (a.is_numeral() && b.is_numeral()) return a / b;
    // (x + 768) / 4 is x / 4 + 192, which the solver would take seconds to find.
    const bool has_constant =
        b.is_numeral() && a.decl().decl_kind() == Z3_OP_ADD && a.arg(0).is_numeral();
    const z3::expr constant_quotient = has_constant ? normalize_term(a.arg(0) / b) : z3_.int_val(0);
    const z3::expr rest = normalize_term(a - constant_quotient * b);
    const z3::expr q = create_abstraction_variable("quotient", rest, b);
    if (!is_defined(q)) {
      extend_model(q, rest / b);
      const z3::expr below = multiply_terms(q, b);
      assert_fact(q + constant_quotient >= 0 && below <= rest && rest < below + b);
      abstractions_.push_back({Kind::quotient, rest, b, q});
    }
    return q + constant_quotient;
  }

  z3::expr create_abstraction_variable(const char* kind, const z3::expr& a, const z3::expr& b) {
    return z3_.int_const(
        (kind + std::to_string(intern_term(a)) + '_' + std::to_string(intern_term(b))).c_str());
  }

  /// Returns the constraints that define the abstraction variables. A quotient is defined by its
  /// facts and its product with the divisor.
  z3::expr get_definitions() const {
    z3::expr_vector definitions(z3_);
    for (const Abstraction& p : abstractions_) {
      if (p.kind == Kind::table_entry)
        definitions.push_back(p.value == search_exactly(*p.table, p.a));
      if (p.kind != Kind::product) continue;
      definitions.push_back(p.value == p.a * p.b);
      // Rounding adds about a quarter at most. This linear consequence carries that bound from
      // bytes to elements, which the nonlinear solver takes a minute to do.
      for (const Abstraction& other : abstractions_) {
        if (other.kind != Kind::product || !z3::eq(p.b, other.b)) continue;
        const z3::expr excess = 4 * p.a - 5 * other.a;
        definitions.push_back(z3::implies(excess >= 1 && p.b >= 1,
                                          4 * p.value - 5 * other.value >= excess + p.b - 1));
      }
    }
    return z3::mk_and(definitions);
  }

  /// Asserts `fact`, which must hold on the current path.
  void assert_fact(const z3::expr& fact) {
    solver_.add(fact);
    if (model_ && !model_->eval(fact, true).is_true()) model_.reset();
  }

  std::size_t get_abstraction_count() const { return abstractions_.size(); }
  void truncate_abstractions(std::size_t count) {
    while (abstractions_.size() > count) abstractions_.pop_back();
  }

 private:
  enum class Kind { product, quotient, table_entry };

  /// A variable, `value`, that stands for an operation on `a` and `b`.
  struct Abstraction {
    Kind kind;
    z3::expr a;
    z3::expr b;
    z3::expr value;
    const std::vector<int>* table = nullptr;
  };

  bool is_defined(const z3::expr& variable) const {
    return std::ranges::any_of(abstractions_,
                               [&](const Abstraction& x) { return z3::eq(x.value, variable); });
  }

  /// Sets `variable` in the model to the value of `definition`.
  void extend_model(const z3::expr& variable, const z3::expr& definition) {
    if (!model_) return;
    z3::func_decl declaration = variable.decl();
    z3::expr value = model_->eval(definition, true);
    model_->add_const_interp(declaration, value);
  }

  /// Adds the linear consequences of `xs = x*s` and `ys = y*s` to `lemmas`.
  static void add_product_lemmas(z3::expr_vector& lemmas, const z3::expr& x, const z3::expr& xs,
                                 const z3::expr& y, const z3::expr& ys, const z3::expr& s) {
    lemmas.push_back(z3::implies(x == y, xs == ys));
    lemmas.push_back(z3::implies(s >= 0 && x < y, xs + s <= ys));
    lemmas.push_back(z3::implies(s >= 0 && y < x, ys + s <= xs));
  }

  z3::solver& solver_;
  std::optional<z3::model>& model_;
  z3::context& z3_;
  z3::params normal_form_;
  std::unordered_map<SymbolicContext::Id, z3::expr> interned_;
  std::unordered_map<SymbolicContext::Id, SymbolicContext::Id> normalized_;
  std::vector<Abstraction> abstractions_;
  /// An index for each table, used in variable names.
  std::map<std::vector<int>, std::size_t> tables_;
};

}  // namespace growcheck
