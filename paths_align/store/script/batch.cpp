#include <algorithm>
#include <map>
#include <set>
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

// Reads the statement at `at`, and moves past it. Quotes stay in its text, as cmd leaves them.
Statement read_statement(std::string_view source, std::size_t& at, bool is_in_block) {
  at = match::skip_while(source, at, [](char c) { return match::is_one_of(c, " \t\r\n@&|"); });
  Statement statement{.begin = at};
  const auto is_in_line = [source](std::size_t offset) {
    return offset < source.size() && !match::is_line_break(source[offset]);
  };
  if (match::has_word_at(source, at, "rem ") || match::has_word_at(source, at, "::")) {
    statement.kind = Statement::comment;
    at = text::line_end(source, at);
  }
  char quote = '\0';
  while (is_in_line(at) && (quote != '\0' || !match::is_one_of(source[at], "&|"))) {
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
    if (is_in_line(at + 1) &&
        ((c == '%' && source[at + 1] == '%') || (c == '^' && quote == '\0'))) {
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
    statement.variable = match::lowered(words.substr(first, words.find('=') - first));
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
      can_quote_.push_back(can_quote(statement));
      note_uses(statement, statements_.size() - 1);
      for (std::size_t i = 0;
           statement.kind == Statement::other && i < statement.value.text().size(); ++i) {
        const char c = statement.value.quote_at(i) == '\0' ? statement.value.text()[i] : '\0';
        blocks = std::max(0, blocks + (c == '(' ? 1 : c == ')' ? -1 : 0));
      }
    }
    find_dead_ends(of_blanks_);
    find_dead_ends(of_operators_);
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
  struct Use {
    std::size_t statement;
    bool is_quoted;
  };

  // How a new path fares as variables pass it on. One with an operator breaks more statements than
  // one with a blank.
  struct Way {
    bool has_operator;
    std::set<std::string> dead_ends;  // variables that would take it to a statement that breaks
    std::set<std::string> followed;
  };

  // Whatever stands between two `%` is taken for a name, since `%1` has only one.
  void note_uses(const Statement& statement, std::size_t index) {
    const std::string words = match::lowered(statement.value.text());
    for (std::size_t open = words.find('%'), close = 0; open != std::string::npos; open = close) {
      close = words.find('%', open + 1);
      if (close == std::string::npos || close == open + 1) continue;
      const std::string name = words.substr(open + 1, close - open - 1);
      uses_[name].push_back({index, statement.value.quote_at(open) != '\0'});
      if (!statement.variable.empty()) sources_[statement.variable].push_back(name);
    }
  }

  bool is_exposed(const Use& use, const Way& way) const {
    return !use.is_quoted &&
           (way.has_operator || statements_[use.statement].kind == Statement::other);
  }

  void find_dead_ends(Way& way) {
    const auto breaks = [&](const Use& use) {
      return is_exposed(use, way) && !can_quote_[use.statement];
    };
    std::vector<std::string> pending;
    for (const auto& [name, uses] : uses_) {
      if (std::ranges::any_of(uses, breaks)) pending.push_back(name);
    }
    while (!pending.empty()) {
      const auto [name, is_new] = way.dead_ends.insert(std::move(pending.back()));
      pending.pop_back();
      if (is_new) pending.insert(pending.end(), sources_[*name].begin(), sources_[*name].end());
    }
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
    Way& way = has_operator ? of_operators_ : of_blanks_;
    if (way.dead_ends.contains(statements_[origin].variable)) return false;
    if (has_operator && can_quote_[origin]) needs_quotes_[origin] = true;
    for (std::vector<std::string> pending{statements_[origin].variable}; !pending.empty();) {
      const auto [name, is_new] = way.followed.insert(std::move(pending.back()));
      pending.pop_back();
      if (!is_new) continue;
      for (const Use& use : uses_[*name]) {
        if (is_exposed(use, way)) needs_quotes_[use.statement] = true;
        pending.push_back(statements_[use.statement].variable);
      }
    }
    return true;
  }

  void write(std::size_t index) {
    const Statement& statement = statements_[index];
    const text::Value& value = statement.value;
    if (needs_quotes_[index]) editor_.put(statement.begin, statement.begin, "\"");
    const std::vector<match::Finding>& findings = found_[index].findings;
    std::size_t quoted_until = 0;
    for (const match::Finding& finding : findings) {
      const text::Matches one{{finding}, {}};
      const std::size_t begin = value.file_begin(finding.path_begin());
      bool is_quoted = needs_quotes_[index] || value.quote_at(finding.head.begin) != '\0' ||
                       begin < quoted_until;
      if (!is_quoted && statement.kind == Statement::other && one.adds_any(kWordEnders)) {
        quoted_until =
            match::skip_while(source_.substr(0, statement.end), value.file_end(finding.head.end),
                              [](char c) { return !match::is_one_of(c, kWordEnders); });
        // To `start`, the first word in quotes is the title of the window.
        const bool is_started =
            finding.path_begin() == 6 && match::has_word_at(value.text(), 0, "start ");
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
  std::vector<text::Matches> found_;
  std::vector<bool> can_quote_;
  std::vector<bool> needs_quotes_;
  std::map<std::string, std::vector<Use>> uses_;
  std::map<std::string, std::vector<std::string>> sources_;  // the variables in each one's value
  Way of_blanks_{false, {}, {}};
  Way of_operators_{true, {}, {}};
};

}  // namespace

void edit_batch(text::Editor& editor) { BatchEdit(editor).run(); }

}  // namespace paths_align::store::script
