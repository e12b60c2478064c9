#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "match/path.h"
#include "profile/codex/line_table.h"
#include "store/store.h"

// A rollout is the log of one Codex thread: JSON Lines, perhaps compressed, with a header first.
namespace paths_align::profile::codex {

// A fork holds only its own lines, and says how much of another rollout comes before them.
struct Base {
  std::string id;
  std::int64_t end_ordinal = 0;  // of the first line that the fork does not take
  std::int64_t end_offset = 0;
};

struct Header {
  std::string thread;
  std::string id;  // by which others refer to it; a thread that was rewound has several rollouts
  std::optional<match::Path> folder;
  std::optional<Base> base;
  bool has_unknown_base = false;
};

std::string read_first_line(os::FileSystem& fs, const std::string& path);
// Nothing if the line is not a header as we know it.
std::optional<Header> parse_header(std::string_view line, std::string_view file_name);

struct RolloutEdit {
  const store::Policy& policy;
  const match::Matcher* rules;              // null to leave every path
  std::optional<std::int64_t> base_offset;  // for the header
};

// Plans the file, and fills `lines` even in a preview.
store::Outcome rewrite_rollout(store::Input& input, store::Sink& sink, const RolloutEdit& edit,
                               LineTable& lines);

}  // namespace paths_align::profile::codex
