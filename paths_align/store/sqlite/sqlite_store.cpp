#include "store/sqlite/sqlite_store.h"

#include "store/in_place.h"
#include "store/sqlite/database.h"
#include "support/files.h"

namespace paths_align::store {
namespace sqlite {
namespace {

class SqliteStore final : public Store {
 public:
  explicit SqliteStore(const Policy& policy) : rewriter_(policy) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    input.close();
    visit_paths(input.path(), rewriter_, visit);
    return std::nullopt;
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    input.close();
    Plan planned = sqlite::plan(input.path(), rewriter_, rules, !sink.wants_content());
    if (planned.outcome.replacements > 0) sink.record_edits(planned.edits);
    return std::move(planned.outcome);
  }

 private:
  json::Rewriter rewriter_;
};

}  // namespace

bool claims(Input& input) { return input.head().starts_with(kHeader); }

std::unique_ptr<Store> make_store(const Policy& policy) {
  return std::make_unique<SqliteStore>(policy);
}

}  // namespace sqlite

Applied edit_in_place(const std::string& path, os::File& record, Direction direction,
                      bool dry_run) {
  return sqlite::apply(path, read_all(record), direction, dry_run);
}

}  // namespace paths_align::store
