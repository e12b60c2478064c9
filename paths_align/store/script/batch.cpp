#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "match/ascii.h"
#include "store/script/languages.h"

namespace paths_align::store::script {
namespace {

// Outside quotes, cmd acts on these even where they come from a variable.
constexpr std::string_view kOperators = "&|<>^";
constexpr std::string_view kWordEnders = " \t&|<>(),;=\"";

// One command. A line may have several, joined by `&` or `|`.
struct Statement {
  enum Kind : std::uint8_t { other, comment, echo, set };

  Kind kind = other;
  std::size_t begin = 0;  // in a `set`, of `NAME=value`
  std::size_t end = 0;
  std::string variable;  // in lower case
  text::Value value;
};

std::string lowered(std::string_view name) {
  std::string out(name);
  std::ranges::transform(out, out.begin(), match::to_lower);
  return out;
}

// Reads the statement at `at`, and moves past it. Quotes stay in its text, as cmd leaves them.
Statement read_statement(std::string_view source, std::size_t& at, bool is_in_block) {
  at = match::skip_while(source, at, [](char c) { return match::is_one_of(c, " \t\r\n@&|"); });
  Statement statement{.begin = at};
  const std::size_t line_end = text::line_end(source, at);
  if (match::has_word_at(source, at, "rem ") || match::has_word_at(source, at, "::")) {
    statement.kind = Statement::comment;
    at = line_end;
  }
  char quote = '\0';
  while (at < line_end && (quote != '\0' || !match::is_one_of(source[at], "&|"))) {
    const bool starts_word =
        quote == '\0' && match::is_one_of(match::byte_at(source, at - 1), {" \t\r\n@(&|\0", 9});
    if (statement.kind == Statement::other && starts_word) {
      if (match::has_word_at(source, at, "echo ")) statement.kind = Statement::echo;
      if (match::has_word_at(source, at, "set ") && match::byte_at(source, at + 4) != '/') {
        if (at > statement.begin) break;  // after `if` or `do`
        statement.kind = Statement::set;
        statement.begin = at = match::skip_while(source, at + 4, text::is_blank);
        continue;
      }
    }
    const char c = source[at];
    if (c == ')' && quote == '\0' && is_in_block && statement.kind != Statement::other) break;
    if (at + 1 < line_end && ((c == '%' && source[at + 1] == '%') || (c == '^' && quote == '\0'))) {
      statement.value.add_escape(at, at + 2, source.substr(at + 1, 1), quote);
      at += 2;
      continue;
    }
    if (c == '"') quote = quote == '\0' ? '"' : '\0';
    statement.value.add(source, at, at + 1, c == '"' ? '"' : quote);
    ++at;
  }
  statement.end = at;
  const std::string& words = statement.value.text();
  if (statement.kind == Statement::set && words.find('=') != std::string::npos) {
    const std::size_t first = words.starts_with('"') ? 1 : 0;
    statement.variable = lowered(words.substr(first, words.find('=') - first));
    statement.value.remove_prefix(words.find('=') + 1);
  }
  return statement;
}

class BatchEdit {
 public:
  explicit BatchEdit(text::Editor& editor) : editor_(editor), source_(editor.text()) {
    int blocks = 0;
    for (std::size_t at = 0; at < source_.size();) {
      const Statement& statement =
          statements_.emplace_back(read_statement(source_, at, blocks > 0));
      for (std::size_t i = 0;
           statement.kind == Statement::other && i < statement.value.text().size(); ++i) {
        const char c = statement.value.quote_at(i) == '\0' ? statement.value.text()[i] : '\0';
        blocks = std::max(0, blocks + (c == '(' ? 1 : c == ')' ? -1 : 0));
      }
    }
    needs_quotes_.resize(statements_.size());
    found_.resize(statements_.size());
  }

  void run() {
    for (std::size_t i = 0; i < statements_.size(); ++i) {
      const Statement& statement = statements_[i];
      if (statement.kind == Statement::comment) editor_.edit_plain(statement.begin, statement.end);
      found_[i] = editor_.find(statement.value);
      if (found_[i] && !follow_variable(i)) {
        editor_.refuse(statement.value, std::exchange(found_[i], {}),
                       "its variable is used without quotes, which the new path needs");
      }
    }
    for (std::size_t i = 0; i < statements_.size(); ++i) write(i);
  }

 private:
  bool uses(const Statement& statement, const std::string& variable, bool unquoted_only) const {
    const std::string words = lowered(statement.value.text());
    const std::string use = '%' + variable + '%';
    for (auto at = words.find(use); at != std::string::npos; at = words.find(use, at + 1)) {
      if (!unquoted_only || statement.value.quote_at(at) == '\0') return true;
    }
    return false;
  }

  // `set X=…` can always become `set "X=…"`, unless it has quotes or escapes of its own.
  bool can_quote(const Statement& statement) const {
    return statement.kind == Statement::set &&
           !text::holds_any(source_.substr(statement.begin, statement.end - statement.begin),
                            "\"^<>");
  }

  // A variable takes the new path to wherever it is used. Puts quotes around the `set` statements
  // on that way, and returns false if another statement would break.
  bool follow_variable(std::size_t origin) {
    const text::Value& value = statements_[origin].value;
    const bool has_operator = found_[origin].brings_any(value, kOperators);
    if (statements_[origin].variable.empty() ||
        (!has_operator && !found_[origin].brings_any(value, " "))) {
      return true;
    }
    std::vector<bool> needs_quotes = needs_quotes_;
    if (has_operator && can_quote(statements_[origin])) needs_quotes[origin] = true;
    std::vector<std::string> variables{statements_[origin].variable};
    for (std::size_t next = 0; next < variables.size(); ++next) {
      for (std::size_t i = 0; i < statements_.size(); ++i) {
        const Statement& user = statements_[i];
        if (!uses(user, variables[next], false)) continue;
        if (uses(user, variables[next], true) && (has_operator || user.kind == Statement::other)) {
          if (!can_quote(user)) return false;
          needs_quotes[i] = true;
        }
        if (!user.variable.empty() && std::ranges::count(variables, user.variable) == 0) {
          variables.push_back(user.variable);
        }
      }
    }
    needs_quotes_ = std::move(needs_quotes);
    return true;
  }

  void write(std::size_t index) {
    const Statement& statement = statements_[index];
    const text::Value& value = statement.value;
    if (needs_quotes_[index]) editor_.put(statement.begin, statement.begin, "\"");
    const std::vector<match::Finding>& findings = found_[index].findings;
    std::size_t quoted_until = 0;
    for (const match::Finding& finding : findings) {
      const text::Found one{{finding}, {}};
      const std::size_t begin = value.file_begin(finding.head.begin);
      bool is_quoted = needs_quotes_[index] || value.quote_at(finding.head.begin) != '\0' ||
                       begin < quoted_until;
      if (!is_quoted && statement.kind == Statement::other && one.adds_any(kWordEnders)) {
        quoted_until =
            match::skip_while(source_.substr(0, statement.end), value.file_end(finding.head.end),
                              [](char c) { return !match::is_one_of(c, kWordEnders); });
        // To `start`, the first word in quotes is the title of the window.
        const bool is_started = lowered(value.text().substr(0, finding.head.begin)) == "start ";
        editor_.put(begin, begin, is_started ? R"("" ")" : "\"");
        editor_.put(quoted_until, quoted_until, "\"");
        is_quoted = true;
      }
      editor_.write(value, one, [is_quoted](std::string_view piece) {
        return text::escaped(text::escaped(piece, "%", '%'), is_quoted ? "" : "&|<>^()", '^');
      });
    }
    if (needs_quotes_[index]) editor_.put(statement.end, statement.end, "\"");
  }

  text::Editor& editor_;
  std::string_view source_;
  std::vector<Statement> statements_;
  std::vector<text::Found> found_;
  std::vector<bool> needs_quotes_;
};

}  // namespace

void edit_batch(text::Editor& editor) { BatchEdit(editor).run(); }

}  // namespace paths_align::store::script
