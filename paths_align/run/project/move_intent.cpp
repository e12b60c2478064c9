#include "run/project/move_intent.h"

#include "drift/memory.h"
#include "drift/state_json.h"
#include "select/location.h"
#include "support/json_file.h"

namespace paths_align::run {
namespace {

using namespace state;
using profile::record_from;

Json write_move(const profile::Move& move) {
  return {{"old", write_path(move.from)},
          {"new", write_path(move.to)},
          {"renames", move.is_pending},
          {"forced", move.is_forced}};
}
profile::Move read_move(const Json& json) {
  return {read_path(json.at("old")), read_path(json.at("new")), json.at("renames").get<bool>(),
          json.value("forced", false)};
}

Json write_application(const Report::Application& one) {
  return {{"name", write_string(one.name)}, {"summary", write_string(one.summary)}};
}
Report::Application read_application(const Json& json) {
  return {read_string(json.at("name")), read_string(json.at("summary"))};
}

Json write_workspace(const MoveIntent::Workspace& one) {
  return {{"folder", write_string(one.folder)}, {"memory_before", write_string(one.memory_before)}};
}
MoveIntent::Workspace read_workspace(const Json& json) {
  return {read_string(json.at("folder")), read_string(json.at("memory_before"))};
}

Json write_project(const MoveIntent::Project& one) {
  return {{"folder", write_string(one.folder)},
          {"own_before", write_optional(one.own_before, profile::to_json)},
          {"users_before", write_optional(one.users_before, profile::to_json)},
          {"after", profile::to_json(one.after)}};
}
MoveIntent::Project read_project(const Json& json) {
  return {read_string(json.at("folder")), read_optional(json.at("own_before"), record_from),
          read_optional(json.at("users_before"), record_from), record_from(json.at("after"))};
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
  json["move"] = write_move(intent.move);
  json["move"]["renames"] = intent.is_renamed;
  json["application_move"] = write_optional(intent.proven_move, write_move);
  json["profiles"] = write_strings(intent.profiles);
  json["include"] = write_strings(intent.choices.include);
  json["exclude"] = write_strings(intent.choices.exclude);
  json["also"] = write_strings(intent.choices.also);
  json["identity"] = write_string(intent.identity);
  json["earlier_moves"] = write_list(intent.earlier_moves, write_move);
  json["stranded_files"] = write_strings(intent.stranded_files);
  json["undone_run_time"] = intent.undone_run_time;
  json["changed_files"] = intent.changed_files;
  json["applications"] = write_list(intent.applications, write_application);
  json["workspaces"] = write_list(intent.workspaces, write_workspace);
  json["projects"] = write_list(intent.projects, write_project);
  return json.dump();
}

std::optional<MoveIntent> read_move_intent(std::string_view text) {
  const std::optional<drift::Intent> common = drift::read_intent(text);
  if (!common || common->chains.size() != 1 || common->chains.front().empty()) return std::nullopt;
  try {
    const Json json = Json::parse(text);
    const auto strings = [&](const char* key) { return read_strings(list_at(json, key)); };
    const drift::Step& step = common->chains.front().front();
    return MoveIntent{.move = read_move(json.at("move")),
                      .earlier_moves = read_list(list_at(json, "earlier_moves"), read_move),
                      .source = step.source,
                      .proven_move = read_optional(json.at("application_move"), read_move),
                      .profiles = strings("profiles"),
                      .choices = {strings("include"), strings("exclude"), common->skip_keys,
                                  common->blobs, strings("also")},
                      .identity = read_string(json.value("identity", Json(""))),
                      .is_renamed = json.at("move").at("renames").get<bool>(),
                      .rules = step.rules,
                      .applications = read_list(json.at("applications"), read_application),
                      .workspaces = read_list(json.at("workspaces"), read_workspace),
                      .projects = read_list(json.at("projects"), read_project),
                      .stranded_files = strings("stranded_files"),
                      .undone_run_time = json.at("undone_run_time").get<std::int64_t>(),
                      .changed_files = json.value("changed_files", std::set<std::uint64_t>())};
  } catch (const BadJson&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace paths_align::run
