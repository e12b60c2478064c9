#include "run/sources/sources.h"

#include "plan/replaceable.h"
#include "profile/relocation.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using match::Path;
using os::FileType;

constexpr const char* kByHand = "Move the folder by hand, and run again without --move";

// On a disk that ignores letter case, a folder also answers to the name that it is to get.
bool is_taken(os::FileSystem& fs, const Path& name, const Path& folder) {
  const FileType type = fs.status(name.text()).type;
  return type != FileType::missing &&
         !(type == FileType::directory && selection::same_folder(fs, name, folder) &&
           selection::same_folder(fs, name.without_last(1), folder.without_last(1)) &&
           name.names().back() != folder.names().back());
}

// Windows renames no folder in which a process works, or from which a program runs.
void require_unused(os::FileSystem& fs, const Path& folder) {
  if (!fs.system().holds_used_folders) return;
  const Path real = selection::real_path(fs, folder);
  const auto is_inside = [&](const std::string& text) {
    const std::optional<Path> path = Path::parse(text);
    return path && (folder.contains(*path) || real.contains(*path));
  };
  std::vector<std::string> users;
  for (const os::Process& process : fs.processes(0)) {
    const std::string name =
        std::string(name_of(process.program)) + " (process " + std::to_string(process.id) + ")";
    if (is_inside(process.program)) {
      users.push_back(name + " runs from there" +
                      (process.is_this_one ? ", so use a copy that is installed elsewhere" : ""));
    } else if (!process.is_this_one && is_inside(process.folder)) {
      users.push_back(name + " works there");
    }
  }
  if (users.empty() && !fs.is_held(folder.text())) return;
  throw Failure(ProblemKind::busy,
                "Windows cannot rename " + folder.text() + " while it is in use: " +
                    (users.empty() ? "another program has it open" : listed(users)) +
                    ". Close such programs, in a shell run " +
                    command_line({"cd", folder.without_last(1).text()}, true) + ", and run again");
}

}  // namespace

void require_renamable(os::FileSystem& fs, const profile::Move& move,
                       const std::string& state_folder) {
  const Path& from = move.from;
  const Path& to = move.to;
  const auto refuse = [](const std::string& message) {
    throw Failure(ProblemKind::usage, message);
  };
  if (!selection::is_native(from) || !selection::is_native(to) || from.names().empty() ||
      to.names().empty()) {
    refuse("--move needs two folders of this system. " + std::string(kByHand));
  }
  const FileType source = fs.status(from.text()).type;
  if (source == FileType::missing) {
    refuse(from.text() +
           " does not exist, or its disk is not connected. If it has been moved already, run again "
           "without --move");
  }
  if (source != FileType::directory)
    refuse(from.text() + " is a link or a file, not a folder. " + kByHand);
  if (is_taken(fs, to, from)) {
    refuse(to.text() +
           " exists already, and --move overwrites nothing. Choose another name or, if "
           "that is the project, run again without --move");
  }
  const profile::Move real = profile::real_move(fs, move);
  if (real.from.contains(real.to))
    refuse("a folder cannot be renamed into itself. " + std::string(kByHand));

  const Path state = selection::typed_path(state_folder);
  if (real.from.contains(profile::real_move(fs, {from, state}).to) || from.contains(state)) {
    refuse("this run would be kept for undo in " + state_folder + ", which is inside " +
           from.text() + ". " + kByHand);
  }
  const os::Status target = fs.target_status(nearest_folder(fs, to.without_last(1).text()));
  if (!plan::is_same_mount(fs.status(from.text()), target)) {
    throw Failure(ProblemKind::io,
                  to.text() + " is on another disk than " + from.text() + ". " + kByHand);
  }
  require_unused(fs, from);
}

void plan_rename(Run& run, const profile::Move& move) {
  if (!move.is_pending) return;
  plan::Planner& planner = run.planner();
  const auto reference_to = [&](const Path& path) {
    const Path above =
        selection::typed_path(nearest_folder(planner.fs(), path.without_last(1).text()));
    return plan::FileRef{run.places().add(std::string(plan::kParentPlace), above.text()),
                         selection::relative_to(above, path)};
  };
  planner.move(run.group(), reference_to(move.from), reference_to(move.to));
  for (const plan::Moves::Obstacle& obstacle : planner.plan_moves().obstacles)
    run.refuse(obstacle.fault.about(run.places().absolute(obstacle.file)));
}

void require_way_back(os::FileSystem& fs, const profile::Move& move) {
  if (!is_taken(fs, move.from, move.to)) return require_unused(fs, move.to);
  throw Failure(ProblemKind::io, move.to.text() + " cannot get its old name back, as " +
                                     move.from.text() +
                                     " exists again. Move that away and undo again");
}

}  // namespace paths_align::run
