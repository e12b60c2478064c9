#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "commit/staging.h"
#include "store/outcome.h"

// A file in a slot may have been the user's file, if only for an instant, and a program that was
// opening it just then writes to it there. So no such file is deleted unseen: lines that were
// appended to it go to the end of the user's file, and one with any other change is set aside.
namespace paths_align::commit {

// What came to light in the slots, for people.
struct Salvage {
  std::vector<store::Fault> put_back;
  std::vector<store::Fault> set_aside;

  void report_to(Report& report) const;
};

// Renames `path` into the folder, under a number and this name. Returns where it is then.
std::string rescue(os::FileSystem& fs, const std::string& path, const std::string& folder,
                   std::string_view name);

class Copies {
 public:
  // Without `may_append`, for a journal that is not trusted, all that is found is set aside.
  Copies(const Context& context, RunFolders folders, Salvage& salvage, bool may_append = true);

  // Empties the slots of the chosen operations.
  void release(const std::function<bool(const plan::Operation&)>& is_chosen);
  // Empties the slots of applied operations whose displaced file has been written to.
  void release_disturbed();
  // These delete the folders too.
  void release_in_places();
  void release_all();

 private:
  bool release_file(const plan::Operation& operation, const std::string& file);
  bool put_back_lines(const plan::Operation& operation, const std::string& file);
  void set_aside(const plan::Operation& operation, const std::string& file);

  const Context& context_;
  os::FileSystem& fs_;
  RunFolders folders_;
  Salvage& salvage_;
  bool may_append_;
  std::mutex mutex_;
};

}  // namespace paths_align::commit
