#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace paths_align::test {

// The events of one sequence, each with the choices that were made in it: "start 2 0; move 1 3".
// It is either made up while it is played, or read from that text. The text keeps its meaning when
// events are added to the model, which a seed does not.
class Script {
 public:
  explicit Script(unsigned seed) : random_(seed) {}
  explicit Script(std::string_view text);

  // The first event is "start", and is not asked for. Returns nothing at the end.
  std::optional<std::string> next_event(const std::vector<std::string>& events);
  std::size_t below(std::size_t count);
  template <typename Item>
  Item one_of(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  std::string text() const;
  // The text without each of its events in turn.
  std::vector<std::string> shorter_texts() const;

 private:
  struct Step {
    std::string event;
    std::vector<std::size_t> choices;
  };

  std::optional<std::mt19937> random_;
  std::vector<Step> steps_{{"start", {}}};
  std::size_t step_ = 0;
  std::size_t choice_ = 0;
};

// What happened in a sequence, up to the first thing that went wrong.
class Story {
 public:
  void tell(const std::string& line) {
    if (!has_failed()) lines_ += line + "\n";
  }
  void fail(const std::string& fault) {
    if (!has_failed()) fault_ = fault;
  }
  bool has_failed() const { return !fault_.empty(); }
  std::string fault() const { return has_failed() ? fault_ + "\n" + lines_ : ""; }

 private:
  std::string lines_;
  std::string fault_;
};

// Returns Story::fault().
using Play = std::function<std::string(Script&)>;

// Fails the test with each sequence that goes wrong, cut down to the events that it needs for that.
// PATHS_ALIGN_MODEL_COUNT and PATHS_ALIGN_MODEL_SEED choose the sequences. Returns their number.
unsigned play_random_scripts(unsigned usual_count, const Play& play);
void play_scripts(const std::vector<std::string>& texts, const Play& play);

}  // namespace paths_align::test
