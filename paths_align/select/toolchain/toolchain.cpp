#include "select/toolchain/toolchain.h"

#include <algorithm>
#include <array>

#include "os/process.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/setting.h"
#include "support/shell.h"

namespace paths_align::selection {
namespace {

GlobSet read_globs(const Setting& row, const std::string& key) {
  try {
    return GlobSet(row.texts(key));
  } catch (const Failure& failure) {
    row.at(key).reject(std::string("is no pattern: ") + failure.what());
  }
}

std::string read_relative_path(const Setting& setting) {
  std::string path = setting.text();
  if (path.empty() || path.starts_with('/') || path.ends_with('/') ||
      path.find_first_of("*\\") != std::string::npos) {
    setting.reject("must be a relative path with `/` between its names, and no pattern");
  }
  return path;
}

Toolchain::Remedy read_remedy(const Setting& setting) {
  setting.allow_only({"in", "run", "on_windows", "advice"});
  const auto read_command = [](const Setting& command) {
    std::vector<std::string> words;
    for (const Setting& word : command.items()) words.push_back(word.text());
    if (!command.is_list() || words.empty()) command.reject("must be a list of words");
    return words;
  };
  Toolchain::Remedy remedy{setting.text("in"), setting.list("run", read_command),
                           setting.text("advice")};
  if (os::is_windows() && setting.find("on_windows"))
    remedy.run = setting.list("on_windows", read_command);
  if (remedy.run.empty() && remedy.advice.empty()) setting.reject(R"(needs "run" or "advice")");
  return remedy;
}

Toolchain::Manifest read_manifest(const Setting& setting) {
  constexpr std::array<std::string_view, 5> kValues{"", "strings", "words", "settings", "lines"};
  setting.allow_only({"files", "in", "from", "values", "after", "has_commands"});
  setting.at("files");
  const auto values = std::ranges::find(kValues, setting.text("values")) - kValues.begin();
  if (values == std::ssize(kValues))
    setting.at("values").reject("must be strings, words, settings or lines");
  return {read_globs(setting, "files"), setting.text("in"),
          setting.text("from"),         static_cast<Toolchain::Manifest::Values>(values),
          setting.texts("after"),       setting.flag("has_commands")};
}

Toolchain read_toolchain(const Setting& row) {
  row.allow_only({"kind", "named", "holds", "says", "sealed", "cache", "generated", "binaries",
                  "describes_container", "locks", "witness", "manifests", "remedy"});
  Toolchain toolchain{.kind = row.at("kind").text(),
                      .named = row.list("named", read_relative_path),
                      .holds = row.list("holds", read_relative_path),
                      .sealed = read_globs(row, "sealed"),
                      .cache = read_globs(row, "cache"),
                      .generated = read_globs(row, "generated"),
                      .binaries = read_globs(row, "binaries"),
                      .describes_container = read_globs(row, "describes_container"),
                      .locks = read_globs(row, "locks")};
  if (toolchain.kind.empty()) row.at("kind").reject("must not be empty");
  if (toolchain.named.empty() && !toolchain.holds.empty() && toolchain.holds[0].starts_with(".."))
    row.at("holds").reject("must begin with a path inside the folder");
  if (const auto says = row.find("says")) {
    if (!toolchain.has_folder()) says->reject(R"(needs "named" or "holds")");
    for (const auto& [file, text] : says->members()) toolchain.says.emplace_back(file, text.text());
  }
  if (const auto witness = row.find("witness")) {
    witness->allow_only({"files", "variable", "line"});
    toolchain.witness = {witness->list("files", read_relative_path), witness->text("variable"),
                         witness->text("line")};
  }
  if (row.find("locks") && !toolchain.has_folder())
    row.at("locks").reject(R"(needs "named" or "holds")");
  if (row.find("remedy") || row.find("generated") || row.find("locks"))
    toolchain.remedy = read_remedy(row.at("remedy"));
  toolchain.manifests = row.list("manifests", read_manifest);
  return toolchain;
}

void add_toolchains(std::string_view text, std::vector<Toolchain>& all) {
  const Json json = parse_versioned(text);
  const Setting top(json);
  top.allow_only({"version", "toolchains"});
  top.at("version");
  for (const Setting& row : top.at("toolchains").items()) all.push_back(read_toolchain(row));
}

}  // namespace

bool Toolchain::Manifest::lists(std::string_view path) const {
  return (in.empty() || name_of(parent_of(path)) == in) &&
         files.verdict(name_of(path), false).value_or(false);
}

std::string Toolchain::command(const std::string& folder, const std::string& from,
                               const std::string& to) const {
  if (!remedy || remedy->run.empty()) return {};
  const match::Path path = typed_path(folder);
  const bool windows = os::is_windows();
  // The `cd` of cmd stays on its drive.
  std::string line =
      remedy->in.empty()
          ? ""
          : command_line({windows ? "pushd" : "cd", path.joined(remedy->in).text()}, windows);
  for (std::vector<std::string> words : remedy->run) {
    for (std::string& word : words) {
      if (word == "{name}") {
        word = name_of(path.text());
      } else if (word == "{old}" || word == "{new}") {
        word = word == "{old}" ? from : to;
      } else if (const std::size_t at = word.find("{folder}"); at != std::string::npos) {
        word.replace(at, std::string_view("{folder}").size(), path.text());
      }
    }
    line.append(line.empty() ? "" : " && ").append(command_line(words, windows));
  }
  return line;
}

std::vector<Toolchain> load_toolchains(os::FileSystem& fs) {
  std::vector<Toolchain> all;
  for (const std::string& path : users_definitions(fs, "toolchains")) {
    try {
      if (const auto text = read_file(fs, fs.real_path(path).value_or(path)))
        add_toolchains(*text, all);
    } catch (const BadJson& error) {
      throw Failure(
          ProblemKind::config,
          std::string("this toolchain cannot be used: ") + error.what() + ". Mend or remove it",
          path);
    }
  }
  static const std::vector<Toolchain> builtin = [] {
    std::vector<Toolchain> rows;
    for (const std::string_view text : builtin_toolchains()) add_toolchains(text, rows);
    return rows;
  }();
  add_all(all, builtin);
  return all;
}

}  // namespace paths_align::selection
