#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "match/filter.h"
#include "store/json/edit/edit_sink.h"
#include "store/json/edit/level_base.h"
#include "store/json/edit/object_keys.h"
#include "store/json/fields/field_cursor.h"
#include "store/json/rewriter.h"
#include "store/json/uri/uri_object.h"

namespace paths_align::store::json {

// Picks the strings of one document, the outermost or one inside a string, for the Editor.
class Level final : public LevelBase {
 public:
  Level(Editor& editor, const Policy& policy) : LevelBase(editor, policy) {}

  // The filter has no candidate before `first_candidate`. `outermost` is as for StringEscaper.
  void reset(std::string_view text, std::span<const Route> routes, const match::Filter& filter,
             std::size_t first_candidate, AsciiCheck* outermost, EditSink& sink);

  void open(bool is_object) override;
  void close() override;
  void key(std::string_view raw) override;
  void string(std::string_view raw) override;
  void scalar() override { cursor_.value(); }
  // Edits the comments before this string, or before the end of the text. History keeps its own.
  void pass_comments(std::string_view raw);

 private:
  struct Container {
    std::size_t first_key;
    std::size_t first_command;
    bool has_args;  // then its "command" is a program's name, which no shell reads
  };

  bool has_candidate(std::string_view raw);
  void edit_value(std::string_view raw, std::string_view text, EditSink& sink);
  void follow_cells(std::string_view raw);
  bool edit_as_dialect(std::string_view text, EditSink& sink);
  void add_authority(std::string_view after_raw, std::string_view authority);

  const match::Filter* filter_ = nullptr;
  std::size_t candidate_ = 0;
  bool edits_comments_ = false;
  std::size_t passed_ = 0;  // where the last string ends

  std::vector<Container> containers_;
  ObjectKeys keys_;
  UriObjectReader uris_;
  std::vector<std::size_t> commands_;  // offsets of those that were treated as a shell's

  // Of a notebook's current cell.
  bool is_code_cell_ = true;
  bool is_foreign_cell_ = false;

  std::string new_name_;
};

}  // namespace paths_align::store::json
