#include "profile/project/manifests.h"

#include <algorithm>
#include <map>
#include <utility>

#include "match/ascii.h"
#include "os/process.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

using Manifest = selection::Toolchain::Manifest;

constexpr std::uint64_t kLargestManifest = 64 << 20;

// One relative path in a file.
struct Mention {
  std::string_view text;
  const Manifest* manifest = nullptr;  // null in a link
  char quote = 0;                      // of the string that it stands in
  bool is_marked = false;              // by one of Manifest::after
};

// By where each begins.
using Mentions = std::map<const char*, Mention>;

bool begins_with_dots(std::string_view text) {
  const std::size_t dots = match::skip_all(text, 0, '.');
  return dots == text.size() ? dots == 2
                             : (dots == 1 || dots == 2) && match::is_separator(text[dots]);
}

bool ends_with_mark(std::string_view text, const Manifest& manifest) {
  return std::ranges::any_of(manifest.after,
                             [&](const std::string& mark) { return text.ends_with(mark); });
}

// Where the string that begins at `at` has its closing quote, if one begins there.
std::size_t closing_quote(std::string_view line, std::size_t at) {
  if (!match::is_one_of(line[at], "\"'") || (at > 0 && match::is_alnum(line[at - 1])))
    return std::string_view::npos;
  for (std::size_t end = at + 1; end < line.size(); ++end) {
    if (line[end] == line[at]) return end;
    if (line[end] == '\\' && line[at] == '"') ++end;
  }
  return std::string_view::npos;
}

// The path with which `text` begins, if it has no quotes.
std::string_view bare_value(std::string_view text, const Manifest& manifest) {
  if (manifest.values == Manifest::Values::words)
    return text.substr(0, text.find_first_of(" \t\r"));
  if (manifest.values == Manifest::Values::lines) return text.substr(0, text.find('\r'));
  text = text.substr(0, std::min({text.find_first_of(",:[}\r"), text.find(" #"), text.find(" ;")}));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

void add_from_string(std::string_view string, char quote, const Manifest& manifest,
                     Mentions& mentions) {
  for (auto at = string.find('.'); at != std::string_view::npos; at = string.find('.', at + 1)) {
    const std::string_view text = string.substr(at);
    // In a longer string, a mark that ends with a blank is only part of a sentence or a command.
    if (begins_with_dots(text) &&
        (at == 0 || (string[at - 1] > ' ' && ends_with_mark(string.substr(0, at), manifest)))) {
      mentions.try_emplace(text.data(), Mention{text, &manifest, quote, at > 0});
      return;
    }
  }
}

void add_from_line(std::string_view line, const Manifest& manifest, Mentions& mentions) {
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (const std::size_t end = closing_quote(line, at); end != std::string_view::npos) {
      add_from_string(line.substr(at + 1, end - at - 1), line[at], manifest, mentions);
      at = end;
    } else if (line[at] == '.' && manifest.values != Manifest::Values::strings &&
               (manifest.after.empty() ? at == 0 : ends_with_mark(line.substr(0, at), manifest))) {
      const std::string_view text = bare_value(line.substr(at), manifest);
      if (!begins_with_dots(text)) continue;
      mentions.try_emplace(text.data(), Mention{text, &manifest});
      at += text.size() - 1;
    }
  }
}

// The new path as its file must spell it. Nothing if it might be read as something else there.
std::optional<std::string> spelled(const Mention& mention, const RelativePaths::Answer& answer) {
  std::string text = answer.text;
  if (mention.manifest == nullptr) {
    if (os::is_windows()) std::ranges::replace(text, '/', '\\');
    return text;
  }
  // Without the dot, Go and npm would look for a package of that name.
  if (text != "." && !begins_with_dots(text) && !match::Path::parse(text)) text.insert(0, "./");
  const auto is_new = [&](char c) {
    return std::ranges::count(text, c) > std::ranges::count(mention.text, c);
  };
  const auto is_plain = [&](char c) { return match::is_portable(c) || c == '/' || !is_new(c); };
  if (std::ranges::all_of(text, is_plain)) return text;

  const Manifest& manifest = *mention.manifest;
  const auto is_special = [&](char c) {
    if (!is_new(c)) return false;
    if (match::is_ascii(c) && c < ' ') return true;
    if (manifest.values == Manifest::Values::lines) return false;
    return match::is_one_of(c, "\"\\$%#;,:*?[]{}`") || (c == '\'' && mention.quote != '"');
  };
  const bool may_be_command = manifest.has_commands && !mention.is_marked && !answer.is_folder;
  if (may_be_command || !is_utf8(text) || std::ranges::any_of(text, is_special))
    return std::nullopt;
  const bool needs_quotes = manifest.values == Manifest::Values::words && mention.quote == 0;
  return needs_quotes ? '"' + text + '"' : text;
}

}  // namespace

Manifests::Manifests(os::FileSystem& fs, const Relocation& relocation,
                     const std::vector<selection::Toolchain>& toolchains)
    : fs_(fs), folder_(relocation.folder()), paths_(fs, relocation) {
  for (const selection::Toolchain& toolchain : toolchains) {
    for (const Manifest& manifest : toolchain.manifests) {
      manifests_.push_back(&manifest);
      any_name_.add(manifest.files);
    }
  }
}

bool Manifests::lists(std::string_view path) const {
  return any_name_.verdict(name_of(path), false).has_value() &&
         std::ranges::any_of(manifests_, [&](const Manifest* one) { return one->lists(path); });
}

bool Manifests::is_concerned(const std::string& path, bool is_link) const {
  if (!is_link && !lists(path)) return false;
  const std::string file = join(folder_.text(), path);
  try {
    if (!is_link && fs_.status(file).size > kLargestManifest) return false;
    std::string content = is_link ? fs_.read_link(file) : read_file(fs_, file).value_or("");
    store::Outcome outcome;
    rework(path, is_link, content, outcome);
    return outcome.replacements > 0 || outcome.leftover || !outcome.notes.empty();
  } catch (const os::Error& error) {
    return error.cause() != os::Cause::missing;  // the planner tries again, and reports it
  }
}

void Manifests::rework(const std::string& path, bool is_link, std::string& content,
                       store::Outcome& outcome) const {
  Mentions mentions;
  if (is_link) mentions[content.data()] = {content};
  for (const Manifest* manifest : manifests_) {
    if (is_link || manifest->values == Manifest::Values::absolute || !manifest->lists(path))
      continue;
    for (const std::string_view line : split(content, '\n'))
      add_from_line(line, *manifest, mentions);
  }

  const match::Path beside = folder_.joined(parent_of(path));
  std::string result;
  std::size_t done = 0;
  for (const auto& [first, mention] : mentions) {
    const auto begin = static_cast<std::size_t>(first - content.data());
    const std::optional<RelativePaths::Answer> answer =
        paths_.rework(is_link ? beside : beside.joined(mention.manifest->from), mention.text);
    if (!answer || begin < done) continue;
    const std::string old_text(mention.text);
    const auto line =
        static_cast<std::uint64_t>(std::count(std::as_const(content).data(), first, '\n')) + 1;
    if (answer->is_in_doubt) {
      outcome.notes.push_back(
          old_text +
          " is left, as it leads to something here. If it was written before the move, it meant " +
          answer->text + ".");
    } else if (const std::optional<std::string> text = spelled(mention, *answer)) {
      result.append(content, done, begin - done).append(*text);
      done = begin + old_text.size();
      ++outcome.replacements;
      outcome.changes.push_back({.line = is_link ? 0 : line, .before = old_text, .after = *text});
    } else if (!outcome.leftover) {
      outcome.leftover = {"relative path", "line " + std::to_string(line) + ": change " + old_text +
                                               " to " + answer->text +
                                               ", quoted as it must be there"};
    }
  }
  content = result.append(content, done);
}

}  // namespace paths_align::profile
