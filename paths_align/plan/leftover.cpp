#include "plan/leftover.h"

#include <algorithm>

#include "match/ascii.h"
#include "store/faults.h"
#include "store/pieces.h"
#include "support/files.h"
#include "support/lists.h"

namespace paths_align::plan {
namespace {

using selection::Survey;
using selection::Toolchain;

bool is_parse_fault(const store::Fault& fault) {
  return (fault.kind >= ProblemKind::invalid_json && fault.kind <= ProblemKind::invalid_zstd) ||
         fault.kind == ProblemKind::limit || fault.kind == ProblemKind::encoding;
}

bool is_plain(const match::Matcher::NeutralRule& move) {
  return std::ranges::all_of(move.to, [&](char c) {
    return match::is_portable(c) || c == '/' || move.from.find(c) != std::string::npos;
  });
}

// As a key of JSON, at any depth of quoting, or of YAML or TOML.
bool has_key(std::string_view text, std::string_view key) {
  for (auto at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    const std::size_t next = text.find_first_not_of("\\\"' ", at + key.size());
    if (match::is_one_of(match::byte_at(text, next), ":=")) return true;
  }
  return false;
}

store::Leftover remedy_of(const Toolchain& toolchain, std::string folder, const Site& site) {
  if (is_at_or_below(folder, site.top)) folder.replace(0, site.top.size(), site.top_after);
  const std::string command = toolchain.command(folder, site.move.from, site.move.to);
  return {.kind = toolchain.kind,
          .remedy = command.empty() && toolchain.remedy ? toolchain.remedy->advice : command,
          .command = command};
}

}  // namespace

bool leaves_old_path(const store::Fault& fault) {
  return fault.kind != ProblemKind::busy && fault.kind != ProblemKind::io;
}

bool may_read_as_text(store::Input& input, const store::Outcome& outcome,
                      const store::Policy& policy, const match::Matcher& rules) {
  const auto is_damaged_line = [](const store::Fault& one) {
    return one.kind == ProblemKind::invalid_json;
  };
  if ((std::ranges::none_of(outcome.problems, is_parse_fault) &&
       std::ranges::none_of(outcome.warnings, is_damaged_line)) ||
      input.file() == nullptr || !std::ranges::all_of(rules.moves(), is_plain)) {
    return false;
  }
  std::vector<std::string> keys = policy.skip_keys;
  for (const store::Signature& signature : policy.signatures)
    keys.push_back(signature.beside.empty() ? signature.key : signature.beside);
  return !store::any_piece(input, [&](std::string_view piece, bool /*is_first*/, bool /*is_last*/) {
    return std::ranges::any_of(keys, [&](const std::string& key) { return has_key(piece, key); });
  });
}

void drop_faults_unless_it_holds_old_path(store::Input& input, const match::Matcher& rules,
                                          store::Outcome& outcome) {
  // Every other fault is found only in a file that holds one.
  const auto is_blind = [](const store::Fault& fault) {
    return fault.kind == ProblemKind::limit || fault.kind == ProblemKind::database;
  };
  if (outcome.replacements > 0 || std::ranges::none_of(outcome.problems, is_blind)) return;
  const bool is_database = input.file() == nullptr;
  const auto holds_one = [&](std::string_view piece, bool /*is_first*/, bool /*is_last*/) {
    // Nothing stands between the values of a row.
    const auto is_spelled = [&](const auto& move) { return contains(piece, move.from); };
    return (is_database && std::ranges::any_of(rules.moves(), is_spelled)) ||
           store::may_hold_old_path(piece, rules);
  };
  const std::string path = input.path();
  for (const std::string& part : {path + "-wal", path}) {
    if (!input.file_system().is_file(part)) continue;
    input.open_file(part);
    if (store::any_piece(input, holds_one)) return;
  }
  std::erase_if(outcome.problems, is_blind);
}

void find_remedy(Survey& survey, const std::string& path, const Site& site,
                 store::Outcome& outcome) {
  const auto is_unwritable = [](const store::Fault& fault) {
    return fault.kind == ProblemKind::unsafe_command || fault.kind == ProblemKind::unwritable;
  };
  const bool is_binary = outcome.leftover && outcome.leftover->is_binary;
  if (!is_binary && std::ranges::none_of(outcome.problems, is_unwritable)) return;
  const auto leave = [&](store::Leftover leftover) {
    std::erase_if(outcome.problems, is_unwritable);
    outcome.leftover = std::move(leftover);
  };

  const Toolchain* maker = nullptr;
  std::string folder;
  for (const Survey::Above& above : survey.above(path)) {
    for (const Toolchain* toolchain : above.folder->toolchains) {
      if (toolchain->cache.covers(above.below, false))
        return leave({toolchain->kind, "none is needed: it is made again when it is used", true});
      if (!toolchain->remedy || !toolchain->locks.empty()) continue;
      const bool is_its_binary =
          is_binary && toolchain->has_folder() &&
          toolchain->binaries.verdict(name_of(path), false).value_or(toolchain->binaries.empty());
      if (is_its_binary || toolchain->generated.covers(above.below, false)) {
        // Environments and builds may lie inside each other, and the nearest one made the file.
        // But a command for files of this name, wherever they lie, knows better.
        if (maker == nullptr || (!toolchain->has_folder() && !toolchain->remedy->run.empty())) {
          maker = toolchain;
          folder = above.path.empty() ? site.top : above.path;
        }
      }
      if (toolchain->has_folder()) break;  // a folder has one remedy
    }
  }
  if (maker != nullptr) leave(remedy_of(*maker, folder, site));
}

void name_outdated_lock(Survey& survey, const std::string& path, const Site& site,
                        store::Outcome& outcome) {
  if (outcome.replacements == 0 || outcome.leftover) return;
  for (const Survey::Above& above : survey.above(path)) {
    for (const Toolchain* toolchain : above.folder->toolchains) {
      if (!toolchain->locks.verdict(above.below, false).value_or(false)) continue;
      outcome.leftover = remedy_of(*toolchain, std::string(above.path), site);
      return;
    }
  }
}

}  // namespace paths_align::plan
