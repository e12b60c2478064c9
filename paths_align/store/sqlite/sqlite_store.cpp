#include "store/sqlite/sqlite_store.h"

#include <utility>

#include "store/in_place.h"
#include "store/sqlite/database.h"
#include "store/sqlite/rows.h"

namespace paths_align::store {
namespace sqlite {
namespace {

// The rewriter sees one value at a time, and is told with each what to take in it.
Policy policy_for_values(Policy policy) {
  policy.take.clear();
  return policy;
}

class SqliteStore final : public Store {
 public:
  SqliteStore(const Policy& policy, std::vector<RowRule> row_rules)
      : policy_(policy), row_rules_(std::move(row_rules)), rewriter_(policy_for_values(policy)) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    input.close();
    visit_paths(input.path(), policy_, rewriter_, visit);
    return std::nullopt;
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    input.close();
    return sqlite::plan(input.path(), {policy_, rules, row_rules_, rewriter_}, sink);
  }

 private:
  Policy policy_;
  std::vector<RowRule> row_rules_;
  json::Rewriter rewriter_;
};

}  // namespace

bool claims(Input& input) { return input.head().starts_with(kHeader); }

std::unique_ptr<Store> make_store(const Policy& policy) {
  return make_store_with_rules(policy, {});
}

std::unique_ptr<Store> make_store_with_rules(const Policy& policy, std::vector<RowRule> rules) {
  return std::make_unique<SqliteStore>(policy, std::move(rules));
}

}  // namespace sqlite

Applied edit_in_place(const std::string& path, os::File& record, Direction direction, bool dry_run,
                      std::vector<Change>* changes) {
  const auto read = [&](std::uint64_t offset, char* buffer, std::size_t size) {
    return record.read(offset, buffer, size);
  };
  return sqlite::apply(path, read, direction, dry_run, changes);
}

}  // namespace paths_align::store
