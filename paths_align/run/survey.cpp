#include "run/survey.h"

#include <algorithm>
#include <mutex>

#include "drift/drift.h"
#include "run/reader.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"

namespace paths_align::run {
namespace {

using selection::Location;

struct Tools {
  Reader reader;
  store::json::Rewriter rewriter{{}};
};

store::json::DialoguePath read_path(const Session& session, selection::Marker& dialogue,
                                    Tools& tools) {
  const auto file = session.fs.open(session.location.absolute(dialogue.key));
  dialogue.status = file->status();
  const Format format = tools.reader.read(*file, dialogue.key);
  if (format == Format::too_large) return {.fault = size_fault()};
  return tools.rewriter.dialogue_path(tools.reader.bytes());
}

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

}  // namespace

std::optional<Location> Survey::agreed() const {
  std::optional<Location> location;
  for (const Testimony& testimony : testimonies) {
    if (!testimony.stored) continue;
    if (location && !location->same_as(*testimony.stored)) return std::nullopt;
    if (!location) location = testimony.stored;
  }
  return location;
}

bool Survey::has_evidence() const {
  return std::ranges::any_of(testimonies, [](const Testimony& t) { return t.stored.has_value(); });
}

bool Survey::is_complete() const {
  return found.unreadable.empty() && std::ranges::none_of(testimonies, &Testimony::unclear);
}

Survey take_survey(const Session& session, selection::FindOptions options,
                   const std::optional<Location>& previous) {
  options.marker_name = selection::kDialogueName;
  Survey survey{session.find_files(options)};
  survey.testimonies.resize(survey.found.markers.size());
  std::vector<std::size_t> changed;
  for (std::size_t i = 0; i < survey.found.markers.size(); ++i) {
    if (!survey.found.markers[i].unchanged) changed.push_back(i);
  }

  std::vector<std::unique_ptr<Tools>> tools(session.jobs);
  std::mutex mutex;
  parallel_for(changed.size(), session.jobs, 8, [&](std::size_t index, unsigned worker) {
    session.check_cancelled();
    selection::Marker& dialogue = survey.found.markers[changed[index]];
    Testimony& testimony = survey.testimonies[changed[index]];
    try {
      if (!session.options.drift) {
        dialogue.status = session.fs.status(session.location.absolute(dialogue.key));
        return;
      }
      if (!tools[worker]) tools[worker] = std::make_unique<Tools>();
      store::json::DialoguePath read = read_path(session, dialogue, *tools[worker]);
      testimony.fault = std::move(read.fault);
      testimony.unclear = testimony.fault.has_value();
      const std::optional<match::Path> path = match::whole_path(read.path.value_or(""));
      if (!path) return;
      testimony.stored = drift::stored_location(*path, parent_of(dialogue.key), session.location);
      if (testimony.stored) return correct_guess(session, previous, *testimony.stored);

      testimony.unclear = true;
      const std::scoped_lock lock(mutex);
      session.add_unverified(
          {dialogue.key, "drift",
           "its \"path\", " + path->text() +
               ", does not end in the folder that it is in, so it tells nothing "
               "of a move. If the folder was renamed, run paths_migrate OLD NEW"});
    } catch (const os::Error& error) {
      testimony.unclear = true;
      const std::scoped_lock lock(mutex);
      if (error.cause() != os::Cause::missing)
        session.report.problems.push_back(problem_from(error, dialogue.key));
    }
  });
  return survey;
}

}  // namespace paths_align::run
