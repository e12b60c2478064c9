#include "paths_align/paths_align.h"
#include "run/runs.h"

namespace paths_align {
Report align(const Options& options) { return run::align(os::native_file_system(), options); }

Report migrate(std::string_view old_path, std::string_view new_path, const Options& options) {
  return run::migrate(os::native_file_system(), old_path, new_path, options);
}

Report undo(const Options& options) { return run::undo(os::native_file_system(), options); }

Report history(const Options& options) { return run::history(os::native_file_system(), options); }

Report prune(const Options& options) { return run::prune(os::native_file_system(), options); }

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
