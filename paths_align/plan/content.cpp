#include "plan/content.h"

#include <algorithm>
#include <utility>

#include "store/outcome.h"
#include "support/files.h"

namespace paths_align::plan {
namespace {

class PartOfFile final : public os::File {
 public:
  PartOfFile(std::unique_ptr<os::File> whole, std::uint64_t offset, std::uint64_t size)
      : whole_(std::move(whole)), offset_(offset), status_(whole_->status()) {
    status_.size = size;
  }

  const os::Status& status() const override { return status_; }
  bool has_waiting_writer() override { return false; }
  std::size_t read(std::uint64_t offset, char* buffer, std::size_t size) override {
    if (offset >= status_.size) return 0;
    const auto count = std::min<std::uint64_t>(size, status_.size - offset);
    return whole_->read(offset_ + offset, buffer, static_cast<std::size_t>(count));
  }

 private:
  std::unique_ptr<os::File> whole_;
  std::uint64_t offset_;
  os::Status status_;
};

// With no size to go by, the end of each line is tried, and the end of the file.
std::optional<std::uint64_t> size_with_hash(os::File& file, Hash wanted) {
  Hasher hasher;
  std::uint64_t size = 0;
  std::optional<std::uint64_t> found;
  for_each_piece(file, file.status().size, [&](std::string_view piece) {
    while (!piece.empty() && !found) {
      const std::size_t count = std::min(piece.find('\n'), piece.size() - 1) + 1;
      hasher.add(piece.substr(0, count));
      piece.remove_prefix(count);
      size += count;
      if (hasher.result() == wanted) found = size;
    }
  });
  return found;
}

bool is_as_before(os::File& file, const Operation& operation) {
  return (operation.record.is_version_1 || file.status().size == operation.before.size) &&
         content_hash(file) == operation.before.hash;
}

}  // namespace

bool begins_with(os::File& file, const Content& content) {
  if (file.status().size < content.size) return false;
  Hasher hasher;
  for_each_piece(file, content.size, [&](std::string_view piece) { hasher.add(piece); });
  return hasher.result() == content.hash;
}

std::optional<std::uint64_t> written_size(os::File& file, const Operation& operation) {
  if (operation.record.is_version_1) return size_with_hash(file, operation.after.hash);
  if (begins_with(file, operation.after)) return operation.after.size;
  return std::nullopt;
}

Side side_of(os::FileSystem& fs, const std::string& path, const Operation& operation) {
  const os::FileType type = fs.status(path).type;
  if (type == os::FileType::link) {
    const Hash hash = link_hash(fs.read_link(path));
    if (hash == operation.before.hash) return Side::before;
    return hash == operation.after.hash ? Side::after : Side::neither;
  }
  if (type == os::FileType::missing && operation.action == Action::create) return Side::before;
  if (type == os::FileType::missing && operation.action == Action::remove) return Side::after;
  if (type != os::FileType::file) return Side::neither;

  const std::unique_ptr<os::File> file = fs.open(path);
  if (operation.action != Action::create && is_as_before(*file, operation)) return Side::before;
  if (operation.action == Action::remove) return Side::neither;
  const std::optional<std::uint64_t> size = written_size(*file, operation);
  if (!size) return Side::neither;
  return *size == file->status().size ? Side::after : Side::grown;
}

void fail_for_damaged_record() {
  throw store::Error(ProblemKind::state,
                     "the record of its changes is damaged or gone, so it was left. To move the "
                     "paths in it, run paths_migrate with the old and the new path");
}

std::unique_ptr<os::File> open_record(os::FileSystem& fs, const std::string& run_folder,
                                      const Record& record) {
  std::unique_ptr<os::File> file;
  try {
    file = fs.open(join(run_folder, record.file));
  } catch (const os::Error& error) {
    if (error.cause() != os::Cause::missing) throw;
    fail_for_damaged_record();
  }
  if (!record.is_version_1) {
    file = std::make_unique<PartOfFile>(std::move(file), record.offset, record.content.size);
  }
  if (content_hash(*file) != record.content.hash) fail_for_damaged_record();
  return file;
}

}  // namespace paths_align::plan
