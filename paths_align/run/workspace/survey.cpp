#include "run/workspace/survey.h"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include "drift/drift.h"
#include "drift/path_set.h"
#include "store/stores.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/lists.h"

namespace paths_align::run {
namespace {

using selection::Location;

// One thread's way to a dialogue's `path`: at the top, or else in a top-level "dialogue" object.
class DialogueReader {
 public:
  explicit DialogueReader(os::FileSystem& fs) : input_(fs) {}

  std::optional<match::Path> read(const std::string& file, selection::Marker& dialogue,
                                  std::optional<store::Fault>& fault) {
    input_.open_file(file);
    dialogue.status = input_.status();
    std::string path;
    std::size_t count = 0;
    const store::PathVisitor keep_last = [&](std::string_view text) {
      path = text;
      ++count;
    };
    fault = either_.of(input_).list_paths(input_, keep_last);
    if (!fault && count > 1) fault = top_level_.of(input_).list_paths(input_, keep_last);
    input_.close();
    return fault ? std::nullopt : match::whole_path(path);
  }

  // A policy takes a field with all below it, so what read() found may be part of a list or object.
  bool path_has_parts(const std::string& file) {
    bool has_parts = false;
    input_.open_file(file);
    parts_.of(input_).list_paths(input_, [&](std::string_view) { has_parts = true; });
    input_.close();
    return has_parts;
  }

 private:
  static store::Policy taking(std::vector<store::Field> fields) {
    return {.take = {store::Scope{std::move(fields)}}};
  }

  store::Input input_;
  store::Stores either_{taking({store::Field{"path"}, store::Field{"dialogue", "path"}})};
  store::Stores parts_{taking({store::Field{"path", "*"}, store::Field{"dialogue", "path", "*"}})};
  store::Stores top_level_{taking({store::Field{"path"}})};
};

// For a workspace outside the root, the stored root is a guess from the folder's name. What is
// known goes before that guess.
void correct_guess(const Session& session, const std::optional<Location>& previous,
                   Location& stored) {
  if (session.location.top().contains(session.location.workspace)) return;
  if (selection::same_folder(session.fs, stored.workspace, session.location.workspace)) {
    stored.root.reset();
  } else if (previous && previous->workspace.same_as(stored.workspace)) {
    stored.root = previous->root;
  }
}

std::vector<std::size_t> dialogues_to_read(const selection::Found& found, std::size_t at_most) {
  std::vector<std::size_t> chosen;
  const std::size_t stride = found.markers.size() / at_most + 1;
  for (std::size_t i = 0; i < found.markers.size(); i += stride) {
    if (!found.markers[i].unchanged) chosen.push_back(i);
  }
  return chosen;
}

}  // namespace

std::optional<Location> Survey::most_stored(const Session& session) const {
  std::vector<std::size_t> counts(places.size());
  for (const DialogueOrigin& origin : origins) {
    if (origin.place) ++counts[*origin.place];
  }
  // Windows paths that differ only in letter case are one place.
  std::map<std::u32string, std::pair<std::size_t, const Location*>> votes;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const bool is_here = drift::drift_rules(session.fs, places[i], session.location).empty();
    auto& [count, place] = votes[is_here ? U"" : drift::path_key(places[i].workspace)];
    count += counts[i];
    if (!is_here && place == nullptr) place = &places[i];
  }
  std::size_t most = 0;
  const Location* winner = nullptr;
  for (const auto& [key, vote] : votes) {
    if (vote.first >= most) winner = vote.first > most ? vote.second : nullptr;
    most = std::max(most, vote.first);
  }
  return winner != nullptr ? std::optional(*winner) : std::nullopt;
}

bool Survey::is_complete() const {
  return found.unreadable.empty() && std::ranges::none_of(origins, &DialogueOrigin::unclear);
}

void read_dialogues(const Session& session, const std::optional<Location>& previous, Survey& survey,
                    std::size_t at_most) {
  survey.origins.assign(survey.found.markers.size(), {});
  const std::vector<std::size_t> chosen = dialogues_to_read(survey.found, at_most);
  std::vector<std::optional<Location>> stored(chosen.size());
  std::vector<std::unique_ptr<DialogueReader>> readers(session.workers.jobs);
  std::mutex mutex;
  const auto note = [&](std::vector<Report::Problem>& list, Report::Problem problem) {
    const std::scoped_lock lock(mutex);
    list.push_back(std::move(problem));
  };
  session.workers.for_each(chosen.size(), 8, [&](std::size_t index, unsigned worker) {
    selection::Marker& dialogue = survey.found.markers[chosen[index]];
    DialogueOrigin& origin = survey.origins[chosen[index]];
    const std::string file = session.location.absolute(dialogue.key);
    try {
      if (!session.options.drift) {
        dialogue.status = session.fs.status(file);
        return;
      }
      if (!readers[worker]) readers[worker] = std::make_unique<DialogueReader>(session.fs);
      const std::optional<match::Path> path = readers[worker]->read(file, dialogue, origin.fault);
      if (path)
        stored[index] = drift::stored_location(*path, parent_of(dialogue.key), session.location);
      origin.unclear = origin.fault.has_value();
      if (!path || stored[index] || readers[worker]->path_has_parts(file)) return;
      origin.unclear = true;
      note(survey.unverified,
           {file, kind_name(ProblemKind::drift),
            "its \"path\", " + path->text() +
                ", does not end in the folder that it is in, so it tells nothing of a move. If the "
                "folder was renamed, run paths_migrate OLD NEW"});
    } catch (const store::Error& error) {
      origin = {.fault = error.fault(), .unclear = true};
    } catch (const os::Error& error) {
      origin.unclear = true;
      if (error.cause() != os::Cause::missing) note(survey.problems, problem_from(error, file));
    }
  });

  survey.places.clear();
  std::map<std::string, std::size_t> place_of;
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    const std::optional<Location>& location = stored[index];
    if (!location) continue;
    const auto [place, is_new] =
        place_of.try_emplace(location->workspace.text(), survey.places.size());
    if (is_new) correct_guess(session, previous, survey.places.emplace_back(*location));
    survey.origins[chosen[index]].place = place->second;
  }
}

Survey take_survey(const Session& session, selection::FindOptions options,
                   const std::optional<Location>& previous) {
  options.marker_name = selection::kDialogueName;
  Survey survey{session.find_files(options)};
  read_dialogues(session, previous, survey);
  add_all(session.report.problems, survey.problems);
  for (const Report::Problem& problem : survey.unverified) session.add_unverified(problem);
  return survey;
}

}  // namespace paths_align::run
