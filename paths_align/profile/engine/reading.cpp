#include "profile/engine/reading.h"

#include "plan/fault.h"
#include "profile/engine/json_tree.h"
#include "store/reader.h"
#include "store/sqlite/sqlite_store.h"
#include "store/toml/tokens.h"
#include "support/files.h"

namespace paths_align::profile {

std::vector<match::Path> paths_in(os::FileSystem& fs, const std::string& file,
                                  const std::vector<store::Field>& fields) {
  store::Policy policy{.blobs = true};
  if (!fields.empty()) policy.take = {{.fields = fields}};
  std::vector<match::Path> paths;
  store::Reader(fs, policy).open(file).list_paths([&](std::string_view text) {
    if (!paths.empty() && paths.back().text() == text) return;
    if (auto path = match::whole_path(text)) paths.push_back(std::move(*path));
  });
  return paths;
}

std::optional<match::Path> first_path_in(os::FileSystem& fs, const std::string& file,
                                         const std::vector<store::Field>& fields) {
  if (fields.empty()) {
    const std::string text = read_file(fs, file).value_or("");
    return match::whole_path(text.substr(0, text.find_first_of("\r\n")));
  }
  const std::vector<match::Path> paths = paths_in(fs, file, fields);
  return paths.empty() ? std::nullopt : std::optional(paths.front());
}

bool would_change(os::FileSystem& fs, const std::string& file, const store::Policy& policy,
                  const match::Matcher& rules) {
  const store::Outcome outcome = store::Reader(fs, policy).open(file).preview(rules);
  return outcome.replacements > 0 || !outcome.problems.empty() || outcome.leftover.has_value();
}

std::string rewritten_content(os::FileSystem& fs, const std::string& file,
                              const store::Policy& policy, const match::Matcher& rules) {
  std::string content;
  store::Reader(fs, policy).open(file).rewrite(rules, content);
  return content;
}

std::string read_setting(os::FileSystem& fs, const std::string& file, const store::Field& field) {
  std::string value;
  // A file that cannot be read is reported when it is planned.
  plan::fault_of([&] {
    const std::string text = read_file(fs, file).value_or("");
    if (file.ends_with(".toml")) {
      store::toml::read_tokens(text, [&](const store::text::Scalar& scalar) {
        if (!scalar.is_key && scalar.path == field) value = scalar.value.text();
      });
    } else if (const std::optional<JsonNode> document = parse_tree(text)) {
      const JsonNode* node = document->find(field);
      if (node != nullptr && node->text.starts_with('"')) value = node->value();
    }
  });
  return value;
}

bool is_database(os::FileSystem& fs, const std::string& file) {
  store::Input input(fs);
  input.open_file(file);
  return store::sqlite::claims(input);
}

}  // namespace paths_align::profile
