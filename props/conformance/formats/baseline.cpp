#include "baseline.hpp"

#include <sstream>
#include <stdexcept>

#include "../../util/text.hpp"
#include "protocol.hpp"

namespace growcheck {
namespace {

using programs::Failure;
using programs::FailurePattern;
using programs::Reproducer;

/// Maps the key of a remark to a field of Reproducer. Each remark holds one line of that field.
constexpr std::array<std::pair<std::string_view, std::string Reproducer::*>, 3> reproducer_fields{
    {{"source", &Reproducer::source},
     {"expected", &Reproducer::expected},
     {"got", &Reproducer::actual}}};

FeatureSet get_features_added_after_version_020() {
  using enum Feature;
  FeatureSet features{functions, guards, loops, dirty_heap};
  for (const auto* row = feature_table.begin(); row->feature != operands_first; ++row)
    features.add(row->feature, row->feature != slice_as_element);
  return features;
}

/// Adds the remaining `words` to `features`. Returns false for a missing or unknown name.
bool parse_features(std::istream& words, FeatureSet& features) {
  bool has_feature = false;
  for (std::string name; words >> name; has_feature = true) {
    const std::optional<Feature> feature = find_feature(name);
    if (!feature) return false;
    features.add(*feature);
  }
  return has_feature;
}

bool parse_failure_remark(const std::string& key, std::istream& words, Failure& failure) {
  std::string word;
  if (key == "batch-only" || key == "fatal") {
    failure.fails_standalone &= key != "batch-only";
    failure.reproducer.is_fatal |= key == "fatal";
    return true;
  }
  if (key == "pattern" && words >> word) {
    const auto symptom = programs::find_symptom(word);
    if (!symptom) return false;
    return parse_features(words,
                          failure.patterns.emplace_back(FailurePattern{{}, *symptom}).features);
  }
  for (const auto& [name, field] : reproducer_fields) {
    if (key != name) continue;
    words.ignore();
    std::getline(words, word);
    failure.reproducer.*field += word + '\n';
    return true;
  }
  return false;
}

bool parse_campaign_remark(const std::string& key, std::istream& words,
                           CampaignBaseline& campaign) {
  if (key == "known") return parse_features(words, campaign.known_kinds);
  if (key == "excluded") return parse_features(words, campaign.excluded);
  if (key == "unsupported") return parse_features(words, campaign.unsupported);
  if (std::string form; key == "skipped")
    return std::getline(words >> std::ws, form) && campaign.skipped.insert(form).second;
  if (key == "printed-capacities") {
    campaign.untested = {};  // Every version after 0.2.0 writes this remark.
    std::string name;
    words >> name;
    const std::optional<Level> level = find_by_name(level_names, name);
    campaign.printed_capacity_level = level.value_or(Level::spec);
    return level.has_value();
  }
  if (key == "failure") {
    FeatureSet kind;
    if (!parse_features(words, kind)) return false;
    campaign.failures.push_back({kind.get_narrowest()});
    return true;
  }
  return !campaign.failures.empty() && parse_failure_remark(key, words, campaign.failures.back());
}

/// Returns the key of each remark that holds a failing input, and the set that it belongs to.
template <class MaybeConstBaseline>
auto get_failing_input_sets(MaybeConstBaseline& baseline) {
  return std::array{std::pair("spread-crash", &baseline.spread_failures.crashes),
                    std::pair("spread-wrong-element", &baseline.spread_failures.wrong_elements),
                    std::pair("listed-crash", &baseline.listed_failures.crashes),
                    std::pair("listed-wrong-element", &baseline.listed_failures.wrong_elements)};
}

/// Parses `for append SIZE PTRS LEN CAP ADD`.
bool parse_input(std::istream& words, Question& input) {
  std::string word;
  return static_cast<bool>(words >> word >> word >> input.size >> input.pointers >> input.len >>
                           input.cap >> input.add);
}

/// Adds `remark` to `baseline`, and returns whether it is valid.
bool parse_remark(const std::string& remark, Baseline& baseline) {
  std::istringstream words(remark);
  std::string key;
  std::string word;
  words >> key;
  if (key == "seed") {
    if (baseline.campaign) return false;
    CampaignBaseline& campaign = baseline.campaign.emplace();
    campaign.untested = get_features_added_after_version_020();
    return static_cast<bool>(words >> campaign.seed >> word >> campaign.program_count);
  }
  if (key == "panics-at-size-limit") return baseline.panics_at_size_limit = true;
  Question input;
  for (const auto& [name, inputs] : get_failing_input_sets(baseline)) {
    if (key == name) return parse_input(words, input) && inputs->insert(input).second;
  }
  if (key == "listed" && words >> word) {
    const auto result = parse_response(word);
    if (!result || !parse_input(words, input)) return false;
    baseline.listed_results[input] = *result;
    return true;
  }
  return baseline.campaign && parse_campaign_remark(key, words, *baseline.campaign);
}

void add_failure_remarks(const Failure& failure, std::vector<std::string>& remarks) {
  remarks.push_back(str_cat("failure ", get_feature_info(failure.kind).name));
  if (!failure.fails_standalone) remarks.emplace_back("batch-only");
  if (failure.reproducer.is_fatal) remarks.emplace_back("fatal");
  for (const FailurePattern& pattern : failure.patterns) {
    remarks.push_back(str_cat("pattern ", get_symptom_name(pattern.symptom), ' ',
                              join(pattern.features.get_names(), " ")));
  }
  for (const auto& [name, field] : reproducer_fields) {
    std::string value = failure.reproducer.*field;
    std::ranges::replace(value, '\r', ' ');  // The reader treats CR as a line ending.
    std::istringstream lines(value);
    for (std::string line; std::getline(lines, line);)
      remarks.push_back(str_cat(name, line.empty() ? "" : " ", line));
  }
}

}  // namespace

const ActualResult& Baseline::get_listed_result(const TestVector& row) const {
  const auto listed = listed_results.find(row.question);
  return listed == listed_results.end() ? row.actual : listed->second;
}

Baseline read_baseline(VectorReader& file) {
  Baseline baseline;
  while (const TestVector* row = file.read_next()) {
    baseline.spread_rows.emplace_back(*row).result = {};
    if (row->target != baseline.spread_rows.front().target)
      throw std::runtime_error("with --programs, all rows must have the same target");
  }
  baseline.origin = file.get_metadata();
  for (const std::string& remark : file.get_remarks()) {
    if (!parse_remark(remark, baseline))
      throw std::runtime_error(str_cat("invalid baseline remark ", quote_excerpt(remark)));
  }
  if (!baseline.campaign) return baseline;
  for (Failure& failure : baseline.campaign->failures) {
    Reproducer& reproducer = failure.reproducer;
    if (failure.patterns.empty() || reproducer.source.empty() || reproducer.expected.empty() ||
        reproducer.actual.empty()) {
      throw std::runtime_error(str_cat("the baseline failure ", get_feature_info(failure.kind).name,
                                       " lacks a `pattern`, `source`, `expected` or `got` remark"));
    }
    reproducer.expected.pop_back();
    reproducer.actual.pop_back();
  }
  return baseline;
}

std::vector<std::string> format_baseline_remarks(const Baseline& baseline) {
  std::vector<std::string> remarks;
  if (const auto& campaign = baseline.campaign) {
    remarks.push_back(str_cat("seed ", campaign->seed, " programs ", campaign->program_count));
    remarks.push_back(
        str_cat("printed-capacities ", get_level_name(campaign->printed_capacity_level)));
    for (const std::string& name : campaign->excluded.get_names())
      remarks.push_back("excluded " + name);
    for (const std::string& name : campaign->unsupported.get_names())
      remarks.push_back("unsupported " + name);
    for (const std::string& form : campaign->skipped) remarks.push_back("skipped " + form);
    for (const Failure& failure : campaign->failures) add_failure_remarks(failure, remarks);
  }
  if (baseline.panics_at_size_limit) remarks.emplace_back("panics-at-size-limit");
  for (const auto& [name, inputs] : get_failing_input_sets(baseline)) {
    for (const Question& input : *inputs)
      remarks.push_back(str_cat(name, " for ", to_string(input)));
  }
  for (const TestVector& row : baseline.spread_rows) {
    if (const ActualResult& listed = baseline.get_listed_result(row); listed != row.actual)
      remarks.push_back(str_cat("listed ", to_string(listed), " for ", to_string(row.question)));
  }
  return remarks;
}

}  // namespace growcheck
