#include "cli/output.h"

#include <string>
#include <vector>

#include "support/shell.h"

namespace paths_align::cli {
namespace {

// Every option that decides what is changed. Without --no-drift, say, the remedy for a clone would
// write the clone's own path into each file.
std::vector<std::string> options_that_select(const Options& options) {
  std::vector<std::string> words;
  const auto add_flag = [&](const char* name, bool is_set) {
    if (is_set) words.emplace_back(name);
  };
  const auto add_values = [&](const char* name, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (!value.empty()) words.insert(words.end(), {name, value});
    }
  };
  add_flag("--no-drift", !options.drift);
  add_flag("--all", options.all);
  add_values("--profile", options.profiles);
  add_values("--also", options.also);
  add_flag("--move", options.move);
  add_flag("--force", options.force);
  add_flag("--record", options.record);
  add_values("--root", {options.root});
  add_values("--workspace", {options.workspace});
  add_values("--include", options.include);
  add_values("--exclude", options.exclude);
  add_values("--skip-key", options.skip_keys);
  add_flag("--links", options.links);
  add_flag("--blobs", options.blobs);
  return words;
}

}  // namespace

void print_remedy(Console& out, const Request& request) {
  if (request.action != Action::align && request.action != Action::migrate) return;
  std::vector<std::string> words = options_that_select(request.options);
  if (request.action == Action::align) {
    words.insert(words.begin(), "--full");  // a check reads every file, and so must its remedy
  } else {
    if (request.old_path.starts_with('-') || request.new_path.starts_with('-'))
      words.emplace_back("--");
    words.insert(words.end(), {request.old_path, request.new_path});
  }
  words.insert(words.begin(), request.program_name());
  out.add("To repair: ").line(command_line(words), Style::bold);
}

}  // namespace paths_align::cli
