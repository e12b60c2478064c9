#include "cli/console.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace paths_align::cli {
namespace {

bool wants_colour(os::Stream stream, Colour colour) {
  if (colour == Colour::never) return false;
  // Asking also makes a Windows console understand colour codes, so `always` asks too.
  const bool is_terminal = os::is_terminal(stream);
  return colour == Colour::always ||
         (is_terminal && os::environment("NO_COLOR").value_or("").empty());
}

}  // namespace

Console::Console(os::Stream stream, Colour colour)
    : stream_(stream), coloured_(wants_colour(stream, colour)) {}

Console& Console::add(std::string_view text, Style style) {
  static constexpr std::array kCodes{"", "\033[1m", "\033[2m", "\033[31m", "\033[32m", "\033[33m"};
  const bool styled = coloured_ && style != Style::plain;
  if (styled) buffer_ += kCodes.at(static_cast<std::size_t>(style));
  buffer_ += printable(text);
  if (styled) buffer_ += "\033[0m";
  return *this;
}

void Console::end_line() {
  buffer_ += '\n';
  if (buffer_.size() > 1 << 16) flush();
}

bool Console::flush() {
  // A CI runner takes `##[` for a command wherever it stands in a line.
  for (std::size_t at = 0; (at = buffer_.find("##[", at)) != std::string::npos; at += 3) {
    buffer_.insert(at + 2, " ");
  }
  failed_ = !os::write(stream_, buffer_) || failed_;
  buffer_.clear();
  return !failed_;
}

ProgressBar::~ProgressBar() {
  if (width_ > 0) os::write(os::Stream::error, "\r" + std::string(width_, ' ') + "\r");
}

void ProgressBar::update(std::size_t done, std::size_t total) {
  const Clock::time_point now = Clock::now();
  if (now < next_ && (done < total || width_ == 0)) return;
  next_ = now + std::chrono::milliseconds(80);
  constexpr std::size_t kCells = 30;
  const std::size_t filled = done * kCells / total;
  std::string text =
      "[" + std::string(filled, '#') + std::string(kCells - filled, '-') + "] " +
      (done < total ? std::to_string(done * 100 / total) + "% of " + counted(total, "file")
                    : "finishing");
  width_ = std::max(width_, text.size());
  text.resize(width_, ' ');
  os::write(os::Stream::error, "\r" + text);
}

}  // namespace paths_align::cli
