#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "store/json/edit/level_base.h"
#include "store/json/index/indexed_line.h"

namespace paths_align::store::json {

// Does a Level's work for a line of a log, from the few events of walk_to_hits(). It gives up where
// the members that those leave out may matter: for a key, a command and a URI object.
class HitLevel final : public LevelBase {
 public:
  HitLevel(Editor& editor, const Policy& policy) : LevelBase(editor, policy) {}

  // Returns false if it gave up, or if the line is not plain JSON. What it did is then void.
  bool edit(IndexedLine& line, std::span<const Route> routes, AsciiCheck& ascii_check,
            EditSink& sink);

  void open(bool is_object) override { cursor_.open(is_object); }
  void close() override { cursor_.close(); }
  void key(std::string_view raw) override;
  void string(std::string_view raw) override;
  void scalar() override { cursor_.value(); }

 private:
  bool has_hit(std::string_view raw);
  bool may_depend_on_members();
  bool can_edit_by_lines(std::string_view raw) const;

  const IndexedLine* line_ = nullptr;
  std::span<const std::uint32_t> hits_;  // from the current string on
  bool has_given_up_ = false;
  std::optional<bool> may_hold_uri_object_;
};

}  // namespace paths_align::store::json
