#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "match/escapes.h"
#include "match/path_view.h"

namespace paths_align::match {

// How a stored path is written: all that is needed to read it, and to answer in kind.
struct Spelling {
  enum class Form : unsigned char {
    plain,
    file_uri,    // after `file:`, where a share takes the place of the host
    uri_path,    // the path part of a URI, where a drive has a slash before it: `/C:/a`
    wsl_uri,     // likewise, but inside WSL, which it cannot leave
    remote_uri,  // likewise, but on another machine, where nothing has moved
  };

  Root root = Root::posix;
  Form form = Form::plain;
  // `shell` and `link` are only allowed for. Whether the path uses them shows once it is matched.
  Escapes escapes = Escapes::none;
  bool in_link = false;     // it is the target of a Markdown link
  std::size_t start = 0;    // of the whole path, with its `file:` or its extra slashes
  std::size_t begin = 0;    // of the text that a match replaces
  std::size_t names = 0;    // where the root ends and PathView takes over
  std::string_view marker;  // `\\?\`
  // What stands before the drive, the host or the first `/`: a URI's slashes, `\\` or `UNC\`.
  // For a path from the home folder, its `~/`.
  std::string_view lead;
  std::string_view separator = "\\";  // for a Windows result
  std::string_view slash = "/";       // for a POSIX result
  std::string_view colon = ":";
  std::array<char, 2> drive{};  // in neutral form
  // What the `~` or `$HOME` at `begin` stands for, in neutral form. `root` then says only which
  // separators may follow.
  std::string_view home;

  bool is_windows() const { return root != Root::posix; }
  bool has_backslashes() const { return is_windows() && separator.front() == '\\'; }
  // Refers to this object.
  PathView view(std::string_view text) const;
};

// The ways to read one place in a text, the likeliest first.
class Spellings {
 public:
  // Reads the path whose first separators are the whole run from `run` to `run_end`. The run is of
  // `/` and `\`, or it is one `%2F` or `%5C`. `homes` are the Matcher's.
  Spellings(std::string_view text, std::size_t run, std::size_t run_end,
            std::span<const std::string> homes);

  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  bool recognise_home(std::span<const std::string> homes);
  bool recognise_encoded();
  bool recognise_file_uri();
  bool recognise_editor_uri();
  bool recognise_marker();
  bool recognise_slash_and_drive();
  void recognise_drive();
  void recognise_share();
  void recognise_posix();
  void allow_for_escapes(Spelling& spelling) const;
  void add_uri(Spelling::Form form, std::size_t start, std::size_t begin, std::size_t first,
               std::size_t slashes);
  Spelling& add(Root root, std::size_t begin, std::size_t names);
  Spelling& add_drive(std::size_t begin, std::size_t letter, std::size_t names);
  std::string_view between(std::size_t from, std::size_t to) const;

  std::string_view text_;
  std::size_t run_;
  std::size_t run_end_;
  boost::container::static_vector<Spelling, 3> items_;
};

// The size of a drive's colon that ends at `end`, however it is escaped; 0 if there is none.
std::size_t colon_before(std::string_view text, std::size_t end);

// Whether `%2F` or `%5C` stands at `at`.
bool is_encoded_separator(std::string_view text, std::size_t at);

// The size of the separator at `at` in a path of that spelling; 0 if there is none.
std::size_t separator_size(std::string_view text, std::size_t at, const Spelling& spelling);

// A new path, written the way the stored one was.
struct Answer {
  std::string text;
  Escapes escapes = Escapes::none;
  bool converts_tail = false;  // the separators after it have to become those of the other OS
};

// Writes `neutral` in place of the match that has the spelling `stored` and ends at `end`. With
// `keeps_home`, it is only the names that follow the stored `~/`.
Answer answer(std::string_view text, std::size_t end, const Spelling& stored,
              std::string_view neutral, bool keeps_home);

// Paths that begin with `~`, `$HOME` or another sign for the user's home folder.

// The size of such a sign that ends at `end`; 0 if there is none.
std::size_t home_sign_before(std::string_view text, std::size_t end);

// Whether the path at `at` is on another machine, as in `server:~/a` and `kim@server:/a`.
bool follows_host(std::string_view text, std::size_t at);

// What a path has below `home`, from the slash on; empty if it is not there. Both are in neutral
// form.
std::string_view part_below_home(std::string_view path, std::string_view home);

// What the scheme of a URI says about its path. `slashes` is the position after the scheme's colon.

struct EditorUri {
  std::size_t start = std::string_view::npos;  // of the scheme; npos if this is no such URI
  std::size_t path = 0;                        // of the path's first slash
  Spelling::Form form = Spelling::Form::uri_path;
};

// The URIs by which VS Code, and the editors that follow it, name a file.
EditorUri editor_uri_path(std::string_view text, std::size_t slashes);

// Whether it is the URL of a web server or an object store, whose paths are not a disk's.
bool is_web_url(std::string_view text, std::size_t slashes);

}  // namespace paths_align::match
