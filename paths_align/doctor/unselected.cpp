#include "doctor/leftovers.h"

#include <algorithm>
#include <map>
#include <set>

#include "drift/path_set.h"
#include "match/ascii.h"
#include "plan/fault.h"
#include "run/workspace/mentions.h"
#include "support/files.h"
#include "support/json_file.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::doctor_detail {
namespace {

// A workspace may also hold videos and logs of any size. In those, only whole values count, which
// spares reading a binary file at all.
constexpr std::uint64_t kMostSearched = std::uint64_t{4} << 20;
constexpr std::size_t kFilesNamed = 10;
constexpr std::size_t kMostGlobs = 8;

class MentionTest {
 public:
  MentionTest(os::FileSystem& fs, const match::Stage& roots) : fs_(fs), sought_(roots) {
    for (const match::Rule& rule : roots) roots_.add(rule.from);
  }

  bool passes(const std::string& path, store::Reader& reader) const {
    bool is_named = false;
    // Nobody asked for this file, so it cannot be a problem.
    plan::fault_of([&] {
      reader.open(path).list_paths([&](std::string_view text) {
        const std::optional<match::Path> stored = is_named ? std::nullopt : match::whole_path(text);
        if (stored && !roots_.holding(*stored).empty()) is_named = true;
      });
      is_named = is_named || (fs_.status(path).size <= kMostSearched &&
                              !reader.open(path).mentions(sought_).rules.empty());
    });
    return is_named;
  }

 private:
  os::FileSystem& fs_;
  store::Sought sought_;
  drift::PathSet roots_;
};

std::vector<std::string> keys_that_mention(const run::Session& session,
                                           const std::vector<std::string>& keys,
                                           const match::Stage& drift) {
  const match::Path& root = session.location.top();
  if (keys.empty() || root.text() == "/") return {};
  match::Stage roots = drift;
  roots.push_back({root, root});
  const MentionTest test(session.fs, roots);

  std::vector<std::string> found(keys.size());
  run::read_each(session, keys.size(),
                 [&](std::size_t at, unsigned /*worker*/, store::Reader& reader) {
                   if (!session.selection.include.verdict(keys[at], false).value_or(true))
                     return;  // by `!`
                   if (test.passes(session.location.absolute(keys[at]), reader))
                     found[at] = keys[at];
                 });
  std::erase(found, "");
  std::sort(found.begin(), found.end());
  return found;
}

std::string glob_for(std::string_view name, bool with_any_number) {
  std::string glob;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (with_any_number && match::is_digit(name[at])) {
      if (!match::is_digit(match::byte_at(name, at + 1))) glob += '*';
      continue;
    }
    const bool is_special = match::is_one_of(name[at], "*?[\\") || (at == 0 && name[at] == '!') ||
                            (at + 1 == name.size() && name[at] == ' ');
    if (is_special) glob += '\\';
    glob += name[at];
  }
  return glob;
}

// The files' own names, unless they are numbered or too many.
std::set<std::string> globs_for(const std::vector<std::string>& keys) {
  std::map<std::string, std::set<std::string>> by_shape;
  std::set<std::string> by_ending;
  for (const std::string& key : keys) {
    const std::string_view name = name_of(key);
    by_shape[glob_for(name, true)].insert(glob_for(name, false));
    const std::size_t dot = name.rfind('.');
    const bool has_ending = dot != std::string_view::npos;
    by_ending.insert(std::string(has_ending ? 1 : 0, '*') +
                     glob_for(name.substr(has_ending ? dot : 0), false));
  }
  if (by_shape.size() > kMostGlobs) return by_ending;
  std::set<std::string> globs;
  for (const auto& [shape, names] : by_shape) {
    if (names.size() > 2 && shape != "*") {
      globs.insert(shape);
    } else {
      globs.insert(names.begin(), names.end());
    }
  }
  return globs;
}

// `include` replaces the default, so the line repeats what is selected now.
std::string include_line(const run::Session& session, const std::vector<std::string>& keys) {
  std::vector<std::string> globs = session.config.include;
  add_all(globs, globs_for(keys));
  for (std::string& glob : globs)
    glob = Json(glob).dump(-1, ' ', false, Json::error_handler_t::replace);
  return "\"include\": [" + listed(globs) + "]";
}

}  // namespace

void note_unselected(const run::Session& session, const std::vector<std::string>& keys,
                     const match::Stage& drift) {
  const std::vector<std::string> found = keys_that_mention(session, keys, drift);
  if (found.empty()) return;
  session.report.notes.push_back(
      counted(found.size(), "unselected file") + (found.size() == 1 ? " mentions" : " mention") +
      " the root: " + listed(found, kFilesNamed) +
      ". To heal such files too, put this in .paths_align.json: " + include_line(session, found));
}

}  // namespace paths_align::doctor_detail
