#include "match/path_trie.h"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "match/ascii.h"
#include "match/byte_search.h"

namespace paths_align::match {

namespace {

constexpr char kNoShortcut = '\x80';

std::uint64_t edge_key(std::uint32_t node, char32_t label) {
  return std::uint64_t{node} << 32 | label;
}

}  // namespace

std::uint32_t PathTrie::add(std::string_view neutral, std::uint32_t id) {
  if (nodes_.empty()) {
    nodes_.emplace_back();
    shortcuts_.assign(sizeof(std::uint64_t), kNoShortcut);
  }
  std::uint32_t node = 0;
  for (const char32_t label : comparison_key(neutral, any_case_)) {
    std::uint32_t next = child(node, label);
    if (next == kNone) {
      next = static_cast<std::uint32_t>(nodes_.size());
      nodes_.push_back({.label = label});
      shortcuts_ += kNoShortcut;
      const bool is_plain = label == '/' || (label < 0x80 && is_portable(static_cast<char>(label)));
      if (next == node + 1 && is_plain) shortcuts_[node] = static_cast<char>(label);
      if (label < 0x80) {
        nodes_[next].next_sibling = std::exchange(nodes_[node].first_child, next);
      } else {
        wide_children_.emplace(edge_key(node, label), next);
      }
    }
    node = next;
  }
  if (nodes_[node].id == kNone) nodes_[node].id = id;
  if (node > 0) shortcuts_[node - 1] = kNoShortcut;  // or the path's end would be passed unseen
  return nodes_[node].id;
}

void PathTrie::find(const PathView& path, std::size_t offset, std::vector<Hit>& hits) const {
  if (nodes_.empty()) return;
  for (std::uint32_t node = 0;;) {
    const std::string_view bytes = path.bytes_at(offset);
    std::size_t size = shortcut_size(node, bytes);
    // More separators may follow one.
    if (path.windows_separators) size = std::min(size, bytes.substr(0, size).find('/'));
    node += static_cast<std::uint32_t>(size);
    offset += size;
    const CodePoint c = path.read(offset);
    if (c.size == 0) return;
    if (c.value < 0x80) {
      const auto ascii = static_cast<char>(c.value);
      node = child(node, static_cast<unsigned char>(any_case_ ? to_lower(ascii) : ascii));
      offset += c.size;
    } else {
      node = follow_accented(node, path, offset);
    }
    if (node == kNone) return;
    if (nodes_[node].id != kNone) hits.push_back({nodes_[node].id, offset});
  }
}

// How many of `bytes` lead on from `node` by shortcuts. Compares eight at a time.
std::size_t PathTrie::shortcut_size(std::uint32_t node, std::string_view bytes) const {
  const char* const shortcuts = shortcuts_.data() + node;
  std::size_t size = 0;
  for (; size + sizeof(std::uint64_t) <= bytes.size(); size += sizeof(std::uint64_t)) {
    const std::uint64_t wanted = eight_bytes_at(shortcuts + size);
    const std::uint64_t stops =
        (wanted ^ eight_bytes_at(&bytes[size])) | (wanted & 0x8080808080808080);
    if (stops != 0) return size + static_cast<std::size_t>(std::countr_zero(stops)) / 8;
  }
  while (size < bytes.size() && is_ascii(bytes[size]) && bytes[size] == shortcuts[size]) ++size;
  return size;
}

std::uint32_t PathTrie::child(std::uint32_t node, char32_t label) const {
  if (label >= 0x80) {
    const auto found = wide_children_.find(edge_key(node, label));
    return found == wide_children_.end() ? kNone : found->second;
  }
  node = nodes_[node].first_child;
  while (node != kNone && nodes_[node].label != label) node = nodes_[node].next_sibling;
  return node;
}

// Takes a character together with the accents after it, which may have to be put in order.
std::uint32_t PathTrie::follow_accented(std::uint32_t node, const PathView& path,
                                        std::size_t& offset) const {
  std::u32string labels;
  CodePoint c = path.read(offset);
  do {
    append_decomposed(labels, c.value);
    offset += c.size;
    c = path.read(offset);
  } while (is_combining(c.value) && labels.size() < nodes_.size());
  for (const char32_t label : labels) {
    node = child(node, any_case_ ? fold_case(label) : label);
    if (node == kNone) break;
  }
  return node;
}

}  // namespace paths_align::match
