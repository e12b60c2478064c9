#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "run/workspace/session.h"
#include "store/reader.h"

// Questions about a session's files. They change and report nothing.
namespace paths_align::run {

using store::Mentions;

// As store::read_each(), by the session's settings.
void read_each(const Session& session, std::size_t count, const store::ReadTask& task,
               bool is_shown = false);

// For each file, the rules that would change it. A kept file has none.
std::vector<Mentions> find_mentions(const Session& session,
                                    std::span<const selection::FoundFile> files, match::Stage rules,
                                    std::span<const match::Path> settled = {});

}  // namespace paths_align::run
