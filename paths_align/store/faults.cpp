#include "store/faults.h"

#include <algorithm>
#include <utility>

#include "match/ascii.h"
#include "match/path_scan.h"
#include "store/json_string.h"

namespace paths_align::store {
namespace {

using match::byte_at;
using match::NearMiss;

// Where strings begin and end is not known, so only a name that plainly goes on rules a path out.
bool spells_old_path(std::string_view text, const match::Matcher& matcher) {
  match::PathScan scan;
  scan.reset(matcher, text);
  for (match::PathScan::Item item; scan.next(item);) {
    const match::Edit& found = item.finding.head;
    const NearMiss reason = item.finding.near_miss;
    const bool is_look_alike =
        (reason == NearMiss::longer_path && match::is_portable(byte_at(text, found.begin - 1))) ||
        (reason == NearMiss::longer_name && match::is_portable(byte_at(text, found.end)));
    if (!is_look_alike) return true;
  }
  return false;
}

// What all code pages agree on: ASCII, here in lower case and with one `/` for any separators.
// Each other byte becomes 0x80.
std::string outline(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (!match::is_separator(c)) {
      out += match::is_ascii(c) ? match::to_lower(c) : '\x80';
    } else if (!out.ends_with('/')) {
      out += '/';
    }
  }
  return out;
}

// Looks for the ASCII start of each non-ASCII old path, followed by some other byte.
bool code_page_may_hide_old_path(std::string_view text, const match::Matcher& matcher) {
  const std::string haystack = outline(text);
  return std::any_of(matcher.moves().begin(), matcher.moves().end(), [&](const auto& move) {
    const std::string_view from = move.from;
    std::size_t size = match::skip_while(from, 0, match::is_ascii);
    if (size == from.size()) return false;
    // A code page has a letter and its accent as one character.
    if (match::is_combining(match::code_point_at(from, size).value)) --size;
    const std::size_t root = match::root_of(from) == match::Root::drive ? 2 : 0;
    return haystack.find(outline(from.substr(0, size).substr(std::min(root, size))) + '\x80') !=
           std::string::npos;
  });
}

}  // namespace

std::string Positions::describe(std::size_t offset) {
  for (; at_ < offset; ++at_) {
    if (text_[at_] == '\n') {
      ++line_;
      column_ = 1;
    } else if ((static_cast<unsigned char>(text_[at_]) & 0xC0) != 0x80) {
      ++column_;
    }
  }
  return "line " + std::to_string(line_) + ", column " + std::to_string(column_);
}

Fault unsupported_encoding_fault(const Encoding& encoding) {
  std::string name = encoding.unit_size == 2 ? "UTF-16" : "UTF-32";
  if (encoding.bom_size == 0) name += encoding.big_endian ? "BE" : "LE";
  return {ProblemKind::encoding, "line 1, column 1: the file is " + name +
                                     (encoding.bom_size == 0 ? " without a byte order mark" : "") +
                                     "; convert it, for example with `iconv -f " + name +
                                     " -t UTF-8`"};
}

Fault too_large_fault(const std::string& what) {
  return {ProblemKind::limit,
          what + " is larger than the limit of 1 GiB; split it, or exclude the file"};
}

bool has_room(std::vector<Fault>& faults, ProblemKind kind) {
  constexpr std::size_t kMaxListed = 1000;
  if (faults.size() == kMaxListed) {
    faults.push_back({kind, "there are more faults than the 1,000 listed here"});
  }
  return faults.size() < kMaxListed;
}

void Outcome::add(Outcome& part) {
  replacements += part.replacements;
  near_misses += part.near_misses;
  has_signed_reasoning |= part.has_signed_reasoning;
  for (const auto list : {&Outcome::problems, &Outcome::warnings}) {
    for (Fault& fault : part.*list) {
      if (has_room(this->*list, fault.kind)) (this->*list).push_back(std::move(fault));
    }
  }
  std::ranges::move(part.changes, std::back_inserter(changes));
}

bool may_hold_old_path(std::string_view text, const match::Matcher& matcher) {
  std::string current;
  if (text.find('\0') != std::string_view::npos) {
    // A shell may have appended UTF-16 to UTF-8.
    current = text;
    std::erase(current, '\0');
    text = current;
  }
  if (!matcher.filter().passes(text)) return false;
  if (find_invalid_utf8(text) < text.size() && code_page_may_hide_old_path(text, matcher)) {
    return true;
  }
  std::string decoded;
  for (std::size_t level = 0; level <= json::kMaxStringNesting; ++level) {
    if (spells_old_path(text, matcher)) return true;
    if (json::decode(text, decoded).size() == text.size()) return false;
    std::swap(current, decoded);
    text = current;
  }
  return true;
}

Fault code_page_fault(const std::string& position) {
  return {ProblemKind::encoding,
          position +
              ": the text is not UTF-8 and may be in a legacy code page; convert the "
              "file, for example with `iconv -f GBK -t UTF-8` (name its real code "
              "page), or save it as UTF-8 in an editor"};
}

}  // namespace paths_align::store
