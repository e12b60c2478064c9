#pragma once

#include <string>

#include "store/sqlite/connection.h"

// Each connection is returned inside its transaction.
namespace paths_align::store::sqlite {

// Sees every committed row, and creates, changes and removes no file.
Connection open_for_reading(const std::string& path);
// Commits are durable, and neither triggers nor foreign key actions run.
Connection open_for_writing(const std::string& path);
// Empty and private. It lives in memory, and overflows into the system's temporary folder. Alone
// among these, it has no open transaction.
Connection open_scratch();
// A private copy, set up as by open_for_writing(), on which to try an update.
Connection open_copy(const Connection& original);

}  // namespace paths_align::store::sqlite
