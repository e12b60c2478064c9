
#include <algorithm>
#include <array>
#include <unordered_set>

#include "match/ascii.h"
#include "store/binary/binary_store.h"
#include "store/sqlite/sqlite_store.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::store::binary {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kMediaEndings =
    "jpg jpeg png gif webp avif heic bmp tif tiff ico icns dng cr2 nef arw"
    " mp3 wav flac ogg opus m4a aac mp4 m4v mov mkv webm avi ttf otf woff woff2"
    " zip gz tgz bz2 xz 7z rar lz4 tar jar whl conda deb rpm"
    " safetensors gguf ggml onnx pt pth ckpt h5 npy npz tflite parquet arrow"
    " iso img qcow2 vmdk vdi vhd vhdx dmg";

struct Magic {
  std::size_t offset;
  std::string_view bytes;
};

// A download's cache names files by their digest. The last of these is a safetensors file.
constexpr std::array kMediaMagic{
    Magic{0, "\xFF\xD8\xFF"}, Magic{0, "\x89PNG"},   Magic{0, "RIFF"},     Magic{4, "ftyp"},
    Magic{0, "PK\3\4"},       Magic{0, "\x1F\x8B"},  Magic{0, "\3757zXZ"}, Magic{0, "GGUF"},
    Magic{0, "\x89HDF"},      Magic{0, "\x93NUMPY"}, Magic{0, "PAR1"},     Magic{0, "QFI\xFB"},
    Magic{4, "\0\0\0\0{\""sv}};

constexpr std::array kProgramMagic{"\177ELF"sv, "MZ"sv, "\xCF\xFA\xED\xFE"sv, "\xCA\xFE\xBA\xBE"sv};

}  // namespace

bool has_name_of_media(std::string_view path) {
  static const std::vector<std::string_view> kEach = split(kMediaEndings, ' ');
  static const std::unordered_set<std::string_view> kAll(kEach.begin(), kEach.end());
  const std::size_t dot = name_of(path).rfind('.');
  return dot != std::string_view::npos &&
         kAll.contains(match::lowered(name_of(path).substr(dot + 1)));
}

bool is_media(Input& input) {
  if (input.is_link() || input.is_head_whole()) return false;
  const std::string_view head = input.head();
  const auto begins_so = [&](std::string_view bytes) { return head.starts_with(bytes); };
  const auto shows = [&](const Magic& magic) {
    return head.substr(std::min(magic.offset, head.size())).starts_with(magic.bytes);
  };
  if (sqlite::claims(input) || std::ranges::any_of(kProgramMagic, begins_so)) return false;
  // Bare weights have no header, and no program's notes are this large.
  constexpr std::uint64_t kLeastWeights = 32 << 20;
  const bool is_weights = input.status().size >= kLeastWeights && input.name().ends_with(".bin");
  return (has_name_of_media(input.name()) || is_weights ||
          std::ranges::any_of(kMediaMagic, shows)) &&
         claims(input);
}

}  // namespace paths_align::store::binary
