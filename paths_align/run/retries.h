#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>

#include "run/rewrite.h"

namespace paths_align::run {

// Brings the files that earlier runs had to leave into a paths_align.
class Retries {
 public:
  Retries(const Session& session, const drift::Memory& before, Work& work)
      : session_(session), before_(before), work_(work) {}

  // If the key, or a folder above it, was left: a chain of its remembered rules and then `current`.
  std::optional<std::uint32_t> chain_for(std::string_view key, std::uint32_t current);
  // Forgets what is being tried now or is gone. The rules of the rest go on with `current`.
  void update_memory(std::uint32_t current);

 private:
  const Session& session_;
  const drift::Memory& before_;
  Work& work_;
  std::set<std::string_view> tried_;
};

}  // namespace paths_align::run
