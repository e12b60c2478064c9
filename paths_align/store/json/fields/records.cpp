#include "store/json/fields/records.h"

#include <algorithm>

#include "store/json/syntax.h"
#include "store/json_string.h"

namespace paths_align::store::json {
namespace {

// What a record has at one field.
struct FieldContent {
  bool exists = false;
  std::vector<std::string> strings;

  bool is_one_of(std::span<const std::string> values) const {
    return std::find_first_of(strings.begin(), strings.end(), values.begin(), values.end()) !=
           strings.end();
  }
};

class FieldReader final : public JsonVisitor {
 public:
  FieldReader(std::span<const Route> routes, FieldContent& content) : content_(content) {
    cursor_.reset(routes);
  }

  void open(bool is_object) override {
    cursor_.open(is_object);
    if (!cursor_.takes_value()) return;
    content_.exists = true;
    ++depth_in_field_;
  }
  void close() override {
    if (depth_in_field_ > 0) --depth_in_field_;
    cursor_.close();
  }
  void key(std::string_view raw) override { cursor_.key(raw); }
  void scalar() override {
    cursor_.value();
    if (cursor_.takes_value()) content_.exists = true;
  }
  void string(std::string_view raw) override {
    scalar();
    const std::span<const Route> routes = cursor_.routes_into_value();
    if (routes.empty() || depth_in_field_ > 0) return;
    const std::string_view text = decode(raw, decoded_);
    if (cursor_.takes_value()) {
      content_.strings.emplace_back(text);
    } else if (holds_json(text)) {
      FieldReader inner(routes, content_);
      scan_plainly(text, inner);
    }
  }

 private:
  FieldContent& content_;
  FieldCursor cursor_{{}};
  std::size_t depth_in_field_ = 0;
  std::string decoded_;
};

FieldContent read_field(std::string_view record, Route field) {
  FieldContent content;
  FieldReader reader({&field, 1}, content);
  return scan_plainly(record, reader) ? FieldContent{} : content;
}

}  // namespace

bool has_field(std::string_view record, Route field) { return read_field(record, field).exists; }

bool has_value(std::string_view record, Route field, std::span<const std::string> values) {
  return read_field(record, field).is_one_of(values);
}

void find_routes(std::string_view record, std::span<const Scope> scopes,
                 std::vector<Route>& routes) {
  routes.assign(scopes.empty() ? 1 : 0, kNoKeysLeft);
  const Field* last_read = nullptr;  // neighbouring scopes mostly ask for the same field
  FieldContent content;
  for (const Scope& scope : scopes) {
    if (!scope.where.empty()) {
      if (last_read == nullptr || *last_read != scope.where) {
        content = read_field(record, scope.where);
        last_read = &scope.where;
      }
      if (!content.is_one_of(scope.values)) continue;
    }
    routes.insert(routes.end(), scope.fields.begin(), scope.fields.end());
  }
}

}  // namespace paths_align::store::json
