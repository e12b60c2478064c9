#include "cli/command.h"

#include "cli/console.h"
#include "cli/output.h"
#include "os/file_system.h"
#include "os/process.h"
#include "support/problem_kind.h"

namespace paths_align::cli {
namespace {

constexpr int kStale = 1;
constexpr int kProblem = 2;

Report perform(const Request& request, const std::atomic<bool>& interrupted) {
  ProgressBar bar;
  Options options = request.options;
  options.cancel = &interrupted;
  if (!request.quiet && os::is_terminal(os::Stream::error)) {
    options.on_progress = [&](std::size_t done, std::size_t total) { bar.update(done, total); };
  }
  switch (request.action) {
    case Action::align:
      return align(options);
    case Action::doctor:
      return doctor(options);
    case Action::migrate:
      return migrate(request.old_path, request.new_path, options);
    case Action::undo:
      return undo(options);
    case Action::history:
      return history(options);
    case Action::prune:
      return prune(options);
    case Action::list:
      return list_aliases(options);
    case Action::forget:
      return forget_alias(request.old_path, options);
    case Action::init:
      return init_config(options);
    case Action::profiles:
      return list_profiles(options);
    default:
      return {.dry_run = options.dry_run || options.check,
              .problems = {{"", kind_name(ProblemKind::usage), request.text}}};
  }
}

bool would_change(const Report& report) {
  return !report.files.empty() || report.aliases_changed || report.folder_moved ||
         !report.applications.empty();
}

// Returns whether the result reached its reader.
bool print(const Request& request, const Report& report) {
  // Standard output belongs to the command that follows.
  Console out(request.command.empty() ? os::Stream::out : os::Stream::error, request.colour);
  Console errors(os::Stream::error, request.colour);
  if (!request.json) print_listing(out, request, report);
  out.flush();
  print_problems(errors, request, report);
  errors.flush();
  if (request.json)
    return os::write(os::Stream::out, to_json(report)) && os::write(os::Stream::out, "\n");
  if (request.options.check && os::environment("GITHUB_ACTIONS") == "true")
    print_annotations(out, report);
  const bool is_routine =
      request.options.at_start && !would_change(report) && report.leftovers.empty();
  if (!request.quiet && !(is_routine && report.ok())) print_summary(out, request, report);
  if (!request.quiet && request.options.check && would_change(report)) print_remedy(out, request);
  return out.flush();
}

int exit_code(const Request& request, const Report& report) {
  if (!report.ok()) return kProblem;
  if (report.missing) return report.missing->empty() && report.leftovers.empty() ? 0 : kStale;
  return request.options.check && (would_change(report) || !report.leftovers.empty()) ? kStale : 0;
}

// Returns only if the command is not run.
int open_gate(const Request& request, int code) {
  Console errors(os::Stream::error, request.colour);
  if (code != 0) {
    errors.line(std::string("paths_align: ") +
                (request.strict ? "error: not starting " : "warning: starting ") +
                request.command.front() + (request.strict ? ", as" : ", although") +
                " some stored paths may be stale.");
    errors.flush();
    if (request.strict) return code;
  }
  try {
    os::become(request.command);
  } catch (const os::Error& error) {
    errors.add("error: ", Style::red).line(error.what());
    errors.flush();
    return error.cause() == os::Cause::missing ? 127 : 126;  // as a shell would say
  }
}

}  // namespace

int run(Program program, int argc, char** argv) {
  const Request request = parse_arguments(program, os::arguments(argc, argv));
  if (request.action == Action::show_text)
    return os::write(os::Stream::out, request.text) ? 0 : kProblem;

  os::declare_standalone();
  const std::atomic<bool>& interrupted = os::catch_interrupts();
  Report report = perform(request, interrupted);
  if (request.only_near_misses)
    std::erase_if(report.changes, [](const auto& change) { return change.near_miss.empty(); });
  const bool printed = print(request, report);
  if (interrupted) os::exit_interrupted();
  if (!request.command.empty()) return open_gate(request, exit_code(request, report));
  if (!printed) os::write(os::Stream::error, "error: cannot write to standard output\n");
  return printed ? exit_code(request, report) : kProblem;
}

}  // namespace paths_align::cli
