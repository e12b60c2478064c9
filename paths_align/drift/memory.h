#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drift/alias_table.h"
#include "drift/chain.h"
#include "select/location.h"
#include "support/hash.h"

namespace paths_align::drift {

using selection::Location;

// An alias whose OLD has been seen to be missing.
struct WatchedAlias {
  Alias alias;
  bool paused = false;  // and then came back
};

// A file or folder that a run had to leave.
struct Retry {
  std::shared_ptr<const Chain> chain;  // what it has missed; many files share one
  std::optional<Hash> fault;           // identifies the content, if that was at fault
  std::optional<Hash> stamp;           // its size and time when it was left
  bool was_missing = false;            // at the last run
};

// A rule that may be due, but that only the user can judge.
struct Doubt {
  std::string key;  // of the one file that it concerns; empty for a root that a dialogue stored
  match::Rule rule;
};

// What one run tells the next: .paths_align/memory.json.
struct Memory {
  std::optional<Location> location;
  // Other paths at which files may have been saved since they were last healed: a link that leads
  // to the same place, or where the root stood during a migration or a heal that was undone.
  std::vector<Location> other_names;
  std::vector<Location> earlier;
  std::optional<Hash> selection;
  std::vector<WatchedAlias> aliases;
  std::map<std::string, Retry, std::less<>> retries;  // by key
  std::vector<Doubt> doubts;

  // Lets the retries follow a later move. The alias table takes only drift, by itself.
  void extend_retries(const Chain& later);
  // Lets the doubts follow a move, and the watched aliases too if it is drift, as the table does.
  void follow(const Chain& move);
};

// A step with this source and no rules stands for the aliases in a run's first chain.
inline constexpr const char* kSameAliases = "same aliases";

// What recovery needs to do a run's work again. The journal carries it.
struct Intent {
  std::vector<Chain> chains;
  std::vector<std::string> skip_keys;
  TableEdit table_edit;
  bool blobs = false;

  // With kSameAliases spelled out.
  Chain whole_chain(std::size_t index) const;
};

// The empty text is the empty memory. The readers return nothing for damaged text, and throw
// Failure for a newer version.
std::string to_text(const Memory& memory);
std::optional<Memory> read_memory(std::string_view text);
std::string to_text(const Intent& intent);
std::optional<Intent> read_intent(std::string_view text);

}  // namespace paths_align::drift
