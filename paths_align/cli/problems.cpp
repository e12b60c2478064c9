#include "cli/output.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.h"

namespace paths_align::cli {
namespace {

using Warnings = std::vector<const Report::Problem*>;

// A message ends with its remedy, and what is particular to a file comes before that. So warnings
// of one kind that end in the same words have the same cause.
std::string cause_of(const Report::Problem& warning) {
  constexpr std::size_t kWords = 4;
  const std::vector<std::string_view> words = split(warning.message, ' ');
  std::string cause = warning.kind;
  for (std::size_t i = words.size() - std::min(kWords, words.size()); i < words.size(); ++i)
    cause.append(" ").append(words[i]);
  return cause;
}

// In the order of their first warnings.
std::vector<Warnings> group_by_cause(const std::vector<Report::Problem>& warnings) {
  std::vector<Warnings> groups;
  std::map<std::string, std::size_t> group_of_cause;
  for (const Report::Problem& warning : warnings) {
    std::size_t group = groups.size();
    if (!warning.path.empty())
      group = group_of_cause.try_emplace(cause_of(warning), group).first->second;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(&warning);
  }
  return groups;
}

// The whole words with which all messages of a group start, and those with which they end.
struct SharedText {
  std::string_view start;
  std::string_view end;
};

SharedText shared_text(const Warnings& group) {
  std::string_view start = group.front()->message;
  for (const Report::Problem* warning : group)
    start = {start.begin(), std::ranges::mismatch(start, warning->message).in1};
  const auto is_start = [&](const Report::Problem* warning) { return warning->message == start; };
  if (std::ranges::all_of(group, is_start)) return {start, {}};
  start = start.substr(0, start.rfind(' ') + 1);

  std::string_view end = std::string_view(group.front()->message).substr(start.size());
  for (const Report::Problem* warning : group) {
    const std::string_view rest = std::string_view(warning->message).substr(start.size());
    end = {std::mismatch(end.rbegin(), end.rend(), rest.rbegin(), rest.rend()).first.base(),
           end.end()};
  }
  // The punctuation after the last differing word belongs to the sentence, not to that word.
  std::size_t cut = std::min(end.find(' '), end.size());
  if (cut > 0 && std::string_view(",.:;").find(end[cut - 1]) != std::string_view::npos) --cut;
  return {start, end.substr(cut)};
}

void print_problem(Console& out, const Report::Problem& problem, const char* label, Style style) {
  out.add(label, style).add(problem.path.empty() ? "" : problem.path + ": ", Style::bold);
  out.add(problem.message).line(" [" + problem.kind + "]", Style::dim);
}

void print_group(Console& out, const Warnings& group) {
  const auto [start, end] = shared_text(group);
  const bool differ = std::ranges::any_of(
      group, [&](const auto* warning) { return warning->message != group.front()->message; });
  out.add("warning: ", Style::yellow).add(counted(group.size(), "time") + ": ", Style::bold);
  out.add(start).add(differ ? "..." : "").add(end);
  out.line(" [" + group.front()->kind + "]", Style::dim);
  for (const Report::Problem* warning : group) {
    const std::string& message = warning->message;
    out.add("  " + warning->path, Style::bold);
    if (differ)
      out.add(": " + message.substr(start.size(), message.size() - start.size() - end.size()));
    out.end_line();
  }
}

}  // namespace

void print_problems(Console& out, const Request& request, const Report& report) {
  for (const Warnings& group : group_by_cause(report.warnings)) {
    if (group.size() == 1) {
      print_problem(out, *group.front(), "warning: ", Style::yellow);
    } else {
      print_group(out, group);
    }
  }
  for (const Report::Problem& problem : report.problems)
    print_problem(out, problem, "error: ", Style::red);
  if (report.problems.size() > 1)
    out.line(request.program_name() + ": " + counted(report.problems.size(), "problem") + ".");
}

}  // namespace paths_align::cli
