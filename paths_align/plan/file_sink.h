#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "plan/operation.h"
#include "plan/reverse_edits.h"
#include "store/store.h"

namespace paths_align::plan {

// Takes a store's plan for one file, and stages the new content and its reverse edits. Nothing is
// written before the first change; what came before that is then copied from the file.
class FileSink final : public store::Sink {
 public:
  struct Target {
    Staging* staging;  // null in a preview
    unsigned worker;
    bool is_undoable;
    std::string& buffer;  // the worker's, to spare an allocation for each file
  };

  // `on_first_change` may throw, and says where the operation is to be staged.
  FileSink(store::Input& input, Operation& operation, Target target,
           std::function<void()> on_first_change);

  bool wants_content() const override { return target_.staging != nullptr; }
  void keep(std::string_view bytes) override;
  void replace(std::string_view before, std::string_view after) override;
  void record_edits(std::string_view piece) override;

  // Completes the operation. The file gets the time `modified`, or else keeps its own, advanced by
  // `same_size_advance` if its size stays.
  void finish(std::optional<std::int64_t> modified, std::int64_t same_size_advance);

 private:
  void begin();
  void copy_up_to(std::uint64_t end);
  void note_old(std::string_view bytes);
  void write(std::string_view bytes);
  void write_through(std::string_view bytes);
  void finish_link();
  void finish_record();

  store::Input& input_;
  Operation& operation_;
  Target target_;
  std::function<void()> on_first_change_;
  bool has_begun_ = false;
  std::uint64_t offset_ = 0;  // in the old content
  std::unique_ptr<os::NewFile> file_;
  ReverseEditWriter reverse_edits_;
  // Only content that comes in several pieces needs these. Most is hashed in one call.
  std::optional<Hasher> old_hash_;
  std::optional<Hasher> new_hash_;
  std::optional<Hasher> record_hash_;
};

}  // namespace paths_align::plan
