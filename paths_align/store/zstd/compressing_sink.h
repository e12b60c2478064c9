#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "store/store.h"
#include "store/zstd/stream.h"

namespace paths_align::store::zstd {

// No byte of a compressed file survives a change, so all of the new one replaces all of the old.
class CompressingSink final : public Sink {
 public:
  explicit CompressingSink(Sink& file)
      : file_(file), compressor_([&file](std::string_view piece) { file.replace({}, piece); }) {}

  bool wants_content() const override { return true; }
  void keep(std::string_view bytes) override { replace(bytes, bytes); }
  void replace(std::string_view before, std::string_view after) override {
    passed_ += before.size();
    compressor_.add(after);
  }

  void finish(Input& input, std::uint64_t plain_size) {
    std::string buffer(std::size_t{1} << 16, '\0');
    if (passed_ < plain_size) keep_the_rest(input, buffer);
    compressor_.finish();
    for (std::uint64_t offset = 0; offset < input.status().size;) {
      const std::size_t count = input.read(offset, buffer.data(), buffer.size());
      if (count == 0) break;
      file_.replace({buffer.data(), count}, {});
      offset += count;
    }
  }

 private:
  // A store need not pass on what follows its last change.
  void keep_the_rest(Input& input, std::string& buffer) {
    Decompressor plain(source_of(input));
    while (const std::size_t count = plain.read(buffer.data(), buffer.size())) {
      const auto skipped = static_cast<std::size_t>(std::min<std::uint64_t>(passed_, count));
      passed_ -= skipped;
      compressor_.add({buffer.data() + skipped, count - skipped});
    }
  }

  Sink& file_;
  Compressor compressor_;
  std::uint64_t passed_ = 0;  // of the old plain bytes
};

}  // namespace paths_align::store::zstd
