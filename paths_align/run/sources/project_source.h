#pragma once

#include <string>

#include "run/project/moving.h"

namespace paths_align::run {

// Everything in the folder that moved.
class ProjectSource final : public Source {
 public:
  explicit ProjectSource(Moving& moving) : moving_(moving) {}

  void plan(Run& run) override;
  // Plans the folder of `relocation`, but for the files in `planned`.
  void repair(Run& run, const profile::Relocation& relocation, const profile::ProjectFiles& files,
              std::set<std::string> planned = {});
  bool leave(const commit::Setback& setback) override;

 private:
  void remember(const std::string& path);

  Moving& moving_;
  const plan::Places* places_ = nullptr;
};

}  // namespace paths_align::run
