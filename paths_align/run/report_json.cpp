#include <nlohmann/json.hpp>

#include "paths_align/report.h"
#include "support/json_file.h"

namespace paths_align {
namespace {

// All ASCII, because PowerShell decodes a program's output in the console's code page. A file name
// need not be UTF-8; its stray bytes become U+FFFD.
std::string dump(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

Json rule_json(const Report::Rule& rule) {
  return {{"old", rule.old_path}, {"new", rule.new_path}, {"source", rule.source}};
}

Json run_json(const Report::Run& run) {
  Json json{{"time", run.time}, {"rules", Json::array()}, {"files", run.files}, {"size", run.size}};
  for (const Report::Rule& rule : run.rules) json["rules"].push_back(rule_json(rule));
  return json;
}

Json problem_json(const Report::Problem& problem) {
  return {{"path", problem.path}, {"kind", problem.kind}, {"message", problem.message}};
}

Json change_json(const Report::Change& change) {
  Json json{{"path", change.path}, {"pointer", change.pointer}};
  if (change.line != 0) json["line"] = change.line;
  json["before"] = change.prefix + change.before + change.suffix;
  if (change.near_miss.empty()) {
    json["after"] = change.prefix + change.after + change.suffix;
  } else {
    json["near_miss"] = change.near_miss;
  }
  return json;
}

Json application_json(const Report::Application& application) {
  return {{"name", application.name}, {"summary", application.summary}};
}

Json missing_json(const Report::MissingFolder& missing) {
  Json json{
      {"folder", missing.folder}, {"references", missing.references}, {"suggestion", nullptr}};
  if (missing.suggestion) {
    json["suggestion"] = *missing.suggestion;
    json["evidence"] = missing.evidence;
    json["command"] = missing.command;
  }
  if (!missing.applications.empty()) json["evidence"] = missing.evidence;
  for (const Report::Application& one : missing.applications)
    json["applications"].push_back(application_json(one));
  return json;
}

// An item at a time, as one tree of 100,000 files would take more memory than the run did.
template <typename Item, typename ToJson>
void append_list(std::string& text, const char* name, const std::vector<Item>& items,
                 ToJson to_item) {
  text.append(",\"").append(name).append("\":[");
  for (const Item& item : items)
    text.append(&item == items.data() ? "" : ",").append(dump(to_item(item)));
  text += ']';
}

}  // namespace

std::string to_json(const Report& report) {
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  std::string text = dump(
      {{"version", 1},
       {"dry_run", report.dry_run},
       {"root", or_null(report.root)},
       {"workspace", or_null(report.workspace)},
       {"files_scanned", report.files_scanned},
       {"files_changed", report.files.size()},
       {"replacements", report.replacements},
       {"near_misses", report.near_misses},
       {"aliases_changed", report.aliases_changed},
       {"folder_moved", report.folder_moved},
       {"undo_commands", report.undo_commands},
       {"searched", report.searched},
       {"not_searched",
        {{"media", report.not_searched.media}, {"placeholders", report.not_searched.placeholders}}},
       {"notes", report.notes}});
  text.pop_back();
  append_list(text, "rules", report.rules, rule_json);
  append_list(text, "files", report.files, [](const Report::File& file) {
    return Json{
        {"path", file.path}, {"replacements", file.replacements}, {"tracked", file.tracked}};
  });
  append_list(text, "problems", report.problems, problem_json);
  append_list(text, "warnings", report.warnings, problem_json);
  append_list(text, "leftovers", report.leftovers, [&](const Report::Leftover& leftover) {
    return Json{{"path", leftover.path},
                {"kind", leftover.kind},
                {"remedy", leftover.remedy},
                {"command", or_null(leftover.command)}};
  });
  append_list(text, "kept", report.kept, [](const Report::Kept& kept) {
    return Json{{"path", kept.path}, {"kind", kept.kind}};
  });
  append_list(text, "applications", report.applications, application_json);
  if (report.profiles) {
    append_list(text, "profiles", *report.profiles, [&](const Report::Profile& one) {
      return Json{{"name", one.name}, {"source", or_null(one.source)}, {"homes", one.homes}};
    });
  }
  if (!report.changes.empty()) append_list(text, "changes", report.changes, change_json);
  if (report.history) append_list(text, "history", *report.history, run_json);
  if (report.missing) append_list(text, "missing", *report.missing, missing_json);
  if (report.aliases) {
    append_list(text, "aliases", *report.aliases, [](const Report::Alias& alias) {
      return Json{{"old", alias.old_path}, {"new", alias.new_path}, {"state", alias.state}};
    });
  }
  text += '}';
  return text;
}

}  // namespace paths_align
