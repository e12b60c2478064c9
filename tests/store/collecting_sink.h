#pragma once

#include <string>
#include <string_view>

#include "store/store.h"

namespace paths_align::harness {

// Keeps what a store plans, in memory.
class CollectingSink final : public store::Sink {
 public:
  bool wants_content() const override { return true; }
  void keep(std::string_view bytes) override { replace(bytes, bytes); }
  void replace(std::string_view before, std::string_view after) override {
    old_bytes += before;
    new_bytes += after;
  }
  void record_edits(std::string_view piece) override { edits += piece; }

  std::string old_bytes;
  std::string new_bytes;
  std::string edits;
};

}  // namespace paths_align::harness
