#include "commit/copies.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "commit/apply.h"
#include "plan/content.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace paths_align::commit {
namespace {

using plan::Operation;
using std::chrono::milliseconds;
using std::chrono::nanoseconds;

// How long a program may take between finding a file by its name and having it open.
constexpr milliseconds kGrace{150};
// A log that was written this shortly before it was displaced is in use.
constexpr milliseconds kRecent{250};

bool has_copy(const Operation& operation) {
  return operation.has_slot() && !operation.record.is_version_1;
}

bool is_untouched_original(const Operation& operation, const os::Status& status) {
  return operation.is_applied && status.size == operation.before.size &&
         status.modified == operation.modified_before;
}

// The change time of a file in a slot is when it came there.
milliseconds rest_of_grace(const Operation& operation, const os::Status& status) {
  const bool was_in_use =
      !operation.is_applied || nanoseconds(status.changed - status.modified) < kRecent;
  const auto age = std::chrono::duration_cast<milliseconds>(
      std::chrono::system_clock::now().time_since_epoch() - nanoseconds(status.changed));
  const bool is_due = operation.ends_with_line && was_in_use && age >= milliseconds(0);
  return is_due ? kGrace - age : milliseconds(0);
}

// Windows cannot delete any name of a file that a program holds. A spare copy only takes space, and
// goes with a later run.
template <typename Remove>
void remove_unless_held(Remove remove) {
  try {
    remove();
  } catch (const os::Error& error) {
    if (error.cause() != os::Cause::busy) throw;
  }
}

}  // namespace

void Salvage::report_to(Report& report) const {
  for (const store::Fault& fault : put_back) report.warnings.push_back(fault.about(""));
  for (const store::Fault& fault : set_aside) report.problems.push_back(fault.about(""));
}

std::string rescue(os::FileSystem& fs, const std::string& path, const std::string& folder,
                   std::string_view name) {
  fs.create_directory(folder);
  std::string kept;
  for (unsigned number = 1; kept.empty() || !fs.rename_unless_taken(path, kept); ++number)
    kept = join(folder, std::to_string(number) + '-' + std::string(name));
  fs.flush({}, {folder, std::string(parent_of(folder))});
  return kept;
}

Copies::Copies(const Context& context, RunFolders folders, Salvage& salvage, bool may_append)
    : context_(context),
      fs_(context.fs),
      folders_(std::move(folders)),
      salvage_(salvage),
      may_append_(may_append) {}

void Copies::release(const std::function<bool(const Operation&)>& is_chosen) {
  std::vector<const Operation*> chosen;
  for (const Operation& operation : folders_.journal.operations) {
    if (has_copy(operation) && is_chosen(operation)) chosen.push_back(&operation);
  }
  // Freeing blocks waits for the disk, not the processor, and many such waits overlap well.
  constexpr unsigned kWaiters = 32;
  parallel_for(chosen.size(), context_.jobs > 1 ? kWaiters : 1, 16,
               [&](std::size_t index, unsigned) {
                 const Operation& operation = *chosen[index];
                 const std::string slot = folders_.slot(operation);
                 const bool was_in_slot = release_file(operation, slot);
                 if (!was_in_slot || !operation.is_applied)
                   release_file(operation, slot + kDisplacedEnding);
               });
}

void Copies::release_disturbed() {
  release([&](const Operation& operation) {
    // Looking at every slot would slow a large run down. The next run looks at the others.
    constexpr std::size_t kFew = 2000;
    const bool is_recent = nanoseconds(folders_.journal.time - operation.modified_before) < kRecent;
    if (!operation.is_applied || (folders_.journal.operations.size() > kFew && !is_recent))
      return false;
    os::Status status = fs_.status(folders_.slot(operation));
    if (status.type == os::FileType::missing) {
      status = fs_.status(folders_.slot(operation) + kDisplacedEnding);
    }
    return status.type == os::FileType::file && !is_untouched_original(operation, status);
  });
}

void Copies::release_in_places() {
  release([](const Operation& operation) { return operation.is_staged_in_place; });
  if (folders_.journal.staging_name.empty()) return;
  Barrier barrier(fs_);
  for (plan::PlaceId place = 0; place < folders_.journal.places.all().size(); ++place) {
    const std::string& folder = folders_.journal.places.at(place).folder;
    if (folder.empty() || !fs_.exists(folders_.copies_in(place))) continue;
    remove_unless_held([&] { remove_tree(fs_, folders_.copies_in(place), context_.jobs); });
    barrier.add_folder(folder);
  }
  barrier.pass();
}

void Copies::release_all() {
  release([](const Operation& operation) { return !operation.is_staged_in_place; });
  remove_unless_held([&] { remove_tree(fs_, folders_.copies(), context_.jobs); });
}

// Returns whether there was such a file.
bool Copies::release_file(const Operation& operation, const std::string& file) {
  os::Status status = fs_.status(file);
  if (status.type == os::FileType::missing) return false;
  if (const milliseconds rest = rest_of_grace(operation, status); rest > milliseconds(0)) {
    fs_.wait(rest);
    status = fs_.status(file);
  }
  bool is_spare = status.links > 1 || is_untouched_original(operation, status);
  if (!is_spare && status.type == os::FileType::link) {
    is_spare = plan::side_of(fs_, file, operation) != plan::Side::neither;
  } else if (!is_spare && status.type == os::FileType::file) {
    is_spare = put_back_lines(operation, file);
  }
  is_spare ? remove_unless_held([&] { fs_.remove(file); }) : set_aside(operation, file);
  return true;
}

// Returns whether the file now holds nothing that exists nowhere else.
bool Copies::put_back_lines(const Operation& operation, const std::string& file) {
  std::string lines;
  for (int tries = 0;; ++tries) {
    try {
      const std::unique_ptr<os::File> copy = fs_.open_unshared(file);
      const auto [shorter, longer] =
          std::minmax(operation.before, operation.after,
                      [](const auto& a, const auto& b) { return a.size < b.size; });
      const bool has_longer = plan::begins_with(*copy, longer);
      if (!has_longer && !plan::begins_with(*copy, shorter)) return false;
      const std::uint64_t known = has_longer ? longer.size : shorter.size;
      lines.resize(static_cast<std::size_t>(copy->status().size - known));
      lines.resize(copy->read(known, lines.data(), lines.size()));
      if (!copy->has_waiting_writer()) break;
    } catch (const os::Error& error) {
      if (error.cause() != os::Cause::busy) throw;
    }
    if (tries == 10) return false;  // its writer keeps it open
    fs_.wait(kGrace);
  }
  if (lines.empty()) return true;

  const std::string target = folders_.journal.places.absolute(operation.file);
  if (!may_append_ || !fs_.is_file(target)) return false;
  try {
    fs_.append_to(target, lines);
  } catch (const os::Error& error) {
    if (error.cause() == os::Cause::other) throw;
    return false;
  }
  const std::scoped_lock lock(mutex_);
  salvage_.put_back.push_back(
      {ProblemKind::busy,
       counted(lines.size(), "byte") + " reached " + target +
           " just as it was replaced. They are now at its end, with any old path in them. "
           "Stop the program that writes it and run again"});
  return true;
}

void Copies::set_aside(const Operation& operation, const std::string& file) {
  const plan::Place& place = folders_.journal.places.at(operation.file.place);
  const std::string folder = operation.is_staged_in_place
                                 ? join(place.folder, ".paths_align-rescued")
                                 : join(context_.state.path(), "rescued");
  const std::string kept = rescue(fs_, file, folder, name_of(operation.file.relative));
  const std::scoped_lock lock(mutex_);
  salvage_.set_aside.push_back(
      {ProblemKind::state, "another program wrote to " +
                               join(place.folder, operation.file.relative) +
                               " just as it was replaced. What it wrote is kept in " + kept +
                               ". Compare the two, then delete that file"});
}

}  // namespace paths_align::commit
