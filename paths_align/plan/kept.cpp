#include "plan/leftover.h"

#include <algorithm>
#include <map>
#include <vector>

#include "match/ascii.h"
#include "match/vector_search.h"
#include "store/binary/binary_store.h"
#include "support/digest.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::plan {
namespace {

using selection::Survey;

// The digests of one file, each worked out once.
class Digests {
 public:
  explicit Digests(store::Input& input) : input_(input) {}

  // Git, and stores that copy its ways, put the size before the content.
  std::string as_git_blob() {
    return read(Digest::sha1, "blob " + std::to_string(input_.status().size) + '\0');
  }

  const std::string& of(Digest kind) {
    std::string& digest = known_[kind];
    if (digest.empty()) digest = read(kind, "");
    return digest;
  }

 private:
  std::string read(Digest kind, const std::string& prefix) {
    return digest_of(kind, [&](const auto& take) {
      take(prefix);
      if (input_.is_head_whole()) return take(input_.head());
      // The store of a database has closed the input.
      const auto own =
          input_.file() == nullptr ? input_.file_system().open(input_.path()) : nullptr;
      for_each_piece(own ? *own : *input_.file(), input_.status().size, take);
    });
  }

  store::Input& input_;
  std::map<Digest, std::string> known_;
};

// What in a path could be a digest: a run of digits in the file's name, alone or after the folders
// that are named by its first digits, or the name of the file's folder.
std::vector<std::string> possible_digests(std::string_view path) {
  constexpr std::size_t kLeast = 16;
  std::vector<std::string> found;
  for (const std::string_view run : selection::hex_runs(name_of(path), kLeast))
    found.emplace_back(run);
  for (const std::string_view run : selection::hex_runs(name_of(parent_of(path)), 2 * kLeast))
    found.emplace_back(run);
  std::string spread(name_of(path).substr(0, name_of(path).find_first_of(".-_")));
  const auto is_digits = [](std::string_view name) {
    return !name.empty() && name.find_first_not_of("0123456789abcdefABCDEF") == name.npos;
  };
  for (path = parent_of(path); is_digits(spread) && is_digits(name_of(path));
       path = parent_of(path)) {
    if (spread.insert(0, name_of(path)).size() >= 2 * kLeast) found.push_back(spread);
  }
  return found;
}

bool is_named_by_digest(const store::Input& input, Digests& digests) {
  return std::ranges::any_of(possible_digests(input.path()), [&](const std::string& digits) {
    const auto starts = [&](const std::string& digest) {
      return equal_ignoring_case(std::string_view(digest).substr(0, digits.size()), digits);
    };
    if (is_digest_size(digits.size()) && starts(digests.of(static_cast<Digest>(digits.size()))))
      return true;
    if (digits.size() == 40 && starts(digests.as_git_blob())) return true;
    // A digest may be cut short. Most such names are ids, so a large file is spared the test.
    return input.is_head_whole() && digits.size() < 64 &&
           (starts(digests.of(Digest::sha256)) || starts(digests.of(Digest::sha1)) ||
            starts(digests.of(Digest::md5)));
  });
}

// A header of RFC 5322, perhaps after the first line of a mailbox.
bool is_mail(std::string_view text) {
  if (text.starts_with("From ")) take_until(text, '\n');
  bool has_sender = false;
  bool has_other_field = false;
  for (std::string_view line; line = take_until(text, '\n'), !line.empty() && line != "\r";) {
    if (line.starts_with(' ') || line.starts_with('\t')) continue;
    const std::string_view field = line.substr(0, match::skip_while(line, 0, match::is_portable));
    if (field.empty() || match::byte_at(line, field.size()) != ':') return false;
    has_sender |= field == "From" || field == "Return-Path";
    has_other_field |= field == "Date" || field == "Subject" || field == "Received" ||
                       equal_ignoring_case(field, "Message-ID");
  }
  return has_sender && has_other_field;
}

// A document or a program may quote a patch, so the file must begin as one.
bool is_patch(std::string_view text) {
  const bool begins = text.starts_with("diff ") || text.starts_with("--- ") ||
                      text.starts_with("Index: ") || text.starts_with("Description: ") ||
                      text.starts_with("# HG changeset patch");
  return begins && contains(text, "\n+++ ") && contains(text, "\n@@ -");
}

// The end of the file, without this byte. Empty for a database, which only SQLite may read.
std::string tail_without(store::Input& input, std::size_t size, char byte) {
  if (!input.is_head_whole() && input.file() == nullptr) return {};
  std::string tail(std::min<std::uint64_t>(input.status().size, size), '\0');
  input.read(input.status().size - tail.size(), tail.data(), tail.size());
  std::erase(tail, byte);
  return tail;
}

// SOPS signs even the values that it leaves readable. Its files end with its `mac` and its version,
// which may be padded with spaces. In a dialogue that quotes one, `mac` is no key.
bool is_of_sops(store::Input& input) {
  constexpr std::size_t kEndSize = 128;
  // Nearly every file is asked, and nearly none has the word.
  const std::string_view head = input.head();
  if (input.is_head_whole() &&
      !contains(head.substr(head.size() - std::min(head.size(), kEndSize)), "version"))
    return false;
  const std::string end = tail_without(input, kEndSize, ' ');
  if (end.find("version", end.size() - std::min<std::size_t>(end.size(), 32)) == std::string::npos)
    return false;
  const std::string tail = tail_without(input, std::size_t{256} * 1024, ' ');
  return contains(tail, R"("mac":"ENC[)") || contains(tail, "\nmac:ENC[") ||
         contains(tail, "\nmac=ENC[") || contains(tail, "\nsops_mac=ENC[");
}

// Windows signs a script by appending a comment.
bool ends_with_signature(store::Input& input) {
  const std::string tail = tail_without(input, 80, '\0');  // of UTF-16
  return contains(tail, "SIG ") && contains(tail, " End signature block");
}

// TUF and in-toto put the signatures beside what they sign, and no other key.
bool is_signed_json(std::string_view text) {
  const std::string_view first_key =
      text.substr(match::skip_while(text, 1, [](char c) { return c <= ' '; }));
  return (first_key.starts_with(R"("signatures")") || first_key.starts_with(R"("signed")")) &&
         contains(text, R"("keyid")") && contains(text, R"("sig")");
}

std::string kind_by_content(store::Input& input) {
  std::string_view text = input.head();
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (is_of_sops(input)) return "signed";
  if (text.starts_with('{')) return is_signed_json(text) ? "signed" : "";  // most of a workspace
  constexpr std::string_view kArmour = "\n-----BEGIN PGP SIGNED MESSAGE";
  if (is_patch(text)) return "patch";
  if (is_mail(text)) return "mail";
  // A program only quotes a signature. A database, whose file is closed by now, may hold one.
  if (input.file() != nullptr && store::binary::claims(input)) return {};
  if (text.starts_with(kArmour.substr(1)) || match::find_after<'-'>(text, kArmour) < text.size() ||
      ends_with_signature(input) ||
      (text.starts_with('<') && contains(text, "/xmldsig#") && contains(text, "SignatureValue>"))) {
    return "signed";
  }
  return {};
}

std::string sealed_as(const std::vector<Survey::Above>& folders) {
  for (const Survey::Above& above : folders) {
    for (const selection::Toolchain* toolchain : above.folder->toolchains) {
      if (!toolchain->sealed.empty() && toolchain->sealed.covers(above.below, false))
        return toolchain->kind;
    }
  }
  return {};
}

}  // namespace

std::string kept_as(Survey& survey, const std::string& path) {
  return sealed_as(survey.above(path));
}

bool has_index(Survey& survey, const std::string& path) {
  const Survey::Above nearest = survey.above(path).front();
  return nearest.folder->checksums.is_indexed(nearest.below);
}

std::string kept_as(Survey& survey, store::Input& input) {
  const std::vector<Survey::Above> folders = survey.above(input.path());
  if (std::string kind = sealed_as(folders); !kind.empty() || input.is_link()) return kind;
  if (std::string kind = kind_by_content(input); !kind.empty()) return kind;
  Digests digests(input);
  for (const Survey::Above& above : folders) {
    const selection::Checksums& checksums = above.folder->checksums;
    if (checksums.is_signed(above.below)) return "signed";
    if (checksums.lists(above.below, [&](Digest kind) { return digests.of(kind); }))
      return "listed with its checksum";
  }
  return is_named_by_digest(input, digests) ? "named by its digest" : "";
}

}  // namespace paths_align::plan
