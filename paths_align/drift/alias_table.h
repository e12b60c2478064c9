#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "drift/chain.h"
#include "match/path.h"

namespace paths_align::drift {

struct Alias {
  match::Path from;
  match::Path to;

  bool same_as(const Alias& other) const {
    return from.same_as(other.from) && to.same_as(other.to);
  }
  std::string text() const { return from.text() + " -> " + to.text(); }
};

// What one run does to the table. Doing it twice changes nothing more.
struct TableEdit {
  Chain drift;
  std::optional<Alias> record;
  std::optional<match::Path> forget;

  bool empty() const { return drift.empty() && !record && !forget; }
};

// path_aliases.json. It is fit for editing by hand, so what is not understood in it is kept.
class AliasTable {
 public:
  // No text is no table yet. Throws Failure if the table cannot be used.
  explicit AliasTable(const std::optional<std::string>& text);
  AliasTable(AliasTable&&) noexcept;
  AliasTable& operator=(AliasTable&&) noexcept;
  ~AliasTable();

  const std::vector<Alias>& aliases() const { return aliases_; }
  // Returns a warning for each alias that had to go.
  std::vector<std::string> apply(const TableEdit& edit);
  bool changed() const { return changed_; }
  std::string text() const;

 private:
  struct Document;

  void follow_drift(const Chain& drift, std::vector<std::string>& warnings);
  void record(const Alias& alias, std::vector<std::string>& warnings);
  // Returns how many of the aliases before `later` it retired.
  std::size_t retire_before(std::size_t later, std::vector<std::string>& warnings);
  void erase(std::size_t index);

  std::unique_ptr<Document> document_;
  std::vector<Alias> aliases_;
  bool changed_ = false;
};

}  // namespace paths_align::drift
