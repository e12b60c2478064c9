#include "profile/home/home.h"

#include <map>
#include <set>
#include <utility>

#include "plan/fault.h"
#include "plan/leftover.h"
#include "plan/planner.h"
#include "plan/replaceable.h"
#include "profile/project/files.h"
#include "profile/project/project.h"
#include "profile/splices.h"
#include "select/location.h"
#include "store/binary/binary_store.h"
#include "store/reader.h"
#include "store/sqlite/sqlite_store.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

// Anything larger is data or a program, and searching those would take most of the time.
constexpr std::uint64_t kLargestSearched = 32 << 20;
constexpr std::uint64_t kLargestDatabaseSearched = 512 << 20;

// What a first look at a file shows.
struct Glance {
  bool names_old_path = false;
  plan::Edit edit;  // if the file is not for its store
  std::optional<store::Fault> fault;
};

Glance left_as(const std::string& kind, const std::string& remedy) {
  const store::Leftover leftover{.kind = kind, .remedy = remedy, .is_binary = true};
  return {true, [leftover](store::Input& /*input*/, store::Sink& /*sink*/) {
            return store::Outcome{.leftover = leftover};
          }};
}

// GNU Stow and `npm link` make such links.
Glance glance_at_relative_link(const HomeJob& job, const std::string& link,
                               const std::string& target) {
  const Relocation& relocation = job.relocation;
  const match::Path folder = selection::typed_path(link).without_last(1);
  const match::Path led_to = relocation.before(folder).joined(target);
  const match::Path meant = relocation.followed(led_to);
  if (meant.same_as(led_to) || meant.same_as(relocation.after(folder).joined(target))) return {};
  const std::string fresh = selection::relative_to(relocation.after(folder), meant);
  return {true, [=, &job](store::Input& input, store::Sink& sink) {
            require_unchanged(input, target);
            sink.replace(target, fresh);
            store::Outcome outcome{.replacements = 1};
            if (job.policy.collect_changes)
              outcome.changes.push_back({.before = target, .after = fresh});
            return outcome;
          }};
}

// Its bytes may still hold rows that were deleted, so they count only if it cannot be queried.
Glance glance_at_database(store::Reader& reader, const match::Matcher& rules) {
  if (reader.input().status().size > kLargestDatabaseSearched) return {};
  const std::string path = reader.input().path();
  store::Outcome outcome;
  const bool has_failed = plan::fault_of([&] { outcome = reader.preview(rules); }).has_value();
  const bool names_it = has_failed ? store::binary::holds_old_path(reader.open(path).input(), rules)
                                   : plan::may_name_old_path(outcome);
  return names_it ? left_as("database", "set the new path in the program that wrote it") : Glance();
}

Glance glance_at(const HomeJob& job, store::Reader& reader, const HomeFiles::File& file) {
  const match::Matcher& rules = job.relocation.matcher();
  store::Input& input = reader.open(file.path, file.type == os::FileType::link).input();
  if (input.is_link() && !match::Path::parse(input.head()))
    return glance_at_relative_link(job, file.path, std::string(input.head()));
  if (file.record.empty() && store::sqlite::claims(input)) return glance_at_database(reader, rules);
  if (input.status().size > kLargestSearched || store::binary::is_media(input)) return {};
  if (!input.is_link() && (!file.record.empty() || !input.is_head_whole())) {
    const bool is_binary = store::binary::claims(input);
    if (!store::binary::holds_old_path(input, rules)) return {};
    if (is_binary) return {true};
    return left_as("large file",
                   "edit the path in it; outside the project, text is rewritten up to 1 MB");
  }
  try {
    const store::Outcome outcome = reader.preview(rules);
    return {plan::may_name_old_path(outcome) || outcome.near_misses > 0};
  } catch (const store::Error&) {
    return {true};  // the planner says what that means
  }
}

std::vector<Glance> glance_at_all(const HomeJob& job, const std::vector<HomeFiles::File>& files) {
  os::FileSystem& fs = job.planner.fs();
  store::Policy policy = job.policy;
  policy.blobs = true;
  policy.collect_changes = false;
  std::vector<Glance> glances(files.size());
  const auto look = [&](std::size_t index, unsigned /*worker*/, store::Reader& reader) {
    Glance& glance = glances[index];
    const auto fault = plan::fault_of([&] { glance = glance_at(job, reader, files[index]); });
    if (fault && fs.real_path(files[index].path)) glance.fault = fault;
  };
  store::read_each(fs, policy, job.planner.workers(), files.size(), look, /*is_shown=*/true);
  return glances;
}

// A file may be staged in its place, so both are on one disk. And if it moves with the project, its
// place must too.
std::string place_for(const HomeJob& job, const std::string& home, const std::string& file) {
  os::FileSystem& fs = job.planner.fs();
  const std::string_view folder = parent_of(file);
  // Python's RECORD lists files beside its own folder.
  std::string nearby(folder.ends_with(".dist-info") ? parent_of(folder) : folder);
  const bool is_part_of_home = is_at_or_below(file, home) &&
                               plan::is_same_mount(fs.status(home), fs.status(nearby)) &&
                               !job.relocation.folder().contains(selection::typed_path(file));
  return is_part_of_home ? home : nearby;
}

}  // namespace

Repair plan_home(const HomeJob& job, HomeFiles found) {
  std::set<std::string> planned;
  for (const plan::Operation& operation : job.planner.operations())
    planned.insert(with_slashes(job.planner.places().absolute(operation.file)));
  std::erase_if(found.files, [&](const auto& file) { return planned.contains(file.path); });
  Repair repair;
  repair.not_searched.placeholders =
      std::erase_if(found.files, [](const auto& file) { return file.is_placeholder; });
  const std::vector<Glance> glances = glance_at_all(job, found.files);
  repair.warnings = std::move(found.unreadable);
  std::map<std::string, ProjectFiles> by_place;
  std::map<std::string, plan::Edit> edits;
  for (std::size_t i = 0; i < glances.size(); ++i) {
    const auto& [path, type, record, is_placeholder] = found.files[i];
    // Nothing says that it names the project, so it does not stand in the way of a move.
    if (const auto& fault = glances[i].fault; fault && record.empty())
      repair.warnings.push_back(fault->about(path));
    if (!glances[i].names_old_path || (!record.empty() && type != os::FileType::link)) {
      ++repair.files_scanned;
      if (glances[i].names_old_path) repair.kept.push_back({record, "log or history"});
      continue;
    }
    const std::string place = place_for(job, found.home, path);
    const std::string below = path.substr(place.size() + 1);
    by_place[place].files.push_back({below, type == os::FileType::link});
    if (name_of(path) == "direct_url.json")
      by_place[place].files.push_back({join(parent_of(below), "RECORD")});
    edits[path] = glances[i].edit;
  }

  for (const auto& [place, files] : by_place) {
    const Relocation beside = job.relocation.beside(selection::typed_path(place));
    ProjectJob part{job, beside, files};
    part.place = kHome;
    part.is_sparse = true;
    part.adjust = [&, &folder = place](plan::Task& task) {
      const auto edit = edits.find(join(folder, task.file.relative));
      if (edit != edits.end()) task.edit = edit->second;
    };
    plan_project(part, repair);
  }
  return repair;
}

}  // namespace paths_align::profile
