#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "drift/alias.h"
#include "drift/chain.h"
#include "match/path.h"
#include "support/json_file.h"

namespace paths_align::drift {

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
  using Exists = std::function<bool(const match::Path&)>;

  // No text is no table yet. Throws Failure if the table cannot be used.
  explicit AliasTable(const std::optional<std::string>& text);

  const std::vector<Alias>& aliases() const { return aliases_; }
  // Returns a warning for each alias that had to go.
  std::vector<std::string> apply(const TableEdit& edit, const Exists& exists);
  bool changed() const { return changed_; }
  std::string text() const;

 private:
  void follow_drift(const Chain& drift, std::vector<std::string>& warnings);
  void record(const Alias& alias, const Chain& drift, const Exists& exists,
              std::vector<std::string>& warnings);
  // Retires the aliases before `later` that would catch what it writes. Returns its new index.
  std::size_t retire_before(std::size_t later, std::vector<std::string>& warnings);
  // Removes an alias, but lets earlier ones still lead to where it led. Returns how many it added.
  std::size_t bypass(std::size_t index);
  void set_path(std::size_t index, const char* field, match::Path& path, match::Path value);
  void insert(std::size_t index, const Alias& alias);
  void erase(std::size_t index);

  Json json_ = {{"version", 1}, {"aliases", Json::array()}};
  bool has_bom_ = false;
  bool has_crlf_ = false;
  std::vector<Alias> aliases_;
  bool changed_ = false;
};

}  // namespace paths_align::drift
