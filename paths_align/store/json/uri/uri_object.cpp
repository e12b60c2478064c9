#include "store/json/uri/uri_object.h"

#include <algorithm>
#include <array>
#include <utility>

#include "match/ascii.h"
#include "match/escapes.h"
#include "match/vector_search.h"
#include "store/json/syntax.h"
#include "store/json_string.h"

namespace paths_align::store::json {
namespace {

constexpr std::array<std::string_view, 6> kPlaceKeys = {"path",     "fsPath",     "_fsPath",
                                                        "external", "_formatted", "authority"};

// Stops at the end of the object or at a container in it, so no text is read ahead twice.
class UriPartsReader final : public JsonVisitor {
 public:
  void open(bool /*is_object*/) override {
    if (std::exchange(is_open_, true)) stop();
  }
  void close() override {
    is_whole_ = true;
    stop();
  }
  void key(std::string_view raw) override {
    key_ = raw;
    if (raw == "$mid") is_marked_ = true;
  }
  void string(std::string_view raw) override {
    std::string buffer;
    if (key_ == "scheme") parts_.scheme = decode(raw, buffer);
    if (key_ == "authority") parts_.authority = decode(raw, buffer);
    if (key_ == "path") parts_.path = decode(raw, buffer);
  }

  // Other programs have a "scheme" beside a "path" too, as in a build setting.
  std::optional<UriObject> take_object() {
    if (!is_whole_ || parts_.scheme.empty() || !parts_.path.starts_with('/')) return std::nullopt;
    const bool has_host = !parts_.authority.value_or("").empty();
    const bool is_known = parts_.scheme == "file" || parts_.scheme == "vscode-remote" ||
                          (has_host ? parts_.is_elsewhere() : is_marked_);
    return is_known ? std::optional(std::move(parts_)) : std::nullopt;
  }

 private:
  UriObject parts_;
  std::string_view key_;
  bool is_open_ = false;
  bool is_whole_ = false;
  bool is_marked_ = false;  // VS Code tags the objects that it can revive
};

// Drops the ways in which `fsPath` differs from `path`: separators, and how a drive is written.
std::string without_native_form(std::string path) {
  std::ranges::replace(path, '\\', '/');
  if (path.starts_with('/') && match::byte_at(path, 2) == ':') path.erase(0, 1);
  if (match::byte_at(path, 1) == ':') path[0] = match::to_lower(path[0]);
  return path;
}

}  // namespace

bool UriObject::agrees_with(std::string_view key, std::string_view text) const {
  if (key == "path") return text == path;
  if (key == "authority") return text == authority;
  const bool is_share = scheme == "file" && !authority.value_or("").empty();
  return without_native_form(std::string(text)) ==
         without_native_form(is_share ? "//" + authority.value_or("") + path : path);
}

bool UriObject::is_in_wsl() const {
  return scheme == "vscode-remote" &&
         (!authority || authority->empty() || match::has_word_at(*authority, 0, "wsl+"));
}

bool UriObject::is_elsewhere() const {
  return scheme == "http" || scheme == "https" || (scheme == "vscode-remote" && !is_in_wsl());
}

std::string UriObject::file_uri() const {
  return "file://" + (scheme == "file" ? authority.value_or("") : "") +
         match::percent_encoded(path, "/");
}

bool is_uri_place_key(std::string_view raw_key) {
  return std::find(kPlaceKeys.begin(), kPlaceKeys.end(), raw_key) != kPlaceKeys.end();
}

bool may_hold_uri_object(std::string_view document) {
  return match::find_after<'"'>(document, "\"scheme") < document.size();
}

void UriObjectReader::reset(std::string_view document) {
  document_ = document;
  close();
}

const UriObject* UriObjectReader::object_at(std::string_view raw_key) {
  if (!is_uri_place_key(raw_key)) return nullptr;
  if (!std::exchange(is_read_, true)) {
    const auto first_key = static_cast<std::size_t>(first_key_ - document_.data());
    UriPartsReader reader;
    scan_plainly(document_.substr(document_.rfind('{', first_key - 1)), reader);
    object_ = reader.take_object();
  }
  return object_ ? &*object_ : nullptr;
}

}  // namespace paths_align::store::json
