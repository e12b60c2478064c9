#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

// The digests that other programs name or check files by.
namespace paths_align {

// Each has the number of its hexadecimal digits.
enum class Digest : std::size_t { md5 = 32, sha1 = 40, sha256 = 64, sha384 = 96, sha512 = 128 };

bool is_digest_size(std::size_t digits);

// Passes some content, in pieces, to the function that it is given.
using Pieces = std::function<void(const std::function<void(std::string_view)>&)>;

// In small hexadecimal digits.
std::string digest_of(Digest kind, const Pieces& content);
std::string digest_of(Digest kind, std::string_view content);

// The same digest in URL-safe base 64, without padding.
std::string base64url_of(std::string_view hex);

}  // namespace paths_align
