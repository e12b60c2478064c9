#pragma once

#include <memory>

#include "store/store.h"

// The kinds of file that offer only these two functions. stores.cpp says which is asked first.
namespace paths_align::store {

using Claims = bool(Input& input);
using MakeStore = std::unique_ptr<Store>(const Policy& policy);

// Tables whose fields are parted by commas, semicolons or tabs, and quoted as spreadsheets do.
namespace csv {
Claims claims;
MakeStore make_store;
}  // namespace csv

// Git's configuration files. Its other files that name a path are plain text.
namespace git {
Claims claims;
MakeStore make_store;
}  // namespace git

// The programs that pip puts into `Scripts` on Windows. Each is a small executable, then a `#!`
// line, then a zip archive. Both ends find their parts by counting from the end of the file, so
// the line may change its length. It is the one binary file that we edit.
namespace launcher {
Claims claims;
MakeStore make_store;
}  // namespace launcher

// Symbolic links with an absolute target.
namespace link {
Claims claims;
MakeStore make_store;
}  // namespace link

// The files that tell a build what to do: CMake's cache and scripts, Makefiles and Ninja files.
namespace recipe {
Claims claims;
MakeStore make_store;
}  // namespace recipe

// Programs as text, whose paths must be quoted so that they still run: shell scripts, `.env`,
// batch, PowerShell and Python files, and whatever starts with `#!`.
namespace script {
Claims claims;
MakeStore make_store;
}  // namespace script

// TOML, with paths in its keys as well as in its strings.
namespace toml {
Claims claims;
MakeStore make_store;
}  // namespace toml

// XML, with paths in attributes, in text and in CDATA sections.
namespace xml {
Claims claims;
MakeStore make_store;
}  // namespace xml

// YAML, with paths in keys and in scalars of every style.
namespace yaml {
Claims claims;
MakeStore make_store;
}  // namespace yaml

// JSON Lines that are compressed with Zstandard.
namespace zstd {
Claims claims;
MakeStore make_store;
}  // namespace zstd

// The dialects that are not JSON.
namespace dialect {
Claims claims;
MakeStore make_store;
}  // namespace dialect

// Text of no known syntax: documents, logs, and all that no other store reads.
namespace text {
Claims claims_plain;  // names that are never JSON, whatever their first character
MakeStore make_plain_store;
}  // namespace text

}  // namespace paths_align::store
