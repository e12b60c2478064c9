#include "store/text/text_store.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include "match/byte_search.h"
#include "store/binary/binary_store.h"
#include "store/encoding.h"
#include "store/faults.h"
#include "store/input.h"
#include "store/pieces.h"

namespace paths_align::store::text {
namespace {

constexpr std::size_t kBlockSize = std::size_t{256} << 10;
constexpr std::size_t kLongLine = std::size_t{4} << 20;

// Reads a text file as UTF-8, less its byte order mark. Bytes that are not UTF-8 pass as they are.
class TextReader {
 public:
  explicit TextReader(Input& input)
      : input_(input), encoding_(Encoding::detect(input.head())), offset_(encoding_.bom_size) {}

  const Encoding& encoding() const { return encoding_; }

  // The next lines; empty at the end. A line of many megabytes is cut where no path can be.
  std::string_view next_block() {
    if (input_.is_head_whole() && input_.head().size() <= kLongLine) return all();
    text_.erase(0, handed_out_);
    for (handed_out_ = 0; handed_out_ == 0 && !exhausted_;) {
      if (text_.size() > kMaxDocumentSize) throw Error(too_large_fault("a line"));
      const std::size_t searched = text_.size();
      read_more();
      handed_out_ = find_cut(searched);
    }
    if (exhausted_) handed_out_ = text_.size();
    return std::string_view(text_).substr(0, handed_out_);
  }

  // All the text at once, and nothing after that.
  std::string_view all() {
    if (exhausted_) return {};
    if (input_.status().size > kMaxDocumentSize) throw Error(too_large_fault());
    exhausted_ = true;
    const std::string_view bytes = input_.bytes().substr(encoding_.bom_size);
    return encoding_.to_utf8(bytes.substr(0, bytes.size() - bytes.size() % encoding_.unit_size),
                             decoded_);
  }

 private:
  void read_more() {
    bytes_.resize(kBlockSize);
    std::size_t count = input_.read(offset_, bytes_.data(), kBlockSize);
    exhausted_ = count < kBlockSize;
    count -= count % encoding_.unit_size;
    // The two halves of a UTF-16 pair are decoded together.
    if (encoding_.unit_size == 2 && !exhausted_ &&
        (bytes_[count - (encoding_.big_endian ? 2 : 1)] & 0xFC) == 0xD8) {
      count -= 2;
    }
    offset_ += count;
    text_ += encoding_.to_utf8({bytes_.data(), count}, decoded_);
  }

  // Looks only at what follows `searched`, and gives 0 if the text cannot be cut there.
  std::size_t find_cut(std::size_t searched) const {
    const std::string_view fresh = std::string_view(text_).substr(searched);
    if (const auto at = fresh.rfind('\n'); at != std::string_view::npos) return searched + at + 1;
    if (text_.size() < kLongLine) return 0;

    // Far from any separator there is no path at all.
    constexpr std::size_t kLongestName = 4096;
    const std::size_t start = text_.size() - 2 * kLongestName;
    if (text_.find_first_of("/\\", start) == std::string::npos) {
      std::size_t cut = start + kLongestName;
      while (cut > start && (text_[cut] & 0xC0) == 0x80) --cut;
      return cut;
    }
    // Each of these ends a path and may start one, as the end of a block does. The later ones are
    // likelier to be part of a folder's name.
    for (const std::string_view sign : {"\r", "\t", "|", "<", ">", ";", ",/", " /", ",", " "}) {
      if (const auto at = fresh.rfind(sign); at != std::string_view::npos) return searched + at;
    }
    return 0;
  }

  Input& input_;
  Encoding encoding_;
  std::uint64_t offset_;
  bool exhausted_ = false;
  std::string text_;
  std::size_t handed_out_ = 0;
  std::string bytes_;
  std::string decoded_;
};

// Hands blocks of text and their edits to a sink, in the file's own encoding.
class Output {
 public:
  Output(Sink& sink, const Encoding& encoding, std::string_view head)
      : sink_(sink), encoding_(encoding) {
    if (sink_.wants_content()) sink_.keep(head.substr(0, encoding.bom_size));
  }

  void add(std::string_view text, const std::vector<match::Edit>& edits) {
    if (!sink_.wants_content()) return;
    std::size_t at = 0;
    for (const match::Edit& edit : edits) {
      sink_.keep(encoded(text.substr(at, edit.begin - at), before_));
      sink_.replace(encoded(text.substr(edit.begin, edit.end - edit.begin), before_),
                    encoded(edit.text, after_));
      at = edit.end;
    }
    sink_.keep(encoded(text.substr(at), before_));
  }

 private:
  std::string_view encoded(std::string_view text, std::string& buffer) const {
    if (encoding_.unit_size == 1) return text;
    buffer.clear();
    encoding_.append(buffer, text);
    return buffer;
  }

  Sink& sink_;
  Encoding encoding_;
  std::string before_;
  std::string after_;
};

class TextStore final : public Store {
 public:
  TextStore(Policy policy, EditFunction edit, Traits traits)
      : policy_(std::move(policy)), edit_(std::move(edit)), traits_(std::move(traits)) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    TextReader reader(input);
    if (!reader.encoding().is_supported()) return unsupported_encoding_fault(reader.encoding());
    Editor editor(policy_, visit);
    try {
      const auto next = [&] { return traits_.streams ? reader.next_block() : reader.all(); };
      for (std::string_view text = next(); !text.empty() && !is_binary(text); text = next()) {
        editor.start(text);
        edit_(editor, input);
      }
    } catch (const Error& error) {
      return error.fault();
    }
    return std::nullopt;
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    if (policy_.use_filter && !may_mention(input, rules) && !has_escapes(input)) return {};
    try {
      return plan_edits(input, rules, sink);
    } catch (const Error& error) {
      return {.problems = {error.fault()}};
    }
  }

 private:
  bool has_escapes(Input& input) const {
    if (traits_.escapes.empty()) return false;
    return any_piece(input, [&](std::string_view piece, bool /*is_first*/, bool /*is_last*/) {
      return std::ranges::any_of(traits_.escapes, [piece](std::string_view escape) {
        return piece.find(escape) != std::string_view::npos;
      });
    });
  }

  bool is_binary(std::string_view text) const {
    if (!traits_.may_be_binary) return text.find('\0') != std::string_view::npos;
    // Terminal logs have bells, backspaces, shifts and escapes, and DOS ended a file with 0x1A.
    return match::ByteSearch<' '>::find(text, 0, [text](std::size_t at) {
             return text[at] < '\a' ||
                    (text[at] > '\x0F' && text[at] != '\x1A' && text[at] != '\x1B');
           }) < text.size();
  }

  Outcome plan_edits(Input& input, const match::Matcher& rules, Sink& sink) {
    TextReader reader(input);
    Editor editor(policy_, rules);
    Output output(sink, reader.encoding(), input.head());
    CodePageCheck code_page(rules);
    const auto next = [&] { return traits_.streams ? reader.next_block() : reader.all(); };
    for (std::string_view text = next(); !text.empty(); text = next()) {
      if (is_binary(text)) return binary::plan(input, rules);
      if (!reader.encoding().is_supported()) {
        if (!may_hold_old_path(text, rules)) continue;
        return {.problems = {unsupported_encoding_fault(reader.encoding())}};
      }
      editor.start(text);
      try {
        edit_(editor, input);
      } catch (const Error&) {
        if (editor.has_found() || may_hold_old_path(text, rules)) throw;
        return {};
      }
      if (reader.encoding().unit_size == 1) code_page.add(editor);
      output.add(text, editor.edits());
    }
    if (const std::optional<Fault> fault = code_page.fault()) return {.problems = {*fault}};
    std::ranges::stable_sort(editor.outcome().changes, {}, &Change::line);
    return std::move(editor.outcome());
  }

  Policy policy_;
  EditFunction edit_;
  Traits traits_;
};

}  // namespace

bool may_mention(Input& input, const match::Matcher& rules) {
  if (Encoding::detect(input.head()).unit_size > 1) return true;
  return any_piece(input, [&](std::string_view piece, bool /*is_first*/, bool /*is_last*/) {
    return rules.filter().passes(piece);
  });
}

std::unique_ptr<Store> make_store(const Policy& policy, EditFunction edit, Traits traits) {
  return std::make_unique<TextStore>(policy, std::move(edit), std::move(traits));
}

}  // namespace paths_align::store::text
