#include "run/script.h"

#include <gtest/gtest.h>

#include <sstream>

#include "os/process.h"
#include "support/text.h"

namespace paths_align::test {
namespace {

constexpr std::size_t kEventsInASequence = 10;

unsigned setting(const char* name, unsigned otherwise) {
  return to_number<unsigned>(os::environment(name).value_or("")).value_or(otherwise);
}

std::string shrunk(const Script& script, const std::string& fault, const Play& play) {
  for (const std::string& text : script.shorter_texts()) {
    Script shorter(text);
    if (const std::string still = play(shorter); !still.empty())
      return shrunk(shorter, still, play);
  }
  return '"' + script.text() + "\"\n" + fault;
}

}  // namespace

Script::Script(std::string_view text) {
  steps_.clear();
  for (const std::string_view piece : split(text, ';')) {
    std::istringstream words{std::string(piece)};
    Step& step = steps_.emplace_back();
    words >> step.event;
    for (std::size_t choice = 0; words >> choice;) step.choices.push_back(choice);
  }
}

std::optional<std::string> Script::next_event(const std::vector<std::string>& events) {
  if (random_ && step_ < kEventsInASequence)
    steps_.push_back({events[(*random_)() % events.size()], {}});
  if (step_ + 1 == steps_.size()) return std::nullopt;
  choice_ = 0;
  return steps_[++step_].event;
}

std::size_t Script::below(std::size_t count) {
  std::vector<std::size_t>& choices = steps_[step_].choices;
  if (choice_ == choices.size()) choices.push_back(random_ ? (*random_)() % count : 0);
  return choices[choice_++] % count;
}

std::string Script::text() const {
  std::string text;
  for (const Step& step : steps_) {
    text += (text.empty() ? "" : "; ") + step.event;
    for (const std::size_t choice : step.choices) text += " " + std::to_string(choice);
  }
  return text;
}

std::vector<std::string> Script::shorter_texts() const {
  std::vector<std::string> texts;
  for (auto step = static_cast<std::ptrdiff_t>(steps_.size()) - 1; step > 0; --step) {
    Script shorter = *this;
    shorter.steps_.erase(shorter.steps_.begin() + step);
    texts.push_back(shorter.text());
  }
  return texts;
}

unsigned play_random_scripts(unsigned usual_count, const Play& play) {
  const unsigned first = setting("PATHS_ALIGN_MODEL_SEED", 1);
  const unsigned count = setting("PATHS_ALIGN_MODEL_COUNT", usual_count);
  unsigned failures = 0;
  for (unsigned seed = first; seed < first + count && failures < 10; ++seed) {
    Script script(seed);
    const std::string fault = play(script);
    if (fault.empty()) continue;
    ADD_FAILURE() << "seed " << seed << " comes down to " << shrunk(script, fault, play);
    ++failures;
  }
  return count;
}

void play_scripts(const std::vector<std::string>& texts, const Play& play) {
  for (const std::string& text : texts) {
    Script script(text);
    EXPECT_EQ(play(script), "") << text;
  }
}

}  // namespace paths_align::test
