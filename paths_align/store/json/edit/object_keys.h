#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace paths_align::store::json {

// The keys of the objects that are open, to find renames that would repeat a key.
//
// Names are compared by their hashes, so that an object with millions of keys needs no copy of
// them. Should two ever collide, a key stays and is reported; nothing is lost.
class ObjectKeys {
 public:
  void reset(std::string_view document);

  std::size_t size() const { return keys_.size(); }
  bool has_renames() const { return !renames_.empty(); }
  void add(std::string_view raw) {
    keys_.push_back({static_cast<std::uint32_t>(raw.data() - document_.data()),
                     static_cast<std::uint32_t>(raw.size())});
  }
  void rename_last(std::string_view decoded_name);
  // Ends the object whose keys start at `first`. Returns the offsets of those that must keep their
  // names. Of two that would get the same name, the first gets it.
  std::vector<std::size_t> close(std::size_t first);

 private:
  struct Key {
    std::uint32_t offset;
    std::uint32_t size;
  };
  struct Rename {
    std::size_t key;
    std::size_t new_name;
  };

  std::size_t name_of(const Key& key);
  std::size_t hash_of(std::string_view name);
  std::vector<std::size_t> find_conflicts(std::size_t first_key, std::size_t first_rename);

  std::string_view document_;
  std::vector<Key> keys_;
  std::vector<Rename> renames_;
  std::string decoded_;
  std::string escaped_;
};

}  // namespace paths_align::store::json
