#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "store/json_string.h"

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

}  // namespace paths_align::store::json
