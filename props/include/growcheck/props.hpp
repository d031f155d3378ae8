// The public API of growcheck::props. The names listed here are stable, and docs/library.md and
// docs/properties.md describe them. Every other name under growcheck/detail/ may change.
#pragma once

#include <growcheck/detail/analysis/trace.hpp>
#include <growcheck/detail/catalogue/catalogue.hpp>
#include <growcheck/detail/conformance/capacity/check.hpp>
#include <growcheck/detail/conformance/capacity/identify.hpp>
#include <growcheck/detail/conformance/programs/generator/generators.hpp>
#include <growcheck/detail/engines/compare.hpp>
#include <growcheck/detail/property/generators.hpp>
#include <growcheck/detail/property/property.hpp>
#include <growcheck/detail/util/target_names.hpp>

// The compiler checks that each listed name exists.
namespace growcheck {

// Writing a property.
using growcheck::given;  ///< `given(precondition, claim)` discards inputs that fail `precondition`.
using growcheck::Inputs;    ///< The concept of a predicate's named inputs, such as `in.cap`.
using growcheck::Property;  ///< A claim, its domain, its predicate and its expected verdicts.
using growcheck::provable;  ///< `provable(f)` enables enumeration and proofs for a predicate.
using growcheck::Scope;     ///< Whether a property also applies to a proposal.

// Domains: functions from `Rules` to `Variables`.
using growcheck::all_appends;                ///< (size, pointers, cap, len, add)
using growcheck::all_capacities;             ///< (cap)
using growcheck::byte_counts;                ///< (pointers, bytes)
using growcheck::capacities_below_the_wrap;  ///< (cap), such that `2 * (cap + 1)` fits an int
using growcheck::formula_inputs;             ///< (cap, needed, len)
using growcheck::full_slices;                ///< (cap, needed)
using growcheck::Role;                       ///< The meaning of a variable.
using growcheck::Variables;                  ///< A list of `{role, min, max}`.

// Sets of targets, which `&&` and `||` combine.
using growcheck::before;              ///< The releases older than the argument.
using growcheck::everywhere;          ///< All targets.
using growcheck::on;                  ///< One architecture.
using growcheck::on_word;             ///< The architectures with a word size in bits.
using growcheck::since;               ///< The argument and all newer releases.
using growcheck::unguarded_releases;  ///< go1.8 and go1.9.

// Verifying.
using growcheck::compare;             ///< Verifies properties on a rule and on its base release.
using growcheck::proposal;            ///< Returns the rule of a release with its formula replaced.
using growcheck::Settings;            ///< The seed, the case count and the enabled engines.
using growcheck::to_table;            ///< Formats the result of `verify` or `compare`.
using growcheck::unrounded_proposal;  ///< Like `proposal`, without Go's rounding.
using growcheck::verify;              ///< Verifies properties on targets, or a proposed formula.

// Checking the capacities of an implementation. <growcheck/gtest.hpp> has assertions for this.
using growcheck::check;  ///< Compares a function's capacities with gc's, and returns a `Report`.
using growcheck::Conformance;  ///< The verdict: conforms, differs or broken.
using growcheck::Kind;         ///< A kind of test case, such as `overflow`.
using growcheck::Level;        ///< How closely the capacities must match.
using growcheck::only;         ///< Returns the set of one `Kind`, for `Plan::excluded`.
using growcheck::Plan;         ///< Selects the test cases.
using growcheck::Report;       ///< The verdict, the coverage and the counterexample.
using growcheck::to_string;    ///< Formats a `Report`, a `Question` or a target.

// Costs.
using growcheck::AppendPattern;  ///< The element, the initial capacity and the count per append.
using growcheck::compute_costs_by_magnitude;  ///< Returns `Costs` for each power of ten.
using growcheck::Costs;  ///< Copies and unused capacity over a range of lengths.

namespace gen {
using gen::capacity;         ///< Generates any capacity that can still grow.
using gen::local_program;    ///< Generates a Go program whose slices do not escape.
using gen::question;         ///< Generates any valid `Question`.
using gen::slice_program;    ///< Generates a Go program of either shape.
using gen::watched_program;  ///< Generates a Go program that prints every slice.
}  // namespace gen

}  // namespace growcheck
