#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "os/process.h"
#include "support/text.h"

namespace paths_align::cli {

enum class Style { plain, bold, dim, red, green, yellow };
enum class Colour { automatic, always, never };

// Buffered lines for people. All text passes through printable(), as most of it is the user's.
class Console {
 public:
  Console(os::Stream stream, Colour colour);

  Console& add(std::string_view text, Style style = Style::plain);
  void end_line();
  void line(std::string_view text, Style style = Style::plain) { add(text, style).end_line(); }
  // Shows each item or, of more than `most`, the first ones and the option that lists all.
  template <typename Items, typename Show>
  void some(const Items& items, std::size_t most, const std::string& option, Show show) {
    const std::size_t shown = items.size() <= most ? items.size() : most - 1;
    std::for_each_n(items.begin(), shown, show);
    if (shown == items.size()) return;
    line("  and " + counted(items.size() - shown, "other") + "; " + option + " lists all",
         Style::dim);
  }
  // False if anything could not be written.
  bool flush();

 private:
  os::Stream stream_;
  bool coloured_;
  bool failed_ = false;
  std::string buffer_;
};

// Appears on standard error once a run has taken a while, and leaves no trace.
class ProgressBar {
 public:
  ~ProgressBar();
  void update(std::size_t done, std::size_t total);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(300);
  std::size_t width_ = 0;
};

}  // namespace paths_align::cli
