#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "store/encoding.h"
#include "store/json_string.h"
#include "store/store.h"

// An edit passes outwards through the strings that enclose it, and gains a level of escapes at
// each.
namespace paths_align::store::json {

class EditSink {
 public:
  virtual ~EditSink() = default;

  // Edits come in order. One that `continues` a path is written in the style of the one before.
  // This base class drops them.
  virtual void put(std::size_t /*begin*/, std::size_t /*end*/, std::string_view /*text*/,
                   bool /*continues*/) {}
};

// Whether a document has no raw non-ASCII text and so should get none. Looks only if asked.
class AsciiCheck {
 public:
  explicit AsciiCheck(std::string_view text) : text_(text) {}

  bool is_ascii();

 private:
  std::string_view text_;
  std::optional<bool> is_ascii_;
};

// Turns edits of a decoded string into edits of the JSON around it.
class StringEscaper final : public EditSink {
 public:
  // `raw` lies at `offset` in that JSON. `outermost` is null for JSON that is itself in a string.
  StringEscaper(std::string_view raw, std::size_t offset, AsciiCheck* outermost,
                std::string& buffer, EditSink& outer)
      : raw_(raw),
        offset_(offset),
        map_(raw),
        outermost_(outermost),
        buffer_(buffer),
        outer_(outer) {}

  void put(std::size_t begin, std::size_t end, std::string_view text, bool continues) override;

 private:
  std::string_view raw_;
  std::size_t offset_;
  OffsetMap map_;
  EscapeStyle style_;
  AsciiCheck* outermost_;
  std::string& buffer_;
  EditSink& outer_;
};

// Passes edits on, and also applies them to a copy of the text.
class EditedCopy final : public EditSink {
 public:
  EditedCopy(std::string_view text, std::string& copy, EditSink& outer)
      : text_(text), copy_(copy), outer_(outer) {}

  void put(std::size_t begin, std::size_t end, std::string_view text, bool continues) override {
    copy_.append(text_.substr(copied_, begin - copied_)).append(text);
    copied_ = end;
    outer_.put(begin, end, text, continues);
  }
  void finish() { copy_ += text_.substr(copied_); }

 private:
  std::string_view text_;
  std::string& copy_;
  std::size_t copied_ = 0;
  EditSink& outer_;
};

// The edits of a document or of a block of lines, in the bytes as they are saved. They wait here
// because a record may turn out to be broken at its very end. Unchanged bytes are never copied.
class EditList {
 public:
  // Starts an empty list for `bytes`, which must outlive its use.
  void reset(std::string_view bytes);

  // Gives all of the bytes to `sink`, kept or replaced.
  void send(Sink& sink) const;
  // Sets `output` to the edited bytes.
  void apply(std::string& output) const;

 private:
  friend class EditRecorder;

  struct Edit {
    std::size_t begin;
    std::uint32_t old_size;
    std::uint32_t new_size;
  };

  template <typename Keep, typename Replace>
  void for_each_piece(Keep keep, Replace replace) const;

  std::string_view bytes_;
  std::vector<Edit> edits_;
  std::string new_bytes_;  // of all edits, one after another
};

// Adds the edits of one record to a list.
class EditRecorder final : public EditSink {
 public:
  // The record is saved at `saved`, inside the list's bytes, and `text` is its UTF-8 form.
  EditRecorder(EditList& list, const char* saved, std::string_view text, const Encoding& encoding);

  void put(std::size_t begin, std::size_t end, std::string_view text, bool continues) override;
  // Takes back all that this recorder added.
  void discard();

 private:
  std::size_t saved_offset(std::size_t text_offset);

  EditList& list_;
  std::string_view text_;
  Encoding encoding_;
  std::size_t first_edit_;
  std::size_t first_new_byte_;
  std::size_t text_at_ = 0;
  std::size_t saved_at_;
};

}  // namespace paths_align::store::json
