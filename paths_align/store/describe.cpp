#include "store/faults.h"

#include "match/unicode.h"

namespace paths_align::store {

std::string first_characters(std::string_view text, std::size_t count) {
  std::size_t end = 0;
  for (; count > 0; --count) end += match::code_point_at(text, end).size;
  return match::as_strict_utf8(text.substr(0, end)) + (end < text.size() ? "…" : "");
}

std::string last_characters(std::string_view text, std::size_t count) {
  std::size_t begin = text.size();
  for (; count > 0; --count) begin -= match::code_point_before(text, begin).size;
  return (begin > 0 ? "…" : "") + match::as_strict_utf8(text.substr(begin));
}

Change describe(std::string_view text, const match::Finding& finding) {
  constexpr std::size_t kContextCharacters = 40;
  const std::size_t begin = finding.head.begin;
  const std::size_t end = finding.end();

  std::string after;
  if (finding.replaces()) match::append_edited(after, text, begin, end, {&finding, 1});
  return {.prefix = last_characters(text.substr(0, begin), kContextCharacters),
          .before = match::as_strict_utf8(text.substr(begin, end - begin)),
          .after = match::as_strict_utf8(after),
          .suffix = first_characters(text.substr(end), kContextCharacters),
          .near_miss = std::string(match::explain(finding.near_miss)),
          .rule = finding.rule};
}

std::string describe_left(std::string_view text, const match::Finding& finding,
                          std::string_view why) {
  return match::as_strict_utf8(text.substr(0, finding.head.end).substr(finding.path_begin())) +
         " stays, because " + std::string(why) + "; edit the file by hand";
}

}  // namespace paths_align::store
