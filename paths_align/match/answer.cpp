#include "match/spelling.h"

#include <algorithm>
#include <array>

#include "match/ascii.h"

namespace paths_align::match {
namespace {

using Form = Spelling::Form;

// What follows `file:`. The slashes before a drive include the one that starts a POSIX path.
std::string file_uri_lead(Root root, const Spelling& stored) {
  std::string lead(stored.lead);
  if (root == stored.root) return lead;
  if (root == Root::share) return "//";
  const bool keeps_host = stored.root != Root::share;
  if (root == Root::drive) return keeps_host && lead != "///" ? lead + '/' : "///";
  return keeps_host && lead != "//" ? lead.substr(0, lead.size() - 1) : "//";
}

std::string plain_lead(Root root, const Spelling& stored) {
  if (root == Root::posix) return {};
  std::string lead(stored.marker);
  if (root == Root::drive) return lead;
  if (stored.root == Root::share) return lead.append(stored.lead);
  return lead.append(stored.marker.empty() ? stored.separator : "UNC").append(stored.separator);
}

std::string lead_of(Root root, const Spelling& stored) {
  if (stored.form == Form::plain) return plain_lead(root, stored);
  if (stored.form == Form::file_uri) return file_uri_lead(root, stored);
  if (root == stored.root) return std::string(stored.lead);
  return root == Root::posix ? "" : root == Root::drive ? "/" : "//";
}

// The number of backslashes in the first shell escape of `text`; 0 if it has none.
std::size_t first_shell_escape(std::string_view text) {
  const std::size_t at = text.find('\\');
  return at == std::string_view::npos ? 0 : shell_escape_at(text, at);
}

// The same for an escaped space between two words of a name in the rest of the path.
std::size_t escaped_space_after(std::string_view text, std::size_t at) {
  constexpr std::size_t kReach = 4096;
  at = skip_while(text.substr(0, at + kReach), at,
                  [](char c) { return is_portable(c) || c == '/' || !is_ascii(c); });
  const std::size_t size = shell_escape_at(text, at);
  const char next = byte_at(text, at + size + 1);
  return byte_at(text, at + size) == ' ' && (is_alnum(next) || !is_ascii(next) || next == '\\')
             ? size
             : 0;
}

// A link is answered with as few escapes as will keep it whole, unless it had more.
Escapes escapes_of_link(std::string_view matched, bool in_link) {
  bool has_escape = false;
  for (std::size_t at = 0; at < matched.size(); ++at) {
    const int byte = percent_escape_at(matched, at);
    if (byte >= 0x80) return Escapes::uri;
    has_escape = has_escape || byte >= 0;
  }
  const bool has_space = matched.find(' ') != std::string_view::npos;
  return has_escape || (in_link && !has_space) ? Escapes::link : Escapes::none;
}

// Claude Code's `Read(~/a)` and `Read(//a)`. With one slash the path would be relative to the
// settings file, and the rule would silently cease to apply.
bool is_in_permission_rule(std::string_view text, const Spelling& stored) {
  if (byte_at(text, stored.start - 1) != '(') return false;
  constexpr auto kTools =
      std::to_array<std::string_view>({"Read(", "Edit(", "Write(", "Glob(", "Grep(", "Cd("});
  const std::string_view before = text.substr(0, stored.start);
  return (stored.home.empty() ? stored.begin == stored.start + 1 : text[stored.start] == '~') &&
         std::ranges::any_of(kTools, [&](std::string_view tool) { return before.ends_with(tool); });
}

// Such a rule is a pattern as in .gitignore, and has drive D as `/d`.
Answer answer_in_permission_rule(std::string_view neutral, bool needs_second_slash) {
  Answer result{needs_second_slash ? "/" : "", Escapes::glob};
  if (neutral.size() >= 2 && neutral[1] == ':' && is_letter(neutral[0])) {
    result.text += {'/', to_lower(neutral[0])};
    neutral.remove_prefix(2);
  }
  for (const char c : neutral) append_escaped(result.text, c, Escapes::glob, 1);
  return result;
}

}  // namespace

Answer answer(std::string_view text, std::size_t end, const Spelling& stored,
              std::string_view neutral, bool keeps_home) {
  const Root root = keeps_home ? stored.root : root_of(neutral);
  if (root != Root::share && is_in_permission_rule(text, stored)) {
    return answer_in_permission_rule(neutral, !stored.home.empty() && !keeps_home);
  }
  const std::string_view matched = text.substr(stored.begin, end - stored.begin);
  Answer result{{}, stored.escapes, stored.is_windows() == (root == Root::posix)};
  Spelling spelling = stored;
  std::size_t backslashes = 0;
  if (stored.escapes == Escapes::link) result.escapes = escapes_of_link(matched, stored.in_link);
  if (stored.escapes == Escapes::shell) {
    backslashes = first_shell_escape(text.substr(stored.names, end - stored.names));
    if (backslashes == 0 && result.converts_tail) backslashes = escaped_space_after(text, end);
    if (backslashes == 0) {
      result.escapes = Escapes::none;
    } else {
      // A shell that takes backslashes for escapes needs slashes in a Windows path too.
      spelling.separator = "/";
      result.converts_tail = false;
    }
  }
  if (stored.form != Form::plain && !stored.is_windows()) result.converts_tail = false;

  std::string& out = result.text = keeps_home ? "" : lead_of(root, spelling);
  out.reserve(out.size() + neutral.size());
  if (root == Root::drive && !keeps_home) {
    out += stored.root == Root::drive ? in_case_of(stored.drive[0], neutral[0]) : neutral[0];
    out += stored.colon;
    neutral.remove_prefix(2);
  } else if (root == Root::share) {
    neutral.remove_prefix(1);
  }
  // A bare root needs a separator of its own, unless one follows.
  if (neutral.empty() && separator_size(text, end, stored) == 0) neutral = "/";
  const std::string_view separator = root == Root::posix ? spelling.slash : spelling.separator;
  if (separator == "/" && result.escapes == Escapes::none) {
    out += neutral;
    return result;
  }
  for (const char c : neutral) {
    if (c == '/') {
      out += separator;
    } else if (c == '$' && root == Root::share && matched.find(c) != std::string_view::npos) {
      out += c;  // `file://wsl$/…` keeps its host as it was
    } else {
      append_escaped(out, c, result.escapes, backslashes);
    }
  }
  return result;
}

}  // namespace paths_align::match
