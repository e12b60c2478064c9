#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/encoding.h"
#include "store/json/edit/edit_sink.h"
#include "store/store.h"

namespace paths_align::store::json {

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
