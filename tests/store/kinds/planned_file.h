#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "store/collecting_sink.h"
#include "store/stores.h"
#include "support/files.h"

// Gives a real file to the store that claims it.
namespace paths_align::harness {

struct PlannedFile {
  std::string bytes;  // as the file would be afterwards
  store::Outcome outcome;
  bool saw_the_file = true;  // the store passed on the bytes that the file has
  std::vector<std::string> paths;
};

inline PlannedFile plan_file(store::Stores& stores, const std::string& path, std::string_view bytes,
                             const match::Matcher& rules) {
  os::FileSystem& fs = os::native_file_system();
  write_file(fs, path, bytes);
  store::Input input(fs);
  input.open_file(path);
  PlannedFile planned{std::string(bytes)};
  stores.of(input).list_paths(input,
                              [&](std::string_view text) { planned.paths.emplace_back(text); });

  input.open_file(path);
  CollectingSink sink;
  planned.outcome = stores.of(input).plan(input, rules, sink);
  if (planned.outcome.replacements == 0) return planned;
  planned.saw_the_file = bytes.starts_with(sink.old_bytes);
  planned.bytes =
      sink.new_bytes.append(bytes.substr(std::min(sink.old_bytes.size(), bytes.size())));
  return planned;
}

}  // namespace paths_align::harness
