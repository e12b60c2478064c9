#include "profile/engine/entries.h"

#include <set>

#include "profile/engine/json_tree.h"
#include "store/json/rewriter.h"
#include "store/json_string.h"
#include "store/store.h"

namespace paths_align::profile {
namespace {

// The first entry that moves to where another is, or will be. Null if there is none. Applications
// compare keys as text, so two spellings of one folder are two entries to them.
const JsonNode* first_duplicate(const JsonNode& object, const match::Matcher& rules) {
  std::vector<std::string> keys;
  store::json::Rewriter rewriter({});
  for (const JsonNode& entry : object.children)
    keys.push_back(rewriter.rewritten(entry.key, rules));
  const std::multiset<std::string_view> all(keys.begin(), keys.end());
  for (std::size_t at = 0; at < keys.size(); ++at) {
    if (keys[at] != object.children[at].key && all.count(keys[at]) > 1) return &object.children[at];
  }
  return nullptr;
}

bool is_set(const JsonNode* setting) {
  if (setting == nullptr || setting->text == "false" || setting->text == "null") return false;
  return !setting->children.empty() || !(setting->is_list() || setting->is_object());
}

// The entry alone in a document, at its own place, so that a policy treats it as it would there.
std::string as_document(const JsonNode& entry, const store::Field& at) {
  std::string text;
  for (const std::string& key : at) {
    text += "{\"";
    store::json::append_encoded(text, key, {});
    text += "\":";
  }
  return text.append("{").append(entry.with_key).append(at.size() + 1, '}');
}

void rewrite_into(std::string& text, store::json::Rewriter& rewriter, const match::Matcher& rules,
                  store::Outcome& total) {
  const std::string padded = text + std::string(store::kPadding, '\0');
  store::TextSink sink;
  store::Outcome outcome = rewriter.rewrite({padded.data(), text.size()}, rules, &sink);
  if (outcome.replacements > 0) text = sink.result(text);
  total.add(outcome);
}

}  // namespace

EntrySurvey survey_entries(std::string_view text, const Entries& entries,
                           const match::Matcher& rules) {
  const std::optional<JsonNode> document = parse_tree(text);
  const JsonNode* object = document ? document->find(entries.at) : nullptr;
  if (object == nullptr) return {};
  if (!object->is_object()) return {.is_known_shape = false};
  EntrySurvey survey{.needs_merge = first_duplicate(*object, rules) != nullptr};
  store::json::Rewriter rewriter({});
  for (const auto& [setting, term] : entries.terms) {
    for (const JsonNode& entry : object->children) {
      if (is_set(entry.find(setting)) && rewriter.rewritten(entry.key, rules) != entry.key)
        survey.terms.push_back(term);
    }
  }
  return survey;
}

// The duplicates are cut out first, so that each piece of text passes through the rules only once.
store::Outcome merge_entries(std::string_view text, const Entries& entries,
                             const store::Policy& policy, const match::Matcher& rules,
                             std::string& result) {
  result = text;
  std::vector<std::string> duplicates;
  while (const std::optional<JsonNode> document = parse_tree(result)) {
    const JsonNode* object = document->find(entries.at);
    const JsonNode* duplicate = object != nullptr ? first_duplicate(*object, rules) : nullptr;
    if (duplicate == nullptr) break;
    duplicates.push_back(as_document(*duplicate, entries.at));
    result = without_member(result, *object, *duplicate);
  }

  store::Outcome outcome;
  store::json::Rewriter rewriter(policy);
  rewrite_into(result, rewriter, rules, outcome);
  for (std::string& duplicate : duplicates) {
    rewrite_into(duplicate, rewriter, rules, outcome);
    const std::optional<JsonNode> document = parse_tree(result);
    const std::optional<JsonNode> piece = parse_tree(duplicate);
    const JsonNode* other = piece ? &piece->find(entries.at)->children.front() : nullptr;
    const JsonNode* kept =
        document && piece ? document->find(entries.at)->find(other->key) : nullptr;
    if (kept == nullptr && outcome.problems.empty()) {
      outcome.problems.push_back(
          {ProblemKind::key_conflict,
           "its entries for the two folders cannot be merged. Remove one of them"});
    }
    if (kept == nullptr || !outcome.problems.empty()) return {.problems = outcome.problems};
    JsonMerge merge(entries.false_is_unset);
    const std::string merged = merge.merged(*kept, *other);
    outcome.notes.push_back("merged into the entry that " + kept->key + " had already" +
                            describe_overruled(merge.overruled()));
    result = spliced(result, kept->text, merged);
  }
  return outcome;
}

}  // namespace paths_align::profile
