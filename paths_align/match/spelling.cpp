#include "match/spelling.h"

#include <algorithm>

#include "match/ascii.h"
#include "match/boundary.h"

namespace paths_align::match {
namespace {

// One separator, however often it was doubled; `\/` is one too.
std::string_view separator_at(std::string_view text, std::size_t at) {
  if (is_encoded_separator(text, at)) return text.substr(at, 3);
  std::size_t end = skip_all(text, at, '\\');
  // Neither the backslash of `\"` nor that of `\n` after a doubled separator belongs to it.
  if (end - at > 1 && (end - at) % 2 == 1 && byte_at(text, end) != '/') --end;
  end = skip_all(text, end, '/');
  return end == at ? "/" : text.substr(at, end - at);
}

}  // namespace

// Java, Mendeley and FFmpeg write `C\:`, and Ninja `C$:`.
std::size_t colon_before(std::string_view text, std::size_t end) {
  constexpr std::size_t kLongest = 5;
  if (byte_at(text, end - 1) != ':') return has_word_at(text, end - 3, "%3a") ? 3 : 0;
  if (byte_at(text, end - 2) == '$') return 2;
  std::size_t size = 1;
  while (size < kLongest && byte_at(text, end - size - 1) == '\\') ++size;
  return size;
}

PathView Spelling::view(std::string_view text) const {
  std::string_view head;
  if (root == Root::drive) head = {drive.data(), drive.size()};
  if (root == Root::share) head = "\\";
  if (!home.empty()) head = home;
  return {head, text.substr(names), is_windows(), escapes};
}

Spellings::Spellings(std::string_view text, std::size_t run, std::size_t run_end,
                     std::span<const std::string> homes)
    : text_(text), run_(run), run_end_(run_end) {
  if (!homes.empty() && recognise_home(homes)) return;
  if (recognise_encoded() || recognise_file_uri() || recognise_editor_uri() || recognise_marker()) {
    return;
  }
  if (!recognise_slash_and_drive()) recognise_drive();
  recognise_share();
  recognise_posix();
  for (Spelling& spelling : items_) allow_for_escapes(spelling);
}

// `~/a`, `$HOME/a`, `%USERPROFILE%\a`
bool Spellings::recognise_home(std::span<const std::string> homes) {
  constexpr std::size_t kLongestRun = 16;
  const std::size_t begin = run_ - home_sign_before(text_, run_);
  if (begin == run_ || text_[run_] == '%' || run_end_ - run_ > kLongestRun) return false;
  const std::string_view separator = separator_at(text_, run_);
  for (const std::string& home : homes.first(std::min(homes.size(), items_.capacity() - 1))) {
    const bool is_windows = text_[run_] == '\\' || root_of(home) != Root::posix;
    Spelling& spelling = is_windows ? add(Root::drive, begin, run_)
                                    : add(Root::posix, begin, run_ + separator.size() - 1);
    spelling.home = home;
    spelling.drive = {'C', ':'};
    spelling.lead = between(begin, run_ + separator.size());
    if (is_windows) spelling.separator = separator;
    if (separator.ends_with("\\/")) spelling.slash = separator;
  }
  recognise_posix();
  for (Spelling& spelling : items_) allow_for_escapes(spelling);
  return true;
}

// `%2Fa%2Fb`, `D%3A%5Ca`, `D:%5Ca`, `%5C%5Chost%5Cshare`
bool Spellings::recognise_encoded() {
  if (text_[run_] != '%') return false;
  const std::string_view separator = between(run_, run_end_);
  const bool is_slash = separator[1] == '2';
  const std::size_t letter = run_ - colon_before(text_, run_) - 1;
  if (letter + 1 < run_ && is_letter(byte_at(text_, letter))) {
    add_drive(letter, letter, run_);
  } else if (!is_slash && has_word_at(text_, run_end_, "%5c")) {
    add(Root::share, run_, run_end_ + 3).lead = between(run_, run_end_ + 3);
    items_[0].separator = separator;
  }
  if (is_slash) add(Root::posix, run_, run_).separator = "%5C";
  for (Spelling& spelling : items_) {
    spelling.escapes = Escapes::all;
    spelling.slash = is_slash ? separator : "%2F";
    if (spelling.root != Root::drive) spelling.colon = "%3A";
  }
  return true;
}

// `file:///a`, `file:/a`, `file://localhost/a`, `file:///D:/a`, `file:///d%3A/a`, `file://host/a`
bool Spellings::recognise_file_uri() {
  const std::size_t start = run_ - 5;
  if (text_[run_] != '/' || !has_word_at(text_, start, "file:") || !starts_word(text_, start)) {
    return false;
  }
  if (has_word_at(text_, run_, "//localhost/")) {
    add_uri(Spelling::Form::file_uri, start, run_, run_ + 2, 2);
    add_uri(Spelling::Form::file_uri, start, run_, run_ + 12, 3);
  } else if (editor_uri_path(text_, run_).start == std::string_view::npos) {
    const std::size_t first = skip_all(text_, run_, '/');
    add_uri(Spelling::Form::file_uri, start, run_, first, first - run_);
  }
  return !items_.empty();
}

// `vscode://file/a`, `vscode://file/D:/a`, `vscode-remote://wsl%2Bubuntu/a`
bool Spellings::recognise_editor_uri() {
  if (byte_at(text_, run_ - 1) != ':') return false;
  const EditorUri uri = editor_uri_path(text_, run_);
  if (uri.start == std::string_view::npos) return false;
  const std::size_t first = skip_all(text_, uri.path, '/');
  // The path of `vscode://file//a` may be a share's or a POSIX one, like that of `file:////a`.
  add_uri(uri.form, uri.start, uri.path, first, first - uri.path + 2);
  return true;
}

// `\\?\D:\a`, `\\?\UNC\host\share`
bool Spellings::recognise_marker() {
  if (run_end_ - run_ < 2 || byte_at(text_, run_end_) != '?') return false;
  const std::size_t first = skip_while(text_, run_end_ + 1, is_separator);
  if (first == run_end_ + 1) return false;
  if (is_letter(byte_at(text_, first)) && byte_at(text_, first + 1) == ':') {
    add_drive(run_, first, first + 2);
  } else if (has_word_at(text_, first, "unc") && is_separator(byte_at(text_, first + 3))) {
    const std::size_t host = skip_while(text_, first + 3, is_separator);
    add(Root::share, run_, host).lead = between(first, host);
  } else {
    return false;
  }
  items_[0].marker = between(run_, first);
  items_[0].separator = separator_at(text_, run_end_ + 1);
  return true;
}

// `/D:/a`, `/d%3A/a`
bool Spellings::recognise_slash_and_drive() {
  const std::size_t colon = colon_before(text_, run_);
  const std::size_t slash = run_ - colon - 2;
  if (colon == 0 || text_[run_] != '/' || byte_at(text_, slash) != '/' ||
      !is_letter(text_[slash + 1]) || !may_start_posix_path(text_, slash)) {
    return false;
  }
  Spelling& spelling = add_drive(slash, slash + 1, run_);
  spelling.form = Spelling::Form::uri_path;
  spelling.escapes = text_[run_ - 1] == ':' ? Escapes::link : Escapes::uri;
  spelling.lead = "/";
  return true;
}

// `D:\a`, `d:/a`, `D:\\a`, `D\:\\a`
void Spellings::recognise_drive() {
  if (byte_at(text_, run_ - 1) != ':') return;
  const std::size_t letter = run_ - colon_before(text_, run_) - 1;
  if (is_letter(byte_at(text_, letter))) add_drive(letter, letter, run_);
}

// `\\host\share`, `\\\\host\\share`, `//host/share`
void Spellings::recognise_share() {
  const std::size_t size = run_end_ - run_;
  const std::string_view half = text_.substr(run_, size / 2);
  if (size % 2 != 0 || half != between(run_ + half.size(), run_end_)) return;
  if (half.front() == '/' && size != 2) return;
  Spelling& spelling = add(Root::share, run_, run_end_);
  spelling.lead = between(run_, run_end_);
  spelling.separator = half;
}

// `/a`, which includes a drive under a mount, such as `/mnt/d/a`
void Spellings::recognise_posix() {
  if (text_[run_end_ - 1] != '/') return;
  Spelling& spelling = add(Root::posix, run_end_ - 1, run_end_ - 1);
  while (spelling.start > run_ && text_[spelling.start - 1] == '/') --spelling.start;
}

// `[x](/My%20Shop)`, `/My\ Shop`, `D:/My\ Shop`
void Spellings::allow_for_escapes(Spelling& spelling) const {
  spelling.in_link = text_.substr(0, spelling.start).ends_with("](");
  if (spelling.escapes != Escapes::none) return;
  if (spelling.in_link) {
    spelling.escapes = Escapes::link;
  } else if (!spelling.has_backslashes()) {
    spelling.escapes = Escapes::shell;
  }
}

// The URI's first name is at `first`, after as many slashes as a `file:` URI would have there.
void Spellings::add_uri(Spelling::Form form, std::size_t start, std::size_t begin,
                        std::size_t first, std::size_t slashes) {
  const auto finish = [&](Spelling& spelling, std::size_t lead_end) {
    spelling.form = form;
    spelling.escapes = Escapes::uri;
    spelling.start = start;
    spelling.lead = between(begin, lead_end);
    if (spelling.root != Root::drive) spelling.separator = "/";
  };
  const std::size_t colon = byte_at(text_, first + 1) == ':'       ? 1
                            : has_word_at(text_, first + 1, "%3a") ? 3
                                                                   : 0;
  if (colon > 0 && is_letter(text_[first])) {
    finish(add_drive(begin, first, first + 1 + colon), first);
    return;
  }
  if (slashes == 2 || slashes > 3) finish(add(Root::share, begin, first), first);
  if (slashes != 2) finish(add(Root::posix, begin, first - 1), first - 1);
}

Spelling& Spellings::add(Root root, std::size_t begin, std::size_t names) {
  Spelling& spelling = items_.emplace_back();
  spelling.root = root;
  spelling.start = spelling.begin = begin;
  spelling.names = names;
  return spelling;
}

Spelling& Spellings::add_drive(std::size_t begin, std::size_t letter, std::size_t names) {
  Spelling& spelling = add(Root::drive, begin, names);
  spelling.drive = {text_[letter], ':'};
  spelling.colon = between(letter + 1, names);
  spelling.separator = separator_at(text_, names);
  return spelling;
}

std::string_view Spellings::between(std::size_t from, std::size_t to) const {
  return text_.substr(from, to - from);
}

bool is_encoded_separator(std::string_view text, std::size_t at) {
  const int byte = percent_escape_at(text, at);
  return byte == '/' || byte == '\\';
}

std::size_t separator_size(std::string_view text, std::size_t at, const Spelling& spelling) {
  if (byte_at(text, at) == '/') return 1;
  if (uses_percent(spelling.escapes) && has_word_at(text, at, "%2f")) return 3;
  if (!spelling.is_windows()) return 0;
  if (uses_percent(spelling.escapes) && has_word_at(text, at, "%5c")) return 3;
  std::size_t count = skip_all(text, at, '\\') - at;
  if (count == 0) return 0;
  const char next = byte_at(text, at + count);
  if (next == '/') return count + 1;
  if (next == '"') count -= count % 2;
  // Where separators are doubled, a backslash that is left over begins an escape.
  const std::size_t unit = std::max<std::size_t>(1, skip_all(spelling.separator, 0, '\\'));
  return count - count % unit;
}

}  // namespace paths_align::match
