#include "profile/engine/definition.h"

#include <algorithm>

#include "profile/builtin/profiles.h"
#include "profile/engine/locations.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/setting.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

constexpr unsigned kProfileVersion = 2;

store::Field field_named(std::string_view text) {
  store::Field field;
  while (!text.empty()) field.emplace_back(take_until(text, '/'));
  return field;
}

store::Field read_field(const Setting& setting) { return field_named(setting.text()); }

store::Field column_named(const std::string& text, const Setting& setting) {
  store::Field field = field_named(text);
  if (field.size() != 2) setting.reject("must name a table and a column, as in \"table/column\"");
  return field;
}

Pairs read_terms(const Setting& parent) {
  Pairs pairs;
  if (const auto terms = parent.find("terms")) {
    for (const auto& [key, term] : terms->members()) pairs.emplace_back(key, term.text());
  }
  return pairs;
}

std::vector<store::Scope> read_scopes(const Setting& take) {
  std::vector<store::Scope> scopes;
  store::Scope everywhere;
  for (const Setting& item : take.items()) {
    if (!item.is_object()) {
      everywhere.fields.push_back(read_field(item));
      continue;
    }
    item.allow_only({"fields", "where", "is"});
    scopes.push_back(
        {item.list("fields", read_field), read_field(item.at("where")), item.texts("is")});
    if (scopes.back().fields.empty()) item.reject(R"(needs at least one of "fields")");
    if (scopes.back().values.empty()) item.reject(R"(needs at least one value in "is")");
  }
  if (!everywhere.fields.empty()) scopes.push_back(std::move(everywhere));
  return scopes;
}

std::string relative_glob(std::string glob, const Setting& setting) {
  for (const std::string_view name : split(glob, '/')) {
    if (name.empty() || name == "." || name == ".." || name.find('\\') != name.npos)
      setting.reject("must be a relative path with `/` between its names, and without `..`");
    try {
      fits_glob("", std::string(name));
    } catch (const Failure& failure) {
      setting.reject(std::string("is no pattern: ") + failure.what());
    }
  }
  return glob;
}

Candidate read_candidate(const Setting& setting) {
  Candidate candidate;
  if (setting.is_object()) {
    setting.allow_only({"file", "field"});
    candidate = {setting.at("file").text(), read_field(setting.at("field"))};
  } else {
    candidate.path = setting.text();
  }
  const std::string& path = candidate.path;
  if (path.find_first_of("~${") != 0 && !match::Path::parse(path))
    setting.reject("must be absolute, or begin with ~, $VARIABLE or {place}");
  return candidate;
}

Edition read_edition(std::string title, const Setting& places, std::string_view system) {
  Edition edition{std::move(title), {}};
  for (const auto& [name, place] : places.members()) {
    std::vector<Candidate> candidates;
    if (place.is_object() && !place.find("file")) {
      place.allow_only({"linux", "macos", "windows"});
      candidates = place.list(std::string(system), read_candidate);
    } else {
      candidates = places.list(name, read_candidate);
    }
    edition.places.emplace_back(name, std::move(candidates));
  }
  return edition;
}

class RuleReader {
 public:
  RuleReader(const std::vector<Edition>& editions, std::string_view system)
      : editions_(editions), system_(system) {}

  Pattern pattern(const Setting& setting) const {
    const std::string text = setting.text();
    std::string_view rest = text;
    const std::string_view first = take_until(rest, '/');
    if (!first.starts_with('{') || !first.ends_with('}'))
      setting.reject("must begin with a place, as in \"{home}/settings.json\"");
    const std::string place(first.substr(1, first.size() - 2));
    for (const Edition& edition : editions_) {
      if (std::ranges::none_of(edition.places, [&](auto& known) { return known.first == place; }))
        setting.reject("names {" + place + "}, which is not among the places");
    }
    return {place, rest.empty() ? "" : relative_glob(std::string(rest), setting)};
  }

  Patterns patterns(const Setting& parent, const std::string& key) const {
    return parent.list(key, [&](const Setting& item) { return pattern(item); });
  }

  FileRule file(const Setting& setting) const {
    setting.allow_only({"path", "take", "skip_keys", "skip_rows", "commands", "blobs", "what",
                        "terms", "counts", "counted_by", "entries", "expects", "relative",
                        "lists_projects", "lock_folder", "lower_case_on_windows", "lower_case",
                        "holds_names", "remedy"});
    FileRule rule = any_file(setting);
    rule.paths = patterns(setting, "path");
    rule.terms = read_terms(setting);
    rule.expects = setting.list("expects", read_field);
    rule.lists_projects = setting.list("lists_projects", read_field);
    rule.lock_folder = setting.text("lock_folder");
    rule.lower_case_on_windows = setting.flag("lower_case_on_windows");
    rule.is_lower_case = holds_on(system_, setting, "lower_case");
    rule.holds_names = setting.flag("holds_names");
    if (const auto column = setting.find("counted_by"))
      rule.counted_by = column_named(column->text(), *column);
    if (const auto entries = setting.find("entries")) {
      entries->allow_only({"at", "terms", "false_is_unset"});
      rule.entries = {read_field(entries->at("at")), read_terms(*entries),
                      entries->texts("false_is_unset")};
    }
    if (const auto relative = setting.find("relative")) {
      for (const auto& [column, whole] : relative->members()) {
        rule.relative.emplace_back(column_named(column, whole), column_named(whole.text(), whole));
        if (rule.relative.back().first[0] != rule.relative.back().second[0])
          whole.reject("must name a column of the same table");
      }
    }
    return rule;
  }

  FolderRule folder(const Setting& setting) const {
    setting.allow_only({"path", "name", "owner", "sessions", "files", "leave_namesakes", "found_by",
                        "whole", "optional", "remedy", "command"});
    FolderRule rule = any_folder(setting);
    if (const auto owner = setting.find("owner")) {
      owner->allow_only({"file", "fields"});
      rule.owner_file = relative_glob(owner->at("file").text(), *owner);
      rule.owner_fields = owner->list("fields", read_field);
    }
    if (const auto sessions = setting.find("sessions")) read_sessions(*sessions, rule);
    if (!rule.name && !rule.owner_file)
      setting.reject(R"(needs "name" or "owner", to tell whose a folder is)");
    rule.files = setting.list("files", file_in_folder);
    rule.leaves_namesakes = setting.flag("leave_namesakes");
    rule.is_whole = setting.flag("whole");
    return rule;
  }

  FolderRule named_file(const Setting& setting) const {
    setting.allow_only({"path", "name", "owner", "found_by", "optional", "remedy", "command",
                        "take", "skip_keys", "what", "counts", "merge"});
    setting.at("name");
    FolderRule rule = any_folder(setting);
    rule.is_for_files = true;
    if (const auto owner = setting.find("owner")) {
      owner->allow_only({"fields"});
      rule.owner_file = "";
      rule.owner_fields = owner->list("fields", read_field);
    }
    FileRule& file = rule.files.emplace_back(any_file(setting));
    file.paths = {Pattern()};
    rule.is_whole = !file.merge;
    return rule;
  }

  RunningRule running(const Setting& setting) const {
    if (setting.find("command")) {
      setting.allow_only({"command"});
      return {.commands = setting.texts("command")};
    }
    if (setting.find("database")) {
      setting.allow_only({"database"});
      return {.path = pattern(setting.at("database")), .is_database = true};
    }
    setting.allow_only({"process", "id", "start", "folder"});
    return {pattern(setting.at("process")), false, setting.text("id"), setting.text("start"),
            setting.text("folder")};
  }

  RolloutRule rollouts(const Setting& setting) const {
    setting.allow_only({"path", "take", "threads", "history", "locks", "remedy"});
    return {patterns(setting, "path"),      read_scopes(setting.at("take")),
            pattern(setting.at("threads")), pattern(setting.at("history")),
            pattern(setting.at("locks")),   setting.at("remedy").text()};
  }

 private:
  FolderRule any_folder(const Setting& setting) const {
    if (setting.at("path").items().empty()) setting.at("path").reject("is empty");
    FolderRule rule{.path = patterns(setting, "path")};
    if (const auto name = setting.find("name")) rule.name.emplace(*name, system_);
    if (const auto file = setting.find("found_by"))
      rule.found_by = relative_glob(file->text(), *file);
    rule.is_optional = setting.flag("optional");
    rule.remedy = setting.text("remedy");
    rule.command = setting.texts("command");
    if (!rule.command.empty() && rule.remedy.empty())
      setting.reject(R"(has a "command" but no "remedy")");
    return rule;
  }

  static void read_sessions(const Setting& sessions, FolderRule& rule) {
    sessions.allow_only({"path", "owner"});
    const Setting path = sessions.at("path");
    rule.sessions = relative_glob(path.text(), path);
    if (parent_of(rule.sessions).find_first_of("*?[") != std::string::npos)
      path.reject("may have wildcards only after its last `/`");
    rule.owner_fields = sessions.list("owner", read_field);
    if (rule.owner_fields.empty()) sessions.reject(R"(needs at least one field in "owner")");
    if (rule.owner_file) sessions.reject(R"(cannot stand beside the folder's own "owner")");
    if (!rule.name) sessions.reject(R"(needs a folder with a "name")");
    if (rule.name->needs_status() || rule.name->needs_content() || rule.name->has_wildcard())
      sessions.reject(R"(needs a "name" that is made of the path alone, and has no `*`)");
  }

  static FileRule any_file(const Setting& setting) {
    if (setting.at("path").items().empty()) setting.at("path").reject("is empty");
    FileRule rule;
    if (const auto take = setting.find("take")) rule.take = read_scopes(*take);
    rule.skip_keys = setting.texts("skip_keys");
    if (const auto rows = setting.find("skip_rows")) {
      const auto members = rows->members();
      if (members.size() != 1) rows->reject("must name exactly one column");
      if (!rule.take) rows->reject(R"(needs "take" beside it)");
      rule.skip_rows_by = column_named(members[0].first, *rows);
      rule.skip_rows = rows->list(
          members[0].first, [](const Setting& item) { return relative_glob(item.text(), item); });
    }
    rule.commands = setting.flag("commands");
    rule.blobs = setting.flag("blobs");
    rule.what = setting.text("what");
    rule.counts = setting.text("counts");
    rule.remedy = setting.text("remedy");
    rule.merge = setting.flag("merge");
    return rule;
  }

  static FileRule file_in_folder(const Setting& setting) {
    setting.allow_only({"path", "take", "skip_keys", "skip_rows", "commands", "blobs", "what",
                        "counts", "merge", "merge_rows", "name_key", "remedy"});
    FileRule rule = any_file(setting);
    rule.name_key = setting.text("name_key");
    rule.merge_rows = setting.texts("merge_rows");
    rule.paths = setting.list("path", [](const Setting& item) {
      return Pattern{"", relative_glob(item.text(), item)};
    });
    return rule;
  }

  const std::vector<Edition>& editions_;
  std::string_view system_;
};

// A profile that is `like` a built-in one starts as that one's text, and adds its own keys.
Json with_base(const Json& own) {
  const Setting top(own);
  const Setting like = top.at("like");
  const auto profiles = builtin_profiles();
  const auto base = std::ranges::find(profiles, like.text(), &BuiltinProfile::name);
  if (base == profiles.end()) like.reject("must be the name of a built-in profile");
  std::string text(base->text);
  if (const auto words = top.find("reading")) {
    for (const auto& [word, other] : words->members()) {
      if (word.empty()) words->reject("has an empty word");
      text = replaced(text, word, other.text());
    }
  }
  Json json = parse_versioned(text, kProfileVersion);
  if (json.contains("like")) json = with_base(json);
  for (const auto& item : own.items()) {
    if (item.key() == "like" || item.key() == "reading") continue;
    Json& value = json[item.key()];
    if (value.is_array() && item.value().is_array()) {
      value.insert(value.begin(), item.value().begin(), item.value().end());
    } else {
      value.merge_patch(item.value());
    }
  }
  return json;
}

}  // namespace

Definition parse_definition(std::string_view text, std::string_view system) {
  Json json = parse_versioned(text, kProfileVersion);
  const std::size_t version = Setting(json).at("version").number();
  if (json.contains("like")) json = with_base(json);
  const Setting top(json);
  top.allow_only({"version", "name", "title", "places", "editions", "composed", "not_covered",
                  "running", "folders", "named_files", "files", "codex_rollouts"});
  Definition definition{.name = top.at("name").text(),
                        .version = version,
                        .is_composed = holds_on(system, top, "composed")};
  if (definition.name.empty() || definition.name.starts_with('-') ||
      definition.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") !=
          std::string::npos) {
    top.at("name").reject("must be made of small letters, digits, `-` and `_`");
  }
  if (const auto editions = top.find("editions")) {
    if (top.find("places")) editions->reject("cannot stand beside \"places\"");
    for (const auto& [title, places] : editions->members())
      definition.editions.push_back(read_edition(title, places, system));
  } else {
    definition.editions.push_back(read_edition(
        top.find("title") ? top.text("title") : definition.name, top.at("places"), system));
  }

  const RuleReader read(definition.editions, system);
  definition.not_covered = read.patterns(top, "not_covered");
  definition.running = top.list("running", [&](const Setting& s) { return read.running(s); });
  definition.folders = top.list("folders", [&](const Setting& s) { return read.folder(s); });
  add_all(definition.folders, top.list("named_files", [&](auto& s) { return read.named_file(s); }));
  definition.files = top.list("files", [&](const Setting& s) { return read.file(s); });
  if (const auto rollouts = top.find("codex_rollouts"))
    definition.rollouts = read.rollouts(*rollouts);
  return definition;
}

}  // namespace paths_align::profile
