#include "profile/project/witnesses.h"

#include "match/ascii.h"
#include "profile/git/files.h"
#include "select/location.h"
#include "select/toolchain/survey.h"
#include "store/script/shell_paths.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

using match::Path;

bool names_folder(std::string_view text, const Path& folder) {
  const std::string& path = folder.text();
  for (auto at = text.find(path); at != std::string_view::npos; at = text.find(path, at + 1)) {
    if (!match::is_portable(match::byte_at(text, at - 1)) &&
        !match::is_portable(match::byte_at(text, at + path.size()))) {
      return true;
    }
  }
  return false;
}

class WitnessFinder {
 public:
  WitnessFinder(os::FileSystem& fs, const Path& root) : fs_(fs), root_(root) {}

  std::vector<Witness> find(const ProjectFiles& files) {
    for (const ToolFolder& folder : find_tool_folders(fs_, root_, files)) ask_toolchain(folder);
    for (const std::string& file : files.git_files) ask_git_file(file);
    for (const std::string& folder : files.git_folders) ask_worktrees(folder);
    if (!witnesses_.empty()) drop_containers_folders(files);
    return std::move(witnesses_);
  }

 private:
  std::string read(const Path& file) const {
    return os::answer_or(std::string(),
                         [&] { return git::read_small_file(fs_, file).value_or(""); });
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

  void ask_toolchain(const ToolFolder& folder) {
    for (const std::string& name : folder.witness.files) {
      const Path file = root_.joined(join(folder.path, name));
      const std::string text = read(file);
      if (folder.witness.variable.empty()) {
        for (const git::Value& value : git::line_values(text, folder.witness.line))
          add(Path::parse(value.text), folder.path, file);
        continue;
      }
      for (const std::string& value : store::script::values_given(text, folder.witness.variable)) {
        if (const auto stored = Path::parse(value)) return add(stored, folder.path, file);
      }
    }
  }

  // What was made inside a container names the container's folder, where the project still is.
  void drop_containers_folders(const ProjectFiles& files) {
    for (const selection::Toolchain& toolchain : selection::load_toolchains(fs_)) {
      if (toolchain.describes_container.empty()) continue;
      for (const ProjectFiles::File& file : files.files) {
        if (!toolchain.describes_container.verdict(file.path, false).value_or(false)) continue;
        const std::string text = read(root_.joined(file.path));
        std::erase_if(witnesses_, [&](const Witness& one) { return names_folder(text, one.root); });
      }
    }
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

ProjectFiles find_files_near_top(os::FileSystem& fs, const Path& root, const Workers& workers) {
  // Deep enough for `packages/api/.venv/pyvenv.cfg` and `.claude/worktrees/fix/.git`.
  return find_project_files(fs, root,
                            {.exclude = {"node_modules"}, .depth = 4, .workers = workers});
}

std::vector<ToolFolder> find_tool_folders(os::FileSystem& fs, const Path& root,
                                          const ProjectFiles& files) {
  selection::Survey survey(fs);
  std::vector<ToolFolder> found;
  for (const ProjectFiles::File& file : files.files) {
    if (!survey.is_telling(name_of(file.path))) continue;
    const std::string path = join(root.text(), file.path);
    const std::string folder(parent_of(file.path));
    if (!found.empty() && found.back().path == folder) continue;
    const selection::Survey::Above nearest = survey.above(path).front();
    if (nearest.path != parent_of(path)) continue;
    for (const selection::Toolchain* toolchain : nearest.folder->toolchains) {
      if (!toolchain->witness.files.empty()) found.push_back({folder, toolchain->witness});
    }
  }
  return found;
}

std::vector<Witness> find_witnesses(os::FileSystem& fs, const Path& root,
                                    const ProjectFiles& files) {
  return WitnessFinder(fs, root).find(files);
}

}  // namespace paths_align::profile
