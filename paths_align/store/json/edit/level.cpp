#include "store/json/edit/level.h"

#include <utility>

#include "match/unicode.h"
#include "store/dialect/dialect.h"
#include "store/json/index/indexed_line.h"
#include "store/json/uri/uri_object.h"
#include "store/json_string.h"

namespace paths_align::store::json {

void Level::reset(std::string_view text, std::span<const Route> routes, const match::Filter& filter,
                  std::size_t first_candidate, AsciiCheck* outermost, EditSink& sink) {
  start(text, routes, outermost, sink);
  filter_ = &filter;
  candidate_ = first_candidate;
  edits_comments_ = !editor_.is_history_ && outermost != nullptr && takes_everything(routes);
  follows_commands_ =
      policy_.quote_commands || (!editor_.is_history_ && editor_.record_->line == 0);
  passed_ = 0;
  containers_.clear();
  keys_.reset(text);
  uris_.reset(text);
  commands_.clear();
  set_needs_events(true);
}

void Level::open(bool is_object) {
  if (follows_commands_ && !is_object && cursor_.is_at_key("args"))
    containers_.back().runs_program = true;
  if (policy_.dialect != nullptr && cursor_.raw_key(1) == "cells") {
    is_code_cell_ = true;
    is_foreign_cell_ = false;
  }
  cursor_.open(is_object);
  uris_.open();
  containers_.push_back({keys_.size(), commands_.size(), false});
}

void Level::close() {
  const Container& container = containers_.back();
  for (const std::size_t offset : keys_.close(container.first_key)) editor_.note(offset);
  for (; commands_.size() > container.first_command; commands_.pop_back()) {
    if (container.runs_program) editor_.note(commands_.back());
  }
  containers_.pop_back();
  cursor_.close();
  uris_.close();
}

void Level::key(std::string_view raw) {
  if (edits_comments_) pass_comments(raw);
  cursor_.key(raw);
  keys_.add(raw);
  uris_.key(raw);
  if (!cursor_.takes_key() || !has_candidate(raw)) return;
  const std::string_view name = decode(raw, decoded_);
  if (editor_.is_noted(string_offset_)) {
    editor_.report(ProblemKind::key_conflict,
                   "the key \"" + match::as_strict_utf8(name) +
                       "\" stays, because its object would have the new name "
                       "twice; merge the two entries or remove one");
    return;
  }
  StringEscaper escaper(raw, string_offset_, outermost_, escaped_, *sink_);
  new_name_.clear();
  EditedCopy copy(name, new_name_, escaper);
  if (!editor_.edit_string(name, copy)) return;
  copy.finish();
  keys_.rename_last(new_name_);
}

void Level::string(std::string_view raw) {
  if (edits_comments_) pass_comments(raw);
  cursor_.value();
  if (policy_.dialect != nullptr) follow_cells(raw);
  // A task of VS Code, or an MCP server, with or without arguments.
  if (follows_commands_ && (raw == "process" || raw == "stdio") && cursor_.is_at_key("type"))
    containers_.back().runs_program = true;
  const std::span<const Route> routes = cursor_.routes_into_value();
  // A URI object's host holds no path, but changes with the path.
  if (routes.empty() || (!has_candidate(raw) && cursor_.raw_key() != "authority")) return;
  edit_decoded(raw, [&](auto text, EditSink& sink) { edit_value(raw, text, sink); });
}

void Level::edit_value(std::string_view raw, std::string_view text, EditSink& sink) {
  if (!cursor_.takes_value()) return editor_.edit_fields(text, cursor_.routes_into_value(), sink);
  if (policy_.dialect != nullptr && outermost_ != nullptr && edit_as_dialect(text, sink)) return;
  if (const UriObject* uri = uris_.object_at(cursor_.raw_key())) {
    const std::string authority = editor_.edit_uri_field(*uri, cursor_.raw_key(), text, sink);
    if (!authority.empty()) add_authority(raw, authority);
  } else if (follows_commands_ && cursor_.is_at_key("command") &&
             !editor_.is_noted(string_offset_) && !holds_json(text)) {
    if (policy_.quote_commands) {
      editor_.edit_command(text, sink);
    } else {
      editor_.edit_string(text, sink);
    }
    commands_.push_back(string_offset_);
  } else {
    editor_.edit_string(text, sink);
  }
}

void Level::pass_comments(std::string_view raw) {
  const std::size_t begin = std::exchange(passed_, offset_of(raw) + raw.size() + 1);
  if (!edits_comments_) return;
  const std::string_view gap = text_.substr(0, offset_of(raw)).substr(begin);
  string_offset_ = begin + 1;
  if (gap.find('/') != std::string_view::npos) editor_.edit_comments(gap, begin, *sink_);
}

void Level::follow_cells(std::string_view raw) {
  if (cursor_.raw_key() == "cell_type") is_code_cell_ = raw == "code";
  if (raw.starts_with("%%") && !raw.starts_with("%%time") && !raw.starts_with("%%capture"))
    is_foreign_cell_ = true;
}

bool Level::edit_as_dialect(std::string_view text, EditSink& sink) {
  if (policy_.dialect->layout == dialect::Layout::notebook) {
    const std::size_t out = cursor_.is_in_list() ? 1 : 0;
    if (cursor_.raw_key(out) != "source" || cursor_.raw_key(out + 2) != "cells" || !is_code_cell_)
      return false;
    editor_.edit_cell_line(text, is_foreign_cell_, sink);
  } else if (cursor_.depth() == 2 && cursor_.raw_key(1) == "scripts") {
    editor_.edit_command(text, sink);
  } else if (text::is_file_specifier(text)) {
    editor_.edit_file_dependency(text, sink);
  } else {
    return false;
  }
  return true;
}

void Level::add_authority(std::string_view after_raw, std::string_view authority) {
  std::string member = R"(,"authority":")";
  append_encoded(member, authority, {.non_ascii = EscapeStyle::escaped});
  const std::size_t after_quote = string_offset_ + after_raw.size() + 1;
  sink_->put(after_quote, after_quote, member + '"', false);
}

// The filter passes over the document once, just ahead of the scan.
inline bool Level::has_candidate(std::string_view raw) {
  string_offset_ = offset_of(raw);
  if (!policy_.use_filter) return true;
  if (candidate_ < string_offset_) {
    candidate_ = filter_->find(text_, string_offset_);
    // After the last candidate, only what an earlier one has left open still matters.
    set_needs_events(candidate_ < text_.size() || keys_.has_renames() || !commands_.empty() ||
                     uris_.is_in_object());
  }
  return candidate_ < string_offset_ + raw.size();
}

bool HitLevel::edit(IndexedLine& line, std::span<const Route> routes, AsciiCheck& ascii_check,
                    EditSink& sink) {
  start(line.text(), routes, &ascii_check, sink);
  line_ = &line;
  hits_ = line.hits();
  has_given_up_ = false;
  may_hold_uri_object_.reset();
  return line.walk_to_hits(*this) && !has_given_up_;
}

void HitLevel::key(std::string_view raw) {
  cursor_.key(raw);
  if (has_hit(raw) && cursor_.takes_key()) has_given_up_ = true;
}

void HitLevel::string(std::string_view raw) {
  cursor_.value();
  const std::span<const Route> routes = cursor_.routes_into_value();
  if (has_given_up_ || routes.empty() || !has_hit(raw)) return;
  if (!cursor_.takes_value()) {
    edit_decoded(raw, [&](auto text, EditSink& sink) { editor_.edit_fields(text, routes, sink); });
  } else if (may_depend_on_members()) {
    has_given_up_ = true;
  } else if (!can_edit_by_lines(raw)) {
    edit_decoded(raw, [this](auto text, EditSink& sink) { editor_.edit_string(text, sink); });
  } else {
    HitLines lines(text_, raw, hits_);
    for (std::string_view part = lines.next(); !part.empty(); part = lines.next()) {
      edit_decoded(part, [this](auto text, EditSink& sink) { editor_.edit_text(text, sink); });
    }
  }
}

bool HitLevel::has_hit(std::string_view raw) {
  string_offset_ = offset_of(raw);
  while (!hits_.empty() && hits_.front() < string_offset_) hits_ = hits_.subspan(1);
  return !hits_.empty() && hits_.front() < string_offset_ + raw.size();
}

bool HitLevel::may_depend_on_members() {
  if (policy_.quote_commands && cursor_.is_at_key("command")) return true;
  if (!is_uri_place_key(cursor_.raw_key())) return false;
  if (!may_hold_uri_object_) may_hold_uri_object_ = may_hold_uri_object(text_);
  return *may_hold_uri_object_;
}

// A change is shown with the text around it, whatever line that is on.
bool HitLevel::can_edit_by_lines(std::string_view raw) const {
  return raw.size() > RecentFindings::kMaxTextSize && !policy_.collect_changes &&
         !line_->has_escaped_ascii() && !editor_.record_->matcher.has_line_break_in_name() &&
         !may_hold_json(raw);
}

}  // namespace paths_align::store::json
