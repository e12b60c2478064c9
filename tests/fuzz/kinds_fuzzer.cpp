// The input is three lines and a file: OLD, NEW, and the file's name, which decides its kind.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <string_view>

#include "fuzz/require.h"
#include "match/ascii.h"
#include "store/kinds/planned_file.h"
#include "store/sqlite/sqlite_store.h"
#include "support/text.h"

namespace paths_align {
namespace {

struct Folder {
  Folder() { std::filesystem::create_directory(path); }
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::string path = std::filesystem::temp_directory_path() /
                     ("paths_align_fuzz_" + std::to_string(std::random_device()()));
};

bool has_problem(const store::Outcome& outcome, std::string_view start) {
  return std::ranges::any_of(outcome.problems, [start](const store::Fault& each) {
    return kind_name(each.kind).starts_with(start);
  });
}

void check(store::Stores& stores, std::string_view name, std::string_view bytes,
           const match::Matcher& rules) {
  static const Folder folder;
  const std::string path = folder.path + "/" + std::string(name);

  const harness::PlannedFile first = harness::plan_file(stores, path, bytes, rules);
  require(first.saw_the_file, "the sink is given the file's own bytes");
  require(!first.outcome.leftover || first.outcome.replacements == 0, "a leftover is not changed");
  if (first.outcome.replacements > 0) {
    const harness::PlannedFile second = harness::plan_file(stores, path, first.bytes, rules);
    for (const std::string_view kind :
         {"invalid_json", "invalid_toml", "invalid_yaml", "invalid_xml", "invalid_zstd"}) {
      require(!has_problem(second.outcome, kind), "what could be read can still be read");
    }
  }
  os::native_file_system().remove(path);
}

}  // namespace
}  // namespace paths_align

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace paths_align;
  std::string_view input(reinterpret_cast<const char*>(data), size);
  const auto from = match::Path::parse(take_until(input, '\n'));
  const auto to = match::Path::parse(take_until(input, '\n'));
  const std::string_view name = take_until(input, '\n');
  if (!from || !to || from->text() == "/" || input.starts_with(store::sqlite::kHeader)) return 0;
  if (name.size() > 32 || name.find_first_not_of('.') == std::string_view::npos ||
      !std::ranges::all_of(name, match::is_portable)) {
    return 0;
  }
  // They live on, as they do in a real run, so that what one input leaves behind meets the next.
  static store::Stores history({.skip_keys = {"thinking"}, .collect_changes = true});
  static store::Stores project({.collect_changes = true, .is_history = false});
  const match::Matcher rules({{{*from, *to, std::nullopt}}});
  for (store::Stores* stores : {&history, &project}) check(*stores, name, input, rules);
  return 0;
}
