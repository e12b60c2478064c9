#pragma once

#include <cstddef>
#include <string_view>

#include "match/spelling.h"

// What the scheme of a URI says about its path. `slashes` is the position after the scheme's colon.
namespace paths_align::match {

struct EditorUri {
  std::size_t start = std::string_view::npos;  // of the scheme; npos if this is no such URI
  std::size_t path = 0;                        // of the path's first slash
  Spelling::Form form = Spelling::Form::uri_path;
};

// The URIs by which VS Code, and the editors that follow it, name a file.
EditorUri editor_uri_path(std::string_view text, std::size_t slashes);

// Whether it is the URL of a web server or an object store, whose paths are not a disk's.
bool is_web_url(std::string_view text, std::size_t slashes);

}  // namespace paths_align::match
