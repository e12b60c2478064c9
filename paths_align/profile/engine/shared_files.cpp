#include "profile/engine/planning.h"

#include <algorithm>

#include "plan/fault.h"
#include "profile/engine/entries.h"
#include "profile/engine/names.h"
#include "profile/engine/reading.h"
#include "store/binary/binary_store.h"
#include "store/reader.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

match::Matcher in_lower_case(match::Stage rules) {
  const auto lowered = [](const match::Path& path) {
    return match::Path::parse(lower_case(path.text())).value_or(path);
  };
  match::Stage more;
  for (match::Rule& rule : rules) {
    rule.to = lowered(rule.to);
    if (!lowered(rule.from).same_as(rule.from)) more.push_back({lowered(rule.from), rule.to});
  }
  add_all(rules, std::move(more));
  return match::Matcher({std::move(rules)});
}

// For files that no store may read, as it might take them for text.
void only_look_at(Planning& planning, const FileRule& rule) {
  plan::Edit look = [&](store::Input& input, store::Sink& /*sink*/) -> store::Outcome {
    const auto target = input.is_link() ? match::whole_path(input.head()) : std::nullopt;
    if (target ? !planning.moved(*target)
               : !store::binary::holds_old_path(input, planning.matcher()))
      return {};
    return {.leftover = store::Leftover()};
  };
  planning.rewrite(planning.locations().find(rule.paths),
                   {.edit = [&](std::size_t) { return look; }, .remedy = rule.remedy});
}

class SharedFile {
 public:
  SharedFile(Planning& planning, const FileRule& rule, const std::string& path,
             const match::Matcher& rules)
      : planning_(planning), fs_(planning.fs()), rule_(rule), path_(path), rules_(rules) {}

  void plan() {
    // Any write makes a database look new, so its time cannot tell which rows came since a run.
    const bool is_table = is_database(fs_, path_);
    if (is_table && !planning_.takes_whole_projects()) return;
    if (const auto missing = missing_field(fs_, path_, rule_.expects))
      return refuse_if_concerned("it has no " + *missing);

    const bool is_alike = rule_.skip_rows.empty();
    Rewrite how{.policy = planning_.policy_for(rule_, path_),
                .matcher = &rules_,
                .shared_by = is_alike ? &rule_ : nullptr,
                .remedy = rule_.remedy};
    how.policy.collect_changes = how.policy.collect_changes || !rule_.terms.empty();
    EntrySurvey survey;
    if (rule_.entries && !is_table)
      survey = survey_entries(read_file(fs_, path_).value_or(""), *rule_.entries, rules_);
    if (!survey.is_known_shape) return refuse_if_concerned("its list of projects is no object");
    if (survey.needs_merge) how.edit = [&](std::size_t) { return merging(how.policy); };
    if (is_table && !rule_.relative.empty())
      how.edit = [&](std::size_t) { return with_relative_paths(how.policy); };
    if (!is_table && !how.edit && rule_.holds_names && !planning_.renamed.empty())
      how.edit = [&](std::size_t) { return with_new_names(how.policy); };

    const store::Outcome outcome = planning_.rewrite({{path_}}, how).front();
    if (outcome.replacements > 0) sum_up(outcome, survey.terms);
  }

 private:
  void refuse_if_concerned(const std::string& cause) {
    if (would_change(fs_, path_, {.blobs = true}, rules_)) planning_.refuse_shape(path_, cause);
  }

  plan::Edit merging(const store::Policy& policy) const {
    return [this, &policy](store::Input& input, store::Sink& sink) {
      std::string result;
      store::Outcome outcome = merge_entries(input.bytes(), *rule_.entries, policy, rules_, result);
      if (outcome.replacements > 0) sink.replace(input.bytes(), result);
      return outcome;
    };
  }

  plan::Edit with_new_names(const store::Policy& policy) const {
    return [this, &policy](store::Input& input, store::Sink& sink) {
      std::string text;
      store::Outcome outcome = store::Reader(fs_, policy).open(path_).rewrite(rules_, text);
      for (const auto& [before, after] : planning_.renamed) {
        // In a document the name may be a key, which must not stand twice.
        const bool is_taken = !path_.ends_with(".jsonl") && contains(text, after);
        if (is_taken || !contains(text, before)) continue;
        text = replaced(text, before, after);
        ++outcome.replacements;
      }
      if (outcome.replacements > 0) sink.replace(input.bytes(), text);
      return outcome;
    };
  }

  plan::Edit with_relative_paths(const store::Policy& policy) const {
    return [this, &policy, row_rules = relative_path_rules(path_, rule_, rules_)](
               store::Input& input, store::Sink& sink) {
      return store::sqlite::make_store_with_rules(policy, row_rules)->plan(input, rules_, sink);
    };
  }

  void sum_up(const store::Outcome& outcome, const std::vector<std::string>& terms) {
    Summary& summary = planning_.summary();
    summary.count(rule_.counts,
                  rule_.counted_by.empty() ? 1 : count_moved_rows(path_, rule_.counted_by, rules_));
    for (const std::string& term : terms) summary.mention(term);
    if (rule_.terms.empty() && terms.empty()) summary.mention(rule_.what);
    for (const store::Change& change : outcome.changes) {
      if (rule_.terms.empty() || !change.near_miss.empty()) continue;
      const auto term = std::ranges::find_if(rule_.terms, [&](const auto& pair) {
        return (change.pointer + "/").starts_with("/" + pair.first + "/");
      });
      summary.mention(term != rule_.terms.end() ? term->second : rule_.what);
    }
  }

  Planning& planning_;
  os::FileSystem& fs_;
  const FileRule& rule_;
  const std::string& path_;
  const match::Matcher& rules_;
};

}  // namespace

void plan_shared_files(Planning& planning, const FileRule& rule) {
  if (rule.changes_nothing()) return rule.remedy.empty() ? void() : only_look_at(planning, rule);
  const ApplicationJob& job = planning.job();
  std::optional<match::Matcher> lowered;
  if (rule.is_lower_case || (rule.lower_case_on_windows && job.move.to.is_windows()))
    lowered = in_lower_case(planning.rules());

  // Settings are often kept with the dotfiles. Both the link and the file behind it may name OLD.
  std::vector<Found> links = planning.locations().find(rule.paths);
  std::erase_if(links, [](const Found& each) { return each.type != os::FileType::link; });
  planning.rewrite(links, {job.policy});
  for (const std::string& path : planning.locations().files(rule.paths)) {
    const auto fault = plan::fault_of(
        [&] { SharedFile(planning, rule, path, lowered ? *lowered : planning.matcher()).plan(); });
    if (fault) planning.refuse(path, fault->kind, fault->message);
  }
}

}  // namespace paths_align::profile
