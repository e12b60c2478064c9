#include "store/json/index/block_index.h"

#include <simdjson.h>

#include <algorithm>

#include "store/input.h"

namespace paths_align::store::json {
namespace {

// Each thread has an index, so a huge line of tiny strings must not make it large.
constexpr std::size_t kMostOffsets = std::size_t{1} << 18;

// Enough for all that a kernel may write for one stretch.
template <typename Buffer>
typename Buffer::value_type* room_after(std::size_t used, Buffer& buffer) {
  const std::size_t size = used + (kChunks + 1) * (kChunkSize + 1);
  if (buffer.size() < size) buffer.resize(size);
  return buffer.data() + used;
}

}  // namespace

bool BlockIndex::read(std::string_view block, const match::Filter& filter) {
  Kernel* const kernel = kernel_for_this_cpu();
  if (kernel == nullptr || block.size() > kMaxDocumentSize) return false;
  std::size_t quote_count = 0;
  std::size_t mark_count = 0;
  std::size_t non_ascii_size = 0;
  for (StretchJob job{block, filter.vetoes()}; job.begin < block.size();
       job.begin += kChunks * kChunkSize) {
    ListEnds& ends = job.ends;
    ends = {room_after(quote_count, quotes_), room_after(mark_count, marks_),
            room_after(non_ascii_size, non_ascii_)};
    if (!kernel(job)) return false;
    quote_count = static_cast<std::size_t>(ends.quotes - quotes_.data());
    mark_count = static_cast<std::size_t>(ends.marks - marks_.data());
    non_ascii_size = static_cast<std::size_t>(ends.non_ascii - non_ascii_.data());
    if (quote_count + mark_count > kMostOffsets) return false;
  }
  std::fill_n(room_after(quote_count, quotes_), 2, UINT32_MAX);
  *room_after(mark_count, marks_) = UINT32_MAX;
  return simdjson::validate_utf8(non_ascii_.data(), non_ascii_size);
}

}  // namespace paths_align::store::json
