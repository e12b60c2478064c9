#include "run/project/move_intent.h"

#include "drift/memory.h"
#include "select/location.h"
#include "support/json_file.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using profile::Move;
using profile::ProjectRecord;
using profile::record_from;

// File names need not be UTF-8, which JSON must be, so they are escaped.
std::string text_in(const Json& json, const char* key) {
  return unescape_bytes(json.at(key).get_ref<const std::string&>());
}

match::Path path_in(const Json& json, const char* key) {
  if (std::optional<match::Path> path = match::Path::parse(text_in(json, key))) return *path;
  throw BadJson("not a path");
}

Json move_json(const Move& move) {
  return {{"old", escape_bytes(move.from.text())},
          {"new", escape_bytes(move.to.text())},
          {"renames", move.is_pending},
          {"forced", move.is_forced}};
}

Move move_from(const Json& json) {
  return {path_in(json, "old"), path_in(json, "new"), json.at("renames").get<bool>(),
          json.value("forced", false)};
}

Json record_json(const std::optional<ProjectRecord>& record) {
  return record ? profile::to_json(*record) : Json();
}

Json texts_json(std::vector<std::string> texts) {
  for (std::string& text : texts) text = escape_bytes(text);
  return texts;
}

std::vector<std::string> texts_in(const Json& json, const char* key) {
  std::vector<std::string> texts = json.value(key, std::vector<std::string>());
  for (std::string& text : texts) text = unescape_bytes(text);
  return texts;
}

template <typename Read>
auto unless_null(const Json& json, Read read) {
  return json.is_null() ? std::nullopt : std::optional(read(json));
}

}  // namespace

MoveIntent::Choices MoveIntent::Choices::of(const Options& options) {
  Choices choices{options.include, options.exclude, options.skip_keys, options.blobs, options.also};
  for (std::string& folder : choices.also) folder = selection::typed_path(folder).text();
  return choices;
}

std::string write_move_intent(const MoveIntent& intent) {
  Json json = Json::parse(drift::to_text(drift::Intent{.chains = {{{intent.source, intent.rules}}},
                                                       .skip_keys = intent.choices.skip_keys,
                                                       .blobs = intent.choices.blobs}));
  json["move"] = move_json(intent.move);
  json["move"]["renames"] = intent.is_renamed;
  json["application_move"] = intent.proven_move ? move_json(*intent.proven_move) : Json();
  json["profiles"] = texts_json(intent.profiles);
  json["include"] = texts_json(intent.choices.include);
  json["exclude"] = texts_json(intent.choices.exclude);
  json["also"] = texts_json(intent.choices.also);
  json["identity"] = escape_bytes(intent.identity);
  json["earlier_moves"] = Json::array();
  for (const Move& move : intent.earlier_moves) json["earlier_moves"].push_back(move_json(move));
  json["stranded_files"] = texts_json({intent.stranded_files.begin(), intent.stranded_files.end()});
  json["undone_run_time"] = intent.undone_run_time;
  json["changed_files"] = intent.changed_files;
  for (const char* list : {"applications", "workspaces", "projects"}) json[list] = Json::array();
  for (const Report::Application& one : intent.applications) {
    json["applications"].push_back(
        {{"name", escape_bytes(one.name)}, {"summary", escape_bytes(one.summary)}});
  }
  for (const MoveIntent::Workspace& one : intent.workspaces) {
    json["workspaces"].push_back(
        {{"folder", escape_bytes(one.folder)}, {"memory_before", escape_bytes(one.memory_before)}});
  }
  for (const MoveIntent::Project& one : intent.projects) {
    json["projects"].push_back({{"folder", escape_bytes(one.folder)},
                                {"own_before", record_json(one.own_before)},
                                {"users_before", record_json(one.users_before)},
                                {"after", record_json(one.after)}});
  }
  return json.dump();
}

std::optional<MoveIntent> read_move_intent(std::string_view text) {
  const std::optional<drift::Intent> common = drift::read_intent(text);
  if (!common || common->chains.size() != 1 || common->chains.front().empty()) return std::nullopt;
  try {
    const Json json = Json::parse(text);
    MoveIntent intent{.move = move_from(json.at("move")),
                      .source = common->chains.front().front().source,
                      .proven_move = unless_null(json.at("application_move"), move_from),
                      .profiles = texts_in(json, "profiles"),
                      .choices = {texts_in(json, "include"), texts_in(json, "exclude"),
                                  common->skip_keys, common->blobs, texts_in(json, "also")},
                      .identity = unescape_bytes(json.value("identity", "")),
                      .is_renamed = json.at("move").at("renames").get<bool>(),
                      .rules = common->chains.front().front().rules,
                      .undone_run_time = json.at("undone_run_time").get<std::int64_t>(),
                      .changed_files = json.value("changed_files", std::set<std::uint64_t>())};
    for (std::string& file : texts_in(json, "stranded_files"))
      intent.stranded_files.insert(std::move(file));
    for (const Json& one : json.value("earlier_moves", Json::array()))
      intent.earlier_moves.push_back(move_from(one));
    for (const Json& one : json.at("applications"))
      intent.applications.push_back({text_in(one, "name"), text_in(one, "summary")});
    for (const Json& one : json.at("workspaces"))
      intent.workspaces.push_back({text_in(one, "folder"), text_in(one, "memory_before")});
    for (const Json& one : json.at("projects")) {
      intent.projects.push_back(
          {text_in(one, "folder"), unless_null(one.at("own_before"), record_from),
           unless_null(one.at("users_before"), record_from), record_from(one.at("after"))});
    }
    return intent;
  } catch (const BadJson&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace paths_align::run
