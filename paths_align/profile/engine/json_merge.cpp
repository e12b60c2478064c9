#include "profile/engine/json_tree.h"

#include <algorithm>

#include "support/lists.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

const char* end_of(std::string_view part) { return part.data() + part.size(); }

bool same_value(const JsonNode& a, const JsonNode& b) {
  if (a.text.front() != b.text.front() || a.children.size() != b.children.size()) return false;
  if (a.is_list()) return std::ranges::equal(a.children, b.children, same_value);
  if (!a.is_object()) return a.value() == b.value();
  return std::ranges::all_of(a.children, [&](const JsonNode& member) {
    const JsonNode* twin = b.find(member.key);
    return twin != nullptr && same_value(member, *twin);
  });
}

// The line end and indentation before the last child.
std::string_view spacing_in(const JsonNode& node) {
  const std::string_view before(node.text.data(), node.children.back().with_key.data());
  return before.substr(before.find_last_not_of(" \t\r\n") + 1);
}

}  // namespace

std::string JsonMerge::merged(const JsonNode& kept, const JsonNode& other, const std::string& name,
                              int levels) {
  if (same_value(kept, other)) return std::string(kept.text);
  if (kept.text == "false" && has_item(false_is_unset_, name)) return std::string(other.text);
  if (levels == 0 || kept.text.front() != other.text.front() ||
      !(kept.is_object() || kept.is_list())) {
    overruled_.push_back(name);
    return std::string(kept.text);
  }
  if (kept.children.empty()) return std::string(other.text);

  std::string text;
  const char* copied = kept.text.data();
  for (const JsonNode& child : kept.children) {
    text.append(copied, child.text.data());
    copied = end_of(child.text);
    const JsonNode* twin = other.find(child.key);
    const std::string inner = name.empty() ? child.key : name + "." + child.key;
    text += twin != nullptr ? merged(child, *twin, inner, levels - 1) : std::string(child.text);
  }
  for (const JsonNode& child : other.children) {
    const auto is_same = [&](const JsonNode& own) {
      return kept.is_object() ? own.key == child.key : same_value(own, child);
    };
    if (std::ranges::none_of(kept.children, is_same))
      text.append(",").append(spacing_in(kept)).append(child.with_key);
  }
  return text.append(copied, end_of(kept.text));
}

std::string describe_overruled(std::vector<std::string> settings) {
  constexpr std::size_t kShown = 8;
  std::ranges::replace(settings, "", "value");
  if (settings.empty()) return {};
  return ", which keeps its own " +
         (settings.size() == 2 ? settings[0] + " and " + settings[1] : listed(settings, kShown));
}

std::string spliced(std::string_view text, std::string_view part, std::string_view replacement) {
  return std::string(text.data(), part.data())
      .append(replacement)
      .append(end_of(part), end_of(text));
}

std::string without_member(std::string_view text, const JsonNode& object, const JsonNode& member) {
  // What stands between two members is a comma, blanks and perhaps comments. Comments stay.
  const bool is_last = &member == &object.children.back();
  const JsonNode& first = is_last ? *(&member - 1) : member;
  const std::string_view gap(end_of(first.text), (&first + 1)->with_key.data());
  std::string comments;
  if (gap.find('/') != std::string_view::npos) {
    // A comment may hold commas too. The real one is that whose removal leaves only comments.
    for (std::size_t at = gap.find(','); at != std::string_view::npos; at = gap.find(',', at + 1)) {
      comments = spliced(gap, gap.substr(at, 1), "");
      if (parse_tree(comments + "0")) break;
    }
  }
  const std::string_view cut = is_last ? std::string_view(gap.data(), end_of(member.text))
                                       : std::string_view(member.with_key.data(), end_of(gap));
  return spliced(text, cut, comments);
}

}  // namespace paths_align::profile
