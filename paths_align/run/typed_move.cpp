#include "run/typed_move.h"

#include "select/location.h"
#include "support/failure.h"

namespace paths_align::run {

TypedMove typed_move(os::FileSystem& fs, std::string_view old_path, std::string_view new_path) {
  const drift::Alias move{selection::typed_path(old_path), selection::typed_path(new_path)};
  if (move.from.text() == "/")
    throw Failure(ProblemKind::usage,
                  "OLD is /, which every path starts with. Name the folder that moved");
  if (move.from.same_as(move.to) && selection::same_folder(fs, move.from, move.to))
    throw Failure(ProblemKind::usage, "OLD and NEW are the same folder, " + move.to.text());
  const drift::Alias shown{selection::path_in_shell(fs, old_path),
                           selection::path_in_shell(fs, new_path)};
  return {move, shown.from.same_as(shown.to) ? move : shown};
}

}  // namespace paths_align::run
