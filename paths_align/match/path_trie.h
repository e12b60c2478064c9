#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "match/path_view.h"

namespace paths_align::match {

// Many paths looked up at the cost of one. NFC and NFD are alike.
class PathTrie {
 public:
  struct Hit {
    std::uint32_t id;
    std::size_t end;  // offset in the PathView
  };

  explicit PathTrie(bool any_case) : any_case_(any_case) {}

  // Returns the id of the path, which is `id` unless the path has one already.
  std::uint32_t add(std::string_view neutral, std::uint32_t id);
  // Appends every entry that `path` spells from `offset` on, whatever follows it.
  void find(const PathView& path, std::size_t offset, std::vector<Hit>& hits) const;

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Node {
    char32_t label = 0;
    std::uint32_t first_child = kNone;
    std::uint32_t next_sibling = kNone;
    std::uint32_t id = kNone;
  };

  std::size_t shortcut_size(std::uint32_t node, std::string_view bytes) const;
  std::uint32_t child(std::uint32_t node, char32_t label) const;
  std::uint32_t follow_accented(std::uint32_t node, const PathView& path,
                                std::size_t& offset) const;

  bool any_case_;
  std::vector<Node> nodes_;
  // A path's nodes mostly follow one another. For each node, the byte that leads to the next with
  // no look-up, or kNoShortcut. More of those follow the last.
  std::string shortcuts_;
  // A node lists its ASCII children. The others, of which it may have thousands, are found here.
  std::unordered_map<std::uint64_t, std::uint32_t> wide_children_;
};

}  // namespace paths_align::match
