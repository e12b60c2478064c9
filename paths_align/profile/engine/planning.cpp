#include "profile/engine/planning.h"

#include <algorithm>

#include "match/finder.h"
#include "plan/leftover.h"
#include "profile/engine/reading.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

// A file that cannot be read is reported when its own turn comes.
std::vector<match::Path> read_known_projects(os::FileSystem& fs, const Installation& installation) {
  std::vector<Report::Problem> unread;
  std::vector<match::Path> projects = listed_projects(fs, installation, unread);
  std::set<std::string> seen;
  std::erase_if(projects,
                [&](const match::Path& path) { return !seen.insert(path.text()).second; });
  return projects;
}

// In running text `/code/shop,2` may well mean `/code/shop`. Here it is another project if the
// application says so, even when that project is no longer on disk.
match::Stage own_rules(match::Stage rules, const Definition& definition,
                       const std::vector<match::Path>& projects) {
  for (match::Rule& rule : rules) {
    if (definition.is_composed)
      rule.to = match::Path::parse(composed(rule.to.text())).value_or(rule.to);
    const std::size_t depth = rule.from.names().size();
    for (const match::Path& project : projects) {
      if (depth == 0 || project.names().size() < depth) continue;
      const match::Path sibling = project.without_last(project.names().size() - depth);
      const std::string& name = sibling.names().back();
      if (name.starts_with(rule.from.names().back()) && !sibling.same_as(rule.from) &&
          !sibling.same_as(rule.to) && rule.from.without_last(1).contains(sibling) &&
          !has_item(rule.siblings, name)) {
        rule.siblings.push_back(name);
      }
    }
  }
  return rules;
}

}  // namespace

Planning::Planning(const Installation& installation, const ApplicationJob& job, Repair& repair)
    : installation_(installation),
      known_projects_(read_known_projects(job.planner.fs(), installation)),
      rules_(own_rules(job.rules, installation.definition, known_projects_)),
      matcher_({rules_}),
      job_(job),
      repair_(repair),

      takes_whole_projects_(!job.is_newer_work || !fs().real_path(job.move.from.text())) {}

std::optional<match::Path> Planning::moved(const match::Path& path) const {
  return match::moved(matcher_, path);
}

std::optional<std::string> Planning::place_of(const match::Path& project) const {
  const Move& move = job_.move;
  const std::optional<match::Path> other =
      move.is_pending ? (moved(project) ? std::nullopt : project.moved(move.to, move.from))
                      : moved(project);
  const std::optional<std::string> real = other ? fs().real_path(other->text()) : std::nullopt;
  return real ? real : fs().real_path(project.text());
}

os::Status Planning::status_of(const match::Path& project) const {
  const std::optional<std::string> place = place_of(project);
  return place ? fs().status(*place) : os::Status();
}

// Another profile has planned the file, by a policy of its own. The hash shows whether ours agrees.
std::optional<std::string> Planning::content_after(const std::string& file,
                                                   const std::string& before) const {
  const std::vector<plan::Operation>& operations = job_.planner.operations();
  const auto operation = std::ranges::find_if(operations, [&](const plan::Operation& each) {
    return each.action == plan::Action::replace && name_of(each.file.relative) == name_of(file) &&
           fs().real_path(job_.planner.places().absolute(each.file)) == file;
  });
  if (operation == operations.end()) return before;
  store::Policy policy = job_.policy;
  policy.is_history = false;
  std::string after = rewritten_content(fs(), file, policy, matcher_);
  if (!job_.planner.is_preview() && hash_of(after) != operation->after.hash) return std::nullopt;
  return after;
}

bool Planning::is_due(const std::string& file) const {
  return !job_.is_newer_work || job_.is_newer_work(fs().status(file));
}

store::Policy Planning::policy_for(const FileRule& rule, const std::string& file) const {
  store::Policy policy = job_.policy;
  add_all(policy.skip_keys, rule.skip_keys);
  policy.quote_commands = rule.commands;
  policy.blobs = policy.blobs || rule.blobs;
  policy.keep_existing_rows = true;
  policy.take = rule.take.value_or(std::vector<store::Scope>());
  if (!rule.skip_rows.empty() && is_database(fs(), file)) leave_out_rows(file, rule, policy.take);
  return policy;
}

plan::FileRef Planning::reference(const std::string& path) {
  std::string folder(parent_of(path));
  for (const auto& [name, place] : locations().places()) {
    if (path.starts_with(place + "/")) folder = place;
  }
  std::string relative = path.substr(folder.size() + 1);
  if (folder.find('/') == std::string::npos) folder += '/';  // a root, as in some containers
  return {job_.planner.places().add(installation_.definition.name, folder), std::move(relative)};
}

plan::PolicyId Planning::policy_id(const Rewrite& how) {
  if (how.shared_by == nullptr) return job_.planner.add_policy(how.policy);
  const auto [entry, is_new] = shared_policies_.try_emplace(how.shared_by);
  if (is_new) entry->second = job_.planner.add_policy(how.policy);
  return entry->second;
}

// Applications find their latest session by its time, so no file may look newer than it is.
plan::Task Planning::task_for(const std::string& path) {
  return {.file = reference(path), .group = job_.group, .keeps_time = true};
}

void Planning::record(const std::string& path, store::Outcome outcome) {
  has_changes_ = has_changes_ || outcome.replacements > 0;
  if (!job_.policy.collect_changes) outcome.changes.clear();
  ++repair_.files_scanned;
  if (outcome.leftover) repair_.leftovers.push_back(outcome.leftover->about(path));
  repair_.add(path, std::move(outcome));
}

std::vector<store::Outcome> Planning::rewrite(const std::vector<Found>& files, const Rewrite& how) {
  std::vector<store::Outcome> outcomes(files.size());
  if (files.empty()) return outcomes;
  const plan::PolicyId policy = policy_id(how);
  std::vector<std::size_t> indices;
  std::vector<plan::Task> tasks;
  for (std::size_t index = 0; index < files.size(); ++index) {
    const auto& [path, type] = files[index];
    const bool is_link = type == os::FileType::link;
    if (type != os::FileType::file && !is_link) continue;
    if (!(how.even_if_not_due || is_due(path)) || !planned_.insert(path).second) continue;
    indices.push_back(index);
    plan::Task& task = tasks.emplace_back(task_for(path));
    task.is_link = is_link;
    task.matcher = how.matcher != nullptr ? how.matcher : &matcher_;
    task.policy = policy;
    if (how.edit && (!is_link || !how.remedy.empty())) task.edit = how.edit(index);
  }
  job_.planner.plan_files(
      tasks.size(), [&](std::size_t at) { return tasks[at]; },
      [&](std::size_t at, plan::Planned& planned) {
        outcomes[indices[at]] = std::move(planned.outcome);
      });
  for (const std::size_t index : indices) {
    store::Outcome& outcome = outcomes[index];
    if (!how.remedy.empty() &&
        (std::erase_if(outcome.problems, plan::leaves_old_path) > 0 || outcome.leftover)) {
      outcome.leftover = {installation_.title, how.remedy};
    }
    record(files[index].path, outcome);
  }
  return outcomes;
}

void Planning::edit(const std::string& file, const plan::Edit& edit) {
  if (!planned_.insert(file).second) return;
  plan::Task task = task_for(file);
  task.edit = edit;
  record(file, job_.planner.plan_file(task).outcome);
}

// The destination's folder may not exist until names change, so the copy begins beside the
// original, under a name of our own that no report shows.
void Planning::copy(const std::string& original, const std::string& destination,
                    std::string_view content) {
  const std::string draft = original + ".paths_align-copy";
  plan::Task task = task_for(draft);
  task.role = plan::Role::bookkeeping;
  record(destination, {.problems = job_.planner.create_file(task, content).outcome.problems});
  move(draft, destination);
  note("copied " + original + " to " + destination);
}

void Planning::move(const std::string& from, const std::string& to) {
  if (from == to || !moved_.insert(from).second) return;
  has_changes_ = true;
  job_.planner.move(job_.group, reference(from), reference(to));
}

void Planning::remove_if_emptied(const std::string& folder) {
  job_.planner.moves().ask({plan::Moves::Wish::remove_if_empty, job_.group, reference(folder)});
}

void Planning::pass_over(const std::string& file, store::Outcome outcome) {
  if (planned_.insert(file).second) record(file, std::move(outcome));
}

void Planning::note(const std::string& sentence) {
  repair_.notes.push_back(installation_.title + ": " + sentence);
}

void Planning::refuse(const std::string& path, ProblemKind kind, const std::string& message) {
  repair_.problems.push_back({path, kind_name(kind), message});
}

void Planning::refuse_shape(const std::string& path, const std::string& cause) {
  refuse(path, ProblemKind::unknown_shape,
         cause + ". The profile " + installation_.definition.name +
             " does not know this shape, so it has changed nothing. Update paths_align, or move "
             "this aside and run again, or choose the other profiles with --profile");
}

}  // namespace paths_align::profile
