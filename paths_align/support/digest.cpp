#include "support/digest.h"

// These headers need the fixed-width types declared first.
#include <cstdint>

#include <md5.h>
#include <sha1.h>
#include <sha2.h>

#include <vector>

#include "match/ascii.h"

namespace paths_align {
namespace {

template <typename Context>
std::string hex_digest(Digest kind, const Pieces& content, void (*start)(Context*),
                       void (*add)(Context*, const std::uint8_t*, std::size_t),
                       void (*finish)(std::uint8_t*, Context*)) {
  Context context;
  std::vector<std::uint8_t> digest(static_cast<std::size_t>(kind) / 2);
  start(&context);
  content([&](std::string_view piece) {
    add(&context, reinterpret_cast<const std::uint8_t*>(piece.data()), piece.size());
  });
  finish(digest.data(), &context);
  std::string hex;
  for (const std::uint8_t byte : digest) match::append_hex(hex, "", byte, 2);
  return hex;
}

}  // namespace

bool is_digest_size(std::size_t digits) {
  return digits == 32 || digits == 40 || digits == 64 || digits == 96 || digits == 128;
}

std::string digest_of(Digest kind, const Pieces& content) {
  switch (kind) {
    case Digest::md5:
      return hex_digest(kind, content, MD5Init, MD5Update, MD5Final);
    case Digest::sha1:
      return hex_digest(kind, content, SHA1Init, SHA1Update, SHA1Final);
    case Digest::sha256:
      return hex_digest(kind, content, SHA256Init, SHA256Update, SHA256Final);
    case Digest::sha384:
      return hex_digest(kind, content, SHA384Init, SHA384Update, SHA384Final);
    default:
      return hex_digest(kind, content, SHA512Init, SHA512Update, SHA512Final);
  }
}

std::string digest_of(Digest kind, std::string_view content) {
  return digest_of(kind, [content](const auto& take) { take(content); });
}

std::string base64url_of(std::string_view hex) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  const std::string padded = std::string(hex) + "00";
  std::string digits;
  for (std::size_t at = 0; at < hex.size(); at += 3) {
    const std::size_t twelve_bits = std::stoul(padded.substr(at, 3), nullptr, 16);
    digits += {kDigits[twelve_bits >> 6], kDigits[twelve_bits & 63]};
  }
  digits.resize((hex.size() * 4 + 5) / 6);
  return digits;
}

}  // namespace paths_align
