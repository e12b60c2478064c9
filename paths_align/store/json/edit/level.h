#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "match/filter.h"
#include "store/json/edit/edit_sink.h"
#include "store/json/edit/editor.h"
#include "store/json/edit/object_keys.h"
#include "store/json/fields/field_cursor.h"
#include "store/json/index/indexed_line.h"
#include "store/json/syntax.h"
#include "store/json/uri/uri_object.h"
#include "store/json_string.h"

namespace paths_align::store::json {

// What Level and HitLevel share: their place in a document, and the way back into it for an edit.
class LevelBase : public JsonVisitor {
 public:
  const FieldCursor& cursor() const { return cursor_; }
  // Of the string that is being edited.
  std::size_t string_offset() const { return string_offset_; }

 protected:
  LevelBase(Editor& editor, const Policy& policy)
      : editor_(editor), policy_(policy), cursor_(policy.skip_keys) {}

  // `outermost` is as for StringEscaper.
  void start(std::string_view text, std::span<const Route> routes, AsciiCheck* outermost,
             EditSink& sink) {
    text_ = text;
    outermost_ = outermost;
    sink_ = &sink;
    cursor_.reset(routes);
  }

  std::size_t offset_of(std::string_view raw) const {
    return static_cast<std::size_t>(raw.data() - text_.data());
  }

  // Calls `edit` with the decoded text of `raw`, which is all or part of a value, and with the sink
  // for edits of that text.
  template <typename Edit>
  void edit_decoded(std::string_view raw, Edit edit) {
    StringEscaper escaper(raw, offset_of(raw), outermost_, escaped_, *sink_);
    edit(decode(raw, decoded_), editor_.only_counts() ? *sink_ : escaper);
  }

  Editor& editor_;
  const Policy& policy_;
  std::string_view text_;
  AsciiCheck* outermost_ = nullptr;
  EditSink* sink_ = nullptr;
  FieldCursor cursor_;
  std::size_t string_offset_ = 0;
  std::string decoded_;
  std::string escaped_;
};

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
    bool runs_program;  // then its "command" is a program's name, which no shell reads
  };

  bool has_candidate(std::string_view raw);
  void edit_value(std::string_view raw, std::string_view text, EditSink& sink);
  void follow_cells(std::string_view raw);
  bool edit_as_dialect(std::string_view text, EditSink& sink);
  void add_authority(std::string_view after_raw, std::string_view authority);

  const match::Filter* filter_ = nullptr;
  std::size_t candidate_ = 0;
  bool edits_comments_ = false;
  bool follows_commands_ = false;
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
