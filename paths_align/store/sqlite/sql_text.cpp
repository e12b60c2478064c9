#include "store/sqlite/sql_text.h"

#include <algorithm>
#include <initializer_list>

#include "support/text.h"

namespace paths_align::store::sqlite {
namespace {

struct Token {
  std::string text;     // without its quotes
  std::string keyword;  // folded; empty for a quoted token
  std::size_t begin = 0;
  std::size_t end = 0;
};

bool is_word_byte(char c) {
  return match::is_alnum(c) || c == '_' || c == '$' || !match::is_ascii(c);
}

Token read_token(std::string_view sql, std::size_t begin) {
  Token token{.begin = begin, .end = begin + 1};
  const char first = sql[begin];
  if (first != '"' && first != '\'' && first != '`' && first != '[') {
    while (is_word_byte(first) && token.end < sql.size() && is_word_byte(sql[token.end])) {
      ++token.end;
    }
    token.text = sql.substr(begin, token.end - begin);
    token.keyword = fold_name(token.text);
    return token;
  }
  const char closing = first == '[' ? ']' : first;
  while (token.end < sql.size()) {
    const char c = sql[token.end++];
    if (c == closing) {
      if (first == '[' || token.end == sql.size() || sql[token.end] != closing) break;
      ++token.end;
    }
    token.text += c;
  }
  return token;
}

class Tokens {
 public:
  explicit Tokens(std::string_view sql) : sql_(sql) {
    const auto after = [&](std::string_view closing, std::size_t from) {
      const std::size_t found = sql.find(closing, from);
      return found == std::string_view::npos ? sql.size() : found + closing.size();
    };
    for (std::size_t at = 0; at < sql.size();) {
      if (static_cast<unsigned char>(sql[at]) <= ' ') {
        ++at;
      } else if (sql.substr(at, 2) == "--") {
        at = after("\n", at);
      } else if (sql.substr(at, 2) == "/*") {
        at = after("*/", at + 2);
      } else {
        tokens_.push_back(read_token(sql, at));
        at = tokens_.back().end;
      }
    }
  }

  std::size_t size() const { return tokens_.size(); }
  // Past the end there are empty tokens.
  const Token& operator[](std::size_t at) const { return at < size() ? tokens_[at] : none_; }
  bool is(std::size_t at, std::initializer_list<std::string_view> keywords) const {
    return std::find(keywords.begin(), keywords.end(), (*this)[at].keyword) != keywords.end();
  }
  // size() if there is none.
  std::size_t find(std::size_t from, std::initializer_list<std::string_view> keywords) const {
    while (from < size() && !is(from, keywords)) ++from;
    return std::min(from, size());
  }
  // The source of the tokens from `first` up to `last`.
  std::string source(std::size_t first, std::size_t last) const {
    if (first >= last) return {};
    const std::size_t begin = tokens_[first].begin;
    return std::string(sql_.substr(begin, tokens_[last - 1].end - begin));
  }

 private:
  std::string_view sql_;
  std::vector<Token> tokens_;
  Token none_;
};

std::string target_of_step(const Tokens& tokens, std::size_t at) {
  if (!tokens.is(at++, {"insert", "replace", "update", "delete"})) return {};
  if (tokens.is(at, {"or"})) at += 2;
  if (tokens.is(at, {"into", "from"})) ++at;
  return fold_name(tokens[at].text);
}

// BEGIN is also a legal name, so it counts only before a statement.
std::size_t find_trigger_body(const Tokens& tokens, std::size_t from) {
  std::size_t at = tokens.find(from, {"begin"});
  while (at < tokens.size() && !tokens.is(at + 1, {"insert", "replace", "update", "delete",
                                                   "select", "values", "with"})) {
    at = tokens.find(at + 1, {"begin"});
  }
  return at;
}

}  // namespace

std::string quote_name(std::string_view name) { return '"' + replaced(name, "\"", "\"\"") + '"'; }

std::string quote_names(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ", ") + quote_name(name);
  return list;
}

bool has_keyword(std::string_view sql, std::string_view folded_keyword) {
  const Tokens tokens(sql);
  return tokens.find(0, {folded_keyword}) < tokens.size();
}

ModuleCall parse_module_call(std::string_view sql) {
  const Tokens tokens(sql);
  std::size_t at = tokens.find(0, {"using"}) + 1;
  ModuleCall call{.module = fold_name(tokens[at].text)};
  int depth = 0;
  for (++at; at < tokens.size(); ++at) {
    if (tokens.is(at, {"("})) ++depth;
    if (tokens.is(at, {")"})) --depth;
    if (depth != 1 || !tokens.is(at, {"(", ","}) || tokens.is(at + 1, {")", ","})) continue;
    if (tokens.is(at + 2, {"="})) {
      call.options[fold_name(tokens[at + 1].text)] =
          tokens.is(at + 3, {",", ")"}) ? "" : tokens[at + 3].text;
    } else if (!tokens.is(at + 1, {"tokenize"})) {  // FTS4 lets this option go without its `=`
      call.columns.push_back(tokens[at + 1].text);
    }
  }
  return call;
}

Trigger parse_trigger(std::string_view sql) {
  const Tokens tokens(sql);
  const std::size_t event = tokens.find(0, {"insert", "update", "delete"});
  const std::size_t on = tokens.find(event, {"on"});
  const std::size_t body = find_trigger_body(tokens, on);
  Trigger trigger{.before = !tokens.is(event - 1, {"after"}), .event = tokens[event].keyword};
  for (std::size_t at = event + 2; at < on; at += 2) {
    trigger.columns.push_back(fold_name(tokens[at].text));
  }
  trigger.condition = tokens.source(tokens.find(on, {"when"}), body);
  for (std::size_t at = body + 1;;) {
    const std::size_t end = tokens.find(at, {";"});
    if (end == tokens.size()) return trigger;
    trigger.steps.push_back({target_of_step(tokens, at), tokens.source(at, end + 1)});
    at = end + 1;
  }
}

}  // namespace paths_align::store::sqlite
