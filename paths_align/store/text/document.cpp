#include "store/text/document.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "match/unicode.h"
#include "store/encoding.h"
#include "store/faults.h"
#include "store/text/text_store.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::store::text {
namespace {

// A key, by its document and its path.
using Address = std::pair<std::size_t, Field>;

bool leads_to(const Field& field, const Field& path) {
  return field.size() <= path.size() && std::equal(field.begin(), field.end(), path.begin(),
                                                   [](const auto& wanted, const auto& key) {
                                                     return wanted == "*" || wanted == key;
                                                   });
}

std::string pointer_to(const Field& path) {
  constexpr std::size_t kLongest = 400;
  std::string pointer;
  for (const std::string& key : path) {
    if (pointer.size() > kLongest) return match::as_strict_utf8(pointer) + "/…";
    pointer += '/' + replaced(replaced(key.substr(0, kLongest), "~", "~0"), "/", "~1");
  }
  return match::as_strict_utf8(pointer);
}

// Stands for all the strings of a document, in any order.
std::size_t digest_of(std::string_view text) { return std::hash<std::string_view>()(text); }

std::string backslashed(std::string_view text) {
  std::string out;
  match::for_each_character(text, [&](char32_t c, std::string_view bytes) {
    if (c == '\n' || c == '\t') {
      out += c == '\n' ? "\\n" : "\\t";
    } else if (c < ' ' || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 || c == 0xFEFF) {
      // YAML takes the last three for line breaks or for no characters at all.
      match::append_hex(out, "\\u", c, 4, match::HexCase::upper);
    } else {
      out += escaped(bytes, "\"\\");
    }
  });
  return out;
}

class DocumentEdit {
 public:
  DocumentEdit(Editor& editor, const Grammar& grammar)
      : editor_(editor), policy_(editor.policy()), grammar_(grammar) {}

  void run() {
    grammar_.read(editor_.text(), [this](const Scalar& scalar) { collect(scalar); });
    for (Candidate& each : candidates_) {
      if (is_taken(each.scalar)) each.found = find(each.scalar);
    }
    std::erase_if(candidates_, [](const Candidate& each) { return !each.found; });
    settle_keys();
    for (const auto& [scalar, found] : candidates_) {
      if (stays(scalar)) continue;
      grammar_.write(editor_, scalar, found);
      digest_ += digest_of(found.result(scalar.value)) - digest_of(scalar.value.text());
    }
    edit_comments(editor_.text().size());
    if (!editor_.edits().empty()) verify();
  }

 private:
  struct Candidate {
    Scalar scalar;
    Matches found;
  };

  void collect(const Scalar& scalar) {
    const std::string& text = scalar.value.text();
    digest_ += digest_of(text);
    edit_comments(scalar.begin);
    read_ = std::max(read_, scalar.end);
    if (scalar.is_key && holds_any(text, "/\\")) keys_.emplace(scalar.record, scalar.path);
    if (scalar.is_key && text == "args") with_args_.emplace(scalar.record, scalar.path);
    if (editor_.may_matter(text)) candidates_.push_back({scalar, {}});
    for (const Scope& scope : policy_.take) {
      if (!scalar.is_key && scope.where.size() == scalar.path.size() &&
          leads_to(scope.where, scalar.path) && has_item(scope.values, text)) {
        met_scopes_.emplace(scalar.record, &scope);
      }
    }
  }

  // What lies between two strings and holds a path is a comment. In history it stays as it is.
  void edit_comments(std::size_t end) {
    if (policy_.is_history || !policy_.take.empty() || editor_.is_listing()) return;
    editor_.edit_plain(read_, end, Trust::comment);
  }

  Matches find(const Scalar& scalar) {
    // pnpm's lock file has to repeat package.json exactly.
    const bool is_dependency = !scalar.path.empty() && scalar.path.back() == "specifier" &&
                               is_file_specifier(scalar.value.text());
    const std::size_t skipped = is_dependency ? kFileSpecifier.size() : 0;
    Value path = scalar.value;
    if (is_dependency) path.remove_prefix(skipped);
    Matches found = editor_.find(path, pointer_to(scalar.path));
    for (match::Finding& finding : found.findings) shift(finding, skipped);
    if (is_dependency) editor_.keep_without(scalar.value, found, "%#?\\");
    if (found) editor_.keep_fitting(scalar.value, found, use_of(scalar));
    return found;
  }

  Use use_of(const Scalar& scalar) const {
    const Use usual = policy_.is_history ? Use::prose : Use::value;
    Field path = scalar.path;
    if (scalar.is_key || path.empty()) return usual;
    const bool is_item = path.size() > 1 && to_number<std::size_t>(path.back()).has_value();
    if (is_item) path.pop_back();
    const std::string key = std::exchange(path.back(), "args");
    // Beside its arguments, a command is the name of a program, which no shell reads.
    if (key == "command" && with_args_.contains({scalar.record, path})) return usual;
    // After `DIR: /old`, a step may run `rm -r $DIR`.
    if (!is_item && editor_.expands(key)) return Use::command;
    return text::use_of(key, path.size() > 1 ? path[path.size() - 2] : "", is_item, usual);
  }

  bool is_taken(const Scalar& scalar) const {
    if (std::ranges::find_first_of(scalar.path, policy_.skip_keys) != scalar.path.end())
      return false;
    const auto takes = [&](const Field& field) {
      return leads_to(field, scalar.path) &&
             (!scalar.is_key || field.size() < scalar.path.size() || field.back() == "*");
    };
    return policy_.take.empty() || std::ranges::any_of(policy_.take, [&](const Scope& scope) {
             return (scope.where.empty() || met_scopes_.contains({scalar.record, &scope})) &&
                    std::ranges::any_of(scope.fields, takes);
           });
  }

  // A key stays if its new name is taken. It then holds on to its old name, which may stop another.
  void settle_keys() {
    for (const auto& [scalar, found] : candidates_) {
      if (scalar.is_key) keys_.erase({scalar.record, scalar.path});
    }
    for (bool is_settled = false; !is_settled;) {
      is_settled = true;
      std::map<Address, Address> claimed;  // TOML names a table anew in each header below it
      for (const auto& [scalar, found] : candidates_) {
        if (!scalar.is_key) continue;
        const Address before{scalar.record, scalar.path};
        if (staying_.contains(before)) continue;
        Address after = before;
        after.second.back() = found.result(scalar.value);
        if (!keys_.contains(after) && claimed.try_emplace(after, before).first->second == before) {
          continue;
        }
        keys_.insert(before);
        staying_.insert(before);
        report_conflict(scalar, after.second.back());
        is_settled = false;
      }
    }
  }

  void report_conflict(const Scalar& key, const std::string& new_name) {
    const std::string stays = "the key \"" + match::as_strict_utf8(key.value.text()) + "\" stays, ";
    if (policy_.keep_existing_rows) {
      editor_.outcome().notes.push_back(stays + "and the settings that \"" +
                                        match::as_strict_utf8(new_name) +
                                        "\" has already are kept");
    } else {
      editor_.add_problem(ProblemKind::key_conflict, key.begin,
                          stays +
                              "because its table would have the new name twice; merge the two "
                              "entries or remove one");
    }
  }

  // Where the existing key wins, the old one is left with all that lies below it.
  bool stays(const Scalar& scalar) const {
    if (staying_.empty()) return false;
    Address address{scalar.record, scalar.path};
    if (!policy_.keep_existing_rows) return scalar.is_key && staying_.contains(address);
    for (; !address.second.empty(); address.second.pop_back()) {
      if (staying_.contains(address)) return true;
    }
    return false;
  }

  void verify() const {
    std::size_t digest = 0;
    try {
      grammar_.read(editor_.edited_text(),
                    [&](const Scalar& scalar) { digest += digest_of(scalar.value.text()); });
      if (digest == digest_) return;
    } catch (const Error&) {
      // The same message serves for a result that cannot be read at all.
    }
    throw Error(ProblemKind::unwritable,
                "with the new path in it the file would not read back the same, so it stays; write "
                "the new path into it by hand");
  }

  Editor& editor_;
  const Policy& policy_;
  const Grammar& grammar_;
  std::vector<Candidate> candidates_;
  std::set<Address> keys_;  // those that a path could be renamed to
  std::set<Address> with_args_;
  std::set<Address> staying_;
  std::set<std::pair<std::size_t, const Scope*>> met_scopes_;
  std::size_t digest_ = 0;
  std::size_t read_ = 0;  // where the last string ends
};

}  // namespace

void edit_document(Editor& editor, const Grammar& grammar) { DocumentEdit(editor, grammar).run(); }

std::unique_ptr<Store> make_document_store(const Policy& policy, const Grammar& grammar) {
  const auto edit = [grammar](Editor& editor, const Input&) { edit_document(editor, grammar); };
  return make_store(policy, edit, {.escapes = {"\\\n", "\\\r", "\\U00", "\\x"}});
}

void write_in_double_quotes(Editor& editor, const Scalar& scalar, const Matches& found) {
  if (scalar.style == '"') return editor.write(scalar.value, found, backslashed);
  editor.count(scalar.value, found);
  editor.put(scalar.begin, scalar.end, '"' + backslashed(found.result(scalar.value)) + '"');
}

void refuse_as_broken(std::string_view text, ProblemKind kind, std::size_t line, std::size_t column,
                      std::string_view cause) {
  if (const std::size_t invalid = find_invalid_utf8(text); invalid < text.size()) {
    throw Error(code_page_fault(
        "line " + std::to_string(1 + std::ranges::count(text.substr(0, invalid), '\n'))));
  }
  throw Error(kind, "line " + std::to_string(line) + ", column " + std::to_string(column) + ": " +
                        match::as_strict_utf8(cause) + "; repair the file, or exclude it");
}

void refuse_as_too_deep() {
  throw Error(ProblemKind::limit,
              "it nests more than 1,000 levels deep; flatten it, or exclude the file");
}

}  // namespace paths_align::store::text
