#include "drift/known_dialogues.h"

#include "support/files.h"
#include "support/text.h"

namespace paths_align::drift {
namespace {

std::string heading(std::string_view body, Hash circumstances) {
  return "paths_align dialogues 1 " + std::to_string(circumstances) + " " +
         std::to_string(hash_of(body));
}

}  // namespace

std::string write_known(const std::vector<selection::Marker>& dialogues, Hash circumstances) {
  std::string body;
  for (const selection::Marker& dialogue : dialogues) {
    body += std::to_string(dialogue.status.id) + ' ' + std::to_string(dialogue.status.size) + ' ' +
            std::to_string(dialogue.status.changed) + (dialogue.has_inner ? " 1 " : " 0 ") +
            escape_bytes(dialogue.key) + '\n';
  }
  return heading(body, circumstances) + '\n' + body;
}

std::optional<selection::KnownMarkers> read_known(std::string_view text, Hash circumstances) {
  const std::string_view first_line = take_until(text, '\n');
  if (first_line != heading(text, circumstances)) return std::nullopt;
  selection::KnownMarkers known;
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    selection::Marker dialogue;
    dialogue.status.id = to_number<std::uint64_t>(take_until(line, ' ')).value_or(0);
    dialogue.status.size = to_number<std::uint64_t>(take_until(line, ' ')).value_or(0);
    dialogue.status.changed = to_number<std::int64_t>(take_until(line, ' ')).value_or(0);
    dialogue.has_inner = take_until(line, ' ') == "1";
    dialogue.key = unescape_bytes(line);
    std::string folder(parent_of(dialogue.key));
    known.emplace(std::move(folder), std::move(dialogue));
  }
  return known;
}

}  // namespace paths_align::drift
