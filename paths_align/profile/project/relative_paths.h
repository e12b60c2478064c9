#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "profile/relocation.h"

namespace paths_align::profile {

// Works out again the relative paths that cross the edge of the folder that moved: those in it that
// lead out, and those beside it that lead in.
class RelativePaths {
 public:
  struct Answer {
    std::string text;  // with `/`
    bool is_folder = false;
    // The old text leads to something as well, and may have been written for the new place.
    bool is_in_doubt = false;
  };

  RelativePaths(os::FileSystem& fs, const Relocation& relocation);

  // `text` starts from the folder `base`, which is in Relocation::folder(). Nothing if it is right
  // as it is, or led nowhere before the move either.
  std::optional<Answer> rework(const match::Path& base, std::string_view text) const;

 private:
  std::optional<Answer> leading_out(const match::Path& earlier, const match::Path& base,
                                    std::string_view text) const;
  Answer answer(const match::Path& base, const match::Path& target, std::string_view tail) const;
  bool climbs_out_of_link(const match::Path& base, std::string_view text) const;
  os::FileType type_after_run(const match::Path& path) const;

  os::FileSystem& fs_;
  const Relocation& relocation_;
  // With links followed, since that is where `..` leads.
  std::vector<match::Path> earlier_places_;
  match::Path place_;
};

}  // namespace paths_align::profile
