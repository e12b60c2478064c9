#include "store/json/edit/editor.h"

#include <algorithm>

#include "match/unicode.h"
#include "store/dialect/dialect.h"
#include "store/faults.h"
#include "store/json/edit/level.h"
#include "store/json/fields/records.h"
#include "store/script/shell_paths.h"

namespace paths_align::store::json {

Editor::Editor(const Policy& policy, Parser& parser)
    : policy_(policy), parser_(parser), hit_level_(std::make_unique<HitLevel>(*this, policy)) {}

Editor::~Editor() = default;

template <typename Pass>
std::optional<SyntaxError> Editor::repeat(const Record& record, Outcome& outcome, Pass pass) {
  record_ = &record;
  outcome_ = &outcome;
  noted_.clear();
  cell_language_.reset();
  // Only a database's text has no check of ASCII. A notebook is history but for its cells.
  is_history_ =
      policy_.is_history || !ascii_check_ ||
      (policy_.dialect != nullptr && policy_.dialect->layout == dialect::Layout::notebook);
  find_routes(record.text, record.take, routes_);
  const std::uint64_t replacements = outcome.replacements;
  const std::uint64_t near_misses = outcome.near_misses;
  const std::size_t problems = outcome.problems.size();
  const std::size_t changes = outcome.changes.size();
  while (true) {
    depth_ = 0;
    positions_ = Positions(record.text, std::max<std::uint64_t>(record.line, 1));
    const std::size_t notes = noted_.size();
    EditSink nowhere;
    std::optional<EditRecorder> recorder;
    if (record.edits != nullptr) {
      recorder.emplace(*record.edits, record.saved, record.text, record.encoding);
    }
    const std::optional<SyntaxError> error = recorder ? pass(*recorder) : pass(nowhere);
    if (!error && noted_.size() == notes) return std::nullopt;
    outcome.replacements = replacements;
    outcome.near_misses = near_misses;
    outcome.problems.resize(problems);
    outcome.changes.resize(changes);
    if (recorder) recorder->discard();
    if (error) return error;
  }
}

std::optional<SyntaxError> Editor::edit_document(const Record& record, Outcome& outcome) {
  ascii_check_.emplace(record.text);
  return repeat(record, outcome, [&](EditSink& sink) {
    Level& level = enter(record.text, routes_, record.first_candidate, sink);
    const std::optional<SyntaxError> error = parser_.scan(record.text, level);
    if (!error) level.pass_comments(record.text.substr(record.text.size()));
    return error;
  });
}

bool Editor::edit_hits(const Record& record, IndexedLine& line, Outcome& outcome) {
  ascii_check_.emplace(record.text);
  return !repeat(record, outcome, [&](EditSink& sink) {
    depth_ = 1;
    outermost_ = hit_level_.get();
    const bool is_done = hit_level_->edit(line, routes_, *ascii_check_, sink);
    return is_done ? std::nullopt : std::optional(SyntaxError{});
  });
}

void Editor::edit_plain_text(const Record& record, Outcome& outcome) {
  ascii_check_.reset();
  repeat(record, outcome, [&](EditSink& sink) {
    if (is_json_with_strings(record.text)) {
      edit_json(record.text, routes_, sink);
    } else if (takes_everything(routes_)) {
      edit_text(record.text, sink);
    }
    return std::optional<SyntaxError>();
  });
}

Level& Editor::enter(std::string_view text, std::span<const Route> routes,
                     std::size_t first_candidate, EditSink& sink) {
  while (depth_ >= levels_.size()) levels_.push_back(std::make_unique<Level>(*this, policy_));
  Level& level = *levels_[depth_++];
  if (depth_ == 1) outermost_ = &level;
  AsciiCheck* const outermost = depth_ == 1 && ascii_check_ ? &*ascii_check_ : nullptr;
  level.reset(text, routes, record_->matcher.filter(), first_candidate, outermost, sink);
  return level;
}

bool Editor::edit_string(std::string_view decoded, EditSink& sink) {
  const std::uint64_t before = outcome_->replacements;
  if (holds_json(decoded)) {
    edit_json(decoded, kEverything, sink);
  } else {
    edit_text(decoded, sink);
  }
  return outcome_->replacements > before;
}

void Editor::edit_fields(std::string_view decoded, std::span<const Route> routes, EditSink& sink) {
  if (holds_json(decoded)) edit_json(decoded, routes, sink);
}

void Editor::edit_command(std::string_view command, EditSink& sink) {
  const script::ShellPaths paths =
      script::find_in_shell(record_->matcher, command, script::Shell::any);
  if (paths.obstacles.empty()) {
    accept(command, paths.findings, sink);
  } else {
    report(ProblemKind::unsafe_command,
           "the command `" + match::as_strict_utf8(command) +
               "` stays, because the new path needs quotes that cannot be added "
               "safely; write the new path into it by hand");
  }
}

void Editor::edit_json(std::string_view text, std::span<const Route> routes, EditSink& sink) {
  if (depth_ <= kMaxStringNesting) {
    scan_plainly(text, enter(text, routes, 0, sink));
    --depth_;
  } else if (may_hold_old_path(text, record_->matcher)) {
    report(ProblemKind::limit,
           "JSON in strings goes beyond the limit of 32 levels; edit the rest by hand");
  }
}

void Editor::edit_text(std::string_view text, EditSink& sink) {
  const bool is_short = text.size() <= RecentFindings::kMaxTextSize;
  const bool is_line_or_cell = record_->line > 0 || !ascii_check_;
  if (is_line_or_cell && policy_.use_filter && is_short) {
    const std::vector<match::Finding>* known = recent_.find(text, record_->matcher, finder_);
    if (known != nullptr) return accept_fitting(text, *known, sink);
  }
  finder_.reset(record_->matcher, text, policy_.use_filter && !is_short);
  for (auto findings = finder_.next(); !findings.empty(); findings = finder_.next()) {
    accept_fitting(text, findings, sink);
  }
}

void Editor::accept_fitting(std::string_view text, std::span<const match::Finding> findings,
                            EditSink& sink) {
  if (is_history_) return accept(text, findings, sink);
  for (const match::Finding& finding : findings) {
    if (finding.near_miss == match::NearMiss::counted) {
      report(ProblemKind::unwritable,
             describe_left(text, finding, match::explain(finding.near_miss)));
    } else if (!finding.replaces() || text::is_portable_path(finding.head.text)) {
      accept(text, {&finding, 1}, sink);
    } else if (match::Finding fitted = finding;
               text::fit_into_string(text, fitted, use_of_string())) {
      accept(text, {&fitted, 1}, sink);
    } else {
      report(ProblemKind::unsafe_command, describe_left(text, finding, text::kMayBeCommand));
    }
  }
}

text::Use Editor::use_of_string() const {
  // JSON Lines are mostly logs and data.
  const text::Use usual = record_->line > 0 ? text::Use::prose : text::Use::value;
  const LevelBase& level = *(depth_ > 1 ? levels_[depth_ - 1].get() : outermost_);
  const FieldCursor& cursor = level.cursor();
  const bool is_item = cursor.is_in_list();
  const std::string_view key = cursor.raw_key(is_item ? 1 : 0);
  // Such a command is the name of a program, which no shell reads.
  if (key == "command" && (policy_.quote_commands || is_noted(level.string_offset()))) return usual;
  return text::use_of(key, cursor.raw_key(1), is_item, usual);
}

void Editor::leave(std::string_view text, std::string_view reason) {
  EditSink nowhere;
  for (const match::Finding& found : finder_.find_all(record_->matcher, text)) {
    const match::Finding miss{
        {found.head.begin, found.head.end, {}}, {}, match::NearMiss::longer_path};
    accept(text, {found.replaces() ? &miss : &found, 1}, nowhere);
    if (found.replaces() && policy_.collect_changes) outcome_->changes.back().near_miss = reason;
  }
}

void Editor::accept(std::string_view text, std::span<const match::Finding> findings,
                    EditSink& sink) {
  for (const match::Finding& finding : findings) {
    if (policy_.collect_changes) {
      Change& change = outcome_->changes.emplace_back(describe(text, finding));
      if (depth_ > 0) change.pointer = outermost_->cursor().pointer();
      change.line = record_->line;
    }
    if (!finding.replaces()) {
      ++outcome_->near_misses;
      continue;
    }
    ++outcome_->replacements;
    sink.put(finding.head.begin, finding.head.end, finding.head.text, false);
    for (const match::Edit& edit : finding.tail) sink.put(edit.begin, edit.end, edit.text, true);
  }
}

void Editor::report(ProblemKind kind, const std::string& message) {
  if (!has_room(outcome_->problems, kind)) return;
  // The position is that of the opening quote.
  const std::string place = positions_.describe(outermost_->string_offset() - 1);
  outcome_->problems.push_back({kind, place + ": " + message});
}

void Editor::note(std::size_t offset) { noted_.insert(address_of(offset)); }

bool Editor::is_noted(std::size_t offset) const {
  return !noted_.empty() && noted_.contains(address_of(offset));
}

Editor::Address Editor::address_of(std::size_t offset) const {
  Address address;
  for (std::size_t i = 0; i + 1 < depth_; ++i) {
    address.push_back((i == 0 ? outermost_ : levels_[i].get())->string_offset());
  }
  address.push_back(offset);
  return address;
}

}  // namespace paths_align::store::json
