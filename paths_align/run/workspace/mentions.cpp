#include "run/workspace/mentions.h"

#include "plan/leftover.h"

namespace paths_align::run {

void read_each(const Session& session, std::size_t count, const store::ReadTask& task,
               bool is_shown) {
  const store::Policy policy{.skip_keys = session.selection.skip_keys,
                             .blobs = session.selection.blobs};
  store::read_each(session.fs, policy, session.workers, count, task, is_shown);
}

std::vector<Mentions> find_mentions(const Session& session,
                                    std::span<const selection::FoundFile> files, match::Stage rules,
                                    std::span<const match::Path> settled) {
  std::vector<Mentions> all(files.size());
  if (files.empty() || rules.empty()) return all;
  const store::Sought sought(std::move(rules), settled);
  read_each(session, files.size(), [&](std::size_t at, unsigned /*worker*/, store::Reader& reader) {
    try {
      reader.open(session.location.absolute(files[at].key), files[at].is_link);
      Mentions found = reader.mentions(sought);
      if (found.may_hold_any() && plan::kept_as(*session.selection.survey, reader.input()).empty())
        all[at] = std::move(found);
    } catch (const os::Error& error) {
      all[at].is_unclear = error.cause() != os::Cause::missing;
    } catch (const store::Error&) {
      all[at].is_unclear = true;
    }
  });
  return all;
}

}  // namespace paths_align::run
