
#include <algorithm>

#include "run/workspace/mentions.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using drift::Doubt;

struct Holders {
  std::size_t count = 0;
  std::string first;

  void add(const std::string& key) {
    if (count++ == 0 || key < first) first = key;
  }
  std::string text(const Session& session) const {
    const std::string name = session.location.display(first);
    return count == 1 ? name + " names"
                      : name + " and " + counted(count - 1, "more file") + " name";
  }
};

std::string way_to_dismiss(const Session& session, const match::Rule& rule) {
  return session.command({"paths_migrate", "--forget", rule.from.text()});
}

bool has_rule_for(const match::Stage* rules, const Doubt& doubt) {
  return rules != nullptr && std::ranges::any_of(*rules, [&](const match::Rule& rule) {
           return rule.from.same_as(doubt.rule.from);
         });
}

}  // namespace

std::vector<Doubt> warn_of_other_roots(const Session& session, const OtherRoots& roots) {
  if (roots.doubts.empty()) return {};
  selection::Found found = session.list_files({.marker_name = selection::kDialogueName});
  const auto own_rules = [&](const selection::FoundFile& file) -> const match::Stage* {
    if (!file.marker) return nullptr;
    const auto own = roots.own_rules.find(found.markers[*file.marker].key);
    return own == roots.own_rules.end() ? nullptr : own->second;
  };
  std::erase_if(found.files, [&](const selection::FoundFile& file) {
    const match::Stage* const own = own_rules(file);
    return std::ranges::all_of(roots.doubts,
                               [&](const Doubt& doubt) { return has_rule_for(own, doubt); });
  });
  match::Stage rules;
  for (const Doubt& doubt : roots.doubts) rules.push_back(doubt.rule);
  const std::vector<Mentions> mentions = find_mentions(session, found.files, rules, roots.settled);

  std::vector<Holders> holders(rules.size());
  for (std::size_t i = 0; i < mentions.size(); ++i) {
    for (const std::size_t rule : mentions[i].rules) {
      if (!has_rule_for(own_rules(found.files[i]), roots.doubts[rule]))
        holders[rule].add(found.files[i].key);
    }
  }
  std::vector<Doubt> standing;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (holders[i].count == 0) continue;
    const match::Rule& rule = standing.emplace_back(roots.doubts[i]).rule;
    session.warn(
        ProblemKind::drift,
        holders[i].text(session) + " " + rule.from.text() +
            ", which a dialogue stored as its root. That dialogue may be an import, so other "
            "files were left. If this workspace was once there, run: " +
            session.command({"paths_migrate", rule.from.text(), rule.to.text()}) +
            " If not, run: " + way_to_dismiss(session, rule));
  }
  return standing;
}

std::vector<Doubt> warn_of_held_retries(const Session& session, const std::vector<Doubt>& doubts) {
  std::vector<Doubt> standing;
  for (const Doubt& doubt : doubts) {
    const match::Rule& rule = doubt.rule;
    const std::vector<selection::FoundFile> file{{doubt.key}};
    if (!find_mentions(session, file, {rule})[0].may_hold_any()) continue;
    standing.push_back(doubt);
    session.add_unverified(
        {session.location.absolute(doubt.key), kind_name(ProblemKind::retry),
         "it missed the move of " + rule.from.text() +
             ", and that name has been used again, so its paths there may be old or new and were "
             "left. If all are old, run: " +
             session.command({"paths_migrate", rule.from.text(), rule.to.text()}, doubt.key) +
             " If not, correct the old ones by hand and run: " + way_to_dismiss(session, rule)});
  }
  return standing;
}

void warn_of_earlier_roots(const Session& session, std::span<const selection::FoundFile> files,
                           const match::Stage& rules, std::span<const match::Path> settled) {
  const std::vector<Mentions> mentions = find_mentions(session, files, rules, settled);
  std::vector<Holders> holders(rules.size());
  for (std::size_t i = 0; i < mentions.size(); ++i) {
    for (const std::size_t rule : mentions[i].rules) holders[rule].add(files[i].key);
  }
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (holders[i].count == 0) continue;
    session.warn(ProblemKind::drift, holders[i].text(session) + " " + rules[i].from.text() +
                                         ", where the root once was. Run: " +
                                         session.command({"paths_align", "--full"}));
  }
}

}  // namespace paths_align::run
