#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace paths_align::store::json {

// Where a scan is in a document. Follows the events of a JsonVisitor.
class Location {
 public:
  explicit Location(std::span<const std::string> skip_keys) : skip_keys_(skip_keys) {}

  void reset();
  void open(bool is_object);
  void close();
  void key(std::string_view raw);
  void value() {
    if (!steps_.empty()) ++steps_.back().count;
  }

  std::size_t depth() const { return steps_.size(); }
  // Whether the current key, or one above it, is to be left alone.
  bool is_skipped() const { return skipped_depth_ != 0; }
  // Whether the current member of the innermost container has this key.
  bool is_at_key(std::string_view name);
  std::string pointer() const;

 private:
  struct Step {
    bool is_object;
    std::size_t count;
    std::string_view raw_key;
  };

  std::span<const std::string> skip_keys_;
  std::vector<Step> steps_;
  std::size_t skipped_depth_ = 0;
  std::string buffer_;
};

}  // namespace paths_align::store::json
