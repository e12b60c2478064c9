#include "cli/profile_summary.h"

#include <algorithm>

#include "support/text.h"

namespace paths_align::cli {
namespace {

constexpr std::size_t kMostLeftoversOfOneRemedy = 6;
constexpr std::size_t kMostTrackedFiles = 10;
constexpr std::size_t kMostKept = 5;

}  // namespace

void print_moved_state(Console& out, const Request& request, const Report& report) {
  for (const Report::Application& application : report.applications)
    out.add("  " + application.name + ": ", Style::bold).line(application.summary);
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
  if (request.stat) return;
  const std::size_t shown = std::min(tracked.size(), kMostTrackedFiles);
  std::for_each_n(tracked.begin(), shown, [&](const std::string& path) { out.line("  " + path); });
  if (shown < tracked.size())
    out.line("  and " + counted(tracked.size() - shown, "other") + "; --stat lists all",
             Style::dim);
}

void print_kept(Console& out, const Report& report) {
  if (report.kept.empty()) return;
  std::vector<std::string> shown;
  for (const Report::Kept& kept : report.kept) {
    if (shown.size() < kMostKept) shown.push_back(kept.path + " (" + kept.kind + ")");
  }
  const std::size_t rest = report.kept.size() - shown.size();
  out.line("Kept on purpose, with the old path: " + listed(shown) +
           (rest == 0 ? "." : " and " + counted(rest, "other") + "; --json lists all."));
}

void print_leftovers(Console& out, const Report& report) {
  if (report.leftovers.empty()) return;
  out.line("These still name the old folder:", Style::yellow);
  std::vector<Report::Leftover> rest = report.leftovers;
  for (auto first = rest.begin(); first != rest.end();) {
    const std::string remedy = first->remedy;
    const auto last = std::stable_partition(first, rest.end(),
                                            [&](const auto& one) { return one.remedy == remedy; });
    const auto count = static_cast<std::size_t>(last - first);
    const std::size_t shown =
        count <= kMostLeftoversOfOneRemedy ? count : kMostLeftoversOfOneRemedy - 1;
    std::for_each_n(first, shown, [&](const Report::Leftover& one) {
      out.add("  " + one.path).line(" (" + one.kind + ")", Style::dim);
    });
    if (shown < count)
      out.line("  and " + counted(count - shown, "other") + "; --json lists all", Style::dim);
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
