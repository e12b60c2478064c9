#pragma once

#include <map>
#include <string>
#include <vector>

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string_view>
#include "match/matcher.h"
#include "store/json/rewriter.h"
#include "store/outcome.h"
#include "store/sqlite/record.h"
#include "store/sqlite/rows.h"
#include "store/sqlite/schema.h"

namespace paths_align::store::sqlite {

// What to change in a database.
struct Request {
  const Policy& policy;
  const match::Matcher& matcher;
  const std::vector<RowRule>& row_rules;
  std::deque<json::Rewriter>& rewriters;  // at least one for each thread
  unsigned threads = 1;
};

// By table: which of the rows that would change, in the order of a scan, are to stay as they are.
using KeptRows = std::map<std::string, std::vector<bool>>;

// Reads the tables that the request reaches, and gives the writer each row that changes.
Outcome plan_rows(Connection& connection, const Schema& schema, const Request& request,
                  const KeptRows& kept, RecordWriter& writer);

// Whether a BLOB is wholly UTF-8 text. Binary formats such as Protocol Buffers are often valid
// UTF-8 too, but have control characters, and store lengths that a rewrite would make wrong.
bool is_text_blob(std::string_view bytes);

// The BLOBs of one database that hold an old path and are not rewritten. Threads may share it.
class UnwrittenBlobs {
 public:
  explicit UnwrittenBlobs(const match::Matcher& rules);

  // For one that --blobs would rewrite.
  void note_text() { has_text_ = true; }
  // For any that is not text.
  void search_binary(std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    has_binary_ = has_binary_ || holds_old_path_(bytes);
  }
  std::optional<Leftover> leftover() const;

 private:
  std::function<bool(std::string_view)> holds_old_path_;
  std::mutex mutex_;
  std::atomic<bool> has_text_ = false;
  bool has_binary_ = false;
};

}  // namespace paths_align::store::sqlite
