#include "store/detect/json_or_text.h"

#include <string>

#include "match/ascii.h"
#include "store/binary/binary_store.h"
#include "store/json/encoding.h"
#include "store/json/json_store.h"
#include "store/json/syntax.h"
#include "store/names.h"
#include "store/text/plain_store.h"
#include "store/text/text_store.h"

namespace paths_align::store::detect {
namespace {

std::string_view decoded(std::string_view bytes, std::string& buffer) {
  const json::Encoding encoding = json::Encoding::detect(bytes);
  return encoding.to_utf8(bytes.substr(encoding.bom_size), buffer);
}

// A crash leaves NULs in JSON, which is then broken rather than binary.
bool is_binary_instead(Input& input) {
  std::string buffer;
  const std::string_view text = decoded(input.head().substr(0, 4096), buffer);
  return !match::is_one_of(match::byte_at(text, match::skip_while(text, 0, json::is_json_space)),
                           "[{\"") &&
         binary::claims(input);
}

// The JSON store reads a document whole. A large one that mentions no old path is spared that.
class LargeFileGuard final : public Store {
 public:
  explicit LargeFileGuard(const Policy& policy)
      : use_filter_(policy.use_filter), json_(json::make_document_store(policy)) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    return json_->list_paths(input, visit);
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    if (use_filter_ && !input.is_head_whole() && !text::may_mention(input, rules)) return {};
    return json_->plan(input, rules, sink);
  }

 private:
  bool use_filter_;
  std::unique_ptr<Store> json_;
};

class UnknownStore final : public Store {
 public:
  explicit UnknownStore(const Policy& policy)
      : use_filter_(policy.use_filter),
        document_(json::make_document_store(policy)),
        lines_(json::make_lines_store(policy)),
        plain_(text::make_plain_store(policy)) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    return choose(input).list_paths(input, visit);
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    if (use_filter_ && !text::may_mention(input, rules)) return {};
    return choose(input).plan(input, rules, sink);
  }

 private:
  Store& choose(Input& input) {
    std::string_view text = decoded(input.head(), buffer_);
    json::JsonVisitor nobody;
    if (json::starts_like_json(input.head())) {
      // A log with a record on each line has a whole value on its first, and more after it.
      if (!input.is_head_whole()) text = decoded(longer_head(input), buffer_);
      const std::size_t end = text.find('\n');
      const bool is_log = end != std::string_view::npos &&
                          !json::scan_plainly(text.substr(0, end), nobody) &&
                          json::scan_plainly(text, nobody);
      return is_log ? *lines_ : *document_;
    }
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

  std::string_view longer_head(Input& input) {
    head_.resize(std::size_t{4} << 20);
    return {head_.data(), input.read(0, head_.data(), head_.size())};
  }

  bool use_filter_;
  std::unique_ptr<Store> document_;
  std::unique_ptr<Store> lines_;
  std::unique_ptr<Store> plain_;
  std::string head_;
  std::string buffer_;
};

}  // namespace

bool claims_settings(Input& input) {
  return is_named(input,
                  {"settings.json", "settings.local.json", "managed-settings.json", "hooks.json",
                   "tasks.json", "launch.json", "*.code-workspace", "compile_commands.json"}) &&
         !is_binary_instead(input);
}

std::unique_ptr<Store> make_settings_store(const Policy& policy) {
  Policy quoting = policy;
  quoting.quote_commands = true;
  return make_json_store(quoting);
}

bool claims_json(Input& input) {
  return is_named(input, {"*.json", "*.jsonc", "*.ipynb"}) && !is_binary_instead(input);
}

std::unique_ptr<Store> make_json_store(const Policy& policy) {
  return std::make_unique<LargeFileGuard>(policy);
}

std::unique_ptr<Store> make_unknown_store(const Policy& policy) {
  return std::make_unique<UnknownStore>(policy);
}

}  // namespace paths_align::store::detect
