#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace paths_align::match {

// What is known of a line up to one place in it. It only moves forwards, so it reads each byte
// once.
class LineSoFar {
 public:
  static constexpr std::size_t kNowhere = std::string_view::npos;

  struct State {
    bool word_has_slash = false;
    std::size_t url_slashes = kNowhere;  // of the first `://` in this word, after the colon
    bool last_quote_closed = false;
    // Where the line, or the quotation that is open in it, begins; nowhere once one has closed.
    std::size_t value_begin = 0;
    char value_quote = '\0';
    bool value_has_arguments = false;  // a flag or a path after a space makes it a command
  };

  explicit LineSoFar(std::string_view text) : text_(text) {}

  const State& up_to(std::size_t at);

 private:
  void read_blank();
  void read_quote();
  void begin_value(std::size_t begin, char quote);

  std::string_view text_;
  std::size_t read_ = 0;
  State state_;
  std::array<bool, 6> in_quotes_{};  // for each mark, bare and escaped
};

}  // namespace paths_align::match
