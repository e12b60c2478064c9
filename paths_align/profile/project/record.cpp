#include "profile/project/record.h"

#include <random>

#include "profile/git/files.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

constexpr std::string_view kIdDigits = "0123456789abcdef";
constexpr std::size_t kIdSize = 32;
constexpr std::string_view kOwnRecordName = "project.json";

// The number becomes part of a file's name.
bool is_project_id(std::string_view id) {
  return id.size() == kIdSize && id.find_first_not_of(kIdDigits) == std::string_view::npos;
}

std::optional<ProjectRecord> read_record(os::FileSystem& fs, const match::Path& file) {
  try {
    const std::optional<std::string> text = git::read_small_file(fs, file, /*may_download=*/true);
    if (!text) return std::nullopt;
    return record_from(parse_versioned(*text));
  } catch (const NewerVersion& error) {
    throw Failure(ProblemKind::state, file.text() + ": " + error.what() + ". Upgrade paths_align");
  } catch (const std::runtime_error&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

void write_record(os::FileSystem& fs, const std::string& folder, std::string_view name,
                  const ProjectRecord& record) {
  // Two starts at once hold no common lock, so each stages under a name of its own.
  write_by_rename(fs, join(folder, new_project_id() + ".new"), join(folder, name),
                  to_text(to_json(record)));
  fs.flush({}, {folder});
}

match::Path root_in(const Json& json, const char* key) {
  const auto root = match::Path::parse(unescape_bytes(json.value(key, "")));
  if (!root || root->text() == "/") throw BadJson("not a project's folder");
  return *root;
}

}  // namespace

Json to_json(const ProjectRecord& record) {
  Json json{{"version", 1}, {"id", record.id}, {"root", escape_bytes(record.root.text())}};
  for (const Missed& one : record.missed) {
    json["missed"].push_back(
        {{"what", escape_bytes(one.what)}, {"old", escape_bytes(one.old_root.text())}});
  }
  return json;
}

ProjectRecord record_from(const Json& json) {
  ProjectRecord record{json.value("id", ""), root_in(json, "root")};
  if (!is_project_id(record.id)) throw BadJson("not a project's number");
  for (const Json& one : json.value("missed", Json::array()))
    record.missed.push_back({unescape_bytes(one.value("what", "")), root_in(one, "old")});
  return record;
}

std::optional<ProjectRecord> read_own_record(os::FileSystem& fs, const match::Path& root) {
  return read_record(fs, root.joined(selection::kStateName).joined(kOwnRecordName));
}

std::optional<ProjectRecord> read_users_record(os::FileSystem& fs, const std::string& id) {
  const auto state = match::Path::parse(selection::user_state_folder().value_or(""));
  return state ? read_record(fs, state->joined("projects/" + id + ".json")) : std::nullopt;
}

void write_own_record(os::FileSystem& fs, const match::Path& root, const ProjectRecord& record) {
  const std::string folder = root.joined(selection::kStateName).text();
  fs.create_directory(folder);
  if (!fs.is_folder(folder))
    throw os::Error(os::Cause::other, "write in", folder, "it is a link or a file, not a folder");
  const std::string ignore = join(folder, ".gitignore");
  if (!fs.exists(ignore)) write_file(fs, ignore, "*\n");
  write_record(fs, folder, kOwnRecordName, {record.id, record.root});
}

void write_users_record(os::FileSystem& fs, const ProjectRecord& record) {
  const std::string folder = join(selection::make_user_state_folder(fs), "projects");
  fs.create_directory(folder);
  write_record(fs, folder, record.id + ".json", record);
}

std::string new_project_id() {
  std::random_device random;
  std::string id(kIdSize, '0');
  for (char& digit : id) digit = kIdDigits[random() % kIdDigits.size()];
  return id;
}

}  // namespace paths_align::profile
