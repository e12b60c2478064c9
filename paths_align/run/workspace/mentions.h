#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "run/workspace/session.h"
#include "store/reader.h"

// Questions about a session's files. They change and report nothing.
namespace paths_align::run {

using store::Mentions;

// Calls `task` for each index below `count`, on the session's threads, with that thread's reader.
void read_each(
    const Session& session, std::size_t count,
    const std::function<void(std::size_t index, unsigned worker, store::Reader& reader)>& task);

// For each file, the rules that would change it. A kept file has none.
std::vector<Mentions> find_mentions(const Session& session,
                                    std::span<const selection::FoundFile> files, match::Stage rules,
                                    std::span<const match::Path> settled = {});

}  // namespace paths_align::run
