#pragma once

#include <optional>
#include <string_view>

#include "store/outcome.h"

namespace paths_align::store::sqlite {

// Whether a BLOB is wholly UTF-8 text. Binary formats such as Protocol Buffers are often valid
// UTF-8 too, but have control characters, and store lengths that a rewrite would make wrong.
bool is_text_blob(std::string_view bytes);

// The BLOBs of one database that hold an old path and are not rewritten.
struct UnwrittenBlobs {
  bool has_text = false;    // --blobs would rewrite one
  bool has_binary = false;  // nothing would rewrite one

  std::optional<Leftover> leftover() const;
};

}  // namespace paths_align::store::sqlite
