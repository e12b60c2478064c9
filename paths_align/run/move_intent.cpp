#include "run/move_intent.h"

#include "drift/memory.h"
#include "support/json_file.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using profile::Move;
using profile::ProjectRecord;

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
          {"renames", move.is_pending}};
}

Move move_from(const Json& json) {
  return {path_in(json, "old"), path_in(json, "new"), json.at("renames").get<bool>()};
}

Json record_json(const std::optional<ProjectRecord>& record) {
  return record ? Json{{"id", record->id}, {"root", escape_bytes(record->root.text())}} : Json();
}

ProjectRecord record_from(const Json& json) { return {text_in(json, "id"), path_in(json, "root")}; }

template <typename Read>
auto unless_null(const Json& json, Read read) {
  return json.is_null() ? std::nullopt : std::optional(read(json));
}

}  // namespace

std::string write_move_intent(const MoveIntent& intent) {
  Json json = Json::parse(drift::to_text(drift::Intent{.chains = {intent.chain}}));
  json["move"] = move_json(intent.move);
  json["application_move"] = intent.application_move ? move_json(*intent.application_move) : Json();
  json["undone_run_time"] = intent.undone_run_time;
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
                                {"after", record_json(one.after)},
                                {"users_follows", one.users_follows}});
  }
  return json.dump();
}

std::optional<MoveIntent> read_move_intent(std::string_view text) {
  const std::optional<drift::Intent> common = drift::read_intent(text);
  if (!common || common->chains.size() != 1 || common->chains.front().empty()) return std::nullopt;
  try {
    const Json json = Json::parse(text);
    MoveIntent intent{.move = move_from(json.at("move")),
                      .chain = common->chains.front(),
                      .application_move = unless_null(json.at("application_move"), move_from),
                      .undone_run_time = json.at("undone_run_time").get<std::int64_t>()};
    for (const Json& one : json.at("applications"))
      intent.applications.push_back({text_in(one, "name"), text_in(one, "summary")});
    for (const Json& one : json.at("workspaces"))
      intent.workspaces.push_back({text_in(one, "folder"), text_in(one, "memory_before")});
    for (const Json& one : json.at("projects")) {
      intent.projects.push_back(
          {text_in(one, "folder"), unless_null(one.at("own_before"), record_from),
           unless_null(one.at("users_before"), record_from), record_from(one.at("after")),
           one.at("users_follows").get<bool>()});
    }
    return intent;
  } catch (const BadJson&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace paths_align::run
