#include "store/json/vector_search.h"

#include <algorithm>

namespace paths_align::store::json {

std::size_t find_word(std::string_view text, std::string_view word) {
  return std::min(text.find(word), text.size());
}

}  // namespace paths_align::store::json
