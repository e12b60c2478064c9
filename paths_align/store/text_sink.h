#pragma once

#include <string>
#include <string_view>

#include "store/store.h"

namespace paths_align::store {

// Collects a store's plan as the file's new content.
class TextSink final : public Sink {
 public:
  bool wants_content() const override { return true; }
  void keep(std::string_view bytes) override { replace(bytes, bytes); }
  void replace(std::string_view before, std::string_view after) override {
    used_ += before.size();
    text_ += after;
  }

  std::string result(std::string_view original) const {
    return std::string(text_).append(original.substr(used_));
  }

 private:
  std::size_t used_ = 0;
  std::string text_;
};

}  // namespace paths_align::store
