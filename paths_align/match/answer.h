#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "match/spelling.h"

namespace paths_align::match {

// A new path, written the way the stored one was.
struct Answer {
  std::string text;
  Escapes escapes = Escapes::none;
  bool converts_tail = false;  // the separators after it have to become those of the other OS
};

// Writes `neutral` in place of the match that has the spelling `stored` and ends at `end`. With
// `keeps_home`, it is only the names that follow the stored `~/`.
Answer answer(std::string_view text, std::size_t end, const Spelling& stored,
              std::string_view neutral, bool keeps_home);

}  // namespace paths_align::match
