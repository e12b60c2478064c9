#include "profile/engine/names.h"

#include <array>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstdlib>

#include "match/byte_search.h"
#include "match/unicode.h"
#include "support/digest.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

template <typename Number>
std::string digits_of(Number number, int base) {
  std::array<char, 24> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), number, base).ptr};
}

// Java's String.hashCode(), which many JavaScript programs copy. It works on UTF-16.
std::int64_t java_hash(std::string_view text, std::uint32_t hash) {
  match::for_each_character(text, [&](char32_t c, auto) {
    if (c > 0xFFFF) hash = hash * 31 + match::high_surrogate_of(c);
    hash = hash * 31 + (c > 0xFFFF ? match::low_surrogate_of(c) : c);
  });
  return static_cast<std::int32_t>(hash);
}

// SipHash-2-4 with a key of zeros.
std::uint64_t sip_hash(std::string bytes) {
  std::array<std::uint64_t, 4> v{0x736f6d6570736575, 0x646f72616e646f6d, 0x6c7967656e657261,
                                 0x7465646279746573};
  const auto mix = [&](int rounds) {
    for (; rounds > 0; --rounds) {
      v[0] += v[1];
      v[2] += v[3];
      v[1] = std::rotl(v[1], 13) ^ v[0];
      v[3] = std::rotl(v[3], 16) ^ v[2];
      v[0] = std::rotl(v[0], 32) + v[3];
      v[2] += v[1];
      v[1] = std::rotl(v[1], 17) ^ v[2];
      v[3] = std::rotl(v[3], 21) ^ v[0];
      v[2] = std::rotl(v[2], 32);
    }
  };
  const std::size_t size = bytes.size();
  bytes.resize(size / 8 * 8 + 8);
  bytes.back() = static_cast<char>(size);
  for (std::size_t at = 0; at < bytes.size(); at += 8) {
    const std::uint64_t word = match::eight_bytes_at(&bytes[at]);
    v[3] ^= word;
    mix(2);
    v[0] ^= word;
  }
  v[2] ^= 0xFF;
  mix(4);
  return v[0] ^ v[1] ^ v[2] ^ v[3];
}

// What Rust gives a hasher for a POSIX path: its names, and then a number made of their sizes.
std::string as_rust_path(std::string_view path) {
  std::string bytes;
  std::uint64_t sizes = 0;
  for (const std::string_view name : split(path, '/')) {
    bytes += name;
    if (!name.empty()) sizes = std::rotr(sizes + name.size(), 2);
  }
  for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(sizes >> shift);
  return bytes;
}

}  // namespace

std::vector<std::string> name_hashes() {
  return {"md5", "sha1", "sha256", "java", "vscode", "rust-path"};
}

std::string hashed(std::string_view text, std::string_view hash, std::string_view encoding) {
  constexpr std::uint32_t kVsCodeSeed = 149417;
  if (hash == "java") return digits_of(std::abs(java_hash(text, 0)), 36);
  if (hash == "vscode") return digits_of(java_hash(text, kVsCodeSeed), 16);
  if (hash == "rust-path") return digits_of(sip_hash(as_rust_path(text)), 16);
  const Digest kind = hash == "md5" ? Digest::md5 : hash == "sha1" ? Digest::sha1 : Digest::sha256;
  const std::string hex = digest_of(kind, text);
  return encoding == "base64url" ? base64url_of(hex) : hex;
}

}  // namespace paths_align::profile
