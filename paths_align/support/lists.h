#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <string_view>

namespace paths_align {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// Whether the list has this item or, with `field`, an item whose field has this value.
template <typename List, typename Value, typename Field = std::identity>
bool has_item(const List& list, const Value& value, Field field = {}) {
  return std::ranges::find(list, value, field) != std::end(list);
}

template <typename List, typename More>
void add_all(List& list, More more) {
  std::ranges::move(more, std::back_inserter(list));
}

template <typename List, typename Item>
void add_once(List& list, const Item& item) {
  if (!has_item(list, item)) list.push_back(item);
}

// Of the items with one key, only one stays.
template <typename List, typename Key = std::identity>
void sort_without_repeats(List& list, Key key = {}) {
  std::ranges::sort(list, {}, key);
  const auto same = [&](auto& a, auto& b) { return std::invoke(key, a) == std::invoke(key, b); };
  list.erase(std::unique(list.begin(), list.end(), same), list.end());
}

}  // namespace paths_align
