#include "emitting_runner.hpp"

#include <array>
#include <optional>

#include "../../util/text.hpp"

namespace growcheck::programs {
namespace {

/// A program that uses one language feature and no slice.
struct LanguageProbe {
  Feature feature;
  std::string_view body;
  std::string_view declarations = {};
};

constexpr auto language_probes = std::to_array<LanguageProbe>({
    {Feature::closures, "n := 0; func() { n++ }(); printInt(n)"},
    {Feature::defer, "defer probeDefer(1)", "func probeDefer(n int) { printInt(n) }"},
    {Feature::named_results, "printInt(probeResult())",
     "func probeResult() (n int) { n = 1; return }"},
    {Feature::multi_value, "m, n := probePair(); printInt(n - m)",
     "func probePair() (int, int) { return 2, 3 }"},
    {Feature::tuple_assignment, "m, n := 2, 3; m, n = n, m; printInt(m - n)"},
    {Feature::methods, "printInt(probeType(1).get())",
     "type probeType int\nfunc (n probeType) get() int { return int(n) }"},
    {Feature::generics, "printInt(probeGeneric(new(int), 1))",
     "func probeGeneric[P ~*E, E any](p P, v E) E { var zero E; *p = zero; *p = v; return *p }"},
    {Feature::in_map, "m := map[int]int{0: 2}; m[1] = 3; printInt(m[1] - m[0])"},
    {Feature::integer_types,
     "m, n := uintptr(3), int64(2); printInt(int(uint16(m)) - int(uint64(n)))"},
    {Feature::range_string, "for _, r := range \"1\" { printInt(int(r) - 48) }"},
    {Feature::range_integer, "for i := range 1 { printInt(i + 1) }"},
    {Feature::range_function, "for n := range probeIterator { printInt(n) }",
     "func probeIterator(yield func(int) bool) { yield(1) }"},
    {Feature::clear, "m := map[int]int{0: 2}; clear(m); printInt(len(m) + 1)"},
    {Feature::slices_package, "f := slices.Max[[]int, int]; if f != nil { printInt(1) }"},
});

/// A program that probes one helper function or idiom that generated programs depend on.
struct HelperProbe {
  std::string_view name;
  std::optional<Feature> feature;  ///< Nullopt for the blank assignment.
  Program program;
};

std::vector<HelperProbe> make_helper_probes() {
  const Type* integer = get_basic_types().integer;
  const Expression function{Function{FunctionStyle::declared},
                            {},
                            make_function_type({}, integer),
                            {{Return{}, {make_constant(1)}}}};
  const auto declare = [](int id, const Type* type) {
    return Statement{Assign{1, true}, {{Variable{id}, {}, type}}};
  };
  return {{"dirtyHeap", Feature::dirty_heap, {{{DirtyHeap{}}}}},
          {"clobberStack", Feature::clobber_stack, {{{ClobberStack{}}}}},
          {"callDuringCollection",
           Feature::garbage_collection,
           {{{Print{}, {{CallDuringCollection{}, {function}, integer}}}}}},
          {"_ = a",
           std::nullopt,
           {{declare(0, make_slice_type(integer)), declare(1, make_pointer_type(integer))}}}};
}

}  // namespace

EmittingRunner::EmittingRunner(GoRunner& go, Release release) : go_(go) {
  const std::vector<HelperProbe> helpers = make_helper_probes();
  std::vector<GoTestCase> cases;
  cases.reserve(helpers.size() + language_probes.size());
  for (const HelperProbe& probe : helpers) cases.push_back(emit_test_case(probe.program));
  std::vector<Feature> probed_features;
  for (const LanguageProbe& probe : language_probes) {
    if (get_feature_info(probe.feature).min_release > release.minor) continue;
    probed_features.push_back(probe.feature);
    cases.push_back(
        {.declarations = str_cat(probe.declarations, "\nfunc program$ID() { ", probe.body, " }")});
    if (probe.feature == Feature::slices_package) cases.back().imports = {"slices"};
  }
  const std::vector<ProgramResult> results = run_all(go_, cases);

  for (std::size_t i = 0; i < helpers.size(); ++i) {
    if (!results[i].can_be_judged() || results[i].termination == Termination::returned) continue;
    if (helpers[i].feature) unsupported_features_.add(*helpers[i].feature);
    if (!helpers[i].feature) unused_variables_ = UnusedVariables::leave;
    const char* symptom =
        results[i].termination == Termination::panicked ? "it panics" : "it times out";
    unsupported_helpers_.push_back(
        {std::string(helpers[i].name), results[i].cause.empty() ? symptom : results[i].cause});
  }
  // A feature counts as supported if its probe compiles. Generated programs then report any
  // run-time bug in it.
  for (std::size_t i = helpers.size(); i < results.size(); ++i)
    unsupported_features_.add(probed_features[i - helpers.size()],
                              results[i].termination == Termination::compile_error);
}

std::vector<ProgramResult> EmittingRunner::run(std::span<const Program> programs) {
  std::vector<GoTestCase> cases;
  cases.reserve(programs.size());
  for (const Program& program : programs)
    cases.push_back(emit_test_case(program, unused_variables_));
  return go_.run(cases);
}

ProgramResult EmittingRunner::run_alone(const StandaloneProgram& standalone) {
  return go_.run_alone(emit_standalone_source(standalone, unused_variables_));
}

RunnerDiagnostics EmittingRunner::get_diagnostics() const {
  return {go_.get_diagnostics().abnormal_terminations, unsupported_helpers_};
}

}  // namespace growcheck::programs
