#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "os/file_system.h"
#include "store/json/rewriter.h"

namespace paths_align::run {

enum class Format { document, lines, database, too_large };

// Tells what a file is and brings a document into memory. Keeps its buffer: use one per thread.
class Reader {
 public:
  Format read(os::File& file, std::string_view name);
  // After Format::document: its bytes, padded for the scanner, until the next read.
  std::string_view bytes() const { return {buffer_.get(), size_}; }

 private:
  void fill(os::File& file, std::size_t size);

  std::unique_ptr<char[]> buffer_;
  std::size_t capacity_ = 0;
  std::size_t size_ = 0;
};

// For Format::too_large.
store::Fault size_fault();

// For Format::lines: the file from its start.
store::json::Source source_of(os::File& file);

}  // namespace paths_align::run
