#include "support/failure.h"

namespace paths_align {

Report::Problem problem_from(const os::Error& error, std::string path) {
  const std::string cause = error.what();
  switch (error.cause()) {
    case os::Cause::busy:
      return {std::move(path), kind_name(ProblemKind::busy),
              cause + ". Stop that program and run again"};
    case os::Cause::denied:
      return {std::move(path), kind_name(ProblemKind::io),
              cause + ". Check its owner and permissions, and run again"};
    case os::Cause::other_device:
      return {std::move(path), kind_name(ProblemKind::io),
              cause +
                  ". It is on another file system than .paths_align: give its folder its own "
                  "--workspace"};
    default:
      return {std::move(path), kind_name(ProblemKind::io), cause + ". Mend that and run again"};
  }
}

}  // namespace paths_align
