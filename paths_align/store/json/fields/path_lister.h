#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "store/json/fields/field_cursor.h"
#include "store/json/rewriter.h"
#include "store/json/syntax.h"
#include "store/json/uri/uri_object.h"

namespace paths_align::store::json {

// Reports the strings and keys that begin like a path, in JSON inside strings too. A URI object
// is reported once, as its `file:` URI, and only if it names a file of this system.
class PathLister final : public JsonVisitor {
 public:
  PathLister(std::string_view document, std::span<const std::string> skip_keys,
             std::span<const Route> routes, const PathVisitor& visit, std::size_t nesting = 0)
      : skip_keys_(skip_keys), visit_(visit), nesting_(nesting), cursor_(skip_keys) {
    cursor_.reset(routes);
    uris_.reset(document);
  }

  void open(bool is_object) override {
    cursor_.open(is_object);
    uris_.open();
  }
  void close() override {
    cursor_.close();
    uris_.close();
  }
  void key(std::string_view raw) override;
  void string(std::string_view raw) override;
  void scalar() override { cursor_.value(); }

 private:
  void look_at(std::string_view raw, std::span<const Route> routes);

  std::span<const std::string> skip_keys_;
  const PathVisitor& visit_;
  std::size_t nesting_;
  FieldCursor cursor_;
  UriObjectReader uris_;
  std::string decoded_;
};

}  // namespace paths_align::store::json
