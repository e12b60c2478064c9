#include "cli/output.h"

#include <algorithm>
#include <cstddef>
#include <string>

namespace paths_align::cli {
namespace {

void print_diff(Console& out, const Report& report) {
  const std::string* path = nullptr;
  for (const Report::Change& change : report.changes) {
    if (path == nullptr || *path != change.path) out.line("--- " + change.path, Style::bold);
    path = &change.path;
    const std::string line = change.line != 0 ? "line " + std::to_string(change.line) + " " : "";
    const bool left = !change.near_miss.empty();
    out.line("@ " + line + change.pointer + (left ? " (near miss: " + change.near_miss + ")" : ""),
             Style::dim);
    out.add(left ? "? " : "- ")
        .add(change.prefix)
        .add(change.before, left ? Style::yellow : Style::red)
        .line(change.suffix);
    if (!left) out.add("+ ").add(change.prefix).add(change.after, Style::green).line(change.suffix);
  }
  if (path != nullptr) out.end_line();
}

// The count comes first, so that names of any length line up and `sort -n` works.
void print_stat(Console& out, const Report& report) {
  if (report.files.empty()) return;
  const auto most = std::ranges::max_element(report.files, {}, &Report::File::replacements);
  const std::size_t width = std::to_string(most->replacements).size();
  for (const Report::File& file : report.files) {
    const std::string count = std::to_string(file.replacements);
    out.add(std::string(width - count.size(), ' ') + count, Style::green).add("  " + file.path);
    out.line(file.tracked ? " (tracked)" : "", Style::dim);
  }
}

}  // namespace

void print_listing(Console& out, const Request& request, const Report& report) {
  // A diff looks like a preview, and the summary may be thousands of lines further down.
  if (request.options.diff && !report.dry_run && !report.files.empty())
    out.line("Wrote these changes. For a preview, add --dry-run to --diff.", Style::yellow);
  print_diff(out, report);
  if (request.stat) print_stat(out, report);
}

}  // namespace paths_align::cli
