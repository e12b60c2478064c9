#include "store/detect/detect.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "match/ascii.h"
#include "store/binary/binary_store.h"
#include "store/dialect/dialect.h"
#include "store/encoding.h"
#include "store/input.h"
#include "store/json/json_store.h"
#include "store/json/syntax.h"
#include "store/kinds.h"
#include "store/text/text_store.h"
#include "support/text.h"

namespace paths_align::store::detect {
namespace {

// A crash leaves NULs in JSON, which is then broken rather than binary.
bool is_binary_instead(Input& input) {
  std::string buffer;
  const std::string_view text = text_of_file(input.head().substr(0, 4096), buffer);
  return !match::is_one_of(match::byte_at(text, match::skip_while(text, 0, json::is_json_space)),
                           "[{\"") &&
         binary::claims(input);
}

// A log with a record on each line has a whole value on its first, and more after it.
bool starts_like_log(Input& input, std::size_t whole_lines) {
  std::string head(input.is_head_whole() ? 0 : std::size_t{4} << 20, '\0');
  if (!head.empty()) head.resize(input.read(0, head.data(), head.size()));
  std::string buffer;
  std::string_view text = text_of_file(head.empty() ? input.head() : head, buffer);
  json::JsonVisitor nobody;
  std::string_view rest = text;
  for (; whole_lines > 0; --whole_lines) {
    if (json::scan_plainly(take_until(rest, '\n'), nobody)) return false;
  }
  return text.find('\n') != std::string_view::npos && json::scan_plainly(text, nobody);
}

// For a name that says JSON.
class NamedJsonStore final : public Store {
 public:
  explicit NamedJsonStore(Policy policy) : policy_(std::move(policy)) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    const std::optional<Fault> fault = document(input).list_paths(input, visit);
    return fault && is_log(input) ? lines().list_paths(input, visit) : fault;
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    // A document is read whole. A large one that mentions no old path is spared that.
    if (policy_.use_filter && !input.is_head_whole() && !text::may_mention(input, rules)) return {};
    Outcome outcome = document(input).plan(input, rules, sink);
    const bool is_unread = outcome.replacements == 0 && !outcome.problems.empty();
    return is_unread && is_log(input) ? lines().plan(input, rules, sink) : std::move(outcome);
  }

 private:
  // One whole line is not enough: a document may have been damaged by what follows it.
  static bool is_log(Input& input) {
    return json::starts_like_json(input.head()) && starts_like_log(input, 2);
  }

  Store& document(const Input& input) {
    const dialect::Dialect* const dialect = dialect::dialect_of_json(input.name());
    std::unique_ptr<Store>& store = documents_[dialect];
    if (!store) {
      Policy policy = policy_;
      policy.dialect = dialect;
      store = json::make_document_store(policy);
    }
    return *store;
  }

  Store& lines() {
    if (!lines_) lines_ = json::make_lines_store(policy_);
    return *lines_;
  }

  Policy policy_;
  std::map<const dialect::Dialect*, std::unique_ptr<Store>> documents_;
  std::unique_ptr<Store> lines_;
};

class UnknownStore final : public Store {
 public:
  explicit UnknownStore(const Policy& policy)
      : use_filter_(policy.use_filter),
        document_(json::make_document_store(policy)),
        lines_(json::make_lines_store(policy)),
        xml_(xml::make_store(policy)),
        yaml_(yaml::make_store(policy)),
        dialect_(dialect::make_store(policy)),
        plain_(text::make_plain_store(policy)) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    return choose(input).list_paths(input, visit);
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    if (use_filter_ && !text::may_mention(input, rules)) return {};
    // A large file, such as a dump, is quicker to read in blocks, and these paths need no syntax.
    const auto is_portable = [](const match::Matcher::NeutralRule& move) {
      return text::is_portable_path(move.from) && text::is_portable_path(move.to);
    };
    Store* store = &choose(input);
    if (store == dialect_.get() && !input.is_head_whole() &&
        std::ranges::all_of(rules.moves(), is_portable))
      store = plain_.get();
    if (Store* const markup = store == plain_.get() ? likely_markup(input) : nullptr) {
      // Only its parser can tell whether text that starts so is XML or YAML.
      if (!markup->list_paths(input, [](std::string_view) {})) store = markup;
    }
    return store->plan(input, rules, sink);
  }

 private:
  Store& choose(Input& input) {
    if (dialect::claims(input)) return input.status().size > kMaxDocumentSize ? *plain_ : *dialect_;
    if (json::starts_like_json(input.head()))
      return starts_like_log(input, 1) ? *lines_ : *document_;
    const std::string_view text = text_of_file(input.head(), buffer_);
    json::JsonVisitor nobody;
    const std::optional<json::SyntaxError> error = json::scan_plainly(text, nobody);
    if (!input.is_head_whole()) {
      // Only a head that is sound up to where it was cut is worth reading on.
      constexpr std::size_t kLongestToken = 1024;
      if (error && error->offset + kLongestToken < text.size()) return *plain_;
      if (input.status().size > kMaxDocumentSize) return *plain_;
      return json::is_document(input.bytes()) ? *document_ : *plain_;
    }
    return error ? *plain_ : *document_;
  }

  Store* likely_markup(Input& input) {
    constexpr std::uint64_t kLargest = std::uint64_t{64} << 20;
    if (input.status().size > kLargest) return nullptr;
    std::string_view text = text_of_file(input.head().substr(0, 4096), buffer_);
    // A page's front matter starts with `---` too, but has a second one before its prose.
    const bool has_mark = text.starts_with("---") && text.find("\n---") == std::string_view::npos;
    if (has_mark || text.starts_with("%YAML")) return yaml_.get();
    text.remove_prefix(match::skip_while(text, 0, json::is_json_space));
    // The scripts of a web page have no entities.
    const bool is_page = text.find("<script") != std::string_view::npos ||
                         is_named(input, "*.html *.htm *.vue *.svelte");
    return text.starts_with('<') && !is_page ? xml_.get() : nullptr;
  }

  bool use_filter_;
  std::unique_ptr<Store> document_;
  std::unique_ptr<Store> lines_;
  std::unique_ptr<Store> xml_;
  std::unique_ptr<Store> yaml_;
  std::unique_ptr<Store> dialect_;
  std::unique_ptr<Store> plain_;
  std::string buffer_;
};

}  // namespace

bool claims_settings(Input& input) {
  return is_named(input,
                  "settings.json settings.local.json managed-settings.json hooks.json tasks.json "
                  "launch.json *.code-workspace compile_commands.json") &&
         !is_binary_instead(input);
}

std::unique_ptr<Store> make_settings_store(const Policy& policy) {
  Policy quoting = policy;
  quoting.quote_commands = true;
  return make_json_store(quoting);
}

bool claims_json(Input& input) {
  return is_named(input, "*.json *.jsonc *.ipynb") && !is_binary_instead(input);
}

std::unique_ptr<Store> make_json_store(const Policy& policy) {
  return std::make_unique<NamedJsonStore>(policy);
}

std::unique_ptr<Store> make_unknown_store(const Policy& policy) {
  return std::make_unique<UnknownStore>(policy);
}

}  // namespace paths_align::store::detect
