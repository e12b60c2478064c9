#include "cli/output.h"

#include <algorithm>
#include <span>

#include "select/location.h"
#include "support/lists.h"
#include "support/shell.h"
#include "support/text.h"

namespace paths_align::cli {
namespace {

constexpr std::size_t kMostLeftoversOfOneRemedy = 6;
constexpr std::size_t kMostLinesOfOneRemedy = 50;  // each must be edited by hand
constexpr std::size_t kMostFilesNamed = 11;
constexpr std::size_t kMostKept = 5;

// --stat has listed them already.
void print_files(Console& out, const Request& request, const std::vector<std::string>& paths) {
  if (request.stat) return;
  out.some(paths, kMostFilesNamed, "--stat",
           [&](const std::string& path) { out.line("  " + path); });
}

// Where the user's shell is now, if it still shows the folder's old name.
std::optional<match::Path> place_of_shell(const Report& report) try {
  os::FileSystem& fs = os::native_file_system();
  const auto shown = match::Path::parse(os::environment("PWD").value_or(""));
  for (const Report::Rule& rule : report.rules) {
    const auto from = match::Path::parse(rule.old_path);
    const auto to = match::Path::parse(rule.new_path);
    if (!from || !to || !selection::folder_exists(fs, *to)) continue;
    auto place = shown ? shown->moved(*from, *to) : std::nullopt;
    if (place && !selection::may_exist(fs, *shown) && selection::folder_exists(fs, *place))
      return place;
    // Nothing was at the new name before this run.
    place = report.folder_moved ? match::Path::parse(os::current_directory()) : std::nullopt;
    if (place && to->contains(*place)) return place;
  }
  return std::nullopt;
} catch (const os::Error&) {
  return std::nullopt;  // its folder has been deleted
}

std::string verdict(const Report& report) {
  const std::string old_path =
      report.rules.empty() ? "the old folder" : report.rules.front().old_path;
  if (!report.leftovers.empty()) {
    const bool is_one = report.leftovers.size() == 1;
    return counted(report.leftovers.size(), "leftover") +
           (report.dry_run ? " would still point at "
            : is_one       ? " still points at "
                           : " still point at ") +
           old_path + "; see above.";
  }
  if (!report.ok() || !report.warnings.empty())
    return "Some paths may still point at " + old_path + "; see the " +
           (report.ok() ? "warnings." : "errors.");
  return std::string(report.kept.empty() ? "Nothing there "
                                         : "Apart from what is kept, nothing there ") +
         (report.dry_run ? "would still point at " : "still points at ") + old_path + ".";
}

}  // namespace

void print_moved_state(Console& out, const Request& request, const Report& report) {
  for (const Report::Application& application : report.applications)
    out.add(application.name + ": ", Style::bold).line(application.summary);
  if (!report.folder_moved) return;
  out.line(std::string(report.dry_run ? "Would rename" : "Renamed") + " the folder" +
           (request.action == Action::undo ? " back." : "."));
}

void print_tracked(Console& out, const Request& request, const Report& report) {
  std::vector<std::string> tracked;
  for (const Report::File& file : report.files) {
    if (file.tracked) tracked.push_back(file.path);
  }
  if (tracked.empty()) return;
  out.line("git tracks " + counted(tracked.size(), "file") + " of these" +
               (request.stat ? "." : ". Look before you commit:"),
           Style::yellow);
  print_files(out, request, tracked);
}

void print_outside(Console& out, const Request& request, const Report& report) {
  if (report.searched.empty() || request.options.check) return;
  std::vector<std::string> outside;
  for (const Report::File& file : report.files) {
    if (match::Path::parse(file.path)) outside.push_back(file.path);
  }
  if (outside.empty()) return;
  // The user's own settings come before the many files of an agent's history.
  std::ranges::stable_sort(outside, {},
                           [](const std::string& path) { return std::ranges::count(path, '/'); });
  out.line(counted(outside.size(), "file") + " of these " + (outside.size() == 1 ? "is" : "are") +
           " outside the project" + (request.stat ? "." : ":"));
  print_files(out, request, outside);
}

void print_ending(Console& out, const Report& report) {
  if (const auto place = report.dry_run ? std::nullopt : place_of_shell(report);
      place && (report.folder_moved || !report.searched.empty())) {
    out.add("Your shell still has the old name. Run: ")
        .line(command_line({"cd", place->text()}), Style::bold);
  }
  if (report.searched.empty()) return;
  out.line("Searched " + listed(report.searched) + ".");
  if (report.not_searched.media > 0) {
    out.line("Not searched: " + counted(report.not_searched.media, "file") +
             " of media, archives, models or disks. To read those too: " +
             command_line({"paths_align", "--doctor", "--root", report.root}));
  }
  const bool is_whole = report.ok() && report.warnings.empty() && report.leftovers.empty();
  out.line(verdict(report), is_whole ? Style::green : Style::yellow);
}

void print_kept(Console& out, const Report& report) {
  if (report.kept.empty()) return;
  std::vector<std::string> shown;
  for (const Report::Kept& kept : report.kept) shown.push_back(kept.path + " (" + kept.kind + ")");
  out.line("Kept on purpose, with the old path: " + listed(shown, kMostKept) +
           (shown.size() > kMostKept ? "; --json lists all." : "."));
}

void print_leftovers(Console& out, const Report& report) {
  if (report.leftovers.empty()) return;
  out.line("These still name the old folder:", Style::yellow);
  std::vector<Report::Leftover> rest = report.leftovers;
  // The lines that stay for one reason are listed together.
  for (Report::Leftover& one : rest) {
    const std::size_t end = one.remedy.find(": ");
    if (!one.remedy.starts_with("line ") || end == std::string::npos) continue;
    one.kind.append(", ").append(one.remedy, 0, end);
    one.remedy.erase(0, end + 2);
  }
  for (auto first = rest.begin(); first != rest.end();) {
    const std::string remedy = first->remedy;
    const auto last = std::stable_partition(first, rest.end(),
                                            [&](const auto& one) { return one.remedy == remedy; });

    const std::size_t most =
        !contains(first->kind, ", line ") ? kMostLeftoversOfOneRemedy : kMostLinesOfOneRemedy;
    out.some(std::span(first, last), most, "--json", [&](const Report::Leftover& one) {
      out.add("  " + one.path).line(" (" + one.kind + ")", Style::dim);
    });

    out.add("    Remedy: ").line(remedy, Style::bold);
    first = last;
  }
}

void print_profiles(Console& out, const Report& report) {
  for (const Report::Profile& profile : *report.profiles) {
    out.add(profile.name, Style::bold)
        .line(" (" + (profile.source.empty() ? "built in" : profile.source) + ")", Style::dim);
    for (const std::string& home : profile.homes) out.line("  " + home);
    if (!profile.homes.empty()) continue;
    out.line(profile.name == "project" ? "  everything in the folder that moved" : "  not found");
  }
}

}  // namespace paths_align::cli
