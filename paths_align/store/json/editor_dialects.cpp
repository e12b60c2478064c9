// The part of the Editor for strings that hold another language.
#include <algorithm>
#include <string>
#include <utility>

#include "store/describe.h"
#include "store/dialect/dialect.h"
#include "store/json/editor.h"
#include "store/json/level_base.h"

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
  text::Editor cell(policy_, record_->matcher);
  cell.start(line);
  try {
    dialect::edit_cell_line(cell, is_foreign ? nullptr : *cell_language_);
    for (const match::Edit& edit : cell.edits()) sink.put(edit.begin, edit.end, edit.text, false);
  } catch (const Error& error) {
    return report(error.kind(), error.what());
  }
  outcome_->replacements += cell.outcome().replacements;
  outcome_->near_misses += cell.outcome().near_misses;
  for (Change& change : cell.outcome().changes) {
    change.pointer = outermost_->cursor().pointer();
    change.line = record_->line;
    outcome_->changes.push_back(std::move(change));
  }
  for (const auto& [kind, message] : cell.outcome().problems)
    report(kind, message.substr(message.find(": ") + 2));  // less its line in the cell
}

void Editor::edit_file_dependency(std::string_view text, EditSink& sink) {
  constexpr std::size_t kScheme = std::string_view("file:").size();
  const auto shift = [](match::Edit& edit) {
    edit.begin += kScheme;
    edit.end += kScheme;
  };
  for (match::Finding& finding : finder_.find_all(record_->matcher, text.substr(kScheme))) {
    shift(finding.head);
    std::ranges::for_each(finding.tail, shift);
    text::prefer_slashes(text, finding);
    // npm reads these as in a URI, and pnpm does not.
    if (text::holds_any(finding.head.text, "%#?")) {
      report("unwritable", describe_left(text, finding, text::kMayBeMisread));
    } else {
      accept(text, {&finding, 1}, sink);
    }
  }
}

}  // namespace paths_align::store::json
