#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cstdint>
#include <string>
#include <utility>

#include "store/binary/binary_store.h"
#include "store/input.h"
#include "store/kinds.h"
#include "store/policy.h"
#include "store/text/editor.h"

namespace paths_align::store::launcher {
namespace {

std::size_t little_endian_at(std::string_view bytes, std::size_t at) {
  return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(&bytes[at]));
}

// The text between `#!` and the end of its line; empty if this is no such launcher.
std::string_view command_in(std::string_view bytes) {
  // A zip archive ends in a record that gives the size and the offset of its directory. pip's has
  // no comment, and counts offsets from its own start.
  constexpr std::size_t kEndRecordSize = 22;
  constexpr std::size_t kLongestLine = 4096;
  if (!bytes.starts_with("MZ") || bytes.size() < kEndRecordSize) return {};
  const std::size_t record = bytes.size() - kEndRecordSize;
  if (!bytes.substr(record).starts_with("PK\5\6")) return {};
  const std::uint64_t size =
      std::uint64_t{little_endian_at(bytes, record + 12)} + little_endian_at(bytes, record + 16);
  if (size >= record) return {};
  const std::size_t archive = record - static_cast<std::size_t>(size);
  if (!bytes.substr(archive).starts_with("PK\3\4") || bytes[archive - 1] != '\n') return {};

  const std::size_t end = bytes.find_last_not_of("\r\n", archive - 1) + 1;
  std::size_t begin = end;
  while (begin > 0 && end - begin < kLongestLine &&
         static_cast<unsigned char>(bytes[begin - 1]) >= ' ') {
    --begin;
  }
  const std::string_view line = bytes.substr(begin, end - begin);
  const std::size_t mark = line.find("#!");
  return mark == std::string_view::npos ? "" : line.substr(mark + 2);
}

// The launcher takes the program up to the first blank, unless it is in double quotes.
void edit_command(text::Editor& editor) {
  const std::string_view command = editor.text();
  const bool is_quoted = command.starts_with('"');
  const std::size_t end = std::min(command.find(is_quoted ? '"' : ' ', 1), command.size());
  const text::Value program = text::verbatim(command, is_quoted ? 1 : 0, end);
  const text::Matches found = editor.find(program);
  const bool adds_quotes = !is_quoted && found.adds_any(" ");
  if (adds_quotes) editor.put(0, 0, "\"");
  editor.write(program, found, text::as_given);
  if (adds_quotes) editor.put(end, end, "\"");
}

class LauncherStore final : public Store {
 public:
  explicit LauncherStore(Policy policy) : policy_(std::move(policy)) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    text::Editor editor(policy_, visit);
    editor.start(command_in(input.head()));
    edit_command(editor);
    return std::nullopt;
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    const std::string_view bytes = input.head();
    const std::string_view command = command_in(bytes);
    text::Editor editor(policy_, rules);
    editor.start(command);
    edit_command(editor);
    if (editor.edits().empty()) return binary::plan(input, rules);
    sink.keep(bytes.substr(0, static_cast<std::size_t>(command.data() - bytes.data())));
    sink.replace(command, editor.edited_text());
    return std::move(editor.outcome());
  }

 private:
  Policy policy_;
};

}  // namespace

// uv's launchers are built otherwise, and are left to the store for binary files.
bool claims(Input& input) {
  return is_named(input, "*.exe") && input.is_head_whole() && !command_in(input.head()).empty();
}

std::unique_ptr<Store> make_store(const Policy& policy) {
  return std::make_unique<LauncherStore>(policy);
}

}  // namespace paths_align::store::launcher
