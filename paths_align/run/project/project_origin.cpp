#include "run/project/project_origin.h"

#include <algorithm>

#include "drift/memory.h"
#include "os/process.h"
#include "profile/project/identity.h"
#include "profile/relocation.h"
#include "run/workspace/survey.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::run {
namespace {

using match::Path;
using profile::Witness;

std::optional<Path> nearest_repository(os::FileSystem& fs, Path folder) {
  const std::optional<Path> home = selection::home_folder();
  for (; selection::is_native(folder) && !folder.names().empty(); folder = folder.without_last(1)) {
    if (home && selection::same_folder(fs, folder, *home)) break;
    if (selection::may_exist(fs, folder.joined(".git"))) return folder;
  }
  return std::nullopt;
}

bool has_root(const std::vector<Witness>& witnesses, const Path& root) {
  return std::ranges::any_of(witnesses, [&](const Witness& one) { return one.root.same_as(root); });
}

class OriginFinder {
 public:
  explicit OriginFinder(const Session& session)
      : session_(session), fs_(session.fs), here_(session.location.top()) {}

  Origin find(const std::optional<profile::ProjectRecord>& record) {
    const std::vector<Witness> tools = profile::find_witnesses(
        fs_, here_, profile::find_files_near_top(fs_, here_, session_.workers));
    const drift::Memory memory = read_memory();
    if (record) add(record->root);
    if (memory.location) add(memory.location->root);
    for (const selection::Location& name : memory.other_names) add(name.root);
    // An earlier root that exists may have become another project, which is named on purpose.
    for (auto earlier = memory.earlier.rbegin(); earlier != memory.earlier.rend(); ++earlier) {
      const std::optional<Path>& root = earlier->root;
      if (root &&
          (origin_.roots.empty() || has_root(tools, *root) ||
           profile::occupant_of_old_place(fs_, {*root, here_}) == profile::Occupant::none)) {
        add(root);
      }
    }
    if (origin_.roots.empty() && !memory.location) take_if_agreed(ask_dialogues());
    if (origin_.roots.empty() && origin_.others.empty()) {
      take_if_agreed(tools);
    } else {
      std::ranges::for_each(tools, [this](const Witness& one) { add_other(one); });
    }
    return std::move(origin_);
  }

 private:
  drift::Memory read_memory() const {
    if (!session_.has_workspace()) return {};
    const std::string file = session_.location.absolute(join(selection::kStateName, "memory.json"));
    return drift::read_memory(read_file(fs_, file).value_or("")).value_or(drift::Memory());
  }

  std::vector<Witness> ask_dialogues() const {
    std::vector<Witness> witnesses;
    if (!session_.has_workspace()) return witnesses;
    Survey survey{selection::find_files(fs_, session_.location, session_.selection,
                                        {.workers = session_.workers,
                                         .marker_name = selection::kDialogueName,
                                         .with_also = false})};
    read_dialogues(session_, std::nullopt, survey);
    for (std::size_t i = 0; i < survey.origins.size(); ++i) {
      const std::optional<std::size_t> place = survey.origins[i].place;
      const std::optional<Path> root = place ? survey.places[*place].root : std::nullopt;
      if (!is_news(root) || has_root(witnesses, *root)) continue;
      const Path file = session_.location.path_of(survey.found.markers[i].key);
      witnesses.push_back({*root, selection::relative_to(here_, file)});
    }
    return witnesses;
  }

  bool is_news(const std::optional<Path>& root) const {
    return root && root->text() != "/" && !selection::same_folder(fs_, *root, here_) &&
           std::ranges::none_of(origin_.roots, [&](const Path& one) { return one.same_as(*root); });
  }

  void add(const std::optional<Path>& root) {
    if (is_news(root)) origin_.roots.push_back(*root);
  }

  // Git follows links in a path where other tools do not, so one place may have two spellings.
  bool is_same_place(const Path& a, const Path& b) const {
    return profile::real_move(fs_, {a, here_})
        .from.same_as(profile::real_move(fs_, {b, here_}).from);
  }

  void add_other(const Witness& witness) {
    const auto is_same = [&](const Path& root) { return is_same_place(root, witness.root); };
    if (std::ranges::any_of(origin_.roots, is_same)) return add(witness.root);
    if (!has_root(origin_.others, witness.root)) origin_.others.push_back(witness);
  }

  void take_if_agreed(const std::vector<Witness>& witnesses) {
    const auto agrees = [&](const Witness& one) {
      return is_same_place(one.root, witnesses[0].root);
    };
    if (!witnesses.empty() && std::ranges::all_of(witnesses, agrees)) add(witnesses[0].root);
    std::ranges::for_each(witnesses, [this](const Witness& one) { add_other(one); });
  }

  const Session& session_;
  os::FileSystem& fs_;
  const Path& here_;
  Origin origin_;
};

}  // namespace

Path find_project_root(os::FileSystem& fs, const Options& options) {
  try {
    return selection::find_root(fs, options.root, options.start);
  } catch (const Failure&) {
    if (!options.root.empty() || !os::environment("PATHS_ALIGN_ROOT").value_or("").empty()) throw;
  }
  const Path start = selection::typed_path(options.start.empty() ? "." : options.start);
  if (std::optional<Path> root = nearest_repository(fs, start)) return *root;
  throw Failure(ProblemKind::config,
                "no project found: no folder at or above " + start.text() +
                    " holds .paths_align.json, workspace/agents or .git. Run inside the "
                    "project, or pass --root");
}

Origin find_origin(const Session& session, const std::optional<profile::ProjectRecord>& record) {
  return OriginFinder(session).find(record);
}

std::string describe_candidates(const std::vector<Witness>& candidates, const Path& root) {
  std::string text;
  for (const Witness& one : candidates) {
    text += (text.empty() ? "" : "; ") + one.file + " says " + one.root.text() + " (" +
            profile::migrate_all_command({one.root, root}) + ")";
  }
  return text;
}

}  // namespace paths_align::run
