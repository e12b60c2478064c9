#include "profile/engine/reading.h"

#include "plan/fault.h"
#include "profile/engine/json_tree.h"
#include "store/sqlite/sqlite_store.h"
#include "store/text_sink.h"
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

bool would_change(os::FileSystem& fs, const std::string& file, const store::Policy& policy,
                  const match::Matcher& rules) {
  const store::Outcome outcome = store::Reader(fs, policy).open(file).preview(rules);
  return outcome.replacements > 0 || !outcome.problems.empty() || outcome.leftover.has_value();
}

std::string rewritten_content(os::FileSystem& fs, const std::string& file,
                              const store::Policy& policy, const match::Matcher& rules) {
  store::Input input(fs);
  input.open_file(file);
  const std::string content(input.bytes());
  store::TextSink sink;
  store::Stores stores(policy);
  return stores.of(input).plan(input, rules, sink).replacements > 0 ? sink.result(content)
                                                                    : content;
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
