#include "doctor/unselected.h"

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "match/ascii.h"
#include "run/reader.h"
#include "select/config.h"
#include "store/sqlite/database.h"
#include "support/files.h"
#include "support/json_file.h"
#include "support/parallel.h"
#include "support/text.h"

namespace paths_align::doctor_detail {
namespace {

// A workspace may also hold videos and logs of any size. Of those, only the start is read.
constexpr std::size_t kHeadSize = 4096;
constexpr std::size_t kMostRead = std::size_t{4} << 20;
constexpr std::size_t kFilesNamed = 10;
constexpr std::size_t kMostGlobs = 8;

enum class Mention : char { none, in_store, in_other_text };

std::string head_of(os::File& file, std::size_t most) {
  std::string head(static_cast<std::size_t>(std::min<std::uint64_t>(file.status().size, most)), 0);
  head.resize(file.read(0, head.data(), head.size()));
  return head;
}

bool is_binary(std::string_view head) {
  return head.find('\0') != std::string_view::npos && !head.starts_with("\xFF\xFE") &&
         !head.starts_with("\xFE\xFF");
}

class Inspector {
 public:
  Inspector(const run::Session& session, const match::Stage& roots, const match::Matcher& matcher)
      : session_(session),
        roots_(roots),
        matcher_(matcher),
        rewriter_({.skip_keys = session.selection.skip_keys}) {}

  Mention inspect(const std::string& key) {
    const std::string path = session_.location.absolute(key);
    require_closed_here(path);
    std::unique_ptr<os::File> file = session_.fs.open(path);
    const std::string head = head_of(*file, kHeadSize);
    if (head.starts_with(store::sqlite::kHeader)) {
      file.reset();
      return database_mentions_root(path) ? Mention::in_store : Mention::none;
    }
    if (is_binary(head)) return Mention::none;
    if (file->status().size > kMostRead) {
      const bool is_json =
          head.starts_with('{') || head.starts_with("[{") || head.starts_with("[\n");
      return in_text(head_of(*file, kMostRead),
                     is_json ? Mention::in_store : Mention::in_other_text);
    }
    const bool is_lines = reader_.read(*file, key) == run::Format::lines;
    const store::Outcome outcome =
        is_lines ? rewriter_.rewrite_lines(run::source_of(*file), matcher_, {})
                 : rewriter_.rewrite(reader_.bytes(), matcher_, nullptr);
    if (outcome.replacements != 0) return Mention::in_store;
    if (outcome.problems.empty()) return Mention::none;
    return in_text(reader_.bytes(), Mention::in_other_text);
  }

 private:
  Mention in_text(std::string_view text, Mention if_found) {
    return rewriter_.rewrite_text(text, matcher_, nullptr).replacements != 0 ? if_found
                                                                             : Mention::none;
  }

  bool database_mentions_root(const std::string& path) {
    bool found = false;
    store::sqlite::visit_paths(path, {}, rewriter_, [&](std::string_view text) {
      if (found) return;
      const std::optional<match::Path> stored = match::whole_path(text);
      found = stored && std::any_of(roots_.begin(), roots_.end(), [&](const match::Rule& root) {
                return root.from.contains(*stored);
              });
    });
    return found;
  }

  const run::Session& session_;
  const match::Stage& roots_;
  const match::Matcher& matcher_;
  run::Reader reader_;
  store::json::Rewriter rewriter_;
};

std::vector<Mention> find_mentions(const run::Session& session,
                                   const std::vector<std::string>& keys,
                                   const match::Stage& drift) {
  std::vector<Mention> mentions(keys.size());
  // A mention is whatever a move would rewrite; where to is of no account.
  const std::optional<match::Path> nowhere = match::Path::parse("/paths_align/nowhere");
  const match::Path& root = session.location.top();
  if (keys.empty() || !nowhere || root.text() == "/") return mentions;
  match::Stage roots = drift;
  roots.push_back({root, *nowhere});
  for (match::Rule& rule : roots) rule.to = *nowhere;
  const match::Matcher matcher({roots});

  std::vector<std::unique_ptr<Inspector>> inspectors(session.jobs);
  parallel_for(keys.size(), session.jobs, 32, [&](std::size_t index, unsigned worker) {
    session.check_cancelled();
    if (!session.selection.include.verdict(keys[index], false).value_or(true)) return;  // by `!`
    std::unique_ptr<Inspector>& inspector = inspectors[worker];
    if (!inspector) inspector = std::make_unique<Inspector>(session, roots, matcher);
    try {
      mentions[index] = inspector->inspect(keys[index]);
    } catch (const std::runtime_error&) {
      mentions[index] = Mention::none;  // nobody asked for this file, so it cannot be a problem
    }
  });
  return mentions;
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
  std::vector<std::string> globs = session.options.include;
  if (globs.empty()) globs = selection::read_config(session.fs, session.location.top()).include;
  for (const std::string& glob : globs_for(keys)) globs.push_back(glob);
  std::string line;
  for (const std::string& glob : globs) {
    line += line.empty() ? "\"include\": [" : ", ";
    line += Json(glob).dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  return line + "]";
}

std::string name_files(const std::vector<std::string>& keys) {
  std::string text = counted(keys.size(), "unselected file");
  text += keys.size() == 1 ? " mentions the root: " : " mention the root: ";
  for (std::size_t at = 0; at < std::min(keys.size(), kFilesNamed); ++at) {
    text += (at == 0 ? "" : ", ") + keys[at];
  }
  if (keys.size() > kFilesNamed) {
    text += " and " + counted(keys.size() - kFilesNamed, "other");
  }
  return text;
}

}  // namespace

void note_unselected(const run::Session& session, const std::vector<std::string>& keys,
                     const match::Stage& drift) {
  const std::vector<Mention> mentions = find_mentions(session, keys, drift);
  const auto keys_with = [&](Mention mention) {
    std::vector<std::string> chosen;
    for (std::size_t at = 0; at < keys.size(); ++at) {
      if (mentions[at] == mention) chosen.push_back(keys[at]);
    }
    std::sort(chosen.begin(), chosen.end());
    return chosen;
  };
  std::vector<std::string>& notes = session.report.notes;
  if (const std::vector<std::string> stores = keys_with(Mention::in_store); !stores.empty()) {
    notes.push_back(name_files(stores) +
                    ". To heal such files too, put this in .paths_align.json: " +
                    include_line(session, stores));
  }
  if (const std::vector<std::string> texts = keys_with(Mention::in_other_text); !texts.empty()) {
    notes.push_back(name_files(texts) + ". Only valid JSON and SQLite can be healed.");
  }
}

}  // namespace paths_align::doctor_detail
