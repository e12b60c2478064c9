#include "run/world.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "support/files.h"
#include "support/text.h"

namespace paths_align::test {

namespace disk = std::filesystem;

World::World(std::string top) : top_(std::move(top)) {
  disk::create_directories(root() + "/workspace");
  write_files({{".paths_align.json", R"({"also": ["/settings.json"]})"},
               {lists_[0], "[0]"},
               {lists_[1], "[0]"}});
}

World::~World() {
  std::error_code ignored;
  disk::remove_all(top_, ignored);
}

std::string World::path_of(std::size_t folder) const {
  if (folder == kForeignRoot) return "/home/someone else/repository";
  const std::string& place = places_.at(folder);
  return top_ + "/" + (place.starts_with("./") ? places_[kRoot] + place.substr(1) : place);
}

std::vector<std::string> World::free_places(bool also_in_root) const {
  std::vector<std::string> places{"a", "b", "c", "d", "e", "f", "g", "h"};
  if (also_in_root) places.insert(places.end(), {"./m", "./n"});
  std::erase_if(places, [&](const std::string& place) {
    return place == original_ || std::ranges::count(places_, place) > 0;
  });
  return places;
}

void World::add_folder(const std::string& place) {
  places_.push_back(place);
  disk::create_directory(path_of(places_.size() - 1));
}

void World::move(std::size_t folder, const std::string& place) {
  const std::string before = path_of(folder);
  places_.at(folder) = place;
  disk::rename(before, path_of(folder));
}

void World::copy_root(const std::string& place) {
  if (original_) disk::remove_all(top_ + "/" + *original_);
  original_ = std::exchange(places_[kRoot], place);
  disk::copy(top_ + "/" + *original_, root(), disk::copy_options::recursive);
}

std::string World::new_tag(std::size_t folder) {
  return std::to_string(folder) + "-" + std::to_string(++tags_);
}

void World::add_dialogue(const std::string& stored_root) {
  const std::string folder = "workspace/agents/" + std::to_string(dialogues_.size());
  disk::create_directories(root() + "/" + folder);
  const auto reference = [&] { return '"' + stored_root + "/" + new_tag(kRoot) + '"'; };
  write_files({{dialogues_.emplace_back(folder + "/dialogue.json"),
                R"({"path": ")" + stored_root + "/" + folder + R"(", "cwd": )" + reference() + "}"},
               {lists_.emplace_back(folder + "/step_1.json"), "[" + reference() + "]"}});
}

void World::store(const std::string& file, std::size_t folder) {
  std::string text = read_file(os::native_file_system(), root() + "/" + file).value();
  text.insert(text.size() - 1, ", \"" + path_of(folder) + "/" + new_tag(folder) + '"');
  write_files({{file, text}});
}

std::vector<Reference> World::references() const {
  std::vector<Reference> references;
  for (const auto& [file, text] : read_files()) {
    for (const std::string_view piece : split(text, '"')) {
      std::string_view tag = name_of(piece);
      if (!piece.starts_with('/') || tag.find('-') == std::string_view::npos) continue;
      references.push_back({file, std::string(parent_of(piece)), std::string(tag)});
      references.back().meant = to_number<std::size_t>(take_until(tag, '-')).value();
    }
  }
  return references;
}

World::Files World::read_files() const {
  Files files;
  for (const auto* names : {&lists_, &dialogues_}) {
    for (const std::string& name : *names)
      files[name] = read_file(os::native_file_system(), root() + "/" + name).value();
  }
  return files;
}

void World::write_files(const Files& files) const {
  for (const auto& [name, text] : files)
    write_file(os::native_file_system(), root() + "/" + name, text);
}

}  // namespace paths_align::test
