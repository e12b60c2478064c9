#include "drift/alias_table.h"

#include <algorithm>

#include "drift/path_set.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/text.h"

namespace paths_align::drift {
namespace {

using match::Path;

// The earlier alias would catch what the later one writes, at the next run.
bool retires(const Alias& later, const Alias& earlier) { return overlap(earlier.from, later.to); }

Path path_field(const Json& entry, const std::string& field, const std::string& which) {
  const auto value = entry.find(field);
  if (value != entry.end() && value->is_string()) {
    const auto& text = value->get_ref<const std::string&>();
    // `"D:\new"` is valid JSON, and holds a line end.
    const bool has_control = std::ranges::any_of(text, [](unsigned char c) { return c < ' '; });
    if (auto path = Path::parse(text); path && !(has_control && path->is_windows())) return *path;
  }
  throw BadJson(which + " needs an absolute path as \"" + field +
                "\", with each backslash doubled");
}

std::vector<Alias> read_aliases(const Json& json) {
  const auto list = json.find("aliases");
  if (list == json.end() || !list->is_array()) throw BadJson("\"aliases\" must be a list");
  std::vector<Alias> aliases;
  PathSet olds;
  for (const Json& entry : *list) {
    const std::string which = "alias " + std::to_string(aliases.size() + 1);
    Alias alias{path_field(entry, "old", which), path_field(entry, "new", which)};
    if (alias.from.text() == "/") throw BadJson(which + " has / as its OLD");
    if (alias.from.contains(alias.to)) {
      throw BadJson(which + " (" + alias.text() + ") moves a folder to or into itself");
    }
    if (olds.overlaps(alias.to)) {
      const auto earlier =
          std::ranges::find_if(aliases, [&](const Alias& other) { return retires(alias, other); });
      throw BadJson(which + " (" + alias.text() +
                    ") moves to, into or above the OLD of the earlier " + earlier->text());
    }
    olds.add(alias.from);
    aliases.push_back(std::move(alias));
  }
  return aliases;
}

}  // namespace

AliasTable::AliasTable(const std::optional<std::string>& text) {
  if (!text) return;
  const auto unusable = [](const BadJson& error, const std::string& remedy) {
    return Failure(ProblemKind::config,
                   error.what() + (". " + remedy) + "; until then no alias is applied",
                   std::string(selection::kAliasTableName));
  };
  try {
    json_ = parse_versioned(*text);
    aliases_ = read_aliases(json_);
  } catch (const NewerVersion& error) {
    throw unusable(error, "Upgrade paths_align");
  } catch (const BadJson& error) {
    throw unusable(error, "Correct the file");
  }
  has_bom_ = text->starts_with("\xef\xbb\xbf");
  has_crlf_ = text->find("\r\n") != std::string::npos;
}

std::vector<std::string> AliasTable::apply(const TableEdit& edit, const Exists& exists) {
  std::vector<std::string> warnings;
  if (!edit.drift.empty()) follow_drift(edit.drift, warnings);
  if (edit.record) record(*edit.record, edit.drift, exists, warnings);
  for (std::size_t i = aliases_.size(); edit.forget && i-- > 0;) {
    if (aliases_[i].from.same_as(*edit.forget)) erase(i);
  }
  return warnings;
}

void AliasTable::follow_drift(const Chain& drift, std::vector<std::string>& warnings) {
  const match::Matcher rules = matcher_for(drift);
  PathSet olds;
  for (std::size_t i = 0; i < aliases_.size();) {
    Alias& alias = aliases_[i];
    const std::string before = alias.text();
    const Alias after = after_drift(alias, drift, rules);
    set_path(i, "old", alias.from, after.from);
    set_path(i, "new", alias.to, after.to);
    if (alias.from.contains(alias.to)) {
      warnings.push_back("dropped the alias " + before +
                         ": since the root moved, it would move a folder to or into itself");
      erase(i);
      continue;
    }
    if (olds.overlaps(alias.to)) i = retire_before(i, warnings);
    olds.add(aliases_[i++].from);
  }
}

void AliasTable::record(const Alias& alias, const Chain& drift, const Exists& exists,
                        std::vector<std::string>& warnings) {
  if (std::ranges::any_of(aliases_, [&](const Alias& other) { return other.same_as(alias); }))
    return;
  for (std::size_t i = aliases_.size(); i-- > 0;) {
    if (!aliases_[i].from.same_as(alias.from)) continue;
    warnings.push_back("replaced the alias " + aliases_[i].text() + ", which has the same OLD");
    // Either another folder has had that name since, or the first NEW was mistyped.
    const Path first_new = aliases_[i].to;
    const auto leads_on = [&](const Alias& other) { return other.from.contains(first_new); };
    if (exists(alias.to) && !exists(first_new) && std::ranges::none_of(aliases_, leads_on)) {
      erase(i);
    } else {
      i += bypass(i);
    }
  }
  // The others have just followed the root's own move, so they belong after it.
  const auto must_precede = [&](const Alias& other) { return retires(other, alias); };
  if (destination(matcher_for(drift), alias.from).same_as(alias.to) &&
      std::ranges::none_of(aliases_, must_precede)) {
    return insert(0, alias);
  }
  insert(aliases_.size(), alias);
  retire_before(aliases_.size() - 1, warnings);
}

std::size_t AliasTable::retire_before(std::size_t later, std::vector<std::string>& warnings) {
  const Alias alias = aliases_[later];
  for (std::size_t i = later; i-- > 0;) {
    if (!retires(alias, aliases_[i])) continue;
    warnings.push_back("retired the alias " + aliases_[i].text() +
                       ": it would catch the paths that now lead to " + alias.to.text());
    const std::size_t added = bypass(i);
    i += added;
    later = later + added - 1;
  }
  return later;
}

std::size_t AliasTable::bypass(std::size_t index) {
  const std::vector<Shortcut> shortcuts =
      shortcuts_past(std::span(aliases_).first(index), aliases_[index]);
  erase(index);
  std::size_t added = 0;
  for (const Shortcut& shortcut : shortcuts) {
    std::size_t at = shortcut.index;
    if (shortcut.to) set_path(at, "new", aliases_[at].to, *shortcut.to);
    for (const Alias& part : shortcut.before) insert(at++, part);
    added += shortcut.before.size();
  }
  return added;
}

void AliasTable::set_path(std::size_t index, const char* field, Path& path, Path value) {
  if (value.text() == path.text()) return;
  json_["aliases"][index][field] = value.text();
  path = std::move(value);
  changed_ = true;
}

void AliasTable::insert(std::size_t index, const Alias& alias) {
  const auto offset = static_cast<std::ptrdiff_t>(index);
  aliases_.insert(aliases_.begin() + offset, alias);
  Json& list = json_["aliases"];
  list.insert(list.begin() + offset, Json{{"old", alias.from.text()}, {"new", alias.to.text()}});
  changed_ = true;
}

void AliasTable::erase(std::size_t index) {
  aliases_.erase(aliases_.begin() + static_cast<std::ptrdiff_t>(index));
  json_["aliases"].erase(index);
  changed_ = true;
}

std::string AliasTable::text() const {
  return (has_bom_ ? "\xef\xbb\xbf" : "") +
         replaced(paths_align::to_text(json_), "\n", has_crlf_ ? "\r\n" : "\n");
}

}  // namespace paths_align::drift
