#include "match/quoting.h"

#include <algorithm>
#include <string>
#include <utility>

#include "match/ascii.h"
#include "match/shell.h"

namespace paths_align::match {
namespace {

// The command is read anew for each path. Few shells take a longer one.
constexpr std::size_t kMaxCommandSize = std::size_t{16} << 10;

bool is_windows_path(std::string_view path) {
  return path.starts_with('\\') || path.starts_with("//") || byte_at(path, 1) == ':';
}

bool holds_any(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != std::string_view::npos;
}

bool is_plain(char c, bool windows) {
  return is_portable(c) || !is_ascii(c) || is_one_of(c, windows ? "/\\:+@~#" : "/:+@~#%=,");
}

// One replaced path in a command, or in the script that a command gives to a shell.
class PathQuoter {
 public:
  // `limit` is where the next replacement begins.
  PathQuoter(std::string_view command, Finding& finding, std::size_t limit)
      : command_(command),
        finding_(finding),
        limit_(limit),
        stored_(command.substr(finding.head.begin, finding.head.end - finding.head.begin)),
        was_windows_(is_windows_path(stored_)),
        is_windows_(is_windows_path(finding.head.text)) {}

  Quoting run() {
    const std::string& path = finding_.head.text;
    if (std::all_of(path.begin(), path.end(), [&](char c) { return is_plain(c, is_windows_); })) {
      return Quoting::not_needed;
    }
    if (finding_.is_escaped) return keep_escapes();
    return command_.size() > kMaxCommandSize ? Quoting::unsafe : quote_within(0, '\0');
  }

 private:
  // Inside quotes the escapes are for a second shell, and the first would use some of them up.
  Quoting keep_escapes() const {
    if (!holds_any(finding_.head.text, "\"'$`")) return Quoting::not_needed;
    if (command_.size() > kMaxCommandSize) return Quoting::unsafe;
    const ShellPlace place = shell_place(command_, finding_.head.begin, false);
    return place.quote == '\0' && place.role <= ShellPlace::argument ? Quoting::not_needed
                                                                     : Quoting::unsafe;
  }

  // `outer` is the quote around the script that starts at `begin`, if this is one.
  Quoting quote_within(std::size_t begin, char outer) {
    ShellPlace place =
        shell_place(command_.substr(begin), finding_.head.begin - begin, was_windows_);
    place.quote_begin += begin;
    place.word_begin += begin;
    if (place.role == ShellPlace::unknown || is_used_unquoted(place)) return Quoting::unsafe;
    if (place.role == ShellPlace::script) return quote_in_script(place, outer);
    if (place.role == ShellPlace::code || (place.role == ShellPlace::maybe_code &&
                                           place.quote != '\0' && !is_whole_quotation(place))) {
      return survives_in_code(place) ? Quoting::not_needed : Quoting::unsafe;
    }
    if (place.quote != '\0' && survives(place.quote)) return Quoting::not_needed;
    // With a bare space in it the stored path never ran in a shell, so none reads this value.
    if (place.quote == '\0' && holds_any(stored_, " ")) return Quoting::not_needed;
    if (is_windows_) return quote_for_windows(place, outer);
    for (const char mark : {'"', '\''}) {
      if (mark != outer && survives(mark)) return enclose(place, mark);
    }
    return Quoting::unsafe;
  }

  Quoting quote_in_script(const ShellPlace& place, char outer) {
    if (outer != '\0' || place.quote == '\0' || place.quote_begin != place.word_begin ||
        !survives(place.quote)) {
      return Quoting::unsafe;
    }
    const std::size_t script = place.quote_begin + 1;
    // Escapes would have to be undone to see the script as the inner shell does.
    const std::string_view before = command_.substr(script, finding_.head.begin - script);
    if (place.quote == '"' && holds_any(before, "\\")) {
      return survives_in_code(place) ? Quoting::not_needed : Quoting::unsafe;
    }
    return quote_within(script, place.quote);
  }

  // Only double quotes around a whole argument mean the same to cmd, PowerShell and Git Bash. To
  // PowerShell a quoted program is a mere string, and which shell will run the command is not
  // known.
  Quoting quote_for_windows(const ShellPlace& place, char outer) {
    const std::size_t end = skip_while(command_.substr(0, limit_), finding_.head.end,
                                       [](char c) { return !is_one_of(c, " \t\r\n&|;,<>()\"'"); });
    const char next = byte_at(command_, end);
    const bool ends_in_separator = end > finding_.head.end ? is_separator(command_[end - 1])
                                                           : finding_.head.text.ends_with('\\');
    if (place.role == ShellPlace::program || place.quote != '\0' || outer == '"' ||
        !survives('"') || ends_in_separator || (is_quote(next) && next != outer)) {
      return Quoting::unsafe;
    }
    finding_.head.text.insert(0, 1, '"');
    add_edit({end, end, "\""});
    return Quoting::added;
  }

  // Globs, variables and escapes in the rest of the word stay outside, where they still work.
  Quoting enclose(const ShellPlace& place, char mark) {
    const std::size_t end = skip_while(command_.substr(0, limit_), finding_.head.end, [&](char c) {
      return is_plain(c, was_windows_) && c != ':' && c != ',';
    });
    std::string open(1, mark);
    Edit close{end, end, open};
    if (place.quote != '\0') {
      // Leave the other kind of quotes for the length of the path.
      if (place.quote_begin + 1 == finding_.head.begin) {
        --finding_.head.begin;
      } else {
        open.insert(0, 1, place.quote);
      }
      if (byte_at(command_, end) == place.quote) {
        ++close.end;
      } else {
        close.text += place.quote;
      }
    }
    finding_.head.text.insert(0, open);
    add_edit(std::move(close));
    return Quoting::added;
  }

  void add_edit(Edit edit) {
    const auto later = std::find_if(finding_.tail.begin(), finding_.tail.end(),
                                    [&](const Edit& other) { return other.end > edit.begin; });
    finding_.tail.insert(later, std::move(edit));
  }

  // Whether the new path means itself between such quotes.
  bool survives(char mark) const {
    const std::string_view special = mark == '\'' ? "'" : is_windows_ ? "\"$`%" : "\"$`\\";
    return !holds_any(finding_.head.text, special);
  }

  // In a language that is not known, only a path that has quotes of its own there is safe.
  bool survives_in_code(const ShellPlace& place) const {
    const std::size_t previous = finding_.head.begin - 1;
    return place.quote != '\0' && previous != place.quote_begin &&
           is_one_of(command_[previous], "\"'") && survives('"') && survives('\'');
  }

  bool is_whole_quotation(const ShellPlace& place) const {
    const std::size_t end = skip_while(command_, finding_.head.end,
                                       [this](char c) { return is_plain(c, was_windows_); });
    return place.quote_begin + 1 == finding_.head.begin && byte_at(command_, end) == place.quote;
  }

  // In `D=/old; $D/run`, quotes around the path do not reach its use.
  bool is_used_unquoted(const ShellPlace& place) const {
    const std::size_t equals =
        skip_while(command_, place.word_begin, [](char c) { return is_alnum(c) || c == '_'; });
    if (equals == place.word_begin || byte_at(command_, equals) != '=') return false;
    const std::string_view name = command_.substr(place.word_begin, equals - place.word_begin);
    std::size_t use = command_.find_first_of(" ;&\n", finding_.head.end);
    while ((use = command_.find('$', use)) != std::string_view::npos) {
      const bool in_quotes = command_[use - 1] == '"';
      use += byte_at(command_, use + 1) == '{' ? 2 : 1;
      if (!in_quotes && command_.substr(use).starts_with(name) &&
          !is_alnum(byte_at(command_, use + name.size()))) {
        return true;
      }
    }
    return false;
  }

  std::string_view command_;
  Finding& finding_;
  std::size_t limit_;
  std::string_view stored_;
  bool was_windows_;
  bool is_windows_;
};

}  // namespace

Quoting quote_paths(std::string_view command, std::span<Finding> findings) {
  Quoting result = Quoting::not_needed;
  std::size_t limit = command.size();
  for (auto finding = findings.rbegin(); finding != findings.rend(); ++finding) {
    if (!finding->replaces()) continue;
    result = std::max(result, PathQuoter(command, *finding, limit).run());
    limit = finding->head.begin;
  }
  return result;
}

}  // namespace paths_align::match
