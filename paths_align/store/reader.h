#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "store/stores.h"
#include "support/parallel.h"

namespace paths_align::store {

// Old paths to look for, whatever is to become of them.
class Sought {
 public:
  // Text under a `settled` path counts for no rule with a shorter old path.
  explicit Sought(match::Stage rules, std::span<const match::Path> settled = {});

 private:
  friend class Reader;

  std::size_t count_;
  match::Matcher matcher_;
};

struct Mentions {
  std::set<std::size_t> rules;  // by index
  bool is_unclear = false;      // the file is unreadable, or may hold an OLD that cannot be reached

  bool may_hold_any() const { return is_unclear || !rules.empty(); }
};

// Asks the stores about one file after another, of any kind, and changes nothing. Use one per
// thread. Its functions throw os::Error or store::Error about the one file.
class Reader {
 public:
  Reader(
      os::FileSystem& fs, Policy policy, std::function<void()> check_cancelled = [] {});

  // `path` is absolute. Open the file anew for each question.
  Reader& open(const std::string& path, bool is_link = false);
  Input& input() { return input_; }

  // As in Store.
  std::optional<Fault> list_paths(const PathVisitor& visit);
  // What a run with these rules would do.
  Outcome preview(const match::Matcher& rules);
  // The same, with the content that it would leave. Not for a database.
  Outcome rewrite(const match::Matcher& rules, std::string& content);
  Mentions mentions(const Sought& sought);

 private:
  Input input_;
  Stores stores_;
  Stores stores_with_changes_;
};

// As Workers::for_each(), and each thread has a reader of its own.
using ReadTask = std::function<void(std::size_t index, unsigned worker, Reader& reader)>;
void read_each(os::FileSystem& fs, const Policy& policy, const Workers& workers, std::size_t count,
               const ReadTask& task, bool is_shown = false);

}  // namespace paths_align::store
