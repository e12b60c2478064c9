#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "match/path.h"
#include "os/file_system.h"

namespace paths_align {
class Setting;
}

// How applications name a file or folder after a project's path. Every rule loses information, so a
// name is only ever worked out from a path, and never the other way round.
namespace paths_align::profile {

struct NameInput {
  const match::Path& path;
  os::Status status;    // of the project, if the rule needs it
  std::string content;  // of the file at that path, if the rule needs it
};

// One part of a name. Its steps are taken in the order of these members.
struct NamePart {
  std::string text;  // with placeholders such as {path}
  bool is_composed = false;
  bool is_lower_case = false;
  std::string without_first;
  std::string replace;
  std::optional<std::string> keep;
  std::string with;
  bool is_tidy = false;
  std::string hash;
  std::string encoding;
  std::size_t length = std::string::npos;
  std::vector<NamePart> if_cut;
  std::string if_empty;
};

class NameRule {
 public:
  // A template, or the name of a ready-made one. `system` is linux, macos or windows. Throws
  // BadJson.
  NameRule(const Setting& setting, std::string_view system);

  // Without what a `*` at either end stands for.
  std::string name(const NameInput& input) const;
  // Where `own`, which name() has made, stands in the name of a file. Nothing if that does not fit.
  std::optional<std::size_t> find(std::string_view own, std::string_view file_name,
                                  bool any_case) const;
  // How the names of this project and of all below it begin. Empty if the rule does not tell.
  std::string shared_start(const match::Path& project) const;

  bool needs_status() const { return uses("{vscode}"); }
  bool needs_content() const { return uses("{content}"); }
  bool has_wildcard() const { return has_any_start_ || has_any_end_; }

 private:
  void read(const Setting& setting);
  bool uses(std::string_view placeholder) const;

  std::string system_;
  std::vector<NamePart> parts_;
  bool has_any_start_ = false;
  bool has_any_end_ = false;
};

// For a key whose value is `true`, or the systems on which it holds.
bool holds_on(std::string_view system, const Setting& parent, const std::string& key);

// As JavaScript's toLowerCase(), but for its rule about a final sigma.
std::string lower_case(std::string_view text);
// In Unicode's form NFC.
std::string composed(const std::string& text);

// The hashes that a name's template may use.

std::vector<std::string> name_hashes();
// Without an `encoding`, it is written as its makers write it. Only digests have another.
std::string hashed(std::string_view text, std::string_view hash, std::string_view encoding);

}  // namespace paths_align::profile
