
#include <span>
#include <vector>

#include "match/vector_search.h"
#include "store/json/fields/field_cursor.h"
#include "store/json/fields/records.h"
#include "store/json/syntax.h"

namespace paths_align::store::json {
namespace {

class SignatureReader final : public JsonVisitor {
 public:
  SignatureReader(const Policy& policy, std::span<const Route> routes)
      : signatures_(policy.signatures), cursor_(policy.skip_keys) {
    cursor_.reset(routes);
  }

  void open(bool is_object) override {
    cursor_.open(is_object);
    seen_.resize(seen_.size() + signatures_.size());
  }
  void close() override {
    cursor_.close();
    seen_.resize(seen_.size() - signatures_.size());
  }
  void key(std::string_view raw) override { cursor_.key(raw); }
  void scalar() override { cursor_.value(); }
  void string(std::string_view raw) override {
    cursor_.value();
    const std::string_view key = cursor_.raw_key();
    for (std::size_t i = 0; i < signatures_.size() && !key.empty(); ++i) {
      const Signature& signature = signatures_[i];
      Seen& seen = seen_[seen_.size() - signatures_.size() + i];
      if (key == signature.key && !raw.empty() && cursor_.takes_value()) seen.key = true;
      if (key == signature.beside || signature.beside.empty()) seen.beside = true;
      if (seen.key && seen.beside) stop();
    }
  }

 private:
  struct Seen {
    bool key = false;
    bool beside = false;
  };

  std::span<const Signature> signatures_;
  FieldCursor cursor_;
  std::vector<Seen> seen_;  // for each open container, one for each signature
};

}  // namespace

SignatureSearch::SignatureSearch(const Policy& policy) : policy_(policy) {
  if (policy.signatures.empty()) return;
  ending_ = policy.signatures.front().key;
  for (const Signature& signature : policy.signatures) {
    while (!signature.key.ends_with(ending_)) ending_.erase(0, 1);
  }
}

bool SignatureSearch::finds_in(std::string_view record, std::span<const Scope> take) const {
  if (policy_.signatures.empty() || match::find_after<'"'>(record, ending_) == record.size())
    return false;
  std::vector<Route> routes;
  find_routes(record, take, routes);
  SignatureReader reader(policy_, routes);
  scan_plainly(record, reader);
  return reader.has_stopped();
}

bool SignatureSearch::finds_in_lines(Lines lines) const {
  std::string buffer;
  while (!policy_.signatures.empty() && !lines.bytes.empty()) {
    if (lines.encoding.unit_size == 1) {
      const std::size_t found = match::find_after<'"'>(lines.bytes, ending_);
      if (found == lines.bytes.size()) break;
      lines.skip_to(found);
    }
    if (finds_in(lines.encoding.line_to_utf8(lines.take(), buffer), policy_.take)) return true;
  }
  return false;
}

}  // namespace paths_align::store::json
