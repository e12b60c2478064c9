#pragma once

#include <set>
#include <string>

#include "run/project/moving.h"

namespace paths_align::run {

// Everything in the folder that moved.
class ProjectSource final : public Source {
 public:
  explicit ProjectSource(Moving& moving) : moving_(moving) {}

  void plan(Run& run) override;
  bool leave(const commit::Setback& setback) override;
  // Once the report lists the files that changed.
  void mark_tracked_files() const;

 private:
  void remember(const std::string& path);

  Moving& moving_;
  const plan::Places* places_ = nullptr;
  std::set<std::string> tracked_;
};

}  // namespace paths_align::run
