#pragma once

#include "run/project/moving.h"

namespace paths_align::run {

// What depends on the folder's path, and lies where only its own program reaches it: the user's
// crontab and Compose's volumes. Changes nothing, and names each with the command that mends it.
class ServicesSource final : public Source {
 public:
  explicit ServicesSource(Moving& moving) : moving_(moving) {}

  void plan(Run& run) override;

 private:
  Moving& moving_;
};

}  // namespace paths_align::run
