#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/json_file.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align {

// One value in the file of a profile or a toolchain. It knows where it stands, so that every
// complaint can say so.
class Setting {
 public:
  explicit Setting(const Json& json, std::string where = {})
      : json_(&json), where_(std::move(where)) {}

  [[noreturn]] void reject(const std::string& cause) const {
    throw BadJson((where_.empty() ? "the file" : where_.substr(1)) + " " + cause);
  }

  bool is_object() const { return json_->is_object(); }
  bool is_list() const { return json_->is_array(); }
  bool is_flag() const { return json_->is_boolean(); }

  // A misspelt key would otherwise widen what is rewritten, in silence.
  void allow_only(std::initializer_list<std::string_view> keys) const {
    for (const auto& [key, value] : members()) {
      if (std::ranges::find(keys, key) == keys.end()) value.reject("is not a known key");
    }
  }

  std::optional<Setting> find(const std::string& key) const {
    if (!json_->contains(key)) return std::nullopt;
    return Setting(json_->at(key), where_ + "/" + key);
  }

  Setting at(const std::string& key) const {
    if (!json_->contains(key)) reject("needs the key \"" + key + "\"");
    return *find(key);
  }

  std::vector<std::pair<std::string, Setting>> members() const {
    if (!is_object()) reject("must be an object");
    std::vector<std::pair<std::string, Setting>> result;
    for (const auto& item : json_->items()) result.emplace_back(item.key(), at(item.key()));
    return result;
  }

  // A single value counts as a list of one.
  std::vector<Setting> items() const {
    if (!json_->is_array()) return {*this};
    std::vector<Setting> result;
    for (const Json& item : *json_)
      result.emplace_back(item, where_ + "/" + std::to_string(result.size()));
    return result;
  }

  std::string text() const {
    if (!json_->is_string()) reject("must be a string");
    return json_->get<std::string>();
  }

  std::string one_of(const std::vector<std::string>& choices) const {
    if (!has_item(choices, text())) reject("must be one of " + listed(choices));
    return text();
  }

  std::size_t number() const {
    if (!json_->is_number_unsigned()) reject("must be a whole number");
    return json_->get<std::size_t>();
  }

  // These take a key that may be absent.
  std::string text(const std::string& key) const { return find(key) ? at(key).text() : ""; }

  bool flag(const std::string& key) const {
    if (!find(key)) return false;
    if (!json_->at(key).is_boolean()) at(key).reject("must be true or false");
    return json_->at(key).get<bool>();
  }

  template <typename Read>
  auto list(const std::string& key, Read read) const {
    std::vector<decltype(read(*this))> result;
    if (const auto found = find(key)) {
      for (const Setting& item : found->items()) result.push_back(read(item));
    }
    return result;
  }

  std::vector<std::string> texts(const std::string& key) const {
    return list(key, [](const Setting& item) { return item.text(); });
  }

 private:
  const Json* json_;
  std::string where_;
};

}  // namespace paths_align
