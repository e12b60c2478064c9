#include "profile/engine/json_tree.h"

#include <algorithm>

#include "store/json/syntax.h"
#include "store/json_string.h"

namespace paths_align::profile {
namespace {

std::string decoded(std::string_view raw) {
  std::string buffer;
  return std::string(store::json::decode(raw, buffer));
}

// The scanner checks the grammar, but gives the position only of strings. This follows it along.
class TreeBuilder final : public store::json::JsonVisitor {
 public:
  explicit TreeBuilder(std::string_view text) : text_(text), open_(1) {}

  JsonNode take_root() { return std::move(open_.front().children.front()); }

  void open(bool /*is_object*/) override {
    skip_to_token();
    open_.push_back(begin_value());
    ++at_;
  }

  void close() override {
    skip_to_token();
    JsonNode node = std::move(open_.back());
    open_.pop_back();
    end_value(std::move(node), at_ + 1);
  }

  void key(std::string_view raw) override {
    key_ = raw;
    at_ = offset_of(raw) + raw.size() + 1;
  }

  void string(std::string_view raw) override {
    at_ = offset_of(raw) - 1;
    end_value(begin_value(), at_ + raw.size() + 2);
  }

  void scalar() override {
    skip_to_token();
    end_value(begin_value(), std::min(text_.find_first_of(" \t\r\n,]}/", at_), text_.size()));
  }

 private:
  std::size_t offset_of(std::string_view part) const {
    return static_cast<std::size_t>(part.data() - text_.data());
  }

  void skip_to_token() {
    while (true) {
      at_ = text_.find_first_not_of(" \t\r\n,:", at_);
      if (at_ == std::string_view::npos || text_[at_] != '/') break;
      const bool is_block = text_.substr(at_).starts_with("/*");
      at_ = is_block ? text_.find("*/", at_ + 2) + 2 : text_.find_first_of("\r\n", at_);
    }
    at_ = std::min(at_, text_.size());
  }

  JsonNode begin_value() {
    JsonNode node;
    node.text = node.with_key = text_.substr(at_);
    if (key_) {
      node.with_key = text_.substr(offset_of(*key_) - 1);
      node.key = decoded(*key_);
      key_.reset();
    }
    return node;
  }

  void end_value(JsonNode node, std::size_t end) {
    node.text = node.text.substr(0, end - offset_of(node.text));
    node.with_key = node.with_key.substr(0, end - offset_of(node.with_key));
    open_.back().children.push_back(std::move(node));
    at_ = end;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::optional<std::string_view> key_;
  std::vector<JsonNode> open_;
};

}  // namespace

const JsonNode* JsonNode::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &JsonNode::key);
  return is_object() && found != children.end() ? &*found : nullptr;
}

const JsonNode* JsonNode::find(const store::Field& field) const {
  const JsonNode* node = this;
  for (const std::string& name : field) node = node != nullptr ? node->find(name) : nullptr;
  return node;
}

std::string JsonNode::value() const {
  return text.starts_with('"') ? decoded(text.substr(1, text.size() - 2)) : std::string(text);
}

std::optional<JsonNode> parse_tree(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  TreeBuilder builder(text);
  if (store::json::scan_plainly(text, builder)) return std::nullopt;
  return builder.take_root();
}

}  // namespace paths_align::profile
