#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/digest.h"

namespace paths_align::selection {

// Each run of hexadecimal digits in the text that has at least this many.
std::vector<std::string_view> hex_runs(std::string_view text, std::size_t least);

// What the lists of checksums, detached signatures and indexes in one folder vouch for.
class Checksums {
 public:
  // Whether a file of this name may be one, as SHA256SUMS, a.tar.sig and a.fa.fai are.
  static bool may_be_in(std::string_view name);
  // Whether only its content can tell, as of `release.txt`.
  static bool may_hide_in(std::string_view name);
  // The list that a folder of this name keeps for its parent, as in a signed application. Empty if
  // it keeps none.
  static std::string_view kept_in(std::string_view folder);

  // An index is not read: its name says all.
  void add(std::string_view name, const std::function<std::string()>& its_text);
  // For a file that may_hide_in(). It vouches only for files whose digest it has.
  void add_hidden(std::string_view name, std::string text) {
    add_list(name, std::move(text), false);
  }
  bool empty() const {
    return signed_.empty() && indexed_.empty() && listed_.empty() && other_lists_.empty();
  }

  // `path` is relative to the folder.
  bool is_signed(std::string_view path) const { return signed_.contains(path); }
  bool is_indexed(std::string_view path) const { return indexed_.contains(path); }
  bool lists(std::string_view path, const std::function<std::string(Digest)>& its_digest) const;

 private:
  // One in a form that is not known, such as JSON. It covers a file if it has its digest and name.
  struct List {
    std::string name;
    std::string text;
    std::set<std::string> digests;
    std::set<Digest> kinds;
  };

  void add_list(std::string_view name, std::string text, bool is_surely_one);

  std::set<std::string, std::less<>> signed_;
  std::set<std::string, std::less<>> indexed_;
  std::set<std::string, std::less<>> listed_;  // in the form of sha256sum
  std::vector<List> other_lists_;
};

}  // namespace paths_align::selection
