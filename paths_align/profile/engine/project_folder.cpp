#include "profile/engine/project_folder.h"

#include <algorithm>

#include "profile/engine/reading.h"
#include "profile/splices.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

using os::FileType;

std::string_view below(const std::string& folder, const std::string& path) {
  return std::string_view(path).substr(std::min(folder.size() + 1, path.size()));
}

// The files may name the folder that holds them, which is renamed too.
match::Matcher rules_for(const Planning& planning, const Transfer& transfer) {
  std::vector<match::Stage> stages{planning.rules()};
  const std::optional<match::Path> from =
      match::Path::parse(transfer.former.empty() ? transfer.folder : transfer.former);
  const std::optional<match::Path> to = match::Path::parse(transfer.destination);
  if (from && to && from->text() != to->text()) {
    const auto after_run = [&](const match::Path& path) {
      return planning.job().move.is_pending ? planning.moved(path).value_or(path) : path;
    };
    stages.push_back({{after_run(*from), after_run(*to)}});
  }
  return match::Matcher(std::move(stages));
}

void move_what_is_free(Planning& planning, const std::string& from, const std::string& to) {
  os::FileSystem& fs = planning.fs();
  const FileType target = fs.status(to).type;
  if (target == FileType::missing) return planning.move(from, to);
  if (target != FileType::directory || !fs.is_folder(from)) return;
  for (const os::DirectoryEntry& entry : fs.list(from))
    move_what_is_free(planning, join(from, entry.name), join(to, entry.name));
}

// The folders on the way to the sessions hold those of several projects, and stay.
void move_what_is_taken(Planning& planning, const FolderRule& rule, const Transfer& transfer,
                        const std::string& subfolder) {
  for (const os::DirectoryEntry& entry : planning.fs().list(join(transfer.folder, subfolder))) {
    const std::string path = join(subfolder, entry.name);
    if (entry.type == FileType::directory && rule.sessions.starts_with(path + "/")) {
      move_what_is_taken(planning, rule, transfer, path);
      planning.remove_if_emptied(join(transfer.folder, path));
    } else if (transfer.takes(path)) {
      planning.move(join(transfer.folder, path), join(transfer.destination, path));
    }
  }
}

std::string content_for(Planning& planning, const FileRule& rule, const std::string& file,
                        const match::Matcher& rules) {
  if (rule.changes_nothing()) return read_file(planning.fs(), file).value_or("");
  return rewritten_content(planning.fs(), file, planning.policy_for(rule, file), rules);
}

bool can_merge(const Planning& planning, const FileRule& rule, const std::string& twin) {
  return rule.merge && !planning.is_planned(twin) && planning.fs().is_file(twin);
}

void merge_with_twins(Planning& planning, const FileRule& rule, const Transfer& transfer,
                      const std::vector<Found>& files, const match::Matcher& rules) {
  for (const Found& file : files) {
    const std::string twin = join(transfer.destination, below(transfer.folder, file.path));
    if (file.type != FileType::file || !can_merge(planning, rule, twin)) continue;
    if (is_joined(twin)) {
      plan_join(planning, content_for(planning, rule, file.path, rules),
                content_for(planning, rule, twin, rules), twin);
      // A run deletes nothing, so that it can be undone. No application loads this name.
      planning.move(file.path, twin + ".joined");
    } else {
      plan_file_merge(planning, rule, file.path, twin, rules);
    }
  }
}

// Inside a string, quotes are escaped, so no message can pass for this key.
void plan_folder_name(Planning& planning, const std::string& file, const std::string& key,
                      std::string_view name) {
  SplicedFile edited{read_file(planning.fs(), file).value_or("")};
  const std::string_view text = edited.content;
  const std::string start = '"' + key + "\":\"";
  for (auto at = text.find(start); at != text.npos; at = text.find(start, at)) {
    at += start.size();
    const std::size_t end = text.find_first_of("\"\n", at);
    if (end != text.npos && text[end] == '"' && text.substr(at, end - at) != name)
      edited.splices[at] = {end, std::string(name)};
  }
  planning.edit(
      file, [&](store::Input& input, store::Sink& sink) { return edited.plan(input, sink, true); });
}

}  // namespace

std::vector<Found> files_of(os::FileSystem& fs, const FileRule& rule, const Transfer& transfer) {
  std::vector<Found> files;
  for (const Pattern& pattern : rule.paths) {
    if (pattern.glob.empty()) return {{transfer.folder, fs.status(transfer.folder).type}};
    for (Found& file : find_below(fs, transfer.folder, pattern.glob)) {
      const bool is_taken = !transfer.takes || transfer.takes(below(transfer.folder, file.path));
      if (is_taken && file.type != FileType::directory) files.push_back(std::move(file));
    }
  }
  return files;
}

void plan_transfer(Planning& planning, const FolderRule& rule, const Transfer& transfer) {
  os::FileSystem& fs = planning.fs();
  const std::string& folder = transfer.folder;
  const bool is_renamed = folder != transfer.destination;
  const match::Matcher rules = rules_for(planning, transfer);
  for (const FileRule& file_rule : rule.files) {
    const std::vector<Found> files = files_of(fs, file_rule, transfer);
    std::uint64_t changed = 0;
    const auto rewrite = [&](const std::vector<Found>& some) {
      const Rewrite how{.policy = planning.policy_for(file_rule, some.front().path),
                        .matcher = &rules,
                        .shared_by = file_rule.skip_rows.empty() ? &file_rule : nullptr,
                        .remedy = file_rule.remedy};
      for (const store::Outcome& outcome : planning.rewrite(some, how))
        changed += outcome.replacements > 0 ? 1 : 0;
    };
    if (!file_rule.name_key.empty()) {
      for (const Found& file : files)
        plan_folder_name(planning, file.path, file_rule.name_key, name_of(transfer.destination));
    } else if (!file_rule.skip_rows.empty()) {
      for (const Found& file : files) {
        if (file.type == FileType::file) rewrite({file});  // each needs a policy of its own
      }
    } else if (!files.empty() && !file_rule.changes_nothing()) {
      rewrite(files);
    }
    if (is_renamed) merge_with_twins(planning, file_rule, transfer, files, rules);
    const std::uint64_t count = transfer.is_moving ? files.size() : changed;
    planning.summary().count(file_rule.counts, count);
    if (count > 0) planning.summary().mention(file_rule.what);
  }

  if (!is_renamed) return;
  if (rule.leaves_namesakes) return move_what_is_free(planning, folder, transfer.destination);
  if (!transfer.takes) return planning.move(folder, transfer.destination);
  move_what_is_taken(planning, rule, transfer, "");
}

bool plan_copies(Planning& planning, const FolderRule& rule, const Transfer& transfer) {
  os::FileSystem& fs = planning.fs();
  const match::Matcher rules = rules_for(planning, transfer);
  bool has_copied = false;
  for (const FileRule& file_rule : rule.files) {
    if (file_rule.what.empty()) continue;
    for (const Found& file : files_of(fs, file_rule, transfer)) {
      if (file.type != FileType::file) continue;
      const std::string content = content_for(planning, file_rule, file.path, rules);
      const std::string copy = join(transfer.destination, below(transfer.folder, file.path));
      if (read_file(fs, copy) == content) continue;
      if (!can_merge(planning, file_rule, copy) || !is_joined(copy)) {
        planning.copy(file.path, copy, content);
      } else if (!plan_join(planning, content, content_for(planning, file_rule, copy, rules),
                            copy)) {
        continue;
      }
      planning.summary().mention(file_rule.what);
      has_copied = true;
    }
  }
  return has_copied;
}

bool is_named_after(std::string_view name, const FolderRule& rule, const match::Path& project) {
  return rule.name && rule.name->find(rule.name->name({project}), name, project.is_windows());
}

std::string folder_beside(os::FileSystem& fs, const std::string& folder, const std::string& name) {
  const std::string path = join(parent_of(folder), name);
  const std::string target = fs.is_link(path) ? real_place(fs, path) : "";
  return target.empty() ? path : target;
}

}  // namespace paths_align::profile
