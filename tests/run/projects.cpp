#include "run/projects.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "support/files.h"

namespace paths_align::test {
namespace {

std::string text_of(const std::string& path) {
  return read_file(os::native_file_system(), path).value_or("nothing");
}

void put_text(const std::string& path, const std::string& text) {
  std::filesystem::create_directories(parent_of(path));
  write_file(os::native_file_system(), path, text);
}

std::string check_text(const std::string& path, const std::string& wanted) {
  return text_of(path) == wanted ? "" : path + " holds " + text_of(path) + ", not " + wanted;
}

std::string label_of(std::size_t project) { return "Project" + std::to_string(project); }
std::string note_for(const std::string& place) { return "See " + place + "/label"; }
std::string session_for(const std::string& place) {
  return R"({"type":"user","cwd":")" + place + "\"}\n";
}

}  // namespace

Projects::Projects(std::string top) : top_(std::move(top)) {}

Projects::~Projects() {
  std::error_code ignored;
  std::filesystem::remove_all(top_, ignored);
}

std::vector<std::string> Projects::places() const {
  std::vector<std::string> places;
  for (const char* name : {"a", "b", "c", "d", "e", "f"}) places.push_back(top_ + "/code/" + name);
  return places;
}

std::optional<std::string> Projects::place_of(std::size_t project) const {
  for (const std::string& place : places()) {
    if (text_of(place + "/label") == label_of(project)) return place;
  }
  return std::nullopt;
}

void Projects::create(std::size_t count) {
  std::string entries;
  for (std::size_t project = 0; project < count; ++project) {
    const std::string place = places().at(project);
    put_text(place + "/label", label_of(project));
    entries += (project == 0 ? "\"" : ",\"") + place + R"(":{"allowedTools":[")" +
               label_of(project) + "\"]}";
  }
  put_text(top_ + "/home/.claude.json", R"({"projects":{)" + entries + "}}");
}

void Projects::copy(const std::string& from, const std::string& to, std::size_t as_project) const {
  std::filesystem::copy(from, to, std::filesystem::copy_options::recursive);
  put_text(to + "/label", label_of(as_project));
}

void Projects::remove(const std::string& place) const { std::filesystem::remove_all(place); }

void Projects::move(const std::string& from, const std::string& to) const {
  std::filesystem::rename(from, to);
}

void Projects::add_note(const std::string& place, const std::string& name) const {
  put_text(join(place, name), note_for(place));
}

void Projects::add_session(const std::string& place, const std::string& name) const {
  put_text(session_file(place, name), session_for(place));
}

std::size_t Projects::remove_session(const std::string& name) const {
  const std::vector<std::string> copies = copies_of_session(name);
  for (const std::string& file : copies) std::filesystem::remove(file);
  return copies.size();
}

std::string Projects::check_notes(const std::string& folder, const std::vector<std::string>& names,
                                  const std::string& named_place) const {
  for (const os::DirectoryEntry& entry : os::native_file_system().list(folder)) {
    const bool is_known = entry.name == "label" || entry.name == ".paths_align" ||
                          std::ranges::count(names, entry.name) > 0;
    if (!is_known) return entry.name + " is left in " + folder;
  }
  for (const std::string& name : names) {
    if (auto fault = check_text(join(folder, name), note_for(named_place)); !fault.empty())
      return fault;
  }
  return "";
}

std::string Projects::check_session(const std::string& place, const std::string& name) const {
  if (copies_of_session(name).size() > 1) return "there are two of session " + name;
  return check_text(session_file(place, name), session_for(place));
}

std::string Projects::check_settings(const std::string& place, std::size_t project) const {
  const std::string text = text_of(top_ + "/home/.claude.json");
  const std::size_t label = text.find(label_of(project));
  const bool is_right = label != std::string::npos && label == text.rfind(label_of(project)) &&
                        text.find('"' + place + '"') == text.rfind("\"/", label);
  return is_right ? "" : label_of(project) + " is not under " + place + " in " + text;
}

std::vector<std::string> Projects::copies_of_session(const std::string& name) const {
  std::vector<std::string> files;
  for (const std::string& place : places()) {
    if (std::filesystem::exists(session_file(place, name)))
      files.push_back(session_file(place, name));
  }
  return files;
}

std::string Projects::session_file(const std::string& place, const std::string& name) const {
  return top_ + "/home/.claude/projects/" + claude_slug(place) + "/" + name + ".jsonl";
}

}  // namespace paths_align::test
