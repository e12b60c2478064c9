#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace paths_align::test {

// A path that the application stored. Its last name says which folder it is meant to lead into, so
// any file on the disk can be judged by itself, whatever has rewritten, restored or copied it.
struct Reference {
  std::string file;    // by its path under the root
  std::string folder;  // as it stands in the file now
  std::string tag;     // unique
  std::size_t meant = 0;
};

// A root and some other folders, which really move about under a few names.
class World {
 public:
  static constexpr std::size_t kRoot = 0;
  static constexpr std::size_t kForeignRoot = 1;  // of the imports; it is on another machine

  using Files = std::map<std::string, std::string>;

  explicit World(std::string top);
  ~World();

  std::string root() const { return path_of(kRoot); }
  std::string path_of(std::size_t folder) const;
  std::size_t folder_count() const { return places_.size(); }
  // A place is a name in the top folder or, after "./", in the root.
  const std::string& place_of(std::size_t folder) const { return places_.at(folder); }
  std::vector<std::string> free_places(bool also_in_root) const;

  void add_folder(const std::string& place);
  void move(std::size_t folder, const std::string& place);
  // Goes on with the copy, and deletes the original of the copy before.
  void copy_root(const std::string& place);

  void add_dialogue(const std::string& stored_root);
  void store(const std::string& file, std::size_t folder);
  const std::vector<std::string>& lists() const { return lists_; }  // the files that store() takes
  std::vector<Reference> references() const;
  Files read_files() const;
  void write_files(const Files& files) const;

 private:
  std::string new_tag(std::size_t folder);

  std::string top_;
  std::vector<std::string> places_{"a", ""};
  std::optional<std::string> original_;
  std::vector<std::string> lists_{"settings.json", "workspace/plan.json"};
  std::vector<std::string> dialogues_;
  std::size_t tags_ = 0;
};

}  // namespace paths_align::test
