#include "profile/engine/project_folder.h"

#include <algorithm>

#include "profile/engine/file_merge.h"
#include "profile/engine/names.h"
#include "store/stores.h"
#include "store/text_sink.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

using os::FileType;

std::string_view below(const std::string& folder, const std::string& path) {
  return std::string_view(path).substr(folder.size() + 1);
}

std::vector<Found> files_of(os::FileSystem& fs, const FileRule& rule, const Transfer& transfer) {
  std::vector<Found> files;
  for (const Pattern& pattern : rule.paths) {
    for (Found& file : find_below(fs, transfer.folder, pattern.glob)) {
      std::string_view relative = below(transfer.folder, file.path);
      const bool is_taken = !transfer.takes || transfer.takes(take_until(relative, '/'));
      if (is_taken && file.type != FileType::directory) files.push_back(std::move(file));
    }
  }
  return files;
}

// The files may name the folder that holds them, which is renamed too.
match::Matcher rules_for(const Planning& planning, const Transfer& transfer) {
  std::vector<match::Stage> stages = planning.job().stages;
  const std::optional<match::Path> from = match::Path::parse(transfer.folder);
  const std::optional<match::Path> to = match::Path::parse(transfer.destination);
  if (from && to && transfer.folder != transfer.destination) {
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
  if (target != FileType::directory || fs.status(from).type != FileType::directory) return;
  for (const os::DirectoryEntry& entry : fs.list(from))
    move_what_is_free(planning, join(from, entry.name), join(to, entry.name));
}

}  // namespace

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
                        .shared_by = file_rule.skip_rows.empty() ? &file_rule : nullptr};
      for (const store::Outcome& outcome : planning.rewrite(some, how))
        changed += outcome.replacements > 0 ? 1 : 0;
    };
    if (!file_rule.skip_rows.empty()) {
      for (const Found& file : files) {
        if (file.type == FileType::file) rewrite({file});  // each needs a policy of its own
      }
    } else if (!files.empty() && !file_rule.changes_nothing()) {
      rewrite(files);
    }
    for (const Found& file : files) {
      const std::string twin = join(transfer.destination, below(folder, file.path));
      if (file_rule.merge && is_renamed && file.type == FileType::file &&
          fs.status(twin).type == FileType::file) {
        plan_file_merge(planning, file_rule, file.path, twin, rules);
      }
    }
    const std::uint64_t count = transfer.is_moving ? files.size() : changed;
    planning.summary().count(file_rule.counts, count);
    if (count > 0) planning.summary().mention(file_rule.what);
  }

  if (!is_renamed) return;
  if (rule.leaves_namesakes) return move_what_is_free(planning, folder, transfer.destination);
  if (!transfer.takes) return planning.move(folder, transfer.destination);
  for (const os::DirectoryEntry& entry : fs.list(folder)) {
    if (transfer.takes(entry.name))
      planning.move(join(folder, entry.name), join(transfer.destination, entry.name));
  }
}

bool plan_copies(Planning& planning, const FolderRule& rule, const Transfer& transfer) {
  os::FileSystem& fs = planning.fs();
  const match::Matcher rules = rules_for(planning, transfer);
  bool has_copied = false;
  for (const FileRule& file_rule : rule.files) {
    if (file_rule.what.empty()) continue;
    for (const Found& file : files_of(fs, file_rule, transfer)) {
      if (file.type != FileType::file) continue;
      store::Input input(fs);
      input.open_file(file.path);
      std::string content(input.bytes());
      store::TextSink sink;
      store::Stores stores(planning.policy_for(file_rule, file.path));
      if (!file_rule.changes_nothing() &&
          stores.of(input).plan(input, rules, sink).replacements > 0)
        content = sink.result(content);
      const std::string copy = join(transfer.destination, below(transfer.folder, file.path));
      if (read_file(fs, copy) == content) continue;
      planning.copy(file.path, copy, content);
      planning.summary().mention(file_rule.what);
      has_copied = true;
    }
  }
  return has_copied;
}

bool is_named_after(std::string_view name, const FolderRule& rule, const match::Path& project,
                    const os::Status& status) {
  const std::string expected = rule.name->name({project, status, this_system()});
  return project.is_windows() ? equal_ignoring_case(name, expected) : name == expected;
}

std::string folder_for(os::FileSystem& fs, const FolderRule& rule, const std::string& folder,
                       const match::Path& project, const os::Status& status) {
  const std::string path =
      join(parent_of(folder), rule.name->name({project, status, this_system()}));
  const std::string target = fs.status(path).type == FileType::link ? real_place(fs, path) : "";
  return target.empty() ? path : target;
}

}  // namespace paths_align::profile
