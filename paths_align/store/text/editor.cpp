#include "store/text/editor.h"

#include <algorithm>
#include <utility>

#include "match/ascii.h"
#include "match/path.h"
#include "store/faults.h"
#include "store/policy.h"

namespace paths_align::store::text {
namespace {

std::uint64_t count_lines(std::string_view text) {
  std::uint64_t count = 0;
  for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
    ++count;
  return count;
}

// `keeps` may change a finding, which std::erase_if() does not allow.
template <typename Test>
void keep_if(Matches& found, Test keeps) {
  for (match::Finding& finding : std::exchange(found.findings, {})) {
    if (keeps(finding)) found.findings.push_back(std::move(finding));
  }
}

}  // namespace

bool Matches::adds_any(std::string_view bytes) const {
  const auto adds = [bytes](const match::Edit& edit) { return holds_any(edit.text, bytes); };
  return std::ranges::any_of(findings, [&](const match::Finding& finding) {
    return adds(finding.head) || std::ranges::any_of(finding.tail, adds);
  });
}

bool Matches::brings_any(const Value& value, std::string_view bytes) const {
  return std::ranges::any_of(findings, [&](const match::Finding& finding) {
    const std::string_view stored = finding.stored_names(value.text());
    return std::ranges::any_of(finding.head.text, [&](char c) {
      return match::is_one_of(c, bytes) && !match::is_one_of(c, stored);
    });
  });
}

std::string Matches::result(const Value& value) const {
  std::string out;
  match::append_edited(out, value.text(), 0, value.text().size(), findings);
  return out;
}

bool is_file_specifier(std::string_view text) {
  return text.starts_with(kFileSpecifier) && !text.starts_with("file://") && !holds_any(text, "%");
}

void shift(match::Finding& finding, std::size_t offset) {
  for_each_edit(finding, [offset](match::Edit& edit) {
    edit.begin += offset;
    edit.end += offset;
  });
}

Editor::Editor(const Policy& policy, const match::Matcher& rules)
    : policy_(policy),
      rules_(&rules),
      are_paths_often_escaped_(std::ranges::any_of(
          rules.moves(),
          [](const auto& move) { return !is_ascii_text(move.from) || holds_any(move.from, "&"); })),
      are_new_paths_portable_(std::ranges::all_of(
          rules.moves(), [](const auto& move) { return is_portable_path(move.to); })) {}

Editor::Editor(const Policy& policy, const PathVisitor& visit) : policy_(policy), visit_(&visit) {}

void Editor::start(std::string_view text) {
  text_ = text;
  edits_.clear();
  expanded_.reset();
  in_commands_.reset();
  ++blocks_;
  counted_ = 0;
  line_ = next_block_line_;
  next_block_line_ += count_lines(text);
}

bool Editor::paths_hold_any(std::string_view bytes) const {
  return rules_ != nullptr && std::ranges::any_of(rules_->moves(), [bytes](const auto& move) {
           return holds_any(move.from, bytes) || holds_any(move.to, bytes);
         });
}

bool Editor::may_matter(std::string_view decoded) const {
  if (rules_ == nullptr) return match::begins_like_path(decoded);
  return !policy_.use_filter || rules_->filter().passes(decoded);
}

Matches Editor::find(const Value& value, std::string pointer) {
  if (!may_matter(value.text())) return {{}, std::move(pointer)};
  if (rules_ != nullptr)
    return sift(value, finder_.find_all(*rules_, value.text()), std::move(pointer));
  (*visit_)(value.text());
  return {{}, std::move(pointer)};
}

Matches Editor::sift(const Value& value, std::span<const match::Finding> findings,
                     std::string pointer) {
  Matches found{{}, std::move(pointer)};
  for (const match::Finding& finding : findings) {
    if (accepts(finding)) {
      found.findings.push_back(finding);
    } else if (finding.near_miss == match::NearMiss::counted && !policy_.is_history) {
      leave(ProblemKind::unwritable, value.text(), finding, value.file_begin(finding.head.begin),
            match::explain(finding.near_miss));
    } else {
      note(value.text(), finding, value.file_begin(finding.head.begin), found.pointer);
    }
  }
  return found;
}

bool Editor::accepts(const match::Finding& finding) {
  ++mentions_;
  if (!finding.replaces()) return false;
  has_found_ = true;
  // It would end a comment or a setting, and what follows it would be read as the next one.
  if (holds_any(finding.head.text, "\r\n")) {
    throw Error(ProblemKind::unwritable, "the new path has a line break in it; rename the folder");
  }
  return true;
}

void Editor::keep_fitting(const Value& value, Matches& found, Use use) {
  keep_if(found, [&](match::Finding& finding) {
    if (fit_into_string(value.text(), finding, use)) return true;
    refuse(value, {{finding}, {}}, kMayBeCommand);
    return false;
  });
}

void Editor::keep_without(const Value& value, Matches& found, std::string_view bytes) {
  keep_if(found, [&](match::Finding& finding) {
    if (holds_any(bytes, "\\")) prefer_slashes(value.text(), finding);
    if (!Matches{{finding}, {}}.brings_any(value, bytes)) return true;
    leave(ProblemKind::unwritable, value.text(), finding, value.file_begin(finding.head.begin),
          kMayBeMisread);
    return false;
  });
}

void Editor::write(const Value& value, const Matches& found, const Escapes& escapes) {
  for (const match::Finding& finding : found.findings) {
    const std::string_view stored = text()
                                        .substr(0, value.file_end(finding.head.end))
                                        .substr(value.file_begin(finding.head.begin));
    write(value, {{finding}, found.pointer},
          [&](std::string_view piece) { return encoded(piece, escapes, stored); });
  }
}

void Editor::write(const Value& value, const Matches& found, const Escape& escape) {
  count(value, found);
  const auto write_edit = [&](const match::Edit& edit) {
    const std::size_t end = value.file_end(edit.end);
    put(edit.begin == edit.end ? end : value.file_begin(edit.begin), end, escape(edit.text));
  };
  for (const match::Finding& finding : found.findings) for_each_edit(finding, write_edit);
}

void Editor::count(const Value& value, const Matches& found) {
  for (const match::Finding& finding : found.findings) {
    note(value.text(), finding, value.file_begin(finding.head.begin), found.pointer);
  }
}

void Editor::put(std::size_t begin, std::size_t end, std::string text) {
  edits_.push_back({begin, end, std::move(text)});
}

void Editor::refuse(const Value& value, const Matches& found, std::string_view why) {
  const match::Finding& first = found.findings.front();
  leave(ProblemKind::unsafe_command, value.text(), first, value.file_begin(first.head.begin), why);
}

void Editor::leave(ProblemKind kind, std::string_view decoded, const match::Finding& finding,
                   std::size_t offset, std::string_view why) {
  add_problem(kind, offset, describe_left(decoded, finding, why));
}

void Editor::note(std::string_view decoded, const match::Finding& finding, std::size_t offset,
                  const std::string& pointer) {
  ++(finding.replaces() ? outcome_.replacements : outcome_.near_misses);
  if (!policy_.collect_changes) return;
  Change& change = outcome_.changes.emplace_back(describe(decoded, finding));
  change.pointer = pointer;
  change.line = line_at(offset);
}

std::uint64_t Editor::line_at(std::size_t offset) {
  offset = std::min(offset, text_.size());
  if (offset >= counted_) {
    line_ += count_lines(text_.substr(counted_, offset - counted_));
  } else {
    line_ -= count_lines(text_.substr(offset, counted_ - offset));
  }
  counted_ = offset;
  return line_;
}

std::string Editor::position(std::size_t offset) {
  return "line " + std::to_string(line_at(offset));
}

void Editor::add_problem(ProblemKind kind, std::size_t offset, const std::string& message) {
  if (!has_room(outcome_.problems, kind)) return;
  outcome_.problems.push_back({kind, position(offset) + ": " + message});
}

const std::vector<match::Edit>& Editor::edits() {
  if (!std::ranges::is_sorted(edits_, {}, &match::Edit::begin)) {
    std::ranges::stable_sort(edits_, {}, &match::Edit::begin);
  }
  const auto overlap = [](const match::Edit& a, const match::Edit& b) { return a.end > b.begin; };
  if (const auto at = std::ranges::adjacent_find(edits_, overlap); at != edits_.end()) {
    throw Error(
        ProblemKind::unwritable,
        position(at->begin) + ": one path is written inside another; edit the file by hand");
  }
  return edits_;
}

std::string Editor::edited_text() {
  std::string out;
  std::size_t at = 0;
  for (const match::Edit& edit : edits()) {
    out.append(text_.substr(at, edit.begin - at)).append(edit.text);
    at = edit.end;
  }
  return out.append(text_.substr(at));
}

}  // namespace paths_align::store::text
