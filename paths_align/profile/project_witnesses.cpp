#include "profile/project_witnesses.h"

#include <algorithm>

#include "profile/git_files.h"
#include "select/location.h"
#include "store/script/shell_paths.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

using match::Path;

class WitnessFinder {
 public:
  WitnessFinder(os::FileSystem& fs, const Path& root) : fs_(fs), root_(root) {}

  std::vector<Witness> find(const ProjectFiles& files) {
    for (const ProjectFiles::File& file : files.files) {
      if (name_of(file.path) == "pyvenv.cfg") ask_environment(parent_of(file.path));
      if (name_of(file.path) == "CMakeCache.txt") ask_cmake_cache(file.path);
    }
    for (const std::string& file : files.git_files) ask_git_file(file);
    for (const std::string& folder : files.git_folders) ask_worktrees(folder);
    return std::move(witnesses_);
  }

 private:
  std::string read(const Path& file) const {
    try {
      return git::read_small_file(fs_, file).value_or("");
    } catch (const os::Error&) {
      return {};
    }
  }

  // `stored` is where the project's `relative` once was.
  void add(const std::optional<Path>& stored, std::string_view relative, const Path& file) {
    const std::size_t count = root_.joined(relative).names().size() - root_.names().size();
    if (!stored || stored->names().size() < count) return;
    const Path root = stored->without_last(count);
    if (root.text() == "/" || !root.joined(relative).same_as(*stored) ||
        selection::same_folder(fs_, root, root_)) {
      return;
    }
    witnesses_.push_back(
        {root, root_.contains(file) ? selection::relative_to(root_, file) : file.text()});
  }

  // Both venv and uv write this script on every system, and set the variable to the full path.
  void ask_environment(std::string_view folder) {
    for (const char* script : {"bin/activate", "Scripts/activate"}) {
      const Path file = root_.joined(join(folder, script));
      for (const std::string& value : store::script::values_given(read(file), "VIRTUAL_ENV")) {
        if (const auto stored = Path::parse(value)) return add(stored, folder, file);
      }
    }
  }

  void ask_cmake_cache(const std::string& path) {
    const Path file = root_.joined(path);
    for (const git::Value& value : git::line_values(read(file), "CMAKE_CACHEFILE_DIR:INTERNAL="))
      add(Path::parse(value.text), parent_of(path), file);
  }

  std::optional<Path> pointer_in(const Path& file, std::string_view prefix) const {
    const std::vector<git::Value> values = git::line_values(read(file), prefix);
    if (values.empty()) return std::nullopt;
    return git::resolve(file.without_last(1), values.front().text);
  }

  // A worktree in the project, whose repository names it back or has come along with it.
  void ask_git_file(const std::string& path) {
    const Path file = root_.joined(path);
    const std::optional<Path> record = pointer_in(file, git::kGitFilePrefix);
    if (!record || record->names().size() < 3) return;
    const std::string own = ".git/worktrees/" + record->names().back();
    if (selection::folder_exists(fs_, root_.joined(own))) return add(record, own, file);
    add(pointer_in(record->joined("gitdir"), ""), path, record->joined("gitdir"));
  }

  // The worktrees of a repository in the project, wherever they are.
  void ask_worktrees(const std::string& folder) {
    for (const Path& record : git::subfolders(fs_, root_.joined(join(folder, "worktrees")))) {
      const std::optional<Path> file = pointer_in(record.joined("gitdir"), "");
      if (file && !root_.contains(*file))
        add(pointer_in(*file, git::kGitFilePrefix), selection::relative_to(root_, record), *file);
    }
  }

  os::FileSystem& fs_;
  const Path& root_;
  std::vector<Witness> witnesses_;
};

}  // namespace

ProjectFiles find_files_near_top(os::FileSystem& fs, const Path& root, unsigned jobs) {
  // Deep enough for `packages/api/.venv/pyvenv.cfg` and `.claude/worktrees/fix/.git`.
  return find_project_files(fs, root, {.exclude = {"node_modules"}, .depth = 4, .jobs = jobs});
}

std::vector<Witness> find_witnesses(os::FileSystem& fs, const Path& root,
                                    const ProjectFiles& files) {
  return WitnessFinder(fs, root).find(files);
}

}  // namespace paths_align::profile
