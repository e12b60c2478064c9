#include "paths_align/paths_align.h"
#include "run/runs.h"

namespace paths_align {
namespace {

// Whoever has no workspace probably has a project to move, or has just moved one.
Report suggesting_all(Report report, const Options& options, std::string_view advice) {
  const bool found_no_root = report.root.empty() && options.root.empty() &&
                             report.problems.size() == 1 && report.problems[0].kind == "config";
  if (found_no_root && options.workspace.empty())
    report.problems[0].message.append(". ").append(advice);
  return report;
}

constexpr std::string_view kForRunsWithProfiles = "For a run with --all or --profile, add --all";

}  // namespace

Report align(const Options& options) {
  return suggesting_all(run::align(os::native_file_system(), options), options,
                        run::has_profiles(options)
                            ? "Or name both places: paths_migrate OLD NEW --all"
                            : "To repair a whole project, add --all");
}

Report migrate(std::string_view old_path, std::string_view new_path, const Options& options) {
  os::FileSystem& fs = os::native_file_system();
  if (run::has_profiles(options) || options.move)
    return run::migrate_with_profiles(fs, old_path, new_path, options);
  return suggesting_all(
      run::migrate(fs, old_path, new_path, options), options,
      "To repair the project at NEW and the applications that remember it, add --all");
}

Report undo(const Options& options) {
  os::FileSystem& fs = os::native_file_system();
  if (run::has_profiles(options)) return run::undo_with_profiles(fs, options);
  return suggesting_all(run::undo(fs, options), options, kForRunsWithProfiles);
}

Report history(const Options& options) {
  os::FileSystem& fs = os::native_file_system();
  if (run::has_profiles(options)) return run::history_with_profiles(fs, options);
  return suggesting_all(run::history(fs, options), options, kForRunsWithProfiles);
}

Report prune(const Options& options) {
  os::FileSystem& fs = os::native_file_system();
  if (run::has_profiles(options)) return run::prune_with_profiles(fs, options);
  return suggesting_all(run::prune(fs, options), options, kForRunsWithProfiles);
}

Report list_aliases(const Options& options) {
  return run::list_aliases(os::native_file_system(), options);
}

Report forget_alias(std::string_view old_path, const Options& options) {
  return run::forget_alias(os::native_file_system(), old_path, options);
}

Report init_config(const Options& options) {
  return run::init_config(os::native_file_system(), options);
}

Report list_profiles(const Options& options) {
  return run::list_profiles(os::native_file_system(), options);
}

std::string_view version() { return PATHS_ALIGN_VERSION; }

}  // namespace paths_align
