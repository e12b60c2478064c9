#include "store/stores.h"

#include <array>
#include <utility>

#include "store/json/json_store.h"
#include "store/link/link_store.h"
#include "store/sqlite/sqlite_store.h"

namespace paths_align::store {
namespace {

struct Kind {
  bool (*claims)(Input&);
  std::unique_ptr<Store> (*make)(const Policy&);
};

bool anything(Input& /*input*/) { return true; }

// The first kind that claims a file reads it.
constexpr std::array kKinds{
    Kind{link::claims, link::make_store},
    Kind{sqlite::claims, sqlite::make_store},
    Kind{json::claims_lines, json::make_lines_store},
    Kind{anything, json::make_document_store},
};

}  // namespace

Stores::Stores(Policy policy) : policy_(std::move(policy)), stores_(kKinds.size()) {}

Store& Stores::of(Input& input) {
  std::size_t kind = 0;
  while (!kKinds.at(kind).claims(input)) ++kind;
  if (!stores_[kind]) stores_[kind] = kKinds[kind].make(policy_);
  return *stores_[kind];
}

}  // namespace paths_align::store
