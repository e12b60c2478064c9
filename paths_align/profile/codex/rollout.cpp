#include "profile/codex/rollout.h"

#include <memory>

#include "profile/engine/json_tree.h"
#include "store/json/line_reader.h"
#include "store/json/rewriter.h"
#include "store/zstd/compressing_sink.h"
#include "store/zstd/stream.h"
#include "support/text.h"

namespace paths_align::profile::codex {
namespace {

std::optional<std::int64_t> number_in(const JsonNode& object, std::string_view key) {
  const JsonNode* node = object.find(key);
  return node != nullptr ? to_number<std::int64_t>(node->text) : std::nullopt;
}

// The ordinal stands before the payload, which may be megabytes long and need not be read.
std::optional<std::int64_t> ordinal_of(std::string_view line) {
  const std::size_t payload = line.substr(0, 256).find("\"payload\"");
  if (payload != std::string_view::npos && line.ends_with("}\n")) {
    const std::string start = std::string(line.substr(0, payload)) + "\"\":0}";
    const std::optional<JsonNode> record = parse_tree(start);
    if (record && record->find("ordinal") != nullptr) return number_in(*record, "ordinal");
  }
  const std::optional<JsonNode> record = parse_tree(line);
  return record ? number_in(*record, "ordinal") : std::nullopt;
}

class RolloutRewriter {
 public:
  RolloutRewriter(const RolloutEdit& edit, LineTable& lines)
      : edit_(edit), lines_(lines), rewriter_(edit.policy) {}

  store::Outcome rewrite(const store::Source& source, store::Sink* sink) {
    store::json::LineBuffer buffer;
    store::json::LineReader reader(source);
    if (!reader.bom().empty())
      throw store::Error(ProblemKind::encoding,
                         "it begins with a byte order mark, which Codex never writes");
    for (auto block = reader.next(buffer); !block.bytes.empty(); block = reader.next(buffer)) {
      while (!block.bytes.empty()) {
        const std::string_view line = block.take();
        const bool has_changed = rewrite_line(line);
        if (sink != nullptr) has_changed ? sink->replace(line, result_) : sink->keep(line);
        const bool is_numbered = number_ == 1 || lines_.has_ordinals();
        lines_.add(is_numbered ? ordinal_of(line) : std::nullopt, line.size(),
                   has_changed ? result_.size() : line.size());
      }
    }
    return std::move(outcome_);
  }

 private:
  bool rewrite_line(std::string_view line) {
    ++number_;
    const std::uint64_t before = outcome_.replacements;
    if (edit_.rules != nullptr && edit_.rules->filter().passes(line)) {
      store::Outcome outcome =
          rewriter_.rewrite_text(line, *edit_.rules, &result_, edit_.policy.take);
      for (store::Change& change : outcome.changes) change.line = number_;
      outcome_.add(outcome);
    }
    if (number_ == 1 && edit_.base_offset)
      set_base_offset(std::string(outcome_.replacements > before ? result_ : line));
    return outcome_.replacements > before;
  }

  void set_base_offset(const std::string& header) {
    const std::optional<JsonNode> record = parse_tree(header);
    const JsonNode* offset =
        record ? record->find(store::Field{"payload", "history_base", "end_byte_offset"}) : nullptr;
    const std::string digits = std::to_string(edit_.base_offset.value_or(0));
    if (offset == nullptr || offset->text == digits) return;
    ++outcome_.replacements;
    if (edit_.policy.collect_changes) {
      outcome_.changes.push_back({.pointer = "/payload/history_base/end_byte_offset",
                                  .line = 1,
                                  .before = std::string(offset->text),
                                  .after = digits});
    }
    result_ = spliced(header, offset->text, digits);
  }

  const RolloutEdit& edit_;
  LineTable& lines_;
  store::json::Rewriter rewriter_;
  store::Outcome outcome_;
  std::string result_;
  std::uint64_t number_ = 0;
};

bool is_compressed(std::string_view path) { return path.ends_with(".zst"); }

store::Source text_of(os::File& file, std::string_view path) {
  if (!is_compressed(path)) return store::source_of(file);
  return [plain = std::make_shared<store::zstd::Decompressor>(store::source_of(file))](
             char* buffer, std::size_t size) { return plain->read(buffer, size); };
}

}  // namespace

std::string read_first_line(os::FileSystem& fs, const std::string& path) {
  constexpr std::size_t kStep = 32768;
  const std::unique_ptr<os::File> file = fs.open(path);
  const store::Source source = text_of(*file, path);
  std::string line;
  for (std::size_t size = 0;; size = line.size()) {
    line.resize(size + kStep);
    line.resize(size + source(line.data() + size, kStep));
    const std::size_t end = line.find('\n', size);
    if (end != std::string::npos || line.size() == size) return line.substr(0, end);
  }
}

store::Outcome rewrite_rollout(store::Input& input, store::Sink& sink, const RolloutEdit& edit,
                               LineTable& lines) {
  const auto pass = [&](store::Sink* into) {
    lines = {};
    return RolloutRewriter(edit, lines).rewrite(text_of(*input.file(), input.path()), into);
  };
  if (!is_compressed(input.path())) return pass(sink.wants_content() ? &sink : nullptr);
  // Compressing is the costly part, so a first pass finds out whether anything changes.
  store::Outcome outcome = pass(nullptr);
  if (outcome.replacements == 0 || !sink.wants_content()) return outcome;
  store::zstd::CompressingSink compressing(sink);
  outcome = pass(&compressing);
  compressing.finish(input, 0);  // it has been given every line
  return outcome;
}

std::optional<Header> parse_header(std::string_view line, std::string_view file_name) {
  const std::optional<JsonNode> record = parse_tree(line);
  const JsonNode* type = record ? record->find("type") : nullptr;
  const JsonNode* payload = record ? record->find("payload") : nullptr;
  if (type == nullptr || type->value() != "session_meta" || payload == nullptr) return std::nullopt;
  const JsonNode* thread = payload->find("id");
  const JsonNode* folder = payload->find("cwd");
  if (thread == nullptr || folder == nullptr) return std::nullopt;

  Header header{thread->value(), thread->value(), match::whole_path(folder->value())};
  const std::string_view stem = file_name.substr(0, file_name.find(".jsonl"));
  if (const std::size_t at = stem.find(header.thread + "_"); at != std::string_view::npos)
    header.id = stem.substr(at + header.thread.size() + 1);

  const JsonNode* base = payload->find("history_base");
  if (base == nullptr || base->text == "null") return header;
  const JsonNode* id = base->find("thread_id");
  const std::optional<std::int64_t> ordinal = number_in(*base, "end_ordinal_exclusive");
  const std::optional<std::int64_t> offset = number_in(*base, "end_byte_offset");
  header.has_unknown_base = id == nullptr || !ordinal || !offset || *ordinal < 0;
  if (id != nullptr) header.base = {id->value(), ordinal.value_or(0), offset.value_or(0)};
  return header;
}

}  // namespace paths_align::profile::codex
