#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace paths_align::store::sqlite {

// Equal only if the type and every byte are: no collation and no affinity takes part.
struct Value {
  enum class Type : char { null = 'n', integer = 'i', real = 'r', text = 't', blob = 'b' };

  static Value text(std::string utf8) { return {Type::text, 0, std::move(utf8)}; }
  static Value blob(std::string content) { return {Type::blob, 0, std::move(content)}; }
  static Value integer(std::int64_t whole) { return {Type::integer, whole, {}}; }

  Type type = Type::null;
  std::int64_t number = 0;  // an integer, or the bits of a real
  std::string bytes;        // text is UTF-8 whatever the database's encoding

  bool has_bytes() const { return type == Type::text || type == Type::blob; }
  bool operator==(const Value&) const = default;
  bool operator<(const Value& other) const {
    return std::tie(type, number, bytes) < std::tie(other.type, other.number, other.bytes);
  }
};

using Row = std::vector<Value>;

}  // namespace paths_align::store::sqlite
