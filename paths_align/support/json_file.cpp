#include "support/json_file.h"

#include <algorithm>
#include <vector>

#include "support/hash.h"

namespace paths_align {
namespace {

// Builds the document, but keeps numbers that a double would round as their digits, in binary
// values, so that unknown fields come back as they were written.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  explicit Builder(Json& root) : root_(root) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t /*value*/, const string_t& digits) override {
    std::vector<std::uint8_t> bytes(digits.begin(), digits.end());
    std::ranges::replace(bytes, ',', '.');  // the parser writes the locale's decimal point
    return add(Json::binary(std::move(bytes)));
  }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (open_.back()->contains(name)) throw BadJson("the key \"" + name + "\" stands twice");
    key_ = std::move(name);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string message = error.what();
    throw BadJson(message.substr(message.find("] ") + 2));
  }

 private:
  Json& place() {
    if (open_.empty()) return root_;
    return open_.back()->is_array() ? open_.back()->emplace_back() : (*open_.back())[key_];
  }

  bool add(Json value) {
    place() = std::move(value);
    return true;
  }

  bool open(Json container) {
    constexpr std::size_t kDeepest = 100;
    if (open_.size() == kDeepest) throw BadJson("it is nested more than 100 levels deep");
    open_.push_back(&(place() = std::move(container)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json& root_;
  std::vector<Json*> open_;
  std::string key_;
};

// The library prints a number only from a double. So each one that was kept as its digits is
// printed as a string that begins with `mark`, and then loses that and its quotes.
void mark_numbers(Json& json, const std::string& mark) {
  if (json.is_binary()) {
    json = mark + std::string(json.get_binary().begin(), json.get_binary().end());
  } else if (json.is_structured()) {
    for (Json& item : json) mark_numbers(item, mark);
  }
}

}  // namespace

Json parse_versioned(std::string_view text, unsigned newest) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw BadJson("it is saved as UTF-16, not UTF-8");
  }
  // The parser would take a NUL for the end of the text.
  if (text.find('\0') != std::string_view::npos) throw BadJson("it holds a NUL byte");
  Json json;
  Builder builder(json);
  Json::sax_parse(text, &builder);
  if (!json.is_object()) throw BadJson("it is not a JSON object");
  const Json version = json.value("version", Json(1U));
  if (!version.is_number_unsigned() || version == 0) {
    throw BadJson("\"version\" must be a whole number, such as 1");
  }
  if (version.get<std::uint64_t>() > newest) {
    throw NewerVersion("it has version " + version.dump() + ", and this release knows version " +
                       std::to_string(newest));
  }
  return json;
}

std::string to_text(const Json& json) {
  const std::string mark = "number " + std::to_string(hash_of(json.dump())) + " ";
  Json marked = json;
  mark_numbers(marked, mark);
  std::string text = marked.dump(2);
  for (std::size_t at = 0; (at = text.find('"' + mark, at)) != std::string::npos;) {
    text.erase(at, 1 + mark.size());
    text.erase(text.find('"', at), 1);
  }
  return text + "\n";
}

}  // namespace paths_align
