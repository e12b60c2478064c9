#pragma once

#include "run/project/moving.h"

// OLD and NEW are typed by hand, and a slip would write wrong paths everywhere. So the disk is
// asked whether they make sense, and a refusal gives the command that was probably meant.
namespace paths_align::run {

// Throws Failure if a folder that was moved by hand is not at NEW.
void require_destination(os::FileSystem& fs, const profile::Move& move);

// Looks at the paths that the sources before it are about to rewrite.
class SlipCheck final : public Source {
 public:
  explicit SlipCheck(const Moving& moving) : moving_(moving) {}
  void plan(Run& run) override;

 private:
  const Moving& moving_;
};

}  // namespace paths_align::run
