#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "store/json/edit/edit_sink.h"
#include "store/json/edit/editor.h"
#include "store/json/fields/field_cursor.h"
#include "store/json/rewriter.h"
#include "store/json/syntax.h"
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

}  // namespace paths_align::store::json
