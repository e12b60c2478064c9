#pragma once

#include <optional>
#include <string>
#include <vector>

#include "match/path.h"
#include "support/json_file.h"
#include "support/text.h"

// The values in the tool's own state. The readers throw BadJson or a Json::exception.
namespace paths_align::state {

// File names need not be UTF-8, which JSON must be, so every string is escaped.
inline Json write_string(const std::string& text) { return escape_bytes(text); }
inline std::string read_string(const Json& json) {
  return unescape_bytes(json.get_ref<const std::string&>());
}

inline Json write_path(const match::Path& path) { return write_string(path.text()); }
inline match::Path read_path(const Json& json) {
  if (std::optional<match::Path> path = match::Path::parse(read_string(json)))
    return std::move(*path);
  throw BadJson("not a path");
}

template <typename List, typename Write>
Json write_list(const List& items, Write write) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(write(item));
  return list;
}

template <typename Read>
auto read_list(const Json& json, Read read) {
  std::vector<decltype(read(json))> items;
  for (const Json& item : json.get_ref<const Json::array_t&>()) items.push_back(read(item));
  return items;
}

template <typename Value, typename Write>
Json write_optional(const std::optional<Value>& value, Write write) {
  return value ? Json(write(*value)) : Json();
}

template <typename Read>
auto read_optional(const Json& json, Read read) {
  return json.is_null() ? std::nullopt : std::optional(read(json));
}

inline Json write_strings(const std::vector<std::string>& texts) {
  return write_list(texts, write_string);
}
inline std::vector<std::string> read_strings(const Json& json) {
  return read_list(json, read_string);
}

// For a list that earlier versions lack.
inline Json list_at(const Json& json, const char* key) { return json.value(key, Json::array()); }

}  // namespace paths_align::state
