#include "match/finding.h"

namespace paths_align::match {

std::string_view explain(NearMiss reason) {
  switch (reason) {
    case NearMiss::none:
      break;
    case NearMiss::longer_path:
      return "what precedes it makes it part of another path or word";
    case NearMiss::longer_name:
      return "the name goes on";
    case NearMiss::space:
      return "the name may go on after the space";
    case NearMiss::copy_suffix:
      return "it names a copy of the folder";
    case NearMiss::closing_tag:
      return "it is a closing tag";
    case NearMiss::no_separator:
      return "a bare drive needs a separator after it";
    case NearMiss::unknown_next_name:
      return "the old root is short, and the next name is not in the current root";
    case NearMiss::matches_again:
      return "a second run would change the result again";
    case NearMiss::punctuation:
      return "the name may go on after the punctuation";
    case NearMiss::sibling:
      return "it names a neighbour of the old folder that is on the disk";
    case NearMiss::counted:
      return "its length is written in front of it, and would no longer be right";
    case NearMiss::other_system:
      return "it names another machine, or a system that the new path is not on";
  }
  return {};
}

void append_edited(std::string& out, std::string_view text, std::size_t begin, std::size_t end,
                   std::span<const Finding> findings) {
  const auto apply = [&](const Edit& edit) {
    out.append(text.substr(begin, edit.begin - begin)).append(edit.text);
    begin = edit.end;
  };
  for (const Finding& finding : findings) {
    if (finding.replaces()) for_each_edit(finding, apply);
  }
  out.append(text.substr(begin, end - begin));
}

}  // namespace paths_align::match
