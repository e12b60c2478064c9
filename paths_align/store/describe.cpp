#include "store/describe.h"

#include <string>

#include "match/unicode.h"

namespace paths_align::store {

Change describe(std::string_view text, const match::Finding& finding) {
  constexpr std::size_t kContextCharacters = 40;
  const std::size_t begin = finding.head.begin;
  const std::size_t end = finding.end();
  std::size_t left = begin;
  std::size_t right = end;
  for (std::size_t i = 0; i < kContextCharacters; ++i) {
    left -= match::code_point_before(text, left).size;
    right += match::code_point_at(text, right).size;
  }
  std::string after;
  if (finding.replaces()) match::append_edited(after, text, begin, end, {&finding, 1});
  return {.prefix = (left > 0 ? "…" : "") + match::as_strict_utf8(text.substr(left, begin - left)),
          .before = match::as_strict_utf8(text.substr(begin, end - begin)),
          .after = match::as_strict_utf8(after),
          .suffix = match::as_strict_utf8(text.substr(end, right - end)) +
                    (right < text.size() ? "…" : ""),
          .near_miss = std::string(match::explain(finding.near_miss)),
          .rule = finding.rule};
}

std::string describe_left(std::string_view text, const match::Finding& finding,
                          std::string_view why) {
  return match::as_strict_utf8(text.substr(0, finding.head.end).substr(finding.path_begin())) +
         " stays, because " + std::string(why) + "; edit the file by hand";
}

}  // namespace paths_align::store
