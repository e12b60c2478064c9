#include "store/stores.h"

#include <array>
#include <utility>

#include "store/binary/binary_store.h"
#include "store/detect/detect.h"
#include "store/json/json_store.h"
#include "store/kinds.h"
#include "store/sqlite/sqlite_store.h"

namespace paths_align::store {
namespace {

struct Kind {
  Claims* claims;
  MakeStore* make;
  bool is_text = true;
};

bool anything(Input& /*input*/) { return true; }

// The first kind that claims a file reads it.
constexpr std::array kKinds{
    Kind{link::claims, link::make_store, false},
    Kind{sqlite::claims, sqlite::make_store, false},
    Kind{json::claims_lines, json::make_lines_store},
    Kind{zstd::claims, zstd::make_store, false},
    Kind{launcher::claims, launcher::make_store, false},
    Kind{detect::claims_settings, detect::make_settings_store},
    Kind{detect::claims_json, detect::make_json_store},
    Kind{binary::claims, binary::make_store, false},
    Kind{toml::claims, toml::make_store},
    Kind{yaml::claims, yaml::make_store},
    Kind{xml::claims, xml::make_store},
    Kind{csv::claims, csv::make_store},
    Kind{git::claims, git::make_store},
    Kind{recipe::claims, recipe::make_store},
    Kind{script::claims, script::make_store},
    Kind{text::claims_plain, text::make_plain_store},
    Kind{anything, detect::make_unknown_store},
};

}  // namespace

Stores::Stores(Policy policy) : policy_(std::move(policy)), stores_(kKinds.size() + 1) {}

Store& Stores::of(Input& input) {
  std::size_t kind = 0;
  while (!kKinds.at(kind).claims(input)) ++kind;
  auto* make = kKinds[kind].make;
  const bool is_text = kKinds[kind].is_text;
  if (policy_.reads_as_text && is_text) {
    kind = kKinds.size();
    make = text::make_plain_store;
  }
  if (!stores_[kind]) stores_[kind] = make(policy_);
  if (!is_text || !detect::starts_as_wide_text(input)) return *stores_[kind];
  wide_ = detect::make_wide_store(*stores_[kind]);
  return *wide_;
}

}  // namespace paths_align::store
