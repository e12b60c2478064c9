#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// VS Code and its extensions save a URI as an object of its parts, with cached forms beside them:
// {"scheme": "file", "path": "/c:/a b", "fsPath": "c:\\a b", "external": "file:///c%3A/a%20b"}.
// No field can be judged alone: `path` looks like a POSIX path even on Windows or another machine.
namespace paths_align::store::json {

struct UriObject {
  std::string scheme;
  std::optional<std::string> authority;  // the host
  std::string path;

  // Whether it names a file in WSL, which can move only to another POSIX path.
  bool is_in_wsl() const;
  // Whether it names a file on the web, behind SSH or in a container.
  bool is_elsewhere() const;
  // Whether a `path`, `fsPath` or `authority` says what the object says. A repeated key or an
  // outdated cached form may name another place.
  bool agrees_with(std::string_view key, std::string_view text) const;
  // The `file:` URI of the same file, as the machine that holds it would write it.
  std::string file_uri() const;
};

// Whether a URI object's member with this key tells where the file is.
bool is_uri_place_key(std::string_view raw_key);
// A quick test of a whole document.
bool may_hold_uri_object(std::string_view document);

// Follows the events of a JsonVisitor, and reads ahead to tell whether they are in a URI object.
class UriObjectReader {
 public:
  void reset(std::string_view document);
  void open() {
    first_key_ = nullptr;
    is_read_ = false;
  }
  // The scan is back in an object that holds a container, as no URI object does.
  void close() {
    is_read_ = true;
    object_.reset();
  }
  void key(std::string_view raw) {
    if (first_key_ == nullptr) first_key_ = raw.data();
  }

  bool is_in_object() const { return object_.has_value(); }
  // The innermost object, if it is a URI object and this key of it tells where the file is.
  const UriObject* object_at(std::string_view raw_key);

 private:
  std::string_view document_;
  const char* first_key_ = nullptr;
  bool is_read_ = false;
  std::optional<UriObject> object_;
};

}  // namespace paths_align::store::json
