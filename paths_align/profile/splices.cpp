#include "profile/splices.h"

#include <algorithm>

namespace paths_align::profile {

void require_unchanged(store::Input& input, std::string_view content) {
  if (input.bytes() == content) return;
  throw store::Error(ProblemKind::busy, "another program is changing it. Close that and run again");
}

std::string SplicedFile::result() const {
  std::string text;
  std::size_t done = 0;
  for (const auto& [begin, splice] : splices) {
    text.append(content, done, begin - done).append(splice.text);
    done = splice.end;
  }
  return text.append(content, done);
}

store::Outcome SplicedFile::plan(store::Input& input, store::Sink& sink,
                                 bool collect_changes) const {
  require_unchanged(input, content);
  const std::string_view bytes = content;
  const auto without_padding = [](std::string_view text) {
    return std::string(text.substr(0, text.find('\0')));
  };
  store::Outcome outcome{.replacements = splices.size()};
  std::size_t done = 0;
  std::uint64_t line = 1;
  for (const auto& [begin, splice] : splices) {
    const std::string_view between = bytes.substr(done, begin - done);
    const std::string_view before = bytes.substr(begin, splice.end - begin);
    sink.keep(between);
    sink.replace(before, splice.text);
    done = splice.end;
    if (!collect_changes) continue;
    line += static_cast<std::uint64_t>(std::ranges::count(between, '\n'));
    outcome.changes.push_back(
        {.line = line, .before = without_padding(before), .after = without_padding(splice.text)});
  }
  return outcome;
}

}  // namespace paths_align::profile
