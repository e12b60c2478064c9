#include "drift/known_files.h"

#include "support/files.h"
#include "support/text.h"

namespace paths_align::drift {
namespace {

constexpr std::string_view kLoose = "loose";
constexpr std::string_view kOuter = "outer";  // a dialogue that has another inside it
constexpr std::string_view kPlain = "plain";

std::string heading(std::string_view body, Hash rules) {
  return "paths_align dialogues 2 " + std::to_string(rules) + " " + std::to_string(hash_of(body));
}

std::string line_for(const selection::Marker& file, std::string_view kind) {
  return std::to_string(file.status.id) + ' ' + std::to_string(file.status.size) + ' ' +
         std::to_string(file.status.changed) + ' ' + std::string(kind) + ' ' +
         escape_bytes(file.key) + '\n';
}

}  // namespace

std::string write_known(std::span<const selection::Marker> dialogues,
                        std::span<const selection::Marker> loose, Hash rules) {
  std::string body;
  for (const selection::Marker& file : dialogues)
    body += line_for(file, file.has_inner ? kOuter : kPlain);
  for (const selection::Marker& file : loose) body += line_for(file, kLoose);
  return heading(body, rules) + '\n' + body;
}

std::optional<KnownFiles> read_known(std::string_view text, Hash rules) {
  const std::string_view first_line = take_until(text, '\n');
  if (first_line != heading(text, rules)) return std::nullopt;
  KnownFiles known;
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    selection::Marker file;
    file.status.id = to_number<std::uint64_t>(take_until(line, ' ')).value_or(0);
    file.status.size = to_number<std::uint64_t>(take_until(line, ' ')).value_or(0);
    file.status.changed = to_number<std::int64_t>(take_until(line, ' ')).value_or(0);
    const std::string_view kind = take_until(line, ' ');
    file.has_inner = kind == kOuter;
    file.key = unescape_bytes(line);
    std::string name(kind == kLoose ? file.key : parent_of(file.key));
    (kind == kLoose ? known.loose : known.dialogues).emplace(std::move(name), std::move(file));
  }
  return known;
}

}  // namespace paths_align::drift
