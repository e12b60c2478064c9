// The part of the Editor for what is not JSON: comments, and strings that hold another language.
#include <string>
#include <utility>

#include "store/dialect/dialect.h"
#include "store/faults.h"
#include "store/json/edit/editor.h"
#include "store/json/edit/level.h"

namespace paths_align::store::json {
namespace {

// The kernel is named in the notebook's metadata, which mostly come last.
const dialect::Dialect* language_of_notebook(std::string_view notebook) {
  const std::size_t kernel = notebook.rfind("\"kernelspec\"");
  constexpr std::string_view kKey = "\"language\"";
  const std::size_t key = notebook.find(kKey, kernel);
  if (key == std::string_view::npos) return dialect::dialect_of_program("python");
  const std::string_view name = notebook.substr(notebook.find('"', key + kKey.size()) + 1);
  return dialect::dialect_of_program(name.substr(0, name.find('"')));
}

}  // namespace

void Editor::edit_cell_line(std::string_view line, bool is_foreign, EditSink& sink) {
  if (!cell_language_) cell_language_ = language_of_notebook(record_->text);
  edit_as_text(line, 0, sink, [&](text::Editor& cell) {
    dialect::edit_cell_line(cell, is_foreign ? nullptr : *cell_language_);
  });
}

void Editor::edit_comments(std::string_view gap, std::size_t offset, EditSink& sink) {
  if (!record_->matcher.filter().passes(gap)) return;
  edit_as_text(gap, offset, sink,
               [&](text::Editor& part) { part.edit_plain(0, gap.size(), text::Trust::comment); });
}

void Editor::edit_as_text(std::string_view text, std::size_t offset, EditSink& sink,
                          const std::function<void(text::Editor&)>& edit_part) {
  text::Editor part(policy_, record_->matcher);
  part.start(text);
  try {
    edit_part(part);
    for (const match::Edit& edit : part.edits())
      sink.put(offset + edit.begin, offset + edit.end, edit.text, false);
  } catch (const Error& error) {
    return report(error.kind(), error.what());
  }
  outcome_->replacements += part.outcome().replacements;
  outcome_->near_misses += part.outcome().near_misses;
  for (Change& change : part.outcome().changes) {
    change.pointer = outermost_->cursor().pointer();
    change.line = record_->line;
    outcome_->changes.push_back(std::move(change));
  }
  for (const auto& [kind, message] : part.outcome().problems)
    report(kind, message.substr(message.find(": ") + 2));  // less its line in the part
}

void Editor::edit_file_dependency(std::string_view text, EditSink& sink) {
  const std::size_t scheme = text::kFileSpecifier.size();
  for (match::Finding& finding : finder_.find_all(record_->matcher, text.substr(scheme))) {
    text::shift(finding, scheme);
    text::prefer_slashes(text, finding);
    // npm reads these as in a URI, and pnpm does not.
    if (text::holds_any(finding.head.text, "%#?")) {
      report(ProblemKind::unwritable, describe_left(text, finding, text::kMayBeMisread));
    } else {
      accept(text, {&finding, 1}, sink);
    }
  }
}

}  // namespace paths_align::store::json
