#include "profile/git/ties.h"

#include <algorithm>

#include "profile/git/files.h"
#include "profile/project/relative_paths.h"
#include "select/location.h"
#include "store/kinds.h"
#include "support/failure.h"

namespace paths_align::profile::git {
namespace {

using match::Path;

// In a copy's git folder, beside `worktrees`. Git does not look there.
constexpr std::string_view kSetAside = "worktrees-of-original";

// One direction of a tie: a value in a file, which names a folder or a `.git` file.
struct Pointer {
  Path file;
  std::string content;
  Value value;
  Path base;  // what a relative value starts from
};

// Git writes `/` on every system.
std::string git_spelling(const Path& path) {
  std::string text = path.text();
  if (path.is_windows()) std::ranges::replace(text, '\\', '/');
  return text;
}

bool is_key(std::string_view key, std::string_view section, std::string_view name) {
  return key.starts_with(section) && key.ends_with(name);
}

// Collects a store's edits, so that they can be chosen from.
struct SpliceSink final : store::Sink {
  bool wants_content() const override { return true; }
  void keep(std::string_view bytes) override { at += bytes.size(); }
  void replace(std::string_view before, std::string_view after) override {
    splices[at] = {at + before.size(), std::string(after)};
    at += before.size();
  }

  std::size_t at = 0;
  std::map<std::size_t, Splice> splices;
};

class Mender {
 public:
  Mender(os::FileSystem& fs, const Relocation& relocation,
         const std::function<bool(const Path&)>& may_reach_outside)
      : fs_(fs), relocation_(relocation), may_reach_outside_(may_reach_outside) {}

  Repairs find(const ProjectFiles& project) {
    const auto visit_each = [&](const std::vector<std::string>& paths, auto visit) {
      for (const std::string& relative : paths) {
        const Path path = relocation_.folder().joined(relative);
        try {
          (this->*visit)(path);
        } catch (const os::Error& error) {
          repairs_.problems.push_back(problem_from(error, path.text()));
        }
      }
    };
    visit_each(project.git_folders, &Mender::visit_git_folder);
    if (!relocation_.is_beside()) visit_each(project.git_files, &Mender::visit_git_file);
    return std::move(repairs_);
  }

 private:
  void visit_git_folder(const Path& folder) {
    visit_config(folder.joined("config"));
    visit_config(folder.joined("config.worktree"));
    visit_alternates(folder.joined("objects"));
    visit_hooks(folder.joined("hooks"));
    visit_modules(folder.joined("modules"));
    if (relocation_.is_beside()) return;  // the project mends both ends of a worktree's tie
    for (const Path& record : subfolders(fs_, folder.joined("worktrees"))) {
      const std::optional<Pointer> pointer = line_pointer(record.joined("gitdir"));
      if (pointer && !mend_with_partner(*pointer, target(*pointer))) continue;
      if (const auto common = line_pointer(record.joined("commondir"))) mend(*common);
      visit_git_folder(record);
    }
    for (const Path& record : subfolders(fs_, folder.joined(kSetAside))) visit_set_aside(record);
  }

  // If the original has gone since, the copy was a move after all, and its worktree is an orphan.
  void visit_set_aside(const Path& record) {
    const std::optional<Pointer> pointer = line_pointer(record.joined("gitdir"));
    const auto back = pointer ? line_pointer(stored(*pointer), kGitFilePrefix) : std::nullopt;
    if (!back || exists(stored(*back))) return;
    const Path place = record.without_last(2).joined("worktrees").joined(record.names().back());
    if (!relocation_.followed(stored(*back)).same_as(relocation_.after(place))) return;
    repairs_.leftovers.push_back({back->file.text(), "git worktree",
                                  "move " + relocation_.after(record).text() + " to " +
                                      relocation_.after(place).text() + ", then run " +
                                      command_for(stored(*back))});
  }

  std::string command_for(const Path& stale) const {
    const std::vector<Move>& moves = relocation_.moves();
    const auto move =
        std::ranges::find_if(moves, [&](const Move& one) { return one.from.contains(stale); });
    const Move& chosen = move == moves.end() ? moves.front() : *move;
    return migrate_all_command({chosen.from, chosen.to});
  }

  // A submodule's name may hold slashes, so its git folder lies at any depth.
  void visit_modules(const Path& modules) {
    for (const Path& folder : subfolders(fs_, modules)) {
      const bool is_git_folder = fs_.is_file(folder.joined("HEAD").text());
      is_git_folder ? visit_git_folder(folder) : visit_modules(folder);
    }
  }

  void visit_config(const Path& file) {
    const std::vector<Pointer> settings = config_pointers(file);
    const bool is_submodule = std::ranges::any_of(
        settings, [](const Pointer& setting) { return setting.value.key == "core.worktree"; });
    std::vector<Value> settled;
    for (const Pointer& setting : settings) {
      const bool is_tie = setting.value.key == "core.worktree";
      const bool is_remote = is_key(setting.value.key, "remote.", "url");
      if (is_tie && !relocation_.is_beside())
        mend_with_partner(setting, target(setting).joined(".git"));
      if (is_remote && setting.value.text.starts_with("..")) mend_relative_remote(setting);
      // A clone may fetch from its original.
      if (is_tie || (is_remote && !is_submodule && will_exist(stored(setting)))) {
        settled.push_back(setting.value);
      }
    }
    if (const auto content = read(file)) rewrite_config(file, *content, settled);
  }

  std::optional<std::string> read(const Path& file) {
    std::optional<std::string> content = read_small_file(fs_, file);
    if (!content && selection::is_native(file) && fs_.status(file.text()).is_placeholder)
      repairs_.placeholders.insert(file.text());
    return content;
  }

  // The store knows which values are commands, and how each is quoted.
  void rewrite_config(const Path& file, const std::string& content,
                      const std::vector<Value>& settled) {
    store::Input input(fs_);
    input.open_file(file.text());
    SpliceSink sink;
    const store::Outcome outcome =
        store::git::make_store({.is_history = false})->plan(input, relocation_.matcher(), sink);
    for (const store::Fault& fault : outcome.problems)
      repairs_.leftovers.push_back({file.text(), "git setting", fault.message});
    if (outcome.replacements == 0) return;
    for (const auto& entry : sink.splices) {
      const auto holds_it = [&](const Value& value) {
        return value.begin <= entry.first && entry.first < value.end;
      };
      if (std::ranges::none_of(settled, holds_it))
        add_splice(file, content, entry.first, entry.second);
    }
  }

  // It starts from the top of the working tree. A clone must not come to fetch from itself.
  void mend_relative_remote(const Pointer& url) {
    const Path top = url.base.without_last(url.base.names().back() == ".git" ? 1 : 0);
    const auto answer = RelativePaths(fs_, relocation_).rework(top, url.value.text);
    if (answer && !answer->is_in_doubt && answer->text != "." && answer->text != ".git")
      replace(url, answer->text);
  }

  // A repository made with `git clone --shared` cannot be read without these.
  void visit_alternates(const Path& objects) {
    const Path file = objects.joined("info/alternates");
    const std::string content = read(file).value_or("");
    for (const Value& value : line_values(content)) {
      const Pointer pointer{file, content, value, objects};
      if (!value.text.starts_with('#') && !will_be(target(pointer), objects)) mend(pointer);
    }
  }

  void visit_hooks(const Path& hooks) {
    if (!fs_.is_folder(hooks.text()) || leads_out(hooks)) return;
    for (const os::DirectoryEntry& entry : fs_.list(hooks.text())) {
      const bool is_link = entry.type == os::FileType::link;
      if (entry.name.ends_with(".sample") || (!is_link && entry.type != os::FileType::file))
        continue;
      if (entry.is_placeholder) {
        repairs_.placeholders.insert(hooks.joined(entry.name).text());
        continue;
      }
      repairs_.hooks.push_back(
          {selection::relative_to(relocation_.folder(), hooks.joined(entry.name)), is_link});
    }
  }

  void visit_git_file(const Path& file) {
    const std::optional<Pointer> pointer = line_pointer(file, kGitFilePrefix);
    if (!pointer) return;
    mend(*pointer);
    const std::optional<Path> folder = relocation_.on_disk(target(*pointer));
    if (!folder || is_inside(target(*pointer))) return;

    // The project is itself a worktree, or holds one, of a repository elsewhere.
    std::optional<Pointer> back = line_pointer(folder->joined("gitdir"));
    const Path named = back ? file : file.without_last(1);
    for (Pointer& setting : config_pointers(folder->joined("config"))) {
      if (!back && setting.value.key == "core.worktree") back = std::move(setting);
    }
    if (!back || mend_outside(*back, named)) return;
    repairs_.leftovers.push_back(
        {file.text(), "git worktree",
         "this copy shares its branch and its index with its original. Delete this file, or make a "
         "worktree of its own with git worktree add"});
  }

  // `pointer` is in a git folder, and leads to the folder of `git_file`. Returns false if that is
  // the original's worktree, which this copy must let go of.
  bool mend_with_partner(const Pointer& pointer, const Path& git_file) {
    const std::optional<Pointer> back =
        is_inside(git_file) ? std::nullopt : line_pointer(git_file, kGitFilePrefix);
    const Path& folder = pointer.base;
    if (!back || mend_outside(*back, folder)) {
      mend(pointer);
      return true;
    }
    if (pointer.value.key.empty()) {
      repairs_.foreign_worktrees.push_back(
          {folder, folder.without_last(2).joined(kSetAside).joined(folder.names().back()),
           git_file.without_last(1)});
    }
    return false;
  }

  // `back` is outside the project. Mends it if it leads to where `ours` used to be, which no
  // project can make it do. Returns false if something else is still there: the original.
  bool mend_outside(const Pointer& back, const Path& ours) {
    const Path stale = stored(back);
    const Path fresh = relocation_.followed(stale);
    if (fresh.same_as(stale) || !will_be(fresh, ours)) return true;
    if (exists(stale) && !is_same(stale, ours) && !relocation_.moves().front().is_forced)
      return false;
    if (may_reach_outside_(stale)) {
      point(back, fresh);
    } else {
      repairs_.leftovers.push_back(
          {back.file.text(), "git worktree", command_for(stale), command_for(stale)});
    }
    return true;
  }

  std::optional<Pointer> line_pointer(const Path& file, std::string_view prefix = {}) {
    std::string content = read(file).value_or("");
    const std::vector<Value> values = line_values(content, prefix);
    if (values.empty()) return std::nullopt;
    return Pointer{file, std::move(content), values.front(), file.without_last(1)};
  }

  std::vector<Pointer> config_pointers(const Path& file) {
    const std::string content = read(file).value_or("");
    std::vector<Pointer> pointers;
    for (Value& value : config_values(content)) {
      if (value.key == "core.worktree" || value.text.find_first_of("/\\") != std::string::npos)
        pointers.push_back({file, content, std::move(value), file.without_last(1)});
    }
    return pointers;
  }

  // Where the pointer led before the move.
  Path stored(const Pointer& pointer) const {
    return resolve(relocation_.before(pointer.base), pointer.value.text);
  }

  // Where it must lead after the run. A relative one that still works, or works again, is right.
  Path target(const Pointer& pointer) const {
    if (Path::parse(pointer.value.text)) return relocation_.followed(stored(pointer));
    const Path as_it_is = relocation_.after(pointer.base).joined(pointer.value.text);
    const Path meant = relocation_.followed(stored(pointer));
    return will_exist(as_it_is) || !will_exist(meant) ? as_it_is : meant;
  }

  void mend(const Pointer& pointer) { point(pointer, target(pointer)); }

  void point(const Pointer& pointer, const Path& path) {
    const Path base = relocation_.after(pointer.base);
    if (resolve(base, pointer.value.text).same_as(path)) return;
    const bool stays_relative = !Path::parse(pointer.value.text);
    replace(pointer, stays_relative ? selection::relative_to(base, path) : git_spelling(path));
  }

  // A repository can hold a link in place of any folder, and so lead to another one's files.
  bool leads_out(const Path& file) const {
    const Path& folder = relocation_.folder();
    return folder.contains(file) &&
           !selection::real_path(fs_, folder).contains(selection::real_path(fs_, file));
  }

  void replace(const Pointer& pointer, const std::string& text) {
    add_splice(pointer.file, pointer.content, pointer.value.begin,
               {pointer.value.end, pointer.value.key.empty() ? text : config_spelling(text)});
  }

  void add_splice(const Path& path, const std::string& content, std::size_t begin,
                  const Splice& splice) {
    if (leads_out(path)) {
      return repairs_.leftovers.push_back(
          {path.text(), "git file behind a link",
           "it lies outside the project. If it is this project's, write " + splice.text +
               " in it"});
    }
    SplicedFile& file = repairs_.files[path.text()];
    file.content = content;
    file.splices[begin] = splice;
  }

  bool is_inside(const Path& path) const {
    return std::ranges::any_of(relocation_.moves(),
                               [&](const Move& move) { return move.to.contains(path); });
  }

  bool exists(const Path& path) const {
    return selection::is_native(path) &&
           fs_.target_status(path.text()).type != os::FileType::missing;
  }

  bool will_exist(const Path& path) const {
    const std::optional<Path> now = relocation_.on_disk(path);
    return now && exists(*now);
  }

  // Folders are compared, as a backup tool may have given two `.git` files one identity.
  bool is_same(const Path& path, const Path& ours) const {
    const std::size_t file = selection::folder_exists(fs_, ours) ? 0 : 1;
    return selection::same_folder(fs_, path.without_last(file), ours.without_last(file));
  }

  bool will_be(const Path& path, const Path& ours) const {
    const std::optional<Path> now = relocation_.on_disk(path);
    return now && is_same(*now, ours);
  }

  os::FileSystem& fs_;
  const Relocation& relocation_;
  const std::function<bool(const Path&)>& may_reach_outside_;
  Repairs repairs_;
};

}  // namespace

Repairs find_repairs(os::FileSystem& fs, const Relocation& relocation, const ProjectFiles& project,
                     const std::function<bool(const Path&)>& may_reach_outside) {
  return Mender(fs, relocation, may_reach_outside).find(project);
}

}  // namespace paths_align::profile::git
