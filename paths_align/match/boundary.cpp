#include "match/boundary.h"

#include <algorithm>
#include <array>

#include "match/ascii.h"
#include "match/spelling.h"
#include "match/unicode.h"

namespace paths_align::match {
namespace {

constexpr std::string_view kSignsBefore = "([{<>=,;:|&!";
// How far a rule looks back, so that no input makes it slow.
constexpr std::size_t kLookBack = 64;

bool ends_with(std::string_view text, std::size_t at, std::string_view suffix) {
  return text.substr(0, at).ends_with(suffix);
}

bool starts_line(std::string_view text, std::size_t at) {
  return at == 0 || is_line_break(text[at - 1]) || ends_with(text, at, "\\n") ||
         ends_with(text, at, "\\r");
}

// `ESC[1;32m`, with the ESC itself or one of the ways to write it out.
bool follows_colour_code(std::string_view text, std::size_t at) {
  if (!is_letter(byte_at(text, at - 1))) return false;
  std::size_t open = at - 2;
  while (at - open < kLookBack && is_one_of(byte_at(text, open), "0123456789;:?")) --open;
  if (byte_at(text, open) != '[') return false;
  constexpr std::array<std::string_view, 6> kEscapes = {"\x1b", "\\x1b",   "\\033",
                                                        "\\e",  "\\u001b", "^["};
  return std::any_of(kEscapes.begin(), kEscapes.end(), [&](std::string_view escape) {
    return has_word_at(text, open - escape.size(), escape);
  });
}

bool follows_delimiter(std::string_view text, std::size_t at) {
  const char previous = byte_at(text, at - 1);
  return is_blank(code_point_before(text, at).value) || is_one_of(previous, kSignsBefore) ||
         is_written_blank(text, at - 2) || follows_colour_code(text, at);
}

// Compilers take a path with no space after a flag of one letter, and after these.
constexpr auto kLongFlags = std::to_array<std::string_view>(
    {"isystem",    "iquote", "idirafter",  "include", "imacros", "isysroot", "iprefix",
     "iframework", "imsvc",  "external:I", "MF",      "MT",      "MQ",       "AI",
     "FI",         "FU",     "FR",         "FE",      "Fa",      "Fd",       "Fe",
     "Fi",         "Fl",     "Fm",         "Fo",      "Fp",      "Fr",       "Fu",
     "Tc",         "Tp",     "Yc",         "Yu"});

// `marks` are the signs with which a flag may begin.
bool follows_flag(std::string_view text, std::size_t at, std::string_view marks = "-") {
  constexpr std::size_t kLongest = 10;
  std::size_t first = at;
  while (at - first < kLongest &&
         (is_letter(byte_at(text, first - 1)) || byte_at(text, first - 1) == ':'))
    --first;
  const char mark = byte_at(text, first - 1);
  if (!is_one_of(mark, marks) || first == at || !is_letter(text[first])) return false;
  const std::string_view name = text.substr(first, at - first);
  // `/ac:/app` is two POSIX paths.
  const bool is_flag =
      name.size() == 1 ? mark == '-' || name == "I" : std::ranges::count(kLongFlags, name) > 0;
  return is_flag && (follows_delimiter(text, first - 1) || is_quote(text[first - 2]));
}

// A `-` or `+` that is no part of a name: a diff's, systemd's `ExecStart=-/a`, or `${DIR:-/a}`.
bool follows_prefix_sign(std::string_view text, std::size_t at) {
  if (!is_one_of(byte_at(text, at - 1), "-+") || ends_with(text, at, " +")) return false;
  std::size_t first = at - 1;
  if (is_one_of(byte_at(text, first - 1), "-+@") && text[first - 1] != text[first]) --first;
  if (follows_delimiter(text, first)) return true;
  while (at - first < kLookBack && is_portable(byte_at(text, first - 1))) --first;
  return ends_with(text, first, "${");
}

// Web projects name their own sources `@/a` or `~/a`. `sign` is the `@` or the `~`.
bool is_imported(std::string_view text, std::size_t sign) {
  if (!is_quote(byte_at(text, sign - 1))) return false;
  std::size_t quote = sign - 1;
  while (sign - quote < kLookBack && byte_at(text, quote - 1) == '\\') --quote;
  constexpr auto kImports = std::to_array<std::string_view>(
      {"from ", "import ", "import(", "require(", "mock(", "@use ", "href=", "src="});
  return std::ranges::any_of(kImports,
                             [&](std::string_view word) { return ends_with(text, quote, word); });
}

// The `x` of `/opt/x:/app` and the `a` of `libz.a:/app` end a name in a list. In a URL such as
// `vscode://file/c:/app`, that letter is a drive.
bool ends_listed_name(std::string_view text, std::size_t letter) {
  if (!is_lower(text[letter]) || !is_one_of(byte_at(text, letter - 1), "/._-") ||
      !is_alnum(byte_at(text, letter - 2))) {
    return false;
  }
  std::size_t word = letter;
  while (letter - word < kLookBack &&
         (is_portable(byte_at(text, word - 1)) || byte_at(text, word - 1) == '/')) {
    --word;
  }
  return !has_word_at(text, word, "//");
}

// The slashes of `C:/app` and of `https://app` do not start a path.
bool continues_drive_or_scheme(std::string_view text, std::size_t at) {
  if (byte_at(text, at - 1) != ':') return false;
  const std::size_t letter = at - colon_before(text, at) - 1;
  if (is_letter(byte_at(text, letter)) && starts_word(text, letter) &&
      !ends_listed_name(text, letter)) {
    return true;
  }
  return skip_all(text, at, '/') == at + 2;
}

// `**/a/b**`, but not the globs `**/a/b/**` and `**/a/b/*.py`.
bool starts_bold_text(std::string_view text, std::size_t at) {
  if (!ends_with(text, at, "**")) return false;
  const std::size_t open = at - (ends_with(text, at, "***") ? 3 : 2);
  if (!follows_delimiter(text, open) && is_ascii(text[open - 1]) && !is_quote(text[open - 1])) {
    return false;
  }
  const std::size_t close = skip_while(text, at, [](char c) { return c != '*' && c != '\n'; });
  if (!has_word_at(text, close, "**") || byte_at(text, close + 2) == '/') return false;
  // After a separator it may be either, and only a glob has quotes or stands alone.
  return !is_separator(text[close - 1]) ||
         (open > 0 && text[open - 1] == ' ' && byte_at(text, open - 2) != '-' &&
          is_one_of(byte_at(text, close + 2), " .,"));
}

}  // namespace

Start StartJudge::judge(const Spelling& spelling) {
  const std::size_t at = spelling.start;
  Start start;
  start.quote = opening_quote_before(at);
  const bool opens = start.quote != 0 || starts_line(text_, at);
  if (spelling.escapes == Escapes::all) {
    start.allowed = start.allows_bare_drive = may_start_encoded(at, opens);
    return start;  // it holds no blank or sign, so its frame tells nothing
  }
  if (!spelling.home.empty()) {
    const bool is_in_uri = ends_with(text_, at, "://") || ends_with(text_, at, ":///");
    start.allowed =
        (opens || is_listed(at) || is_in_uri) && !(text_[at] == '~' && is_imported(text_, at));
  } else if (spelling.escapes == Escapes::uri || !spelling.marker.empty()) {
    start.allowed = start.allows_bare_drive = true;
  } else if (spelling.root == Root::drive) {
    start.allowed = starts_word(text_, at);
    start.allows_bare_drive = opens || is_listed(at);
  } else {
    start.allowed = (opens || is_listed(at)) && !continues_drive_or_scheme(text_, at);
    start.allows_bare_drive = start.allowed;
  }
  const bool is_bold = starts_bold_text(text_, at);
  if (!start.allowed && (is_bold || is_mention(at))) {
    start.allowed = true;
    start.allows_one_name = false;
  }
  if (is_bold) start.quote = '*';
  if (opens || is_bold) {
    start.frame = Frame::whole;
  } else if (start.allowed) {
    find_frame(at, start);
  }
  return start;
}

// For a path that opens nothing itself: it may be the value of a label, or a later item of a list.
void StartJudge::find_frame(std::size_t at, Start& start) {
  const bool is_spaced = byte_at(text_, at - 1) == ' ';
  const char32_t sign = code_point_before(text_, is_spaced ? at - 1 : at).value;
  if (is_spaced && sign < 0x80 && is_alnum(static_cast<char>(sign))) return;

  const LineSoFar::State& line = line_.up_to(at);
  const Label label =
      line.value_begin == LineSoFar::kNowhere ? Label{} : label_at(text_, line.value_begin);
  const bool separates = sign == ',' || sign == ';' ||
                         (!is_spaced && (sign == ':' || sign == '|' || sign == kZeroWidthSpace));
  if (label.frame != Frame::prose && label.value == at) {
    start.frame = std::min(label.frame, Frame::item);
  } else if (label.frame != Frame::prose && separates && !line.value_has_arguments) {
    start.frame = is_spaced ? Frame::labelled : std::min(label.frame, Frame::item);
  } else if (separates && !is_spaced && sign != ',' && sign != ':') {
    start.frame = Frame::labelled;
  }
  if (start.frame != Frame::prose) start.quote = static_cast<unsigned char>(line.value_quote);
}

// Opening quotes and line starts are the caller's to add.
bool StartJudge::is_listed(std::size_t at) {
  const char previous = byte_at(text_, at - 1);
  // `/music/Wham!/a` and `app.jar!/a` are one path each.
  if (previous == '!') return !line_.up_to(at).word_has_slash;
  return follows_delimiter(text_, at) || follows_prefix_sign(text_, at) ||
         follows_flag(text_, at) || follows_prose(at);
}

// `@/a/b`, as one names a file to an agent or to curl.
bool StartJudge::is_mention(std::size_t at) {
  if (byte_at(text_, at - 1) != '@') return false;
  const std::size_t sign = at - 1;
  if (is_quote(byte_at(text_, sign - 1))) return !is_imported(text_, sign);
  return follows_delimiter(text_, sign) || follows_prefix_sign(text_, sign) ||
         starts_bold_text(text_, sign) || follows_prose(sign);
}

// In `asset://localhost/%2Fa` the URL's path is a whole path. In `/cache/%2Fa` it is one file's
// name.
bool StartJudge::may_start_encoded(std::size_t at, bool opens) {
  const std::size_t url = line_.up_to(at).url_slashes;
  if (url != LineSoFar::kNowhere) {
    if (is_web_url(text_, url)) return false;
    if (text_[at - 1] == '/') return text_.rfind('/', at - 2) <= url + 1;
  }
  return (opens || is_listed(at)) && !continues_drive_or_scheme(text_, at);
}

bool StartJudge::follows_prose(std::size_t at) {
  CharClass kind = CharClass::mark;
  for (std::size_t base = at; kind == CharClass::mark && at - base < kLookBack;) {
    const CodePoint c = code_point_before(text_, base);
    if (c.value < 0x80) return false;
    kind = classify(c.value);
    base -= c.size;
  }
  if (kind == CharClass::mark || kind == CharClass::other) return false;
  return !line_.up_to(at).word_has_slash;
}

char32_t StartJudge::opening_quote_before(std::size_t at) {
  const char32_t c = code_point_before(text_, at).value;
  if (c >= 0x80) return classify(c) == CharClass::opening_quote ? c : 0;
  if (!is_quote(static_cast<char>(c))) return 0;
  return line_.up_to(at).last_quote_closed ? 0 : c;
}

bool starts_word(std::string_view text, std::size_t at) {
  return !is_alnum(byte_at(text, at - 1)) || follows_delimiter(text, at) ||
         follows_flag(text, at, "-/");
}

bool may_start_posix_path(std::string_view text, std::size_t at) {
  const char previous = byte_at(text, at - 1);
  return follows_delimiter(text, at) || is_quote(previous) || is_one_of(previous, "@*") ||
         !is_ascii(previous);
}

bool is_blank(char32_t c) {
  return c < 0x80 ? c <= ' ' || c == 0x7F : classify(c) == CharClass::blank;
}

bool is_written_blank(std::string_view text, std::size_t at) {
  return byte_at(text, at) == '\\' && is_one_of(byte_at(text, at + 1), "nrt");
}

}  // namespace paths_align::match
