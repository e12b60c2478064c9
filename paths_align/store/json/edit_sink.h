#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "store/json/encoding.h"
#include "store/json/json_string.h"

// Edits are never collected. Each passes outwards through the strings that enclose it, gaining a
// level of escapes at each, and is spliced into the output at once.
namespace paths_align::store::json {

class EditSink {
 public:
  virtual ~EditSink() = default;

  // Edits come in order. One that `continues` a path is written in the style of the one before.
  virtual void put(std::size_t begin, std::size_t end, std::string_view text, bool continues) = 0;
};

// Writes the edited text after whatever `output` holds.
class Splicer final : public EditSink {
 public:
  Splicer(std::string_view text, const Encoding& encoding, std::string& output)
      : text_(text), encoding_(encoding), output_(output) {}

  void put(std::size_t begin, std::size_t end, std::string_view text, bool continues) override;
  void finish();

 private:
  std::string_view text_;
  Encoding encoding_;
  std::string& output_;
  std::size_t copied_ = 0;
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
      : splicer_(text, {}, copy), outer_(outer) {}

  void put(std::size_t begin, std::size_t end, std::string_view text, bool continues) override {
    splicer_.put(begin, end, text, continues);
    outer_.put(begin, end, text, continues);
  }
  void finish() { splicer_.finish(); }

 private:
  Splicer splicer_;
  EditSink& outer_;
};

class NoSink final : public EditSink {
 public:
  void put(std::size_t, std::size_t, std::string_view, bool) override {}
};

}  // namespace paths_align::store::json
