#pragma once

#include "run/project/moving.h"

namespace paths_align::run {

// The user's settings. It plans after the other sources, and leaves them their files.
class HomeSource final : public Source {
 public:
  explicit HomeSource(Moving& moving) : moving_(moving) {}

  void plan(Run& run) override;
  bool leave(const commit::Setback& setback) override;

 private:
  Moving& moving_;
  const plan::Places* places_ = nullptr;
};

}  // namespace paths_align::run
