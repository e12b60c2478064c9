#include "cli/output.h"

#include <algorithm>

#include "match/escapes.h"
#include "match/path.h"
#include "select/location.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/text.h"

namespace paths_align::cli {
namespace {

constexpr std::size_t kMostLines = 11;

void print_rules(Console& out, const Request& request, const Report& report) {
  out.some(report.rules, kMostLines, "--json", [&](const Report::Rule& rule) {
    const char* label = request.action == Action::undo ? "Back: "
                        : rule.source == "drift"       ? "Root moved: "
                        : rule.source == "alias"       ? "Alias: "
                                                       : "Move: ";
    out.add(label)
        .add(rule.old_path, Style::red)
        .add(" -> ")
        .add(rule.new_path, Style::green)
        .end_line();
  });
}

std::string undo_command(const Request& request, const Report& report) {
  std::vector<std::string> words{"paths_migrate", "--undo"};
  const bool has_workspace = !request.options.workspace.empty();
  if (!report.root.empty() && (has_workspace || !request.options.root.empty())) {
    words.insert(words.end(), {"--root", report.root});
  }
  if (has_workspace) words.insert(words.end(), {"--workspace", report.workspace});
  return command_line(words);
}

std::string table_change(const Request& request, const Report& report) {
  if (request.action == Action::forget) {
    return (report.dry_run ? "Would forget the alias for " : "Forgot the alias for ") +
           request.old_path + ".";
  }
  if (request.options.record)
    return report.dry_run ? "Would record the alias." : "Recorded the alias in path_aliases.json.";
  return report.dry_run ? "Would update path_aliases.json." : "Updated path_aliases.json.";
}

void print_file_changes(Console& out, const Request& request, const Report& report) {
  const bool undo = request.action == Action::undo;
  const char* verb = report.dry_run ? (undo ? "Would restore " : "Would rewrite ")
                                    : (undo ? "Restored " : "Rewrote ");
  out.add(
      verb + counted(report.replacements, "path") + " in " + counted(report.files.size(), "file"),
      Style::bold);
  out.line(undo ? "." : " (" + counted(report.files_scanned, "file") + " scanned).");
  if (!request.options.check || request.options.diff || request.stat) return;
  out.some(report.files, kMostLines, "--json", [&](const Report::File& file) {
    out.line("  stale: " + file.path + " (" + counted(file.replacements, "path") + ")");
  });
}

void print_no_change(Console& out, const Request& request, const Report& report) {
  if (!report.ok() || !report.leftovers.empty()) return;  // "nothing to do" would not be true
  if (request.action == Action::migrate) {
    if (!report.kept.empty()) return;
    out.line("No stored path matches " + report.rules.back().old_path + " (" +
             counted(report.files_scanned, "file") + " scanned).");
  } else if (request.action == Action::align) {
    out.line("Nothing to heal in " + report.workspace + ".");
  } else if (request.action == Action::undo && !report.aliases_changed && report.notes.empty()) {
    out.line(report.files_scanned == 0 ? "Nothing to undo." : "That run's files are back already.");
  }
}

void print_changes(Console& out, const Request& request, const Report& report) {
  if (!report.files.empty()) {
    print_rules(out, request, report);
    print_file_changes(out, request, report);
    print_outside(out, request, report);
    print_tracked(out, request, report);
  } else if (report.folder_moved || !report.applications.empty()) {
    print_rules(out, request, report);
  } else if (request.action != Action::align || !report.aliases_changed) {
    print_no_change(out, request, report);
  }
  print_moved_state(out, request, report);
  if (report.aliases_changed) out.line(table_change(request, report));
  const bool all_is_well = request.action == Action::align && report.files.empty();
  if (report.near_misses > 0 && !request.options.diff && !all_is_well) {
    out.line("Left " + counted(report.near_misses, "near miss") + " alone" +
             (report.near_misses == 1 ? "; --diff shows it." : "; --diff shows them."));
  }
  if (request.only_near_misses && report.ok())
    out.line(counted(report.near_misses, "near miss") + " would be left alone.");
  print_kept(out, report);
  print_leftovers(out, report);
  for (const std::string& command : report.undo_commands)
    out.line("To undo: " + command, Style::dim);
  if (!report.dry_run && request.action != Action::undo && report.undo_commands.empty() &&
      (!report.files.empty() || report.aliases_changed)) {
    out.line("To undo: " + undo_command(request, report), Style::dim);
  }
}

void print_aliases(Console& out, const Report& report) {
  if (report.aliases->empty() && report.ok()) out.line("No aliases are recorded.");
  for (const Report::Alias& alias : *report.aliases) {
    out.add(alias.old_path + " -> " + alias.new_path);
    if (alias.state == "skipped") out.add("  (skipped while OLD exists)", Style::yellow);
    if (alias.state == "paused")
      out.add("  (paused: OLD came back; record it again to resume)", Style::yellow);
    out.end_line();
  }
}

void print_history(Console& out, const Report& report) {
  if (report.history->empty() && report.ok()) out.line("No run can be undone.");
  for (const Report::Run& run : *report.history) {
    out.add(run.time, Style::bold)
        .line("  " + counted(run.files, "file") + ", " + size_text(run.size) + " kept");
    out.some(run.rules, kMostLines, "--json", [&](const Report::Rule& rule) {
      out.line("  " + rule.old_path + " -> " + rule.new_path);
    });
  }
}

void print_missing(Console& out, const Report& report) {
  if (report.missing->empty() && report.ok()) {
    out.line(report.workspace.empty() ? "No application remembers a project that is gone."
                                      : "No missing folder found (" +
                                            counted(report.files_scanned, "file") + " scanned).");
  }
  for (const Report::MissingFolder& missing : *report.missing) {
    out.add("Missing: ")
        .add(missing.folder, Style::red)
        .line(" (" + counted(missing.references, "reference") + ")");
    for (const Report::Application& application : missing.applications)
      out.add("  " + application.name + ": ", Style::bold).line(application.summary);
    if (missing.suggestion) {
      out.add("  Found at ").add(*missing.suggestion, Style::green).line(": " + missing.evidence);
      out.line("  " + missing.command, Style::bold);
    } else {
      out.line("  Not found: " +
               (missing.evidence.empty() ? "no folder nearby holds its files" : missing.evidence));
    }
  }
}

std::string escaped_for_actions(std::string text) {
  for (const std::string_view sign : {"%", "\r", "\n", ":", ","})
    text = replaced(text, sign, match::percent_encoded(sign));
  return text;
}

}  // namespace

void print_summary(Console& out, const Request& request, const Report& report) {
  if (!report.missing)
    std::ranges::for_each(report.notes, [&](const auto& note) { out.line(note); });
  if (report.missing) {
    print_missing(out, report);
    print_leftovers(out, report);
    for (const std::string& note : report.notes) out.line("Note: " + note);
  } else if (report.history) {
    print_history(out, report);
  } else if (report.aliases) {
    print_aliases(out, report);
  } else if (report.profiles) {
    print_profiles(out, report);
  } else if (request.action != Action::init) {
    print_changes(out, request, report);
    print_ending(out, report);
  }
}

void print_annotations(Console& out, const Report& report) {
  const auto folder = match::Path::parse(report.workspace);
  if (!folder) return;
  auto checkout = match::Path::parse(os::environment("GITHUB_WORKSPACE").value_or(""));
  if (!checkout)
    checkout = match::Path::parse(report.root.empty() ? os::current_directory() : report.root);
  for (const Report::File& file : report.files) {
    const match::Path path = match::Path::parse(join(folder->text(), file.path)).value_or(*folder);
    const std::string shown = checkout ? selection::relative_to(*checkout, path) : path.text();
    out.line("::error file=" + escaped_for_actions(shown) + ",title=Stale paths::" +
             counted(file.replacements, "stored path") + " would be rewritten");
  }
}

}  // namespace paths_align::cli
