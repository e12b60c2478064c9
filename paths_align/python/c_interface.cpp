// The two functions that the Python package calls. No exception leaves them.
#include <cstdlib>
#include <cstring>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "paths_align/paths_align.h"
#include "support/problem_kind.h"
#include "support/text.h"

#if defined(_WIN32)
#define PATHS_ALIGN_EXPORT extern "C" __declspec(dllexport)
#else
#define PATHS_ALIGN_EXPORT extern "C" __attribute__((visibility("default")))
#endif

namespace paths_align {
namespace {

std::string text_in(const nlohmann::json& request, const char* name) {
  return unescape_bytes(request.value(name, ""));
}

std::vector<std::string> list_in(const nlohmann::json& request, const char* name) {
  std::vector<std::string> items = request.value(name, std::vector<std::string>());
  for (std::string& item : items) item = unescape_bytes(item);
  return items;
}

Options options_in(const nlohmann::json& request) {
  Options options;
  options.root = text_in(request, "root");
  options.workspace = text_in(request, "workspace");
  options.start = text_in(request, "start");
  options.include = list_in(request, "include");
  options.exclude = list_in(request, "exclude");
  options.skip_keys = list_in(request, "skip_keys");
  options.profiles = list_in(request, "profiles");
  options.also = list_in(request, "also");
  options.dry_run = request.value("dry_run", false);
  options.full = request.value("full", false);
  options.record = request.value("record", false);
  options.check = request.value("check", false);
  options.diff = request.value("diff", false);
  options.links = request.value("links", false);
  options.blobs = request.value("blobs", false);
  options.all = request.value("all", false);
  options.move = request.value("move", false);
  options.force = request.value("force", false);
  options.at_start = request.value("at_start", false);
  options.drift = request.value("drift", true);
  options.jobs = request.value("jobs", 0U);
  return options;
}

Report perform(const nlohmann::json& request) {
  const Options options = options_in(request);
  const std::string old_path = text_in(request, "old");
  const std::string action = request.value("action", "");
  if (action == "align") return align(options);
  if (action == "migrate") return migrate(old_path, text_in(request, "new"), options);
  if (action == "forget_alias") return forget_alias(old_path, options);
  if (action == "undo") return undo(options);
  if (action == "history") return history(options);
  if (action == "prune") return prune(options);
  if (action == "doctor") return doctor(options);
  if (action == "list_aliases") return list_aliases(options);
  if (action == "init_config") return init_config(options);
  if (action == "list_profiles") return list_profiles(options);
  throw std::invalid_argument("unknown action: " + action);
}

std::string answer(const char* request) {
  try {
    return to_json(perform(nlohmann::json::parse(request)));
  } catch (const std::exception& error) {
    return to_json(
        {.problems = {{.kind = kind_name(ProblemKind::internal), .message = error.what()}}});
  }
}

}  // namespace
}  // namespace paths_align

// Takes a JSON object: `action`, which names a function of paths_align.h, its arguments `old` and
// `new`, and any fields of Options. A file name need not be UTF-8, so any
// byte of a text may be written `%XX`, and `%` must be. Returns the JSON report, to be passed to
// paths_align_free(), or null if memory ran out.
PATHS_ALIGN_EXPORT char* paths_align_call(const char* request) noexcept {
  try {
    const std::string report = paths_align::answer(request);
    void* copy = std::malloc(report.size() + 1);
    if (copy != nullptr) std::memcpy(copy, report.c_str(), report.size() + 1);
    return static_cast<char*>(copy);
  } catch (...) {
    return nullptr;
  }
}

PATHS_ALIGN_EXPORT void paths_align_free(char* report) noexcept { std::free(report); }
