#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace paths_align::store::json {

// The keys of a Field that have yet to be passed. With none left, all from here on is taken.
using Route = std::span<const std::string>;
inline constexpr Route kNoKeysLeft;
inline constexpr std::span<const Route> kEverything{&kNoKeysLeft, 1};

bool takes_everything(std::span<const Route> routes);

// Where a scan is in a document, and whether the policy takes what is there. Follows the events of
// a JsonVisitor.
class FieldCursor {
 public:
  explicit FieldCursor(std::span<const std::string> skip_keys) : skip_keys_(skip_keys) {}

  // Starts a document of which only what `routes` lead to is taken.
  void reset(std::span<const Route> routes);
  void open(bool is_object);
  void close();
  void key(std::string_view raw);
  void value() {
    if (steps_.empty() || steps_.back().is_object) return;
    ++steps_.back().count;
    if (taken_depth_ >= depth()) follow(std::to_string(steps_.back().count - 1));
  }

  std::size_t depth() const { return steps_.size(); }
  bool takes_value() const { return skipped_depth_ == 0 && taken_depth_ <= depth(); }
  bool takes_key() const { return takes_value() && (taken_depth_ < depth() || is_any_key_); }
  // What is taken of JSON that the current value holds in a string. Valid until the next event.
  std::span<const Route> routes_into_value() const;

  // The key of the current member, as it is stored; empty in a list.
  std::string_view raw_key() const { return steps_.empty() ? "" : steps_.back().raw_key; }
  // The same for a container further out; empty beyond the outermost.
  std::string_view raw_key(std::size_t out) const {
    return out < steps_.size() ? steps_[steps_.size() - 1 - out].raw_key : "";
  }
  bool is_in_list() const { return !steps_.empty() && !steps_.back().is_object; }
  // Whether the current member of the innermost container has this key.
  bool is_at_key(std::string_view name);
  // A JSON pointer, in which `…` stands for the end of a very long key and for the middle of a very
  // long way. Each change carries one, so their size must not grow with the document's.
  std::string pointer() const;

 private:
  static constexpr std::size_t kNowhere = static_cast<std::size_t>(-1);

  struct Step {
    bool is_object;
    std::size_t count;
    std::string_view raw_key;
    // The part of `routes_` that leads into this container. Its current member's part follows.
    std::size_t first_route;
    std::size_t end_route;
  };

  void follow(std::string_view name);
  std::size_t first_route_into_value() const {
    return steps_.empty() ? 0 : steps_.back().end_route;
  }

  std::span<const std::string> skip_keys_;
  std::vector<Step> steps_;
  std::vector<Route> routes_;
  std::size_t skipped_depth_ = 0;  // of the key that is left alone; 0 for none
  std::size_t taken_depth_ = 0;    // of the member at which a route ended; 0 for the document
  bool is_any_key_ = false;        // that route ended in `*`
  std::string buffer_;
};

}  // namespace paths_align::store::json
